"""Slice: a plane through a dragged line."""

import bpy
from mathutils import Vector

from ...scene.carve.api import slice_each
from ...scene.common.progress import run_steps
from ...scene.store.carve import in_two_field
from ..common.viewport import Ray
from .aim import SurfaceHit, is_under, with_rig_meshes
from .base import NOT_SAVED, distance_field, parts_of, select_all, vector_field
from .line import LineOperator, plane_normal, targets_under


class STONEWRIGHT_OT_slice(LineOperator):
    """Slice meshes right through, along a dragged line"""

    bl_label = "Slice"
    from_settings = ("in_two", "pieces")
    in_redo_panel = ("point", "normal", "gap", "in_two", "pieces")

    point: Vector = vector_field("Point", "A point on the plane")
    normal: Vector = vector_field("Normal", "The way that the plane faces", default=(0, 0, 1))
    gap: float = distance_field(
        "Gap", "How far to move the pieces away from the plane", min=0, step=1
    )
    in_two: bool = in_two_field(options=NOT_SAVED)

    def run(self, context: bpy.types.Context) -> None:
        self.adopt_settings(context)
        targets = self.target_objects(context)
        steps = slice_each(
            targets, self.point, self.normal, in_two=self.in_two, gap=self.gap, **self.cut_options()
        )
        outcomes = list(map(self.collect, targets, run_steps(steps)))
        # Their outlines show the cut, and the next slice goes through them all.
        select_all(context, parts_of(outcomes))
        self.conclude(outcomes)

    def aim(self, context: bpy.types.Context, rays: list[Ray], spots: list[SurfaceHit]) -> None:
        aimed_at = targets_under(spots)
        for obj in with_rig_meshes(*aimed_at):
            if obj in aimed_at or is_under(obj, rays):  # The plane goes on past the line's ends.
                self.targets.add().name = obj.name
        self.point = spots[len(spots) // 2].point
        self.normal = plane_normal(rays[0], rays[-1], self.point)
