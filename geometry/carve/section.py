"""How a brush and a solid meet: the crossings, and what lies inside what."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..core.arrays import Bools, Floats, Ints, lengths, starts_of
from ..core.steps import Steps, between
from ..core.triangles import NEXT, blend, components, distinct_of, gather, sides_of
from .boxes import box_of, boxes_around, overlapping_pairs, touching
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

    @property
    def misses(self) -> bool:
        is_met = len(self.crossings.nodes) or len(self.region.beyond)
        return not (is_met or self.inside.any() or self.depths.any())


def find_section(
    solid: Solid, region: Region, brush: Brush, seed: int, growth: float = 1.0
) -> Steps[Section]:
    """The section with the brush grown by `growth` nudges. A tie raises TieError."""
    moves = growth * brush.growth + _jitter(len(brush.points), seed)
    points = brush.points - region.origin + region.nudge * moves
    crossing = find_crossings(region.points, region.triangles, points, brush.triangles)
    crossings = yield from between(0, 0.6, crossing)
    open_rows = _open_rows(region, crossings)
    if len(open_rows):
        triangles, sides = crossings.target[open_rows], crossings.side[open_rows]
        edges = region.triangles[triangles[:, None], np.column_stack([sides, NEXT[sides]])]
        region = region.with_lids(solid, np.unique(region.bodies[triangles]), edges)
        crossing = find_crossings(region.points, region.triangles, points, brush.triangles)
        crossings = yield from between(0.6, 0.6, crossing)
    region = _with_fins(solid, region, crossings)
    inside = _inside(region, crossings, points, brush.triangles)
    yield 0.9
    bodies, depths = _depths(solid, region, brush, points + region.origin, crossings)
    return Section(region, brush, points, crossings, inside, bodies, depths, len(open_rows) > 0)


@lru_cache(maxsize=16)
def _jitter(count: int, seed: int) -> Floats:
    return np.random.default_rng(seed).uniform(-JITTER, JITTER, (count, 3))


def _unbalanced(crossings: Crossings, counted: Bools) -> Bools:
    directions = counted.astype(float)
    directions[1::2] *= -1
    return (np.bincount(crossings.nodes, directions) != 0)[crossings.nodes] & counted


def _open_rows(region: Region, crossings: Crossings) -> Ints:
    """The crossings at which a chain of segments stops short."""
    rows = _unbalanced(crossings, region.bounding[crossings.target]).nonzero()[0]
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


def _inside(
    region: Region, crossings: Crossings, brush_points: Floats, brush_triangles: Ints
) -> Bools:
    """Whether each vertex is in the brush. That spreads from the sides that enter or leave it.

    A ray decides for the vertices that none of those is connected to.
    """
    (a, b), count = sides_of(region.triangles), len(region.points)
    changes = np.where(crossings.leaving, -1, 1) * ~crossings.of_brush
    entering = np.bincount(3 * crossings.target + crossings.side, changes, len(a))
    is_level = entering == 0
    labels = components(count, a[is_level], b[is_level])
    states = np.zeros(count)  # of each label: above zero inside, below outside, zero unknown
    states[labels[a[~is_level]]] = -entering[~is_level]
    states[labels[b[~is_level]]] = entering[~is_level]
    unknown = ((labels == np.arange(count)) & (states == 0)).nonzero()[0]
    if len(unknown):
        unknown = unknown[
            touching(boxes_around(region.points[unknown]), region.box - region.origin)
        ]
    if len(unknown):
        states[unknown] = windings(region.points[unknown], gather(brush_points, brush_triangles))
    return states.take(labels) > 0


def _depths(
    solid: Solid, region: Region, brush: Brush, points: Floats, crossings: Crossings
) -> tuple[Ints, Ints]:
    """Depths spread along the brush's edges, changing at each crossing; rays fix the constant."""
    counted, touched = region.bounding[crossings.target], region.bodies[crossings.target]
    crossed, tree, size = distinct_of(touched[counted]), brush.tree, brush.triangles.size
    rows = (counted & crossings.of_brush).nonzero()[0]
    sides = (
        size * crossed.searchsorted(touched[rows]) + (3 * crossings.brush + crossings.side)[rows]
    )
    changes = np.bincount(sides, np.where(crossings.leaving[rows], -1, 1), len(crossed) * size)
    # (crossed, brush vertices), up to a constant for each shell.
    relative = tree.sums(changes.reshape(len(crossed), size)).astype(int)

    if len(tree.roots) == 1 and len(crossed) and not solid.sheets.any():
        low, high = solid.grid.box
        outside = ((points < low) | (points > high)).ravel().nonzero()[0] // 3
        if len(outside):  # Beyond the whole solid, the depth is zero.
            return crossed, relative - relative[:, outside[:1]]

    # Holes mislead a ray least at the vertex of each shell that is furthest out of the body.
    by_depth = (tree.shells * (2 * len(rows) + 1) + relative).argsort(kind="stable")
    probes = by_depth[:, starts_of(np.bincount(tree.shells))]  # (crossed, shells)
    firsts = probes.min(axis=0) if len(crossed) else tree.roots
    probed = distinct_of(probes) if len(crossed) else firsts
    bodies, found = _windings_by_body(solid, points[probed], crossed)
    at, each = bodies.searchsorted(crossed), np.arange(len(crossed))[:, None]
    constants = found[at[:, None], probed.searchsorted(probes)] - relative[each, probes]
    if len(bodies) == len(crossed):
        return bodies, relative + constants.take(tree.shells, axis=1)
    depths = found[:, probed.searchsorted(firsts)][:, tree.shells]
    depths[np.isin(bodies, touched)] = 0  # grazed, unless crossed
    depths[at] = relative + constants[:, tree.shells]
    kept = np.union1d(at, np.flatnonzero(depths.any(axis=1)))
    return bodies[kept], depths[kept]


def _windings_by_body(solid: Solid, points: Floats, wanted: Ints) -> tuple[Ints, Ints]:
    """The wanted bodies and any that wrap a point, and their (bodies, points) winding numbers.

    Where holes make the two rays along z disagree, six rays vote.
    """
    hits = [_ray_hits(solid, points, np.arange(len(points)), 2)]
    bodies, votes = _counted(hits, wanted, len(points))
    depths, doubtful = votes[4], np.flatnonzero((votes[4] != votes[5]).any(axis=0))
    if len(doubtful):
        hits += [_ray_hits(solid, points, doubtful, axis) for axis in (0, 1)]
        bodies, votes = _counted(hits, wanted, len(points))
        depths = votes[4]
        depths[:, doubtful] = np.trunc(np.median(votes[..., doubtful], axis=0))
    depths[solid.sheets.take(bodies, mode="clip") & (bodies < len(solid.sheets))] = 0
    return bodies, depths


def _ray_hits(solid: Solid, points: Floats, chosen: Ints, axis: int) -> Ints:
    """The hits of the rays up and down an axis, as (4, n) rays, bodies, points and windings."""
    box = box_of(points[chosen])
    box[:, axis] = -np.inf, np.inf
    triangles = solid.surface(solid.near(box))
    point, hit, leaving, distances = line_hits(points[chosen], solid.corners(triangles), axis)
    behind, bodies = distances <= 0, solid.bodies.values[triangles[hit]]
    return np.array([2 * axis + behind, bodies, chosen[point], np.where(behind, -leaving, leaving)])


def _counted(hits: list[Ints], wanted: Ints, point_count: int) -> tuple[Ints, Ints]:
    """The bodies that are wanted or hit, and the (6 rays, bodies, points) winding numbers."""
    rays, hit, points, windings = np.concatenate(hits, axis=1)
    bodies = distinct_of(np.concatenate([wanted, hit]))
    votes = np.zeros((6, len(bodies), point_count), int)
    np.add.at(votes, (rays, bodies.searchsorted(hit), points), windings)
    return bodies, votes
