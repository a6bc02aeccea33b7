"""Rubble: a piece of wall is fractured, and its stones are dropped, alone and in heaps."""

from functools import cache

import numpy as np

from ..carve.falling import pile
from ..carve.sites import spread_sites
from ..carve.voronoi import voronoi_cells
from ..core.arrays import Floats, transformed
from ..core.mesh import Mesh
from ..core.palette import ASHLAR, uvs_of
from ..core.sketch import Sketch
from ..core.solids import split_shells
from ..core.steps import finish

_WALL = np.array([(0, 0, 0), (0.44, 0.09, 0.33)])
_STONES, _HEAP_STONES, _HEAP_RADIUS = 12, 9, 0.17


def draw_stone(sketch: Sketch, random: np.random.Generator) -> None:
    _drop(sketch, random, np.zeros((1, 2)))


def draw_heap(sketch: Sketch, random: np.random.Generator) -> None:
    """The outer stones fall first, so that the inner ones come to lie on them."""
    turns = np.arange(_HEAP_STONES)
    away = _HEAP_RADIUS * (1 - turns / _HEAP_STONES) ** 0.8
    _drop(
        sketch, random, away[:, None] * np.column_stack([np.cos(2.4 * turns), np.sin(2.4 * turns)])
    )


def _drop(sketch: Sketch, random: np.random.Generator, places: Floats) -> None:
    stones = [_stones()[index] for index in random.permutation(len(_stones()))[: len(places)]]
    for stone, matrix in zip(stones, pile(stones, places, random), strict=True):
        uvs = uvs_of(np.full(len(stone.corners), ASHLAR + random.integers(-2, 1)))
        points = transformed(stone.points, np.array(matrix))
        sketch.add(Mesh.painted(points, stone.corners, stone.sizes, uvs))


@cache
def _stones() -> list[Mesh]:
    """The pieces of the wall, each about its middle. A box's pieces are its Voronoi cells."""
    random = np.random.default_rng(0)
    samples = random.random((100 * _STONES, 3)) * _WALL[1]
    sites = finish(spread_sites(samples, np.ones(len(samples)), _STONES, random))
    cells = voronoi_cells(sites, _WALL)
    pieces = split_shells(Mesh.of_triangles(cells.points, cells.triangles))
    return [piece.at(piece.points - piece.points.mean(axis=0)) for piece in pieces]
