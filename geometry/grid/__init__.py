"""Irregular triangle grids that fill an outline."""

from .build import build_grid
from .grid import Grid
from .limits import MAX_TRIANGLES
from .outline import Outline
from .steps import GridStage

__all__ = ["MAX_TRIANGLES", "Grid", "GridStage", "Outline", "build_grid"]
