"""An outline while it is being drawn: a shore, then holes, one point at a time."""

from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from ..core.plane import distances_to_segments, from_pairs, ring_area, winds_round
from ..grid.crossings import would_cross

Point: TypeAlias = tuple[float, float]

CROSSING = "Edges cannot cross or touch"
TOO_FEW = "A shape needs three points"
OFF_LAND = "A hole must lie on the land"
ROUND_HOLE = "A hole cannot go round another"


@dataclass
class DrawnOutline:
    """Closed `loops`, of which the first is the shore, and the open `path` that is being drawn."""

    loops: list[list[Point]] = field(default_factory=list)
    path: list[Point] = field(default_factory=list)

    def refusal(self, point: Point, clearance: float = 0.0) -> str | None:
        """Why the path cannot go on to a point, or None if it can.

        A mouse never hits a vertex exactly, so passing within `clearance` counts as touching.
        """
        path = self.path
        if path and (would_cross(path, point, self.loops) or self._grazes(point, clearance)):
            return CROSSING
        if self.loops and not self._is_on_land(point):
            return OFF_LAND
        return None

    def closing_refusal(self, clearance: float = 0.0) -> str | None:
        """Why the path cannot be closed, or None if it can."""
        if len(self.path) < 3:
            return TOO_FEW
        if any(winds_round(from_pairs(self.path), complex(*hole[0])) for hole in self.loops[1:]):
            return ROUND_HOLE
        return self.refusal(self.path[0], clearance)

    def close(self) -> None:
        """Make a loop of the path. The next point starts a hole."""
        self.loops.append(self.path)
        self.path = []

    def step_back(self) -> None:
        """Take back the last point, or reopen the last loop."""
        if self.path:
            self.path.pop()
        elif self.loops:
            self.path = self.loops.pop()

    def area(self, point: Point | None = None) -> float:
        """The land's area, if the path went on to `point` and closed."""
        loops = [*self.loops, self.path + ([point] if point else [])]
        shore, *holes = (abs(ring_area(from_pairs(loop))) if loop else 0.0 for loop in loops)
        return shore - sum(holes)

    def _is_on_land(self, point: Point) -> bool:
        shore, *holes = (winds_round(from_pairs(ring), complex(*point)) for ring in self.loops)
        return shore and not any(holes)

    def _grazes(self, point: Point, clearance: float) -> bool:
        """Whether the next edge passes close to a vertex, or ends close to an edge."""
        path, end = from_pairs(self.path), np.array([complex(*point)])
        loops = [from_pairs(loop) for loop in self.loops]
        vertices = np.concatenate([path[:-1], *loops])
        gaps = [distances_to_segments(vertices[vertices != end[0]], path[-1:], end)]
        if point != self.path[0]:
            gaps.append(distances_to_segments(end, path[:-1], path[1:]))
            gaps += [distances_to_segments(end, loop, np.roll(loop, -1)) for loop in loops]
        return bool((np.concatenate(gaps) < clearance).any())
