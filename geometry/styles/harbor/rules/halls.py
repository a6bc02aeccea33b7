"""Halls: steep roofs and gables, a portal, tall windows between buttresses, and belfries."""

import numpy as np

from ....core.arrays import Bools, Floats, Ints, lengths, normalized, to_the_right
from ....town.choices import RoofForm
from ....town.facets import Facets
from ....town.ids import PropRole
from ....town.placement import Sides, scales
from ....town.props import NO_PROP
from ....town.tables import above, at, runs_of, true_places
from ..fronts import GABLE, PORTAL
from ..measures import MEASURES
from ..props.halls import BUTTRESS_HEIGHT, PORTAL_HALF_WIDTH, ROSE_RADIUS, TALL_WINDOW_HEIGHT
from ..site import WIND, Context, HarborSite
from .masonry import behind, is_bare, is_concave, room_before, stacks, walls_of
from .openings import is_hidden

_EAVE, _RIDGE, _LAYER = MEASURES.eave, MEASURES.ridge, MEASURES.layer_height
_STEEPER = 1.75  # than a house's roof
_GABLE_RISE = 1.37  # in layers, from the eaves to the ridge of a roof two cells wide
_TALLEST_WINDOW = 3  # storeys
_TALLEST_BUTTRESS = 4
_FULL_SPIRE = 4  # the storeys of a belfry whose spire has its whole height


def steepen_roofs(context: Context) -> None:
    site, grid, shape = context.site, context.site.grid, context.shape
    if not site.has_halls:
        return
    steep = _steep(site)
    shape.corner_lifts[steep] += (_STEEPER - 1) * (shape.corner_lifts[steep] + _RIDGE - _EAVE)
    within = steep.take(grid.edges.T, axis=0).all(axis=0)
    shape.midpoint_lifts[within] += (_STEEPER - 1) * (shape.midpoint_lifts[within] + _RIDGE - _EAVE)
    # Gables and creases rise with them, but nothing that meets a taller wall or another roof.
    is_free = steep | ~site.filled & site.under_sky
    shape.peak_lifts[is_free.take(grid.triangles.T, axis=0).all(axis=0)] *= _STEEPER
    ends = is_free.take(grid.edges.T, axis=0).all(axis=0) & shape.walled
    shape.midpoint_lifts[ends] *= _STEEPER

    front, slot, layer = _wide_gables(site)
    triangle = grid.fan[front, slot]
    corner = (grid.triangles[triangle] == front[:, None]).argmax(axis=1)
    for spokes in (grid.spokes, site.next_spokes):
        shape.midpoint_lifts[spokes[front, slot], layer] = _GABLE_RISE * 2 / 3
    shape.peak_lifts[triangle, layer, corner] = _GABLE_RISE / 3
    across = grid.sides[triangle, corner]
    shape.midpoint_lifts[across, layer] = _GABLE_RISE + _EAVE - _RIDGE
    # The hip that the gable replaces was creased.
    is_gable = np.zeros(shape.walled.shape, bool)
    is_gable[across, layer] = True
    inner = steep.take(grid.triangles.T, axis=0).all(axis=0)
    shape.peak_lifts[inner & is_gable.take(grid.sides.T, axis=0).any(axis=0)] = 0


def _steep(site: HarborSite) -> Bools:
    return site.hall & site.open & site.under_sky & ~site.beside_overhang & ~site.belfry


def _wide_gables(site: HarborSite) -> tuple[Ints, Ints, Ints]:
    """The vertex in front of each gable of two cells, their triangle's slot, and the layer."""
    front, layer = true_places(
        (site.patches & GABLE > 0) & site.obeys("GABLES") & site.obeys("ROOFS")
    )
    gabled = _steep(site) & ~site.has_roof(RoofForm.HIP)
    steep, filled = (site.around(table, front, layer).T for table in (gabled, site.filled))
    after, before = site.next_slot[front], site.previous_slot[front]
    rows = np.arange(len(front))[:, None]
    pairs = steep & steep[rows, after] & ~filled[rows, before] & ~filled[rows, after[rows, after]]
    row, slot = true_places(pairs)
    return front[row], slot, layer[row]


def place_halls(context: Context) -> None:
    site = context.site
    if not site.has_halls:
        return
    walls = walls_of(context, site.hall)
    bare = is_bare(context, walls)
    storey, storeys = np.zeros((2, *site.filled.shape), np.int64)
    vertex, layer, foot, top = runs_of(site.hall)
    storey[vertex, layer], storeys[vertex, layer] = layer - foot, top - foot + 1
    # (triangles, layers): the walls that a portal or a rose window has taken.
    used = np.zeros(site.doors.shape, bool)
    if site.obeys("OPENINGS"):
        _place_portals(context, walls.take(bare), storeys - storey, used)
    _place_gable_fronts(context, walls, storeys, used)
    bare &= ~used[walls.triangle, walls.layer]

    cells = walls.vertex, walls.layer
    in_belfry = site.belfry[walls.vertex].any(axis=1) & ~is_concave(walls)
    # Along a straight wall, concave and convex facets take turns.
    before, after = site.previous_slot[walls.vertex, walls.slot], site.next_slot[walls.vertex]
    beside = before, after[np.arange(len(before)), after[np.arange(len(before)), walls.slot]]
    is_pier = at(site.hall, site.grid.ring[walls.vertex, beside], walls.layer).any(axis=0)
    is_pier &= ~is_concave(walls) & ~in_belfry
    if site.obeys("TRIM"):
        _place_buttresses(context, walls.take(bare & is_pier))
    if site.obeys("OPENINGS"):
        _place_windows(context, walls.take(bare & ~is_pier & ~in_belfry))
        shows = ~is_hidden(context, walls) & ~walls.either(site.filled, 1) & site.belfry[cells]
        shows &= ~used[walls.triangle, walls.layer]
        _place_belfry_openings(context, walls.take(in_belfry & (bare | shows)))
    _place_spires(context, storeys)


def _gable_walls(context: Context) -> tuple[Sides, Floats, Ints]:
    """The end walls of halls one cell wide, their lengths, and their (2, n) slots."""
    site = context.site
    (rows,) = site.hall[site.gables.vertex, site.gables.layer].nonzero()
    vertex, layer, apex = (column[rows] for column in site.gables[:3])
    start, end = site.gables.corners[:, rows]
    normal = to_the_right(normalized(end - start))
    slots = np.array([(apex - 1) // 2, apex // 2]) % site.grid.degree[vertex]
    return Sides(vertex, layer, slots[1], (start + end) / 2, normal), lengths(end - start), slots


def _place_portals(context: Context, walls: Facets, storeys_up: Ints, used: Bools) -> None:
    """The best wall that faces the cell which `fronts` has chosen gets the hall's portal."""
    site, props = context.site, context.props
    is_front = site.patches & PORTAL > 0
    walls = walls.take(walls.either(is_front))
    center, normal, width = walls.center.copy(), walls.normal.copy(), walls.length.copy()
    width[is_concave(walls)] *= 1.85  # It laps the facets beside it.
    triangles = np.array([walls.triangle] * 2)
    gables, spans, slots = _gable_walls(context)
    is_under = (walls.vertex[:, None] == gables.vertex) & (walls.slot[:, None, None] == slots).any(
        1
    )
    row, gable = true_places(is_under & ~is_concave(walls)[:, None])
    center[row], normal[row], width[row] = gables.center[gable], gables.normal[gable], spans[gable]
    triangles[:, row] = site.grid.fan[gables.vertex[gable], slots[:, gable]]

    front = np.where(is_front[walls.left, walls.layer], walls.left, walls.right)
    best = walls._replace(vertex=front).best_of_each_cell(front >= 0, width.round(4))
    portals = walls._replace(center=center, normal=normal).take(best)
    is_tall = behind(context, portals, storeys_up >= 2) & ~portals.either(site.filled, 2)
    size = np.minimum(width[best] / (2 * PORTAL_HALF_WIDTH), np.where(is_tall, 1.15, 0.8))
    height = np.where(is_tall, np.where(behind(context, portals, storeys_up > 2), 1.25, 1), 0.68)
    out = portals.pinch.clip(0, 0.6) * is_concave(portals) * 0.08
    floor = context.measures.flat_top(portals.layer - 1)
    room = room_before(context, portals._replace(left=front[best], right=front[best])) - out
    scale = scales(size, (room / props.depth[props["portal"]]).clip(0.4, size.clip(0.4)), height)
    context.put_on(portals, PropRole.PORCH, props["portal"], floor, scale, out=out)
    context.taken[front[best], portals.layer - 1] = True
    site.doors[triangles[:, best], portals.layer] = True
    for up in (0, is_tall):
        used[triangles[:, best], portals.layer + up] = True


def _place_gable_fronts(context: Context, walls: Facets, storeys: Ints, used: Bools) -> None:
    """Every gable has a rose window, and a cross on its tip."""
    site, props = context.site, context.props
    front, slot, layer = _wide_gables(site)
    is_wide = np.zeros(used.shape, bool)
    is_wide[site.grid.fan[front, slot], layer] = True
    wide = walls.take(is_wide[walls.triangle, walls.layer])
    narrow, spans, slots = _gable_walls(context)
    used |= is_wide
    is_steep = _steep(site)[narrow.vertex, narrow.layer] & site.obeys("ROOFS")
    is_steep &= at(site.under_sky, site.grid.ring_of(narrow.vertex), narrow.layer).all(axis=0)
    used[site.grid.fan[narrow.vertex, slots], narrow.layer] = True
    for gables, radius, rise, shows in (
        (wide, np.minimum(wide.length * 0.66, 0.33), _GABLE_RISE, wide.layer > 0),
        (narrow, spans * 0.23, (_RIDGE - _EAVE) * _STEEPER, is_steep),
    ):
        tall = storeys[gables.vertex, gables.layer]
        size = radius / ROSE_RADIUS * np.where(tall == 1, 0.65, 1)
        height = gables.layer + np.select([tall == 1, tall == 2], [0.62, 0.36], 0.2)
        rose = np.where(shows & site.obeys("OPENINGS"), props["rose window"], NO_PROP)
        context.put_on(gables, PropRole.GABLE, rose, height, scales(size, 1, size))
        cross = np.where(shows & site.obeys("LIFE"), props["cross"], NO_PROP)
        context.put_on(gables, PropRole.ROOF, cross, gables.layer + _EAVE + rise)


def _place_buttresses(context: Context, walls: Facets) -> None:
    site, props = context.site, context.props
    walls, storeys = stacks(context, walls, len(site.layers))
    storeys = np.minimum(storeys, _TALLEST_BUTTRESS)
    # One that starts above the ground would hang in the air.
    stands = walls.both(site.floor, -1) | (walls.ground(site.terrain) > walls.layer - 1.2)
    depth = np.minimum(room_before(context, walls) / props.depth[props["buttress"]], 1)
    foot = context.measures.flat_top(walls.layer - 1) - ~walls.both(site.floor, -1) * 0.8
    height = (walls.layer + storeys - 1 + _EAVE - 0.14 - foot) * _LAYER / BUTTRESS_HEIGHT
    prop = np.where(stands & (depth > 0.3), props["buttress"], NO_PROP)
    context.put_on(walls, PropRole.BUTTRESS, prop, foot, scales(1, depth, height))


def _place_windows(context: Context, walls: Facets) -> None:
    props = context.props
    # A parapet or battlement may end against the wall.
    by_a_drop = walls.either(context.site.floor, -1) & ~walls.both(context.site.floor, -1)
    walls = walls.take(context.fits(props["lancet"], walls) & ~by_a_drop)
    walls, storeys = stacks(context, walls, _TALLEST_WINDOW)
    is_tall = storeys > 1
    prop = np.where(is_tall, props["tall window"], props["lancet"])
    sill = np.select([storeys == 3, is_tall], [0.2, -0.1], -0.25)
    height = np.where(is_tall, (storeys - 0.85 - sill) * _LAYER / TALL_WINDOW_HEIGHT, 1)
    width = np.where(is_tall, np.minimum(walls.length / props.wall[props["tall window"]], 1), 1)
    context.put_on(walls, PropRole.OPENING, prop, walls.layer + sill, scales(width, 1, height))


def _place_belfry_openings(context: Context, walls: Facets) -> None:
    """Sound openings all round the top, with clocks and then lancets on every other side below."""
    site, props = context.site, context.props
    cells = walls.vertex, walls.layer
    at_top, under_it = site.belfry[cells], above(site.belfry)[cells]
    in_turn = ~site.is_odd(walls.vertex, walls.layer, walls.slot)
    prop = np.where(in_turn, np.where(under_it, props["clock"], props["lancet"]), NO_PROP)
    prop[at_top] = props["sound opening"]
    width = np.minimum(walls.length / props.wall[prop].clip(0.1), 1)
    height = walls.layer - np.where(prop == props["clock"], 0.1, np.where(at_top, 0.42, 0.25))
    scale = scales(width, 1, np.where(prop == props["clock"], width, 1))
    over_a_roof = walls.either(site.filled & ~site.floor, -1)
    height = height + 0.3 * over_a_roof
    scale[over_a_roof] *= (0.7, 1, 0.58)
    context.put_on(walls, PropRole.OPENING, prop, height, scale)


def _place_spires(context: Context, storeys: Ints) -> None:
    site, grid, props = context.site, context.site.grid, context.props
    cells = vertex, layer = true_places(site.belfry & site.under_sky)
    corners = at(context.shape.midpoints, grid.spokes[vertex].T, layer) - grid.xy_of(vertex)
    radius = (lengths(corners) * site.in_ring[vertex].T).sum(axis=0) / grid.degree[vertex]
    size = radius / 0.5
    scale = scales(size, size, np.interp(storeys[cells], (1, _FULL_SPIRE), (0.55, 1)))
    facing = np.tile(WIND, (len(vertex), 1))
    context.put_in(cells, PropRole.ROOF, props["spire"], layer + _EAVE, facing, scale)
    slot, row = true_places(site.in_ring[vertex].T)
    corner = corners[slot, row]
    tips = Sides(
        vertex[row], layer[row], slot, grid.xy_of(vertex[row]) + corner, normalized(corner)
    )
    context.put_on(tips, PropRole.BUTTRESS, props["pinnacle"], layer[row] + _EAVE, out=-0.03)
