"""`apply_look`, `remove_look`, and the look of one scene."""

from collections.abc import Iterable
from numbers import Real
from typing import NamedTuple

import bpy

from ...geometry.core.arrays import scalar_of
from ...geometry.core.errors import StonewrightError
from ...geometry.core.jobs import at_once
from ...geometry.look.daylight import HOURS, NOON, Daylight, daylight_at
from ..common import ownership
from ..common.arguments import in_range
from ..common.progress import run_steps
from ..store.look import LookSettings
from ..store.migrations import FORMAT_VERSION, require_readable
from ..store.wrapper import require_registered
from . import camera, cloud_bake, compositing, lighting
from .user_settings import override_user_settings, restore_user_settings, save_user_settings

_OUTLINE_MODES = ("off", "on", "only")
_LAST_FRAME = 1_048_574  # Blender's own


class Preset(NamedTuple):
    description: str
    hour: float
    clouds: float
    outlines: str = "on"


PRESETS = {
    "DAWN": Preset("Pink light and long shadows", 6.3, 0.3),
    "NOON": Preset("A bright day with a few plump clouds", 12.0, 0.4),
    "GOLDEN": Preset("The warm end of an afternoon", 16.5, 0.55),
    "SUNSET": Preset("An orange sky, and the first lit windows", 18.0, 0.45),
    "NIGHT": Preset("Moonlight, stars and lit windows", 23.0, 0.25),
    "INK": Preset("Outlines only: a drawing on paper", 12.0, 0.4, "only"),
}


class Look:
    """The look of a scene that has one. It holds no state of its own."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene = _checked(scene)
        self._world()

    def _world(self) -> bpy.types.World:
        if (world := self.settings.world) is None:
            name = self.scene.name
            raise StonewrightError(f'"{name}" has no look. Call apply_look(scene) first.')
        return world

    @property
    def settings(self) -> LookSettings:
        """Everything that the Look panel shows, but for the hour. A change takes effect at once."""
        return LookSettings.of(self.scene)

    @property
    def hour(self) -> float:
        return self._world()[lighting.HOUR]

    @hour.setter
    def hour(self, hour: float) -> None:
        hour = _hour(hour)
        make_single_user(self.scene)
        self._world()[lighting.HOUR] = hour
        self._world().update_tag()

    def keyframe_hour(self, hour: float, frame: float) -> None:
        """Make it this hour at this frame."""
        frame = in_range(frame, "frame", -_LAST_FRAME, _LAST_FRAME)
        self.hour = hour
        self._world().keyframe_insert(lighting.HOUR_PATH, frame=frame)

    @property
    def daylight(self) -> Daylight:
        """The colors of the hour, and where the sun stands."""
        self._world()
        return daylight_of(self.scene)

    @property
    def seconds(self) -> float:
        """The time of the current frame, by which clouds and water move."""
        render = self.scene.render
        return self.scene.frame_current_final * render.fps_base / render.fps

    def use_preset(self, name: str) -> None:
        """Set the hour, the coverage and the outlines from a preset, such as "sunset"."""
        if not (isinstance(name, str) and (preset := PRESETS.get(name.upper()))):
            names = ", ".join(PRESETS).lower()
            raise StonewrightError(f"There is no preset {name!r:.60}. Give one of: {names}.")
        apply_look(self.scene, hour=preset.hour, clouds=preset.clouds, outlines=preset.outlines)

    def frame_camera(
        self,
        objects: Iterable[bpy.types.Object] | None = None,
        *,
        bearing: float = 0.0,
        tilt: float = camera.TILT,
        lens: float = camera.LENS,
    ) -> bpy.types.Object:
        """Give the scene a camera whose picture just holds the objects (None: all of them).

        At a `bearing` of 0 it looks along +Y, and it looks down by `tilt`.
        """
        return camera.frame(self.scene, objects, camera.checked_view(bearing, tilt, lens))

    def turntable(
        self,
        objects: Iterable[bpy.types.Object] | None = None,
        *,
        seconds: float = camera.TURN_SECONDS,
        bearing: float = 0.0,
        tilt: float = camera.TILT,
        lens: float = camera.LENS,
    ) -> bpy.types.Object:
        """Frame a camera that goes round the objects once, and set the frame range to fit."""
        view = camera.checked_view(bearing, tilt, lens)
        return camera.turntable(self.scene, objects, view, seconds)


def has_look(scene: bpy.types.Scene) -> bool:
    return LookSettings.of(scene).world is not None


def daylight_of(scene: bpy.types.Scene) -> Daylight:
    """The light of a scene's look, or noon's where it has none."""
    settings = LookSettings.of(scene)
    light = daylight_at(settings.world[lighting.HOUR] if settings.world else NOON)
    return light._replace(sun_bearing=light.sun_bearing + settings.sun_turn)


def apply_look(
    scene: bpy.types.Scene,
    *,
    hour: float | None = None,
    clouds: float | None = None,
    outlines: str | None = None,
) -> Look:
    """Give a scene the sky, sun, clouds and outlines of a diorama, or change those that it has.

    `hour` is 0..24, `clouds` is coverage, 0..1, and `outlines` is "off", "on" or "only". None
    keeps the scene's setting.
    """
    settings = LookSettings.of(_checked(scene))
    if hour is not None:
        hour = _hour(hour)
    if clouds is not None:
        clouds = _number(clouds, "cloud coverage", 1, "0 (a clear sky) to 1 (overcast)")
    if outlines is not None and not (isinstance(outlines, str) and outlines in _OUTLINE_MODES):
        raise StonewrightError(f'The outline mode is {outlines!r:.60}. Give "off", "on" or "only".')
    run_steps(cloud_bake.prepare(settings.world, settings.read_clouds(clouds)))

    is_first_time = not settings.user_values
    save_user_settings(scene)
    settings.format_version = FORMAT_VERSION
    _create_missing(scene, settings)
    if clouds is not None:
        settings.cloud_coverage = clouds
    if outlines is not None:
        settings.outlines = outlines.upper()
    compositing.ensure_own_tree(scene)
    override_user_settings(scene, is_first_time=is_first_time)
    compositing.install(scene)
    look = Look(scene)
    if hour is not None:
        look.hour = hour
    lighting.follow_settings(settings)
    cloud_bake.bake(settings)
    return look


def remove_look(scene: bpy.types.Scene) -> None:
    """Bring back the scene's own world, suns, compositor and color settings."""
    settings = LookSettings.of(_checked(scene))
    if not settings.user_values:
        return
    compositing.uninstall(scene)
    restore_user_settings(scene)
    if scene.world is None or scene.world == settings.world:
        scene.world = settings.user_world
    settings.user_world = None
    _remove_data(scene, settings)


def make_single_user(scene: bpy.types.Scene) -> None:
    """A copied scene shares its look's data until it is first changed. Then it gets its own."""
    if _is_shared(scene):
        with at_once():
            apply_look(scene)


def _is_shared(scene: bpy.types.Scene) -> bool:
    worlds = [LookSettings.of(other).world for other in bpy.data.scenes if other != scene]
    return has_look(scene) and LookSettings.of(scene).world in worlds


def _create_missing(scene: bpy.types.Scene, settings: LookSettings) -> None:
    if scene.world != settings.world or not has_look(scene):
        settings.user_world = scene.world or settings.user_world
    if not has_look(scene) or _is_shared(scene):
        shared = settings.world
        _remove_data(scene, settings)
        settings.world = lighting.copy_of(shared) if shared else lighting.new_world()
        if shared is None and settings.sky_image is not None:
            cloud_bake.rebuild_sky(settings)
    assert settings.world is not None
    scene.world = settings.world
    if settings.sun is None:
        settings.sun = lighting.new_sun(settings.world)
        ownership.record(scene, settings.sun)
    if settings.sun.name not in scene.objects:
        scene.collection.objects.link(settings.sun)


def _remove_data(scene: bpy.types.Scene, settings: LookSettings) -> None:
    """Let go of the look's data, and delete what neither the user nor another scene uses."""
    sun, world, group = settings.sun, settings.world, settings.outline_group
    settings.sun = settings.world = settings.outline_group = None
    if sun is not None:
        _remove_sun(scene, sun)
    if scene.world == world:
        scene.world = None
    image = world and cloud_bake.baked_image(world)
    ownership.delete_unused(world, group)
    ownership.delete_unused(image)


def _remove_sun(scene: bpy.types.Scene, sun: bpy.types.Object) -> None:
    """Delete the sun. If the user has changed it, or their objects use it, it only goes dark."""
    for collection in (scene.collection, *scene.collection.children_recursive):
        if sun.name in collection.objects:
            collection.objects.unlink(sun)
    is_changed = sun in ownership.recorded(scene) and not ownership.untouched(scene, [sun])
    ownership.release(scene, [sun])
    if not sun.users and (is_changed or not ownership.used_only_by([scene], [sun])):
        scene.collection.objects.link(sun)
        sun.hide_viewport = sun.hide_render = True
    ownership.delete_unused(sun)


def _checked(scene: object) -> bpy.types.Scene:
    if not isinstance(scene, bpy.types.Scene):
        raise StonewrightError(
            f"{scene!r:.60} is not a scene. Give one, such as bpy.context.scene."
        )
    require_registered()
    if not scene.is_editable:
        raise StonewrightError(f'"{scene.name}" is linked from a library. Make it local first.')
    require_readable(LookSettings.of(scene))
    return scene


def _hour(hour: object) -> float:
    return _number(hour, "hour", HOURS, "0 to 24, such as 18.5 for half past six in the evening")


def _number(value: object, what: str, most: float, advice: str) -> float:
    value = scalar_of(value)
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= value <= most:  # type: ignore[operator]
        raise StonewrightError(f"The {what} is {value!r:.60}. Give a number from {advice}.")
    return float(value)
