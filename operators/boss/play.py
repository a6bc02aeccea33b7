"""Fight mode: the keys, the mouse and the clock of a fight in the viewport."""

import time
from typing import Any

import bpy

from ...geometry.boss.weapons import WEAPONS
from ...geometry.core.errors import StonewrightError
from ...scene.boss import Boss, Fight
from ...scene.boss.blows import weapon_of
from ...shaders.overlay import ui_scale
from ..common.base import Result
from ..common.modal import Hint, ModalOperator
from ..common.viewport import is_over_gizmo, is_over_view, mouse_position
from . import aim, hud, view
from .base import BossOperator

NUMBER_KEYS = ("ONE", "TWO", "THREE", "FOUR", "FIVE")
AHEAD, LEFT, BACK, RIGHT = (0, 1), (-1, 0), (0, -1), (1, 0)
WALK_KEYS = {"W": AHEAD, "A": LEFT, "S": BACK, "D": RIGHT}
WALK_KEYS |= {"UP_ARROW": AHEAD, "LEFT_ARROW": LEFT, "DOWN_ARROW": BACK, "RIGHT_ARROW": RIGHT}
HINTS = (
    Hint("Strike", ("MOUSE_LMB",)),
    Hint("Slash", ("MOUSE_LMB_DRAG",)),
    Hint("Weapon", ("EVENT_ONEKEY", "EVENT_FOURKEY")),
    Hint("Walk", ("EVENT_W", "EVENT_A", "EVENT_S", "EVENT_D")),
    Hint("Dodge", ("EVENT_SPACEKEY",)),
    Hint("Look Around", ("MOUSE_MMB",)),
    Hint("Leave", ("EVENT_ESC",)),
)
SLASH = 24  # interface pixels; a shorter drag is a click
# A viewport that is further behind than this many seconds slows the fight down.
CATCH_UP = 0.17
TRAIL = 0.12  # health a second


class STONEWRIGHT_OT_fight(BossOperator, ModalOperator):
    """Fight the boss in the viewport: click to strike, drag to slash, W A S D to walk"""

    bl_label = "Fight"
    bl_options = {"UNDO"}
    cursor = "CROSSHAIR"
    cancel_keys = frozenset[str]()  # Esc keeps the damage, for the bake.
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
        self._weapons: list[Any] = [*WEAPONS, *filter(None, [boss.settings.weapon])]
        self._held = self._weapons.index("hammer")
        self._keys: set[str] = set()
        self._mouse = mouse_position(context, event)
        self._pressed: Any = None  # where the button went down
        self.tick_every(context, 0.5 / self._fight.duel.world.fps)
        self.show_hints(context, HINTS)
        return None

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        fight, is_press = self._fight, event.value == "PRESS"
        if event.type == "TIMER":
            self._tick(context)
            return None
        self._mouse = mouse_position(context, event)
        if event.type in ("ESC", "RET") and is_press:
            self._leave(context)
            return {"FINISHED"}
        is_pointing = event.type in ("LEFTMOUSE", "MOUSEMOVE") and self._pressed is None
        if is_pointing and is_over_gizmo(context, event):
            return {"PASS_THROUGH"}
        if event.type == "LEFTMOUSE" and is_press and is_over_view(context, event):
            chosen = hud.weapon_at(context, self._mouse, len(self._weapons))
            if chosen is None:
                self._pressed = self._mouse
            else:
                self._held, self._pressed = chosen, None
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE" and not is_pointing:
            self._swing(context)
        elif event.type in WALK_KEYS:
            (self._keys.add if is_press else self._keys.discard)(event.type)
        elif event.type == "WINDOW_DEACTIVATE":
            self._keys.clear()
        elif is_press and event.type in NUMBER_KEYS[: len(self._weapons)]:
            self._held = NUMBER_KEYS.index(event.type)
        elif is_press and event.type in ("SPACE", "RIGHTMOUSE"):
            fight.dodge(self._steering(context))
        elif is_press and event.type == "R" and fight.outcome:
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
        hud.draw_boss(context, fight, self._trailing)
        hud.draw_mason(context, fight, names, self._held)
        if fight.outcome:
            hud.draw_outcome(context, fight)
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
        right, forward = (sum(WALK_KEYS[key][axis] for key in self._keys) for axis in (0, 1))
        return view.steering(context, right, forward)

    def _is_slash(self) -> bool:
        pressed = self._pressed
        return pressed is not None and (self._mouse - pressed).length > SLASH * ui_scale()

    def _swing(self, context: bpy.types.Context) -> None:
        obj, weapon = self._fight.boss.object, self._weapons[self._held]
        if self._is_slash():
            weapon = weapon if weapon_of(weapon).is_blade else "sword"
            target = aim.slash(context, obj, self._pressed, self._mouse)
        else:
            target = aim.click(context, obj, self._pressed) or aim.click(context, obj, self._mouse)
        self._pressed = None
        try:
            if target:
                self._fight.strike(target.point, target.direction, weapon=weapon, edge=target.edge)
        except StonewrightError as refusal:  # One blow that fails does not end the fight.
            self.report({"WARNING"}, str(refusal))
