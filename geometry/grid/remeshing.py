"""Remeshing by edge flips, collapses and splits. Arrays find the places; bmesh edits them."""

from collections.abc import Iterator

import numpy as np
from bmesh.types import BMEdge, BMVert

from ..core.arrays import Bools, Floats
from . import quality
from .editable_mesh import EditableMesh
from .edits import MIN_QUALITY, EdgeCollapse, EdgeFlip, quality_of, split, valence_error
from .quality import MAX_NEIGHBORS, MIN_NEIGHBORS, MIN_OUTER_NEIGHBORS, NEXT, PREVIOUS

# In edge lengths.
SHORT_EDGE = 0.58
LONG_EDGE = 1.6
LONG_OUTER_EDGE = 1.45
MIN_SPIT_WIDTH = 0.66
MIN_RANDOM_COLLAPSE_QUALITY = 0.35
MIN_FLIPPED_QUALITY = 0.3
BALANCE_WORTH = 0.2  # in quality, for one step towards even numbers of neighbors
VALENCE_PASSES = 4


def remesh(mesh: EditableMesh) -> None:
    """One round of every edit that mends poor triangles."""
    flip_edges(mesh)
    collapse_short_edges(mesh)
    fill_pinholes(mesh)
    split_long_edges(mesh)
    fix_valences(mesh)


def collapse_at_random(mesh: EditableMesh, count: int, rng: np.random.Generator) -> int:
    """Collapse up to `count` inner edges, leaving no bad valence or sliver. Returns how many."""
    if count == 0:
        return 0
    inner, fans = ~mesh.outer(), mesh.fan_sizes()
    start, end = mesh.triangles.T, mesh.triangles.T[NEXT]
    # The merged vertex has the neighbors of both ends, less the ends and the two they share.
    fit = (start < end) & inner[start] & inner[end] & (fans[start] + fans[end] - 4 <= MAX_NEIGHBORS)
    fit &= fans[mesh.triangles.T[PREVIOUS]] > MIN_NEIGHBORS
    done = 0
    for edge in _edges(mesh, fit, rng.random(fit.shape)):
        if done >= count:
            break
        collapse = EdgeCollapse(mesh, edge)
        if collapse.added_error <= 0 and collapse.quality_after() > MIN_RANDOM_COLLAPSE_QUALITY:
            collapse.apply()
            done += 1
    return done


def collapse_short_edges(mesh: EditableMesh, *, outer_only: bool = False) -> None:
    lengths = np.abs(quality.sides_of(mesh.points, mesh.triangles))
    for edge in _edges(mesh, lengths < SHORT_EDGE, lengths):
        if _length(mesh, edge) < SHORT_EDGE and (edge.is_boundary or not outer_only):
            collapse = EdgeCollapse(mesh, edge)
            if collapse.added_error <= 0 and collapse.quality_after() > MIN_QUALITY:
                collapse.apply()


def split_long_edges(mesh: EditableMesh) -> None:
    lengths = np.abs(quality.sides_of(mesh.points, mesh.triangles))
    for edge in _edges(mesh, lengths > LONG_OUTER_EDGE, -lengths):
        if edge.is_boundary or _length(mesh, edge) > LONG_EDGE:
            split(mesh, edge)


def flip_edges(mesh: EditableMesh) -> None:
    """Flip edges where that gives better triangles, or vertices nearer to six neighbors.

    The second clears the knots that collapses leave, so that rows bend instead of breaking.
    """
    quads, outer = quality.inner_edges(mesh.triangles, len(mesh.points)), mesh.outer()
    counts = mesh.fan_sizes() + outer
    spare = counts > np.where(outer, MIN_OUTER_NEIGHBORS, MIN_NEIGHBORS)
    quads = quads[:, spare[quads[:2]].all(axis=0) & (counts[quads[2:]] < MAX_NEIGHBORS).all(axis=0)]
    a, b, c, d = mesh.points[quads]
    before = np.minimum(quality_of(a, b, c), quality_of(b, a, d))
    after = np.minimum(quality_of(c, a, d), quality_of(d, b, c))
    # Half of what the sum of the four squared counts would fall by.
    balance = counts[quads[:2]].sum(axis=0) - counts[quads[2:]].sum(axis=0) - 2
    gain = after - before + BALANCE_WORTH * balance * ~outer[quads].any(axis=0)
    chosen = np.flatnonzero((gain > 0) & (after > np.clip(before, 0, MIN_FLIPPED_QUALITY)))
    changed: set[int] = set()
    for quad in quads.T[chosen[np.argsort(-gain[chosen], kind="stable")]].tolist():
        start, end, left, right = quad
        edge = mesh.edge(start, end)
        if edge and changed.isdisjoint(quad) and not (mesh.edge(left, right) or mesh.is_kept(edge)):
            changed.update(quad)
            mesh.replace_edge(edge, [(left, start, right), (right, end, left)])


def fill_pinholes(mesh: EditableMesh) -> None:
    """Close the holes that have shrunk to a single triangle."""
    start, end = quality.boundary_edges(mesh.triangles, mesh.outer())
    following = np.zeros(len(mesh.points), dtype=np.int64)
    following[start] = end
    third = following[end]
    closed = (following[third] == start) & (start < end) & (start < third)
    closed &= mesh.fan_sizes()[start] > 1  # a lone triangle is not a hole
    closed &= np.maximum(end, third) >= mesh.fixed  # nor a kept one that the mesh leaves out
    mesh.add_faces(np.column_stack([start, third, end])[closed].tolist())


def fix_valences(mesh: EditableMesh) -> None:
    """Give every vertex a fit number of neighbors, as far as flips and collapses can."""
    for _ in range(VALENCE_PASSES):
        if not len(found := quality.bad_valences(mesh.fan_sizes(), mesh.outer())):
            return
        for index in found.tolist():
            vert = mesh.verts[index]
            if vert.is_valid and valence_error(len(vert.link_edges), vert.is_boundary):
                _fix_valence(mesh, vert)


def _fix_valence(mesh: EditableMesh, vert: BMVert) -> None:
    """Make the edit that helps a vertex most. One that passes the error on is the last choice."""
    crowded = len(vert.link_edges) > quality.IDEAL_NEIGHBORS
    rim = [loop.link_loop_next.edge for loop in vert.link_loops]
    flipped, collapsed = (vert.link_edges, rim) if crowded else (rim, vert.link_edges)
    edits: list[EdgeFlip | EdgeCollapse]
    edits = [EdgeFlip(mesh, edge) for edge in flipped if not edge.is_boundary]
    if not vert.is_boundary:
        edits += [EdgeCollapse(mesh, edge) for edge in collapsed]
    edits = [edit for edit in edits if edit.added_error <= -vert.is_boundary]
    rated = [(edit, worst) for edit in edits if (worst := edit.quality_after()) > MIN_QUALITY]
    if rated:
        min(rated, key=lambda pair: pair[0].added_error - pair[1])[0].apply()
    elif vert.is_boundary and not crowded:
        _blunt_ear(mesh, rim[0], vert)


def _blunt_ear(mesh: EditableMesh, base: BMEdge, tip: BMVert) -> None:
    """Cut off an ear. That only bares another at the end of a spit, so a wide one is split."""
    behind = [mesh.corners[face.index] for face in base.link_faces if tip not in face.verts]
    sides = quality.sides_of(mesh.points, np.array(behind, dtype=int).reshape(-1, 3))
    if not behind or 2 * quality.areas(sides)[0] < MIN_SPIT_WIDTH * np.abs(sides).max():
        mesh.delete(list(tip.link_faces))
    else:
        split(mesh, base)


def _edges(mesh: EditableMesh, chosen: Bools, rank: Floats) -> Iterator[BMEdge]:
    """The chosen of the (3, m) triangle sides, lowest rank first, skipping those edited away."""
    order = np.argsort(rank[chosen], kind="stable")
    start, end = mesh.triangles.T[chosen][order], mesh.triangles.T[NEXT][chosen][order]
    for a, b in zip(start.tolist(), end.tolist(), strict=True):
        if edge := mesh.edge(a, b):
            yield edge


def _length(mesh: EditableMesh, edge: BMEdge) -> float:
    a, b = edge.verts
    return float(abs(mesh.points.item(a.index) - mesh.points.item(b.index)))
