"""Where along a wall a placed prop stands. It may lap the next facet if they are in line."""

from cmath import phase
from itertools import pairwise
from math import sin
from typing import Any, NamedTuple

import numpy as np

from .choices import Pose
from .placement import PlacementContext
from .poses import MountFrame, frame_of

_DEEPEST_GAP = 0.03  # in grid edges, between a prop's back and a wall that bends behind it
_SHARPEST_BEND = 0.6  # radians


class WallSpot(NamedTuple):
    frame: MountFrame  # at the prop's own middle. Its width is that of all the wall in line.
    triangles: list[int]  # whose walls it covers


def spot_on_wall(
    context: PlacementContext[Any], vertex: int, layer: int, pose: Pose, half: float, room: float
) -> WallSpot:
    """The spot for a prop that reaches `half` to each side, and stays `room` from any corner."""
    site, own = context.site, frame_of(context, vertex, layer, pose)
    # The wall in plan, in the frame of its own facet, whose +x is toward the previous slot.
    points, slots = [complex(-own.width / 2), complex(own.width / 2)], [pose.slot]
    for way, beside, others in (
        (1, site.grid.ring, site.previous_slot),
        (-1, site.next_ring, site.next_slot),
    ):
        if site.filled[beside[vertex, pose.slot], layer]:  # That facet is not at this vertex.
            continue
        slot = int(others[vertex, pose.slot])
        other = frame_of(context, vertex, layer, pose._replace(slot=slot))
        bend = other.normal / own.normal
        if abs(phase(bend)) < _SHARPEST_BEND and half * abs(sin(phase(bend) / 2)) < _DEEPEST_GAP:
            far = way * (own.width / 2 + other.width * bend)
            points, slots = (
                ([*points, far], [*slots, slot]) if way > 0 else ([far, *points], [slot, *slots])
            )
    x, y = np.real(points), np.imag(points)
    middle, play = (x[0] + x[-1]) / 2, max((x[-1] - x[0]) / 2 - room, 0)
    along = float(np.clip(pose.offset[0], middle - play, middle + play))
    left, right = (complex(each, np.interp(each, x, y)) for each in (along - half, along + half))
    across, center = (right - left) / abs(right - left), (left + right) / 2
    # It stands on whatever juts out most behind it.
    juts = [
        ((each - center) / across).imag for each in points if left.real < each.real < right.real
    ]
    center += 1j * across * max([0, *juts])
    origin = own.origin + (*own.turned(center.real, center.imag), 0)
    spans = zip(slots, pairwise(x.tolist()), strict=True)
    covered = [slot for slot, (start, end) in spans if start < right.real and end > left.real]
    frame = MountFrame(origin, own.normal * across, float(x[-1] - x[0]))
    return WallSpot(frame, site.grid.fan[vertex, covered].tolist())
