"""A river's water as a mesh: a strip whose edges lie under the banks."""

import numpy as np

from ..core import palette
from ..core.arrays import Floats, smoothstep
from ..core.mesh import Mesh
from .falls import FALLING, white_water
from .heightfield import Heightfield
from .lines import blurred
from .river import DEPTH, LaidRiver
from .waters import Waters

# Vectors on the points, for the material.
FLOW = "flow"  # widths across, widths downstream (fewer where it is swift), and 1 on a fall
CHURN = "churn"  # the shares of white water, of shallows, and of current

_ACROSS = np.linspace(-1, 1, 13)
_CAP = np.linspace(0, np.pi / 2, 7)[1:]  # angles round an end
_UNDER_BANK = 0.8  # quads of the ground
# In river widths. Surfaces that overlap, as in a bend or at a mouth, cross and never coincide.
_CROWN, _LIFT = 0.002, 0.003


def river_water(river: LaidRiver, ground: Heightfield, waters: Waters) -> Mesh:
    """The surface, and a wall down from its rim, which is the cut face at the ground's edge."""
    width, count, step = river.width, len(river.points), river.step
    rows = np.pad(np.arange(count), len(_CAP), "edge")
    angles = np.concatenate([-_CAP[::-1], np.zeros(count), _CAP])
    radii = river.widths[rows] / 2 + _UNDER_BANK * ground.cell.max()
    ahead, aside = radii * np.sin(angles), (radii * np.cos(angles))[:, None] * _ACROSS
    middles = river.points[rows, :2] + ahead[:, None] * river.tangents[rows]
    xy = middles[:, None] - aside[..., None] * river.lefts[rows, None]
    inside = ground.half - _CROWN * width
    xy, out = np.clip(xy, -inside, inside), np.hypot(aside, ahead[:, None]) / radii[:, None]

    levels = river.points[:, 2]
    slopes, white = -np.gradient(levels, step), white_water(levels, step, width)
    own, other = _merging(river, ground, waters, xy)
    own = np.maximum(own, smoothstep(white, 0.05, 0.3))[rows, None]
    z = levels[rows, None] + width * (_LIFT - _CROWN * out**2)
    z += (np.minimum(other, z) - 3 * _LIFT * width - z) * smoothstep(own, 0.25, 0.0)

    paces = np.hypot(1, slopes) / (1 + 2.5 * smoothstep(slopes, 0, 2 * FALLING))
    downstream = (np.cumsum(paces) * step)[rows] + ahead
    steep = smoothstep(slopes, FALLING / 2, FALLING * 1.5)[rows, None]
    shallow = np.clip(1 - (z - ground.height_at(xy)) / (DEPTH * width), 0, 1.3)
    froth = white[rows, None] * np.maximum(smoothstep(out, 1, 0.35), steep)
    current = own * smoothstep(river.widths / width, 3.4, 1.6)[rows, None]
    flow = _stacked(aside / width, downstream[:, None] / width, steep)
    churn = _stacked(froth, shallow, current)

    (
        points,
        flow,
        churn,
    ) = (
        np.pad(each, ((1, 1), (1, 1), (0, 0)), "edge") for each in (np.dstack([xy, z]), flow, churn)
    )
    is_rim = np.pad(np.zeros(z.shape, bool), 1, constant_values=True)
    bottoms = np.minimum(
        ground.height_at(points[is_rim, :2]), points[is_rim, 2] - 1.2 * DEPTH * width
    )
    points[is_rim, 2] = np.maximum(bottoms, ground.heights.min())
    is_shown = np.pad(own[:, 0] > 0.01, 1, "edge")
    is_white = np.minimum(flow[1:, 1:, 2], flow[:-1, 1:, 2]) > 0.5
    paints = np.where(is_white, palette.FOAM, palette.WATER)
    values = {FLOW: flow, CHURN: churn}
    return Mesh.sheet(points, paints, keep=(is_shown[1:] | is_shown[:-1])[:, None], **values)


def _merging(
    river: LaidRiver, ground: Heightfield, waters: Waters, xy: Floats
) -> tuple[Floats, Floats]:
    """A share for each point that fades to 0 in a lake or an outlet, and that water's heights."""
    plan, levels = river.points[:, :2], river.points[:, 2]
    is_merged, other = np.zeros(len(plan), bool), np.full(xy.shape[:2], np.inf)
    if waters.level is not None:
        reach = (river.widths / 2 + 1.5 * ground.cell.max())[:, None] * river.lefts
        is_open = np.minimum(*ground.height_at(plan + np.array([reach, -reach]))) < waters.level
        is_merged = is_open & (levels <= waters.level)
    if river.outlet >= 0:
        outlet = waters.rivers[river.outlet]
        rows, distances = outlet.nearest(plan, outlet.widths.max())
        is_merged |= (distances < 0.6 * outlet.widths[rows]) & (
            levels <= levels[-1] + 0.05 * river.width
        )
        rows, _ = outlet.nearest(xy.reshape(-1, 2), outlet.widths.max() + river.width)
        other = outlet.points[rows, 2].reshape(other.shape)
    own = blurred(1.0 - is_merged, 0.3 * river.width / river.step, closed=False)
    return np.clip(own, 0, 1), other


def _stacked(*values: Floats) -> Floats:
    return np.dstack(np.broadcast_arrays(*values))
