"""Writing OBJ. Blender writes only the materials."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import bpy
import numpy as np
from numpy.typing import NDArray

from ...geometry.core.arrays import Floats, normalized, transformed
from ...geometry.core.steps import Steps, between
from .files import cut_short, run_exporter
from .limits import require_room_in_obj
from .options import ExportOptions
from .scratch import ScratchData, world_of
from .streams import Y_UP, Batch, distinct_rows, make_stand_in, triangles_by_material

_LINES_AT_ONCE = 100_000


def write_obj(scratch: ScratchData, path: Path, options: ExportOptions) -> Steps[None]:
    objects = [obj for obj in scratch.collection.objects if obj.data]
    require_room_in_obj(scratch)
    spool = scratch.new_spool()
    with spool.path.open("wb") as file:
        text = _Text(file, scratch)
        file.write(f"mtllib {path.with_suffix('.mtl').name}\n".encode())
        for done, obj in enumerate(objects):
            yield from between(done / len(objects), (done + 1) / len(objects), text.add(obj))
    _write_materials(text.names, path, scratch)
    spool.path.replace(path)


class _Text:
    """An OBJ file, whose points, UVs and normals are numbered throughout."""

    def __init__(self, file: BinaryIO, scratch: ScratchData) -> None:
        self._file, self._scratch = file, scratch
        self._firsts = np.ones(3, np.int64)  # the next point, UV and normal
        self._plain = scratch.own(bpy.data.materials.new("Default"))
        self.names: dict[Any, str] = {}  # of the materials

    def add(self, obj: Any) -> Steps[None]:
        scratch = self._scratch
        shown = [(scratch.name_of(obj), world_of(obj))]
        if copies := scratch.copies.get(obj):
            places = enumerate(world_of(obj.parent) @ copies.places, 1)
            shown = [(f"{copies.name} {number}", place) for number, place in places]
        for done, (name, matrix) in enumerate(shown):
            self._file.write(f"o {_one_word(name)}\n".encode())
            for share in scratch.streams.get(obj.data, [1]):
                for _ in self._add_batch(obj.data, Y_UP @ matrix):
                    yield (done + share) / len(shown)

    def _add_batch(self, mesh: Any, matrix: Floats) -> Iterator[None]:
        batch = Batch.read(mesh)
        points, uvs, normals = batch.model.points, batch.model.uvs, batch.normals
        (kept_uvs, uv_of), (kept_normals, normal_of) = distinct_rows(uvs), distinct_rows(normals)
        turned = normalized(normals[kept_normals] @ np.linalg.pinv(matrix[:3, :3]))
        yield from self._write(b"v %.6f %.6f %.6f\n", transformed(points, matrix))
        yield from self._write(b"vt %.6f %.6f\n", uvs[kept_uvs])
        yield from self._write(b"vn %.4f %.4f %.4f\n", turned)
        numbers = np.column_stack([batch.model.corners, uv_of, normal_of]) + self._firsts
        self._firsts += len(points), len(kept_uvs), len(kept_normals)
        order = -1 if np.linalg.det(matrix) < 0 else 1
        for material, triangles in triangles_by_material(mesh, batch):
            self._file.write(f"usemtl {self._name(material or self._plain)}\n".encode())
            for first in range(0, len(triangles), _LINES_AT_ONCE):
                rows = numbers[triangles[first : first + _LINES_AT_ONCE, ::order]]
                yield from self._write(b"f %d/%d/%d %d/%d/%d %d/%d/%d\n", rows)

    def _write(self, line: bytes, rows: NDArray[Any]) -> Iterator[None]:
        for first in range(0, len(rows), _LINES_AT_ONCE):
            some = rows[first : first + _LINES_AT_ONCE]
            self._file.write(line * len(some) % tuple(some.ravel().tolist()))
            yield

    def _name(self, material: Any) -> str:
        if material not in self.names:
            name = _one_word(self._scratch.name_of(material))
            is_taken = name in self.names.values()
            self.names[material] = f"{name}.{len(self.names):03}" if is_taken else name
        return self.names[material]


def _write_materials(names: dict[Any, str], path: Path, scratch: ScratchData) -> None:
    """Have Blender write the .mtl file and its images, and give the materials our names."""
    collection = scratch.own(bpy.data.collections.new("Materials"))
    scratch.collection.children.link(collection)
    stand_in = scratch.own(bpy.data.meshes.new("Stand-in"))
    make_stand_in(stand_in, list(names))
    collection.objects.link(scratch.own(bpy.data.objects.new("Stand-in", stand_in)))
    run_exporter(bpy.ops.wm.obj_export, collection, path, path_mode="COPY")
    ours = {_one_word(material.name).encode(): name.encode() for material, name in names.items()}
    library = path.with_suffix(".mtl")
    text, count = re.subn(
        rb"(?m)(?<=^newmtl )[^\r\n]*", lambda name: ours.get(name[0], name[0]), library.read_bytes()
    )
    if count < len(ours):
        raise cut_short(library)
    library.write_bytes(text)


def _one_word(name: str) -> str:
    return re.sub(r"[ \t\r\n]", "_", name)
