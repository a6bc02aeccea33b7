"""Irregular triangle grids that fill an outline."""

from .build import Stage, build_grid
from .grid import Grid
from .limits import MAX_TRIANGLES
from .outline import Outline

__all__ = ["MAX_TRIANGLES", "Grid", "Outline", "Stage", "build_grid"]
