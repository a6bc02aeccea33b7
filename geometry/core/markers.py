"""Places that a game wants to know of, such as doors and lamps."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .arrays import Floats, dot_2d, lengths, normalized, to_the_right
from .mesh import Mesh
from .palette import LAMP
from .triangles import components

NORTH = np.array([0.0, 1.0])
_NUDGE = 0.05  # from a marker to the points that show how it is turned and stretched


@dataclass(frozen=True)
class Marker:
    kind: str
    key: str  # among those of its kind in one thing. It depends only on where the marker is.
    position: Floats
    facing: Floats = field(default_factory=NORTH.copy)  # (2,), since a marker stays upright
    width: float = 0.0
    facts: Mapping[str, Any] = field(default_factory=dict)  # in the types of JSON


def moved(markers: list[Marker], move: Callable[[Floats], Floats]) -> list[Marker]:
    """Markers through a map of (n, 3) points. One that faced out of a wall still does."""
    if not markers:
        return []
    positions = np.array([each.position for each in markers], float)
    facings = np.array([each.facing for each in markers], float)
    steps = np.pad([0 * facings, facings, to_the_right(facings)], ((0, 0), (0, 0), (0, 1)))
    here, ahead, beside = move((positions + _NUDGE * steps).reshape(-1, 3)).reshape(3, -1, 3)
    ahead, across = (ahead - here)[:, :2], (beside - here)[:, :2]
    facings = normalized(to_the_right(across))
    facings[dot_2d(facings, ahead) < 0] *= -1
    scales = np.sqrt(lengths(ahead) * lengths(across)) / _NUDGE
    return [
        replace(marker, position=position, facing=facing, width=marker.width * scale)
        for marker, position, facing, scale in zip(markers, here, facings, scales, strict=True)
    ]


def lights_in(mesh: Mesh) -> Floats:
    """The (n, 3) middles of a painted mesh's lamp glasses, in the order of their points."""
    if not len(mesh.sizes) or not (is_glass := mesh.paints() == LAMP).any():
        return np.zeros((0, 3))
    glass = mesh.only(is_glass)
    labels = components(len(glass.points), glass.corners, glass.corners[glass.next_corners()])
    _, lamps, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return np.column_stack([np.bincount(lamps, axis) / counts for axis in glass.points.T])
