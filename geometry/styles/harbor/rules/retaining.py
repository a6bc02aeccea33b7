"""The walls of raised streets and gardens, the lamps on them, and causeways across canals."""

import numpy as np

from ....core.arrays import Bools, Ints, dot_2d, lengths, normalized, to_the_right
from ....town.facets import Facets
from ....town.ids import PropRole
from ....town.placement import Sides, scales
from ....town.props import NO_PROP
from ....town.tables import at, true_places
from ..props.retaining import ARCH_HEIGHT, PIER_HEIGHT
from ..site import Context
from .masonry import behind, is_bare, is_concave, room_before, stacks, walls_of

_TALLEST_ARCH, _TALLEST_PIER = 2, 4  # storeys
_ON_LOW_WALLS = {"wall fountain": 0.14, "niche": 0.14, "hanging ivy": 0.2}
_ON_GARDEN_WALLS = {"hanging ivy": 0.45}
_LOW_ARCH_CHANCE, _LAMP_CHANCE = 0.3, 0.2
_BEHIND_THE_PARAPET = 0.06


def place_retaining(context: Context) -> None:
    site = context.site
    if not (site.has_raised_streets or site.has_gardens):
        return
    walls = walls_of(context, site.street | site.planted)
    walls = walls.take(is_bare(context, walls))
    paved, concave = behind(context, walls, site.street), is_concave(walls)
    _place_arches(context, walls.take(paved & concave))
    convex, storeys = stacks(context, walls.take(~concave), _TALLEST_PIER)
    _place_on_convex_walls(context, convex, storeys)


def _place_arches(context: Context, walls: Facets) -> None:
    site, props, measures = context.site, context.props, context.measures
    walls, storeys = stacks(context, walls, _TALLEST_ARCH)
    wanted = (storeys > 1) | (site.hash01("arch", walls.vertex, walls.layer) < _LOW_ARCH_CHANCE)
    width = np.minimum(
        (walls.length - 0.07 * walls.pinch.clip(0)) / props.wall[props["blind arch"]], 1.1
    )
    wanted &= width > 0.75
    walls, storeys, width = walls.take(wanted), storeys[wanted], width[wanted]
    foot = measures.flat_top(walls.layer - 1)
    height = (walls.layer + storeys - 1 + measures.eave - 0.17 - foot) * measures.layer_height
    scale = scales(width, 1, height / ARCH_HEIGHT)
    context.put_on(walls, PropRole.OPENING, props["blind arch"], foot, scale)
    site.doors[walls.triangle, walls.layer] = True  # Nothing is stood in front of it.


def _place_on_convex_walls(context: Context, walls: Facets, storeys: Ints) -> None:
    """Tall walls have piers. Low ones, and the tops of gardens' walls, have ornaments."""
    site, props, measures = context.site, context.props, context.measures
    room, on_a_floor = room_before(context, walls), walls.both(site.floor, -1)
    foot, last = measures.flat_top(walls.layer - 1), walls.layer + storeys - 1
    depth = np.minimum(room / props.depth[props["wall pier"]], 1)
    stands = on_a_floor | (walls.layer == 1) & ~walls.either(site.filled, -1)
    stands |= walls.ground(site.terrain) > walls.layer - 1.2
    is_pier = stands & (storeys > 1) & (depth > 0.4) & ~_follows_a_convex_wall(context, walls)
    is_pier &= context.fits(props["wall pier"], walls)
    base = np.where(on_a_floor, foot, np.maximum(foot - 1, measures.keel))
    height = (last + measures.eave - 0.1 - base) * measures.layer_height / PIER_HEIGHT
    pier = np.where(is_pier, props["wall pier"], NO_PROP)
    context.put_on(walls, PropRole.BUTTRESS, pier, base, scales(1, depth, height))

    draw = site.hash01("on a wall", walls.vertex, walls.layer, walls.slot)
    in_garden = site.planted[walls.vertex, last]
    prop = np.where(in_garden, props.pick(draw, _ON_GARDEN_WALLS), props.pick(draw, _ON_LOW_WALLS))
    is_ivy, is_fountain = prop == props["hanging ivy"], prop == props["wall fountain"]
    wrong = is_ivy & ~site.open[walls.vertex, last] | ~is_ivy & ~on_a_floor
    prop[wrong | is_pier | (room < props.depth[prop]) | ~context.fits(prop, walls)] = NO_PROP
    height = np.where(is_ivy, last + measures.eave - 0.14, foot + 0.28 * ~is_fountain)
    context.put_on(walls, PropRole.OPENING, np.where(site.obeys("LIFE"), prop, NO_PROP), height)


def _follows_a_convex_wall(context: Context, walls: Facets) -> Bools:
    site = context.site
    before = site.grid.ring[walls.vertex, site.previous_slot[walls.vertex, walls.slot]]
    return ~site.filled[before, walls.layer]


def place_lamps(context: Context) -> None:
    site, props = context.site, context.props
    if not site.has_raised_streets:
        return
    edges = context.floor_edges
    is_street = site.street & site.floor & ~site.garden & site.under_sky & ~site.railed
    is_street &= ~context.taken & ~site.kept_clear[:, None] & (site.count_around(site.floor) > 1)
    wanted = edges.both(is_street) & ~site.filled[edges.vertex, edges.layer]
    wanted &= site.hash01("lamp", edges.vertex, edges.layer, edges.slot) < _LAMP_CHANCE
    wanted &= ~site.stairs.opened[edges.triangle, edges.layer] & context.fits(props["lamp"], edges)
    wanted &= edges.ground(site.terrain) < edges.layer
    edges = edges.take(wanted)
    inland, height = edges._replace(normal=-edges.normal), context.measures.flat_top(edges.layer)
    context.put_on(inland, PropRole.QUAYSIDE, props["lamp"], height, out=_BEHIND_THE_PARAPET)


def place_culverts(context: Context) -> None:
    """A quay one cell wide that closes a canal is a low bridge, with an arch on each side."""
    site, grid, shape = context.site, context.site.grid, context.shape
    quay, count = site.filled[:, 0], site.neighbors[:, 0]
    (vertex,) = (site.floor[:, 0] & (count == grid.degree - 2)).nonzero()
    by_quay = quay[grid.ring[vertex]] | quay[site.next_ring[vertex]]
    vertex = vertex[by_quay.sum(axis=1) == grid.degree[vertex]]  # Its two waters do not touch.
    if not len(vertex):
        return
    canal = ~quay & site.wet & site.under_sky[:, 0] & (count >= grid.degree - 2)
    beside = canal[grid.ring[vertex]]
    row, slot = true_places(beside & (beside.sum(axis=1) == 2)[:, None])
    # Only the cell that a canal points at has an arch into it, so that no two share a corner.
    water = grid.ring[vertex[row], slot]
    ring = grid.ring[water]
    ways = normalized(grid.xy_of(ring) - grid.xy_of(water)[:, None]) * site.in_ring[water, :, None]
    onward = (ways * ~quay[ring, None]).sum(axis=1, keepdims=True)
    is_ahead = ring[np.arange(len(row)), dot_2d(ways, onward).argmin(axis=1)] == vertex[row]
    row, slot = row[is_ahead], slot[is_ahead]
    vertex, layer = vertex[row], np.zeros(len(row), np.int64)
    edge = grid.spokes[vertex, slot]
    corner, crossing = at(shape.midpoints, edge, layer), shape.crossing_at[edge, 0]
    back, ahead = (shape.midpoints[each[crossing], 0] for each in shape.edges_beside)
    # It closes the corner between the two walls that meet there.
    start, end = (corner + (each - corner) * 0.75 for each in (back, ahead))
    sides = Sides(vertex, layer, slot, (start + end) / 2, to_the_right(normalized(end - start)))
    scale = scales(lengths(end - start) / 0.76, 1, 1)
    context.put_on(sides, PropRole.OPENING, context.props["culvert"], layer, scale)
