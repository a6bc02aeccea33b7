"""Triangulates polygons with holes, so that the triangles' boundary is exactly the rings."""

import numpy as np
from mathutils.geometry import delaunay_2d_cdt

from ..core.arrays import Floats, Ints, ranges, starts_of
from .ears import Complexes, clip_ears, ring_neighbors, turn

# Larger rings are worth a Delaunay triangulation of their own.
MAX_EAR_CLIPPED = 40
BRIDGE_TRIES = 64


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
    local = points - np.repeat(points[firsts], sizes)
    areas = np.add.reduceat(turn(local, local[ring_neighbors(sizes)[1]]), firsts)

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

    found, corners, counts = [], [ranges(firsts[plain], sizes[plain])], [sizes[plain]]
    for outer, inner in holes.items():
        rings = [ring(index) for index in (outer, *inner)]
        triangles = _delaunay(points, rings)
        if triangles is None:
            corners.append(_bridged(points, rings))
            counts.append(np.array([len(corners[-1])]))
        else:
            found.append(triangles)
    clipped = clip_ears(points, nodes, np.concatenate(corners), np.concatenate(counts), tolerance)
    return np.vstack([clipped, *found])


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
