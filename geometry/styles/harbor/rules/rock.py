"""Rock: leaning faces under crags, and uneven tops with boulders and pines."""

import numpy as np

from ....core.palette import LAWN
from ....town.ids import PropRole
from ....town.placement import heading, scales
from ....town.props import NO_PROP
from ....town.tables import above, at, runs_of, true_places
from ..gables import reachable
from ..props.rock import CRAG_HEIGHT, CRAG_RADIUS
from ..site import Context
from .masonry import behind, is_concave, room_before, stacks, walls_of
from .openings import is_hidden

_LEAN = 0.09  # of an edge in each layer
_ROUGHNESS = 0.16
_HIGHEST_KNOLL, _HIGHEST_RIM = 0.42, 0.2  # in layers
_TALLEST_CRAG = 2  # storeys
_ON_TURF = {"pine": 0.45, "boulder": 0.15, "shrub": 0.25}
_ON_BARE_ROCK = {"outcrop": 0.7, "boulder": 0.2, "pine": 0.1}


def lean_rock(context: Context) -> None:
    """A face of rock falls back towards its top, unless it carries something or lines a street."""
    site, grid, shape = context.site, context.site.grid, context.shape
    if not site.has_rock:
        return
    edge, layer = shape.crossings
    carries = above(site.filled & ~site.rock)
    free = site.rock[shape.inside, layer] & ~carries[shape.inside, layer]
    free &= site.under_sky[shape.outside, layer]
    hidden = np.zeros(shape.walled.shape, bool)
    triangle, storey = true_places(site.stairs.covered)
    hidden[grid.sides[triangle], storey[:, None]] = True
    free &= ~hidden[edge, layer]
    depth = (runs_of(shape.walled).top - layer)[free]
    edge, layer, inside, outside = (c[free] for c in (edge, layer, shape.inside, shape.outside))
    draws = site.hash01("rock", np.array([inside, outside]), layer).sum(axis=0) % 1
    out = _LEAN * (depth - 1) + _ROUGHNESS * (draws - 0.5)
    is_way = site.floor[outside].any(axis=1) | site.on_road[outside]
    out = np.where(is_way, np.minimum(out, 0), out)
    start, end = grid.xy_of(inside), grid.xy_of(outside)
    targets = start + (end - start) * (0.5 + out[:, None])
    shape.midpoints[edge, layer] = reachable(grid, edge, targets)


def roughen_tops(context: Context) -> None:
    site, grid, shape = context.site, context.site.grid, context.shape
    if not site.has_rock:
        return
    tops = site.rock & site.under_sky & ~site.beside_overhang & ~site.on_road[:, None]
    knolls = np.zeros(tops.shape)
    cells = true_places(tops)
    knolls[cells] = site.hash01("knoll", *cells)
    shape.corner_lifts += _HIGHEST_KNOLL * knolls
    # Only between rock and open air, so that floors and walls meet it where they should.
    is_free = tops | ~site.filled & site.under_sky
    around = np.hstack([grid.edges, grid.wings]).T
    edge, layer = true_places(
        is_free.take(around, axis=0).all(axis=0) & tops[grid.edges].any(axis=1)
    )
    draws = at(knolls, grid.edges[edge].T, layer).sum(axis=0)
    rims = _HIGHEST_RIM * ((draws * 7 + at(knolls, grid.wings[edge].T, layer).sum(axis=0)) % 1)
    shape.midpoint_lifts[edge, layer] += np.where(shape.walled[edge, layer], rims - 0.08, rims)


def place_rock(context: Context) -> None:
    site = context.site
    if not site.has_rock:
        return
    _place_crags(context)
    is_free = site.rock & site.under_sky & ~site.on_road[:, None] & ~context.taken
    is_free &= site.count_around(above(site.filled & ~site.rock)) == 0
    cells = vertex, layer = true_places(is_free & site.obeys("LIFE"))
    props, draw = context.props, site.hash01("on rock", *cells)
    on_turf = site.top_paints[cells] == LAWN
    prop = np.where(on_turf, props.pick(draw, _ON_TURF), props.pick(draw, _ON_BARE_ROCK))
    is_cramped = site.count_around(site.filled & ~site.rock | above(site.filled))[cells] > 0
    prop[is_cramped & (prop == props["outcrop"])] = props["boulder"]
    rise = np.where(layer == 0, 0, context.measures.ridge - context.measures.eave)
    height = context.measures.flat_top(layer) + rise + context.shape.corner_lifts[cells]
    prop[height < site.terrain[vertex]] = NO_PROP
    size = 0.8 + 0.5 * site.hash01("size", *cells)
    facing = heading(site.hash01("turn", *cells))
    context.put_in(cells, PropRole.FLOOR, prop, height, facing, size[:, None])


def _place_crags(context: Context) -> None:
    site, props, measures = context.site, context.props, context.measures
    walls = walls_of(context, site.rock)
    shows = ~site.stairs.covered[walls.triangle, walls.layer] & ~walls.either(site.filled, 1)
    shows &= ~is_hidden(context, walls._replace(layer=walls.layer + 1))
    shows &= ~walls.either(site.pitched | site.terrace, -1)
    walls = walls.take(shows)
    # A crag may rise above its cell where that brings it into no floor, roof or wall.
    is_built = site.filled & ~site.rock
    is_wild = ~above(is_built) & (site.count_around(is_built | above(is_built)) == 0)
    is_wild &= site.under_sky | above(site.rock)
    is_building = site.house | site.hall | site.rampart
    is_ground, by_a_building = site.filled & ~is_building, site.count_around(is_building) > 0
    # Tall and short ones mix, so that no course runs along a cliff.
    is_tall = site.hash01("tall crag", walls.vertex, slots=walls.slot) < 0.55
    for which, tallest in ((is_tall, _TALLEST_CRAG), (~is_tall, 1)):
        crags, storeys = stacks(context, walls.take(which), tallest)
        size, rise, jut, turn = (
            site.hash01(salt, crags.vertex, crags.layer, crags.slot)
            for salt in ("crag size", "crag rise", "crag jut", "crag turn")
        )
        last = crags._replace(layer=crags.layer + storeys - 1)
        is_bare = behind(context, last, is_wild)
        top = last.layer + measures.eave + np.where(is_bare, 0.55 * rise - 0.3, -0.1 - 0.3 * rise)
        foot = np.where(crags.layer == 0, measures.keel, crags.layer - 1 + measures.eave - 0.2)
        hangs = (crags.layer > 0) & ~behind(context, crags, is_ground, -1)
        foot[hangs] += 0.35 - 0.2 * jut[hangs]
        radius = (0.33 + 0.13 * size) * np.minimum(crags.length / 0.5, 1) + 0.03 * storeys
        out = (0.14 + 0.18 * jut) * np.where(is_concave(crags), 1.15, 0.85)
        fronts = np.array([crags.left, crags.right])
        is_way = (site.floor[fronts].any(axis=2) | site.on_road[fronts]).any(axis=0)
        is_way |= crags.either(by_a_building) | last.either(by_a_building)
        out = np.where(is_way, np.minimum(out, room_before(context, crags).clip(0, 0.16)), out)
        prop = np.where(turn * 9 % 1 < 0.3, props["grassy crag"], props["crag"])
        prop[crags.layer + storeys == 1] = props["crag"]
        center = crags.center + crags.normal * (out - radius)[:, None]
        crags = crags._replace(center=center, normal=heading(turn))
        wide, high = radius / CRAG_RADIUS, (top - foot) * measures.layer_height / CRAG_HEIGHT
        context.put_on(crags, PropRole.BUTTRESS, prop, foot, scales(wide, wide, high))
