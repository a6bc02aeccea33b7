"""The drag of a straight line across the view, which the Sword and Slice share."""

import math
from collections import Counter
from functools import partial
from typing import Any

import bpy
from mathutils import Vector

from ...shaders import overlay
from ..common.base import Result
from ..common.controls import Control
from ..common.hints import Hint
from ..common.keys import Key
from ..common.viewport import Ray, mouse_position, ray_through
from .aim import SurfaceHit, spot_under, why_no_spot
from .base import CarveOperator

SAMPLES = 48
SHORTEST = 8  # interface pixels
SNAP = math.radians(15)
SNAP_HINT = Hint("Snap Angle", (Key("ctrl"),))


class LineOperator(CarveOperator):
    """A tool that cuts along a dragged line. Subclasses write `aim` and `run`."""

    cursor = "KNIFE"
    controls: tuple[Control, ...] = ()

    def aim(self, context: bpy.types.Context, rays: list[Ray], spots: list[SurfaceHit]) -> None:
        """Fill in the properties, from rays along the line and the one or more spots they hit."""
        raise NotImplementedError

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        self._button = event.type
        self.line: Any = [mouse_position(context, event)] * 2
        self.adopt_settings(context)
        release = Hint("Release to Cut", (Key(event.type),), drag=True)
        self.bind(context, release, SNAP_HINT, *self.controls)
        return None

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        reach = mouse_position(context, event) - self.line[0]
        if event.ctrl:
            angle = round(math.atan2(reach.y, reach.x) / SNAP) * SNAP
            reach = Vector((math.cos(angle), math.sin(angle))) * reach.length
        self.line[1] = self.line[0] + reach
        self.targets.clear()
        pixels = (self.line[0] + reach * step / SAMPLES for step in range(SAMPLES + 1))
        rays = [ray_through(context, pixel) for pixel in pixels]
        spots = [spot for ray in rays if (spot := spot_under(context, ray))]
        if spots and reach.length >= SHORTEST * overlay.ui_scale():
            self.aim(context, rays, spots)
        if not (event.type == self._button and event.value == "RELEASE"):
            return None
        if not self.targets:
            from_the_middle = sorted(range(len(rays)), key=lambda step: abs(step - SAMPLES / 2))
            reason = not spots and why_no_spot(context, (rays[step] for step in from_the_middle))
            self.refuse(context, event, reason or "Drag a line across a mesh to cut it.")
            return {"CANCELLED"}
        return self.work(context, partial(self._cut, context))

    def _cut(self, context: bpy.types.Context) -> Result:
        self.run(context)
        return {"FINISHED"}

    def draw_screen(self, context: bpy.types.Context) -> None:
        color = overlay.GOLD if self.targets else overlay.WHITE
        shadow = overlay.polyline(self.line, overlay.with_alpha(overlay.SHADOW, 0.5), 4.0)
        line = overlay.polyline(self.line, color, 2.0)
        overlay.draw([shadow, line, overlay.points(self.line, color)])


def targets_under(spots: list[SurfaceHit]) -> list[bpy.types.Object]:
    """The selected objects under a line, the most crossed first, or else the one at its middle."""
    crossed = [obj for obj, _ in Counter(spot.obj for spot in spots).most_common()]
    return [obj for obj in crossed if obj.select_get()] or [spots[len(spots) // 2].obj]


def plane_normal(first: Ray, last: Ray, inside: Vector) -> Any:
    """The normal of the plane through two rays, in a perspective or an orthographic view."""
    across = last.origin + last.direction * (inside - last.origin).length - first.origin
    normal: Any = first.direction.cross(across)
    return normal.normalized()
