"""What lies along a river: sand on its banks, boulders at its falls, and reeds by calm water."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, smoothstep
from ...core.hashing import hash01
from ...core.instancing import PLACEMENT_WIDTH, place_copies, placements_at
from ...core.mesh import Mesh
from ...core.noise import perlin
from ...core.palette import LAWN, LEAVES, ROCK, WOOD
from ...core.sketch import Sketch
from ..land import Land
from ..paths.lines import blurred, widened
from ..paving.roadside import boulder
from ..rivers.channels import places_in, pool_areas, riverside
from ..rivers.falls import FALLING, white_water
from ..rivers.river import FREEBOARD, LaidRiver
from ..rivers.surface import RiverSurface
from ..rivers.water_mesh import unmerged
from ..splat import LayerPatch

_TRIES = 3
_MOST_PLACES = 3000  # on a river; a longer one's are spread more thinly


class _BankRule(NamedTuple):
    counts: Floats  # to expect at each point of the river, up to `_TRIES`
    reach: tuple[float, float]  # from its middle, where 1 is the water's edge
    size: tuple[float, float]  # in its widths
    steepest: float = 0.8  # ground, as rise over run


def bank_patches(river: LaidRiver, land: Land) -> Iterator[LayerPatch]:
    """Grass to the water's edge, but for bars of sand, and rock beside falls."""
    ground, width, cell = land.ground, river.width, float(land.ground.cell.max())
    for window, level, is_wet, is_shore in pool_areas(ground, river):
        low = smoothstep(ground.heights[window] - level, FREEBOARD * width, 0)
        is_beach = (is_wet | is_shore) & (ground.slopes[window] < 0.8)
        yield LayerPatch("sand", (low * is_beach).astype(np.float32), window)
    window, rows, beyond = riverside(ground, river, width + 2 * cell)
    is_near = np.isfinite(beyond)
    xy = places_in(ground, window)[is_near]
    rows, beyond, slopes = rows[is_near], beyond[is_near], ground.slopes[window][is_near]
    is_rocky = widened(river.slopes > FALLING, round(0.5 * width / river.step), closed=False)
    rocky = blurred(is_rocky.astype(float), 0.2 * width / river.step, closed=False)[rows]
    rocky = np.clip(np.maximum(rocky, smoothstep(slopes, 0.8, 1.1)), 0, 1)
    bars = river.bars_at(xy, rows)

    def within(reach: Floats | float) -> Floats:
        # Straight across a whole quad, so that the border does not show the ground's vertices.
        return np.clip(0.5 + (reach - beyond) / (3 * cell), 0, 1)

    # At the level of the lakes, their beach would line the river.
    turf = ~river.banked[rows] * unmerged(river, ground, land.waters)[rows] * (slopes < 0.8)
    beach = np.interp(bars, (0, 0.2, 1), (-1.5 * cell, 0, 0.2 * width))
    parts = {
        "grass": turf * within(0.6 * width),
        "sand": within(beach) * (1 - rocky),
        "rock": within(0.12 * width) * rocky,
    }
    for layer, part in parts.items():
        shares = np.zeros(is_near.shape, np.float32)
        shares[is_near] = part
        yield LayerPatch(layer, shares, window)


def bank_models(river: LaidRiver, land: Land) -> Iterator[Mesh]:
    """A river's boulders and reeds."""
    levels, width = river.points[:, 2], river.width
    white, patches = white_water(levels, river.step, width), _patches(river.points[:, :2], width)
    is_spring = np.arange(len(levels)) < 0.4 * width / river.step
    is_spring &= river.widths[0] < 0.8 * width
    stones = {
        "falls": _BankRule(0.4 * (white > 0.5), (0.95, 1.35), (0.05, 0.17), 1.5),
        "spring": _BankRule(2.5 * is_spring, (0.8, 1.4), (0.08, 0.2), 1.5),
        "stream": _BankRule(0.015 + 0.15 * white * (white < 0.7), (0.3, 0.9), (0.12, 0.19)),
        "bank": _BankRule(0.45 * (patches < -0.2), (0.92, 1.4), (0.025, 0.11)),
    }
    for name, rule in stones.items():
        yield place_copies(boulder(), _placements(river, land, name, rule))
    reeds = _BankRule(1.4 * (patches > 0.22) * (white < 0.05), (0.84, 1.12), (0.14, 0.24))
    yield place_copies(_reeds(), _placements(river, land, "reeds", reeds))
    yield place_copies(_crag(), _fall_rocks(river, land))


def _fall_rocks(river: LaidRiver, land: Land) -> Floats:
    """The placements of rocks that part each lip, flank it, and jut from a high face."""
    surface, rows = RiverSurface(river), [np.zeros((0, PLACEMENT_WIDTH))]
    for fall in surface.falls:
        keys = np.arange(4 + min(int(1.5 * fall.drop), 40))
        place, size, turn, down = (hash01(draw, "fall", fall.key * 64 + keys) for draw in range(4))
        # Two at the ends of the lip, two in it, and the rest down the sides of the face.
        parts_lip, is_on_face = keys // 2 == 1, keys >= 4
        across = np.where(parts_lip, 0.04 + 0.24 * place, 0.42 + 0.08 * place - 0.03 * is_on_face)
        across *= np.where((keys + fall.key) % 2, 1, -1)
        shares = is_on_face * (keys - 3.6 + 0.6 * down) / (len(keys) - 3.5)
        stations = fall.lip + shares * (fall.foot - fall.lip) - 0.5 * parts_lip
        widths = surface.at(river.widths, stations)
        places = surface.points(stations, across * widths)
        sizes = np.where(parts_lip, 0.06 + 0.06 * size, 0.11 + 0.09 * size) * widths
        sizes *= np.interp(fall.drop, (0.15, 0.7), (0.72, 1))
        heights = sizes * np.interp(fall.drop, (0.1, 0.6), (0.9, 1.35))
        places[:, 2] -= heights * 0.3 * down
        placements = placements_at(places, turn * 7, sizes)
        placements[:, -1] = heights
        is_kept = _is_free(places[:, :2], land, river.width) & (~parts_lip | (down < 0.65))
        rows.append(placements[is_kept])
    return np.concatenate(rows)


def _crag() -> Mesh:
    """A boulder that is as deep as it is high, so that it needs no ground under it."""
    sketch = Sketch()
    profile = [(0.5, -2.1), (1.3, -1.1), (1.12, 0), (0.78, 0.62), (0.36, 0.9)]
    sketch.lathe(profile, [ROCK - 1, ROCK, ROCK + 1, ROCK + 2], sides=7)
    lump = sketch.model()
    dents = hash01(0, "crag", np.arange(lump.points.size)).reshape(-1, 3) - 0.5
    return lump.at(lump.points + dents * (0.35, 0.35, 0.16))


def _patches(xy: Floats, width: float) -> Floats:
    """A noise that is high where reeds grow, and low where the bank is stony."""
    return perlin(xy / width / 1.7, seed=3)


def _placements(river: LaidRiver, land: Land, name: str, rule: _BankRule) -> Floats:
    count, width = len(river.points), river.width
    chances = rule.counts.repeat(_TRIES) / _TRIES * min(1, _MOST_PLACES / count)
    keys = np.flatnonzero(hash01(0, name, np.arange(len(chances))) < chances)
    out, size, turn, ahead, side = (hash01(draw, name, keys) for draw in range(1, 6))
    middles, rows = river.points[keys // _TRIES, :2], keys // _TRIES
    sides = np.sign(perlin(middles / width / 2, seed=5) + side - 0.5)  # mostly one bank at a time
    aside = sides * np.interp(out, (0, 1), rule.reach) * river.widths[rows] / 2
    xy = middles + aside[:, None] * river.lefts[rows]
    xy += (ahead[:, None] - 0.7) * river.tangents[rows] * 0.4 * width
    sizes, heights = np.interp(size**2, (0, 1), rule.size) * width, land.ground.height_at(xy)
    stands = _is_free(xy, land, width) & (land.ground.slope_at(xy) < rule.steepest)
    stands &= heights + 0.5 * sizes > land.waters.surface_at(xy)
    return placements_at(np.column_stack([xy, heights]), turn * 2 * np.pi, sizes)[stands]


def _is_free(xy: Floats, land: Land, width: float) -> Bools:
    is_free = land.ground.holds(xy, 0.3 * width)
    for road in land.roads:
        clear = 0.8 * road.width + 0.25 * width
        is_free &= road.nearest(xy, clear)[1] > clear
    for clearing in land.clearings:
        is_free &= clearing.distances(xy) > 0
    return is_free


def _reeds() -> Mesh:
    """A clump of blades round two bulrushes, one unit high."""
    sketch = Sketch()
    for blade in range(9):
        out = np.array([np.cos(blade * 2.4), np.sin(blade * 2.4), 0])
        across, height = np.array([-out[1], out[0], 0]) * 0.035, 0.6 + blade * 0.37 % 0.4
        foot, tip = out * 0.1 - (0, 0, 0.1), out * (0.18 + blade % 3 * 0.09) + (0, 0, height)
        sketch.face([foot - across, foot + across, tip], (LAWN, LEAVES + 1, LAWN + 1)[blade % 3])
    for place, height in (((0.08, 0, 0), 1.0), ((-0.1, 0.07, 0), 0.82)):
        stem = Sketch()
        profile = [(0.01, 0), (0.008, 0.85), (0.03, 0.87), (0.03, 1.06), (0.004, 1.08)]
        stem.lathe(profile, [LAWN, WOOD, WOOD, WOOD], sides=4)
        model = stem.model()
        sketch.add(model.at(model.points * height + place))
    return sketch.model()
