"""A whole tree from an L-system. Some of the system's constants are settings for it."""

from typing import NamedTuple

import numpy as np
from mathutils import Quaternion

from ..core.errors import StonewrightError
from ..core.mesh import Mesh
from . import foliage
from .branches import bark
from .rules import pruned
from .system import MAX_STEPS, LSystem
from .turtle import Surface, Trail, walk

MAX_PARTS = 20_000  # segments, leaves and polygons in one tree
MAX_PUFFS = 1000
TIP_PUFFS = 30  # about as many as a tree gets whose rules draw no foliage


class Setting(NamedTuple):
    default: float
    low: float
    high: float


SETTINGS = {
    "steps": Setting(4, 0, MAX_STEPS),
    "angle": Setting(25, -360, 360),
    "height": Setting(8, 0.01, 1000),
    "tropism": Setting(0, -10, 10),
    "leaves": Setting(1, 0, 10),
}


def grow_tree(
    system: LSystem,
    seed: int = 0,
    *,
    height: float | None = None,
    detail: int = 4,
    roots: bool = True,
) -> Mesh:
    """A tree in meters with its foot at the origin. `detail`, from 2 up, is how round it is."""
    steps, angle, own_height, tropism, leaves = (_setting(system, name) for name in SETTINGS)
    trail = walk(pruned(system.derive(round(steps), seed)), angle=angle, tropism=tropism)
    size = _size(trail)
    if leaves and not (trail.surfaces or trail.polygons):
        trail.surfaces = _tip_puffs(trail, size, leaves)
    by_name = {name: [each for each in trail.surfaces if each.name == name] for name in "PCL"}
    _check_count(len(by_name["P"]) + len(by_name["C"]), MAX_PUFFS, "puffs and cones")
    parts = [
        *bark(trail.segments, size, sides=2 * detail, roots=roots),
        *foliage.puffs(by_name["P"], detail=detail),
        *(foliage.skirt(surface, detail=detail) for surface in by_name["C"]),
        *(foliage.leaf(surface) for surface in by_name["L"]),
        *(part for polygon in trail.polygons for part in foliage.blade(polygon, size * 2e-4)),
    ]
    if not parts:
        raise StonewrightError(
            f'These rules draw nothing in {steps:g} steps. Put "F" where wood should grow, '
            'or add steps with a line such as "steps = 6".'
        )
    model = Mesh.join(parts)
    top, reach = model.points[:, 2].max(), np.abs(model.points).max()
    return model.at(model.points * ((height or own_height) / (top if top > reach / 4 else reach)))


def _setting(system: LSystem, name: str) -> float:
    default, low, high = SETTINGS[name]
    value = system.constants.get(name, default)
    if not low <= value <= high:
        raise StonewrightError(f'"{name}" is {value:g}. Give a number from {low} to {high}.')
    return value


def _size(trail: Trail) -> float:
    """How far the trail reaches, in its own units. Refuses one that cannot be meshed."""
    count = len(trail.segments) + len(trail.surfaces) + len(trail.polygons)
    _check_count(count, MAX_PARTS, "twigs and leaves")
    numbers = [
        *(value for segment in trail.segments for value in (*segment.end[:], segment.width or 0)),
        *(value for surface in trail.surfaces for value in (*surface.position[:], *surface.sizes)),
        *(value for polygon in trail.polygons for point in polygon.points for value in point[:]),
    ]
    size = float(np.abs(numbers).max(initial=0))
    if not size < 1e12:
        raise StonewrightError("These rules draw lengths beyond 1e12. Use smaller numbers.")
    return size or 1.0


def _check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise StonewrightError(
            f"These rules draw {count:,} {what}, and a tree may have {limit:,}. Use fewer steps."
        )


def _tip_puffs(trail: Trail, size: float, fullness: float) -> list[Surface]:
    """Puffs on the ends of twigs, spread as evenly as can be."""
    forks = {segment.parent for segment in trail.segments}
    tips = [segment.end for index, segment in enumerate(trail.segments) if index not in forks]
    tips = [tip for tip in tips if tip.z > 0.3 * size]
    places, gaps = np.array(tips, float), np.full(len(tips), np.inf)
    chosen: list[int] = []
    while len(chosen) < TIP_PUFFS and gaps.max(initial=0) > 0.07 * size:
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(places - places[chosen[-1]], axis=1))
    radius = fullness * max(0.075 * size, 1.1 * gaps.max(initial=0))
    return [
        Surface("P", tips[tip], Quaternion((1, 2, 3), tip), (radius * (0.85 + tip % 4 / 10),), None)
        for tip in chosen
    ]
