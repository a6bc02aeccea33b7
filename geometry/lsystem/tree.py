"""A whole tree from an L-system. Some of the system's constants are settings for it."""

import numpy as np
from mathutils import Quaternion

from ..core.errors import StonewrightError
from ..core.mesh import Mesh
from ..core.steps import Steps, between, stepwise
from . import foliage
from .branches import bark
from .constants import SETTINGS
from .system import LSystem
from .turtle import FoliageShape, TurtleDrawing, walk

MAX_PARTS = 20_000  # segments, leaves and polygons in one tree
MAX_PUFFS = 1000
TIP_PUFFS = 30  # about as many as a tree gets whose rules draw no foliage


@stepwise
def grow_tree(
    system: LSystem,
    seed: int = 0,
    *,
    height: float | None = None,
    detail: int = 4,
    roots: bool = True,
) -> Steps[Mesh]:
    """A tree in meters with its foot at the origin. `detail`, from 2 up, is how round it is."""
    steps, angle, own_height, tropism, leaves = (_setting(system, name) for name in SETTINGS)
    word = yield from between(0, 0.5, system.to_draw(round(steps), seed))
    drawing = walk(word, angle=angle, tropism=tropism)
    yield 0.6
    size = _size(drawing)
    if leaves and not (drawing.shapes or drawing.polygons):
        drawing.shapes = _tip_puffs(drawing, size, leaves)
    by_name = {name: [each for each in drawing.shapes if each.name == name] for name in "PCL"}
    _check_count(len(by_name["P"]) + len(by_name["C"]), MAX_PUFFS, "puffs and cones")
    parts = [
        *bark(drawing.segments, size, sides=2 * detail, roots=roots),
        *foliage.puffs(by_name["P"], detail=detail),
        *(foliage.skirt(shape, detail=detail) for shape in by_name["C"]),
        *(foliage.leaf(shape) for shape in by_name["L"]),
        *(part for each in drawing.polygons for part in foliage.polygon_leaf(each, size * 2e-4)),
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


def _size(drawing: TurtleDrawing) -> float:
    """How far the drawing reaches, in its own units. Refuses one that cannot be meshed."""
    count = len(drawing.segments) + len(drawing.shapes) + len(drawing.polygons)
    _check_count(count, MAX_PARTS, "twigs and leaves")
    numbers = [
        *(value for segment in drawing.segments for value in (*segment.end[:], segment.width or 0)),
        *(value for shape in drawing.shapes for value in (*shape.position[:], *shape.sizes)),
        *(value for polygon in drawing.polygons for point in polygon.points for value in point[:]),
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


def _tip_puffs(drawing: TurtleDrawing, size: float, fullness: float) -> list[FoliageShape]:
    """Puffs on the ends of twigs, spread as evenly as can be."""
    forks = {segment.parent for segment in drawing.segments}
    tips = [segment.end for index, segment in enumerate(drawing.segments) if index not in forks]
    tips = [tip for tip in tips if tip.z > 0.3 * size]
    places, gaps = np.array(tips, float), np.full(len(tips), np.inf)
    chosen: list[int] = []
    while len(chosen) < TIP_PUFFS and gaps.max(initial=0) > 0.07 * size:
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(places - places[chosen[-1]], axis=1))
    radius = fullness * max(0.075 * size, 1.1 * gaps.max(initial=0))
    radii = {tip: radius * (0.85 + tip % 4 / 10) for tip in chosen}
    return [FoliageShape("P", tips[i], Quaternion((1, 2, 3), i), (radii[i],), None) for i in chosen]
