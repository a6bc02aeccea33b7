"""Writing FBX. Blender writes the scene and its materials, and we add what is heavy."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import degrees
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.palette import srgb
from ...geometry.core.steps import Steps, between
from .fbx_file import FbxFile, Record, SpooledArray, encoded
from .fbx_take import add_takes
from .files import run_exporter
from .options import ExportOptions
from .scratch import Repeats, ScratchData
from .space import is_unreals_fbx
from .streams import Batch, batches_in, distinct_rows, each_stream, make_stand_in

# A value for each corner: the record that holds it, its number, and those of its table and indices.
_NORMALS = b"LayerElementNormal", 0, b"Normals", b"NormalsIndex"
_UVS = b"LayerElementUV", 0, b"UV", b"UVIndex"
_LIGHTMAP = b"LayerElementUV", 1, b"UV", b"UVIndex"
_COLORS = b"LayerElementColor", 0, b"Colors", b"ColorIndex"
_POSE = b"Lcl Translation", b"Lcl Rotation", b"Lcl Scaling"
_ROWS_AT_ONCE = 300_000


class _Geometry:
    """The arrays of a streamed mesh."""

    def __init__(self, scratch: ScratchData, *, is_linear: bool) -> None:
        def array(dtype: type) -> SpooledArray:
            return SpooledArray(scratch.new_spool(), dtype)

        self._points, self._corners = array(np.float64), array(np.int32)
        self._layers = defaultdict[tuple[bytes, int, bytes, bytes], tuple[SpooledArray, ...]](
            lambda: (array(float), array(np.int32))
        )
        self._is_linear = is_linear
        self._slots: list[Ints] = []
        self.materials: dict[Any, int] = {}

    def add(self, batch: Batch) -> Iterator[None]:
        model = batch.model
        corners = model.corners + self._points.count // 3
        corners[np.cumsum(model.sizes) - 1] ^= -1  # which marks the end of a face
        slots = [self.materials.setdefault(each, len(self.materials)) for each in batch.materials]
        self._slots.append(np.array(slots, np.int16)[model.slots])
        layers = {_NORMALS: batch.normals, _UVS: model.uvs, _COLORS: batch.colors}
        if batch.lightmap is not None:
            layers[_LIGHTMAP] = batch.lightmap
        for first in range(0, max(len(corners), len(model.points)), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            self._points.extend(model.points[rows])
            self._corners.extend(corners[rows])
            for key, values in layers.items():
                (table, indices), (firsts, places) = self._layers[key], distinct_rows(values[rows])
                indices.extend(places + table.count // values.shape[1])
                distinct, is_srgb = values[rows][firsts], key == _COLORS and not self._is_linear
                table.extend(srgb(distinct) if is_srgb else distinct)
            yield

    def fill(self, stand_in: Record) -> None:
        stand_in.children = [each for each in stand_in.children if each.name != b"Edges"]
        stand_in.replace(self._points.record(b"Vertices"))
        stand_in.replace(self._corners.record(b"PolygonVertexIndex"))
        for (name, number, *names), arrays in self._layers.items():
            for layer in (c for c in stand_in.children if c.name == name and c[0] == number):
                for array_name, array in zip(names, arrays, strict=True):
                    layer.replace(array.record(array_name))
        layer = stand_in.find(b"LayerElementMaterial")
        if layer and len(numbers := layer.find(b"Materials")[0]) > 1:
            layer.replace(Record.of(b"Materials", numbers[np.concatenate(self._slots)]))


def write_fbx(scratch: ScratchData, path: Path, options: ExportOptions) -> Steps[None]:
    # Engines shade with vertex colors as they are, and Blender reads them as sRGB.
    spooled = partial(_spooled, scratch=scratch, is_linear=options.is_level)
    streamed = yield from between(0, 0.8, each_stream(scratch, spooled))
    objects = [obj for obj in scratch.collection.objects if obj.data in streamed]
    scratch.make_missing_poses()
    with scratch.requested_names():
        _run_exporter(scratch.collection, path, options)
        file = FbxFile(path)
        for obj, extras in scratch.extras.items():
            file.models[obj.name].find(b"Properties70").children += map(_property, extras.items())
        movers = {track.obj: track.obj.name for track in scratch.tracks}
        models = {obj: file.models[obj.name] for obj in scratch.collection.objects}
    geometries = {each[0]: each for each in file.objects.children if each.name == b"Geometry"}
    shown = {c[2]: geometries[c[1]] for c in file.connections.children if c[1] in geometries}
    for obj in objects:
        streamed[obj.data].fill(shown[models[obj][0]])
    links = [each for each in file.connections.children if each[0] == b"OO"]
    for obj, copies in scratch.copies.items():
        yield from between(0.8, 0.8, _add_models(file, models[obj], links, copies, models))
    yield from between(0.8, 0.9, add_takes(file, scratch.tracks, movers))
    yield from between(0.9, 1, file.save())


def _run_exporter(collection: Any, path: Path, options: ExportOptions) -> None:
    """The copies are in the file's units and axes already, which Blender only declares."""
    unreals = {"axis_forward": "Y", "axis_up": "Z", "global_scale": 0.01}
    run_exporter(
        bpy.ops.export_scene.fbx,
        collection,
        path,
        apply_scale_options="FBX_SCALE_ALL",
        apply_unit_scale=False,
        use_space_transform=False,
        path_mode="COPY",
        embed_textures=True,
        add_leaf_bones=False,
        bake_anim=False,
        colors_type="LINEAR" if options.is_level else "SRGB",
        prioritize_active_color=options.occlusion,
        **(unreals if is_unreals_fbx(options) else {}),
    )


def _property(extra: tuple[str, Any]) -> Record:
    """A user property. FBX has no lists and no tables, so those are JSON text."""
    name, value = extra
    if isinstance(value, float):
        kind = b"double", b"Number"
    elif isinstance(value, int) and abs(value) < 2**31:
        kind = (b"bool", b"") if isinstance(value, bool) else (b"int", b"Integer")
    else:
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        kind, value = (b"KString", b""), text.encode()
    return Record.of(b"P", name.encode(), *kind, b"U", value)


def _spooled(
    mesh: Any, stream: Iterator[float], scratch: ScratchData, *, is_linear: bool
) -> Steps[_Geometry]:
    """Spool a mesh's batches, and leave it as their stand-in."""
    geometry = _Geometry(scratch, is_linear=is_linear)
    for share, batch in batches_in(mesh, stream):
        for _ in geometry.add(batch) if batch else [None]:
            yield share
    make_stand_in(mesh, list(geometry.materials), has_uvs=bool(mesh.uv_layers))
    return geometry


def _add_models(
    file: FbxFile, first: Record, links: list[Record], copies: Repeats, models: dict[Any, Record]
) -> Steps[None]:
    """Repeat a model, with its mesh and its materials."""
    own_id, properties = first.values[0], first.find(b"Properties70")
    links = [link for link in links if link.values[2] == own_id]
    others = [each for each in properties.children if each[0] not in _POSE]
    heads = [Record.of(b"P", name, name, b"", b"A").values for name in _POSE]
    for number, place in enumerate(copies.places[1:], 2):
        new_id, name = encoded(file.new_id()), encoded(f"{copies.name} {number}\0\1Model".encode())
        model = replace(first, values=[new_id, name, first.values[2]])
        pose = [Record(b"P", h + row) for h, row in zip(heads, _pose(place), strict=True)]
        model.replace(replace(properties, children=pose + others))
        file.objects.children.append(model)
        pairs = [(new_id, models[copies.parents[number - 1]].values[0])]
        pairs += [(link.values[1], new_id) for link in links]
        file.connections.children += (Record(b"C", [encoded(b"OO"), *pair]) for pair in pairs)
        if not number % 5000:
            yield number / len(copies.places)


def _pose(place: Floats) -> list[list[bytes]]:
    location, turn, scale = Matrix(place.tolist()).decompose()
    return [
        list(map(encoded, row)) for row in (location[:], map(degrees, turn.to_euler()[:]), scale[:])
    ]
