"""Measures and connections of triangles: (n, 3) vertex indices, or (n, 3, 3) corner positions.

Side k of a triangle runs from its corner k to the next.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import Bools, Floats, Ints, lengths

NEXT = np.array([1, 2, 0])
PREVIOUS = np.array([2, 0, 1])
REVERSED = np.array([0, 2, 1])
CORNER_WEIGHTS = np.eye(3)  # barycentric, of each corner
_SHIFT = 31


def gather(values: NDArray[Any], indices: Ints) -> NDArray[Any]:
    """The rows `values[indices]`, found several times faster where rows are short."""
    return values.take(indices, axis=0)


def cross(a: Floats, b: Floats) -> Floats:
    """The cross product, as `np.cross` but without its cost per call."""
    result = np.empty(a.shape)
    for axis, (u, v) in enumerate(((1, 2), (2, 0), (0, 1))):
        np.subtract(a[..., u] * b[..., v], a[..., v] * b[..., u], out=result[..., axis])
    return result


def cross_rows(a: Floats, b: Floats) -> Floats:
    """The cross product of (3, ...) vectors, which have a row for each axis."""
    return a.take(NEXT, 0) * b.take(PREVIOUS, 0) - a.take(PREVIOUS, 0) * b.take(NEXT, 0)


def dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("...i,...i->...", a, b)


def normals_of(corners: Floats) -> Floats:
    """The normals, as long as twice each triangle's area."""
    return cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def areas_of(corners: Floats) -> Floats:
    return lengths(normals_of(corners)) / 2


def cone_volumes(corners: Floats) -> Floats:
    """The signed volume between each triangle and the origin."""
    return dot(corners[:, 0], normals_of(corners)) / 6


def are_coplanar(first: Floats, second: Floats, apexes: Floats, tolerance: float) -> Bools:
    """Whether pairs of triangles with a common side are flat. `apexes` are the seconds' tips."""
    normals, others = normals_of(first), normals_of(second)
    bend = np.abs(dot(apexes - first[:, 0], normals))
    return bend <= tolerance * lengths(normals + others)


def blend(weights: Floats, corners: Floats) -> Floats:
    """The values at (n, 3) barycentric weights, of (n, 3, d) values at the corners."""
    return np.einsum("nk,nkd->nd", weights, corners)


def all_three(flags: Bools) -> Bools:
    """Whether all three flags along the last axis are set. Numpy's `all` is slow for so few."""
    return flags[..., 0] & flags[..., 1] & flags[..., 2]


def mixed(flags: Bools) -> Bools:
    """Whether three flags along the last axis differ."""
    return (flags[..., 0] != flags[..., 1]) | (flags[..., 1] != flags[..., 2])


def has_three_vertices(triangles: Ints) -> Bools:
    return all_three(triangles != triangles.take(NEXT, axis=1))


def pair_keys(a: Ints, b: Ints) -> Ints:
    """One integer for each ordered pair of indices."""
    return (a.astype(np.int64) << _SHIFT) | b


def edge_keys(a: Ints, b: Ints) -> Ints:
    """One integer for each edge, whichever way it runs."""
    return pair_keys(np.minimum(a, b), np.maximum(a, b))


def key_ends(keys: Ints) -> Ints:
    """The (n, 2) pairs that keys stand for."""
    return np.array([keys >> _SHIFT, keys & ((1 << _SHIFT) - 1)]).T.copy()


def sides_of(triangles: Ints) -> tuple[Ints, Ints]:
    """The first and the second vertex of every side."""
    return triangles.ravel(), triangles.take(NEXT, axis=1).ravel()


def boundary(triangles: Ints) -> Ints:
    """The (n, 2) sides that no opposite side cancels: none for a closed, evenly wound surface."""
    a, b = sides_of(triangles)
    coded = (edge_keys(a, b) << 1 | (a < b))[a != b]
    coded.sort()
    if len(coded) % 2 == 0 and (coded[::2] ^ 1 == coded[1::2]).all():  # as nearly always
        return np.empty((0, 2), int)
    keys = coded >> 1
    starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    net = np.add.reduceat(2 * (coded & 1) - 1, starts)
    starts, net = starts[net != 0], net[net != 0]
    ends = key_ends(keys[starts])
    return np.repeat(np.where(net[:, None] > 0, ends, ends[:, ::-1]), np.abs(net), axis=0)


def components(count: int, a: Ints, b: Ints) -> Ints:
    """The lowest item that the links from a to b connect with each of `count` items."""
    labels = np.arange(count)
    while len(apart := (a != b).nonzero()[0]):
        a, b = a.take(apart), b.take(apart)
        np.minimum.at(labels, np.maximum(a, b), np.minimum(a, b))
        while ((jumped := labels.take(labels)) != labels).any():
            labels = jumped.take(jumped)
        a, b = labels.take(a), labels.take(b)
    return labels


def totals(labels: Ints, values: Floats) -> Floats:
    """The sum of (n,) or (n, d) values for each label."""
    if values.ndim > 1:
        return np.column_stack([totals(labels, column) for column in values.T])
    return np.bincount(labels, values).astype(float, copy=False)


def distinct(ascending: Ints) -> Ints:
    """Sorted values without their repeats."""
    is_first = np.ones(len(ascending), bool)
    is_first[1:] = ascending[1:] != ascending[:-1]
    return ascending[is_first]


def distinct_of(values: Ints) -> Ints:
    """`np.unique`, which is many times slower both for a few values and for millions."""
    return distinct(np.sort(values, axis=None))


def equal_rows(keys: Ints) -> tuple[Ints, Ints, Ints]:
    """Two rows with each distinct key (the same if it has one), and each row's place among them."""
    order = keys.argsort()
    ordered, is_first = keys.take(order), np.ones(len(keys) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:-1])
    places = np.empty_like(order)
    places[order] = is_first[:-1].cumsum() - 1
    return order[is_first[:-1]], order[is_first[1:]], places


def is_among(indices: Ints, others: Ints, count: int) -> Bools:
    """`np.isin` for indices below `count`, without its cost per call."""
    is_other = np.zeros(count, bool)
    is_other[others] = True
    return is_other.take(indices)


def renumbered(indices: Ints, count: int) -> tuple[Ints, Ints]:
    """The distinct values among indices below `count`, and each index's place among them."""
    used = np.zeros(count, bool)
    used[indices] = True
    found = used.nonzero()[0]
    places = np.empty(count, int)
    places[found] = np.arange(len(found))
    return found, places.take(indices)


def shells_of(triangles: Ints, vertex_count: int) -> Ints:
    """Each triangle's shell: a number from 0 up that it shares with those connected to it."""
    a, b, c = triangles.T.astype(np.intp, order="C")
    labels = components(vertex_count, np.concatenate([a, a]), np.concatenate([b, c]))
    return renumbered(labels.take(a), vertex_count)[1]


def twin_ranks(triangles: Ints) -> Ints:
    """How many of the triangles before each one have the same vertices."""
    a, b, c = triangles.T.astype(np.int64, order="C")
    sums = (a * a * a + b * b * b + c * c * c) ^ (a + b + c << 40)  # equal for twins; may wrap
    sums.sort()
    if (sums[1:] != sums[:-1]).all():
        return np.zeros(len(triangles), np.intp)
    ordered = np.sort(triangles, axis=1)
    order = np.lexsort((ordered[:, 2], pair_keys(ordered[:, 0], ordered[:, 1])))
    ordered, places = gather(ordered, order), np.arange(len(order))
    firsts = places.copy()
    firsts[1:][all_three(ordered[1:] == ordered[:-1])] = 0
    ranks = np.empty_like(places)
    ranks[order] = places - np.maximum.accumulate(firsts)
    return ranks
