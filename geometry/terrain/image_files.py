"""What Blender does not tell about an image file."""

import struct

import numpy as np

from ..core.arrays import Ints

_TIFF_ORDERS = {b"II*\0": "<", b"MM\0*": ">"}
_TIFF_TYPES = {3: "u2", 4: "u4"}
_TIFF_PIECES = ((273, 279), (324, 325))  # the tags of offsets and lengths: of strips, and of tiles
_TIFF_BITS, _TIFF_FORMAT, _TIFF_SIGNED = 258, 339, 2


def is_cut_off(data: bytes) -> bool:
    """Whether a file ends too soon. Blender would read its start, and make up the rest."""
    if data.startswith(b"\x89PNG"):
        return b"IEND" not in data
    if data.startswith(b"\xff\xd8"):  # a JPEG's last scan is followed by an end mark
        return data.rfind(b"\xff\xd9") < data.rfind(b"\xff\xda")
    if data.startswith(b"BM"):
        return len(data) < int.from_bytes(data[2:6], "little")
    if data.startswith(b"RIFF"):  # WebP
        return len(data) < int.from_bytes(data[4:8], "little") + 8
    if order := _TIFF_ORDERS.get(data[:4]):
        try:
            return len(data) < _tiff_length(data, order)
        except (struct.error, ValueError):  # the directory itself lies past the end
            return True
    return False


def signed_white(data: bytes) -> int | None:
    """The number that Blender reads as 1 in a TIFF of signed integers, which surveys write."""
    if not (order := _TIFF_ORDERS.get(data[:4])):
        return None
    fields = _tiff_fields(data, order, (_TIFF_BITS, _TIFF_FORMAT))
    if len(fields) < 2 or fields[_TIFF_FORMAT][0] != _TIFF_SIGNED:
        return None
    return int(2 ** (fields[_TIFF_BITS][0] - 1) - 1)


def _tiff_length(data: bytes, order: str) -> int:
    """Where the last piece of the first picture ends."""
    fields = _tiff_fields(data, order, sum(_TIFF_PIECES, ()))
    ends = (fields.get(offsets, 0) + fields.get(lengths, 0) for offsets, lengths in _TIFF_PIECES)
    return int(max(np.max(each) for each in ends))


def _tiff_fields(data: bytes, order: str, tags: tuple[int, ...]) -> dict[int, Ints]:
    """The numbers under those of the tags that the first picture has."""
    (directory,) = struct.unpack_from(f"{order}I", data, 4)
    (entries,) = struct.unpack_from(f"{order}H", data, directory)
    fields: dict[int, Ints] = {}
    for entry in range(directory + 2, directory + 2 + 12 * entries, 12):
        tag, kind, count, pointer = struct.unpack_from(f"{order}HHII", data, entry)
        if kind in _TIFF_TYPES and tag in tags:
            dtype = np.dtype(order + _TIFF_TYPES[kind])
            start = entry + 8 if count * dtype.itemsize <= 4 else pointer
            fields[tag] = np.frombuffer(data, dtype, count, start).astype(np.int64)
    return fields
