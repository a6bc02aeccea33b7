"""Random choices that depend only on what they are about, so an edit here changes nothing there."""

import zlib
from collections.abc import Iterable
from functools import cache, lru_cache
from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Floats

Hashes: TypeAlias = NDArray[np.uint64]

_ODD = np.array([0x9E3779B97F4A7C15], np.uint64)
_LOW, _HIGH = slice(0, None, 2), slice(1, None, 2)  # the halves of hashes, as 32-bit numbers


def scrambled(values: Hashes) -> Hashes:
    """A one-to-one mix in which every input bit reaches every output bit."""
    mixed = values.flatten()
    _scramble(mixed)
    return mixed.reshape(values.shape)


def hash01(seed: int, salt: str, keys: ArrayLike) -> Floats:
    """A number in [0, 1) for each integer key, unrelated between seeds and between salts."""
    keys = np.asarray(keys)
    mixed = keys.ravel().astype(np.uint64)
    mixed ^= _mask(seed, salt)
    high = _scramble(mixed)
    mixed *= _ODD
    return (high * 2.0**-32).reshape(keys.shape)


def row_hashes(*columns: NDArray[Any]) -> Hashes:
    """One hash for each row of arrays that are equally long, at single precision."""
    flat = [column.reshape(len(column), prod(column.shape[1:])) for column in columns]
    bits = np.concatenate(flat, axis=1, dtype=np.float32).view(np.uint32)
    return scrambled(bits @ _factors(bits.shape[1]))


def checksum_of(arrays: Iterable[np.ndarray]) -> int:
    return zlib.crc32(b"".join(array.tobytes() for array in arrays))


def _scramble(values: Hashes) -> NDArray[np.uint32]:
    """Scramble a flat array in place. The result is a view of its high halves."""
    halves = values.view(np.uint32)
    low, high = halves[_LOW], halves[_HIGH]
    for _ in range(2):
        values *= _ODD
        low ^= high
    return high


@lru_cache(1024)
def _mask(seed: int, salt: str) -> Hashes:
    return np.array([zlib.crc32(f"{seed} {salt}".encode()) << 32], np.uint64)


@cache
def _factors(count: int) -> Hashes:
    return scrambled(np.arange(1, count + 1, dtype=np.uint64)) | np.uint64(1)
