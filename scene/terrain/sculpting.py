"""Checking the strokes that sculpt, paint and plant a terrain, and adding them to it."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.steps import Steps, between
from ...geometry.terrain import brushes
from ...geometry.terrain.splat import LAYERS
from ...geometry.terrain.strokes import KINDS, MAX_POINTS, MAX_STROKES, LandBrush, LandStroke
from ..common import arguments
from ..common.ownership import deleted_on_failure
from ..store.terrain import MAX_LENGTH
from . import changes, tree_models
from .build import build_forest

if TYPE_CHECKING:
    from .api import Terrain

_LEAST = 0.001  # meters, of a radius and of a terrace
_FARTHEST = 1000  # sizes of the terrain from its middle


def sculpt_brush(name: Any) -> LandBrush:
    known = {brush.name.lower(): brush for brush in KINDS["sculpt"]}
    return known[_choice(name, "brush", list(known))]


def layer_number(name: Any) -> int:
    return LAYERS.index(_choice(name, "layer", list(LAYERS)))


def local_stroke(
    terrain: "Terrain",
    brush: LandBrush,
    stroke: ArrayLike,
    radius: float,
    amount: float = 0,
    pressures: ArrayLike | None = None,
) -> LandStroke:
    """A stroke that is given in world space, checked and in the terrain's own."""
    xy = changes.plan_points(stroke, "The stroke's points")
    if not xy.size or xy.ndim > 2:
        raise StonewrightError(f"The stroke is {stroke!r:.60}. Give one or more (x, y) points.")
    xy, matrix = xy.reshape(-1, 2), terrain.matrix
    if len(xy) > MAX_POINTS:
        raise StonewrightError(f"The stroke has {len(xy):,} points. The limit is {MAX_POINTS:,}.")
    terrain._inverse_matrix()  # which refuses a terrain that is scaled to nothing
    if np.abs(xy - matrix[:2, 3]).max() > _FARTHEST * terrain.size * scales_of(matrix)[0]:
        raise _off_the_terrain(terrain)
    points = np.column_stack([terrain._under(xy)[:, :2], _checked_pressures(pressures, len(xy))])
    return scaled_stroke(terrain, brush, radius, amount, points).thinned()


def scaled_stroke(
    terrain: "Terrain", brush: LandBrush, radius: float, amount: float, points: Floats
) -> LandStroke:
    """A stroke of points in the terrain's space, whose radius and amount are the world's."""
    across, up = scales_of(terrain.matrix)
    if brush in (LandBrush.RAISE, LandBrush.LOWER, LandBrush.TERRACE):
        least = _LEAST if brush is LandBrush.TERRACE else -MAX_LENGTH
        amount = arguments.in_range(amount, "amount", least, MAX_LENGTH) / up
    elif brush is LandBrush.PLANT:
        amount = arguments.in_range(amount, "density", 0, 1)
    elif brush.kind == "sculpt":
        amount = min(arguments.in_range(amount, "amount", 0, MAX_LENGTH), 1)
    radius = arguments.in_range(radius, "radius", _LEAST, MAX_LENGTH) / across
    return LandStroke(brush, radius, float(amount), points)


def scales_of(matrix: Any) -> tuple[float, float]:
    """How much a terrain's matrix stretches it across, and up."""
    x, y, z = np.linalg.norm(np.array(matrix)[:3, :3], axis=0).tolist()
    return (x + y) / 2, z


def add_stroke(terrain: "Terrain", stroke: LandStroke) -> Steps[None]:
    settings, ground = terrain.settings, terrain.ground
    table = settings.strokes.read().plus(stroke, settings.size)
    if table.total > MAX_STROKES or len(table.points) > MAX_POINTS:
        raise StonewrightError(
            f"A terrain holds {MAX_STROKES:,} strokes with {MAX_POINTS:,} points. Clear some first."
        )
    pressed = stroke._replace(points=stroke.points * (1, 1, 0) + (0, 0, 1))
    is_felt = brushes.weigh(pressed, ground, stroke.window(ground)).any()
    if not (is_felt or ground.holds(stroke.points[:, :2]).any()):
        raise _off_the_terrain(terrain)
    with deleted_on_failure(), terrain._changing():
        settings.strokes.write(table)
        if stroke.brush.kind != "trees":
            yield from terrain._build()
        else:
            if stroke.brush is LandBrush.PLANT:
                yield from between(0, 0.5, tree_models.provide(settings))
            yield from between(0.5, 1, build_forest(settings, ground))
    if not is_felt and stroke.brush.kind != "trees":
        message = "The brush is smaller than the ground's quads. Raise the resolution to see it."
        warnings.warn(message, StonewrightWarning, stacklevel=2)


def clear_strokes(terrain: "Terrain", kind: str | None) -> Steps[None]:
    cleared = list(KINDS) if kind is None else [_choice(kind, "kind", list(KINDS))]
    with terrain._changing():
        stored = terrain.settings.strokes
        stored.write(stored.read().only(*(each for each in KINDS if each not in cleared)))
        if "sculpt" in cleared:
            terrain.settings.sculpts_before_forest = 0
        yield from terrain._build()


def follow_species(terrain: "Terrain") -> Steps[None]:
    """Give the trees of strokes the chosen species, on a terrain with no other forest."""
    ground = terrain.ground
    with deleted_on_failure(), terrain._changing():
        yield from between(0, 0.5, tree_models.provide(terrain.settings))
        yield from between(0.5, 1, build_forest(terrain.settings, ground))


def _choice(value: Any, what: str, names: list[str]) -> str:
    if not (isinstance(value, str) and value.lower() in names):
        raise StonewrightError(f"The {what} is {value!r:.60}. Give one of {', '.join(names)}.")
    return value.lower()


def _checked_pressures(pressures: ArrayLike | None, count: int) -> Floats:
    try:
        values = np.broadcast_to(np.array(1 if pressures is None else pressures, float), count)
    except (TypeError, ValueError, OverflowError):
        values = np.array(np.nan)
    if not ((values >= 0) & (values <= 1)).all():
        raise StonewrightError(
            f"The pressures are {pressures!r:.60}. Give a number from 0 to 1 for each point."
        )
    return values


def _off_the_terrain(terrain: "Terrain") -> StonewrightError:
    return StonewrightError(
        f'The stroke is off the terrain. Give points on "{terrain.object.name}", in world space.'
    )
