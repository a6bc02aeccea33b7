"""Writing glTF. Blender writes the scene and its materials, and we add what is heavy."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from numpy.typing import NDArray

from ...geometry.core.arrays import Floats, Ints, lengths, starts_of
from ...geometry.core.steps import Steps, between
from ...geometry.core.transforms import decomposed, quaternions_of
from .engines import ANY_ENGINE, GODOT
from .files import run_exporter
from .gltf_animation import add_animation
from .gltf_file import INDICES, VERTICES, GltfFile, StoredArray, store
from .godot.colors import encode_colors, mark_colors, mark_finishes
from .level.bodies import add_omi_physics
from .level.names import is_collider, remove_suffixes
from .look.materials import PAINT, reads_paint, reads_uvs
from .options import ExportOptions
from .scratch import Repeats, ScratchData
from .spool import Spool
from .streams import (
    Y_UP,
    Batch,
    batches_in,
    distinct_rows,
    each_stream,
    make_stand_in,
    triangles_by_material,
)

_INSTANCING = "EXT_mesh_gpu_instancing"
_POSE = "translation", "rotation", "scale"
# A primitive with fewer vertices has indices of 16 bits. Godot takes 256 primitives in a mesh.
_SHORT, _SHORT_PRIMITIVES, _LONG = 2**16 - 1, 128, 2**21
_NORMAL_STEPS, _UV_STEPS = 200, 2048  # within which two corners share their vertex


class _Vertices(NamedTuple):
    attributes: dict[str, NDArray[Any]]
    indices: Ints

    @property
    def length(self) -> int:
        return len(self.attributes["POSITION"])


class _Primitive(NamedTuple):
    material: Any
    attributes: dict[str, StoredArray]
    indices: StoredArray


def write_gltf(scratch: ScratchData, path: Path, options: ExportOptions) -> Steps[None]:
    spool = scratch.new_spool()
    if options.engine is GODOT:
        encode_colors(scratch)
    # For an engine, fewer draw calls are worth more than shorter indices.
    spooled = partial(_primitives, spool=spool, is_short=options.engine is ANY_ENGINE)
    streamed = yield from between(0, 0.9, each_stream(scratch, spooled))
    mesh_of = {obj: obj.data for obj in scratch.collection.objects if obj.data in streamed}
    materials = list(dict.fromkeys(p.material for each in streamed.values() for p in each))
    stand_in = scratch.own(bpy.data.meshes.new("Stand-in"))
    make_stand_in(stand_in, materials)
    for obj in mesh_of:
        obj.data = stand_in
    scratch.make_missing_poses()
    with scratch.requested_names():
        _run_exporter(scratch.collection, path, options)
        file = GltfFile(path, spool)
        mark_finishes(file.json)
        nodes = {
            obj: file.nodes[obj.name]
            for obj in scratch.collection.objects
            if obj.name in file.nodes
        }
        for obj, extras in scratch.extras.items():
            file.nodes[obj.name]["extras"] = extras
        movers = {track.obj: track.obj.name for track in scratch.tracks}
    meshes = [(nodes[obj], scratch.name_of(mesh), streamed[mesh]) for obj, mesh in mesh_of.items()]
    _add_meshes(file, meshes, materials)
    if options.engine is GODOT:
        mark_colors(file.json)
    for obj, copies in scratch.copies.items():
        yield 0.9
        (_add_instances if options.has_gpu_instances else _add_nodes)(
            file, nodes[obj], copies, nodes
        )
    _set_far_versions(file, scratch, nodes, options)
    if options.engine is GODOT:
        add_omi_physics(file, scratch, nodes)
        remove_suffixes(file.json, (nodes[obj] for obj in scratch.with_suffix))
    yield from between(0.9, 0.95, add_animation(file, scratch.tracks, movers))
    yield from between(0.95, 1, file.save())


def _run_exporter(collection: Any, path: Path, options: ExportOptions) -> None:
    painted = {"export_vertex_color": "NAME", "export_vertex_color_name": PAINT}
    run_exporter(
        bpy.ops.export_scene.gltf,
        collection,
        path,
        export_format="GLB" if path.suffix == ".glb" else "GLTF_SEPARATE",
        use_active_scene=True,
        export_cameras=True,
        export_all_vertex_colors=False,
        export_current_frame=True,
        export_animations=False,
        **(painted if options.occlusion else {}),
    )


def _primitives(
    mesh: Any, stream: Iterator[float], spool: Spool, *, is_short: bool
) -> Steps[list[_Primitive]]:
    """Spool a mesh's batches. Those of one material are gathered until they fill a primitive."""
    primitives: list[_Primitive] = []
    waiting: defaultdict[Any, list[_Vertices]] = defaultdict(list)
    for share, batch in batches_in(mesh, stream):
        yield share
        if batch is None:
            continue
        for material, triangles in triangles_by_material(mesh, batch):
            new, old = _vertices(batch, triangles.ravel(), material), waiting[material]
            room = _SHORT if is_short and len(primitives) < _SHORT_PRIMITIVES else _LONG
            if old and sum(each.length for each in old) + new.length > room:
                primitives.append(_stored(material, waiting.pop(material), spool))
            waiting[material].append(new)
    return primitives + [_stored(material, each, spool) for material, each in waiting.items()]


def _vertices(batch: Batch, corners: Ints, material: Any) -> _Vertices:
    """The distinct vertices of some corners, with only what their material reads."""
    model, y_up = batch.model, Y_UP[:3, :3].T
    normals = batch.normals.take(corners, axis=0)
    normals[lengths(normals) < 0.5] = (0, 0, 1)  # A face without area has none.
    points = model.points.take(model.corners[corners], axis=0)
    columns, keys = {"POSITION": points, "NORMAL": normals}, [np.rint(normals * _NORMAL_STEPS)]
    if reads_uvs(material):
        columns["TEXCOORD_0"] = uvs = model.uvs.take(corners, axis=0)
        uvs[:, 1] = 1 - uvs[:, 1]
        keys.append(np.rint(uvs * _UV_STEPS))
    if batch.lightmap is not None:
        columns.setdefault("TEXCOORD_0", np.zeros((len(corners), 2), np.float32))
        columns["TEXCOORD_1"] = uvs = batch.lightmap.take(corners, axis=0)
        uvs[:, 1] = 1 - uvs[:, 1]
        keys.append(uvs)
    if batch.is_occluded or reads_paint(material):
        columns["COLOR_0"] = np.rint(batch.colors.take(corners, axis=0) * 255).astype(np.uint8)
        keys.append(columns["COLOR_0"])
    firsts, indices = distinct_rows(points, *keys)
    attributes = {name: values.take(firsts, axis=0) for name, values in columns.items()}
    attributes |= {name: attributes[name] @ y_up for name in ("POSITION", "NORMAL")}
    return _Vertices(attributes, indices)


def _stored(material: Any, parts: list[_Vertices], spool: Spool) -> _Primitive:
    counts = np.array([part.length for part in parts])
    indices = np.concatenate([p.indices + n for p, n in zip(parts, starts_of(counts), strict=True)])
    attributes = {}
    for name in parts[0].attributes:
        values = np.concatenate([part.attributes[name] for part in parts])
        attributes[name] = store(spool, values, VERTICES, bounds=name == "POSITION")
    width = np.uint16 if counts.sum() <= _SHORT else np.uint32
    return _Primitive(material, attributes, store(spool, indices.astype(width), INDICES))


def _add_meshes(
    file: GltfFile, meshes: list[tuple[Any, str, list[_Primitive]]], materials: list[Any]
) -> None:
    """Give nodes their named meshes, in place of the stand-in, whose materials those take."""
    if not materials:
        return
    place = meshes[0][0]["mesh"]
    written = dict(zip(materials, file.json["meshes"][place]["primitives"], strict=True))
    for number, (node, name, primitives) in enumerate(meshes):
        entries = [
            written[material]
            | {
                "attributes": {key: file.add_accessor(each) for key, each in attributes.items()},
                "indices": file.add_accessor(indices),
            }
            for material, attributes, indices in primitives
        ]
        if number:
            node["mesh"] = file.add("meshes", {})
        file.json["meshes"][node["mesh"]] = {"name": name, "primitives": entries}


def _poses(places: Floats) -> dict[str, Floats]:
    locations, turns, scales = decomposed(Y_UP @ places @ Y_UP.T)
    return dict(zip(_POSE, (locations, quaternions_of(turns), scales), strict=True))


def _add_instances(file: GltfFile, first: Any, copies: Repeats, nodes: dict[Any, Any]) -> None:
    """Make one node of instances under each parent."""
    rows_of = defaultdict(list)
    for row, parent in enumerate(copies.parents):
        rows_of[parent].append(row)
    for name in _POSE:
        first.pop(name, None)
    first["name"] = copies.name
    for number, (parent, rows) in enumerate(rows_of.items()):
        node = {"name": f"{copies.name} {number + 1}", "mesh": first["mesh"]} if number else first
        if number:
            nodes[parent].setdefault("children", []).append(file.add("nodes", node))
        attributes = {
            name.upper(): file.add_accessor(store(file.spool, values.astype(np.float32)))
            for name, values in _poses(copies.places[rows]).items()
        }
        file.extend(node, _INSTANCING, {"attributes": attributes})


def _add_nodes(file: GltfFile, first: Any, copies: Repeats, nodes: dict[Any, Any]) -> None:
    poses = _poses(copies.places[1:])
    rows = zip(*(values.round(7).tolist() for values in poses.values()), strict=True)
    shared = {key: first[key] for key in ("mesh", *["extras"] * is_collider(first))}
    for number, (row, parent) in enumerate(zip(rows, copies.parents[1:], strict=True), 2):
        node = {"name": f"{copies.name} {number}", **shared}
        index = file.add("nodes", node | dict(zip(poses, row, strict=True)))
        nodes[parent].setdefault("children", []).append(index)


def _set_far_versions(
    file: GltfFile, scratch: ScratchData, nodes: dict[Any, Any], options: ExportOptions
) -> None:
    """Keep far versions out of the sight of a reader that cannot switch to them."""
    index_of = {id(node): index for index, node in enumerate(file.json["nodes"])}
    for near, far in scratch.far_versions.items():
        if options.engine is GODOT:  # which reads no node outside the scene
            file.extend(nodes[far], "KHR_node_visibility", {"visible": False})
        else:
            nodes[far.parent]["children"].remove(index := index_of[id(nodes[far])])
            file.extend(nodes[near], "MSFT_lod", {"ids": [index]})
