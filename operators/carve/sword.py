"""The Sword: a wedge along a dragged line."""

from functools import partial
from math import degrees, radians
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.carve import shapes
from ...scene.carve import carve_wedge
from ...scene.store.carve import CarveSettings, angle_field, chips_field
from ..common.base import Result
from ..common.controls import Control
from ..common.viewport import Ray
from . import preview
from .aim import SurfaceHit, share_of, with_rig_meshes
from .base import NOT_SAVED, distance_field, make_cuts, select_all, vector_field
from .line import LineOperator, plane_normal, targets_under

DEPTH = Control("Depth", "UP_ARROW DOWN_ARROW")
ANGLE = Control("Angle", "LEFT_ARROW RIGHT_ARROW")
DEPTH_FACTORS, ANGLE_STEPS = (1.2, 1 / 1.2), (radians(-5), radians(5))
# Seen at a steeper slant than this (a cosine), the surface no longer steers the blade.
MAX_SLANT = 0.9
CHIP_LIFT = 1.5  # depths


class STONEWRIGHT_OT_sword(LineOperator):
    """Cut a wedge out of meshes along a dragged line"""

    bl_label = "Sword"
    from_settings = ("angle", "pieces", "chips")
    in_redo_panel = ("depth", "angle", "length", "pieces", "chips")
    controls = (DEPTH, ANGLE)

    point: Vector = vector_field("Point", "Where the middle of the blade lands")
    direction: Vector = vector_field(
        "Direction", "The way that the blade travels", default=(0, 0, -1)
    )
    edge: Vector = vector_field("Edge", "The way that its cutting edge runs", default=(1, 0, 0))
    depth: float = distance_field("Depth", "How deep the blade cuts", default=0.5, min=1e-6, step=1)
    length: float = distance_field("Length", "The length of the blade; zero for no limit", min=0)
    angle: float = angle_field(options=NOT_SAVED)
    chips: str = chips_field(options=NOT_SAVED)

    def run(self, context: bpy.types.Context) -> None:
        self.adopt_settings(context)
        targets = self.target_objects(context)
        slash = partial(
            carve_wedge,
            point=self.point.copy(),
            direction=self.direction.copy(),
            edge=self.edge.copy(),
            depth=self.depth,
            angle=self.angle,
            length=self.length or None,
            chips=self.chips != "DELETE",
            **self.cut_options(),
        )
        cuts = make_cuts([(obj, partial(slash, obj)) for obj in targets])
        lift = -self.direction.normalized() * self.depth * CHIP_LIFT
        select_all(context, [targets[0], *(obj for obj in targets if obj.select_get())])
        self.conclude(list(map(partial(self.collect, lift=lift), targets, cuts)), self.chips)

    def handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        control, variant = self.bindings.pressed(event)
        settings = CarveSettings.of(context.scene)
        if control is DEPTH:
            settings.depth *= DEPTH_FACTORS[variant]
        elif control is ANGLE:
            settings.angle += ANGLE_STEPS[variant]
            self.angle = settings.angle
        return super().handle(context, event)

    def aim(self, context: bpy.types.Context, rays: list[Ray], spots: list[SurfaceHit]) -> None:
        """Lay the blade along the surface under the line, to sink from its highest point."""
        targets, first, last = with_rig_meshes(*targets_under(spots)), rays[0], rays[-1]
        points = [spot.point for spot in spots if spot.obj in targets]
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
        for obj in targets:
            self.targets.add().name = obj.name
        self.point, self.direction, self.edge = top + edge * (start + end) / 2, direction, edge
        self.length = abs(end - start)
        self.depth = share_of(targets[0], CarveSettings.of(context.scene).depth)

    def draw_view(self, context: bpy.types.Context) -> None:
        if self.targets and self.length:
            tip = self.point + self.direction * self.depth
            tip, direction, edge = np.array([tip, self.direction, self.edge])
            blade = shapes.wedge(tip, direction, edge, self.depth, self.angle, self.length)
            preview.draw_brush(blade)

    def draw_screen(self, context: bpy.types.Context) -> None:
        super().draw_screen(context)
        depth = CarveSettings.of(context.scene).depth
        preview.label(f"Depth {depth:.0f}%   Angle {degrees(self.angle):.0f}°", self.line[1])
