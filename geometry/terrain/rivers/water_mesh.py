"""A river's water as a mesh: a strip whose edges lie under the banks."""

from typing import NamedTuple

import numpy as np

from ...core import palette
from ...core.arrays import Floats, smoothstep
from ...core.mesh import Mesh
from ..heightfield import Heightfield
from ..paths.lines import blurred, widened
from .channels import PoolArea, pool_areas
from .falls import FALLING, white_water
from .foam import CHURN, FALLING_WATER, FLOW, foam_of
from .river import DEPTH, LaidRiver
from .surface import RiverSurface
from .waters import Waters

_ACROSS = np.linspace(-1, 1, 19)
_CAP = np.linspace(0, np.pi / 2, 7)[1:]  # angles round an end
_SWIFT = 1.3  # how much faster water falls than it flows
_UNSEEN = 0.01  # the share of its own water at which a river's surface ends
_UNDER_BANK = 0.8  # quads of the ground
# In river widths. Surfaces that overlap, as in a bend or at a mouth, cross and never coincide.
_CROWN, _LIFT, _DIP = 0.002, 0.003, 0.03


class _Strip(NamedTuple):
    """The points of a river's surface, in a rows of b. Both ends are round."""

    stations: Floats  # (a, 1)
    points: Floats  # (a, b, 3)
    aside: Floats  # (a, b), to the right of the station
    ahead: Floats  # (a, 1), downstream of it
    outness: Floats  # (a, b), 0 on the center line and 1 at the rim


def river_water(river: LaidRiver, ground: Heightfield, waters: Waters) -> Mesh:
    surface = RiverSurface(river)
    pools = (_pool(area, ground, river.width) for area in pool_areas(ground, river))
    return Mesh.join([_stream(surface, ground, waters), *foam_of(surface), *pools])


def _pool(area: PoolArea, ground: Heightfield, width: float) -> Mesh:
    """Still water on the ground's quads. Its edge lies under the shore, or dips under a river."""
    (rows, columns), level, is_wet, _ = area
    z = np.where(is_wet, level, np.minimum(level, ground.heights[rows, columns]))
    points = np.dstack([*np.meshgrid(ground.xs[columns], ground.ys[rows]), z])
    keep = is_wet[1:, 1:] | is_wet[1:, :-1] | is_wet[:-1, 1:] | is_wet[:-1, :-1]
    vectors = {FLOW: points * (1, 1, 0) / width, CHURN: np.zeros_like(points)}
    return Mesh.sheet(points, palette.WATER, keep=keep, **vectors)


def _stream(surface: RiverSurface, ground: Heightfield, waters: Waters) -> Mesh:
    """The surface, and a wall down from its rim, which is the cut face at the ground's edge."""
    river, (stations, points, aside, ahead, outness) = surface.river, _strip(surface, ground)
    width, slopes, xy = river.width, river.slopes, points[..., :2]
    steep = surface.at(smoothstep(slopes, FALLING / 2, FALLING * 1.5), stations)
    white = surface.at(_whiteness(surface), stations)
    white = white * np.maximum(smoothstep(outness, 1, 0.35), steep)
    # Where it merges with other water, it loses its current and then sinks under that water.
    own = surface.at(unmerged(river, ground, waters), stations)
    own = np.maximum(own, np.maximum(smoothstep(white, 0, 0.35), steep))
    z = points[..., 2] + width * (_LIFT - _CROWN * outness**2)
    sunk = np.minimum(z, _outlet_heights(river, waters, xy)) - 2 * _LIFT * width
    z += (sunk - z) * smoothstep(own, 0.1, 0.0)

    paces = np.hypot(1, slopes) / (1 + _SWIFT * smoothstep(slopes, 0, 2 * FALLING))
    downstream = surface.at(np.cumsum(paces * river.step), stations) + ahead
    depths = (z - ground.height_at(xy)) / (DEPTH * width)
    # A rim that no bank covers, as at a tributary's mouth, dips under the other water.
    bare = smoothstep(outness, 0.8, 1) * smoothstep(depths, 0, 0.3)
    z -= bare * _DIP * width
    z = np.where(own > _UNSEEN, z, np.minimum(z, ground.height_at(xy)))
    current = own * (1 - bare) * smoothstep(surface.at(river.widths, stations) / width, 3.4, 1.6)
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
    is_shown = np.pad((own > _UNSEEN).any(axis=1), 1, "edge")
    keep = (is_shown[1:] | is_shown[:-1])[:, None]
    paints = np.where(
        np.pad(steep[1:] + steep[:-1], ((1, 1), (0, 0))) > 1, FALLING_WATER, palette.WATER
    )
    return Mesh.sheet(points, paints, keep=keep, **vectors)


def _strip(surface: RiverSurface, ground: Heightfield) -> _Strip:
    river, along = surface.river, surface.stations()
    stations = np.pad(along, len(_CAP), "edge")[:, None]
    angles = np.concatenate([-_CAP[::-1], 0 * along, _CAP])[:, None]
    radii = surface.at(river.widths, stations) / 2 + _UNDER_BANK * ground.cell.max()
    ahead, aside = radii * np.sin(angles), radii * np.cos(angles) * _ACROSS
    points = surface.points(stations, aside)
    xy = points[..., :2] + ahead[..., None] * surface.at(river.tangents, stations)
    inside = ground.half - _CROWN * river.width  # behind the side of the block
    points[..., :2] = np.clip(xy, -inside, inside)
    return _Strip(stations, points, aside, ahead, np.hypot(aside, ahead) / radii)


def _whiteness(surface: RiverSurface) -> Floats:
    """The share of foam at each of a river's points, which grows down a fall."""
    river = surface.river
    shares = white_water(river.points[:, 2], river.step, river.width)
    for lip, foot, _, _ in surface.falls:
        fallen = np.arange(foot - lip + 1)
        shares[lip:foot] = np.interp(fallen / min(foot - lip, 8), (0, 1), (0.15, 0.55))[:-1]
    return shares


def unmerged(river: LaidRiver, ground: Heightfield, waters: Waters) -> Floats:
    """A share for each of a river's points, which fades to 0 in a pool, a lake or its outlet."""
    plan, levels = river.points[:, :2], river.points[:, 2]
    across = (river.widths / 2)[:, None] * river.lefts
    is_open = np.any([river.pool_at(plan + side * across) < 0 for side in (-1, 0, 1)], axis=0)
    is_merged = ~widened(is_open, round(0.3 * river.width / river.step), closed=False)
    if waters.level is not None:
        reach = (river.widths / 2 + 1.5 * ground.cell.max())[:, None] * river.lefts
        lowest = ground.height_at(plan + np.array([reach, -reach])).min(axis=0)
        is_in_lake = (lowest < waters.level) & ~river.banked
        is_in_lake[-1] |= not river.banked[-1] and ground.holds(plan[-1], river.step)
        # Once it has run into a lake, no strait between islands brings its current back.
        has_entered = np.logical_or.accumulate(is_in_lake & np.logical_or.accumulate(~is_in_lake))
        is_merged |= is_in_lake | (has_entered & ~river.banked)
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
