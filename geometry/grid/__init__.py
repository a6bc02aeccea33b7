"""Irregular triangle grids that fill an outline."""

from .build import GridStage, build_grid, stages_of
from .grid import Grid
from .limits import MAX_TRIANGLES
from .outline import Outline

__all__ = ["MAX_TRIANGLES", "Grid", "GridStage", "Outline", "build_grid", "stages_of"]
