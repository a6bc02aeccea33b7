"""Repeating images that stand for our computed materials in a level. Colors are in sRGB."""

from functools import cache, lru_cache

import numpy as np

from ....geometry.core.arrays import Floats, normalized, smoothstep
from ....geometry.core.palette import Color, srgb
from ....geometry.core.seamless import cells, waves
from ....geometry.terrain import splat, strata
from ....shaders import ground, marble
from ....shaders.rock import OCHRE, SEAM, SLATE, UNDERCUT

# The meters after which each repeats.
GRAIN_SIZE, TURF_SIZE, RIPPLE_SIZE = 15.0, 60.0, 14.0
ROCK_SIZE = (strata.PERIOD / 2, strata.PERIOD)
LEAVES_SIZE, MARBLE_SIZE = 3.0, 4.0
# An image can only darken a vertex color.
GRAIN_HEADROOM, LEAVES_HEADROOM, ROCK_HEADROOM = 1.11, 1.2, 1.6

_GAMMA = 2.2  # by which a multiplier of light becomes one of an sRGB color
_SHALLOWS, _SEABED = (0.55, 0.8, 0.72), (0.2, 0.5, 0.55)


@cache
def grain() -> Floats:
    """Grays for vertex colors: dabs as of a brush, and finer flecks for a walker's eye."""
    dabs, flecks = np.random.default_rng(0).uniform(-1, 1, (2, 40 * 40)).astype(np.float32)
    shades = (
        1 + dabs[cells(1024, 16, 16)] * 0.055 + np.tile(flecks[cells(256, 40, 40)], (4, 4)) / 20
    )
    return _grays(shades / GRAIN_HEADROOM)


def greens(patches: Floats) -> Floats:
    """The multipliers of turf's color, for values of the ground's soft noise."""
    lush = _mixed(ground.LUSH, (1, 1, 1), smoothstep(patches, *ground.LUSH_EDGE))
    return _mixed(lush, ground.SUNBURNT, smoothstep(patches, *ground.SUNBURNT_EDGE))


def turf(color: Color) -> Floats:
    """The grain on patches of three greens, where there are no vertex colors to hold those."""
    grays = np.tile(grain()[::2, ::2], (4, 4, 1)) * GRAIN_HEADROOM ** (1 / _GAMMA)
    tones = np.clip(waves(2048, 2.5, roughness=0.35) * 64 + 128, 0, 255).astype(np.uint8)
    return _tinted(color, greens(np.linspace(-0.17, 0.17, 256))).take(tones, axis=0) * grays


@cache
def leaves() -> Floats:
    """Grays for vertex colors: two layers of round leaves, each lighter towards its tip."""
    pixels, rng = 256, np.random.default_rng(2)
    along, shades = (np.arange(pixels) + 0.5) / pixels, np.full((pixels, pixels), 0.9)
    lattice: Floats = np.array(list(np.ndindex(8, 8)) * 2)
    for x, y in (lattice + rng.random(lattice.shape)) / 8:
        right, up = ((along - x + 0.5) % 1 - 0.5) * 8, ((along[:, None] - y + 0.5) % 1 - 0.5) * 8
        shade = 1.05 - 0.25 * smoothstep(up, -0.4, 0.4) + rng.random() * 0.15
        shades = np.where(np.hypot(right, up) < rng.uniform(0.3, 0.54), shade, shades)
    return _grays(shades / LEAVES_HEADROOM)


def birch_bark() -> Floats:
    """Grays for vertex colors: black spots, which a trunk's UVs stretch into dashes."""
    spots = smoothstep(waves(256, 6, roughness=0.2, seed=6), 0.75, 0.95)
    return _grays((1 - 0.92 * spots) / LEAVES_HEADROOM)


@lru_cache(maxsize=1)  # A terrain's ground, its sides and its cliffs ask in turn.
def rock(color: Color) -> Floats:
    """The beds of shaders/rock.py over one period, with their joints and flakes."""
    pixels, rng = len(grain()), np.random.default_rng(1)

    def tall(square: np.ndarray) -> np.ndarray:
        return np.tile(square, (2, 1))

    wear = tall(waves(pixels, 3, roughness=0.45, seed=7))
    levels = np.linspace(0, strata.PERIOD, 2 * pixels, endpoint=False)[:, None]
    beds, shares = np.divmod(strata.beds_at(levels + wear * 0.09).astype(np.float32), 1)
    beds = beds.astype(int) % len(strata.TOPS)
    along = np.arange(pixels) / pixels + np.roll(wear, 300, axis=0) * 0.005
    slabs, across = np.divmod((along + rng.random(len(strata.TOPS))[beds]) % 1 * 2, 1)
    tones, facings, gaps = rng.random((3, 2 * len(strata.TOPS)), np.float32) - 0.5
    slabs = 2 * beds + slabs.astype(int) % 2
    above = shares * np.take(strata.THICKNESSES, beds) + gaps[slabs] * 0.1
    flakes = rng.random(26 * 5, np.float32)[tall(cells(pixels, 26, 5, seed=1))]
    shades = SEAM + (1 - SEAM) * smoothstep(above, 0.08, 0.12)
    shades *= (UNDERCUT + (1.04 - UNDERCUT) * smoothstep(shares, 0, 0.6)) * (0.92 + 0.16 * flakes)
    shades *= (1 + 0.15 * facings[slabs]) * (0.75 + 0.25 * smoothstep(across, 0.003, 0.007))
    shades *= 1 + np.tile(rng.random(1600)[cells(256, 40, 40)] - 0.5, (8, 4)) * 0.08
    tones = np.take(strata.TONES, beds) + 0.3 * tones[slabs] + 0.04 * wear
    tints = _tinted(color, _mixed(SLATE, OCHRE, np.linspace(0, 1, 256)))
    shades = shades.astype(np.float32)[..., None] ** (1 / _GAMMA)
    return np.minimum(tints.take((tones * 255).astype(int), axis=0, mode="clip") * shades, 1)


def shore(sand: Color, snow: Color) -> Floats:
    """A strip with a color for each altitude: seabed, foam, damp and dry sand, and then snow."""
    foam, damp = srgb(np.array(ground.FOAM[:3])), _tinted(sand, np.full(3, ground.DAMP))
    stops = {0.012: _SEABED, splat.WATERLINE - 0.004: _SHALLOWS, splat.WATERLINE: foam}
    stops |= {0.073: foam, 0.076: damp, 0.1: damp, 0.105: sand, 0.5: sand, 0.51: snow}
    altitudes = (np.arange(1024) + 0.5) / 1024
    row = [np.interp(altitudes, list(stops), each) for each in np.array(list(stops.values())).T]
    return np.tile(np.column_stack(row), (4, 1, 1))


def ripples() -> Floats:
    """A normal map of calm water, whose green points up the image."""
    heights = waves(256, 7, roughness=0.3, seed=2)
    slopes = [np.roll(heights, 1, axis) - np.roll(heights, -1, axis) for axis in (1, 0)]
    return normalized(np.dstack([*slopes, np.full_like(heights, 2.0)])) / 2 + 0.5


@cache
def veined_marble() -> Floats:
    """White stone with gray clouds, and veins where a noise passes through zero."""
    pixels = 1024
    rows, columns = np.ogrid[:pixels, :pixels]

    def noise(hills: float, seed: int) -> Floats:  # sheared, as the beds are tilted
        return waves(pixels, hills, roughness=0.5, seed=seed)[(rows + columns) % pixels, columns]

    clouds = smoothstep(noise(3, 3), -0.5, 2.6)
    color = _mixed(marble.WHITE, marble.CLOUD, clouds)
    color = _mixed(color, marble.OCHRE, smoothstep(np.abs(noise(3, 4)), 0.09, 0) * 0.45)
    veins = smoothstep(np.abs(noise(2, 5)), 0.24, 0) * (clouds * 0.45 + 0.2)
    return srgb(_mixed(color, marble.VEIN, veins)).astype(np.float32)


def _mixed(first: Floats | tuple[float, ...], second: tuple[float, ...], share: Floats) -> Floats:
    start = np.asarray(first)[..., :3]
    return start + (second[:3] - start) * share[..., None]


def _tinted(color: Color, tints: Floats) -> Floats:
    return np.minimum(np.array(color) * tints ** (1 / _GAMMA), 1).astype(np.float32)


def _grays(shades: Floats) -> Floats:
    return np.broadcast_to(srgb(shades).astype(np.float32)[..., None], (*shades.shape, 3))
