"""The ray march, on arrays. shaders/glsl/cloud_march.frag does the same on the GPU.

The viewer stands in a clearing under a layer of cloud that curves down behind the horizon. A ray
gathers the light of three suns, to its left, to its right and above it, from which the sky mixes
the light of any hour. So one picture serves a whole day, and may turn with the wind.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, normalized
from ..core.steps import Steps, stepwise
from .volume import FLOOR, THICKNESS, TILE, VOXELS_PER_UNIT, cloud_volume

MOST_STEPS = 96
OPAQUE = 0.03  # a ray ends when less than this gets through
CLEARING_SLOPE = 0.5  # how fast clouds shrink towards the viewer
CLEARING_RIM = 3.2  # nothing is left of them this far inside
SUN_STEP = 0.16  # the first step towards a sun; each is twice the last
SUN_STEPS = 3
SUN_RAMP = 1.6  # density per unit of depth, as the suns see it
SUN_EXTINCTION = 4.0
SUN_RISE, SUN_LEAN = 0.55, 0.2  # how far the side suns stand up, and all three towards the viewer
DISTANT_LIGHT = 0.6  # what the air makes of the light of the farthest clouds

_RAYS_AT_ONCE = 16_384  # few enough to stay in the processor's cache


class CloudLayer(NamedTuple):
    """The numbers that a march needs, in cloud units."""

    base: float  # the height of the clouds above the viewer
    droop: float  # how far the layer sinks per squared distance
    clearing: float  # its radius
    far: float
    edge: float  # the depth over which a cloud thickens
    stride: float  # the shortest step
    extinction: float


@dataclass(frozen=True)
class Clouds:
    coverage: float = 0.4
    height: float = 0.35
    size: float = 1.0
    softness: float = 0.15
    seed: int = 0

    def volume(self) -> Floats:
        return cloud_volume(self.coverage, self.seed)

    def layer(self) -> CloudLayer:
        base = (FLOOR + 6 * self.height) / self.size
        far = 38 / self.size
        edge = 0.07 + 0.3 * self.softness
        droop = (base + THICKNESS / 2) / far**2
        clearing = 18 * (1 - self.coverage) / self.size
        return CloudLayer(base, droop, clearing, far, edge, 0.03 + edge / 2, 1.5 / edge)


def panorama_rays(width: int, height: int) -> Floats:
    """(height, width, 3) directions above the horizon. A row's height is its direction's z."""
    around = ((np.arange(width) + 0.5) / width - 0.5) * 2 * np.pi
    up = (np.arange(height)[:, None] + 0.5) / height
    level = np.sqrt(1 - up**2)
    return np.stack(np.broadcast_arrays(np.cos(around) * level, np.sin(around) * level, up), -1)


@stepwise
def march(clouds: Clouds, rays: Floats) -> Steps[Floats]:
    """The (..., 4) result of (..., 3) unit rays: each sun's light times opacity, and opacity."""
    flat = rays.reshape(-1, 3).astype(np.float32)
    seen = np.zeros((len(flat), 4), np.float32)
    field = _DepthField(clouds)
    for first in range(0, len(flat), _RAYS_AT_ONCE):
        yield first / len(flat)
        batch = slice(first, first + _RAYS_AT_ONCE)
        seen[batch] = _march(field, np.ascontiguousarray(flat[batch].T)).T
    return seen.reshape(*rays.shape[:-1], 4)


class _DepthField:
    def __init__(self, clouds: Clouds) -> None:
        self.layer = clouds.layer()
        volume = clouds.volume()
        self._voxels = volume.ravel()
        self._row, self._slab = volume.shape[2], volume[0].size

    def depth(self, points: Floats) -> Floats:
        """How deep each of (3, n) points lies in a cloud."""
        layer, (x, y, z) = self.layer, points
        spread = x * x + y * y
        level = z + spread * layer.droop + (FLOOR - layer.base)
        inside = np.clip(level, 0, THICKNESS - 1e-3)
        shrunk = np.maximum(layer.clearing - np.sqrt(spread), 0) * CLEARING_SLOPE
        return self._trilinear(x, y, inside) - shrunk - np.abs(level - inside)

    def _trilinear(self, x: Floats, y: Floats, z: Floats) -> Floats:
        place = np.stack([x, y, z]) * VOXELS_PER_UNIT
        low = np.floor(place)
        across, along, up = place - low
        side = TILE * VOXELS_PER_UNIT
        low[:2] -= np.floor((low[:2] + 0.5) / side) * side
        first = (low[0] + low[1] * self._row + low[2] * self._slab).astype(np.intp)

        def blend(start: Floats, end: Floats, share: Floats) -> Floats:
            return start + (end - start) * share

        def edge(offset: int) -> Floats:
            start, end = (self._voxels[offset + k :].take(first) for k in (0, 1))
            return blend(start, end, across)

        under, over = (blend(edge(at), edge(at + self._row), along) for at in (0, self._slab))
        return blend(under, over, up)


def _march(field: _DepthField, rays: Floats) -> Floats:
    """The (4, n) result of (3, n) rays. `active` numbers the rays that have not ended."""
    layer = field.layer
    seen = np.zeros((4, rays.shape[1]), np.float32)
    level = np.maximum(np.hypot(rays[0], rays[1]), 1e-4)
    suns = _suns(rays, level)
    enters, leaves = (_distance_to_height(layer, rays[2], level, z) for z in (0, THICKNESS))
    start = np.maximum(enters, (layer.clearing - CLEARING_RIM) / level)
    end = np.minimum(leaves, layer.far)
    active = np.flatnonzero((start < end) & (rays[2] > 0))
    at = start[active]
    for _ in range(MOST_STEPS):
        if not len(active):
            break
        points = rays.take(active, axis=1) * at
        depth = field.depth(points)
        if len(hit := np.flatnonzero(depth > -layer.edge)):
            ray = active[hit]
            density = np.minimum(depth[hit] / layer.edge + 1, 1)
            absorbed = (1 - seen[3, ray]) * (1 - np.exp(-density * layer.extinction * layer.stride))
            light = _sunlight(field, points.take(hit, axis=1), suns.take(ray, axis=2))
            light += (DISTANT_LIGHT - light) * np.square(at[hit] / layer.far)
            seen[:3, ray] += light * absorbed
            seen[3, ray] += absorbed
        at = at + np.maximum(-depth - layer.edge, 0) + layer.stride
        alive = (at < end[active]) & (seen[3, active] < 1 - OPAQUE)
        active, at = active[alive], at[alive]
    return seen / np.maximum(seen[3], 1 - OPAQUE)


def _distance_to_height(layer: CloudLayer, up: Floats, level: Floats, height: float) -> Floats:
    """How far rays go before they are this high in the volume."""
    climb = max(layer.base - FLOOR + height, 1e-4)
    return 2 * climb / (up + np.sqrt(up * up + 4 * layer.droop * climb * level * level))


def _suns(rays: Floats, level: Floats) -> Floats:
    """(3, 3, n) directions to the suns, by axis, by sun (left, right, top) and by ray."""
    x, y = rays[:2] / level
    zero = np.zeros_like(x)
    right, up = np.stack([y, -x, zero]), np.stack([zero, zero, zero + 1])
    suns = np.stack([up * SUN_RISE - right, up * SUN_RISE + right, up]) - rays * SUN_LEAN
    return np.ascontiguousarray(normalized(suns.transpose(0, 2, 1)).transpose(2, 0, 1), np.float32)


def _sunlight(field: _DepthField, points: Floats, suns: Floats) -> Floats:
    """The (3, n) share of each sun's light that reaches the points, by Beer's law."""
    crossed = np.zeros(suns.shape[1:], np.float32)
    for step in (SUN_STEP * 2**k for k in range(SUN_STEPS)):
        depth = field.depth((points[:, None] + suns * (2 * step - SUN_STEP)).reshape(3, -1))
        crossed += np.clip((depth.reshape(3, -1) + SUN_STEP) * SUN_RAMP, 0, 1) * step
    return np.exp(-SUN_EXTINCTION * crossed)
