"""A river's water as a mesh: a strip whose edges lie under the banks."""

from typing import NamedTuple

import numpy as np

from ...core import palette
from ...core.arrays import Floats, Ints, smoothstep
from ...core.mesh import Mesh
from ..heightfield import Heightfield
from ..paths.lines import blurred, widened
from .channels import PoolArea, pool_areas
from .falls import FALLING, white_water
from .river import DEPTH, LaidRiver
from .waters import Waters

# Vectors on the points, for the material.
FLOW = "flow"  # widths across, widths downstream (fewer where it is swift), and 1 on a fall
CHURN = "churn"  # the shares of white water, of shallows, and of current

_ACROSS = np.linspace(-1, 1, 13)
_CAP = np.linspace(0, np.pi / 2, 7)[1:]  # angles round an end
_SWIFT = 1.3  # how much faster water falls than it flows
_UNSEEN = 0.01  # the share of its own water at which a river's surface ends
_UNDER_BANK = 0.8  # quads of the ground
# In river widths. Surfaces that overlap, as in a bend or at a mouth, cross and never coincide.
_CROWN, _LIFT, _DIP = 0.002, 0.003, 0.03


class _Strip(NamedTuple):
    """The points of a river's surface from above, in a rows of b. Both ends are round."""

    rows: Ints  # (a, 1), the river's point for each row
    xy: Floats  # (a, b, 2)
    aside: Floats  # (a, b), to the right of that point
    ahead: Floats  # (a, 1), downstream of it
    outness: Floats  # (a, b), 0 on the center line and 1 at the rim


def river_water(river: LaidRiver, ground: Heightfield, waters: Waters) -> Mesh:
    pools = (_pool(area, ground, river.width) for area in pool_areas(ground, river))
    return Mesh.join([_stream(river, ground, waters), *pools])


def _pool(area: PoolArea, ground: Heightfield, width: float) -> Mesh:
    """Still water on the ground's quads. Its edge lies under the shore, or dips under a river."""
    (rows, columns), level, is_wet, _ = area
    z = np.where(is_wet, level, np.minimum(level, ground.heights[rows, columns]))
    points = np.dstack([*np.meshgrid(ground.xs[columns], ground.ys[rows]), z])
    keep = is_wet[1:, 1:] | is_wet[1:, :-1] | is_wet[:-1, 1:] | is_wet[:-1, :-1]
    vectors = {FLOW: points * (1, 1, 0) / width, CHURN: np.zeros_like(points)}
    return Mesh.sheet(points, palette.WATER, keep=keep, **vectors)


def _stream(river: LaidRiver, ground: Heightfield, waters: Waters) -> Mesh:
    """The surface, and a wall down from its rim, which is the cut face at the ground's edge."""
    rows, xy, aside, ahead, outness = _strip(river, ground)
    width, levels, slopes = river.width, river.points[:, 2], river.slopes
    steep = smoothstep(slopes, FALLING / 2, FALLING * 1.5)[rows]
    white = white_water(levels, river.step, width)[rows]
    white = white * np.maximum(smoothstep(outness, 1, 0.35), steep)
    # Where it merges with other water, it loses its current and then sinks under that water.
    own = np.maximum(_unmerged(river, ground, waters)[rows], smoothstep(white, 0, 0.35))
    z = levels[rows] + width * (_LIFT - _CROWN * outness**2)
    sunk = np.minimum(z, _outlet_heights(river, waters, xy)) - 2 * _LIFT * width
    z += (sunk - z) * smoothstep(own, 0.1, 0.0)

    paces = np.hypot(1, slopes) / (1 + _SWIFT * smoothstep(slopes, 0, 2 * FALLING))
    downstream = np.cumsum(paces * river.step)[rows] + ahead
    depths = (z - ground.height_at(xy)) / (DEPTH * width)
    # A rim that no bank covers, as at a tributary's mouth, dips under the other water.
    bare = smoothstep(outness, 0.8, 1) * smoothstep(depths, 0, 0.3)
    z -= bare * _DIP * width
    z = np.where(own > _UNSEEN, z, np.minimum(z, ground.height_at(xy)))
    current = own * (1 - bare) * smoothstep(river.widths / width, 3.4, 1.6)[rows]
    vectors = {
        FLOW: _with_rim(aside / width, downstream / width, steep),
        CHURN: _with_rim(white, np.clip(1 - depths, 0, 1.3), current),
    }
    points, is_rim = (
        _with_rim(xy[..., 0], xy[..., 1], z),
        np.pad(np.zeros(z.shape, bool), 1, constant_values=True),
    )
    rim = points[is_rim]
    bottoms = np.minimum(ground.height_at(rim[:, :2]), rim[:, 2] - 1.2 * DEPTH * width)
    points[is_rim, 2] = np.maximum(bottoms, ground.heights.min())
    is_shown, is_white = (
        np.pad(each.any(axis=1), 1, "edge") for each in (own > _UNSEEN, steep > 0.5)
    )
    paints = np.where(is_white[1:] & is_white[:-1], palette.FOAM, palette.WATER)[:, None]
    return Mesh.sheet(points, paints, keep=(is_shown[1:] | is_shown[:-1])[:, None], **vectors)


def _strip(river: LaidRiver, ground: Heightfield) -> _Strip:
    count = len(river.points)
    rows = np.pad(np.arange(count), len(_CAP), "edge")[:, None]
    angles = np.concatenate([-_CAP[::-1], np.zeros(count), _CAP])[:, None]
    radii = river.widths[rows] / 2 + _UNDER_BANK * ground.cell.max()
    ahead, aside = radii * np.sin(angles), radii * np.cos(angles) * _ACROSS
    xy = river.points[rows, :2] + ahead[..., None] * river.tangents[rows]
    xy = xy - aside[..., None] * river.lefts[rows]
    inside = ground.half - _CROWN * river.width  # behind the side of the block
    return _Strip(rows, np.clip(xy, -inside, inside), aside, ahead, np.hypot(aside, ahead) / radii)


def _unmerged(river: LaidRiver, ground: Heightfield, waters: Waters) -> Floats:
    """A share for each of a river's points, which fades to 0 in a pool, a lake or its outlet."""
    plan, levels = river.points[:, :2], river.points[:, 2]
    across = (river.widths / 2)[:, None] * river.lefts
    is_open = np.any([river.pool_at(plan + side * across) < 0 for side in (-1, 0, 1)], axis=0)
    is_merged = ~widened(is_open, round(0.3 * river.width / river.step), closed=False)
    if waters.level is not None:
        reach = (river.widths / 2 + 1.5 * ground.cell.max())[:, None] * river.lefts
        lowest = ground.height_at(plan + np.array([reach, -reach])).min(axis=0)
        is_merged |= (lowest < waters.level) & ~river.banked
        is_merged[-1] |= not river.banked[-1] and ground.holds(plan[-1], river.step)
    if river.outlet >= 0:
        _, is_in_outlet = waters.rivers[river.outlet].reaches(plan, 0.2 * river.width)
        is_merged |= is_in_outlet & (levels <= levels[-1] + DEPTH * river.width)
    return np.clip(blurred(1.0 - is_merged, 0.3 * river.width / river.step, closed=False), 0, 1)


def _outlet_heights(river: LaidRiver, waters: Waters, xy: Floats) -> Floats:
    """The heights of a river's outlet beside (a, b, 2) places. They are infinite if it has none."""
    if river.outlet < 0:
        return np.full(xy.shape[:2], np.inf)
    outlet = waters.rivers[river.outlet]
    rows, distances = outlet.nearest(xy.reshape(-1, 2), reach := outlet.widths.max() + river.width)
    return np.where(distances < reach, outlet.points[rows, 2], np.inf).reshape(xy.shape[:2])


def _with_rim(*values: Floats) -> Floats:
    """Three values for each point of a strip, with its outermost points repeated all round."""
    return np.pad(np.dstack(np.broadcast_arrays(*values)), ((1, 1), (1, 1), (0, 0)), "edge")
