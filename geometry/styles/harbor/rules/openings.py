"""Doors and windows. They keep off color seams, and line up from storey to storey."""

import numpy as np

from ....core.arrays import Bools, Floats, Ints, lengths, normalized
from ....town.cases import EAVE
from ....town.placement import KIND, NOTHING, WIND, PlacementContext, pick
from ....town.site import WHITE
from ..props.walls import RECESS

_DOOR_CHANCE = 0.9
_BALCONY_CHANCE = 0.13
_CLOCK_CHANCE = 0.5
_CLOCK_STOREYS = 3
_UNCUT = RECESS + 0.002  # how far out a window stands where no hole can be cut for it
_BEND = 0.3  # as a facet's pinch
_IN_LINE = 0.97  # the cosine of the angle within which two fronts are the halves of a gable end
_ATTIC_HEIGHT = EAVE + 0.06
_SMALLEST_ATTIC_GABLE = 0.62

_DOORS = {"door": 0.45, "door with lantern": 0.37, "shop door": 0.18}
_WINDOWS = {"window": 0.3, "shuttered window": 0.45, "arched window": 0.25}


def place_openings(spots: PlacementContext) -> None:
    site, fronts = spots.site, spots.fronts
    rank = site.hash01("front", fronts.vertex, fronts.slot)
    # Round a tower they alternate instead, so that no side of it is blank.
    in_turn = (fronts.slot + fronts.layer) % 2
    rank = np.where(site.tower[fronts.vertex, fronts.layer], (rank + in_turn) / 2, rank)
    doors = _place_doors(spots, rank)
    rank[doors] += 1
    # An arch springs from just above the middle of the wall.
    free = fronts.fits(KIND["slit window"]) & ~fronts.either(site.filled, 1)
    free[doors] = True
    beside = spots.fronts_beside
    paired = (beside != NOTHING) & ((fronts.normal[beside] * fronts.normal).sum(axis=-1) > _IN_LINE)
    rivals = (beside != NOTHING) & ~paired
    chosen = np.zeros_like(free)
    # The best of each wall first, and then the best of what is not next to those.
    for _ in range(2):
        chosen |= free & ~(rivals & free[beside] & (rank[beside] > rank)).any(axis=0)
        free &= ~(rivals & chosen[beside]).any(axis=0)
    chosen[doors] = False
    _place_windows(spots, chosen, paired.any(axis=0)[chosen])
    _place_nook_windows(spots)
    _place_attic_windows(spots)


def _place_doors(spots: PlacementContext, rank: Floats) -> Ints:
    site, fronts = spots.site, spots.fronts
    walkable = fronts.both(site.flat, -1) & site.filled[fronts.vertex, fronts.layer - 1]
    wanted = walkable & fronts.fits(KIND["door"])
    wanted &= site.hash01("has door", fronts.vertex, fronts.layer) < _DOOR_CHANCE
    chosen = fronts.best_of_each_cell(wanted, rank)
    doors = fronts.take(chosen)
    kind = pick(site.hash01("door", doors.vertex, doors.layer), _DOORS)
    cramped = ~doors.fits(kind) | doors.either(site.filled, 1)
    in_garden = (kind == KIND["shop door"]) & doors.either(site.garden, -1)
    kind[cramped | in_garden] = KIND["door"]
    floor = site.floor_height(doors.layer - 1)
    spots.put(kind, doors.vertex, doors.layer, doors.center, floor, doors.normal)
    return chosen


def _place_windows(spots: PlacementContext, chosen: Bools, paired: Bools) -> None:
    site, fronts = spots.site, spots.fronts.take(chosen)
    vertex, layer = fronts.vertex, fronts.layer
    kind = pick(site.hash01("window", vertex), _WINDOWS)
    draw = site.hash01("sill", vertex, layer)
    # Whatever hangs below the sill needs wall there, with no roof in front of it.
    solid_below = site.filled[vertex, layer - 1] & ~fronts.either(site.pitched, -1)
    kind[solid_below & (kind == KIND["shuttered window"]) & (draw > 0.55)] = KIND["flower window"]
    upstairs = solid_below & ~fronts.either(site.filled, -1) & (layer > 1) & ~paired
    kind[upstairs & (draw < _BALCONY_CHANCE)] = KIND["balcony"]
    belfry = (site.storeys[vertex, layer] >= _CLOCK_STOREYS) & site.pitched[vertex, layer]
    kind[belfry & (site.hash01("clock", vertex) < _CLOCK_CHANCE)] = KIND["clock"]
    mills = belfry & (site.colors[vertex, layer] == WHITE) & site.free_standing[vertex, layer]
    kind[mills] = KIND["window"]
    kind[fronts.best_of_each_cell(mills, -(fronts.normal * WIND).sum(axis=1))] = KIND[
        "windmill sails"
    ]
    kind[site.lighthouse[vertex, layer]] = KIND["slit window"]
    for narrower in ("window", "slit window"):
        kind[~fronts.fits(kind)] = KIND[narrower]
    cut = spots.cuttable[fronts.triangle, layer]
    spots.windows[fronts.triangle[cut], layer[cut]] = kind[cut]
    xy = fronts.center + fronts.normal * np.where(cut, 0, _UNCUT)[:, None]
    spots.put(kind, vertex, layer, xy, layer, fronts.normal)


def _place_nook_windows(spots: PlacementContext) -> None:
    """Cells on the inside of a bend have no front. Two of one color may share a window."""
    site, nooks = spots.site, spots.nooks
    vertex, layer = nooks.vertex, nooks.layer
    one_color = site.colors[nooks.left, layer] == site.colors[nooks.right, layer]
    in_the_open = ~site.filled[vertex, layer - 1] & ~site.filled[vertex, layer + 1] & (layer > 0)
    in_a_bend = (nooks.pinch > _BEND) & (site.neighbors[vertex, layer] >= 3) & (nooks.slot % 2 == 0)
    nooks = nooks.take(one_color & in_the_open & in_a_bend & nooks.fits(KIND["window"]))
    spots.glazed[nooks.triangle, nooks.layer] = True
    xy = nooks.center + nooks.normal * _UNCUT
    spots.put(KIND["window"], nooks.vertex, nooks.layer, xy, nooks.layer, nooks.normal)


def _place_attic_windows(spots: PlacementContext) -> None:
    gables, grid = spots.gables, spots.site.grid
    across = gables.corners[:, 1] - gables.corners[:, 0]
    apex = spots.footprints.midpoints[grid.spokes[gables.vertex, gables.apex // 2], gables.layer]
    center = gables.corners.mean(axis=1)
    flat = (gables.apex % 2 == 1) | (lengths(apex - center) < 0.008)
    wanted = flat & (lengths(across) > _SMALLEST_ATTIC_GABLE)
    kind = np.where(wanted, KIND["attic window"], NOTHING)
    normal = normalized(across)[:, ::-1] * (1, -1)
    spots.put(kind, gables.vertex, gables.layer, center, gables.layer + _ATTIC_HEIGHT, normal)
