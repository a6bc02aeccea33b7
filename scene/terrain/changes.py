"""Changing a terrain's settings: checked, several at once, and taken back if the change fails."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any

import mathutils
import numpy as np
from numpy.typing import ArrayLike

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from ..common import arguments
from ..store.paths import write_paths
from ..store.terrain import TerrainSettings

# The hidden fields that a change may set.
_HIDDEN = ("source_span", "sculpts_before_forest", "holds_forest", "has_no_wild_trees")
# The settings that the API is setting. It rebuilds once when all are set, so updates wait.
changing: list[TerrainSettings] = []


@contextmanager
def all_or_nothing(settings: TerrainSettings) -> Iterator[None]:
    """Hold back the settings' updates, and restore the settings if the block fails."""
    values = {name: _copied(getattr(settings, name)) for name in (*_editable(settings), *_HIDDEN)}
    routes, clearings = [each.points for each in settings.stored_routes], settings.read_clearings()
    trees = [(each.species, each.tree) for each in settings.nursery]
    lists = settings.drawn_roads, settings.drawn_rivers
    paths = [(items, [each.read() for each in items]) for items in lists]
    strokes = settings.strokes.read()
    changing.append(settings)
    try:
        yield
        settings.problem = ""
    except BaseException:
        for name, value in values.items():
            setattr(settings, name, value)
        settings.write_routes(routes)
        for items, drawn in paths:
            write_paths(items, drawn)
        settings.write_clearings(clearings)
        settings.write_trees(trees)
        settings.strokes.write(strokes)
        raise
    finally:
        changing.pop()


def assign(settings: TerrainSettings, /, **values: object) -> None:
    """Set what Blender would otherwise clamp in silence, or refuse with an error of its own."""
    known = _editable(settings)
    for name, value in values.items():
        if name not in known:
            raise StonewrightError(f'A terrain has no setting "{name}". It has {", ".join(known)}.')
        field, words = known[name], name.replace("_", " ")
        if field.type == "INT" and not isinstance(value, Integral):
            raise StonewrightError(f"The {words} is {value!r:.60}. Give a whole number.")
        if field.type in ("INT", "FLOAT") and not field.is_array:
            limits = (field.hard_min, field.hard_max)
            arguments.in_range(value, words, *(round(limit, 6) for limit in limits))
        try:
            setattr(settings, name, value)
        except (TypeError, ValueError):
            choices = [item.identifier for item in getattr(field, "enum_items", ())]
            advice = f"Give one of {', '.join(choices)}" if choices else field.description
            raise StonewrightError(f"The {words} cannot be {value!r:.60}. {advice}.") from None


def plan_points(xy: ArrayLike, what: str) -> Floats:
    """(..., 2) finite coordinates. A z is ignored."""
    try:
        points = np.array(xy, float)
    except (TypeError, ValueError, OverflowError):
        points = np.array(np.nan)
    if points.size == 0:
        return np.zeros((0, 2))
    if points.shape[-1:] not in ((2,), (3,)) or not np.isfinite(points).all():
        raise StonewrightError(f"{what} are {xy!r:.60}. Give finite (x, y) pairs.")
    return points[..., :2]


def _editable(settings: TerrainSettings) -> dict[str, Any]:
    fields = settings.bl_rna.properties
    return {f.identifier: f for f in fields if f.is_runtime and not (f.is_hidden or f.is_readonly)}


def _copied(value: object) -> object:
    return value[:] if isinstance(value, mathutils.Color) else value
