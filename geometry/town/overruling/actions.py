"""The artist's actions on details. Each gives new `Choices`, and some the detail's new id."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from ...core.arrays import Floats
from ...core.errors import StonewrightError
from ...core.instancing import FACING, SCALE
from ..choices import Choices, DetailChoice, DetailState, Mount, Pose
from ..details import DetailTable
from ..ids import NO_ID, IdParts, PropRole, free_id
from ..overrides import STRUCTURE, box_of
from ..plan import Props
from ..planner import TownPlanner
from ..poses import posed
from ..props import NO_PROP, Family, Seat
from ..surfaces import TownSurfaces
from .room import why_no_room
from .seats import LooseDetail, can_recess, seat_at
from .stairs import next_stairs, stairs_choice, stairs_near
from .surroundings import Seated, Surroundings

Outcome: TypeAlias = tuple[Choices, int]
LocalRay: TypeAlias = tuple[Floats, Floats]


def current_id(choices: Choices, key: int) -> int:
    """The id that a detail has now, if it was moved to another cell."""
    if key in choices.details and choices.details[key].state == DetailState.VACATED:
        return next((new for new, each in choices.details.items() if each.came_from == key), key)
    return key


def kept(planner: TownPlanner, key: int, *, is_hidden: bool) -> Choices:
    """The choices with a detail pinned as it is, or hidden."""
    choice = _choice_of(planner, key)._replace(is_hidden=is_hidden)
    return planner.options.choices.with_details({key: choice})


def restored(choices: Choices, key: int) -> Choices:
    """The choices with an id given back to the rules. One that was put there only shows again."""
    if (choice := choices.details.get(key)) is None:
        return choices
    if choice.is_hidden and choice.state != DetailState.PINNED:
        return choices.with_details({key: choice._replace(is_hidden=False)})
    return choices.with_details({}, but=(key, choice.came_from))


def rerolled(planner: TownPlanner, key: int) -> Outcome:
    """The next variant or prop of a detail's family that has room in its place."""
    choices, choice = planner.options.choices, _choice_of(planner, key)
    if choice.pose.mount == Mount.STAIRS:
        return _moved(choices, key, choice, *next_stairs(planner, key))
    vertex, layer, *_ = IdParts.of(key)
    around, seat = Surroundings(planner, np.array([vertex])), _family_of(planner, choice).seat
    for other in _others(planner, choice._replace(is_hidden=False)):
        if not seat:  # The rules have made room for any of its family.
            return choices.with_details({key: other}), key
        if not why_no_room(around, key, Seated(int(around.site.row_of(vertex)), layer, other)):
            return _moved(choices, key, choice, key, other)
    raise StonewrightError(
        f"Nothing else fits in place of this {'object' if choice.box else choice.name}. "
        "Hide it, and place another prop."
    )


def placed(
    surfaces: TownSurfaces, choice: DetailChoice, label: str, ray: LocalRay, turn: float
) -> Outcome:
    """A new detail where a ray lands."""
    planner = surfaces.builder.planner
    choice = choice._replace(seed=planner.options.seed)
    loose = LooseDetail(choice, _family_of(planner, choice).seat, label, turn)
    key, choice = _put_down(surfaces, NO_ID, loose, ray)
    return planner.options.choices.with_details({key: choice}), key


def slid(surfaces: TownSurfaces, key: int, label: str, ray: LocalRay, turn: float) -> Outcome:
    """A detail taken to where a ray lands. One that stands free keeps its heading and its size."""
    planner = surfaces.builder.planner
    choice, (placement,) = _choice_of(planner, key), _planned(planner, key).placements
    seat = Seat.STEP if choice.pose.mount == Mount.STAIRS else _family_of(planner, choice).seat
    if not (seat or choice.box):
        raise StonewrightError(f"{label} is a part of the building. It can be hidden, not moved.")
    pose = Pose(Mount.CELL, scale=tuple(placement[SCALE].tolist()))
    loose = LooseDetail(choice._replace(pose=pose), seat, label, turn, complex(*placement[FACING]))
    return _moved(planner.options.choices, key, choice, *_put_down(surfaces, key, loose, ray))


def _family_of(planner: TownPlanner, choice: DetailChoice) -> Family:
    families = () if choice.box else planner.style.families.values()
    alone = Family(None, (choice.name,))
    return next((each for each in families if choice.name in each.names), alone)


def _planned(planner: TownPlanner, key: int) -> Props:
    """The one row of the plan that has an id."""
    vertex = IdParts.of(key).vertex
    if 0 <= vertex < len(planner.cache.grid.vertices):
        table = DetailTable.at(planner, np.array([vertex])).whole().parts_of(key)
        if len(table.ids):
            return table.props
    raise StonewrightError("That detail is no longer there. Find it again with town.detail_at.")


def _choice_of(planner: TownPlanner, key: int) -> DetailChoice:
    """A detail's choice, or the one that would keep it as the rules have it now."""
    if known := planner.options.choices.details.get(key):
        return known
    props, (number, layer, side, role) = _planned(planner, key), IdParts.of(key)
    around, name = (
        Surroundings(planner, np.array([number])),
        planner.style.props.names[props.prop[0]],
    )
    context, vertex = around.context, int(around.site.row_of(number))
    if role == PropRole.STAIRS:
        return stairs_choice(around.site, vertex)
    wall = None if role == PropRole.FLOOR else around.wall(vertex, layer, side)
    mount, slot = (Mount.WALL, side) if wall else (Mount.CELL, 0)
    pose = posed(context, vertex, layer, mount, slot, props.placements[0])
    has_hole = wall and role == PropRole.OPENING and context.holes[wall.triangle, layer] != NO_PROP
    return DetailChoice(
        name,
        pose,
        is_recessed=bool(has_hole),
        roof=around.roof_under(vertex, layer, pose),
        variant=int(props.model[0] - planner.kit.first_models[props.prop[0]]),
        seed=planner.options.seed,
    )


def _others(planner: TownPlanner, choice: DetailChoice) -> Iterator[DetailChoice]:
    """What could take a detail's place, in turn: each variant of each prop of its family."""
    kit, props, (seat, names) = planner.kit, planner.style.props, _family_of(planner, choice)
    if choice.box:
        return
    forms = [(name, each) for name in names for each in range(kit.variant_counts[props[name]])]
    now = forms.index((choice.name, choice.variant % kit.variant_counts[props[choice.name]]))
    for name, variant in forms[now + 1 :] + forms[:now]:
        other, pose = choice._replace(name=name, variant=variant), choice.pose
        if seat == Seat.WALL:  # Their middles stay level.
            rise = float((box_of(choice, kit) - box_of(other, kit))[:, 2].mean())
            pose = pose._replace(offset=(*pose.offset[:2], pose.offset[2] + rise))
        is_recessed = choice.is_recessed and can_recess(props.by_name[name].hole, pose)
        yield other._replace(pose=pose, is_recessed=is_recessed)


def _moved(
    choices: Choices, key: int, old: DetailChoice, new_key: int, new: DetailChoice
) -> Outcome:
    state = max(old.state, DetailState.MOVED)
    new = new._replace(state=state, is_hidden=False, came_from=old.came_from)
    if new_key == old.came_from:
        new = new._replace(came_from=NO_ID)
    elif new_key != key and state == DetailState.MOVED and old.came_from == NO_ID:
        vacated = old._replace(state=DetailState.VACATED)
        return choices.with_details({key: vacated, new_key: new._replace(came_from=key)}), new_key
    return choices.with_details({new_key: new}, but=[key]), new_key


def _put_down(
    surfaces: TownSurfaces, key: int, loose: LooseDetail, ray: LocalRay
) -> tuple[int, DetailChoice]:
    """The id and the choice of a detail where a ray lands. It keeps `key` within its own cell."""
    planner = surfaces.builder.planner
    if (hit := surfaces.surface_at(*ray)) is None:
        raise StonewrightError("The ray misses the town. Aim it at a wall, a floor or a roof.")
    if loose.seat == Seat.STEP:
        new_key, stairs = stairs_near(planner, hit, key)
        return new_key, stairs._replace(state=loose.choice.state)
    front = surfaces.detail_at(*ray, exact=True)
    if front and front.props.role[0] in STRUCTURE and front.props.role[0] != PropRole.PARAPET:
        name = planner.style.props.names[front.whole().props.prop[0]]
        raise StonewrightError(f"{loose.label} cannot go on the {name}. Put it beside that.")
    around = Surroundings(planner, hit.vertices)
    seated = seat_at(around, loose, hit)
    if why := why_no_room(around, key, seated):
        raise StonewrightError(f"{loose.label} {why}.")
    vertex, layer = int(around.site.grid.ids[seated.vertex]), seated.layer
    is_at_home = IdParts.of(key)[:2] == (vertex, layer)
    return key if is_at_home else free_id(
        vertex, layer, planner.options.choices.details
    ), seated.choice
