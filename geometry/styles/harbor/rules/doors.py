"""Doors: every house has one to the floor in front of it."""

import numpy as np

from ....core.arrays import Bools, dot_2d, lengths, normalized
from ....town.ids import PropRole
from ....town.placement import Sides, scales
from ....town.tables import above, at, true_places
from ..site import Context
from .openings import NARROWEST_COPY

_DOORS = {"door": 0.45, "door with lantern": 0.37, "shop door": 0.18}
_PORCH_HALF_WIDTH, _PORCH_PROUD = 0.14, 0.02
_SUNKEN_FLOOR, _SILL = 0.1, 0.02  # in layers: a door to the terrain is better low than high
_PORCH_WALL = 0.53  # beside a porch of full width, which leaves room for the next


def place_doors(context: Context) -> None:
    site, walls, props = context.site, context.convex_walls, context.props
    wanted = walls.both(site.floor, -1) & site.filled[walls.vertex, walls.layer - 1]
    wanted &= ~site.stairs.covered[walls.triangle, walls.layer]
    rank = site.hash01("front", walls.vertex, slots=walls.slot)
    rank += 4 * context.fits(props["door"], walls)
    rank += 5 * np.isin(context.inherited(walls)[1], [props[name] for name in _DOORS])
    rank += 2 * walls.either(site.street & ~site.garden, -1)
    doors = walls.take(walls.best_of_each_cell(wanted, rank))

    prop = props.pick(site.hash01("door", doors.vertex, doors.layer), _DOORS)
    _, inherited = context.inherited(doors)
    is_copied = np.isin(inherited, [props[name] for name in _DOORS])
    prop[is_copied] = inherited[is_copied]
    cramped = ~context.fits(prop, doors, np.where(is_copied, NARROWEST_COPY, 1)) | doors.either(
        site.filled, 1
    )
    in_garden = (prop == props["shop door"]) & doors.either(site.garden, -1)
    prop[cramped | in_garden] = props["door"]
    scale = scales(np.minimum(doors.length / props.wall[prop], 1), 1, 1)
    context.put_on(doors, PropRole.OPENING, prop, context.measures.flat_top(doors.layer - 1), scale)
    site.doors[doors.triangle, doors.layer] = True

    has_door = np.zeros(site.filled.shape, bool)
    has_door[doors.vertex, doors.layer] = True
    _place_porches(context, has_door)
    if site.options.foundation.levels:
        _place_doors_to_the_terrain(context)


def _place_doors_to_the_terrain(context: Context) -> None:
    """A house with no street beside it has a door where the ground is level with a storey."""
    site, walls, door = context.site, context.convex_walls, context.props["door"]
    ground = walls.ground(site.terrain)
    off_the_floor = np.abs(ground - context.measures.flat_top(walls.layer - 1) + _SUNKEN_FLOOR)
    wanted = ~(site.filled[walls.left] | site.filled[walls.right]).any(axis=1)
    wanted &= ~site.count_around(site.floor)[walls.vertex].any(axis=1)
    wanted &= (off_the_floor < 0.5) & context.fits(door, walls) & ~site.wet[walls.vertex]
    lowest = walls._replace(layer=walls.layer * 0).best_of_each_cell(wanted, -off_the_floor)
    context.put_on(walls.take(lowest), PropRole.OPENING, door, ground[lowest] - _SILL)
    site.doors[walls.triangle[lowest], walls.layer[lowest]] = True


def _place_porches(context: Context, has_door: Bools) -> None:
    """A house whose walls on a street are all shared with its neighbors has a door in a corner."""
    site, grid, shape = context.site, context.site.grid, context.shape
    street = above(site.floor & site.street & (site.count_around(site.floor) > 0), -1)
    on_a_street = site.house & above(site.filled, -1) & (site.count_around(street) > 0)
    vertex, layer = true_places(on_a_street & ~has_door)
    same = site.around(site.colors, vertex, layer) == site.colors[vertex, layer]
    alone = ~(same & site.around(has_door, vertex, layer)).any(axis=0)
    vertex, layer = vertex[alone], layer[alone]
    before = np.take_along_axis(grid.fan[vertex], site.previous_slot[vertex], axis=1).T
    beside = np.array([grid.fan[vertex].T, before])
    # A porch may stand at the foot of stairs, where one of its two walls is behind them.
    hidden = at(site.stairs.covered, beside, layer).sum(axis=0)
    hidden += 2 * at(site.stairs.opened, beside, layer).any(axis=0)
    fits = site.around(street, vertex, layer) * np.maximum(2 - hidden, 0)
    fits *= 2 - site.around(site.stairs.taken, vertex, layer - 1)
    (chosen,) = fits.any(axis=0).nonzero()
    vertex, layer, slot = vertex[chosen], layer[chosen], fits.argmax(axis=0)[chosen]

    edge = grid.spokes[vertex, slot]
    corner, crossing = at(shape.midpoints, edge, layer), shape.crossing_at[edge, layer]
    normal = normalized(shape.mitres[crossing])
    ends = np.array([at(shape.midpoints, e[crossing], layer) for e in shape.edges_beside]) - corner
    scale = scales(np.minimum(lengths(ends).min(axis=0) / _PORCH_WALL, 1), 1, 1)
    sine = dot_2d(normalized(ends), normal).max(axis=0).clip(0, 0.9)
    out = _PORCH_PROUD + _PORCH_HALF_WIDTH * scale[:, 0] * sine / np.sqrt(1 - sine**2)
    porches, porch = Sides(vertex, layer, slot, corner, normal), context.props["porch"]
    floor = context.measures.flat_top(layer - 1)
    context.put_on(porches, PropRole.PORCH, porch, floor, scale, out=out)
    site.doors[beside[:, slot, chosen], layer] = True
