"""Random choices that depend only on what they are about, so an edit here changes nothing there."""

import zlib
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Floats

Hashes: TypeAlias = NDArray[np.uint64]

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def scrambled(values: Hashes) -> Hashes:
    """A one-to-one mix in which every input bit reaches every output bit."""
    for _ in range(2):
        values = values * _ODD
        values = values ^ (values >> _HALF)
    return values


def hash01(seed: int, salt: str, keys: ArrayLike) -> Floats:
    """A number in [0, 1) for each integer key, unrelated between seeds and between salts."""
    mask = np.uint64(zlib.crc32(f"{seed} {salt}".encode()) << 32)
    keys = np.asarray(keys)
    mixed = scrambled(np.atleast_1d(keys).astype(np.uint64) ^ mask) * _ODD
    return ((mixed >> _HALF) / 2.0**32).reshape(keys.shape)


def row_hashes(*columns: NDArray[Any]) -> Hashes:
    """One hash for each row of arrays that are equally long, at single precision."""
    flat = [column.reshape(len(column), int(np.prod(column.shape[1:]))) for column in columns]
    bits = np.concatenate(flat, axis=1, dtype=np.float32).view(np.uint32)
    factors = scrambled(np.arange(1, bits.shape[1] + 1, dtype=np.uint64)) | np.uint64(1)
    return scrambled((bits * factors).sum(axis=1, dtype=np.uint64))


def checksum_of(arrays: Iterable[np.ndarray]) -> int:
    return zlib.crc32(b"".join(array.tobytes() for array in arrays))
