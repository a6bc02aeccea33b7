"""The artist's actions on details. Each gives new `Choices`, and some the detail's new id."""

import numpy as np

from ..core.arrays import Floats
from ..core.errors import StonewrightError
from ..core.instancing import FACING, SCALE
from .choices import Choices, DetailChoice, DetailState, Mount, Pose
from .details import DetailTable
from .ids import MIDDLE, NO_ID, SIDES, IdParts, PropRole
from .overrides import STRUCTURE, box_of
from .planner import TownPlanner
from .poses import has_wall, is_on_top, posed, wall_bits
from .props import NO_PROP, Family, Seat
from .seating import Seated, Seating, can_recess
from .stair_choices import next_stairs, stairs_choice, stairs_near
from .surfaces import TownSurfaces

Outcome = tuple[Choices, int]


def family_of(planner: TownPlanner, choice: DetailChoice) -> Family:
    families = () if choice.box else planner.style.families.values()
    alone = Family(None, (choice.name,))
    return next((each for each in families if choice.name in each.names), alone)


def current_id(choices: Choices, key: int) -> int:
    """The id that a detail has now, if it was moved to another cell."""
    if key in choices.details and choices.details[key].state == DetailState.VACATED:
        return next((new for new, each in choices.details.items() if each.came_from == key), key)
    return key


def choice_of(planner: TownPlanner, key: int) -> DetailChoice:
    """A detail's choice, or the one that would keep it as the rules have it now."""
    if known := planner.options.choices.details.get(key):
        return known
    vertex, layer, side, role = IdParts.of(key)
    is_known = 0 <= vertex < len(planner.cache.grid.vertices)
    props = (
        DetailTable.at(planner, np.array([vertex])).whole().parts_of(key).props
        if is_known
        else None
    )
    if not (props and len(props.prop)):
        raise StonewrightError("That detail is no longer there. Find it again with town.detail_at.")
    name, seating = planner.style.props.names[props.prop[0]], Seating(planner, [vertex], "")
    site, context, row = seating.site, seating.context, int(seating.row_of(vertex))
    if role == PropRole.STAIRS:
        return stairs_choice(site, row, name)
    is_on_a_wall = (
        side != MIDDLE and role != PropRole.FLOOR and has_wall(wall_bits(site, row, layer, side))
    )
    mount, slot = (Mount.WALL, side) if is_on_a_wall else (Mount.CELL, 0)
    pose = posed(context, row, layer, mount, slot, props.placements[0])
    has_hole = (
        role == PropRole.OPENING and context.holes[site.grid.fan[row, slot], layer] != NO_PROP
    )
    choice = DetailChoice(name, pose, is_recessed=bool(is_on_a_wall and has_hole))
    return _holding_its_roof(seating, Seated(vertex, layer, choice))


def pinned(planner: TownPlanner, key: int) -> Choices:
    return planner.options.choices.with_details(
        {key: choice_of(planner, key)._replace(is_hidden=False)}
    )


def hidden(planner: TownPlanner, key: int) -> Choices:
    return planner.options.choices.with_details(
        {key: choice_of(planner, key)._replace(is_hidden=True)}
    )


def restored(choices: Choices, key: int) -> Choices:
    """The choices with an id given back to the rules. One that was put there only shows again."""
    if (choice := choices.details.get(key)) is None:
        return choices
    if choice.is_hidden and choice.state != DetailState.PINNED:
        return choices.with_details({key: choice._replace(is_hidden=False)})
    return choices.with_details({}, but=(key, choice.came_from))


def rerolled(planner: TownPlanner, key: int) -> Outcome:
    """The next prop of a detail's family that has room in its place."""
    choices, choice = planner.options.choices, choice_of(planner, key)
    if choice.pose.mount == Mount.STAIRS:
        return _moved(choices, key, choice, *next_stairs(planner, key))
    seat, names = family_of(planner, choice)
    vertex, layer, *_ = IdParts.of(key)
    seating = Seating(planner, [vertex], "")
    for name in np.roll(names, -names.index(choice.name))[1:].tolist():
        other = choice._replace(
            name=name, is_hidden=False, state=max(choice.state, DetailState.MOVED)
        )
        if seat == Seat.WALL:  # Their middles stay level.
            rise = float((box_of(choice, planner.kit) - box_of(other, planner.kit))[:, 2].mean())
            *plan, height = choice.pose.offset
            other = other._replace(pose=choice.pose._replace(offset=(*plan, height + rise)))
        hole = planner.style.props.by_name[name].hole
        other = other._replace(is_recessed=choice.is_recessed and can_recess(hole, other.pose))
        try:
            if seat:
                seating.require_room(key, Seated(vertex, layer, other))
        except StonewrightError:
            continue
        return choices.with_details(
            {key: other if seat else other._replace(state=choice.state)}
        ), key
    raise StonewrightError(
        f"Nothing else fits in place of this {'object' if choice.box else choice.name}. "
        "Hide it, and place another prop."
    )


def placed(
    surfaces: TownSurfaces,
    choice: DetailChoice,
    label: str,
    ray: tuple[Floats, Floats],
    turn: float,
) -> Outcome:
    """A new detail where a ray lands."""
    planner = surfaces.builder.planner
    seat = family_of(planner, choice).seat
    key, choice = _seated(surfaces, NO_ID, choice, seat, label, ray, 0j, turn)
    return planner.options.choices.with_details({key: choice}), key


def slid(
    surfaces: TownSurfaces, key: int, label: str, ray: tuple[Floats, Floats], turn: float
) -> Outcome:
    """A detail taken to where a ray lands."""
    planner = surfaces.builder.planner
    choice, vertex = choice_of(planner, key), IdParts.of(key).vertex
    seat = Seat.STEP if choice.pose.mount == Mount.STAIRS else family_of(planner, choice).seat
    if not (seat or choice.box):
        raise StonewrightError(
            f"{label} is a part of the building, and cannot be moved. It can be hidden."
        )
    now = DetailTable.at(planner, np.array([vertex])).whole().parts_of(key).props.placements
    keeps_heading = len(now) and (choice.pose.mount == Mount.CELL or seat == Seat.FLOOR)
    facing = complex(*now[0, FACING]) if keeps_heading else 0j
    scale = tuple(now[0, SCALE].tolist()) if keeps_heading else (1.0, 1.0, 1.0)
    loose = choice._replace(pose=Pose(Mount.CELL, scale=scale))
    return _moved(
        planner.options.choices,
        key,
        choice,
        *_seated(surfaces, key, loose, seat, label, ray, facing, turn),
    )


def _moved(
    choices: Choices, key: int, before: DetailChoice, new_key: int, after: DetailChoice
) -> Outcome:
    after = after._replace(
        state=max(before.state, DetailState.MOVED), is_hidden=False, came_from=before.came_from
    )
    if new_key == key:
        return choices.with_details({key: after}), key
    if new_key == before.came_from:
        return choices.with_details({new_key: after._replace(came_from=NO_ID)}, but=[key]), new_key
    if before.state == DetailState.PLACED or before.came_from != NO_ID:
        return choices.with_details({new_key: after}, but=[key]), new_key
    vacated = before._replace(state=DetailState.VACATED)
    return choices.with_details({key: vacated, new_key: after._replace(came_from=key)}), new_key


def _seated(
    surfaces: TownSurfaces,
    key: int,
    choice: DetailChoice,
    seat: Seat | None,
    label: str,
    ray: tuple[Floats, Floats],
    facing: complex,
    turn: float,
) -> tuple[int, DetailChoice]:
    """The id and the choice of a detail where a ray lands. It keeps `key` within its own cell."""
    planner = surfaces.builder.planner
    if (hit := surfaces.surface_at(*ray)) is None:
        raise StonewrightError("The ray misses the town. Aim it at a wall, a floor or a roof.")
    if seat == Seat.STEP:
        new_key, stairs = stairs_near(planner, hit, key)
        return new_key, stairs._replace(state=choice.state)
    front = surfaces.detail_at(*ray, exact=True)
    if front and front.props.role[0] in STRUCTURE and front.props.role[0] != PropRole.PARAPET:
        name = planner.style.props.names[front.whole().props.prop[0]]
        raise StonewrightError(f"{label} cannot go on the {name}. Put it beside that.")
    seating = Seating(planner, hit.vertices, label)
    seated = seating.seat(choice, seat, hit, facing, turn)
    seated = seated._replace(choice=_holding_its_roof(seating, seated))
    seating.require_room(key, seated)
    if key != NO_ID and IdParts.of(key)[:2] == seated[:2]:
        return key, seated.choice
    for side in range(SIDES + MIDDLE):
        free = IdParts(seated.vertex, seated.layer, side, int(PropRole.PLACED)).id
        if free not in planner.options.choices.details:
            return free, seated.choice
    raise StonewrightError(f"This cell has {side + 1} placed details, the most that one can have.")


def _holding_its_roof(seating: Seating, seated: Seated) -> DetailChoice:
    """A choice that names the roof which it stands on or in, if there is one."""
    site, (vertex, layer, choice) = seating.site, seated
    row = int(seating.row_of(vertex))
    is_top = layer < len(site.layers) and (site.open & site.under_sky)[row, layer]
    roof = site.roof_at(row) if is_top and is_on_top(seating.context, layer, choice.pose) else None
    return choice._replace(roof=roof and roof.held)
