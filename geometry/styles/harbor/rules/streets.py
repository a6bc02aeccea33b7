"""Life where people walk: stairs, squares, gardens, terraces, and washing across alleys."""

import numpy as np

from ....core.arrays import Bools, Floats, Ints, lengths, normalized
from ....town.placement import KIND, NOTHING, Facets, PlacementContext, heading, pick
from ....town.site import Site
from ..props import ROOM_NEEDED
from ..props.streets import STAIR_RUN

_LAUNDRY_CHANCE = 0.6
_FACING_EACH_OTHER = 0.75  # the cosine within which a washing line meets its walls squarely
_BESIDE_THE_SEAM = 0.2  # of a wall's length
_LAUNDRY_HEIGHT = 0.2
_WALL_SIDE_DEPTH = 0.12
_NARROWEST_PLANTED = 3  # open neighbors
_SMALLEST_SCALE = 0.7

_BY_STREET_WALLS = {
    "pot": 0.2,
    "planter": 0.14,
    "ivy": 0.16,
    "bench": 0.13,
    "barrels": 0.08,
    "cat": 0.03,
}
_BY_GARDEN_WALLS = {"hedge": 0.6, "ivy": 0.2, "bench": 0.12}
_IN_SQUARES = {"fountain": 0.3, "statue": 0.17, "street tree": 0.23, "market stall": 0.3}
_IN_STREETS = {"street tree": 0.42, "potted tree": 0.12}
_IN_GARDENS = {"tree": 0.42, "blossom tree": 0.2, "cypress": 0.16, "well": 0.06}
_ON_TERRACES = {"parasol": 0.27, "potted tree": 0.27, "pergola": 0.16}
_ACROSS_ALLEYS = {"laundry": 0.7, "bunting": 0.3}


def place_streets(spots: PlacementContext) -> None:
    site = spots.site
    nooks = spots.nooks.take(spots.nooks.layer > 0)
    on_ground = site.flat[nooks.vertex, nooks.layer - 1]
    by_walls = nooks.take(on_ground)
    _place_stairs(spots, by_walls)
    _place_by_walls(spots, by_walls)
    _place_in_the_open(spots)
    _place_laundry(spots, nooks.take(~site.filled[nooks.vertex, nooks.layer - 1]))


def _place_stairs(spots: PlacementContext, nooks: Facets) -> None:
    """From a terrace's edge down to the cell in front: straight if it can be walked off."""
    site, grid = spots.site, spots.site.grid
    wanted = nooks.both(site.flat) & site.under_sky[nooks.vertex, nooks.layer - 1]
    # Of cells side by side, only the luckiest gets stairs.
    claims = np.zeros(site.filled.shape)
    claimants = nooks.vertex[wanted], nooks.layer[wanted]
    claims[claimants] = site.hash01("stairs", *claimants)
    rivals = claims[grid.ring[nooks.vertex], nooks.layer[:, None]]
    wanted &= claims[nooks.vertex, nooks.layer] > rivals.max(axis=1)
    stairs = nooks.take(
        nooks.best_of_each_cell(wanted & nooks.fits(KIND["spiral stairs"]), nooks.length)
    )
    vertex, ground = stairs.vertex, stairs.layer - 1

    ahead = ((grid.xy[grid.ring[vertex]] - stairs.center[:, None]) * stairs.normal[:, None]).sum(-1)
    landing = site.in_ring[vertex] & (ahead > STAIR_RUN)
    clear = (site.flat[grid.ring[vertex], ground[:, None]] | ~landing).all(axis=1)
    # With other walls about, a straight flight could pass in front of a door.
    straight = clear & landing.any(axis=1) & (site.neighbors[vertex, stairs.layer] == 2)
    kind = np.where(straight & stairs.fits(KIND["stairs"]), KIND["stairs"], KIND["spiral stairs"])

    foot = site.floor_height(ground)
    scale = np.ones((len(foot), 3))
    scale[:, 2] = site.floor_height(stairs.layer) - foot
    spots.put(kind, vertex, ground, stairs.center, foot, stairs.normal, scale)
    spots.gateways[stairs.triangle, stairs.layer] = True
    spots.taken[vertex, ground] = True


def _place_by_walls(spots: PlacementContext, nooks: Facets) -> None:
    site, vertex, ground = spots.site, nooks.vertex, nooks.layer - 1
    draw = site.hash01("by wall", vertex, ground * 8 + nooks.slot)
    in_garden = site.garden[vertex, ground]
    kind = np.where(in_garden, pick(draw, _BY_GARDEN_WALLS), pick(draw, _BY_STREET_WALLS))
    on_seam = site.colors[nooks.left, nooks.layer] != site.colors[nooks.right, nooks.layer]
    kind[(on_seam | site.filled[vertex, nooks.layer + 1]) & (kind == KIND["ivy"])] = KIND["pot"]
    cramped = ~nooks.fits(kind)
    kind[cramped] = np.where(in_garden, KIND["bush"], KIND["pot"])[cramped]
    standing = nooks.both(site.filled, -1) & nooks.fits(kind)
    kind[~standing | spots.taken[vertex, ground]] = NOTHING
    spots.put(kind, vertex, ground, nooks.center, site.floor_height(ground), nooks.normal)


def _place_in_the_open(spots: PlacementContext) -> None:
    site = spots.site
    vertex, layer = np.nonzero(site.flat & site.under_sky & ~spots.taken)
    draw = site.hash01("open", vertex, layer)
    in_square, stands_out = (table[vertex] for table in _open_ground(site))
    kind = np.select(
        [
            site.garden[vertex, layer],
            layer > 0,
            stands_out & in_square,
            stands_out,
        ],
        [pick(draw, table) for table in (_IN_GARDENS, _ON_TERRACES, _IN_SQUARES, _IN_STREETS)],
        NOTHING,
    )
    vertex, layer, kind = (column[kind != NOTHING] for column in (vertex, layer, kind))
    size = 0.9 + 0.25 * site.hash01("size", vertex, layer)
    size = np.minimum(size, _room(spots, vertex, layer) / ROOM_NEEDED[kind])
    kind[size < _SMALLEST_SCALE] = NOTHING
    facing, floor = heading(site.hash01("turn", vertex, layer)), site.floor_height(layer)
    spots.put(kind, vertex, layer, site.grid.xy[vertex], floor, facing, size[:, None])


def _open_ground(site: Site) -> tuple[Bools, Bools]:
    """Which quay cells have quay all round, and which have more room than all their neighbors."""
    paved = site.flat[:, 0]
    company = paved[site.grid.ring].sum(axis=1) * paved
    in_square = company == site.grid.degree
    score = (company >= _NARROWEST_PLANTED) * (
        1 + in_square + site.hash01("roomy", np.arange(len(paved)))
    )
    return in_square, score > score[site.grid.ring].max(axis=1)


def _room(spots: PlacementContext, vertex: Ints, layer: Ints) -> Floats:
    """The radius that is free of walls, railings and their furniture round each cell's middle."""
    site, grid, midpoints = spots.site, spots.site.grid, spots.footprints.midpoints
    layers, center = layer[:, None], grid.xy[vertex, None]
    edged = ~(site.flat[grid.ring[vertex], layers] & site.flat[site.next_ring[vertex], layers])
    ends = []
    for spokes in (grid.spokes[vertex], site.next_spokes[vertex]):
        ends.append(
            midpoints[spokes, layers + spots.footprints.walled[spokes, layers + 1]] - center
        )
    along = ends[1] - ends[0]
    share = -(ends[0] * along).sum(-1) / np.maximum((along * along).sum(-1), 1e-9)
    distance = lengths(ends[0] + along * np.clip(share, 0, 1)[..., None])
    return np.where(edged & site.in_ring[vertex], distance - _WALL_SIDE_DEPTH, 1).min(axis=1)


def _place_laundry(spots: PlacementContext, nooks: Facets) -> None:
    site = spots.site
    wanted = site.under_sky[nooks.vertex, nooks.layer] & nooks.both(site.filled, -1)
    wanted &= ~spots.glazed[nooks.triangle, nooks.layer]
    wanted &= site.hash01("laundry", nooks.vertex, nooks.layer) < _LAUNDRY_CHANCE
    here = nooks.take(nooks.best_of_each_cell(wanted, -nooks.slot))
    there = nooks.take(nooks.best_of_each_cell(wanted, nooks.slot))
    start, end = (
        wall.center + wall.normal[:, ::-1] * turn * wall.length[:, None] * _BESIDE_THE_SEAM
        for wall, turn in ((here, (-1, 1)), (there, (1, -1)))
    )
    across = normalized(end - start)
    square = np.minimum((across * here.normal).sum(axis=1), -(across * there.normal).sum(axis=1))
    kind = pick(site.hash01("line", here.vertex, here.layer), _ACROSS_ALLEYS)
    kind[square < _FACING_EACH_OTHER] = NOTHING
    scale = np.ones((len(kind), 3))
    scale[:, 1] = lengths(end - start)
    spots.put(kind, here.vertex, here.layer, start, here.layer + _LAUNDRY_HEIGHT, across, scale)
