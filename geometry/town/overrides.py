"""The last pass over a site's props, in which the artist's details replace those of the rules."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.instancing import FACING, POSITION, SCALE, boxes_overlap
from .cells import Cell
from .choices import DetailChoice, DetailState, Mount, RoofForm
from .compiled_kit import CompiledTownKit
from .ids import MIDDLE, IdParts, PropRole
from .placement import PlacedProps, PlacementContext
from .poses import frame_of, placement_of, support_of
from .props import NO_PROP, Hole
from .site import Site
from .wall_spots import spot_on_wall

CROWN_SHARE = 0.72  # of a free-standing prop's width that needs room: leaves may brush a wall
_WAY_IN, _IN_FRONT = 0.2, 0.06  # that are kept clear before a door, and any other prop on a wall
_MARGIN = 0.012  # by which two boxes may overlap
_LARGEST_BOX = 1.5  # Any wider and higher, as round a windmill's sails, is mostly air.
_OFF_A_CORNER = 0.06  # of a hole, since corners are softened
# What holds something up, or keeps people from falling, gives way to nothing.
STRUCTURE = (
    PropRole.SUPPORT,
    PropRole.STAIRS,
    PropRole.LANDING,
    PropRole.STAIR_PARAPET,
    PropRole.TOWER,
    PropRole.BRIDGE,
    PropRole.PARAPET,
)


class ChosenProp(NamedTuple):
    """A choice whose mount is there. Its vertex is the site's."""

    id: int
    choice: DetailChoice
    vertex: int
    layer: int
    prop: int  # for a user's object, one past the style's last
    placement: Floats
    cut: list[int]  # the triangles whose walls get its hole
    width: float  # of the wall that it has, or 0 if that is not asked


def chosen_props(
    context: PlacementContext[Any], kit: CompiledTownKit, vertices: Ints
) -> Iterator[ChosenProp]:
    """The choices at some vertices of a site that are awake, the hidden ones too, but no stairs."""
    site: Site = context.site
    choices = site.options.choices
    for vertex, number in zip(vertices.tolist(), site.grid.ids[vertices].tolist(), strict=True):
        for key in choices.ids_at.get(number, ()):
            cell = vertex, IdParts.of(key).layer
            if found := chosen_prop(context, kit, key, choices.details[key], cell):
                yield found


def chosen_prop(
    context: PlacementContext[Any],
    kit: CompiledTownKit,
    key: int,
    choice: DetailChoice,
    cell: Cell,
) -> ChosenProp | None:
    """Where a choice stands on a site. None while it sleeps."""
    site, props, pose, (vertex, layer) = context.site, context.props, choice.pose, cell
    if pose.mount == Mount.STAIRS or pose.support != support_of(context, vertex, layer, pose):
        return None
    # A gable's window or a dormer is lost on a roof of another form.
    roof = choice.roof if pose.mount == Mount.WALL and choice.is_shown else None
    if roof and site.chosen_roofs[vertex] not in (roof.form, RoofForm.ANY):
        return None
    prop = len(props.names) if choice.box else props[choice.name]
    frame, triangles = frame_of(context, vertex, layer, pose), [site.grid.fan[vertex, pose.slot]]
    box, (along, out, height) = box_of(choice, kit), pose.offset
    hole = Hole() if choice.box else props.by_name[choice.name].hole
    is_free = (
        pose.mount == Mount.WALL
        and choice.state != DetailState.PINNED
        and not choice.box
        and layer > 0
    )
    if is_free:
        half, room = (each * pose.scale[0] for each in wall_room(choice, kit))
        along, (frame, triangles) = 0.0, spot_on_wall(context, vertex, layer, pose, half, room)
    is_cut = choice.is_recessed and context.is_plain_wall[triangles, layer].all()
    if choice.is_recessed:
        out = -hole.sunk if is_cut else -box[0, 1]
    placement = placement_of(frame, pose._replace(offset=(along, out, height)))
    cut = [int(each) for each in triangles if is_cut]
    return ChosenProp(key, choice, vertex, layer, prop, placement, cut, frame.width * is_free)


def wall_room(choice: DetailChoice, kit: CompiledTownKit) -> tuple[float, float]:
    """How far a prop reaches to each side, and how far its middle stays from a corner."""
    prop, half = kit.style.props.by_name[choice.name], np.abs(box_of(choice, kit)[:, 0]).max()
    half = max(float(half), _MARGIN)
    return half, max(prop.wall / 2 or half, prop.hole.half_width + _OFF_A_CORNER)


def room_of(chosen: ChosenProp, kit: CompiledTownKit) -> Floats:
    """The (2, 3) box, in a chosen prop's own axes, in which nothing else may stand."""
    box = box_of(chosen.choice, kit)
    if chosen.choice.pose.mount == Mount.CELL:
        middle = box.mean(axis=0)
        box[:, :2] = middle[:2] + (box - middle)[:, :2] * CROWN_SHARE
    elif not chosen.choice.box:
        is_door = kit.style.props.by_name[chosen.choice.name].hole.sunk > 0
        box[1, 1] = max(box[1, 1], _WAY_IN if is_door else _IN_FRONT)
    return box


def box_of(choice: DetailChoice, kit: CompiledTownKit) -> Floats:
    if choice.box:
        return np.reshape(choice.box, (2, 3))
    return kit.prop_boxes[kit.model_of(kit.style.props[choice.name], choice.variant)].copy()


def overridden(context: PlacementContext[Any], owned: Bools, kit: CompiledTownKit) -> PlacedProps:
    """The props of the owned vertices, after the artist's choices. Holes follow them."""
    site: Site = context.site
    placed, choices = context.placed(owned), site.options.choices
    if not choices.details:
        return placed
    near = np.flatnonzero((owned | owned[site.grid.ring].any(axis=1))[:-1])
    keys = [key for each in site.grid.ids[near].tolist() for key in choices.ids_at.get(each, ())]
    if not keys:
        return placed
    shown = [each for each in chosen_props(context, kit, near) if each.choice.is_shown]
    # A triangle's hole may be that of a prop which a neighbor owns.
    ruled = context.placed(np.isin(np.arange(len(owned)), near))
    ids = IdParts(site.grid.ids[ruled.vertex], ruled.layer, ruled.side, ruled.role).id
    is_dropped = np.isin(ids, [key for key in keys if key not in choices.stairs])
    for each in shown:
        is_dropped |= _in_the_way(each, ruled, site, kit)
    lost = ruled.take(is_dropped & (ruled.role == PropRole.OPENING) & (ruled.side != MIDDLE))
    context.holes[site.grid.fan[lost.vertex, lost.side], lost.layer] = NO_PROP
    rows = [row for each in shown for row in _rows(each, context, kit)]
    joined = PlacedProps._make(
        map(np.concatenate, zip(ruled.take(~is_dropped), *rows, strict=True))
    )
    return joined.take(owned[joined.vertex])


def _in_the_way(chosen: ChosenProp, ruled: PlacedProps, site: Site, kit: CompiledTownKit) -> Bools:
    """Which props of the rules give way to one of the artist's."""
    pose, grid = chosen.choice.pose, site.grid
    found = np.zeros(len(ruled.prop), bool)
    if chosen.choice.state == DetailState.PINNED:
        return found
    is_near = np.isin(ruled.vertex, [chosen.vertex, *grid.ring[chosen.vertex]])
    (rows,) = (is_near & ~np.isin(ruled.role, STRUCTURE)).nonzero()
    near = ruled.take(rows)
    boxes = kit.prop_boxes[kit.first_models[near.prop]] + [[_MARGIN], [-_MARGIN]]
    sizes = np.sort((boxes[:, 1] - boxes[:, 0]) * near.placements[:, SCALE], axis=1)
    overlap = boxes_overlap(room_of(chosen, kit), chosen.placement, boxes, near.placements)
    found[rows] = overlap & (sizes[:, 1] < _LARGEST_BOX)
    if chosen.choice.is_recessed:  # Two openings in one facet would look crowded.
        is_opening = (near.role == PropRole.OPENING) & (near.layer == chosen.layer)
        triangles = grid.fan[near.vertex, np.where(is_opening, near.side, 0)]
        found[rows] |= is_opening & (triangles == grid.fan[chosen.vertex, pose.slot])
    return found


def _rows(
    chosen: ChosenProp, context: PlacementContext[Any], kit: CompiledTownKit
) -> Iterator[PlacedProps]:
    """The row of a chosen prop, and that of the recess which it is sunk in."""

    def row(role: int, prop: int, side: int, placement: Floats) -> PlacedProps:
        numbers = np.array([[role, prop, chosen.vertex, chosen.layer, side]], np.int64).T
        return PlacedProps._make([*numbers, placement[None]])

    parts, placement = IdParts.of(chosen.id), chosen.placement
    yield row(parts.role, chosen.prop, parts.side, placement)
    if not chosen.cut:
        return
    hole, slot = context.props.by_name[chosen.choice.name].hole, chosen.choice.pose.slot
    (x, y, z), facing, (width, _, height) = placement[POSITION], placement[FACING], placement[SCALE]
    mouth, half = (x, y) + facing * hole.sunk, hole.half_width * width
    low, high = z - hole.below * height, z + hole.above * height
    for triangle in chosen.cut:
        cut = *mouth, *facing, half, low, high
        context.cuts.setdefault((triangle, chosen.layer), []).append(cut)
    if hole.sunk and kit.style.recess:
        lining = np.array([*mouth, low, *facing, half, hole.sunk, high - low], np.float32)
        yield row(PropRole.RECESS, context.props[kit.style.recess], slot, lining)
