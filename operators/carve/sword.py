"""The Sword: a wedge along a dragged line."""

from math import degrees, radians
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.carve import shapes
from ...scene.carve import carve_wedge
from ...scene.carve.settings import angle_property, carve_settings, chips_property
from ..common.base import Result, select_only
from ..common.modal import Hint
from ..common.viewport import Ray
from . import preview
from .aim import Spot, share_of
from .base import FRESH, vector_property
from .line import HINTS, LineOperator, meant_by, plane_normal

DEPTH_KEYS = {"UP_ARROW": 1.2, "DOWN_ARROW": 1 / 1.2}
ANGLE_KEYS = {"RIGHT_ARROW": radians(5), "LEFT_ARROW": radians(-5)}
# Seen at a steeper slant than this (a cosine), the surface no longer steers the blade.
MAX_SLANT = 0.9
CHIP_LIFT = 1.5  # depths


class STONEWRIGHT_OT_sword(LineOperator):
    """Cut a wedge out of a mesh along a dragged line"""

    bl_idname = "stonewright.sword"
    bl_label = "Sword"
    from_settings = ("angle", "pieces", "chips")
    in_redo_panel = ("depth", "angle", "length", "pieces", "chips")
    hints = (
        *HINTS,
        Hint("Depth", ("EVENT_UP_ARROW", "EVENT_DOWN_ARROW")),
        Hint("Angle", ("EVENT_LEFT_ARROW", "EVENT_RIGHT_ARROW")),
    )

    if TYPE_CHECKING:
        point: Vector
        direction: Vector
        edge: Vector
        depth: float
        length: float
        angle: float
        chips: str
    else:
        point: vector_property("Point", "Where the middle of the blade lands")
        direction: vector_property("Direction", "The way that the blade travels", (0, 0, -1))
        edge: vector_property("Edge", "The way that its cutting edge runs", (1, 0, 0))
        depth: bpy.props.FloatProperty(
            name="Depth",
            description="How deep the blade cuts",
            subtype="DISTANCE",
            default=0.5,
            min=1e-6,
            step=1,
            options=FRESH,
        )
        length: bpy.props.FloatProperty(
            name="Length",
            description="The length of the blade; zero for no limit",
            subtype="DISTANCE",
            min=0.0,
            options=FRESH,
        )
        angle: angle_property(options=FRESH)
        chips: chips_property(options=FRESH)

    def run(self, context: bpy.types.Context) -> None:
        self.adopt_settings(context)
        obj = self.target_objects(context)[0]
        cut = carve_wedge(
            obj,
            self.point,
            self.direction,
            self.edge,
            self.depth,
            angle=self.angle,
            length=self.length or None,
            chips=self.chips != "DELETE",
            interior=carve_settings(context.scene).interior,
        )
        lift = -self.direction.normalized() * self.depth * CHIP_LIFT
        select_only(context, obj)
        self.conclude([self.collect(obj, cut, lift)], self.chips)

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        if event.value == "PRESS" and event.type in DEPTH_KEYS | ANGLE_KEYS:
            settings = carve_settings(context.scene)
            settings.depth *= DEPTH_KEYS.get(event.type, 1.0)
            settings.angle += ANGLE_KEYS.get(event.type, 0.0)
            self.angle = settings.angle
        return super().handle(context, event)

    def aim(self, context: bpy.types.Context, first: Ray, last: Ray, spots: list[Spot]) -> None:
        """The blade lies along the surface under the line, and sinks from its highest point."""
        obj = meant_by(spots)[0]
        points = [spot.point for spot in spots if spot.obj == obj]
        normal = plane_normal(first, last, points[0])
        view = (first.direction + last.direction).normalized()
        edge: Any = (points[-1] - points[0]).normalized()
        if edge.length == 0 or abs(edge.dot(view)) > MAX_SLANT:
            edge = normal.cross(view)
        direction = edge.cross(normal).normalized()
        direction *= 1 if direction.dot(view) > 0 else -1
        top = min(points, key=direction.dot)
        middle = (points[0] + points[-1]) / 2
        start, end = (
            edge.dot((ray.hit_plane(middle[:], direction[:]) or point) - top)
            for ray, point in ((first, points[0]), (last, points[-1]))
        )
        self.targets.add().name = obj.name
        self.point, self.direction, self.edge = top + edge * (start + end) / 2, direction, edge
        self.length = abs(end - start)
        self.depth = share_of(obj, carve_settings(context.scene).depth)

    def draw_view(self, context: bpy.types.Context) -> None:
        if self.targets and self.length:
            tip, direction = (
                np.array(self.point + self.direction * self.depth),
                np.array(self.direction),
            )
            edge = np.array(self.edge)
            preview.draw_brush(
                shapes.wedge(tip, direction, edge, self.depth, self.angle, self.length)
            )

    def draw_screen(self, context: bpy.types.Context) -> None:
        super().draw_screen(context)
        depth = carve_settings(context.scene).depth
        preview.label(f"Depth {depth:.0f}%   Angle {degrees(self.angle):.0f}°", self.line[1])


CLASSES = (STONEWRIGHT_OT_sword,)
