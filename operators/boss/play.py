"""Fight mode: the keys, the mouse and the clock of a fight in the viewport."""

import time
import warnings
from typing import Any

import bpy

from ...geometry.boss.weapons import WEAPONS
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...scene.boss import Boss, Fight
from ...scene.boss.blows import weapon_of
from ...shaders.overlay import ui_scale
from ..common import notice
from ..common.base import Result
from ..common.controls import Control
from ..common.hints import Hint
from ..common.keymap import FRAMING
from ..common.keys import DIGITS
from ..common.modal import ModalOperator
from ..common.viewport import is_over_gizmo, is_over_view, mouse_position
from . import aim, hud, view
from .base import BossOperator

STRIKE = Control("Strike", "LEFTMOUSE")
SLASH = Control("Slash", "LEFTMOUSE", drag=True)
WALK = Control("Walk", "W A S D", "UP_ARROW LEFT_ARROW DOWN_ARROW RIGHT_ARROW")
WAYS = ((0, 1), (-1, 0), (0, -1), (1, 0))  # on the screen, for each of those keys
DODGE = Control("Dodge", "SPACE", "RIGHTMOUSE")
AGAIN = Control("Fight Again", "R")
LEAVE = Control("Leave", "ESC", "RET")
SHORTEST_SLASH = 24  # interface pixels; a shorter drag is a click
# A viewport that is further behind than this many seconds slows the fight down.
CATCH_UP = 0.17
TRAIL = 0.12  # health a second


class STONEWRIGHT_OT_fight(BossOperator, ModalOperator):
    """Fight the boss in the viewport: click to strike, and drag to slash"""

    bl_label = "Fight"
    bl_options = {"UNDO"}
    cursor = "CROSSHAIR"
    cancel_control = None  # Leaving keeps the damage, for the bake.
    ignored_modifiers = ("shift",)
    replaced_navigation = FRAMING  # The view follows the fight.
    _fight: Fight | None = None

    def run(self, context: bpy.types.Context) -> None:
        raise StonewrightError("Fight is played in the 3D Viewport. In a script, use Fight(boss).")

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        boss = self.boss(context)
        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        self._begin(context, boss, anew=boss.is_defeated)
        self.on_exit(lambda: self._fight.close())
        self.on_exit(view.hide_overlays(context))
        self.on_exit(notice.hide)
        self._weapons: list[Any] = [*WEAPONS, *filter(None, [boss.settings.weapon])]
        self._held = self._weapons.index("hammer")
        self._ways: dict[str, tuple[int, int]] = {}  # by the keys that are down
        self._mouse = mouse_position(context, event)
        self._pressed: Any = None  # where the button went down
        self.tick_every(context, 0.5 / self._fight.duel.world.fps)
        self._choose = Control("Weapon", " ".join(DIGITS[: len(self._weapons)]))
        orbit = self.navigation.key_for("view3d.rotate")
        look = Hint("Look Around", (orbit,) if orbit else (), drag=True)
        self.bind(context, STRIKE, SLASH, self._choose, WALK, DODGE, look, AGAIN, LEAVE)
        return None

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        fight, (control, variant) = self._fight, self.bindings.pressed(event)
        if event.type == "TIMER":
            self._tick(context)
            return None
        self._mouse = mouse_position(context, event)
        if control is LEAVE:
            self._leave(context)
            return {"FINISHED"}
        is_pointing = event.type in ("LEFTMOUSE", "MOUSEMOVE") and self._pressed is None
        if is_pointing and is_over_gizmo(context, event):
            return {"PASS_THROUGH"}
        if control is STRIKE and is_over_view(context, event):
            chosen = hud.weapon_at(context, self._mouse, len(self._weapons))
            if chosen is None:
                self._pressed = self._mouse
            else:
                self._held, self._pressed = chosen, None
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE" and not is_pointing:
            self._swing(context, event)
        elif control is WALK:
            self._ways[event.type] = WAYS[variant]
        elif event.value == "RELEASE":
            self._ways.pop(event.type, None)
        elif event.type == "WINDOW_DEACTIVATE":
            self._ways.clear()
        elif control is self._choose:
            self._held = variant
        elif control is DODGE:
            fight.dodge(self._steering(context))
        elif control is AGAIN and fight.outcome:
            fight.close()
            self._begin(context, fight.boss, anew=True)
        return None

    def roll_back(self, context: bpy.types.Context) -> None:
        """Push an undo step: an error ends the fight as Esc does, but Blender makes none for it."""
        if self._fight:
            bpy.ops.ed.undo_push(message=self.bl_label)

    def draw_view(self, context: bpy.types.Context) -> None:
        if self._fight.is_open:
            hud.draw_ground(self._fight)

    def draw_screen(self, context: bpy.types.Context) -> None:
        fight = self._fight
        if not fight.is_open:
            return
        names = [each.title() if isinstance(each, str) else "Own" for each in self._weapons]
        keys = self.bindings.hint(self._choose).keys
        weapons = [Hint(name, keys[index : index + 1]) for index, name in enumerate(names)]
        walk, dodge, again, leave = map(self.bindings.hint, (WALK, DODGE, AGAIN, LEAVE))
        hud.draw_boss(context, fight, self._trailing)
        hud.draw_mason(context, fight, weapons, self._held, (walk, dodge, leave))
        if fight.outcome:
            hud.draw_outcome(context, fight, (again, leave._replace(text="Leave, to bake it")))
        else:
            hud.draw_cursor(self._mouse, self._pressed if self._is_slash() else None, fight.charge)

    def _begin(self, context: bpy.types.Context, boss: Boss, *, anew: bool) -> None:
        if anew:
            boss.reset()
        self._fight = Fight(boss)
        view.show(context, boss)
        self._trailing, self._due = boss.health, time.perf_counter()

    def _leave(self, context: bpy.types.Context) -> None:
        """Forget a fight without a blow, and fit the scene's frame range to any other."""
        fight, scene = self._fight, context.scene
        fight.close()
        if fight.boss.settings.hits:
            scene.frame_end = max(scene.frame_end, fight.frame)
        else:
            fight.boss.reset()
            scene.frame_set(scene.frame_start)

    def _tick(self, context: bpy.types.Context) -> None:
        fight, now = self._fight, time.perf_counter()
        seconds = 1 / fight.duel.world.fps
        self._due = max(self._due, now - CATCH_UP)
        while self._due <= now:
            self._due += seconds
            fight.step(self._steering(context))
            view.follow(context, fight.duel)
            health = fight.boss.health
            drop = (TRAIL + self._trailing - health) * seconds
            self._trailing = max(self._trailing - drop, health)

    def _steering(self, context: bpy.types.Context) -> Any:
        right, forward = (sum(way[axis] for way in self._ways.values()) for axis in (0, 1))
        return view.steering(context, right, forward)

    def _is_slash(self) -> bool:
        pressed = self._pressed
        return pressed is not None and (self._mouse - pressed).length > SHORTEST_SLASH * ui_scale()

    def _swing(self, context: bpy.types.Context, event: bpy.types.Event) -> None:
        obj, weapon = self._fight.boss.object, self._weapons[self._held]
        if self._is_slash():
            weapon = weapon if weapon_of(weapon).is_blade else "sword"
            target = aim.slash(context, obj, self._pressed, self._mouse)
        else:
            target = aim.click(context, obj, self._pressed) or aim.click(context, obj, self._mouse)
        middle, self._pressed = self._pressed.lerp(self._mouse, 0.5), None
        if target is None:
            if not self._fight.outcome:
                notice.show(context, event, aim.why_missed(context, obj, middle))
            return
        notice.hide()
        try:
            with warnings.catch_warnings():  # An open helmet would be reported at every blow.
                warnings.simplefilter("ignore", StonewrightWarning)
                self._fight.strike(target.point, target.direction, weapon=weapon, edge=target.edge)
        except StonewrightError as refusal:  # One blow that fails does not end the fight.
            self.refuse(context, event, str(refusal))
