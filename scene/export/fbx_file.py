"""A binary FBX file that Blender has written, opened to change its records."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...geometry.core.steps import Steps
from .spool import Spool, write_parts

_HEADER = 27  # bytes: the format's name and its version
_RECORD = struct.Struct("<3IB")  # its end, its values' count and length, and its name's length
_NUMBERS = {b"Y": "<h", b"I": "<i", b"L": "<q", b"F": "<f", b"D": "<d"}
_BYTES = (b"B", b"C", b"Z")
_ARRAYS = {b"i": np.int32, b"l": np.int64, b"f": np.float32, b"d": np.float64}
_ARRAY_CODES = {np.dtype(dtype): code for code, dtype in _ARRAYS.items()}


class SpooledArray:
    """An array that is compressed as it grows."""

    def __init__(self, spool: Spool, dtype: type) -> None:
        self.count, self._spool, self._dtype = 0, spool, np.dtype(dtype)
        self._compressor = zlib.compressobj(1)

    def extend(self, values: NDArray[Any]) -> None:
        self.count += values.size
        self._spool.append(self._compressor.compress(values.astype(self._dtype).tobytes()))

    def record(self, name: bytes) -> "Record":
        """The finished array as a record."""
        self._spool.append(self._compressor.flush())
        head = _ARRAY_CODES[self._dtype] + struct.pack("<3I", self.count, 1, len(self._spool))
        return Record(name, [head], rest=self._spool)


@dataclass
class Record:
    """A name, values as the file has them, and more records."""

    name: bytes
    values: list[bytes]
    children: list["Record"] = field(default_factory=list)
    is_block: bool = False  # whether it ends as a list of children does, even without any
    rest: Spool | bytes = b""  # of its last value

    @staticmethod
    def of(name: bytes, *values: Any, children: list["Record"] | None = None) -> "Record":
        return Record(name, [encoded(value) for value in values], children or [])

    def __getitem__(self, index: int) -> Any:
        return _decoded(self.values[index])

    def find(self, name: bytes) -> Any:
        """The first child of a name, or None."""
        return next((child for child in self.children if child.name == name), None)

    def replace(self, new: "Record") -> None:
        self.children = [new if child.name == new.name else child for child in self.children]

    @cached_property  # Only `save` asks for it.
    def size(self) -> int:
        size = _RECORD.size * (1 + bool(self.children or self.is_block)) + len(self.name)
        return size + self._length + sum(child.size for child in self.children)

    def parts(self, offset: int) -> Iterator[bytes | Spool]:
        """The record's bytes, where it begins at an offset."""
        head = _RECORD.pack(offset + self.size, len(self.values), self._length, len(self.name))
        yield b"".join([head, self.name, *self.values])
        if self.rest:
            yield self.rest
        if self.children or self.is_block:
            yield from _list_parts(self.children, offset + len(head + self.name) + self._length)

    @property
    def _length(self) -> int:
        return sum(map(len, self.values)) + len(self.rest)


class FbxFile:
    def __init__(self, path: Path) -> None:
        self.path, data = path, path.read_bytes()
        records, end = _read_list(data, _HEADER, len(data))
        self.root = Record(b"", [], records)
        self.objects, self.connections = map(self.root.find, (b"Objects", b"Connections"))
        self._header, self._footer = data[:_HEADER], (data[end : end + 20], data[-140:])
        taken = {each[0] for each in self.objects.children}
        self._ids = (number for number in count(1 << 20) if number not in taken)
        self.models = {
            each[1].partition(b"\0\1")[0].decode(): each
            for each in self.objects.children
            if each.name == b"Model" and each[2] != b"LimbNode"  # A bone may share a name.
        }

    def new_id(self) -> np.int64:
        return np.int64(next(self._ids))

    def save(self) -> Steps[None]:
        self._count_objects()
        before, after = self._footer
        size = _HEADER + sum(each.size for each in self.root.children) + _RECORD.size + len(before)

        def parts() -> Iterator[bytes | Spool]:
            yield self._header
            yield from _list_parts(self.root.children, _HEADER)
            yield before + bytes(16 - size % 16) + after

        yield from write_parts(self.path, parts(), size)

    def _count_objects(self) -> None:
        definitions, names = self.root.find(b"Definitions"), [o.name for o in self.objects.children]
        for kind in definitions.children:
            if kind.name == b"ObjectType" and kind[0] in names:
                kind.replace(Record.of(b"Count", names.count(kind[0])))
        definitions.replace(Record.of(b"Count", len(names) + 1))  # with the global settings


def encoded(value: Any) -> bytes:
    """Bytes as a string, an int in 32 bits, an id as np.int64, a float in 64 bits, or an array."""
    if isinstance(value, bytes):
        return b"S" + struct.pack("<I", len(value)) + value
    if isinstance(value, np.ndarray):
        data = zlib.compress(value.tobytes(), 1)
        return _ARRAY_CODES[value.dtype] + struct.pack("<3I", value.size, 1, len(data)) + data
    code = b"D" if isinstance(value, float) else b"L" if isinstance(value, np.int64) else b"I"
    return code + struct.pack(_NUMBERS[code], value)


def _decoded(value: bytes) -> Any:
    if (code := value[:1]) in _ARRAYS:
        return np.frombuffer(zlib.decompress(value[13:]) if value[5] else value[13:], _ARRAYS[code])
    if code in _NUMBERS:
        (number,) = struct.unpack(_NUMBERS[code], value[1:])
        return np.int64(number) if code == b"L" else number
    return value[5:]


def _list_parts(records: list[Record], offset: int) -> Iterator[bytes | Spool]:
    for record in records:
        yield from record.parts(offset)
        offset += record.size
    yield bytes(_RECORD.size)


def _read_list(data: bytes, offset: int, limit: int) -> tuple[list[Record], int]:
    """The records up to an empty one or a limit, and the offset after them."""
    records = []
    while offset < limit:
        end, values, _, length = _RECORD.unpack_from(data, offset)
        offset += _RECORD.size + length
        if not end:
            break
        record = Record(data[offset - length : offset], [])
        for _ in range(values):
            record.values.append(data[offset : (offset := offset + _length_at(data, offset))])
        record.is_block = offset < end
        record.children, offset = _read_list(data, offset, end)
        records.append(record)
    return records, offset


def _length_at(data: bytes, offset: int) -> int:
    """The length of the value that begins at an offset."""
    code = data[offset : offset + 1]
    if code in _NUMBERS:
        return 1 + struct.calcsize(_NUMBERS[code])
    if code in _BYTES:
        return 2
    head = 13 if code.islower() else 5  # of an array, or of a string
    return head + struct.unpack_from("<I", data, offset + head - 4)[0]
