"""Between a detail's pose on its mount and its placement on a site. Lengths are in grid edges."""

from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.instancing import FACING, POSITION, SCALE
from .choices import Mount, Pose
from .foundation import FAR_DOWN
from .placement import PlacementContext
from .site import Site

FILLED, COVERED, _FLOOR = 1, 8, 16  # bits of a support. `wall_bits` also has 2 and 4.
_ON_TOP = 0.02  # in layers under a cell's top, from which on a thing needs that top to be open


class MountFrame(NamedTuple):
    origin: Floats  # (3,)
    normal: complex  # where its +y points
    width: float = 0.0  # of a wall

    def turned(self, x: float, y: float) -> tuple[float, float]:
        """A vector in plan, from the frame's axes to the site's."""
        vector = complex(x, y) * self.normal / 1j
        return vector.real, vector.imag

    def own(self, point: Floats) -> tuple[float, float, float]:
        """A point of the site, in the frame."""
        x, y, z = (point - self.origin).tolist()
        return *self.unturned(x, y), z

    def unturned(self, x: float, y: float) -> tuple[float, float]:
        vector = complex(x, y) * 1j / self.normal
        return vector.real, vector.imag


def wall_bits(site: Site, vertex: int, layer: int, slot: int) -> int:
    """A bit for each filled corner of a slot's triangle: 1 for the vertex, then 2 and 4."""
    if layer >= len(site.layers) or not 0 <= slot < site.grid.degree[vertex]:
        return 0
    corners = [vertex, site.grid.ring[vertex, slot], site.next_ring[vertex, slot]]
    return int(site.filled[corners, layer] @ (1, 2, 4))


def has_wall(bits: int) -> bool:
    return 0 < bits < 7


def is_on_top(context: PlacementContext[Any], layer: int, pose: Pose) -> bool:
    """Whether a pose is over its cell, and not on the side of it."""
    measures = context.measures
    top = float(measures.flat_top(np.array(layer))) - layer - _ON_TOP
    return pose.mount == Mount.CELL or pose.offset[2] > top * measures.layer_height


def support_of(context: PlacementContext[Any], vertex: int, layer: int, pose: Pose) -> int:
    """The bits that tell what a pose stands on now."""
    site: Site = context.site
    if layer + 1 >= len(site.layers):
        return 0
    is_covered = is_on_top(context, layer, pose) and bool(site.filled[vertex, layer + 1])
    if pose.mount == Mount.WALL:
        return wall_bits(site, vertex, layer, pose.slot) + COVERED * is_covered
    return (
        FILLED * int(site.filled[vertex, layer])
        + COVERED * is_covered
        + _FLOOR * int(site.floor[vertex, layer])
    )


def frame_of(context: PlacementContext[Any], vertex: int, layer: int, pose: Pose) -> MountFrame:
    """The frame of a pose's mount, which must be there."""
    site, measures = context.site, context.measures
    if pose.mount == Mount.WALL:
        start, end = wall_ends(context, site.grid.fan[vertex, pose.slot], layer)
        middle = (start + end) / 2
        origin = np.array([middle.real, middle.imag, layer * measures.layer_height])
        return MountFrame(origin, (end - start) / abs(end - start) / 1j, abs(end - start))
    height = float(layer)
    if layer < len(site.layers) and site.open[vertex, layer]:
        lift = context.shape.corner_lifts[vertex, layer]
        height = layer + measures.ridge + lift if layer else measures.quay
    elif site.terrain[vertex] > FAR_DOWN and not (site.wet[vertex] or site.filled[vertex].any()):
        height = site.terrain[vertex]
    return MountFrame(np.append(site.grid.xy[vertex], height * measures.layer_height), 1j)


def wall_ends(context: PlacementContext[Any], triangle: int, layer: int) -> tuple[complex, complex]:
    """The start and the end of the wall in a triangle, with the solid on its left."""
    grid = context.site.grid
    filled = context.site.filled[grid.triangles[triangle], layer]
    is_convex = filled.sum() == 1
    alone = int((filled == is_convex).argmax())
    edges = grid.sides[triangle, [(alone + 2) % 3, (alone + 1) % 3]]
    start, end = (complex(*xy) for xy in context.shape.midpoints[edges, layer])
    return (start, end) if is_convex else (end, start)


def placement_of(frame: MountFrame, pose: Pose) -> Floats:
    x, y, z = pose.offset
    position = frame.origin + (*frame.turned(x, y), z)
    return np.array([*position, *frame.turned(*pose.facing), *pose.scale], np.float32)


def posed(
    context: PlacementContext[Any],
    vertex: int,
    layer: int,
    mount: Mount,
    slot: int,
    placement: Floats,
) -> Pose:
    """The pose on a mount that gives a placement."""
    frame = frame_of(context, vertex, layer, Pose(mount, slot))
    facing, scale = frame.unturned(*placement[FACING].tolist()), tuple(placement[SCALE].tolist())
    pose = Pose(mount, slot, 0, frame.own(placement[POSITION]), facing, scale)
    return pose._replace(support=support_of(context, vertex, layer, pose))
