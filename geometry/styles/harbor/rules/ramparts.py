"""Ramparts: round towers, gates, arrow slits and banners. `parapets` gives the battlements."""

import numpy as np

from ....core.arrays import Floats, Ints, dot_2d, lengths, normalized, to_the_right
from ....town.facets import Facets
from ....town.ids import MIDDLE, PropRole
from ....town.placement import Sides, heading, scales
from ....town.props import NO_PROP
from ....town.tables import above, at, true_places
from ..gables import reachable
from ..props.ramparts import RADIUS
from ..site import WIND, Context, HarborSite
from .masonry import behind, is_bare, is_concave, room_before, walls_of
from .openings import is_hidden

_RADII = (0.47, 0.62)
_OF_THE_SHORTEST_EDGE = 0.6  # a tower's radius, which leaves a lane between two
_OF_THE_LONGEST_EDGE = 0.36  # the least, which a wall's corner can still slide into
_ROOF_HEIGHT = 1.55  # in grid edges, at which a flagpole is set into a tower's roof
_PORTCULLIS = 0.74  # in layers, from the floor to its spikes
_OPPOSITE = -0.45  # the cosine within which two walls hold a portcullis between them
_BANNER_CHANCE, _POSTERN_CHANCE = 0.22, 0.12


def _radii(site: HarborSite, vertex: Ints) -> Floats:
    spans = lengths(site.grid.xy_of(site.grid.ring[vertex]) - site.grid.xy_of(vertex)[:, None])
    inside = site.in_ring[vertex]
    radius = (np.where(inside, spans, 9).min(axis=1) * _OF_THE_SHORTEST_EDGE).clip(*_RADII)
    return np.maximum(radius, (spans * inside).max(axis=1) * _OF_THE_LONGEST_EDGE)


def tuck_in_towers(context: Context) -> None:
    """Slide the corners of a tower's own walls in, until its round storeys hide them."""
    site, grid, shape = context.site, context.site.grid, context.shape
    if not site.has_ramparts:
        return
    (rows,) = site.round_tower[shape.inside, shape.crossings[1]].nonzero()
    vertex, outside, edge, layer = (
        c[rows] for c in (shape.inside, shape.outside, *shape.crossings)
    )
    way = grid.xy_of(outside) - grid.xy_of(vertex)
    share = np.minimum(0.94 * _radii(site, vertex) / lengths(way), 0.5)
    shape.midpoints[edge, layer] = reachable(grid, edge, grid.xy_of(vertex) + way * share[:, None])


def place_ramparts(context: Context) -> None:
    site = context.site
    if not site.has_ramparts:
        return
    _place_towers(context)
    if site.obeys("OPENINGS"):
        gates = site.gateways
        _place_portcullises(context, gates)
        walls = walls_of(context, site.rampart & ~site.round_tower)
        _place_on_walls(context, walls, above(gates, -1)[walls.vertex, walls.layer])


def _place_towers(context: Context) -> None:
    site, props, measures = context.site, context.props, context.measures
    cells = vertex, layer = true_places(site.round_tower & ~site.all_around(site.filled))
    size = _radii(site, vertex) / RADIUS
    is_foot = ~above(site.round_tower, -1)[cells]
    rests = above(site.filled, -1)[cells]
    foot = np.where(rests, measures.flat_top(layer - 1), layer - 1 + measures.crown)
    foot[layer == 0] = measures.keel
    top = measures.flat_top(layer)
    prop = np.where(is_foot, props["tower foot"], props["tower storey"])
    facing = heading(site.hash01("tower", vertex) + layer * 0.15)  # by whole sides
    context.put_in(cells, PropRole.TOWER, prop, foot, facing, scales(size, size, top - foot))
    juts = is_foot & (layer > 0) & ~(rests & site.all_around(site.filled)[vertex, layer - 1])
    corbel = np.where(juts, props["tower corbel"], NO_PROP)
    context.put_in(cells, PropRole.SUPPORT, corbel, foot, facing, scales(size, size, 1))

    is_top = site.open[cells]
    has_roof = site.has_tower_roof(vertex)
    prop = np.where(is_top, np.where(has_roof, props["tower roof"], props["tower crown"]), NO_PROP)
    context.put_in(cells, PropRole.ROOF, prop, top, facing, scales(size, size, 1))
    pole = np.where(is_top & site.obeys("LIFE"), props["flagpole"], NO_PROP)
    height = top + has_roof * _ROOF_HEIGHT / measures.layer_height
    context.put_in(cells, PropRole.OVERHEAD, pole, height, np.tile(WIND, (len(vertex), 1)))


def _place_portcullises(context: Context, gates: np.ndarray) -> None:
    site, grid = context.site, context.site.grid
    vertex, layer = true_places(gates)
    ways = grid.xy_of(grid.ring[vertex]) - grid.xy_of(vertex)[:, None]
    is_wall, holds = (site.around(t, vertex, layer).T for t in (site.filled, site.filled | gates))
    cosines = dot_2d(normalized(ways)[:, :, None], normalized(ways)[:, None])
    cosines = np.where(is_wall[:, :, None] & holds[:, None], cosines, 1)
    cosines = cosines.reshape(len(vertex), ways.shape[1] ** 2)
    slots = np.array(np.divmod(cosines.argmin(axis=1), ways.shape[1]))
    start, end = at(context.shape.midpoints, grid.spokes[vertex, slots], layer)
    floor = np.maximum(context.measures.flat_top(layer - 1), site.terrain[vertex])
    fits = (cosines.min(axis=1) < _OPPOSITE) & (floor + _PORTCULLIS < layer + 0.5)
    prop = np.where(fits, context.props["portcullis"], NO_PROP)
    normal = to_the_right(normalized(end - start))
    sides = Sides(vertex, layer, np.full(len(vertex), MIDDLE), (start + end) / 2, normal)
    height = np.maximum(floor, layer - 1 + context.measures.eave) + _PORTCULLIS
    context.put_on(sides, PropRole.OPENING, prop, height, scales(lengths(end - start), 1, 1))


def _place_on_walls(context: Context, walls: Facets, over_a_gate: np.ndarray) -> None:
    site, props = context.site, context.props
    bare, concave = is_bare(context, walls), is_concave(walls)
    draw = site.hash01("rampart wall", walls.vertex, slots=walls.slot)
    on_a_street = walls.both(site.floor & site.street, -1)
    is_slit = bare & ~concave & ~on_a_street & ~site.is_odd(walls.vertex, walls.layer, walls.slot)
    prop = np.where(is_slit, props["arrow slit"], NO_PROP)
    height = walls.layer - 0.12

    is_door = bare & ~concave & on_a_street & (room_before(context, walls) > 0)
    is_door &= draw < _POSTERN_CHANCE
    prop[is_door] = props["postern"]
    height[is_door] = context.measures.flat_top(walls.layer[is_door] - 1)
    # A banner hangs from under the battlements, down into the storey below.
    is_banner = bare & concave & behind(context, walls, site.open) & (draw < _BANNER_CHANCE)
    is_banner &= ~walls.either(site.filled, -1) & behind(context, walls, site.rampart, -1)
    is_banner &= ~is_hidden(context, walls._replace(layer=walls.layer - 1))
    prop[is_banner], height[is_banner] = props["banner"], walls.layer[is_banner] + 0.12
    is_arms = over_a_gate & ~concave & ~walls.either(site.filled, 1)
    prop[is_arms], height[is_arms] = props["arms"], walls.layer[is_arms] - 0.03
    prop[~context.fits(prop, walls)] = NO_PROP
    context.put_on(walls, PropRole.OPENING, prop, height, np.where(is_arms, 0.85, 1)[:, None])
