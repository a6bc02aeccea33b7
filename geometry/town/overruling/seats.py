"""Where a prop goes that the artist puts on a wall, a floor, a roof or the water."""

from cmath import rect
from typing import NamedTuple

import numpy as np

from ...core.arrays import lengths
from ...core.errors import StonewrightError
from ..choices import DetailChoice, Mount, Pose
from ..facets import owned_from_behind
from ..overrides import box_of, wall_room
from ..poses import MountFrame, frame_of, support_of
from ..props import WALL_SEATS, Hole, Seat
from ..surfaces import TownHit
from ..wall_spots import spot_on_wall
from .room import wall_needed, why_wall_is_taken
from .surroundings import Seated, SiteWall, Surroundings

_STEEPEST = 0.3  # the upward part of a normal, below which a surface is a wall
_NARROWEST = 0.8  # share of its width to which a door or a window is squeezed
_BY_A_WALL, _BY_A_QUAY, _ON_THE_TIP = 0.3, 1.3, 0.15  # in grid edges
_MOST_SUNK = 0.25  # of a user's object, such as a tree's roots
_SILL = 0.02  # in layers, by which a door is sunk into a terrain


class LooseDetail(NamedTuple):
    """What is being placed or slid."""

    choice: DetailChoice  # of whose pose only the scale counts
    seat: Seat | None  # None for a user's object, which goes anywhere
    label: str  # which begins its refusals
    turn: float
    facing: complex = 0j  # before that turn, if it has a heading already

    def misplaced(self) -> StonewrightError:
        where = self.seat.value if self.seat else "on a wall, a floor or a roof"
        return StonewrightError(f"{self.label} does not go there. Put it {where}.")


def seat_at(around: Surroundings, loose: LooseDetail, hit: TownHit) -> Seated:
    """A detail posed where a ray has hit."""
    is_wall, is_top = abs(hit.normal[2]) < _STEEPEST, hit.normal[2] >= _STEEPEST
    if loose.seat == Seat.WATER:
        seated = _by_a_quay(around, loose, hit) if is_wall or not hit.is_shell else None
    elif is_wall and loose.seat in (*WALL_SEATS, None):
        seated = _on_a_wall(around, loose, hit)
    else:
        seated = _on_a_top(around, loose, hit) if is_top and loose.seat not in WALL_SEATS else None
    if seated is None:
        raise loose.misplaced()
    vertex, layer, choice = seated
    pose = choice.pose._replace(support=support_of(around.context, vertex, layer, choice.pose))
    roof = around.roof_under(vertex, layer, pose)
    return Seated(vertex, layer, choice._replace(pose=pose, roof=roof))


def can_recess(hole: Hole, pose: Pose) -> bool:
    """Whether a posed prop has a hole, and that spans the middle of its storey."""
    return bool(hole.half_width and -hole.above < pose.offset[2] < hole.below)


def _wall_at(around: Surroundings, hit: TownHit) -> SiteWall | None:
    """The wall that a ray has hit, of the two that its prism may have."""
    site, walls = around.site, []
    corners = site.row_of(hit.vertices)
    for layer in (hit.layer, hit.layer + 1):
        filled = site.filled[corners, layer]
        vertex, following = np.roll(corners, -(filled & ~np.roll(filled, 1)).argmax())[:2].tolist()
        walls.append(
            around.wall(vertex, layer, int((site.grid.ring[vertex] == following).argmax()))
        )

    def gap(wall: SiteWall) -> float:
        _, out, up = wall.frame.own(hit.point)
        return 10 * abs(out) + abs(up)

    wall = min(filter(None, walls), key=gap, default=None)
    if wall and len(wall.front) == 1 and wall.frame.own(hit.point)[0] > 0:
        # Of the two cells behind it, the nearer has it, so that it can lap the next facet.
        partner = int(site.grid.ring[wall.vertex, wall.slot])
        slot = int((site.grid.fan[partner] == wall.triangle).argmax())
        return around.wall(partner, wall.layer, slot)
    return wall


def _on_a_wall(around: Surroundings, loose: LooseDetail, hit: TownHit) -> Seated | None:
    if (wall := _wall_at(around, hit)) is None:
        return None
    choice, (along, _, height) = loose.choice, wall.frame.own(hit.point)
    hole, width, out = Hole(), 1.0, _clearance(choice, 1)
    if loose.seat:
        hole = around.context.props.by_name[choice.name].hole
        half, room = wall_room(choice, around.kit)
        pose = Pose(Mount.WALL, wall.slot)
        spot = spot_on_wall(around.context, wall.vertex, wall.layer, pose, half, room)
        share = spot.frame.width / wall_needed(around, choice)
        width = min(max(share, _NARROWEST), 1.0) if hole.half_width else 1.0
        height = _height_on(around, wall, loose, height)
    pose = Pose(Mount.WALL, wall.slot, offset=(along, out, height), scale=(width, 1.0, 1.0))
    is_recessed = can_recess(hole, pose) and not around.site.rock[wall.vertex, wall.layer]
    return Seated(wall.vertex, wall.layer, choice._replace(pose=pose, is_recessed=is_recessed))


def _height_on(around: Surroundings, wall: SiteWall, loose: LooseDetail, hit: float) -> float:
    """How far a prop's origin is over the middle of its storey."""
    if loose.seat == Seat.WALL:
        return hit - float(box_of(loose.choice, around.kit)[:, 2].mean())
    if why := why_wall_is_taken(around, wall, is_at_the_foot=loose.seat == Seat.WALL_FOOT):
        raise StonewrightError(f"{loose.label} does not fit: {why}. Try the next wall.")
    measures = around.context.measures
    foot = max(float(measures.flat_top(np.array(wall.layer - 1))), wall.ground - _SILL)
    return 0.0 if loose.seat == Seat.STOREY else (foot - wall.layer) * measures.layer_height


def _on_a_top(around: Surroundings, loose: LooseDetail, hit: TownHit) -> Seated | None:
    site, layer, choice, seat = around.site, hit.layer, loose.choice, loose.seat
    corners = site.row_of(hit.vertices)
    if not len(corners := corners[site.open[corners, layer]] if hit.is_shell else corners):
        return None
    vertex = int(corners[lengths(site.grid.xy[corners] - hit.point[:2]).argmin()])
    is_roof = hit.is_shell and (site.house | site.hall)[vertex, layer]
    is_floor = (site.floor[vertex, layer] or not is_roof) if hit.is_shell else not site.wet[vertex]
    if (seat == Seat.ROOF and not is_roof) or (seat == Seat.FLOOR and not is_floor):
        return None
    frame = frame_of(around.context, vertex, layer, Pose(Mount.CELL))
    offset = hit.point - frame.origin
    if seat == Seat.ROOF and not site.neighbors[vertex, layer]:
        offset *= lengths(offset[:2]) > _ON_THE_TIP
    offset[2] += _clearance(choice, 2)
    facing = (loose.facing or _away_from_walls(around, vertex, hit)) * rect(1, loose.turn)
    box = (box_of(choice, around.kit) * choice.pose.scale)[:, :2]
    has_origin_at_its_back = (np.abs(box.mean(axis=0)) > np.ptp(box, axis=0) / 3).any()
    if seat and has_origin_at_its_back:
        offset[:2] -= MountFrame(frame.origin, facing).turned(*box.mean(axis=0).tolist())
    pose = Pose(Mount.CELL, offset=tuple(offset.tolist()), facing=(facing.real, facing.imag))
    pose = pose._replace(scale=choice.pose.scale)
    return Seated(vertex, layer, choice._replace(pose=pose, is_recessed=False))


def _clearance(choice: DetailChoice, axis: int) -> float:
    """How far a user's object is lifted off a surface, if its origin is well inside it."""
    low, high = choice.box[axis::3] or (0.0, 0.0)
    return -low if -low > _MOST_SUNK * (high - low) else 0.0


def _away_from_walls(around: Surroundings, vertex: int, hit: TownHit) -> complex:
    """The way that a new prop faces: out of a wall beside it, or else to the front of the grid."""
    frames = [wall.frame for wall in around.walls_near(vertex, hit.layer + 1)]
    gaps = [lengths(each.origin[:2] - hit.point[:2]) for each in frames]
    return frames[int(np.argmin(gaps))].normal if min(gaps, default=np.inf) < _BY_A_WALL else -1j


def _by_a_quay(around: Surroundings, loose: LooseDetail, hit: TownHit) -> Seated | None:
    site, walls = around.site, around.context.concave_walls
    is_open = site.wet[walls.vertex] & (site.neighbors[walls.vertex, 0] <= 3)
    quays = owned_from_behind(site, walls.take((walls.layer == 0) & is_open))
    gaps = lengths(quays.center - hit.point[:2])
    if hit.layer or gaps.min(initial=np.inf) > _BY_A_QUAY:
        return None
    pose = Pose(Mount.WALL, int(quays.slot[gaps.argmin()]))
    return Seated(int(quays.vertex[gaps.argmin()]), 0, loose.choice._replace(pose=pose))
