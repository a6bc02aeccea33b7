"""Life where people walk: squares, gardens, terraces, and washing across alleys."""

import numpy as np

from ....core.arrays import Bools, Floats, Ints, dot_2d, lengths, normalized, to_the_right
from ....town.facets import Facets
from ....town.ids import PropRole
from ....town.placement import heading, scales
from ....town.props import NO_PROP
from ....town.tables import at, true_places
from ..site import Context, HarborSite
from .openings import is_hidden

_LAUNDRY_CHANCE = 0.6
_FACING_EACH_OTHER = 0.75  # the cosine within which a washing line meets its walls squarely
_BESIDE_THE_SEAM = 0.2  # of a wall's length
_LAUNDRY_HEIGHT = 0.2
_WALL_SIDE_DEPTH = 0.12
_NARROWEST_LANE = 0.45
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
_IN_COURTYARDS = {"tree": 0.42, "blossom tree": 0.2, "cypress": 0.16, "well": 0.06}
_IN_GARDENS = {
    "tree": 0.3,
    "blossom tree": 0.15,
    "cypress": 0.13,
    "flower bed": 0.16,
    "vegetable bed": 0.12,
    "well": 0.03,
}
_ON_TERRACES = {"parasol": 0.27, "potted tree": 0.27, "pergola": 0.16}
_ACROSS_ALLEYS = {"laundry": 0.7, "bunting": 0.3}


def place_streets(context: Context) -> None:
    site = context.site
    walls = context.concave_walls
    ground, upstairs = (walls.vertex, walls.layer - 1), walls.layer > 0
    by_walls = walls.take(upstairs & site.floor[ground] & ~site.doors[walls.triangle, walls.layer])
    _place_by_walls(context, by_walls)
    _place_in_the_open(context)
    _place_laundry(context, walls.take(upstairs & ~site.filled[ground]))


def _place_by_walls(context: Context, walls: Facets) -> None:
    site, vertex, ground, props = context.site, walls.vertex, walls.layer - 1, context.props
    draw = site.hash01("by wall", vertex, ground, walls.slot)
    in_garden = site.garden[vertex, ground]
    prop = np.where(
        in_garden, props.pick(draw, _BY_GARDEN_WALLS), props.pick(draw, _BY_STREET_WALLS)
    )
    on_seam = site.colors[walls.left, walls.layer] != site.colors[walls.right, walls.layer]
    no_ivy = on_seam | site.filled[vertex, walls.layer + 1] | walls.either(site.hall)
    prop[no_ivy & (prop == props["ivy"])] = props["pot"]
    cramped = ~context.fits(prop, walls)
    prop[cramped] = np.where(in_garden, props["bush"], props["pot"])[cramped]
    standing = walls.both(site.filled, -1) & context.fits(prop, walls)
    if not site.is_plain:
        standing &= ~site.beside_a_bulge[vertex, walls.layer]
    in_the_way = _width_left(site, walls) - props.depth[prop] < _NARROWEST_LANE
    prop[~standing | context.taken[vertex, ground] | in_the_way] = NO_PROP
    floor = context.measures.flat_top(ground)
    context.put_on(walls._replace(layer=ground), PropRole.FLOOR, prop, floor)


def _width_left(site: HarborSite, walls: Facets) -> Floats:
    """The width of the way past each wall, if its lane's other side is cluttered too."""
    depth = dot_2d(site.grid.xy_of(walls.vertex) - walls.center, walls.normal)
    return np.where(site.is_spare[walls.vertex, walls.layer - 1], 1, 2 * depth - _WALL_SIDE_DEPTH)


def _place_in_the_open(context: Context) -> None:
    site, props = context.site, context.props
    is_free = site.floor & ~site.rampart & site.under_sky & ~context.taken
    is_free &= ~site.kept_clear[:, None]
    vertex, layer = true_places(is_free & (site.is_spare | ~site.street | site.garden))
    draw = site.hash01("open", vertex, layer)
    in_square, stands_out = (table[vertex, layer] for table in _open_ground(site))
    cells = vertex, layer
    places = stands_out, stands_out & in_square, site.house[cells], site.garden[cells]
    chances = _IN_STREETS, _IN_SQUARES, _ON_TERRACES, _IN_COURTYARDS  # the last that applies
    prop = np.full(len(draw), NO_PROP)
    for place, each in zip(places, chances, strict=True):
        prop[place] = props.pick(draw[place], each)
    if site.has_gardens:
        planted = site.planted[cells]
        prop[planted] = props.pick(draw[planted], _IN_GARDENS)
        # Where a garden is the only way, nothing is wider than a trunk.
        is_tree = (prop == props["tree"]) | (prop == props["blossom tree"])
        prop[planted & ~site.is_spare[cells] & ~is_tree] = NO_PROP
    vertex, layer, prop = (column[prop != NO_PROP] for column in (vertex, layer, prop))
    size = 0.9 + 0.25 * site.hash01("size", vertex, layer)
    size = np.minimum(size, _room(context, vertex, layer) / props.room[prop])
    if not site.is_plain:
        prop[site.beside_a_bulge[vertex, layer + 1]] = NO_PROP
    prop[size < _SMALLEST_SCALE] = NO_PROP
    facing, floor = heading(site.hash01("turn", vertex, layer)), context.measures.flat_top(layer)
    context.put_in((vertex, layer), PropRole.FLOOR, prop, floor, facing, size[:, None])


def _open_ground(site: HarborSite) -> tuple[Bools, Bools]:
    """Whether each street cell has street all round, and is roomier than its neighbors."""
    paved = site.floor & site.street
    paved_beside = site.count_around(paved) * paved
    in_square = paved_beside == site.grid.degree[:, None]
    draws = site.hash01("roomy", np.arange(len(paved))).astype(np.float32)
    score = (paved_beside >= _NARROWEST_PLANTED) * (draws[:, None] + 1 + in_square)
    return in_square, score > score.take(site.grid.ring.T, axis=0).max(axis=0)


def _room(context: Context, vertex: Ints, layer: Ints) -> Floats:
    """The radius that is free of walls, railings and their furniture round each cell's middle."""
    site, grid, shape = context.site, context.site.grid, context.shape
    inner = site.around(site.flat, vertex, layer) & at(site.flat, site.next_ring[vertex].T, layer)
    spokes = np.array([grid.spokes[vertex].T, site.next_spokes[vertex].T])
    walled = at(shape.walled, spokes, layer + 1)
    start, end = at(shape.midpoints, spokes, layer + walled) - grid.xy_of(vertex)
    along = end - start
    share = -dot_2d(start, along) / np.maximum(dot_2d(along, along), 1e-9)
    distance = lengths(start + along * share.clip(0, 1)[..., None])
    return np.where(~inner & site.in_ring[vertex].T, distance - _WALL_SIDE_DEPTH, 1).min(axis=0)


def _place_laundry(context: Context, walls: Facets) -> None:
    site, props = context.site, context.props
    wanted = site.under_sky[walls.vertex, walls.layer] & walls.both(site.filled, -1)
    wanted &= walls.both(site.house) & ~is_hidden(context, walls._replace(layer=walls.layer - 1))
    wanted &= ~site.glazed[walls.triangle, walls.layer]
    wanted &= site.hash01("laundry", walls.vertex, walls.layer) < _LAUNDRY_CHANCE
    if not wanted.any():
        return
    here = walls.take(walls.best_of_each_cell(wanted, -walls.slot))
    there = walls.take(walls.best_of_each_cell(wanted, walls.slot))
    start, end = (
        wall.center + to_the_right(wall.normal) * (turn * wall.length[:, None]) * _BESIDE_THE_SEAM
        for wall, turn in ((here, -1), (there, 1))
    )
    across = normalized(end - start)
    square = np.minimum(dot_2d(across, here.normal), -dot_2d(across, there.normal))
    prop = props.pick(site.hash01("line", here.vertex, here.layer), _ACROSS_ALLEYS)
    prop[square < _FACING_EACH_OTHER] = NO_PROP
    scale = scales(1, lengths(end - start), 1)
    lines = here._replace(center=start, normal=across)
    context.put_on(lines, PropRole.OVERHEAD, prop, here.layer + _LAUNDRY_HEIGHT, scale)
