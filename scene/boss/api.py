"""The public `Boss`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from numbers import Integral
from typing import Any

import bpy
import numpy as np

from ...geometry.boss import moves, presets
from ...geometry.core.arrays import is_listing
from ...geometry.core.errors import StonewrightError
from ..carve import Cut
from ..carve.backup import ObjectBackup
from ..carve.checks import check_modifiers, check_target
from ..carve.pieces import apply_modifiers
from ..carve.sessions import check_closed
from ..common import arguments, ownership
from ..common.materials import golem_material
from ..common.meshes import make_single_user
from ..common.progress import Progress, run_steps
from ..store.boss import KIND, BossSettings, is_boss
from ..store.kits import role_of
from ..store.wrapper import acts_in_own_scene, in_own_scene, make_root, require_registered
from . import blows, clips, debris, golem, health, resetting, state_machine, whole_rig
from .bake import bake
from .editing import StateMachineEditor
from .recorder import MAX_FRAMES, FightRecorder
from .rig import check_rig, frame_rate, rig_of
from .simulation import DebrisSimulation, place, world_around


class Boss(StateMachineEditor):
    """A mesh that is carved away blow by blow, and changes state as it goes."""

    KIND = KIND

    @classmethod
    def create(
        cls, obj: bpy.types.Object, *, parts: Iterable[str] | None = None, modifiers: str = "keep"
    ) -> "Boss":
        """Make a boss of any solid mesh, or of all the meshes on an armature.

        For a mesh, `parts` names vertex groups; None: all in use. For an armature it may also name
        bones, or some of the parts that None finds: "head", "torso", "left arm" and so on.
        With modifiers="apply", a mesh's Mirror, Subdivision and the like are applied first.
        """
        require_registered()
        if _is_armature(obj):
            check_modifiers(modifiers)
            with in_own_scene(obj):
                return cls._create_of_rig(obj, None if parts is None else _listed(parts))
        check_target(obj, modifiers)
        check_closed(obj)
        check_rig(obj)
        if is_boss(obj):
            raise StonewrightError(f"'{obj.name}' is a boss already. Wrap it with Boss(obj).")
        if role_of(obj):
            raise StonewrightError(
                f"'{obj.name}' belongs to a kit, which may replace it. Join it into another mesh."
            )
        with _applied(obj) if modifiers == "apply" else nullcontext():
            used, found = _measure_parts(obj, parts)
        make_single_user(obj)
        obj.property_unset("stonewright_boss")
        make_root(obj, KIND)
        health.reset_health(obj, used or [health.ONLY_PART], found)
        state_machine.write_preset(BossSettings.of(obj), presets.DEFAULT, {})
        resetting.start(obj)
        return cls(obj)

    @classmethod
    def _create_of_rig(cls, rig: Any, parts: list[Any] | None) -> "Boss":
        plan = run_steps(whole_rig.plan_boss(rig, parts), None)
        obj, actions = whole_rig.write_boss(plan), clips.clips_of(rig)
        make_root(obj, KIND)
        health.reset_health(obj, plan.parts, health.measure(obj, plan.parts, plan.labels))
        boss, preset = cls(obj), presets.for_parts(plan.parts)
        state_machine.write_preset(boss.settings, preset, clips.gaits_among(actions))
        for action, part in clips.attacks_among(actions, plan.part_bones):
            boss.add_attack(action, part=part)
        resetting.start(obj)
        ownership.record(rig, obj)
        bpy.context.view_layer.update()
        whole_rig.warn_of_left_out(rig, obj)
        return boss

    @classmethod
    def create_golem(cls, *, name: str = "Golem", location: Any = (0, 0, 0)) -> "Boss":
        """The marble golem, standing at `location`. Move, turn or scale it by its `rig`."""
        require_registered()
        location = arguments.vector(location, "location")
        boss = cls.create(golem.build(str(name)), parts=golem.PARTS)
        boss.rig.location = location
        settings, actions = boss.settings, golem.actions(boss.rig)
        settings.interior = golem_material("Heartstone")
        state_machine.write_preset(settings, presets.GOLEM, actions)
        for move, (part, _) in moves.ATTACKS.items():
            boss.add_attack(actions[move], part=part, is_last_resort=part == "torso")
        resetting.start(boss.object)
        bpy.context.view_layer.update()
        return boss

    @property
    def rig(self) -> Any:
        """The armature object, or None."""
        return rig_of(self.object)

    @property
    def health(self) -> float:
        """The share of its volume that is left."""
        return health.health_of(self.object)

    @property
    def part_health(self) -> dict[str, float]:
        return health.part_health_of(self.object)

    @property
    def lost_parts(self) -> list[str]:
        """The parts that have been cut off or worn away."""
        left = self.part_health
        return [part.name for part in self.settings.parts if part.is_lost or not left[part.name]]

    @property
    def state(self) -> str:
        return self.settings.present_state.name if self.settings.states else ""

    @property
    def is_defeated(self) -> bool:
        return not self.object.data.polygons

    @property
    def debris(self) -> list[bpy.types.Object]:
        """The pieces and chips that lie about."""
        collection = debris.owned(self.object, "debris")
        return debris.with_role(collection, "piece") + debris.with_role(collection, "chip")

    @acts_in_own_scene
    def hit(
        self,
        point: Any,
        direction: Any,
        *,
        weapon: str | bpy.types.Object = "hammer",
        size: float | None = None,
        edge: Any = None,
        frame: int | None = None,
    ) -> Cut:
        """Land a weapon at `point`, travelling along `direction`.

        `size` is a brush's diameter or a blade's depth, and `edge` the way that a blade's edge
        runs. With `frame`, time passes until then, and the hit is made in that pose and recorded.
        """
        obj = self.object
        if frame is not None and not _is_whole(frame):
            raise StonewrightError(f"The frame is {frame!r:.60}. Give a whole number, or None.")
        recorder, rubble = FightRecorder(obj, records=frame is not None), []
        blow = blows.aim(obj, point, direction, weapon, size, edge)
        if frame is not None and not recorder.is_over:
            recorder.check_frame(frame := int(frame))
            rubble = recorder.wait(frame)
        cut = recorder.strike(blow, frame)
        cut.pieces += rubble
        recorder.notify()
        return cut

    @acts_in_own_scene
    def advance(self, seconds: float) -> None:
        """Let time pass for the state machine."""
        fps = frame_rate()
        until = self.settings.clock + arguments.in_range(seconds, "time", 0, MAX_FRAMES / fps) * fps
        recorder = FightRecorder(self.object)
        recorder.check_frame(until)
        recorder.wait(until)
        recorder.notify()

    @acts_in_own_scene
    def settle(self) -> None:
        """Let the debris drop onto whatever ground lies under it."""
        if not (stones := self.debris):
            return
        obj, (feet, height) = self.object, health.feet_and_height(self.object)
        world = world_around(np.array([stone.location for stone in stones]), height, feet[2])
        simulation = DebrisSimulation(obj, debris.debris_of(obj), world, place)
        for stone in stones:
            ground = world.ground.below(stone.location, height / 3)[0]
            stone.location.z = max(stone.location.z, ground.z)
            simulation.drop(stone, stone.matrix_basis)
        simulation.finish()

    def subscribe(self, listener: Callable[[str, str], object]) -> Callable[[], None]:
        """Have `listener(old, new)` called at each change of state. Returns a call that ends it."""
        if not callable(listener):
            raise StonewrightError(f"{listener!r:.60} cannot be called. Give a function(old, new).")
        return state_machine.listen(self.object, listener)

    @acts_in_own_scene
    def bake(
        self, *, joined: bool = False, progress: Progress | None = None
    ) -> bpy.types.Collection:
        """Turn the recorded hits into an ordinary animation, which stands in for the boss.

        Each stage of the damage is an object with its own rig. With `joined`, one shows them all.
        """
        check_target(self.object)
        baked = run_steps(bake(self.object, joined=bool(joined)), progress)
        bpy.context.view_layer.update()  # Until then its armatures have no pose.
        return baked

    @acts_in_own_scene
    def reset(self) -> None:
        """Bring the whole boss back, and forget the fight. A bake is kept, but hidden."""
        obj, old = self.object, self.state
        check_target(obj)
        check_rig(obj)
        state_machine.checked(self.settings)
        resetting.restore(obj)
        bpy.context.view_layer.update()
        state_machine.notify(obj, [(old, self.state)] * (old != self.state))

    @acts_in_own_scene
    def restore_meshes(self) -> list[bpy.types.Object]:
        """Remove the boss of an armature, and show again the meshes that it was made of."""
        obj, rig = self.object, self.rig
        if not self.settings.is_joined:
            raise StonewrightError(f"'{obj.name}' was not made of an armature. Use Reset.")
        self.reset()
        whole_rig.remove_boss(obj, rig)
        shown = whole_rig.show_meshes(rig)
        bpy.context.view_layer.update()
        return shown


@contextmanager
def _applied(obj: Any) -> Iterator[None]:
    """Apply a mesh's modifiers, and bring them back if the block fails."""
    backup = ObjectBackup(obj)
    try:
        apply_modifiers(obj)
        yield
    except BaseException:
        backup.restore()
        raise
    backup.delete()


def _measure_parts(obj: Any, parts: Any) -> tuple[list[str], health.Measurement]:
    names = _part_names(obj, parts)
    found = health.measure(obj, names or [health.ONLY_PART])
    used = [name for name, share in zip(names, found.shares[1:], strict=False) if share]
    if parts is not None and used != names:
        empty = next(name for name in names if name not in used)
        raise StonewrightError(
            f"The part {empty!r} has no vertex of its own. Assign some, or leave it out."
        )
    if used != names:
        found = health.measure(obj, used or [health.ONLY_PART])
    return used, found


def _is_armature(obj: Any) -> bool:
    try:
        return isinstance(obj, bpy.types.Object) and obj.type == "ARMATURE"
    except ReferenceError:
        return False


def _listed(parts: Any) -> list[Any]:
    return list(parts) if is_listing(parts) else [parts]


def _is_whole(number: object) -> bool:
    return isinstance(number, Integral) or (isinstance(number, float) and number.is_integer())


def _part_names(obj: Any, parts: Any) -> list[str]:
    groups = obj.vertex_groups.keys()
    if parts is None:
        return groups
    names = _listed(parts)
    for name in names:
        if name not in groups:
            known = f"Use its vertex groups: {', '.join(groups)}" if groups else "It has no groups"
            raise StonewrightError(f"'{obj.name}' has no part {name!r:.60}. {known}.")
    return list(dict.fromkeys(names))
