"""A new town in one call: from an outline to its place in the scene."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path

import bpy
import numpy as np

from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.grid import limits
from ...geometry.grid.outline import MAX_COORDINATE
from ...geometry.outlines import shapes
from ..common import arguments
from ..grid.stages import build_recorded
from ..outlines.reading import Source, read_outline
from ..town.api import Town
from .placement import place, removed_on_refusal

SHAPE_SIZE, MIN_SIZE = 80.0, 0.001  # meters


def add_town(
    outline: Source = "ISLAND",
    *,
    holes: Iterable[Source] = (),
    size: float | None = None,
    edge_length: float = 4.0,
    irregularity: float = 0.5,
    seed: int = 0,
    generate: bool = False,
) -> Town:
    """Start a town on a ready-made shape, or on any outline that `make_grid` takes.

    It lies where its points or its object do; a shape or an SVG goes to a free place. `size` is
    the outline's longer side. Without it, an object or an SVG is scaled if no town would fit.
    """
    limits.check_settings(edge_length, irregularity, seed)
    if size is not None:
        size = arguments.in_range(size, "size", MIN_SIZE, MAX_COORDINATE)
    if isinstance(outline, str) and outline.isalpha() and not Path(outline).is_file():
        if (shape := outline.upper()) not in shapes.SHAPES:
            known = ", ".join(shapes.SHAPES)
            raise StonewrightError(
                f'There is no shape or file "{outline:.60}". Give one of {known}.'
            )
        shore, at = read_outline(shapes.ready_made(shape, size or SHAPE_SIZE, seed), holes), None
    else:
        shore = read_outline(outline, holes)
        is_file = isinstance(outline, str | os.PathLike)
        z = outline.matrix_world.translation.z if isinstance(outline, bpy.types.Object) else 0.0
        if size is None and (is_file or isinstance(outline, bpy.types.Object)):
            # In single precision, as the redo panel will pass it, so that the grid stays the same.
            size = float(np.float32(shapes.roomy_size(shore, edge_length)))
        shore, at = shapes.centered(shore, size), None if is_file else (*shapes.bounds(shore)[0], z)
    grid, _ = build_recorded(shore, edge_length, irregularity, seed)
    town = Town.create(grid, seed=seed)
    with removed_on_refusal(town):
        if generate:
            town.generate()
        place(town, at)
    for note in grid.notes:
        warnings.warn(note, StonewrightWarning, stacklevel=2)
    return town
