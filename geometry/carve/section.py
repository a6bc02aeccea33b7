"""How a brush and a solid meet: the crossings, and what lies inside what."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..core.arrays import Bools, Floats, Ints, lengths
from ..core.triangles import NEXT, blend, gather
from .boxes import boxes_around, overlapping_pairs, touching
from .brush import Brush
from .crossings import Crossings, TieError, find_crossings
from .rays import line_hits, windings
from .region import Region
from .solid import Solid

# The random part of a nudge, beside the growth that keeps flush faces from leaving a film.
JITTER = 0.25


@dataclass
class Section:
    """Each body is cut by its own copy of the brush, so parts that overlap stay separate."""

    region: Region
    brush: Brush
    brush_points: Floats  # nudged, and measured from the region's origin
    crossings: Crossings
    inside: Bools  # per vertex of the region
    bodies: Ints  # ascending: those that the brush crosses or lies within
    depths: Ints  # (bodies, brush vertices): how many times the body wraps the vertex
    is_open: bool  # whether the brush crosses the border of a hole


def find_section(
    solid: Solid, region: Region, brush: Brush, seed: int, growth: float = 1.0
) -> Section:
    """The section with the brush grown by `growth` nudges. A tie raises TieError."""
    moves = growth * brush.growth + _jitter(len(brush.points), seed)
    points = brush.points - region.origin + region.nudge * moves
    crossings = find_crossings(region.points, region.triangles, points, brush.triangles)
    open_rows = _open_rows(region, crossings)
    if len(open_rows):
        triangles, sides = crossings.target[open_rows], crossings.side[open_rows]
        edges = region.triangles[triangles[:, None], np.column_stack([sides, NEXT[sides]])]
        region = region.with_lids(solid, np.unique(region.bodies[triangles]), edges)
        crossings = find_crossings(region.points, region.triangles, points, brush.triangles)
    region = _with_fins(solid, region, crossings)
    inside = _inside(region, gather(points, brush.triangles))
    bodies, depths = _depths(solid, region, brush, points + region.origin, crossings)
    return Section(region, brush, points, crossings, inside, bodies, depths, len(open_rows) > 0)


@lru_cache(maxsize=16)
def _jitter(count: int, seed: int) -> Floats:
    return np.random.default_rng(seed).uniform(-JITTER, JITTER, (count, 3))


def _unbalanced(crossings: Crossings, counted: Bools) -> Bools:
    directions = np.tile([1, -1], len(counted) // 2) * counted
    return (np.bincount(crossings.nodes, directions) != 0)[crossings.nodes] & counted


def _open_rows(region: Region, crossings: Crossings) -> Ints:
    """The crossings at which a chain of segments stops short."""
    rows = np.flatnonzero(_unbalanced(crossings, region.bounding[crossings.target]))
    if crossings.of_brush[rows].any():
        raise TieError
    return rows


def _with_fins(solid: Solid, region: Region, crossings: Crossings) -> Region:
    """A fin or an inner wall that is hit well inside its border is capped, as a body of its own."""
    loose = ~region.bounding[crossings.target]
    if not loose.any():
        return region
    places = blend(crossings.target_weights, region.points[region.triangles[crossings.target]])
    boxes = boxes_around(places, region.nudge)
    on_fin, on_surface = overlapping_pairs(boxes[..., loose], boxes[..., ~loose])
    meeting = lengths(places[loose][on_fin] - places[~loose][on_surface]) < region.nudge
    stopping = _unbalanced(crossings, loose)[loose]
    bodies = region.bodies[crossings.target[loose]]
    capped = np.setdiff1d(bodies, np.append(bodies[on_fin[meeting]], bodies[stopping]))
    fins = ~region.bounding & np.isin(region.bodies, capped)
    bodies = region.bodies + fins * len(solid.sheets)
    return replace(region, bodies=bodies, bounding=region.bounding | fins)


def _inside(region: Region, brush_corners: Floats) -> Bools:
    inside = np.zeros(len(region.points), bool)
    within = touching(boxes_around(region.points), region.box - region.origin)
    inside[within] = windings(region.points[within], brush_corners) > 0
    return inside


def _depths(
    solid: Solid, region: Region, brush: Brush, points: Floats, crossings: Crossings
) -> tuple[Ints, Ints]:
    """Depths spread along the brush's edges, changing at each crossing; rays fix the constant."""
    counted = region.bounding[crossings.target]
    crossed = np.unique(region.bodies[crossings.target[counted]])
    rows = np.flatnonzero(counted & crossings.of_brush)
    changes = np.zeros((len(crossed), brush.triangles.size), int)
    copies = np.searchsorted(crossed, region.bodies[crossings.target[rows]])
    sides = 3 * crossings.brush[rows] + crossings.side[rows]
    np.add.at(changes, (copies, sides), np.where(crossings.leaving[rows], -1, 1))
    tree = brush.tree
    depths = dict(zip(crossed.tolist(), tree.sums(changes), strict=True))

    for root in np.flatnonzero(tree.sides < 0).tolist():
        shell = np.flatnonzero(tree.roots == root)
        # Holes mislead a ray least at the vertex that is furthest out of the body.
        probes = {body: int(shell[depths[body][shell].argmin()]) for body in crossed.tolist()}
        probed = sorted(set(probes.values()) or {root})
        found = {vertex: _windings_by_body(solid, points[vertex]) for vertex in probed}
        for body, probe in probes.items():
            depths[body][shell] += found[probe].get(body, 0) - depths[body][probe]
        grazed = region.bodies[crossings.target]
        for body, depth in next(iter(found.values())).items():
            if body not in probes and body not in grazed:
                depths.setdefault(body, np.zeros(len(points), int))[shell] = depth
    bodies = sorted(depths)
    table = np.array([depths[body] for body in bodies], int).reshape(-1, len(points))
    return np.array(bodies, int), table


def _windings_by_body(solid: Solid, point: Floats) -> dict[int, int]:
    """How many times each body wraps a point. Where holes make two rays disagree, six vote."""
    votes = _ray_counts(solid, point, 2)
    if not np.array_equal(*votes):
        votes = np.vstack([votes, _ray_counts(solid, point, 0), _ray_counts(solid, point, 1)])
    depths = np.trunc(np.median(votes, axis=0) if len(votes) > 2 else votes[0]).astype(int)
    depths[solid.sheets] = 0
    return {body: depths[body] for body in np.flatnonzero(depths).tolist()}


def _ray_counts(solid: Solid, point: Floats, axis: int) -> Ints:
    """The (2, bodies) winding numbers for the rays from a point up and down an axis."""
    line = np.array([point, point])
    line[:, axis] = -np.inf, np.inf
    triangles = solid.surface(solid.near(line))
    _, hit, leaving, distances = line_hits(point[None], solid.corners(triangles), axis)
    counts = np.zeros((2, len(solid.sheets)), int)
    behind = distances <= 0
    bodies = solid.bodies.values[triangles[hit]]
    np.add.at(counts, (behind.astype(int), bodies), np.where(behind, -leaving, leaving))
    return counts
