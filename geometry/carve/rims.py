"""Takes the slivers out of the rim of a flat cut through a smooth, finely divided surface.

A plane that passes close to a vertex crosses all its edges at nearly one place. Those crossings
are merged, by a rule that gives the pieces on either side the same rim.
"""

from dataclasses import replace

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Bools, Ints, lengths, normalized
from ..core.mesh import NORMALS, Mesh
from .patch import CutPatch
from .pinches import pinched_sides
from .solid import Solid

SHORT = 0.5  # of the longest side of the triangles that are crossed
MAX_BEND = 0.1  # sine of the angle between those triangles
SAME_VALUE = 1e-3
ROUNDS = 2


def thinned(patch: CutPatch, mesh: Mesh, solid: Solid, tolerance: float) -> CutPatch:
    """The patch with fewer vertices on its rim, which moves by less than `tolerance` a round."""
    pinches = len(pinched_sides(patch.triangles))
    for _ in range(ROUNDS):
        sides, targets = _merges(patch, mesh, solid, tolerance)
        if len(sides) == 0:
            break
        merged = _merged(patch, sides, targets)
        if len(pinched_sides(merged.triangles)) > pinches:
            break
        patch = merged
    return patch


def _merges(patch: CutPatch, mesh: Mesh, solid: Solid, tolerance: float) -> tuple[Ints, Ints]:
    """The corners of the nodes that can go, and the neighboring corner that each merges with."""
    count, (starts, ends) = len(patch.points), tri.sides_of(patch.triangles)
    of_cap = np.repeat(patch.caps, 3)
    cap_sides = np.sort(tri.pair_keys(ends[of_cap], starts[of_cap]))
    skin = np.flatnonzero(~of_cap)
    if len(cap_sides) == 0:
        return skin[:0], skin[:0]
    keys = tri.pair_keys(starts[skin], ends[skin])
    rim = skin[cap_sides.take(np.searchsorted(cap_sides, keys), mode="clip") == keys]
    leaving, arriving, facets = np.zeros((3, count), int)
    leaving[starts[rim]], arriving[ends[rim]] = rim, rim
    cap_facets = np.repeat(patch.facets, 3)[of_cap]
    facets[starts[of_cap]] = cap_facets
    is_plain = np.bincount(starts[rim], minlength=count) == 1
    is_plain &= patch.vertices >= len(solid.points.values)
    is_plain[starts[of_cap][facets[starts[of_cap]] != cap_facets]] = False
    nodes = np.flatnonzero(is_plain)

    # Each of these has a row for the way back along the rim, and one for the way on.
    own = np.array([_following(arriving[nodes]), leaving[nodes]])
    others = np.array([arriving[nodes], _following(leaving[nodes])])
    steps = patch.points[starts[others]] - patch.points[nodes]
    reaches, parents = lengths(steps), patch.parents.take(own)
    corners = solid.corners(parents.ravel())
    sizes = lengths(corners[:, tri.NEXT] - corners).max(axis=1).reshape(2, -1).min(axis=0)
    normals = patch.normals[own // 3]
    areas = lengths(tri.cross(steps[0], steps[1]))
    can_go = (reaches.min(axis=0) < SHORT * sizes) & (tri.dot(steps[0], steps[1]) < 0)
    can_go &= areas < tolerance * lengths(steps[1] - steps[0])
    can_go &= lengths(normals[0] - normals[1]) < MAX_BEND
    can_go[can_go] = _are_seamless(patch, mesh, solid, own[:, can_go])

    costs = np.full(count, np.inf)
    costs[nodes[can_go]] = (reaches[0] * reaches[1])[can_go]
    going = np.flatnonzero((costs[nodes] < costs[starts[others]]).all(axis=0))
    nearer = reaches[:, going].argmin(axis=0)
    return own[nearer, going], others[nearer, going]


def _following(corners: Ints) -> Ints:
    return corners - corners % 3 + tri.NEXT[corners % 3]


def _are_seamless(patch: CutPatch, mesh: Mesh, solid: Solid, pairs: Ints) -> Bools:
    """Whether the mesh has the same attributes at each of (2, n) corners of the patch."""
    parents, weights = patch.parents.take(pairs), patch.weights.reshape(-1, 3)[pairs]
    faces = solid.faces_of(parents)
    corners = mesh.starts[faces][..., None] + solid.offsets.values[parents]
    alike = np.ones(pairs.shape[1], bool)
    for name, (domain, _, values) in mesh.attributes.items():
        if domain in ("FACE", "CORNER") and not name.startswith(".") and name != NORMALS:
            if domain == "FACE":
                a, b = values[faces]
            elif values.dtype.kind == "f":
                a, b = np.einsum("pnk,pnk...->pn...", weights, tri.gather(values, corners))
            else:
                a, b = values[corners[..., 0]]
            differ = np.abs(a - b) > SAME_VALUE if a.dtype.kind == "f" else a != b
            alike &= ~differ.any(axis=tuple(range(1, differ.ndim)))
    return alike


def _merged(patch: CutPatch, going: Ints, targets: Ints) -> CutPatch:
    """The patch with the nodes of some corners merged into others, unless a triangle would fold."""
    nodes = patch.triangles.ravel()
    corner_for = np.full(len(patch.points), -1)
    corner_for[nodes[going]] = targets
    while True:
        replaced = corner_for[patch.triangles]
        triangles = np.where(replaced >= 0, nodes[replaced], patch.triangles)
        is_kept = tri.has_three_vertices(triangles)
        changed = np.flatnonzero((replaced >= 0).any(axis=1) & is_kept)
        normals = normalized(tri.normals_of(tri.gather(patch.points, triangles[changed])))
        folded = changed[tri.dot(normals, patch.normals[changed]) < 1 - MAX_BEND]
        if len(folded) == 0:
            break
        corner_for[patch.triangles[folded]] = -1
    moved = (replaced >= 0) & ~patch.caps[:, None]
    parents, weights = patch.parents.copy(), patch.weights.copy()
    parents[moved] = patch.parents.take(replaced[moved])
    weights[moved] = patch.weights.reshape(-1, 3)[replaced[moved]]
    sides = np.where(moved | moved[:, tri.NEXT], -1, patch.sides)
    return replace(patch, triangles=triangles, parents=parents, weights=weights, sides=sides).only(
        is_kept
    )
