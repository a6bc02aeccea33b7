"""Triangles between rings that may cross, and how often the rings wind round each."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from mathutils.geometry import delaunay_2d_cdt

from .arrays import Floats, Ints, dot_2d, lengths, owners
from .polylines import box_of, offsets_from_segments
from .triangles import components, edge_keys, equal_rows, renumbered, sides_of

_WELD = 1e-9  # of the size
_FRAME = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
_NO_POINTS = np.zeros((0, 3))


class WoundTriangles(NamedTuple):
    points: Floats  # (n, 3). Where rings cross, the earlier one gives the height.
    sources: Ints  # (n,) each point's index among those given, end to end; -1 at a crossing
    triangles: Ints  # (t, 3), counter-clockwise
    counts: Ints  # (layers, t), how often each layer's rings run counter-clockwise round each


def windings(layers: Sequence[Sequence[Floats]], loose: Floats = _NO_POINTS) -> WoundTriangles:
    """The triangles between layers of (n, 3) rings, seen from above, and some `loose` points."""
    rings = list(chain(*layers))
    given, sizes = np.concatenate([*rings, loose]), np.array([len(ring) for ring in rings], int)
    heads = np.arange(1, sizes.sum() + 1)
    heads[sizes.cumsum() - 1] -= sizes
    center, size = box_of(given[:, :2]) if len(given) else (np.zeros(2), np.zeros(2))
    reach = float(size.max()) + 1
    given = np.vstack([given - (*center, 0), _FRAME * reach])
    lines = list(enumerate(heads.tolist()))
    found: Any = delaunay_2d_cdt(given[:, :2].tolist(), lines, [], 0, _WELD * reach)
    xy = np.fromiter(chain(*found[0]), np.float64).reshape(-1, 2)
    edges, triangles = (
        np.fromiter(chain(*found[part]), np.int64).reshape(-1, part + 1) for part in (1, 2)
    )
    sources = np.array([min(each, default=-1) for each in found[3]])

    # A piece is an edge of the triangles that lies along a side of a ring, which begins at `tails`.
    pieces = edges[owners(np.array([len(each) for each in found[4]]))]
    tails = np.fromiter(chain(*found[4]), np.int64)
    starts, ends = given[tails], given[heads[tails]]
    is_reversed = dot_2d(xy[pieces[:, 1]] - xy[pieces[:, 0]], (ends - starts)[:, :2]) < 0
    pieces[is_reversed] = pieces[is_reversed, ::-1]
    _, shares = offsets_from_segments(xy[pieces], starts[:, None, :2], ends[:, None, :2])
    heights, last_first = given[sources, 2], np.argsort(-tails)
    heights[pieces[last_first]] = (starts[:, 2:] + shares * (ends - starts)[:, 2:])[last_first]

    layer_of = owners(np.array([sum(map(len, layer)) for layer in layers]))[tails]
    counts = _counts(xy, triangles, pieces, np.eye(len(layers), dtype=int)[layer_of])
    return WoundTriangles(np.column_stack([xy + center, heights]), sources, triangles, counts.T)


def _counts(xy: Floats, triangles: Ints, pieces: Ints, rises: Ints) -> Ints:
    """Each triangle's (t, layers) counts, which are higher by `rises` to the left of each piece."""
    a, b = sides_of(triangles)
    keys = edge_keys(a, b)
    one, other, _ = equal_rows(keys)
    edge_of = keys[one].searchsorted(edge_keys(*pieces.T))
    steps = np.zeros((len(one), rises.shape[1]), int)  # from the other triangle to the one
    np.add.at(steps, edge_of, rises * np.where(a[one[edge_of]] == pieces[:, 0], 1, -1)[:, None])
    is_border = steps.any(axis=1)
    labels = components(len(triangles), one[~is_border] // 3, other[~is_border] // 3)
    firsts, regions = renumbered(labels, len(triangles))

    # The direction of a very short edge is not sure, so regions are reached over the longest.
    borders, spans = np.flatnonzero(is_border), lengths(xy[a[one]] - xy[b[one]])
    borders = borders[np.argsort(-spans[borders])]
    here, there = regions[one[borders] // 3], regions[other[borders] // 3]
    beside = defaultdict(list)
    for rank in np.unique(edge_keys(here, there), return_index=True)[1].tolist():
        beside[there[rank]].append((rank, here[rank], 1, there[rank]))
        beside[here[rank]].append((rank, there[rank], -1, here[rank]))
    counts, outside = np.zeros((len(firsts), rises.shape[1]), int), regions[xy[a, 0].argmin() // 3]
    reached, waiting = {outside}, sorted(beside[outside])
    while waiting:
        rank, region, sign, known = heappop(waiting)
        if region not in reached:
            reached.add(region)
            counts[region] = counts[known] + sign * steps[borders[rank]]
            for each in beside[region]:
                heappush(waiting, each)
    return counts[regions]
