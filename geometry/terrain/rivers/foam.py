"""The white water of a fall as closed meshes: strands down its face, and billows at its foot."""

from collections.abc import Iterator

import numpy as np

from ...core import palette
from ...core.arrays import Floats, normalized
from ...core.hashing import hash01
from ...core.mesh import Mesh
from .surface import Fall, RiverSurface

# Vectors on the points of a river's water, for the material.
FLOW = "flow"  # widths across, widths downstream (fewer where it is swift), and 1 on a fall
CHURN = "churn"  # the shares of white water, of shallows, and of current
# The paints of a fall's face and of its foam, for Solid mode and exports.
FALLING_WATER, WHITE_WATER = palette.WATER + 2, palette.FOAM + 2

_MOST_STRANDS = 150  # on a fall


def foam_of(surface: RiverSurface) -> Iterator[Mesh]:
    for fall in surface.falls:
        yield _strands(surface, fall)
        yield _billows(surface, fall)


def _strands(surface: RiverSurface, fall: Fall) -> Mesh:
    """Each begins as a thread and swells on its way down, so the foot is whiter than the lip."""
    river, width = surface.river, surface.river.width
    count = min(int(10 + 9 * fall.drop), _MOST_STRANDS)
    place, end, length, breadth = _draws(fall, "strand", count, 4)[..., None]
    across = ((np.arange(count)[:, None] * 0.618 + 0.12 * place) % 1 - 0.5) * 0.92
    span = fall.foot - fall.lip
    # In stations from the lip. On a low fall, all reach the foot.
    ends = np.minimum(3 + end * (span + 1.5), span + 0.3)
    starts = np.maximum(ends - min(span + 3, 7) * (0.5 + 0.8 * length), -1.2 - 2 * length)
    along = np.linspace(0, 1, 12)
    stations = fall.lip + starts + (ends - starts) * along
    swell = np.sin(np.pi * along**1.9) ** 0.7 * (along < 1)
    halves = (0.012 + 0.045 * breadth**2) * (0.7 + 0.5 * ends / (span + 0.3)) * swell
    halves *= np.interp(fall.drop, (0.1, 0.8), (0.55, 1))
    widths = surface.at(river.widths, stations)
    left, middle, right = (
        surface.points(stations, (across + side * halves) * widths) for side in (-1, 0, 1)
    )
    outward = normalized(
        np.cross(np.pad(-river.lefts[fall.lip], (0, 1)), np.gradient(middle, axis=1))
    )
    raised = outward * (halves * widths)[..., None]
    lift = outward * 0.008 * width
    rings = [left + lift, middle + 0.45 * raised + lift, right + lift, middle - raised + lift]
    white = (0.72 + 0.3 * along + 0.1 * place)[..., None] - (0.12, 0, 0.12, 0.12)
    return _bodies(np.stack(rings, axis=2), white, width)


def _billows(surface: RiverSurface, fall: Fall) -> Mesh:
    """A heap against the foot, which flattens and breaks up downstream."""
    river, count = surface.river, int(np.interp(fall.drop, (0.1, 1), (16, 26)))
    place, ahead, size, turn = _draws(fall, "billow", count, 4)
    across = (np.arange(count) + place) / count - 0.5
    ahead = ahead**2.2
    largest = np.interp(fall.drop, (0.1, 0.5, 2.5), (0.08, 0.13, 0.22)) * river.width
    radii = largest * (0.4 + 0.6 * size) * (1 - 0.6 * ahead) * (1 - 1.2 * across**2)
    stations = fall.foot - 0.1 + 2.6 * ahead * largest / river.step
    middles = surface.points(stations, 0.85 * across * surface.at(river.widths, stations))
    up = np.array([-0.5, 0, 0.17, 0.34, 0.5])[:, None] * np.pi
    turns = np.linspace(0, 2 * np.pi, 9, endpoint=False) + turn[:, None, None] * 7
    reach = np.cos(up) * (1 + 0.08 * np.sin(2 * turns + 9 * size[:, None, None])) * 1.5
    heights = np.sin(up) * (0.8 - 0.65 * ahead)[:, None, None]
    lumps = np.stack(np.broadcast_arrays(reach * np.cos(turns), reach * np.sin(turns), heights), -1)
    white = 0.8 + 0.3 * np.sin(up) + 0.2 * ahead[:, None, None]
    return _bodies(middles[:, None, None] + lumps * radii[:, None, None, None], white, river.width)


def _draws(fall: Fall, salt: str, count: int, each: int) -> Floats:
    return np.array([hash01(draw, salt, fall.key * 256 + np.arange(count)) for draw in range(each)])


def _bodies(rings: Floats, white: Floats, width: float) -> Mesh:
    """One closed body for each of (n, rings, sides, 3) points, whose end rings have no size."""
    _, count, sides, _ = rings.shape
    churn = np.stack(np.broadcast_arrays(white, 0 * rings[..., 0], 1), axis=-1)
    around = np.arange(sides + 1) % sides
    points, churn = (each[:, :, around].reshape(-1, sides + 1, 3) for each in (rings, churn))
    x, y, z = np.moveaxis(points / width, -1, 0)
    flow = np.stack([x + y, -0.6 * z, np.ones_like(z)], axis=-1)
    is_within = np.arange(1, len(points))[:, None] % count > 0
    mesh = Mesh.sheet(points, WHITE_WATER, keep=is_within, **{FLOW: flow, CHURN: churn})
    return mesh.with_values(smooth=~mesh.smooth)
