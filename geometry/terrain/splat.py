"""Which layer covers the ground where: overlapping smoothsteps of altitude and steepness.

Both are scaled so that the layers always meet at the same values. They are the ground's UVs.

Paint lies over that: a (rows, columns, 5) share of each layer at each vertex, at most one in all.
Where it passes a half, its strongest layer shows. To lay a layer from code, such as a river's bank
or scree, add a `LayerPatch` to `laid_paint` in scene/terrain/paint.py. The user's paint covers it.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, smoothstep
from .heightfield import Heightfield

LAYERS = ("sand", "grass", "heath", "rock", "snow")
WATERLINE = 0.06
# The altitudes between which each layer takes over from the one below it.
GRASS, HEATH, SNOW = (0.14, 0.16), (0.42, 0.48), (0.79, 0.81)
CLIFF = (0.488, 0.512)  # likewise the steepness at which rock takes over from them all
BEDROCK = (0.3, 0.99)  # an altitude and a steepness at which there is only rock
SNOW_GRIP = 0.3  # how much steeper than grass snow can lie
PAINTED = (0.47, 0.53)  # the paint at which it takes over from all of those
PAINT_LEAD = (0.03, 0.07)  # likewise by how much a painted layer leads those before it
ADMIXTURE = 0.3  # Sand with this share of rock is gravel, and rock with as much heath is dark.
GRAVEL = (0.02, 0.12)  # the shares of rock between which sand turns into gravel

_BEACH = 0.012  # of the relief
_LEAST_RELIEF = 0.1  # of the size, so that gentle hills get no snow


class Zones(NamedTuple):
    """Where layers meet. The lines are shares of the way from the lowest land to the highest."""

    heath_line: float
    snow_line: float
    cliff_angle: float
    water: float | None
    span: tuple[float, ...] = ()  # the lowest and the highest ground before any edit


class LayerPatch(NamedTuple):
    """A layer that lies on some of the ground, whatever the altitude and the steepness."""

    layer: str
    shares: Floats  # in 0..1, at each vertex of the window. The border is at a half.
    window: tuple[slice, slice] = np.s_[:, :]  # as from `Heightfield.window`


def coordinates(ground: Heightfield, zones: Zones) -> Floats:
    """(rows, columns, 2) altitude and steepness, in 0..1."""
    values = np.empty((*ground.heights.shape, 2), np.float32)
    values[..., 0] = altitudes(ground.heights, ground, zones)
    values[..., 1] = np.clip(ground.slopes * (0.5 / float(np.tan(zones.cliff_angle))), 0.01, 0.99)
    return values


def altitudes(heights: Floats, ground: Heightfield, zones: Zones) -> Floats:
    """The altitudes, in 0..1, of any heights on a ground."""
    low, relief = _land(ground, zones)
    snow = max(zones.snow_line, 4 * _BEACH)
    heath = float(np.clip(zones.heath_line, 3 * _BEACH, snow - _BEACH / 2))
    marks = {0.0: 0.25, heath: sum(HEATH) / 2, snow: sum(SNOW) / 2, snow + 0.3: 0.99}
    if zones.water is not None:
        shore = (zones.water - low) / relief
        del marks[0.0]
        marks = {shore - _BEACH: 0.01, shore: WATERLINE, shore + 2 * _BEACH: 0.25} | marks
    return np.interp(heights, low + relief * np.array(list(marks)), list(marks.values()))


def weights(values: Floats) -> Floats:
    """The (..., 5) shares of `LAYERS`, which add up to one, for values from `coordinates`."""
    altitude, steepness = values[..., 0], values[..., 1]
    grass, heath, snow = (smoothstep(altitude, *step) for step in (GRASS, HEATH, SNOW))
    rock = smoothstep(steepness - SNOW_GRIP * snow, *CLIFF)
    soft = 1 - rock
    shares = (1 - grass) * soft, (grass - heath) * soft, (heath - snow) * soft, rock, snow * soft
    return np.stack(shares, axis=-1)


def paint_of(ground: Heightfield, patches: Iterable[LayerPatch]) -> Floats | None:
    """The paint of patches, of which each covers those before it. None if there are none."""
    paint = None
    for layer, shares, window in (each for each in patches if each.shares.any()):
        paint = no_paint(ground) if paint is None else paint
        paint[window] *= 1 - shares[..., None].astype(np.float32)
        paint[window][..., LAYERS.index(layer)] += shares
    return paint


def no_paint(ground: Heightfield) -> Floats:
    return np.zeros((*ground.heights.shape, len(LAYERS)), np.float32)


def paint_leads(paint: Floats) -> Floats:
    """By how much each layer of (..., 5) paint, from the second on, leads all those before it."""
    return paint[..., 1:] - np.maximum.accumulate(paint[..., :-1], axis=-1)


def with_paint(shares: Floats, paint: Floats) -> Floats:
    """Shares from `weights`, as they are under some paint."""
    each = np.eye(len(LAYERS), dtype=np.float32)
    own, covers = each[0], smoothstep(paint_leads(paint), *PAINT_LEAD)
    for place, layer in enumerate(each[1:]):
        own = own + (layer - own) * covers[..., [place]]
    return shares + (own - shares) * smoothstep(paint.sum(axis=-1, keepdims=True), *PAINTED)


def tree_line(ground: Heightfield, zones: Zones) -> float:
    """The height above which no tree grows, a little under the snow."""
    low, relief = _land(ground, zones)
    return low + relief * zones.snow_line * 0.85


def pinned(zones: Zones, ground: Heightfield) -> Zones:
    """Zones that give any part of some ground, however it is changed, the lines that it has now."""
    low, relief = _land(ground, zones)
    return zones._replace(span=(low, low + relief))


def _land(ground: Heightfield, zones: Zones) -> tuple[float, float]:
    """The height of the lowest land, and how far the highest rises above it."""
    low, high = zones.span or ground.span
    low = low if zones.water is None else max(low, zones.water)
    return low, max(high - low, _LEAST_RELIEF * ground.size)
