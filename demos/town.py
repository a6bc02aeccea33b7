"""A harbor town, laid out by Generate Town with nothing placed by hand."""

import numpy as np

from ..geometry.core.steps import Steps, stepwise
from ..geometry.outlines.shapes import ready_made
from ..scene.grid.api import make_grid
from ..scene.town.api import Town
from .rendering import add_camera, add_daylight


@stepwise
def build() -> Steps[None]:
    town = harbor()
    yield 0.7
    add_daylight()
    add_camera(skyline(town), margin=1.04)


def harbor() -> Town:
    town = Town.create(make_grid(ready_made("ISLAND", 104, seed=2), seed=2), seed=2)
    town.settings.water = "SEA"
    town.generate(density=0.5, height=3)
    return town


def skyline(town: Town) -> np.ndarray:
    """Points that enclose everything built."""
    vertices, layers = np.array(list(town.cells)).T
    centers = np.column_stack([town.grid.vertices[vertices], layers * town.layer_height])
    reach = np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1.5)])
    return (centers[:, None] + reach * town.grid.edge_length).reshape(-1, 3)
