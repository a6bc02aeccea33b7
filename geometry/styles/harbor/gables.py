"""Gables: where rows end, and how their last midpoints slide to make a square end wall.

Directions round a vertex are counted in half slots: 2j points at neighbor j, and 2j + 1 between
it and the next. A gable can then stand opposite its row for any number of neighbors.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, cross_2d, lengths, normalized, to_the_right
from ...grid.adjacency import Adjacency
from ...town.choices import RoofForm
from ...town.site import Site
from ...town.tables import at, true_places

_DEPTH = 0.42  # from the vertex to the end wall, in local edge lengths
_HALF_WIDTH = 0.43
_WEDGE_CHANCE = 0.55  # that the tip of a wider roof is gabled and not hipped
_FEWEST_NEIGHBORS = 5
_NEAR_THE_RIDGE = 0.82  # the cosine within which a gable faces along a chosen ridge

# A midpoint stays well inside the diamond between its edge's ends and the two centroids, so that
# no quarter of a triangle is turned over, whatever the other midpoints do.
_MOST_ALONG = 0.17
_MOST_ACROSS = 0.25


class Gables(NamedTuple):
    vertex: Ints
    layer: Ints
    apex: Ints  # in half slots
    ends: Ints  # (2, g), the edges whose midpoints are the ends of the wall
    corners: Floats  # (2, g, 2), where those midpoints go


def find_gables(site: Site, roofs: Bools, cottages: Bools) -> Gables:
    """The gables of the cells in `roofs`."""
    grid = site.grid
    vertex, layer, back = _row_ends(site, roofs, cottages)
    if np.isfinite(site.chosen_ridges).any():
        is_turned = np.isfinite(site.chosen_ridges)[:, None] & site.under_sky & site.house
        rows = np.array([vertex, layer, back]).T[~is_turned[vertex, layer]].tolist()
        for cell in np.argwhere(is_turned & _has_room(site, roofs)).tolist():
            apexes = _apexes_along(site, cell[0], cell[1], site.chosen_ridges[cell[0]])
            count = grid.degree[cell[0]]
            rows += [[*cell, (apex + count) % (2 * count)] for apex in apexes]
        vertex, layer, back = np.array(rows, np.int64).reshape(-1, 3).T
    degree = grid.degree[vertex]
    apex = (back + degree) % (2 * degree)
    here, ring = grid.xy_of(vertex), grid.ring.take(vertex, axis=0)

    half_slots = np.array([apex, back])
    pairs = grid.xy_of(grid.ring[vertex, [half_slots // 2, (half_slots + 1) // 2 % degree]])
    to_apex, to_back = normalized(pairs[0] + pairs[1] - 2 * here)
    axis = normalized(to_apex - to_back)
    ends = grid.spokes[vertex, np.array([(apex - 1) // 2, apex // 2 + 1]) % degree]
    spans = lengths(grid.xy_of(ring) - here[:, None])
    scale = (spans * site.in_ring.take(vertex, axis=0)).sum(axis=1) / degree
    middle, across = _DEPTH * axis, _HALF_WIDTH * to_the_right(axis)
    wanted = np.array([middle + across, middle - across])
    corners = reachable(grid, ends, here + wanted * scale[:, None])
    return Gables(vertex, layer, apex, ends, corners)


def reachable(grid: Adjacency, edges: Ints, targets: Floats) -> Floats:
    """The point that each edge's midpoint can reach on the way to its target."""
    start, end = grid.xy_of(grid.edges.T.take(edges, axis=1))
    middle, along = (start + end) / 2, end - start
    move = targets - middle
    leftward = cross_2d(along, move)
    wing = grid.xy_of(grid.wings[edges, (leftward < 0).astype(np.int64)]) - middle
    area = np.maximum(np.abs(cross_2d(along, wing)), 1e-9)
    slide, stray = np.abs(cross_2d(move, wing)) / area, np.abs(leftward) / area
    excess = np.maximum(slide / _MOST_ALONG, stray / _MOST_ACROSS + 2 * slide)
    return middle + move / np.maximum(excess, 1)[..., None]


def ridge_at(site: Site, gables: Gables, vertex: int, layer: int) -> float | None:
    """The angle, up to half a turn, of the ridge behind a cell's gable, or along its row."""
    apexes = gables.apex[(gables.vertex == vertex) & (gables.layer == layer)]
    (slots,) = site.filled[site.grid.ring[vertex], layer].nonzero()
    ways = _half_slots(site, vertex)[apexes if len(apexes) else 2 * slots]
    return float(np.angle((ways**2).sum()) / 2 % np.pi) if len(ways) else None


def is_hipped_end(site: Site, gables: Gables, vertex: int, layer: int) -> bool:
    """Whether a cell is the tip of a wider roof, and has no gable."""
    (slots,) = site.filled[site.grid.ring[vertex], layer].nonzero()
    is_tip = len(slots) == 2 and slots[1] - slots[0] in (1, site.grid.degree[vertex] - 1)
    return is_tip and not ((gables.vertex == vertex) & (gables.layer == layer)).any()


def open_ridges(site: Site, vertex: int, layer: int) -> tuple[float, ...]:
    """The angles, up to half a turn, at which a cell has room for a gable."""
    if not _has_room(site, site.house & ~site.stairs.backing[:, None])[vertex, layer]:
        return ()
    angles = np.angle(_half_slots(site, vertex)[_open_apexes(site, vertex, layer)]) % np.pi
    distinct = {
        frozenset(_apexes_along(site, vertex, layer, each)): each for each in angles.tolist()
    }
    return tuple(sorted(distinct.values()))


def _has_room(site: Site, roofs: Bools) -> Bools:
    return roofs & (site.grid.degree >= _FEWEST_NEIGHBORS)[:, None] & ~site.beside_overhang


def _half_slots(site: Site, vertex: int) -> np.ndarray:
    """The direction of each half slot round a vertex, as a complex number."""
    grid = site.grid
    ways = (grid.xy_of(grid.ring[vertex, : grid.degree[vertex]]) - grid.xy[vertex]) @ (1, 1j)
    ways = np.column_stack([ways, ways + np.roll(ways, -1)]).ravel()
    return ways / abs(ways)


def _open_apexes(site: Site, vertex: int, layer: int) -> Ints:
    """The half slots at which a gable would have nothing built in front of it."""
    grid = site.grid
    is_open = ~site.filled[grid.ring[vertex, : grid.degree[vertex]], layer]
    between = is_open & np.roll(is_open, -1)
    return np.flatnonzero(np.column_stack([between & np.roll(between, 1), between]))


def _apexes_along(site: Site, vertex: int, layer: int, ridge: float) -> list[int]:
    """The open half slots that are nearest to the two ends of a ridge."""
    apexes, degree = _open_apexes(site, vertex, layer), site.grid.degree[vertex]
    cosines = (_half_slots(site, vertex)[apexes] * np.exp(-1j * ridge)).real
    if not (np.abs(cosines) > _NEAR_THE_RIDGE).any():
        return []
    first = int(apexes[np.abs(cosines).argmax()])
    opposite = (first + degree) % (2 * degree)
    return [first, *([opposite] if opposite in apexes else [])]


def _row_ends(site: Site, roofs: Bools, cottages: Bools) -> tuple[Ints, Ints, Ints]:
    """The vertex and layer of each gable, and the half slot that leads back along its ridge."""
    grid = site.grid
    ending = cottages | (site.neighbors == 1) | (site.neighbors == 2)
    vertex, layer = true_places(_has_room(site, roofs & ending))
    filled, count = site.around(site.filled, vertex, layer), site.neighbors[vertex, layer]
    pairs = filled & at(site.filled, site.next_ring.T.take(vertex, axis=1), layer)
    draw = site.hash01("gable", vertex)
    porch = site.covered_neighbors[vertex, layer] == 2
    is_chosen = site.chosen_roofs[vertex] == RoofForm.GABLE
    wedge = pairs.any(axis=0) & (porch | (draw < _WEDGE_CHANCE) | is_chosen)

    degree = grid.degree[vertex]
    back = np.where(count == 2, 2 * pairs.argmax(axis=0) + 1, 2 * filled.argmax(axis=0))
    drawn = (draw * site.draws.degree[vertex]).astype(np.int64)
    slot = np.abs(site.draws.slots[vertex] - drawn[:, None] + 99 * ~site.in_ring[vertex]).argmin(
        axis=1
    )
    back = np.where(count == 0, 2 * slot, back)
    # A cottage stands alone, with a gable at each end.
    (alone,) = (count == 0).nonzero()
    chosen = np.append(((count < 2) | wedge).nonzero(), alone)
    back = back[chosen]
    back[len(chosen) - len(alone) :] += degree[alone]
    return vertex[chosen], layer[chosen], back % (2 * degree[chosen])
