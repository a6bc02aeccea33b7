"""A new town in one call: from an outline to its place in the scene."""

import warnings
from collections.abc import Iterable
from pathlib import Path

import bpy

from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.jobs import as_steps
from ...geometry.core.steps import Steps, between
from ...geometry.grid import limits
from ...geometry.grid.outline import MAX_COORDINATE
from ...geometry.outlines import shapes
from ..common import arguments
from ..common.ownership import deleted_on_failure
from ..common.progress import long_work
from ..grid.stages import build_recorded
from ..outlines.reading import Source, read_outline
from ..town.api import Town
from .ground import checked_ground, stand_on
from .layouts import TownLayout, lay_out
from .placement import place, removed_on_refusal

SHAPE_SIZE, MIN_SIZE = 80.0, 0.001  # meters


@long_work
def add_town(
    outline: Source = "ISLAND",
    *,
    holes: Iterable[Source] = (),
    size: float | None = None,
    edge_length: float = 4.0,
    irregularity: float = 0.5,
    seed: int = 0,
    generate: bool = False,
    land: str = "AUTO",
    ground: Iterable[bpy.types.Object] = (),
    follow: bool = False,
) -> Steps[Town]:
    """Start a town on a ready-made shape, or on any outline that `make_grid` takes.

    It lies where its points or its object do; a shape or an SVG goes to a free place. So does a
    map, unless a terrain or a town of that place is there. `size` is the outline's longer side.
    Without it, an object or a file is scaled if no town would fit. It stands on the objects in
    `ground`, or else on a terrain that is under it, whose slope it steps up with `follow`.
    """
    limits.check_settings(edge_length, irregularity, seed)
    ground = checked_ground(ground)
    if size is not None:
        size = arguments.in_range(size, "size", MIN_SIZE, MAX_COORDINATE)
    layout = yield from between(0, 0.1, _layout(outline, holes, size, edge_length, seed, land))
    meshing = build_recorded.steps(layout.outline, edge_length, irregularity, seed)
    grid, _ = yield from between(0.1, meshed := 0.3 if generate else 1, meshing)
    with deleted_on_failure():
        town = Town.create(grid, seed=seed)
        town.object.rotation_euler.z, town.object.scale = layout.turn, (layout.scale,) * 3
        if generate:
            yield from between(meshed, 1, as_steps(town.generate))
    with removed_on_refusal(town):
        if ground:
            stand_on(town, layout.at or bpy.context.scene.cursor.location[:], ground, follow=follow)
        else:
            place(town, layout.at, follow=follow)
    for note in grid.notes:
        warnings.warn(note, StonewrightWarning, stacklevel=2)
    return town


def _layout(
    outline: Source,
    holes: Iterable[Source],
    size: float | None,
    edge_length: float,
    seed: int,
    land: str,
) -> Steps[TownLayout]:
    if isinstance(outline, str) and outline.isalpha() and not Path(outline).is_file():
        if (shape := outline.upper()) not in shapes.SHAPES:
            known = ", ".join(shapes.SHAPES)
            raise StonewrightError(
                f'There is no shape or file "{outline:.60}". Give one of {known}.'
            )
        ready_made = shapes.ready_made(shape, size or SHAPE_SIZE, seed)
        return TownLayout(read_outline(ready_made, holes, land=land))
    shore = yield from read_outline.steps(outline, holes, land=land)
    return lay_out(shore, outline, size, edge_length)
