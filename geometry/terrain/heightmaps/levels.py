"""From a raster to heights between 0 and 1, with an account of what was read."""

import math
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats
from ...core.errors import StonewrightError
from ...core.steps import Steps, between, stepwise
from . import channels, voids
from .georeference import Georeference
from .raster import FEET, METERS, NUMBERS, PICTURE, Header, Raster

_ROUNDING = 1e-3  # by which a float picture may pass 0..1 and still mean 0..1
_NEARLY_FLAT = 0.02  # of the way from black to white
_DARK = 9000 / 65535  # the lightest that meters get in a 16-bit picture
_GAP, _PICTURE_GAP = 1, 5  # between a height that may mark voids and the others, in their range
_SAME = 1e-7  # the relative error of a number that was kept in single precision
_TURNED = math.radians(0.5)


class Reading(NamedTuple):
    """What was read from a heightmap."""

    columns: int
    rows: int
    low: float  # in meters if the unit is meters or feet; in a picture, as a share of white
    high: float
    unit: str  # the file's own: "meters", "feet", "numbers" if it has none, or "picture"
    voids: int  # how many samples were filled
    georeference: Georeference | None
    notes: tuple[str, ...]  # each goes on from the heightmap's name

    @property
    def true_size(self) -> float | None:
        """The longer side on the ground, in meters."""
        return max(self.georeference.extent) if self.georeference else None

    @property
    def true_height(self) -> float | None:
        """The rise from the lowest sample to the highest, in meters."""
        return self.high - self.low if self.unit in (METERS, FEET) else None

    def proportions(self, *, exact: bool) -> tuple[float, float]:
        """The depth and the width: of all cells, or if `exact` between the outermost samples."""
        if self.georeference is None:
            return self.rows, self.columns
        width, depth = self.georeference.extent
        if exact:
            return depth, width
        return depth * self.rows / (self.rows - 1), width * self.columns / (self.columns - 1)


class Heightmap(NamedTuple):
    levels: Floats  # (rows, columns) in 0..1, with row 0 at the top
    reading: Reading


@stepwise
def heightmap_of(raster: Raster, name: str, *, terrain_rgb: bool = False) -> Steps[Heightmap]:
    """A picture's heights keep their place between black and white. All others span 0..1."""
    heights, gaps, header = yield from between(0, 0.6, _heights(raster, name, terrain_rgb))
    _require_heights(~gaps, name)
    place, notes = header.georeference, [*header.notes, *_doubts(heights[~gaps], header)]
    yield 0.6
    heights = yield from between(0.6, 1, voids.filled.steps(heights, gaps))
    if place:
        heights, place = place.north_up(heights)
        if place.turn > _TURNED:
            notes.append(f"is turned {math.degrees(place.turn):.0f}° from north, and stays so.")
    levels, low, high, unit = _levels(heights, header)
    if unit == PICTURE and low < high and (high - low < _NEARLY_FLAT or high < _DARK):
        notes.append(
            f"spans only {high - low:.2%} of the way from black to white, so the ground is nearly "
            "flat. Raise Height, or stretch its levels. If its numbers are meters, save them as "
            "floats or as GeoTIFF."
        )
    rows, columns = levels.shape
    count = header.voids + int(np.count_nonzero(gaps))
    return Heightmap(levels, Reading(columns, rows, low, high, unit, count, place, tuple(notes)))


def first_release_heightmap(pixels: Floats, name: str, *, terrain_rgb: bool) -> Heightmap:
    """The heights as release 0.1 read them: from the red channel, with no voids and no place."""
    if not np.isfinite(pixels[..., :3]).all():  # which it refused
        return heightmap_of(Raster(pixels), name, terrain_rgb=terrain_rgb)
    heights, header = pixels[..., 0], Header()
    if terrain_rgb:
        heights, header = channels.tile_codes(pixels), Header(METERS, 0.1, -10000)
    levels, low, high, unit = _levels(heights, header)
    rows, columns = levels.shape
    return Heightmap(levels, Reading(columns, rows, low, high, unit, 0, None, ()))


def as_raster(heightmap: Heightmap, notes: tuple[str, ...]) -> Raster:
    """A raster in 0..1 that reads as the same heightmap, and can be seen and painted."""
    levels, (_, _, low, high, unit, count, place, _) = heightmap
    scale, offset = (1.0, 0.0) if unit == PICTURE else (high - low or 1.0, low)
    return Raster(levels, Header(unit, scale, offset, math.nan, place, count, notes))


def _heights(raster: Raster, name: str, terrain_rgb: bool) -> Steps[tuple[Floats, Bools, Header]]:
    """The (rows, columns) numbers, which of them are voids, and what the others mean."""
    values, header = np.atleast_3d(raster.values), raster.header
    known = ~_is_no_data(values[..., :3], header.no_data)
    yield 0.2
    if raster.masked is not None:
        known &= ~raster.masked
    with np.errstate(over="ignore"):
        pixels = values.astype(np.float32, copy=False)
    for channel in range(min(pixels.shape[2], 3)):
        known &= np.isfinite(pixels[..., channel])
    seen = known & channels.opaque(pixels)
    _require_heights(seen, name)
    yield 0.4
    if terrain_rgb:
        if header.unit != PICTURE or pixels.shape[2] < 3:
            raise StonewrightError(f"{name} has no colors to decode. Turn Terrain-RGB off.")
        heights, header = channels.tile_heights(pixels, seen), header._replace(unit=METERS)
    else:
        choice = channels.height_channel(pixels, seen, name)
        heights, channel_name = yield from between(0.4, 0.9, choice)
        if channel_name:
            note = f"has heights only in its {channel_name} channel, so that was read."
            header = header._replace(notes=(*header.notes, note))
        if channel_name == "alpha":
            seen = known
    yield 0.9
    return heights, voids.marked(heights, seen, is_survey=header.unit != PICTURE), header


def _doubts(heights: Floats, header: Header) -> list[str]:
    """A note on a height that may mark voids, though nothing says so."""
    is_picture = header.unit == PICTURE and heights.max() <= 1
    if (mark := voids.suspected_mark(heights, _PICTURE_GAP if is_picture else _GAP)) is None:
        return []
    value = f"{mark:.0%} of white" if is_picture else f"{header.offset + header.scale * mark:g}"
    return [
        f"has samples at {value}, far from all its other heights. If they are voids, save it with "
        "that as its no-data value, or with clear pixels there."
    ]


def _is_no_data(values: Floats, mark: float) -> Bools:
    if not abs(mark) <= float(np.finfo(np.float32).max):  # what is larger is a void in any case
        return np.zeros(values.shape[:2], bool)
    slack = abs(mark) * _SAME if values.dtype.kind == "f" else 0
    with np.errstate(over="ignore"):
        return np.asarray(((values >= mark - slack) & (values <= mark + slack)).all(axis=2))


def _require_heights(known: Bools, name: str) -> None:
    if not known.any():
        raise StonewrightError(
            f'{name} has no heights: every sample is "no data" or NaN. Choose a part with land.'
        )


def _levels(heights: Floats, header: Header) -> tuple[Floats, float, float, str]:
    """The heights in 0..1, the lowest and the highest of them, and their unit."""
    low, high = float(heights.min()), float(heights.max())
    if header.unit == PICTURE and low >= -_ROUNDING and high <= 1 + _ROUNDING:
        return np.clip(heights, 0, 1), low, high, PICTURE
    if header.scale < 0:
        low, high = high, low
    levels = ((heights - low) / (high - low or 1.0)).astype(np.float32, copy=False)
    low, high = (header.offset + header.scale * each for each in (low, high))
    return levels, low, high, NUMBERS if header.unit == PICTURE else header.unit
