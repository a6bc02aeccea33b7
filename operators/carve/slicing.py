"""Slice: a plane through a dragged line."""

from typing import TYPE_CHECKING

import bpy
from mathutils import Vector

from ...scene.carve import slice_plane
from ...scene.carve.checks import check_target
from ...scene.carve.settings import carve_settings, in_two_property
from ..common.base import select_only
from ..common.viewport import Ray
from .aim import Spot
from .base import FRESH, vector_property
from .line import LineOperator, meant_by, plane_normal


class STONEWRIGHT_OT_slice(LineOperator):
    """Slice meshes right through, along a dragged line"""

    bl_idname = "stonewright.slice"
    bl_label = "Slice"
    from_settings = ("in_two", "pieces")
    in_redo_panel = ("point", "normal", "gap", "in_two", "pieces")

    if TYPE_CHECKING:
        point: Vector
        normal: Vector
        gap: float
        in_two: bool
    else:
        point: vector_property("Point", "A point on the plane")
        normal: vector_property("Normal", "The way that the plane faces", (0, 0, 1))
        gap: bpy.props.FloatProperty(
            name="Gap",
            description="How far to move the pieces away from the plane",
            subtype="DISTANCE",
            min=0.0,
            step=1,
            options=FRESH,
        )
        in_two: in_two_property(options=FRESH)

    def run(self, context: bpy.types.Context) -> None:
        self.adopt_settings(context)
        targets, interior = self.target_objects(context), carve_settings(context.scene).interior
        for obj in targets:
            check_target(obj)
        outcomes = []
        for obj in targets:
            cut = slice_plane(obj, self.point, self.normal, in_two=self.in_two, interior=interior)
            for piece in cut.pieces if self.gap else ():
                is_ahead = (piece.matrix_world.translation - self.point).dot(self.normal) > 0
                away = self.normal.normalized() * (self.gap if is_ahead else -self.gap)
                piece.matrix_world.translation += away
            outcomes.append(self.collect(obj, cut))
        # Their outlines show the cut, and the next slice goes through them all.
        select_only(context, targets[0])
        for obj, cut in outcomes:
            for part in (obj, *cut.pieces):
                part.select_set(True)
        self.conclude(outcomes)

    def aim(self, context: bpy.types.Context, first: Ray, last: Ray, spots: list[Spot]) -> None:
        for obj in meant_by(spots):
            self.targets.add().name = obj.name
        self.point = spots[len(spots) // 2].point
        self.normal = plane_normal(first, last, self.point)


CLASSES = (STONEWRIGHT_OT_slice,)
