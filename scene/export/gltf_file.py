"""A glTF file that Blender has written, opened to add arrays to it."""

import json
import struct
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

from ...geometry.core.steps import Steps
from .spool import Spool, write_parts

VERTICES, INDICES = 34962, 34963  # the targets of a buffer view

_COMPONENTS = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}


class StoredArray(NamedTuple):
    """The accessor and the buffer view of an array in a spool."""

    accessor: dict[str, Any]
    view: dict[str, Any]


def store(
    spool: Spool, values: NDArray[Any], target: int | None = None, *, bounds: bool = False
) -> StoredArray:
    """Add (n,) or (n, width) values to the buffer. Rows of integers are shares of 1."""
    rows = values.reshape(len(values), -1)
    accessor: dict[str, Any] = {
        "componentType": _COMPONENTS[rows.dtype.name],
        "count": len(rows),
        "type": _TYPES[rows.shape[1]],
    }
    if rows.dtype.kind == "u" and rows.shape[1] > 1:
        accessor["normalized"] = True
    if bounds:
        accessor["min"] = [float(column.min()) for column in rows.T]
        accessor["max"] = [float(column.max()) for column in rows.T]
    offset = spool.append(_padded(rows.tobytes()))
    view = {"buffer": 0, "byteOffset": offset, "byteLength": rows.nbytes}
    return StoredArray(accessor, view | ({"target": target} if target else {}))


class GltfFile:
    """A .glb or .gltf whose buffer has moved to the end of a spool, until it is saved."""

    def __init__(self, path: Path, spool: Spool) -> None:
        self.path, self.spool = path, spool
        data = path.read_bytes()
        if path.suffix == ".glb":
            (length,) = struct.unpack_from("<I", data, 12)
            self.json, buffer = json.loads(data[20 : 20 + length]), data[28 + length :]
        else:
            self.json = json.loads(data)
            buffer = path.with_suffix(".bin").read_bytes() if "buffers" in self.json else b""
        offset = spool.append(_padded(buffer))
        for view in self.json.get("bufferViews", ()):
            view["byteOffset"] = view.get("byteOffset", 0) + offset
        self.joints = {joint for skin in self.json.get("skins", ()) for joint in skin["joints"]}
        objects = (node for k, node in enumerate(self.json["nodes"]) if k not in self.joints)
        self.nodes = {node.get("name"): node for node in objects}  # A bone may share a name.

    def add(self, kind: str, entry: Any) -> int:
        """Add an entry to a list such as "nodes", and give its index."""
        self.json.setdefault(kind, []).append(entry)
        return len(self.json[kind]) - 1

    def extend(self, entry: dict[str, Any], extension: str, value: Any) -> None:
        """Give an entry, such as a node, an extension's value."""
        entry.setdefault("extensions", {})[extension] = value
        if extension not in self.json.get("extensionsUsed", ()):
            self.add("extensionsUsed", extension)

    def add_accessor(self, array: StoredArray) -> int:
        view = self.add("bufferViews", array.view)
        return self.add("accessors", {"bufferView": view, **array.accessor})

    def save(self) -> Steps[None]:
        size, beside = len(self.spool), self.path.with_suffix(".bin")
        if size:
            self.json["buffers"] = [{"byteLength": size}]
        if size and self.path.suffix == ".gltf":
            self.json["buffers"][0]["uri"] = beside.as_uri().rpartition("/")[2]
            self.spool.path.replace(beside)
        text = _padded(json.dumps(self.json, separators=(",", ":")).encode(), b" ")
        if self.path.suffix == ".gltf":
            self.path.write_bytes(text)
            return
        total = 20 + len(text) + (8 + size if size else 0)

        def parts() -> Any:
            yield struct.pack("<4s3I4s", b"glTF", 2, total, len(text), b"JSON") + text
            if size:
                yield from (struct.pack("<I4s", size, b"BIN"), self.spool)

        yield from write_parts(self.path, parts(), total)


def _padded(data: bytes, filler: bytes = b"\0") -> bytes:
    return data + filler * (-len(data) % 4)
