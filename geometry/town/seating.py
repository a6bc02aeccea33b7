"""Where a prop goes that the artist puts on a wall, a floor or a roof, and whether it fits."""

from cmath import rect
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import lengths
from ..core.errors import StonewrightError
from ..core.instancing import boxes_overlap
from .cases import SOFT_SHARE
from .choices import DetailChoice, Mount, Pose
from .facets import owned_from_behind
from .overrides import ChosenProp, box_of, chosen_prop, chosen_props, room_of
from .plan import apply_rules
from .planner import TownPlanner
from .poses import MountFrame, frame_of, has_wall, support_of, wall_bits
from .props import Hole, Seat
from .site import Site
from .surfaces import TownHit

_STEEPEST = 0.3  # the upward part of a normal, below which a surface is a wall
_NARROWEST_DOOR = 0.8  # as a share of its width
_BY_A_WALL, _BY_A_QUAY, _ON_THE_TIP = 0.3, 1.3, 0.15  # in grid edges
_SILL = 0.02  # in layers, by which a door is sunk into a terrain
_WALL_SEATS = Seat.STOREY, Seat.WALL_FOOT, Seat.WALL


class Seated(NamedTuple):
    vertex: int  # in the whole grid
    layer: int
    choice: DetailChoice


class Seating:
    """The site round some vertices, after the rules. `label` names a prop in refusals."""

    def __init__(self, planner: TownPlanner, vertices: Any, label: str) -> None:
        self._kit, self._label = planner.kit, label
        self._unit = planner.cache.grid.edge_length
        site, _ = planner.site_of(planner.cache.adjacency.around(vertices, 1))
        self.site: Site = site
        self.context = apply_rules(site, planner.kit).context

    def row_of(self, vertex: Any) -> Any:
        """The site's own number for a vertex, or for many."""
        return self.site.grid.ids[:-1].searchsorted(vertex)

    def seat(
        self, choice: DetailChoice, seat: Seat | None, hit: TownHit, facing: complex, turn: float
    ) -> Seated:
        """A choice posed where a ray has hit. A user's object has no `seat`, and goes anywhere."""
        is_wall = hit.is_shell and abs(hit.normal[2]) < _STEEPEST
        if seat == Seat.WATER:
            vertex, layer, choice = self._by_a_quay(choice, hit)
        elif is_wall and (seat in _WALL_SEATS or seat is None):
            vertex, layer, choice = self._on_a_wall(choice, seat, hit)
        elif hit.normal[2] >= _STEEPEST and seat not in _WALL_SEATS:
            vertex, layer, choice = self._on_a_top(choice, seat, hit, facing, turn)
        else:
            raise self._misplaced(seat)
        pose = choice.pose._replace(support=support_of(self.context, vertex, layer, choice.pose))
        return Seated(int(self.site.grid.ids[vertex]), layer, choice._replace(pose=pose))

    def require_room(self, key: int, seated: Seated) -> None:
        """Refuse a choice that is too wide for its wall, or that meets a wall or another choice."""
        grid, choice, vertex = self.site.grid, seated.choice, int(self.row_of(seated.vertex))
        chosen = chosen_prop(self.context, self._kit, key, choice, (vertex, seated.layer))
        if chosen is None:
            raise self._misplaced(None)
        if choice.pose.mount == Mount.WALL and not choice.box:
            frame = frame_of(self.context, vertex, seated.layer, choice.pose)
            self._require_width(frame, self._wall_needed(choice) * choice.pose.scale[0])
        room, walls = room_of(chosen, self._kit), self._walls_near(vertex, seated.layer + 1)
        if choice.pose.mount == Mount.CELL and len(walls):
            boxes = np.tile([(-0.5, -0.5, 0.0), (0.5, 0.0, 1.0)], (len(walls), 1, 1))
            rows = [
                (
                    *each.origin[:2],
                    chosen.placement[2],
                    each.normal.real,
                    each.normal.imag,
                    each.width,
                    0.2,
                    1,
                )
                for each in walls
            ]
            if boxes_overlap(room, chosen.placement, boxes, np.array(rows)).any():
                raise StonewrightError(
                    f"{self._label} would pass through a wall. Give it more room."
                )
        near = np.array([vertex, *grid.ring[vertex, : grid.degree[vertex]]])
        for other in chosen_props(self.context, self._kit, near):
            if other.id != key and other.choice.is_shown and self._collide(chosen, other):
                name = "object" if other.choice.box else other.choice.name
                raise StonewrightError(
                    f"{self._label} would collide with the {name} that you have placed or pinned "
                    "there. Move or hide that first."
                )

    def _collide(self, first: ChosenProp, second: ChosenProp) -> bool:
        fan = self.site.grid.fan
        walls = {(fan[each.vertex, each.choice.pose.slot], each.layer) for each in (first, second)}
        if first.choice.is_recessed and second.choice.is_recessed and len(walls) == 1:
            return True
        ours, theirs = room_of(first, self._kit), room_of(second, self._kit)
        return bool(boxes_overlap(ours, first.placement, theirs[None], second.placement[None])[0])

    def _on_a_wall(self, choice: DetailChoice, seat: Seat | None, hit: TownHit) -> Seated:
        site, measures = self.site, self.context.measures
        vertex, layer, slot = self._wall_at(hit)
        pose, box = Pose(Mount.WALL, slot), box_of(choice, self._kit)
        frame = frame_of(self.context, vertex, layer, pose)
        along, _ = frame.unturned(*(hit.point - frame.origin)[:2].tolist())
        height = float(hit.point[2] - frame.origin[2])
        if seat is None:
            return Seated(
                vertex, layer, choice._replace(pose=pose._replace(offset=(along, 0.0, height)))
            )
        hole, needed = self.context.props.by_name[choice.name].hole, self._wall_needed(choice)
        width = min(max(frame.width / needed, _NARROWEST_DOOR), 1) if hole.sunk else 1.0
        if seat == Seat.WALL:
            height -= float(box[:, 2].mean())
        else:
            self._require_storey(vertex, layer, slot, seat)
            height = (
                0.0
                if seat == Seat.STOREY
                else self._foot(vertex, layer, slot) * measures.layer_height
            )
        # A hole keeps off the wall's softened corners.
        play = min(
            frame.width - needed * width,
            frame.width * (1 - 2 * SOFT_SHARE) - 2 * hole.half_width * width,
        )
        along = float(np.clip(along, -max(play, 0) / 2, max(play, 0) / 2))
        pose = pose._replace(offset=(along, 0.0, height), scale=(width, 1.0, 1.0))
        is_recessed = can_recess(hole, pose) and not site.rock[vertex, layer]
        return Seated(vertex, layer, choice._replace(pose=pose, is_recessed=is_recessed))

    def _wall_at(self, hit: TownHit) -> tuple[int, int, int]:
        """The cell behind the wall that a ray has hit, and the slot of the wall's triangle."""
        site, corners, found = self.site, self.row_of(hit.vertices), []
        for layer in (hit.layer, hit.layer + 1):
            filled = site.filled[corners, layer]
            if has_wall(int(filled @ (1, 2, 4))):
                first = int((filled & ~np.roll(filled, 1)).argmax())
                vertex, following = corners[first], corners[(first + 1) % 3]
                slot = int((site.grid.ring[vertex] == following).argmax())
                frame = frame_of(self.context, vertex, layer, Pose(Mount.WALL, slot))
                _, out = frame.unturned(*(hit.point - frame.origin)[:2].tolist())
                found.append(
                    (abs(out) * 10 + abs(hit.point[2] - frame.origin[2]), int(vertex), layer, slot)
                )
        if not found:
            raise self._misplaced(None)
        return min(found)[1:]

    def _require_storey(self, vertex: int, layer: int, slot: int, seat: Seat) -> None:
        site = self.site
        corners = site.grid.triangles[site.grid.fan[vertex, slot]]
        front = corners[~site.filled[corners, layer]]
        is_roofed = (site.open & ~site.floor & ~site.rock)[front, layer - 1].any()
        if layer == 0:
            why = "the quay is too low"
        elif site.stairs.covered[site.grid.fan[vertex, slot], layer]:
            why = "stairs stand before this wall"
        elif seat == Seat.STOREY and site.filled[front, layer + 1].any():
            why = "an arch springs from this wall"
        elif seat == Seat.WALL_FOOT and is_roofed:
            why = "a roof covers the foot of this wall"
        elif self._ground_before(vertex, layer, slot) > layer - 0.1:
            why = "this storey is in the ground"
        else:
            return
        raise StonewrightError(f"{self._label} does not fit: {why}. Try the next wall.")

    def _ground_before(self, vertex: int, layer: int, slot: int) -> float:
        """The terrain's height at the middle of a wall, in layers."""
        site = self.site
        corners = site.grid.triangles[site.grid.fan[vertex, slot]]
        filled = site.filled[corners, layer]
        return (
            float(site.terrain[corners[filled]].mean() + site.terrain[corners[~filled]].mean()) / 2
        )

    def _foot(self, vertex: int, layer: int, slot: int) -> float:
        """How many layers over the middle of its storey a wall meets the floor or the terrain."""
        floor = float(self.context.measures.flat_top(np.array(layer - 1)))
        return max(floor, self._ground_before(vertex, layer, slot) - _SILL) - layer

    def _on_a_top(
        self, choice: DetailChoice, seat: Seat | None, hit: TownHit, facing: complex, turn: float
    ) -> Seated:
        site, layer, corners = self.site, hit.layer, self.row_of(hit.vertices)
        if hit.is_shell:
            corners = corners[site.open[corners, layer]]
        if not len(corners):
            raise self._misplaced(seat)
        vertex = int(corners[lengths(site.grid.xy[corners] - hit.point[:2]).argmin()])
        is_roof = hit.is_shell and (site.house | site.hall)[vertex, layer]
        is_floor = (
            not site.wet[vertex] if not hit.is_shell else site.floor[vertex, layer] or not is_roof
        )
        if (seat == Seat.ROOF and not is_roof) or (seat == Seat.FLOOR and not is_floor):
            raise self._misplaced(seat)
        frame = frame_of(self.context, vertex, layer, Pose(Mount.CELL))
        offset, box = hit.point - frame.origin, box_of(choice, self._kit) * choice.pose.scale
        if (
            seat == Seat.ROOF
            and site.neighbors[vertex, layer] == 0
            and lengths(offset[:2]) < _ON_THE_TIP
        ):
            offset[:] = 0
        if not facing:  # It has no heading of its own yet.
            walls = self._walls_near(vertex, layer + 1)
            gaps = [lengths(each.origin[:2] - hit.point[:2]) for each in walls]
            is_by_a_wall = min(gaps, default=np.inf) < _BY_A_WALL
            facing = walls[int(np.argmin(gaps))].normal if is_by_a_wall else -1j
        facing *= rect(1, turn)
        middle = box[:, :2].mean(axis=0)
        if (
            seat and (np.abs(middle) > np.ptp(box[:, :2], axis=0) / 3).any()
        ):  # Its origin is its back.
            offset[:2] -= MountFrame(frame.origin, facing).turned(*middle.tolist())
        pose = Pose(
            Mount.CELL, 0, 0, tuple(offset.tolist()), (facing.real, facing.imag), choice.pose.scale
        )
        return Seated(vertex, layer, choice._replace(pose=pose, is_recessed=False))

    def _by_a_quay(self, choice: DetailChoice, hit: TownHit) -> Seated:
        site, walls = self.site, self.context.concave_walls
        is_open = site.wet[walls.vertex] & (site.neighbors[walls.vertex, 0] <= 3)
        quays = owned_from_behind(site, walls.take((walls.layer == 0) & is_open))
        gaps = lengths(quays.center - hit.point[:2])
        if (
            hit.layer
            or (hit.is_shell and hit.normal[2] >= _STEEPEST)
            or gaps.min(initial=np.inf) > _BY_A_QUAY
        ):
            raise self._misplaced(Seat.WATER)
        pose = Pose(Mount.WALL, int(quays.slot[gaps.argmin()]))
        return Seated(int(quays.vertex[gaps.argmin()]), 0, choice._replace(pose=pose))

    def _walls_near(self, vertex: int, layer: int) -> list[MountFrame]:
        """The walls of one layer in the triangles round a vertex and its neighbors."""
        grid, frames = self.site.grid, {}
        for hub in (vertex, *grid.ring[vertex, : grid.degree[vertex]].tolist()):
            for slot, triangle in enumerate(grid.fan[hub].tolist()):
                if triangle >= 0 and has_wall(wall_bits(self.site, hub, layer, slot)):
                    frames[triangle] = frame_of(self.context, hub, layer, Pose(Mount.WALL, slot))
        return list(frames.values())

    def _wall_needed(self, choice: DetailChoice) -> float:
        width = np.ptp(box_of(choice, self._kit)[:, 0])
        return self.context.props.by_name[choice.name].wall or float(width)

    def _require_width(self, frame: MountFrame, needed: float) -> None:
        if frame.width < needed - 1e-6:
            raise StonewrightError(
                f"{self._label} does not fit: it needs {needed * self._unit:.2f} m of wall, and "
                f"this piece is {frame.width * self._unit:.2f} m. Try the next wall."
            )

    def _misplaced(self, seat: Seat | None) -> StonewrightError:
        where = seat.value if seat else "on a wall, a floor or a roof"
        return StonewrightError(f"{self._label} does not go there. Put it {where}.")


def can_recess(hole: Hole, pose: Pose) -> bool:
    """Whether a posed prop has a hole, and that spans the middle of its storey."""
    return bool(hole.half_width and -hole.above < pose.offset[2] < hole.below)
