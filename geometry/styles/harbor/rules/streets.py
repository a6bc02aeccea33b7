"""Life where people walk: stairs, squares, gardens, terraces, and washing across alleys."""

import numpy as np

from ....core.arrays import Bools, Floats, Ints, lengths, normalized
from ....town.facets import Facets
from ....town.placement import PropRole, heading
from ....town.props import NO_PROP
from ..props.streets import STAIR_RUN
from ..site import Context, HarborSite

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


def place_streets(context: Context) -> None:
    site = context.site
    walls = context.concave_walls.take(context.concave_walls.layer > 0)
    on_ground = site.flat[walls.vertex, walls.layer - 1]
    by_walls = walls.take(on_ground)
    _place_stairs(context, by_walls)
    _place_by_walls(context, by_walls)
    _place_in_the_open(context)
    _place_laundry(context, walls.take(~site.filled[walls.vertex, walls.layer - 1]))


def _place_stairs(context: Context, walls: Facets) -> None:
    """Stairs lead from a terrace down to the cell in front, straight if they can be walked off."""
    site, grid, props = context.site, context.site.grid, context.props
    wanted = walls.both(site.flat) & site.under_sky[walls.vertex, walls.layer - 1]
    # Of cells side by side, only the one with the highest draw gets stairs.
    claims = np.zeros(site.filled.shape)
    claimants = walls.vertex[wanted], walls.layer[wanted]
    claims[claimants] = site.hash01("stairs", *claimants)
    rivals = claims[grid.ring[walls.vertex], walls.layer[:, None]]
    wanted &= claims[walls.vertex, walls.layer] > rivals.max(axis=1)
    wanted &= context.fits(props["spiral stairs"], walls)
    stairs = walls.take(walls.best_of_each_cell(wanted, walls.length))
    vertex, ground = stairs.vertex, stairs.layer - 1

    ahead = ((grid.xy[grid.ring[vertex]] - stairs.center[:, None]) * stairs.normal[:, None]).sum(-1)
    landing = site.in_ring[vertex] & (ahead > STAIR_RUN)
    clear = (site.flat[grid.ring[vertex], ground[:, None]] | ~landing).all(axis=1)
    # With other walls about, a straight flight could pass in front of a door.
    straight = clear & landing.any(axis=1) & (site.neighbors[vertex, stairs.layer] == 2)
    straight &= context.fits(props["stairs"], stairs)
    prop = np.where(straight, props["stairs"], props["spiral stairs"])

    foot = context.measures.flat_top(ground)
    scale = np.ones((len(foot), 3))
    scale[:, 2] = context.measures.flat_top(stairs.layer) - foot
    context.put_on(stairs._replace(layer=ground), PropRole.STAIRS, prop, foot, scale)
    site.railing_gaps[stairs.triangle, stairs.layer] = True
    context.taken[vertex, ground] = True


def _place_by_walls(context: Context, walls: Facets) -> None:
    site, vertex, ground, props = context.site, walls.vertex, walls.layer - 1, context.props
    draw = site.hash01("by wall", vertex, ground * 8 + walls.slot)
    in_garden = site.garden[vertex, ground]
    prop = np.where(
        in_garden, props.pick(draw, _BY_GARDEN_WALLS), props.pick(draw, _BY_STREET_WALLS)
    )
    on_seam = site.colors[walls.left, walls.layer] != site.colors[walls.right, walls.layer]
    prop[(on_seam | site.filled[vertex, walls.layer + 1]) & (prop == props["ivy"])] = props["pot"]
    cramped = ~context.fits(prop, walls)
    prop[cramped] = np.where(in_garden, props["bush"], props["pot"])[cramped]
    standing = walls.both(site.filled, -1) & context.fits(prop, walls)
    prop[~standing | context.taken[vertex, ground]] = NO_PROP
    floor = context.measures.flat_top(ground)
    context.put_on(walls._replace(layer=ground), PropRole.FLOOR, prop, floor)


def _place_in_the_open(context: Context) -> None:
    site, props = context.site, context.props
    vertex, layer = np.nonzero(site.flat & site.under_sky & ~context.taken)
    draw = site.hash01("open", vertex, layer)
    in_square, stands_out = (table[vertex] for table in _open_ground(site))
    cells = vertex, layer
    places = site.garden[cells], site.house[cells], stands_out & in_square, stands_out
    chances = _IN_GARDENS, _ON_TERRACES, _IN_SQUARES, _IN_STREETS
    prop = np.select(places, [props.pick(draw, each) for each in chances], NO_PROP)
    vertex, layer, prop = (column[prop != NO_PROP] for column in (vertex, layer, prop))
    size = 0.9 + 0.25 * site.hash01("size", vertex, layer)
    size = np.minimum(size, _room(context, vertex, layer) / props.room[prop])
    prop[size < _SMALLEST_SCALE] = NO_PROP
    facing, floor = heading(site.hash01("turn", vertex, layer)), context.measures.flat_top(layer)
    context.put_in((vertex, layer), PropRole.FLOOR, prop, floor, facing, size[:, None])


def _open_ground(site: HarborSite) -> tuple[Bools, Bools]:
    """Whether each quay cell has quay all round, and whether it is roomier than its neighbors."""
    paved = site.flat[:, 0]
    paved_beside = paved[site.grid.ring].sum(axis=1) * paved
    in_square = paved_beside == site.grid.degree
    score = (paved_beside >= _NARROWEST_PLANTED) * (
        1 + in_square + site.hash01("roomy", np.arange(len(paved)))
    )
    return in_square, score > score[site.grid.ring].max(axis=1)


def _room(context: Context, vertex: Ints, layer: Ints) -> Floats:
    """The radius that is free of walls, railings and their furniture round each cell's middle."""
    site, grid, midpoints = context.site, context.site.grid, context.shape.midpoints
    layers, center = layer[:, None], grid.xy[vertex, None]
    edged = ~(site.flat[grid.ring[vertex], layers] & site.flat[site.next_ring[vertex], layers])
    ends = []
    for spokes in (grid.spokes[vertex], site.next_spokes[vertex]):
        ends.append(midpoints[spokes, layers + context.shape.walled[spokes, layers + 1]] - center)
    along = ends[1] - ends[0]
    share = -(ends[0] * along).sum(-1) / np.maximum((along * along).sum(-1), 1e-9)
    distance = lengths(ends[0] + along * np.clip(share, 0, 1)[..., None])
    return np.where(edged & site.in_ring[vertex], distance - _WALL_SIDE_DEPTH, 1).min(axis=1)


def _place_laundry(context: Context, walls: Facets) -> None:
    site, props = context.site, context.props
    wanted = site.under_sky[walls.vertex, walls.layer] & walls.both(site.filled, -1)
    wanted &= ~site.glazed[walls.triangle, walls.layer]
    wanted &= site.hash01("laundry", walls.vertex, walls.layer) < _LAUNDRY_CHANCE
    here = walls.take(walls.best_of_each_cell(wanted, -walls.slot))
    there = walls.take(walls.best_of_each_cell(wanted, walls.slot))
    start, end = (
        wall.center + wall.normal[:, ::-1] * turn * wall.length[:, None] * _BESIDE_THE_SEAM
        for wall, turn in ((here, (-1, 1)), (there, (1, -1)))
    )
    across = normalized(end - start)
    square = np.minimum((across * here.normal).sum(axis=1), -(across * there.normal).sum(axis=1))
    prop = props.pick(site.hash01("line", here.vertex, here.layer), _ACROSS_ALLEYS)
    prop[square < _FACING_EACH_OTHER] = NO_PROP
    scale = np.ones((len(prop), 3))
    scale[:, 1] = lengths(end - start)
    lines = here._replace(center=start, normal=across)
    context.put_on(lines, PropRole.OVERHEAD, prop, here.layer + _LAUNDRY_HEIGHT, scale)
