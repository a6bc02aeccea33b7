"""Ride mode: the viewport itself travels the road. It changes nothing in the scene."""

from copy import copy
from math import exp
from time import monotonic
from typing import Any

import bpy
from mathutils import Euler, Vector

from ...scene.ride.bark import BarkPlayer
from ...scene.ride.camera import FARTHEST, LENS, NEAREST, ride_path
from ...scene.store.ride import RideSettings
from ...shaders import overlay
from ..common.base import Result
from ..common.controls import Control
from ..common.hints import in_words
from ..common.keymap import NAVIGATION
from ..common.modal import ModalOperator
from ..common.viewport import view_region
from ..terrain.base import RideOperator, current_terrain

TICK = 1 / 60
LONGEST_TICK = 0.5  # seconds. A viewport that stalls for longer does not leap ahead.
EASING = 0.25  # seconds in which speed and bobbing follow a change
NOTCH = 1.15  # what one notch of the wheel multiplies the speed by
SWIPE = 40  # trackpad pixels that count as a notch
PIVOT = 1.0  # meters from the eye to the point that the view turns about
SKY = (0.3, 0.56, 0.95)
SUNNY_SOLID = {"color_type": "TEXTURE", "background_type": "VIEWPORT", "background_color": SKY}
DOG = Control("Dog", "SPACE")
SPEED = Control("Speed", "WHEELUPMOUSE WHEELDOWNMOUSE", "UP_ARROW DOWN_ARROW")
LEAVE = Control("Leave", "ESC", "RIGHTMOUSE")


class STONEWRIGHT_OT_ride(RideOperator, ModalOperator):
    """Ride the road in this viewport. Space for the dog, the wheel for speed, Esc to leave"""

    bl_label = "Ride"
    bl_options = set()
    cancel_control = LEAVE
    replaced_navigation = NAVIGATION  # The view is the rider's eye.

    def run(self, context: bpy.types.Context) -> None:
        self.report({"WARNING"}, "Ride needs a 3D Viewport. In a script, call terrain.ride()")

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        settings, terrain = RideSettings.of(context.scene), current_terrain(context)
        road = settings.road_of(terrain)
        self._path = ride_path(terrain, road, settings.eye_height, settings.pace)
        self._distance = self._bounds = 0.0
        self._speed, self._bounce = settings.pace, float(settings.dog)
        self._clock = monotonic()
        self._override_view(context)
        self._bark_player = player = BarkPlayer()
        self.on_exit(lambda: player.switch(False))
        player.switch(settings.dog)
        self.tick_every(context, TICK)
        self.bind(context, DOG, SPEED)
        self._advance(context)
        return None

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        settings = RideSettings.of(context.scene)
        control, variant = self.bindings.pressed(event)
        if event.type == "TIMER":
            self._advance(context)
        elif control is DOG and not event.is_repeat:
            settings.dog = not settings.dog
            self._bark_player.switch(settings.dog)
        elif control is SPEED:
            settings.speed *= (NOTCH, 1 / NOTCH)[variant]
        elif event.type == "TRACKPADPAN":
            settings.speed *= NOTCH ** ((event.mouse_y - event.mouse_prev_y) / SWIPE)
        return None

    def draw_screen(self, context: bpy.types.Context) -> None:
        settings, scale = RideSettings.of(context.scene), overlay.ui_scale()
        middle = context.region.width / 2
        pace = f"{'Woof!   ' if settings.dog else ''}{settings.pace:.1f} m/s"
        overlay.text(pace, (middle, 46 * scale), size=22, centered=True)
        keys = in_words(map(self.bindings.hint, (DOG, SPEED, LEAVE)))
        overlay.text(keys, (middle, 22 * scale), centered=True)

    def _advance(self, context: bpy.types.Context) -> None:
        settings, path = RideSettings.of(context.scene), self._path
        before, self._clock = self._clock, monotonic()
        seconds = min(self._clock - before, LONGEST_TICK)
        follow = 1 - exp(-seconds / EASING)
        self._speed += follow * (settings.pace - self._speed)
        self._bounce += follow * (settings.dog - self._bounce)
        self._distance += self._speed * seconds
        self._bounds += self._speed * seconds / path.bound_length(self._speed)
        eye = Vector(path.eyes([self._distance])[0])
        eye.z += self._bounce * float(path.bobs(self._bounds))
        view = view_region(context).data
        view.view_rotation = Euler(path.rotations([self._distance])[0]).to_quaternion()
        view.view_location = eye + view.view_rotation @ Vector((0, 0, -PIVOT))

    def _override_view(self, context: bpy.types.Context) -> None:
        space: Any = context.space_data
        view = view_region(context).data
        wanted = [
            (view, "view_perspective", "PERSP"),
            (view, "view_distance", PIVOT),
            (view, "view_location", view.view_location),
            (view, "view_rotation", view.view_rotation),
            (space, "lens", 2 * LENS),  # a viewport's sensor is twice as wide as a camera's
            (space, "clip_start", min(NEAREST * self._path.eye_height, 0.2)),
            (space, "clip_end", max(space.clip_end, FARTHEST)),
            (space, "lock_object", None),
            (space, "lock_cursor", False),
            (space, "show_gizmo", False),
            (space.overlay, "show_overlays", False),
        ]
        if space.shading.type == "SOLID":
            wanted += [(space.shading, name, value) for name, value in SUNNY_SOLID.items()]
        before = [(owner, name, _copied(getattr(owner, name))) for owner, name, _ in wanted]
        self.on_exit(lambda: _restore(space, before))
        for owner, name, value in wanted:
            setattr(owner, name, value)


def _copied(value: Any) -> Any:
    return value if isinstance(value, bpy.types.ID) else copy(value)


def _restore(space: Any, settings: list[tuple[Any, str, Any]]) -> None:
    areas = (area for screen in bpy.data.screens for area in screen.areas)
    if any(space in area.spaces[:] for area in areas):  # a closed viewport must not be touched
        for owner, name, value in settings:
            setattr(owner, name, value)
