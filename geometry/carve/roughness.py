"""Makes the faces between Voronoi cells rough.

The cells on either side of a face share its vertices, so they still match. The length of edges
and the size of bumps follow the distance to the nearest site, so small cells get small bumps.
"""

import itertools

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Floats, Ints, lengths
from ..core.noise import perlin
from ..core.steps import Steps, between, map_steps
from .voronoi import CellSurfaces

# These are shares of the distance to the site.
LONGEST_EDGE = 0.34
WAVES = ((1.0, 0.34), (0.33, 0.14))  # each one's length and height
MAX_ROUNDS = 7
POINTS_A_STEP = 20_000
# A triangle keeps at least this share of the volume between itself and its site.
MIN_CONE = 0.05
SMOOTHINGS, FADE = 25, 0.93


def roughened(
    surfaces: CellSurfaces, sites: Floats, roughness: float, seed: int
) -> Steps[CellSurfaces]:
    """The cells with their faces divided and displaced. The box around them stays as it is."""
    low, high = surfaces.points.min(axis=0), surfaces.points.max(axis=0)
    for done in range(MAX_ROUNDS):
        surfaces = _divided(surfaces, sites)
        yield 0.4 * done / MAX_ROUNDS
    points = surfaces.points
    sizes = np.ones(len(points))
    sizes[surfaces.triangles] = lengths(points[surfaces.triangles] - sites[surfaces.cells, None])
    blocks = np.array_split(np.arange(len(points)), len(points) // POINTS_A_STEP + 1)
    noise = map_steps(lambda block: _moves(points[block], sizes[block], seed), blocks)
    moves = np.vstack((yield from between(0.4, 0.7, noise)))
    moves[np.isclose(points, low) | np.isclose(points, high)] = 0
    moves = yield from between(0.7, 1, _without_folds(surfaces, sites, roughness * moves))
    return surfaces._replace(points=points + moves)


def _divided(surfaces: CellSurfaces, sites: Floats) -> CellSurfaces:
    """The surfaces with each long edge of a face between cells split in the middle."""
    points, triangles, cells, neighbors = surfaces
    a, b = tri.sides_of(triangles)
    starts, ends = tri.gather(points, a), tri.gather(points, b)
    sizes = lengths((starts + ends) / 2 - np.repeat(sites[cells], 3, axis=0))
    is_long = (lengths(ends - starts) > LONGEST_EDGE * sizes) & np.repeat(neighbors >= 0, 3)
    keys = tri.edge_keys(a, b)
    split = np.unique(keys[is_long])
    if len(split) == 0:
        return surfaces
    found = np.searchsorted(split, keys).clip(max=len(split) - 1)
    middles = np.where(split[found] == keys, len(points) + found, -1).reshape(-1, 3)
    points = np.vstack([points, points[tri.key_ends(split)].mean(axis=1)])
    parents: Ints = np.arange(len(triangles))
    for _ in range(3):
        triangles, middles, halved = _bisected(points, triangles, middles)
        parents = parents[halved]
    return CellSurfaces(points, triangles, cells[parents], neighbors[parents])


def _bisected(points: Floats, triangles: Ints, middles: Ints) -> tuple[Ints, Ints, Ints]:
    """Halve each triangle at the longest of its sides that have a middle, which -1 marks as none.

    Gives the triangles, the middles that are left, and the triangle that each one came from.
    """
    has_middle = (middles >= 0).any(axis=1)
    whole, halved = np.flatnonzero(~has_middle), np.flatnonzero(has_middle)
    corners = tri.gather(points, triangles[halved])
    sizes = lengths(corners[:, tri.NEXT] - corners) * (middles[halved] >= 0)
    # Of equal sides, both cells must choose the same.
    longest = np.where(sizes == sizes.max(axis=1, keepdims=True), middles[halved], -1).argmax(
        axis=1
    )
    turned = halved[:, None], (longest[:, None] + np.arange(3)) % 3
    (a, b, c), (ab, bc, ca), none = triangles[turned].T, middles[turned].T, np.full(len(halved), -1)
    return (
        np.vstack([triangles[whole], np.column_stack([a, ab, c]), np.column_stack([ab, b, c])]),
        np.vstack(
            [middles[whole], np.column_stack([none, none, ca]), np.column_stack([none, bc, none])]
        ),
        np.concatenate([whole, halved, halved]),
    )


def _moves(points: Floats, sizes: Floats, seed: int) -> Floats:
    """Noise that is blended from the powers of two on either side of each point's size."""
    levels, shares = np.divmod(np.log2(sizes), 1)
    moves = np.zeros_like(points)
    for scales, weights in ((2**levels, 1 - shares), (2 ** (levels + 1), shares)):
        for length, height in WAVES:
            places = points / (length * scales[:, None])
            noise = np.column_stack([perlin(places, seed=3 * seed + axis) for axis in range(3)])
            moves += noise * (height * scales * weights)[:, None]
    return moves


def _without_folds(surfaces: CellSurfaces, sites: Floats, moves: Floats) -> Steps[Floats]:
    """The moves, calmed until each site sees all of its cell's faces from inside.

    Such a surface cannot pass through itself. Where smoothing does not get there, none is left.
    """
    inner = surfaces.neighbors >= 0
    triangles, apexes = surfaces.triangles[inner], sites[surfaces.cells[inner]]
    flat = tri.gather(surfaces.points, triangles) - apexes[:, None]
    least, suspects = MIN_CONE * tri.cone_volumes(flat), np.arange(len(triangles))
    for done in itertools.count():
        own = tri.gather(moves, triangles[suspects])
        is_folded = tri.cone_volumes(flat[suspects] + own) < least[suspects]
        is_folded &= own.any(axis=(1, 2))
        if not is_folded.any():
            break
        vertices, corners = tri.renumbered(triangles[suspects[is_folded]].ravel(), len(moves))
        means = tri.totals(corners, np.repeat(own[is_folded].mean(axis=1), 3, axis=0))
        moves[vertices] = means / np.bincount(corners)[:, None] * FADE * (done < SMOOTHINGS)
        is_changed = np.bincount(vertices, minlength=len(moves)) > 0
        suspects = np.flatnonzero(~tri.all_three(~is_changed[triangles]))
        yield done / (done + SMOOTHINGS)
    return moves
