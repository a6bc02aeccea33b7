"""Triangulates polygons with holes, so that the triangles' boundary is exactly the rings.

Points are complex numbers.
"""

from typing import Any, TypeAlias

import numpy as np
from mathutils.geometry import delaunay_2d_cdt
from numpy.typing import NDArray

from ..core.arrays import Floats, Ints, owners, ranges, starts_of
from .boxes import boxes_around, boxes_of, overlapping_pairs

Complexes: TypeAlias = NDArray[np.complexfloating[Any, Any]]

# An ear waits for a later round while its polygon has one that is this much better shaped.
GOOD_ENOUGH = 0.2
ALL_AGAINST_ALL = 50_000
TINY = 1e-300
# Larger rings are worth a Delaunay triangulation of their own.
MAX_EAR_CLIPPED = 40
BRIDGE_TRIES = 64


def turn(a: Complexes, b: Complexes) -> Floats:
    """The cross product: positive when b points to the left of a."""
    return (a.conjugate() * b).imag


def ring_neighbors(sizes: Ints) -> tuple[Ints, Ints]:
    """The corner before and the corner after each corner of rings stored end to end."""
    lasts = sizes.cumsum() - 1
    firsts = lasts - sizes + 1
    before = np.arange(-1, lasts[-1] if len(sizes) else -1)
    after = before + 2
    before[firsts], after[lasts] = lasts, firsts
    return before, after


def _clip_ears(
    points: Complexes, nodes: Ints, corners: Ints, sizes: Ints, tolerance: float
) -> Ints:
    """Triangles of `corners`, which lists counter-clockwise rings end to end, all clipped at once.

    A ring of n corners always gives n - 2 triangles whose boundary is the ring. When it crosses
    itself and has no true ear, the one that does least harm is clipped.
    """
    found, fours = [], []
    while True:
        size = sizes.repeat(sizes)
        found.append(corners[size == 3])
        fours.append(corners[size == 4])
        corners, sizes = corners[size > 4], sizes[sizes > 4]
        if len(sizes) == 0:
            halves = _halved(points, np.concatenate(fours).reshape(-1, 4), tolerance)
            return np.concatenate([*found, halves], axis=None).reshape(-1, 3)
        before, after = ring_neighbors(sizes)
        rings, firsts = owners(sizes), starts_of(sizes)
        scores = _scores(points[corners], nodes[corners], before, after, rings, tolerance)
        ranks = np.empty(len(corners), int)
        ranks[scores.argsort()] = np.arange(len(corners))
        fair = scores > GOOD_ENOUGH * np.maximum(np.maximum.reduceat(scores, firsts), 0)[rings]
        clipped = fair & (ranks > np.maximum(ranks[before], ranks[after]))
        clipped |= ranks == np.maximum.reduceat(ranks, firsts)[rings]
        ears = clipped.nonzero()[0]
        found.append(corners[np.array([before[ears], ears, after[ears]]).T])
        corners, sizes = corners[~clipped], sizes - np.bincount(rings[ears])


def _halved(points: Complexes, quads: Ints, tolerance: float) -> Ints:
    """Two triangles for each of (n, 4) corners, along the diagonal whose worse one is better."""
    tips = points[quads.T]
    into = tips - tips[[3, 0, 1, 2]]
    out = into[[1, 2, 3, 0]]
    areas, spans = turn(into, out), np.abs(into + out) + TINY
    squares, heights = np.abs(into) ** 2, areas / spans
    shapes = areas / (squares + squares[[1, 2, 3, 0]] + spans**2 + TINY)
    scores = np.where(heights > tolerance, shapes, heights - tolerance)
    is_even = np.minimum(scores[0], scores[2]) > np.minimum(scores[1], scores[3])
    return np.where(is_even[:, None], quads[:, [3, 0, 1, 1, 2, 3]], quads[:, [0, 1, 2, 2, 3, 0]])


def _scores(
    tips: Complexes, nodes: Ints, before: Ints, after: Ints, rings: Ints, tolerance: float
) -> Floats:
    """Each ear's score: above zero how well shaped a true one is, below how false it is."""
    into = tips - tips[before]
    out = into[after]
    back = -into - out
    areas, spans = turn(into, out), np.abs(back) + TINY
    errors = -areas / spans
    is_reflex = errors > -tolerance
    if is_reflex.any():
        reflexes = is_reflex.nonzero()[0]
        ear, reflex = _ears_and_reflexes(tips, before, after, rings, reflexes, tolerance)
        a, c, other = before[ear], after[ear], nodes[reflex]
        apart = (other != nodes[a]) & (other != nodes[ear]) & (other != nodes[c])
        ear, c, point = ear[apart], c[apart], tips[reflex[apart]]
        heading = out / (np.abs(out) + TINY)
        from_tip = point - tips[ear]
        depths = np.minimum(turn(heading[before[ear]], from_tip), turn(heading[ear], from_tip))
        depths = np.minimum(depths, turn(back[ear], point - tips[c]) / spans[ear])
        np.maximum.at(errors, ear, depths)
    shapes = areas / (np.abs(into) ** 2 + np.abs(out) ** 2 + spans**2 + TINY)
    # Where the tolerance leaves doubt, an ear without area is the safer one: it can cover nothing.
    margin = np.where(is_reflex, tolerance, 4 * tolerance)
    return np.where(errors < -tolerance, shapes, -errors - margin)


def _ears_and_reflexes(
    tips: Complexes, before: Ints, after: Ints, rings: Ints, reflexes: Ints, tolerance: float
) -> tuple[Ints, Ints]:
    """Each ear with each corner of its ring that is not convex and might lie in it."""
    counts = np.bincount(rings[reflexes], minlength=rings[-1] + 1)
    if counts[rings].sum() < ALL_AGAINST_ALL + 4 * len(tips):
        return owners(counts[rings]), reflexes[ranges(starts_of(counts)[rings], counts[rings])]
    places = np.column_stack([tips.real, tips.imag, rings])
    ears = boxes_of(np.stack([places[before], places, places[after]], axis=1))
    ear, reflex = overlapping_pairs(ears, boxes_around(places[reflexes], tolerance))
    same = rings[ear] == rings[reflexes[reflex]]
    return ear[same], reflexes[reflex[same]]


def triangulate(
    points: Complexes, nodes: Ints, sizes: Ints, groups: Ints, tolerance: float
) -> Ints:
    """Triangles of corners. Rings are stored end to end, and `groups` ascends.

    A clockwise ring is a hole in the smallest ring of its group around it. With none around it,
    it gives clockwise triangles.
    """
    if len(sizes) == 0:
        return np.empty((0, 3), int)
    firsts = starts_of(sizes)
    local = points - points[firsts].repeat(sizes)
    # Each ring starts at zero, so its last corner adds nothing with the next ring's first.
    areas = np.add.reduceat(turn(local, np.concatenate([local[1:], local[:1]])), firsts)

    def ring(index: int) -> Ints:
        return np.arange(firsts[index], firsts[index] + sizes[index])

    holes: dict[int, list[int]] = {int(big): [] for big in np.flatnonzero(sizes > MAX_EAR_CLIPPED)}
    plain = sizes <= MAX_EAR_CLIPPED
    points = points.copy()
    for hole in np.flatnonzero(areas < 0).tolist():
        peers = np.arange(*np.searchsorted(groups, [groups[hole], groups[hole] + 1]))
        outer = _ring_around(points, firsts, sizes, areas, peers, hole)
        if outer is None:
            points[ring(hole)] = points[ring(hole)].conjugate()
        else:
            holes.pop(hole, None)
            holes.setdefault(outer, []).append(hole)
            plain[[outer, hole]] = False

    corners: list[Ints] = [plain.repeat(sizes).nonzero()[0]]
    found, counts = [], [sizes[plain]]
    for outer, inner in holes.items():
        rings = [ring(index) for index in (outer, *inner)]
        triangles = _delaunay(points, rings)
        if triangles is None:
            corners.append(_bridged(points, rings))
            counts.append(np.array([len(corners[-1])]))
        else:
            found.append(triangles)
    clipped = _clip_ears(points, nodes, np.concatenate(corners), np.concatenate(counts), tolerance)
    return np.concatenate([clipped, *found])


def _ring_around(
    points: Complexes, firsts: Ints, sizes: Ints, areas: Floats, peers: Ints, hole: int
) -> int | None:
    peers = peers[areas[peers] > -areas[hole]]
    if len(peers) == 0:
        return None
    probe = points[firsts[hole] : firsts[hole] + 2].mean()
    starts = points[ranges(firsts[peers], sizes[peers])] - probe
    angles = np.angle(starts[ring_neighbors(sizes[peers])[1]] * starts.conjugate())
    around = peers[np.add.reduceat(angles, starts_of(sizes[peers])) > np.pi]
    return int(around[areas[around].argmin()]) if len(around) else None


def _delaunay(points: Complexes, rings: list[Ints]) -> Ints | None:
    """The rings' triangles; None if they touch or cross, also through rounding to float32."""
    corners = np.concatenate(rings)
    local = points[corners] - points[corners].mean()
    after = ring_neighbors(np.array([len(ring) for ring in rings]))[1].tolist()
    places = np.column_stack([local.real, local.imag]).tolist()
    _, _, faces, sources, _, _ = delaunay_2d_cdt(places, list(enumerate(after)), [], 0, 0.0)
    if any(len(source) != 1 for source in sources):
        return None
    apex = {}
    for face in faces:
        a, b, c = (sources[vertex][0] for vertex in face)
        apex[a, b], apex[b, c], apex[c, a] = c, a, b
    # Flood inwards from the rings. Meeting one from behind means that the rings were not simple.
    waiting, triangles = set(enumerate(after)), []
    while waiting:
        a, b = waiting.pop()
        if (a, b) not in apex or after[b] == a:
            return None
        c = apex[a, b]
        triangles.append((a, b, c))
        del apex[a, b], apex[b, c], apex[c, a]
        for start, end in ((b, c), (c, a)):
            if (start, end) in waiting:
                waiting.remove((start, end))
            else:
                waiting.add((end, start))
    return corners[np.array(triangles)]


def _bridged(points: Complexes, rings: list[Ints]) -> Ints:
    """One ring, in which each hole is reached by an edge that is walked there and back."""
    outer, *holes = rings
    for hole in sorted(holes, key=lambda hole: -points[hole].real.max()):
        hole = np.roll(hole, -int(points[hole].real.argmax()))
        at = _visible_corner(points[outer] - points[hole[0]])
        outer = np.concatenate([outer[: at + 1], hole, hole[:1], outer[at:]])
    return outer


def _visible_corner(ring: Complexes) -> int:
    """The nearest corner to the right of the origin that can be seen from it."""
    following = np.roll(ring, -1)
    into, out = ring - np.roll(ring, 1), following - ring
    left_of_into, left_of_out = turn(into, -ring) > 0, turn(out, -ring) > 0
    facing = np.where(turn(into, out) > 0, left_of_into & left_of_out, left_of_into | left_of_out)
    candidates = np.lexsort((np.abs(ring), ~(facing & (ring.real >= 0))))[:BRIDGE_TRIES]
    for corner in candidates:
        end = ring[corner]
        straddling = turn(end, ring) * turn(end, following) < 0
        blocking = straddling & (turn(out, -ring) * turn(out, end - ring) < 0)
        if not (blocking & (ring != end) & (following != end)).any():
            return int(corner)
    return int(candidates[0])
