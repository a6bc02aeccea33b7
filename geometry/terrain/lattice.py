"""The ground as a mesh, and the block of earth and the water that make a diorama of it."""

from collections.abc import Iterator

import numpy as np

from ..core import palette
from ..core.arrays import Floats, Ints
from ..core.mesh import Mesh
from ..core.sketch import Sketch
from .heightfield import Heightfield
from .splat import BEDROCK

_BAND = 32  # rows at a time, which stay in the cache
_FLOOR = 1.25  # times as deep as the lowest ground under z = 0, so that the block has a base
_SEA_REACH = 25  # sizes of the ground


def workspace(rows: int, columns: int) -> np.ndarray:
    """Room for any one of a mesh's arrays, since fresh memory takes longer than filling it."""
    return np.empty(8 * rows * columns, np.float32)


def connections(rows: int, columns: int, space: np.ndarray) -> Iterator[Ints]:
    """Edges' vertices, corners' vertices and corners' edges, so Blender need not search.

    They come one at a time in the same `space`.
    """
    count = rows * (columns - 1)  # of the edges along x, which come first
    firsts = np.arange(rows * columns, dtype=np.int32).reshape(rows, -1)
    memory = space.view(np.int32)
    edges = memory[: 2 * (count + (rows - 1) * columns)].reshape(-1, 2)
    edges[:count, 0], edges[count:, 0] = firsts[:, :-1].ravel(), firsts[:-1].ravel()
    edges[:count, 1], edges[count:, 1] = edges[:count, 0] + 1, edges[count:, 0] + columns
    yield edges
    corners = memory[: 4 * (rows - 1) * (columns - 1)].reshape(rows - 1, -1)
    row, column = np.arange(rows - 1, dtype=np.int32)[:, None], firsts[0, :-1, None]
    first_row = (column + np.array([0, 1, columns + 1, columns], np.int32)).ravel()
    yield np.add(row * columns, first_row, out=corners)
    first_row = (column + np.array([0, count + 1, columns - 1, count], np.int32)).ravel()
    strides = np.tile(np.array([columns - 1, columns], np.int32), 2 * columns - 2)
    np.multiply(row, strides, out=corners)
    yield np.add(corners, first_row, out=corners)


def at_corners(values: np.ndarray, space: np.ndarray) -> np.ndarray:
    """The (rows, columns) values of vertices at the four corners of each quad."""
    corners: np.ndarray = np.ndarray((len(values) - 1, values.shape[1] - 1, 4), values.dtype, space)
    for first in range(0, len(corners), _BAND):
        below, above = values[:-1][first : first + _BAND], values[first + 1 : first + 1 + _BAND]
        parts = [below[:, :-1], below[:, 1:], above[:, 1:], above[:, :-1]]
        np.stack(parts, axis=2, out=corners[first : first + _BAND])
    return corners


def vertices(ground: Heightfield, space: np.ndarray | None = None) -> Floats:
    """(rows, columns, 3) positions."""
    points: Floats = np.ndarray((*ground.heights.shape, 3), np.float32, space)
    points[..., 0], points[..., 1], points[..., 2] = ground.xs, ground.ys[:, None], ground.heights
    return points


def sides(ground: Heightfield) -> Mesh:
    """The block's four cut faces, with UVs that make them rock. They reach z = 0, or lower."""
    rim = _rim(ground)
    wall = _wall(rim, min(0.0, _FLOOR * float(ground.heights.min())), rim[:, 2], 0)
    return wall.with_values(uvs=np.broadcast_to(BEDROCK, wall.uvs.shape))


def water_body(ground: Heightfield, level: float, *, endless: bool) -> Mesh:
    """A sea to the horizon, or a lake's surface with its own cut faces."""
    half = np.full(2, _SEA_REACH * ground.size) if endless else ground.half
    sketch = Sketch()
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    sketch.face([(*(half * corner), level) for corner in corners], palette.WATER)
    if endless:
        return sketch.model()
    rim = _rim(ground)
    wall = _wall(rim, np.minimum(rim[:, 2], level), level, palette.WATER)
    return Mesh.join([sketch.model(), wall])


def _wall(rim: Floats, bottom: Floats | float, top: Floats | float, paint: int) -> Mesh:
    rings = np.stack([rim, rim])
    rings[0, :, 2], rings[1, :, 2] = bottom, top
    return Mesh.sheet(np.concatenate([rings, rings[:, :1]], axis=1), paint)


def _rim(ground: Heightfield) -> Floats:
    """The vertices round the edge, counter-clockwise."""
    xs, ys, heights = ground.xs, ground.ys, ground.heights
    edges = (
        (xs, ys[0], heights[0]),
        (xs[-1], ys, heights[:, -1]),
        (xs[::-1], ys[-1], heights[-1, ::-1]),
        (xs[0], ys[::-1], heights[::-1, 0]),
    )
    return np.concatenate([np.column_stack(np.broadcast_arrays(*edge))[:-1] for edge in edges])
