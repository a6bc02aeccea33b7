"""Pictures, arrays and raw files as heights from 0 to 1, with row 0 at the top."""

import math

import numpy as np

from ..core.arrays import Floats
from ..core.errors import StonewrightError

MAX_SIDE = 8193
_TINT = 0.04  # by which a gray pixel's channels may differ, as in a JPEG
_TINTED_SHARE = 0.001
_VOIDS = (-9999.0, -32767.0)  # what surveys write where they have no height: this, or less
_SWAPPED_ROUGHNESS = 8
_ROUNDING = 1e-3  # by which a float picture may pass 0..1 and still mean 0..1


def from_array(values: object) -> Floats:
    """(rows, columns) or (rows, columns, 3 or 4) values, with 8- and 16-bit ones in 0..1."""
    try:
        array = np.asarray(values)
    except ValueError:
        array = np.zeros(0)
    has_channels = array.ndim == 3 and array.shape[2] in (1, 3, 4)
    if array.dtype.kind not in "buif" or not (array.ndim == 2 or has_channels):
        raise StonewrightError(
            f"The heightmap is {values!r:.60}. Give a file's path, a Blender image, or a 2D array "
            "of numbers."
        )
    check_size(array.shape[1], array.shape[0], "The heightmap")
    white = np.iinfo(array.dtype).max if array.dtype.kind == "u" and array.itemsize <= 2 else 1
    with np.errstate(over="ignore"):
        return (array / white).astype(np.float32)


def from_raw(data: bytes, name: str) -> Floats:
    """A square of 16-bit numbers with no header, in either byte order."""
    side = math.isqrt(len(data) // 2)
    if side < 2 or 2 * side * side != len(data):
        raise StonewrightError(
            f"{name} has {len(data):,} bytes, which is no square of 16-bit heights. Export it "
            "again as square 16-bit RAW, or as PNG."
        )
    raw = np.frombuffer(data, "<u2").reshape(side, side)
    little, big = raw.astype(np.float32), raw.byteswap().astype(np.float32)
    # Read in the wrong order, any landscape is noise.
    as_little, as_big = (float(np.abs(np.diff(levels)).mean()) for levels in (little, big))
    is_big = as_little > _SWAPPED_ROUGHNESS * as_big
    return (big if is_big else little) / np.float32(65535)


def check_size(width: int, height: int, name: str) -> None:
    if min(width, height) < 2 or max(width, height) > MAX_SIDE:
        raise StonewrightError(
            f"{name} is {width:,} by {height:,} pixels. Give one with 2 to {MAX_SIDE:,} on each "
            "side."
        )


def levels_of(pixels: Floats, name: str, *, terrain_rgb: bool = False) -> Floats:
    """(rows, columns) heights in 0..1. Data that passes 0..1 is scaled to its own range."""
    pixels = np.atleast_3d(pixels)[..., :3]
    if not np.isfinite(pixels).all():
        row, column, _ = np.argwhere(~np.isfinite(pixels))[0]
        raise StonewrightError(
            f"{name} has a height that is NaN or infinite, in row {row}, column {column}. Fill "
            "its gaps with numbers."
        )
    levels = _decoded(pixels, name) if terrain_rgb else _gray(pixels, name)
    low, high = float(levels.min()), float(levels.max())
    if low == _VOIDS[0] or low <= _VOIDS[1]:
        raise StonewrightError(
            f'{name} has gaps that are marked "no data" ({low:g}). Fill them, or crop them away.'
        )
    if low >= -_ROUNDING and high <= 1 + _ROUNDING and not terrain_rgb:
        return np.clip(levels, 0, 1)
    return ((levels - low) / (high - low or 1.0)).astype(np.float32)


def resampled(levels: Floats, shape: tuple[int, ...]) -> Floats:
    """The same picture on another grid with the same corners: smooth, and with no overshoot."""
    for count in shape:
        levels = _resampled_rows(levels, count).T
    return np.ascontiguousarray(levels)


def _resampled_rows(levels: Floats, count: int) -> Floats:
    places = np.linspace(0, len(levels) - 1, count)
    first = np.minimum(places.astype(int), len(levels) - 2)
    share = (places - first).astype(np.float32)[:, None]
    start, end = levels[first], levels[first + 1]
    straight = start + share * (end - start)
    if count <= len(levels):
        return straight
    bends = np.pad(np.diff(levels, n=2, axis=0), ((1, 1), (0, 0)))
    sag = share * (1 - share) / 2 * ((1 - share) * bends[first] + share * bends[first + 1])
    return np.clip(straight - sag, np.minimum(start, end), np.maximum(start, end))


def _gray(pixels: Floats, name: str) -> Floats:
    if pixels.shape[2] == 3:
        red, green, blue = np.moveaxis(pixels, 2, 0)
        tint = np.maximum(np.abs(red - green), np.abs(blue - green))
        if np.mean(tint > _TINT * max(1.0, float(np.abs(red).max()))) > _TINTED_SHARE:
            raise StonewrightError(
                f"{name} is in color, and a heightmap is gray. Convert it to grayscale or, for a "
                "map tile, turn on Terrain-RGB (terrain_rgb=True)."
            )
    return pixels[..., 0]


def _decoded(pixels: Floats, name: str) -> Floats:
    """Meters, from the three bytes of a Terrain-RGB tile."""
    if pixels.shape[2] < 3:
        raise StonewrightError(f"{name} has no colors to decode. Turn Terrain-RGB off.")
    return np.round(pixels * 255.0) @ np.array([65536.0, 256.0, 1.0]) * 0.1 - 10000
