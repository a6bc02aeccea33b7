"""The lines and faces of the Build tool's preview, in a building's local space."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...geometry.core.arrays import Floats, Ints
from ...geometry.grid import Grid, GridStage
from ...scene.building.api import Building, Cell
from ...scene.store.cache import Cache
from ...scene.town.api import Town
from ...scene.town.stored import read_foundation
from ...shaders import overlay
from ...shaders.overlay import WHITE, Color, Shape, with_alpha

LIFT = 0.02  # edge lengths above the water, so that the water does not hide the lines
SLOPE_LIFT = 0.06  # A terrain bulges between two vertices.
SOFT, SHORE, BRIGHT = 0.16, 0.45, 0.8  # opacities of the grid's lines
CELL_SIDES, CELL_TOP = 0.3, 0.55  # opacities
CELL_STEPS = 4  # along each edge, so that it bends as the walls do
PIN_SIZE = 9.0
SETTLED = 0.75  # the share of the animation after which the finished grid fades to its soft look

_grids: Cache[list[Shape]] = Cache(16)  # by the grid's digest and the slope


def grid_on_ground(town: Town) -> list[Shape]:
    """A grid's soft lines on the water or the slope, with a dot wherever a tower can stand."""
    foundation = read_foundation(town.settings)

    def make() -> list[Shape]:
        grid = town.grid
        points = places_on_ground(town)
        dots = overlay.points(points[~grid.outer], with_alpha(WHITE, SHORE), 3.0)
        return [_edges(points, grid.triangles, SOFT), dots]

    return _grids.get((town.settings.town_grid.digest, foundation.heights), make)


def places_on_ground(town: Town) -> Floats:
    """The (n, 3) vertices of a grid, just over the water or the slope."""
    grid, foundation = town.grid, read_foundation(town.settings)
    layers = np.maximum(foundation.heights_at(np.arange(len(grid.vertices))), 0)
    lift = (SLOPE_LIFT if foundation.heights else LIFT) * grid.edge_length
    return _at(grid.vertices, layers * town.layer_height + lift)


def grid_in_making(stages: Sequence[GridStage], grid: Grid, progress: float) -> list[Shape]:
    """One frame of the grid's making, for a progress from 0 to 1."""
    lift = LIFT * grid.edge_length
    if progress >= SETTLED:
        opacity = float(np.interp(progress, (SETTLED, 1.0), (BRIGHT, SOFT)))
        return [_edges(_at(grid.vertices, lift), grid.triangles, opacity)]
    index, share = divmod(progress / SETTLED * (len(stages) - 1), 1.0)
    stage, following = stages[int(index)], stages[min(int(index) + 1, len(stages) - 1)]
    vertices = stage.vertices
    if np.array_equal(stage.triangles, following.triangles):
        vertices = vertices + share * (following.vertices - vertices)
    return [_edges(_at(vertices, lift), stage.triangles, BRIGHT)]


@lru_cache(maxsize=2)
def plot(low: tuple[int, int], high: tuple[int, int], cell_size: float) -> list[Shape]:
    """The squares of a house's ground, from the lowest cell to the highest."""
    (left, front), (right, back) = low, np.add(high, 1)
    segments = [[(x, front), (x, back)] for x in range(left, right + 1)]
    segments += [[(left, y), (right, y)] for y in range(front, back + 1)]
    ends = _at(np.reshape(segments, (-1, 2)), LIFT / 2).reshape(-1, 2, 3) * cell_size
    return [overlay.lines(ends, with_alpha(WHITE, 2 * SOFT), 1.2)]


def pins(places: Floats) -> list[Shape]:
    shadows = overlay.points(places, overlay.SHADOW, PIN_SIZE + 3)
    return [shadows, overlay.points(places, overlay.GOLD, PIN_SIZE)]


def cell_box(building: Building, cell: Cell, color: Sequence[float], edges: Color) -> list[Shape]:
    """A translucent cell, above the water and bent."""
    polygon, bottom, top = building.cell_prism(cell)
    shares = np.arange(CELL_STEPS)[:, None] / CELL_STEPS
    outline = polygon[:, None] + (np.roll(polygon, -1, axis=0) - polygon)[:, None] * shares
    heights = np.linspace(max(bottom, 0.0), top, CELL_STEPS + 1)
    straight = np.concatenate([_at(outline.reshape(-1, 2), z) for z in heights])
    rings = building.bend(straight).reshape(len(heights), -1, 3)
    following = np.roll(rings, -1, axis=1)
    low, high, low_next, high_next = rings[:-1], rings[1:], following[:-1], following[1:]
    sides = [np.stack([low, low_next, high_next], 2), np.stack([low, high_next, high], 2)]
    middle = np.broadcast_to(rings[-1].mean(axis=0), rings[-1].shape)
    uprights = np.stack([low, high], 2)[:, ::CELL_STEPS]
    return [
        overlay.faces(np.concatenate(sides), with_alpha(color, CELL_SIDES)),
        overlay.faces(np.stack([middle, rings[-1], following[-1]], 1), with_alpha(color, CELL_TOP)),
        overlay.lines(uprights, with_alpha(edges, BRIGHT), 1.0),
        overlay.polyline(rings[0], with_alpha(edges, BRIGHT), 1.0, closed=True),
        overlay.polyline(rings[-1], edges, 2.0, closed=True),
    ]


def _at(xy: Floats, z: float | Floats) -> Floats:
    return np.column_stack([xy, np.full(len(xy), z)])


def _edges(vertices: Floats, triangles: Ints, opacity: float) -> Shape:
    """A line for each edge. Those of the shore, which have one triangle, are stronger."""
    pairs = np.sort(np.stack([triangles, np.roll(triangles, 1, axis=1)], -1).reshape(-1, 2))
    keys, uses = np.unique(pairs @ np.array([len(vertices), 1]), return_counts=True)
    ends = np.stack(np.divmod(keys, len(vertices)), axis=1)
    colors = np.ones((len(ends), 4))
    colors[:, 3] = np.where(uses == 1, max(opacity, SHORE), opacity)
    return overlay.lines(vertices[ends], colors, 1.2)
