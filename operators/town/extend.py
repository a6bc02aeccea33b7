"""The Extend Outline tool: click round more land, and the town's grid grows over it."""

from contextlib import ExitStack

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.core.arrays import Floats, transformed
from ...geometry.core.errors import StonewrightError
from ...geometry.core.jobs import at_once
from ...geometry.core.plane import from_pairs, to_points
from ...geometry.grid.extension import APART, NOTHING_NEW, early_refusal
from ...geometry.grid.quality import boundary_edges
from ...scene.store.cache import Cache
from ...scene.store.schema import field
from ...scene.town.api import Town
from ...scene.town.growing import from_world
from ...scene.town.infill import new_land_to_fill
from ...scene.world import first_town
from ...shaders import overlay
from ..building import shapes
from ..building.aim import grid_matrix
from ..building.current import current_town
from ..building.tool import ExtendOutlineTool, activate_build_tool
from ..common.base import Result
from ..common.toolbar import is_in_hand, shows_overlay
from ..common.viewport import in_viewport, ray_through
from .outline_pen import OutlinePen
from .outline_view import Pen, Spot

SHORE = (0.45, 0.9, 1.0, 1.0)
CAPTIONS = {APART: "This does not touch the town", NOTHING_NEW: "This adds no land"}

_shores: Cache[Floats] = Cache(2)  # by the grid's digest and the slope


class STONEWRIGHT_OT_extend_outline(OutlinePen):
    """Click round more land for the town, overlapping its shore. Nothing that is built moves"""

    bl_label = "Extend Outline"
    FIRST_ADVICE = "Click round the new land, so that it overlaps the blue shore"

    generate: bool = field("Generate Houses", "Fill the new land with lanes and houses")

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if current_town(context) is None:
            return "Make or select a town first"
        return super().disabled_reason(context)

    def cell_size(self, context: bpy.types.Context) -> float:
        town = current_town(context)
        return town.cell_size * town.object.matrix_world.median_scale

    def run(self, context: bpy.types.Context) -> None:
        town = current_town(context)
        town.grow(from_world(town, self.outline()))
        if self.generate:
            self._fill(town)
        first_town.reframe(context)
        if in_viewport(context):
            activate_build_tool(context, town)

    def _fill(self, town: Town) -> None:
        """Generate on the new land. To stop or fail here would leave it without an undo step."""
        try:
            with at_once():
                town.generate(only=new_land_to_fill(town))
        except StonewrightError as refusal:
            self.report({"WARNING"}, f"The new land stays empty. {refusal}")

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        self.begin(context, event)
        return None

    def draw_view(self, context: bpy.types.Context) -> None:
        if not is_in_hand(context, ExtendOutlineTool.bl_idname):
            _draw_shore(current_town(context))
        super().draw_view(context)

    def _caption(self, context: bpy.types.Context, pen: Pen) -> str:
        # The area would count the part that overlaps the town.
        return "Click to finish" if pen.closes else ""

    def _objection(self, context: bpy.types.Context, pen: Pen) -> str | None:
        drawn, town, size = self._drawn, current_town(context), self.cell_size(context)
        ring = drawn.loops[0] if drawn.loops else list(filter(None, (*drawn.path, pen.next_point)))
        if len(ring) < 3 or not size:
            return None
        ends = transformed(_shore_of(town), town.matrix)
        start, end = (to_points(ends[:, k]) / size for k in (0, 1))
        if np.linalg.det(town.matrix[:2, :2]) < 0:
            start, end = end, start
        return CAPTIONS.get(early_refusal(start, end, from_pairs(ring) / size) or "")

    def _spot(self, context: bpy.types.Context) -> Spot | None:
        """The ground under the mouse, or the level of the town where that comes first."""
        if self._mouse is None:
            return None
        ray, found = ray_through(context, self._mouse), super()._spot(context)
        spots = [found] if found and found.ground else []
        level = grid_matrix(current_town(context)).translation
        if (point := ray.hit_plane(level[:], (0.0, 0.0, 1.0))) is not None:
            spots.append(Spot((point.x, point.y), point.z))
        return min(
            spots, key=lambda each: (Vector(each.position) - ray.origin).length, default=None
        )


def _shore_of(town: Town) -> Floats:
    """The (n, 2, 3) boundary edges of a town's grid, each with the land on its left."""

    def make() -> Floats:
        edges = boundary_edges(town.grid.triangles, town.grid.outer)
        return shapes.places_on_ground(town)[np.column_stack(edges)]

    settings = town.settings
    return _shores.get((settings.town_grid.digest, settings.foundation.heights.tobytes()), make)


def _draw_shore(town: Town) -> None:
    overlay.draw(shapes.grid_on_ground(town), grid_matrix(town), on_top=False)
    overlay.draw([overlay.lines(_shore_of(town), SHORE, 3.0)], grid_matrix(town))


def _draw_for_tool(context: bpy.types.Context) -> None:
    if shows_overlay(context, ExtendOutlineTool.bl_idname) and (town := current_town(context)):
        _draw_shore(town)


def register(undo: ExitStack) -> None:
    undo.callback(overlay.Overlay(_draw_for_tool).remove)
