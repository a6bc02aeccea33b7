"""What the Select tool draws: the grid, the selected cells, and where they would land."""

from contextlib import ExitStack
from typing import Any, NamedTuple

import bpy
import gpu
import numpy as np
from mathutils import Matrix, Vector

from ...geometry.cells.table import CellKind, Cells
from ...geometry.core.arrays import Ints
from ...geometry.town.cells import MAX_LAYERS, ROOFED_KINDS
from ...scene.building.api import NO_KEYS
from ...scene.store.cache import Cache
from ...scene.town.api import KINDS, Town
from ...scene.town.stored import read_town_wobble
from ...shaders import overlay
from ...shaders.overlay import RED, WHITE, Color, Shape, with_alpha
from ..building.aim import grid_matrix
from ..building.current import current_town
from ..building.preview import KIND_COLORS
from ..building.shapes import grid_on_ground, places_on_ground
from ..common.toolbar import is_in_hand, shows_overlay
from ..common.viewport import view_region
from .selection import selected_bare, selected_keys, selected_vertices
from .shapes import CellHull, hull_of

TOOL_ID = "stonewright.select"
# Blender's orange would be lost among the roofs.
GLOW: Color = (0.62, 0.86, 1.0, 1.0)
HALO: Color = (0.0, 0.35, 0.9, 0.85)
SELECTED, GHOST, HIDDEN = 0.1, 0.8, 0.35  # opacities; the last is of lines behind something
DOT = 7.0  # interface pixels, on a selected vertex that has no cell
PULL = 0.4  # cells toward the viewer, which is past the eaves, balconies and gables


class CellDrawing(NamedTuple):
    faces: Shape
    lines: list[Shape]
    hidden_lines: Shape
    middle: Vector
    is_ghost: bool  # whose faces show through what is in front

    def draw(self, context: bpy.types.Context, town: Town, shift: Any = (0, 0, 0)) -> None:
        matrix = town.object.matrix_world @ Matrix.Translation(shift)
        pull = PULL * town.cell_size * matrix.median_scale
        matrix = _toward_viewer(context, matrix @ self.middle, pull) @ matrix
        gpu.state.face_culling_set("FRONT" if matrix.is_negative else "BACK")
        overlay.draw([self.faces], matrix, on_top=self.is_ghost)
        gpu.state.face_culling_set("NONE")
        overlay.draw([self.hidden_lines], matrix)
        overlay.draw(self.lines, matrix, on_top=False)


_drawings: Cache[CellDrawing] = Cache(2)


def is_tool_active(context: bpy.types.Context) -> bool:
    return is_in_hand(context, TOOL_ID)


def vertices_on_show(context: bpy.types.Context, town: Town) -> Ints:
    """The selected vertices. Under another tool the selection is not drawn, and does not count."""
    return selected_vertices(town) if is_tool_active(context) else NO_KEYS


def obstacles_of(town: Town, cells: Cells) -> CellDrawing:
    """Built cells that are in the way, outlined in red."""
    hull = hull_of(town, cells)
    return _drawing(hull, overlay.faces(hull.triangles, hull.shaded(RED[:3], HIDDEN)), RED)


def draw_grid(town: Town, bare: Ints = NO_KEYS) -> None:
    """Draw a town's grid, with a dot on some of its vertices."""
    matrix = grid_matrix(town)
    overlay.draw(grid_on_ground(town), matrix, on_top=False)
    if len(bare):
        places = places_on_ground(town)[bare]
        dots = [overlay.points(places, HALO, DOT + 4), overlay.points(places, WHITE, DOT)]
        overlay.draw(dots, matrix)


def ghost_of(context: bpy.types.Context, town: Town, cells: Cells, *, fits: bool) -> CellDrawing:
    """Cells that are not built yet, in their own colors, or in red."""
    hull = hull_of(town, cells)
    if fits:
        of_kinds = np.array([KIND_COLORS.get(kind, WHITE[:3]) for kind in KINDS])[cells.kinds]
        is_house = (cells.kinds == CellKind.HOUSE)[:, None]
        colors = np.where(is_house, np.array(town.palette)[cells.colors], of_kinds)[hull.rows]
        is_roofed = np.isin(cells.kinds, ROOFED_KINDS) & (cells.keys % MAX_LAYERS > 0)
        colors[hull.is_top & is_roofed[hull.rows]] = town.settings.palette.colors()["roof_0"]
    shaded = hull.shaded(colors if fits else RED[:3], GHOST)
    # Nothing here writes depth, so the farthest faces come first.
    view = np.array(view_region(context).data.view_matrix @ town.object.matrix_world)
    order = np.argsort(hull.triangles.sum(axis=1) @ view[2, :3])
    faces = overlay.faces(hull.triangles[order], shaded[order])
    return _drawing(hull, faces, HALO if fits else RED, is_ghost=True)


def _drawing(hull: CellHull, faces: Shape, halo: Color, *, is_ghost: bool = False) -> CellDrawing:
    lines = [
        overlay.lines(hull.uprights, with_alpha(WHITE, 0.55), 1.0),
        overlay.lines(hull.rims, halo, 5.0),
        overlay.lines(hull.rims, WHITE, 1.8),
    ]
    hidden = overlay.lines(hull.rims, with_alpha(WHITE if is_ghost else GLOW, HIDDEN), 1.0)
    return CellDrawing(faces, lines, hidden, Vector(hull.triangles.mean(axis=(0, 1))), is_ghost)


def _toward_viewer(context: bpy.types.Context, point: Vector, distance: float) -> Matrix:
    """A world matrix that brings what is at a point nearer, and leaves it on its pixels."""
    view = context.region_data
    to_world = view.view_matrix.inverted()
    if not view.is_perspective:
        return Matrix.Translation(to_world.col[2].xyz * distance)
    eye = to_world.translation
    share = 1 - distance / max((point - eye).length, 4 * distance)
    return Matrix.Translation(eye) @ Matrix.Scale(share, 4) @ Matrix.Translation(-eye)


def _draw(context: bpy.types.Context) -> None:
    if not shows_overlay(context, TOOL_ID):
        return
    if not (town := current_town(context)):
        return
    draw_grid(town, selected_bare(town))
    if not len(keys := selected_keys(town)):
        return
    settings, table = town.settings, town.settings.cell_table.read()

    def make() -> CellDrawing:
        hull = hull_of(town, table.at(keys))
        faces = overlay.faces(hull.triangles, hull.shaded(GLOW[:3], SELECTED))
        return _drawing(hull, faces, HALO)

    key = settings.town_grid.digest, read_town_wobble(settings), table.checksum(), keys.tobytes()
    _drawings.get(key, make).draw(context, town)


def register(undo: ExitStack) -> None:
    undo.callback(overlay.Overlay(_draw).remove)
