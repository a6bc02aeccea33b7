"""Whether a detail has room where the artist wants it."""

import numpy as np

from ...core.instancing import boxes_overlap
from ..choices import DetailChoice, Mount
from ..cuts import MOST_CUTS
from ..overrides import ChosenProp, box_of, chosen_prop, chosen_props, room_of
from .surroundings import Seated, SiteWall, Surroundings

_WALL_BOX = np.array([(-0.5, -0.1, 0.0), (0.5, 0.0, 1.0)])  # of a wall one edge wide
_BURIED = 0.1  # in layers under the middle of a storey, from which on a terrain hides it


def why_no_room(around: Surroundings, key: int, seated: Seated) -> str | None:
    """The end of a sentence on why a detail is too wide, or meets a wall or another choice."""
    vertex, layer, choice = seated
    if (chosen := chosen_prop(around.context, around.kit, key, choice, (vertex, layer))) is None:
        return "has lost its wall or its floor"
    if choice.pose.mount == Mount.CELL and _meets_a_wall(around, chosen):
        return "would pass through a wall. Give it more room"
    needed = chosen.width and wall_needed(around, choice) * choice.pose.scale[0]
    if chosen.width < needed - 1e-6:
        return (
            f"does not fit: it needs {needed * around.unit:.2f} m of straight wall, and there is "
            f"{chosen.width * around.unit:.2f} m between these corners"
        )
    near = chosen_props(around.context, around.kit, around.near(vertex))
    others = [each for each in near if each.id != key and each.choice.is_shown]
    for other in others:
        if _collide(around, chosen, other):
            name = "object" if other.choice.box else other.choice.name
            return f"would collide with the {name} that is placed or pinned there. Move that first"
    holes = [triangle for each in others if each.layer == layer for triangle in each.cut]
    if any(holes.count(triangle) >= MOST_CUTS for triangle in chosen.cut):
        return "does not fit between the doors and windows that you have placed there"
    return None


def wall_needed(around: Surroundings, choice: DetailChoice) -> float:
    width = float(np.ptp(box_of(choice, around.kit)[:, 0]))
    return around.context.props.by_name[choice.name].wall or width


def why_wall_is_taken(around: Surroundings, wall: SiteWall, *, is_at_the_foot: bool) -> str | None:
    """Why a wall can have no window, or nothing at its foot."""
    site, layer = around.site, wall.layer
    if layer == 0:
        return "the quay is too low"
    if site.stairs.covered[wall.triangle, layer]:
        return "stairs stand before this wall"
    if wall.ground > layer - _BURIED:
        return "this storey is in the ground"
    if is_at_the_foot:
        is_roofed = (site.open & ~site.floor & ~site.rock)[wall.front, layer - 1].any()
        return "a roof covers the foot of this wall" if is_roofed else None
    return "an arch springs from this wall" if site.filled[wall.front, layer + 1].any() else None


def _meets_a_wall(around: Surroundings, chosen: ChosenProp) -> bool:
    frames = [wall.frame for wall in around.walls_near(chosen.vertex, chosen.layer + 1)]
    rows = [(*each.origin, each.normal.real, each.normal.imag, each.width, 1, 1) for each in frames]
    placements = np.reshape(rows, (-1, len(chosen.placement)))
    placements[:, 2] = chosen.placement[2]
    boxes = np.tile(_WALL_BOX, (len(rows), 1, 1))
    return bool(
        boxes_overlap(room_of(chosen, around.kit), chosen.placement, boxes, placements).any()
    )


def _collide(around: Surroundings, first: ChosenProp, second: ChosenProp) -> bool:
    ours, theirs = room_of(first, around.kit), room_of(second, around.kit)
    return bool(boxes_overlap(ours, first.placement, theirs[None], second.placement[None])[0])
