"""Builds new models from an old one and a patch."""

from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints, starts_of
from ..core.triangles import distinct
from .boxes import touching
from .graft import Graft, Interior
from .model import Lineage, Model
from .patch import Patch
from .selections import Picked, Refilled, Skipped
from .solid import Solid


def splice(
    model: Model,
    solid: Solid,
    removed: Ints,
    patch: Patch,
    near: Ints,
    box: Floats,
    interior: Interior,
) -> tuple[Model, Lineage]:
    """The model without the faces of some triangles, and with a patch.

    `near` lists all triangles that touch `box`. Apart from copying, only they are worked on.
    """
    near = distinct(solid.faces_of(near))
    gone = distinct(solid.faces_of(np.sort(removed)))
    near = _widened(model, near, solid.faces_of(patch.parents[~patch.caps]))
    kept = near[~np.isin(near, gone)]
    graft = Graft(model, solid, patch, near, kept)
    gone_corners = model.corners_of(gone)
    corners = Skipped(len(model.corner_verts), gone_corners)
    staying = model.corners_of(kept)

    def unused(references: Ints, grafted: Ints, count: int, ends: Any) -> Ints:
        flags = np.zeros(count + len(grafted), bool)
        flags[references[gone_corners]] = True
        flags[references[staying]] = flags[grafted] = False
        found = np.flatnonzero(flags)
        a, b = model.points[ends(found)].transpose(1, 2, 0)
        if touching(np.array([np.minimum(a, b), np.maximum(a, b)]), box).all():
            return found
        # Outside the box, faces that are not near may still use them.
        flags[corners.take(references, grafted)] = False
        return np.flatnonzero(flags)

    vertex_count, edge_count = len(model.points), len(model.edges)
    dead_verts = unused(
        model.corner_verts, graft.corner_verts, vertex_count, lambda v: np.column_stack([v, v])
    )
    dead_edges = unused(model.corner_edges, graft.corner_edges, edge_count, model.edges.__getitem__)
    if solid.has_wires:
        dead_edges = _with_wires(model, dead_verts, dead_edges)
    selections = {
        "POINT": Refilled(vertex_count, dead_verts, len(graft.points)),
        "EDGE": Refilled(edge_count, dead_edges, len(graft.edges)),
        "FACE": Skipped(len(model.starts), gone),
        "CORNER": corners,
    }
    return _build(model, graft, patch, selections, interior)


def extract(
    model: Model, solid: Solid, whole: Ints, patch: Patch, interior: Interior
) -> tuple[Model, Lineage]:
    """A model of just the faces of some triangles, and a patch."""
    faces = distinct(solid.faces_of(np.sort(whole)))
    parents = solid.faces_of(patch.parents[~patch.caps])
    graft = Graft(model, solid, patch, np.union1d(faces, parents), faces)
    corners = model.corners_of(faces)

    def used(references: Ints, grafted: Ints, count: int, added: int) -> Picked:
        return Picked(count, np.union1d(references[corners], grafted[grafted < count]), added)

    selections = {
        "POINT": used(model.corner_verts, graft.corner_verts, len(model.points), len(graft.points)),
        "EDGE": used(model.corner_edges, graft.corner_edges, len(model.edges), len(graft.edges)),
        "FACE": Picked(len(model.starts), faces),
        "CORNER": Picked(len(model.corner_verts), corners),
    }
    return _build(model, graft, patch, selections, interior)


def _widened(model: Model, near: Ints, crossed: Ints) -> Ints:
    """With all faces around the crossed polygons, whose diagonals may be edges already."""
    polygons = np.unique(crossed[model.sizes(crossed) > 3])
    if len(polygons) == 0:
        return near
    shared = np.zeros(len(model.points), bool)
    shared[model.corner_verts[model.corners_of(polygons)]] = True
    corners = np.flatnonzero(shared.take(model.corner_verts)).astype(model.starts.dtype)
    return np.union1d(near, np.searchsorted(model.starts, corners, "right") - 1)


def _with_wires(model: Model, dead_verts: Ints, dead_edges: Ints) -> Ints:
    """Edges without faces go when a vertex of theirs does."""
    dead = np.zeros(len(model.points), bool)
    dead[dead_verts] = True
    return np.union1d(dead_edges, np.flatnonzero(dead.take(model.edges.ravel())) // 2)


def _build(
    model: Model, graft: Graft, patch: Patch, selections: dict[str, Any], interior: Interior
) -> tuple[Model, Lineage]:
    verts, edges, faces, corners = (selections[key] for key in ("POINT", "EDGE", "FACE", "CORNER"))
    corner_verts = corners.take(model.corner_verts, graft.corner_verts)
    starts: Ints = np.arange(0, len(corner_verts), 3, dtype=np.int32)
    if len(model.corner_verts) > 3 * len(model.starts):
        sizes = faces.take(model.sizes(), np.full(len(patch.triangles), 3))
        starts = starts_of(sizes).astype(np.int32)
    result = Model(
        points=verts.take(model.points, graft.points),
        edges=edges.take(model.edges, graft.edges),
        corner_verts=corner_verts,
        corner_edges=corners.take(model.corner_edges, graft.corner_edges),
        starts=starts,
    )
    verts.renumber(result.edges)
    verts.renumber(result.corner_verts)
    edges.renumber(result.corner_edges)
    for name, attribute in model.attributes.items():
        values = selections[attribute.domain].take(
            attribute.values, graft.values(attribute, interior)
        )
        result.attributes[name] = attribute._replace(values=values)
    caps = len(starts) - len(patch.triangles) + np.flatnonzero(patch.caps)
    _finish(result, caps, edges.numbers(graft.rim_edges), interior)

    moved = verts.moved()
    return result, Lineage(
        vertices=verts.numbers(np.append(moved, len(model.points) + np.arange(len(graft.points)))),
        sources=np.vstack([np.repeat(moved[:, None], 3, axis=1), graft.sources]),
        weights=np.vstack([np.tile([1.0, 0.0, 0.0], (len(moved), 1)), graft.weights]),
    )


def _finish(model: Model, caps: Ints, rim: Ints, interior: Interior) -> None:
    for name, domain, data_type, dtype, items, value in (
        ("material_index", "FACE", "INT", np.int32, caps, interior.material),
        ("sharp_face", "FACE", "BOOLEAN", np.bool_, caps, True),
        ("sharp_edge", "EDGE", "BOOLEAN", np.bool_, rim, True),
    ):
        model.require(name, domain, data_type, dtype)
        model.attributes[name].values[items] = value
