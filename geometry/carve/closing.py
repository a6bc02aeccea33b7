"""Makes a closed mesh of one that has split seams, flipped faces or holes."""

from typing import NamedTuple

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Bools, Floats, Ints, owners, ranges
from ..core.hashing import row_hashes
from ..core.mesh import CORNER_EDGES, EDGES, NORMALS, Attribute, Mesh
from ..core.steps import Steps, between
from .carved_mesh import CarvedMesh
from .fragments import Fragment
from .holes import Lids, lids_of
from .mesh_patch import FACET, SHAPE_KEY, UNPACKED_NORMALS, Interior, cap_uvs
from .posing import posed
from .repair import turned
from .solid import solid_of

# The facet number of a lid that bounds the volume, but would hide another part if it were kept.
HIDING_LID = -1


class _KeptFaces(NamedTuple):
    """New faces, in terms of the old mesh."""

    corners: Ints
    sizes: Ints
    faces: Ints
    triangles: Ints  # the old triangle that each new one is
    tessellation: Ints  # in the new corners


def closed(carved: CarvedMesh, interior: Interior) -> Steps[CarvedMesh]:
    """The mesh welded, evenly wound and with lids on its holes. A closed one is given as it is.

    A fin, or the back of a two-sided face, gets its own vertices. All that stays open is a sheet.
    """
    mesh, solid = carved.mesh, carved.solid
    alive, count = np.flatnonzero(solid.alive.values), len(mesh.points)
    faces, was_turned = solid.faces_of(alive), solid.flipped.values[alive]
    tessellation = mesh.starts[faces, None] + turned(solid.offsets.values[alive], was_turned)
    triangles = mesh.corners[tessellation]
    if len(tri.boundary(triangles)) == 0:
        return carved
    yield 0.1
    welds = np.arange(count)
    welded = solid.vertices_in(mesh, alive)[turned(solid.triangles.values[alive], was_turned)]
    welds[triangles] = welded
    flipped = was_turned ^ solid.inside_out[solid.bodies.values[alive]]
    extra = np.bincount(faces, ~solid.extra.values[alive])[faces] == 0  # as whole faces
    kept = tri.has_three_vertices(welded) & ~_are_repeats(welded, faces, extra)
    kept[~extra] &= ~_are_folded(welded[~extra])
    turning = flipped & (NORMALS not in mesh.attributes)  # With those, a face would turn black.
    new = _faces(mesh, faces, tessellation, welds, kept, turning)
    yield 0.2
    bounding = turned(welded, flipped)[kept & ~extra]
    lids = lids_of(mesh.points.astype(float), bounding, welded[kept & extra])
    yield 0.4
    mesh, sources = _built(mesh, new, np.isin(new.faces, faces[extra]), welds, lids)
    _finish_lids(mesh, lids, interior)
    yield 0.6
    on_lids = len(new.corners) + np.arange(lids.triangles.size).reshape(-1, 3)
    flipped = np.pad((flipped & ~turning)[new.triangles], (0, len(on_lids)))
    steps = solid_of.steps(mesh.at(posed(mesh)), np.vstack([new.tessellation, on_lids]), flipped)
    solid = yield from between(0.6, 1, steps)
    border = tri.boundary(solid.triangles.values)
    solid.sheets[solid.bodies.values[solid.at_vertices(np.arange(len(flipped)), border)]] = True
    solid.is_posed = carved.solid.is_posed
    return carved.continued(mesh, solid, sources)


def without_hiding_lids(piece: Fragment, carved: CarvedMesh) -> Fragment:
    """A piece of a mesh that `closed` gave, open again where another part fills a hole."""
    facets, solid, parents = carved.mesh[FACET], carved.solid, piece.patch.parents[piece.added, 0]
    is_shown = facets[solid.faces_of(np.append(piece.whole, parents))] != HIDING_LID
    whole, added = np.split(is_shown, [len(piece.whole)])
    return piece._replace(whole=piece.whole[whole], added=piece.added[added | (parents < 0)])


def _built(mesh: Mesh, new: _KeptFaces, extra: Bools, welds: Ints, lids: Lids) -> tuple[Mesh, Ints]:
    """The mesh of the new faces and the lids, and the source of each vertex that is added."""
    count, old = len(mesh.points), mesh.corners[new.corners]
    middles, rims = lids.spokes.T
    anchors = rims[np.unique(middles, return_index=True)[1]]
    is_extra, corners = np.repeat(extra, new.sizes), welds[old]
    copied, copies = tri.renumbered(old[is_extra], count)
    corners[is_extra] = count + len(anchors) + copies
    sources = np.concatenate([np.arange(count), anchors, copied])

    def positions(values: Floats) -> Floats:
        return np.vstack([values, lids.middles(values), values[copied]]).astype(values.dtype)

    corner_at = np.zeros(count, int)
    corner_at[welds[old]] = new.corners
    lid_corners = corner_at[sources[lids.triangles]]
    rows = {
        "POINT": sources,
        "CORNER": np.append(new.corners, lid_corners),
        "FACE": np.append(new.faces, owners(mesh.sizes)[lid_corners[:, 0]]),
    }
    corners = np.append(corners, lids.triangles).astype(np.int32)
    sizes = np.append(new.sizes, np.full(len(lids.triangles), 3)).astype(np.int32)
    built = Mesh(positions(mesh.points), corners, sizes, mesh.attributes_at(**rows))
    changed = _edge_attributes(mesh, built, welds[sources], new.corners)
    for name, (domain, data_type, values) in mesh.attributes.items():
        if name.startswith(SHAPE_KEY):
            changed[name] = Attribute(domain, data_type, positions(values))
        elif domain == "POINT" and "COLOR" in data_type and (values != values[welds]).any():
            # Only corners can keep the two colors of a seam apart.
            changed[name] = Attribute("CORNER", data_type, values[mesh.corners[rows["CORNER"]]])
    return built.with_attributes(changed), sources[count:]


def _are_repeats(triangles: Ints, faces: Ints, extra: Bools) -> Bools:
    """Whether each triangle is extra, and in a face that has the same sides as another face."""
    a, b = tri.sides_of(triangles)
    # A diagonal is walked both ways, and so drops out of its face's sum.
    sides = np.sign(a - b) * row_hashes(np.minimum(a, b), np.maximum(a, b)).astype(np.int64)
    _, firsts, owner = np.unique(faces, return_index=True, return_inverse=True)
    sums, is_extra = np.add.reduceat(sides, 3 * firsts), extra[firsts]
    order = np.lexsort((is_extra, sums))
    repeats = order[1:][sums[order[1:]] == sums[order[:-1]]]
    return np.isin(owner, repeats[is_extra[repeats]])


def _are_folded(triangles: Ints) -> Bools:
    """Whether each triangle has one twin, as where the corners of two faces lie back to back."""
    return tri.twin_ranks(triangles) + tri.twin_ranks(triangles[::-1])[::-1] == 1


def _faces(
    mesh: Mesh, faces: Ints, tessellation: Ints, welds: Ints, kept: Bools, flipped: Bools
) -> _KeptFaces:
    """The faces of the triangles that are kept. One that welding spoils becomes its triangles."""
    faces, firsts, owner = np.unique(faces, return_index=True, return_inverse=True)
    is_whole = np.bincount(owner, ~kept | (flipped != flipped[firsts][owner])) == 0
    uses = np.sort(
        tri.pair_keys(owners(mesh.sizes[faces]), welds[mesh.corners[mesh.corners_of(faces)]])
    )
    is_whole[tri.key_ends(uses[1:][uses[1:] == uses[:-1]])[:, 0]] = False
    whole, loose = np.flatnonzero(is_whole), np.flatnonzero(kept & ~is_whole[owner])

    sizes = mesh.sizes[faces[whole]]
    steps = ranges(np.zeros_like(sizes), sizes) * np.repeat(1 - 2 * flipped[firsts[whole]], sizes)
    corners = np.repeat(mesh.starts[faces[whole]], sizes) + steps % np.repeat(sizes, sizes)
    places = np.zeros(len(mesh.corners), int)
    places[corners] = np.arange(len(corners))
    tessellation = turned(tessellation, flipped)
    apart = len(corners) + np.arange(3 * len(loose)).reshape(-1, 3)
    return _KeptFaces(
        np.append(corners, tessellation[loose]),
        np.append(sizes, np.full(len(loose), 3)),
        faces[np.append(whole, owner[loose])],
        np.append(np.flatnonzero(is_whole[owner]), loose),
        np.vstack([places[tessellation[is_whole[owner]]], apart]),
    )


def _edge_attributes(old: Mesh, new: Mesh, welds: Ints, corners: Ints) -> dict[str, Attribute]:
    """A new mesh's edges. Welded seams and the rims of lids are sharp, so shading stays.

    `corners` lists the old corners that the new mesh has before those of its lids.
    """
    edges, corner_edges = new.find_edges()
    used = np.unique(old.corner_edges[corners])
    known, firsts, counts = np.unique(
        tri.edge_keys(*welds[old.edges[used]].T), return_index=True, return_counts=True
    )
    keys = tri.edge_keys(*welds[edges].T)
    found = np.searchsorted(known, keys).clip(max=len(known) - 1)
    is_old = known[found] == keys
    attributes = {}
    for name, attribute in old.attributes.items():
        if attribute.domain == "EDGE":
            values = np.zeros((len(edges), *attribute.values.shape[1:]), attribute.values.dtype)
            values[is_old] = attribute.values[used[firsts[found[is_old]]]]
            attributes[name] = attribute._replace(values=values)
    on_lids = np.bincount(corner_edges[len(corners) :], minlength=len(edges))
    attributes["sharp_edge"].values[(is_old & (counts[found] > 1)) | (on_lids == 1)] = True
    return attributes | {
        EDGES: Attribute("EDGE", "INT32_2D", edges.astype(np.int32)),
        CORNER_EDGES: Attribute("CORNER", "INT", corner_edges.astype(np.int32)),
    }


def _finish_lids(mesh: Mesh, lids: Lids, interior: Interior) -> None:
    """Finish the mesh's last faces, the lids, like cut faces."""
    if len(lids.triangles) == 0:
        return
    faces, corners = slice(-len(lids.triangles), None), slice(-lids.triangles.size, None)
    mesh["material_index"][faces], mesh["sharp_face"][faces] = interior.material, True
    mesh[FACET][faces] = np.where(lids.hiding, HIDING_LID, len(mesh.sizes))
    points = mesh.points[mesh.corners[corners]].reshape(-1, 3, 3)
    for name, (domain, data_type, values) in mesh.attributes.items():
        if (domain, data_type) == ("CORNER", "FLOAT2"):
            values[corners] = cap_uvs(points, lids.normals, interior.to_world)
        elif name in (NORMALS, UNPACKED_NORMALS) and data_type == "FLOAT_VECTOR":
            values[corners] = np.repeat(lids.normals, 3, axis=0)
