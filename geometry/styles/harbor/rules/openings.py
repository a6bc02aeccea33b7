"""Windows. They keep off color seams, and line up from storey to storey."""

import numpy as np

from ....core.arrays import Bools, dot_2d, lengths, normalized, to_the_right
from ....town.facets import Facets, owned_from_behind
from ....town.ids import PropRole
from ....town.placement import NO_FACET, Sides, scales
from ....town.props import NO_PROP
from ....town.tables import at
from ..props.walls import RECESS
from ..site import WIND, Context

_BALCONY_CHANCE = 0.13
_CLOCK_CHANCE = 0.5
_CLOCK_STOREYS = 3
_UNCUT = RECESS + 0.002  # how far out a window stands where no hole can be cut for it
NARROWEST_COPY = 0.7  # of the wall that its prop needs, at which a copy still keeps that prop
_NARROWEST_FRAME = 0.82  # of its width, at which a window still covers its hole
_SILL = 0.2  # in layers below the middle of a storey
_BEND = 0.3  # as a facet's pinch
_IN_LINE = 0.97  # the cosine of the angle within which two walls are the halves of a gable end
_ATTIC_HEIGHT = 0.06  # above the eaves
_SMALLEST_ATTIC_GABLE = 0.62

_WINDOWS = {"window": 0.3, "shuttered window": 0.45, "arched window": 0.25}


def place_openings(context: Context) -> None:
    site, walls, props = context.site, context.convex_walls, context.props
    rank = site.hash01("front", walls.vertex, slots=walls.slot)
    # Round a tower they alternate instead, so that no side of it is blank.
    in_turn = site.is_odd(walls.vertex, walls.layer, walls.slot)
    rank = np.where(site.tower[walls.vertex, walls.layer], (rank + in_turn) / 2, rank)
    doors = site.doors[walls.triangle, walls.layer]
    rank[doors] += 1
    # An arch springs from just above the middle of the wall.
    free = context.fits(props["slit window"], walls) & ~walls.either(site.filled, 1)
    free &= ~is_hidden(context, walls)
    is_copied, inherited = context.inherited(walls)
    kept = free & (inherited != NO_PROP)  # also where a door was, if that has had to move
    free &= ~is_copied
    free[doors] = True
    beside = context.walls_beside
    paired = (beside != NO_FACET) & (walls.alignment(beside) > _IN_LINE)
    rivals = (beside != NO_FACET) & ~paired
    betters = rivals & (rank[beside] > rank)
    chosen = np.zeros_like(free)
    # The best of each wall first, and then the best of what is not next to those.
    for _ in range(2):
        chosen |= free & ~(betters & free[beside]).any(axis=0)
        free &= ~(rivals & chosen[beside]).any(axis=0)
    chosen = (chosen | kept) & ~doors
    _place_windows(context, chosen, paired.any(axis=0)[chosen])
    _place_concave_windows(context)
    _place_attic_windows(context)


def is_hidden(context: Context, walls: Facets) -> Bools:
    """Whether stairs or the terrain stand in front of each wall."""
    site = context.site
    buried = walls.ground(site.terrain) > walls.layer - _SILL
    return buried | site.stairs.covered[walls.triangle, walls.layer]


def _place_windows(context: Context, chosen: Bools, paired: Bools) -> None:
    site, walls, props = context.site, context.convex_walls.take(chosen), context.props
    vertex, layer = walls.vertex, walls.layer
    prop = props.pick(site.hash01("window", vertex), _WINDOWS)
    draw = site.hash01("sill", vertex, layer)
    # Whatever hangs below the sill needs wall there, with no roof in front of it.
    solid_below = site.filled[vertex, layer - 1] & ~walls.either(site.pitched, -1)
    prop[solid_below & (prop == props["shuttered window"]) & (draw > 0.55)] = props["flower window"]
    upstairs = solid_below & site.house[vertex, layer - 1] & ~walls.either(site.filled, -1)
    upstairs &= ~is_hidden(context, walls._replace(layer=layer - 1))
    prop[upstairs & ~paired & (draw < _BALCONY_CHANCE)] = props["balcony"]
    belfry = (site.storeys[vertex, layer] >= _CLOCK_STOREYS) & site.pitched[vertex, layer]
    prop[belfry & (site.hash01("clock", vertex) < _CLOCK_CHANCE)] = props["clock"]
    mills = site.windmill[vertex, layer]
    if mills.any():
        prop[mills] = props["window"]
        prop[walls.best_of_each_cell(mills, -dot_2d(walls.normal, WIND))] = props["windmill sails"]
    prop[site.lighthouse[vertex, layer]] = props["slit window"]
    is_copied, inherited = context.inherited(walls)
    plain = [props[name] for name in (*_WINDOWS, "slit window")]
    hanging = [props["flower window"], props["balcony"]]
    is_alike = np.isin(inherited, plain) | np.isin(inherited, hanging) & solid_below
    prop = np.where(is_alike & np.isin(prop, plain + hanging), inherited, prop)
    narrowest = np.where(is_copied, NARROWEST_COPY, 1)
    for narrower in ("window", "slit window"):
        prop[~context.fits(prop, walls, narrowest)] = props[narrower]
    width = np.clip(walls.length / props.wall[prop].clip(0.1), _NARROWEST_FRAME, 1)
    cut = context.cuttable[walls.triangle, layer]
    context.holes[walls.triangle[cut], layer[cut]] = prop[cut]
    context.put_on(
        walls,
        PropRole.OPENING,
        prop,
        layer,
        scales(np.where(is_copied, width, 1), 1, 1),
        out=np.where(cut, 0, _UNCUT),
    )


def _place_concave_windows(context: Context) -> None:
    """Cells inside a bend have no wall of their own, so two of one color may share a window."""
    site, walls, props = context.site, context.concave_walls, context.props
    vertex, layer = walls.vertex, walls.layer
    one_color = site.colors[walls.left, layer] == site.colors[walls.right, layer]
    one_color &= walls.both(site.house) & ~is_hidden(context, walls)
    in_the_open = ~site.filled[vertex, layer - 1] & ~site.filled[vertex, layer + 1] & (layer > 0)
    in_a_bend = (walls.pinch > _BEND) & (site.neighbors[vertex, layer] >= 3) & (walls.slot % 2 == 0)
    walls = walls.take(one_color & in_the_open & in_a_bend & context.fits(props["window"], walls))
    site.glazed[walls.triangle, walls.layer] = True
    walls = owned_from_behind(site, walls)
    context.put_on(walls, PropRole.OPENING, props["window"], walls.layer, out=_UNCUT)


def _place_attic_windows(context: Context) -> None:
    gables, grid, props = context.site.gables, context.site.grid, context.props
    across = gables.corners[1] - gables.corners[0]
    apex = at(context.shape.midpoints, grid.spokes[gables.vertex, gables.apex // 2], gables.layer)
    center = (gables.corners[0] + gables.corners[1]) / 2
    flat = (gables.apex % 2 == 1) | (lengths(apex - center) < 0.008)
    wanted = context.site.house[gables.vertex, gables.layer] & flat
    wanted &= lengths(across) > _SMALLEST_ATTIC_GABLE
    prop = np.where(wanted, props["attic window"], NO_PROP)
    normal = to_the_right(normalized(across))
    sides = Sides(gables.vertex, gables.layer, gables.apex // 2, center, normal)
    height = gables.layer + (context.measures.eave + _ATTIC_HEIGHT)
    context.put_on(sides, PropRole.GABLE, prop, height)
