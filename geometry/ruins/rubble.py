"""Rubble: a piece of wall is fractured, and its stones are dropped, alone and in heaps."""

from functools import cache

import numpy as np

from ..carve.falling import pile
from ..carve.shapes import hull
from ..carve.voronoi import voronoi_cells
from ..core.arrays import Floats, transformed
from ..core.mesh import Mesh
from ..core.palette import ASHLAR, STONE, uvs_of
from ..core.sketch import Sketch, disc

# The wall lies flat, and breaks around a point near the middle of each block.
_BLOCKS, _BLOCK, _JITTER = (4, 3, 1), np.array([0.135, 0.095, 0.075]), 0.26
_HEAP_STONES, _HEAP_RADIUS = 9, 0.16


def draw_stone(sketch: Sketch, random: np.random.Generator) -> None:
    _drop(sketch, random, np.zeros((1, 2)), np.empty((0, 3, 3)))


def draw_heap(sketch: Sketch, random: np.random.Generator) -> None:
    """Stones on a mound of earth. The outer ones fall first, and inner ones can lie on them."""
    mound = hull(np.vstack([np.pad(disc(0.19, sides=6), ((0, 0), (0, 1))), (0, 0, 0.085)]))
    _add(sketch, Mesh.of_triangles(mound.points - (0, 0, 0.01), mound.triangles), STONE - 1)
    turns = np.arange(_HEAP_STONES)
    away = _HEAP_RADIUS * (1 - turns / _HEAP_STONES) ** 0.7
    places = away[:, None] * np.column_stack([np.cos(2.4 * turns), np.sin(2.4 * turns)])
    _drop(sketch, random, places, mound.points[mound.triangles])


def _drop(sketch: Sketch, random: np.random.Generator, places: Floats, ground: Floats) -> None:
    chosen = [_stones()[index] for index in random.permutation(len(_stones()))[: len(places)]]
    stones = [stone.at(stone.points * random.uniform(0.8, 1.1)) for stone in chosen]
    for stone, matrix in zip(stones, pile(stones, places, ground, random), strict=True):
        landed = stone.at(transformed(stone.points, np.array(matrix)))
        _add(sketch, landed, ASHLAR + int(random.integers(-2, 1)))


def _add(sketch: Sketch, mesh: Mesh, paint: int) -> None:
    uvs = uvs_of(np.full(len(mesh.corners), paint))
    sketch.add(Mesh.painted(mesh.points, mesh.corners, mesh.sizes, uvs))


@cache
def _stones() -> list[Mesh]:
    """The pieces of the wall, each about its middle. A box's pieces are its Voronoi cells."""
    blocks = np.array(list(np.ndindex(*_BLOCKS))) + 0.5
    sites = blocks + np.random.default_rng(0).uniform(-_JITTER, _JITTER, blocks.shape)
    cells = voronoi_cells(sites * _BLOCK, np.array([(0, 0, 0), _BLOCKS]) * _BLOCK)
    return [piece.at(piece.points - piece.points.mean(axis=0)) for piece in cells.meshes()]
