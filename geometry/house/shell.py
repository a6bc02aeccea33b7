"""The bare surface of a house's cells, closed and welded, before it is bent."""

import numpy as np

from ..cells.table import Cells
from ..core import palette
from ..core.arrays import Bools, Ints
from ..core.mesh import Mesh
from . import lattice
from .pieces import STEPS

SIDES = np.concatenate([np.eye(3, dtype=np.int64), -np.eye(3, dtype=np.int64)])


def _side_points(side: Ints) -> Ints:
    """The (STEPS + 1, STEPS + 1, 3) points of one side of a cell, in steps from its corner."""
    u, v = (np.roll(np.abs(side), shift) for shift in (1, 2)[:: int(side.sum())])
    counts = np.arange(STEPS + 1)[:, None]
    return (counts * u)[:, None] + counts * v + STEPS * np.maximum(side, 0)


_POINTS = np.array([_side_points(side) for side in SIDES])
# (6 sides, STEPS, STEPS, 4 corners, 3)
_QUADS = np.stack(
    [_POINTS[:, :-1, :-1], _POINTS[:, 1:, :-1], _POINTS[:, 1:, 1:], _POINTS[:, :-1, 1:]], 3
)


def shell(cells: Cells) -> Mesh:
    """A mesh in which every edge joins two faces, even where cells touch only along an edge."""
    row, side = np.nonzero(_open_sides(cells))
    owner = np.repeat(cells.keys[row], STEPS**2 * 4)
    local = _QUADS[side].reshape(-1, 3)
    points = lattice.cells_of(owner) * STEPS + local
    # Inside an edge that two cells share diagonally, each keeps points of its own.
    outward = (local == STEPS).astype(np.int64) - (local == 0)
    beside = cells.has(owner[:, None] + 2 * outward * lattice.steps(SIDES[:3]))
    is_pinched = (np.abs(outward).sum(axis=1) == 2) & ~(beside & (outward != 0)).any(axis=1)
    is_pinched &= cells.has(owner + 2 * lattice.steps(outward))
    uvs = palette.uvs_of(palette.hue_of(palette.WALL, np.repeat(cells.colors[row], STEPS**2 * 4)))
    model = Mesh.painted(points / STEPS, np.arange(len(points)), np.full(len(points) // 4, 4), uvs)
    return model.welded(np.column_stack([points, owner * is_pinched]))


def count_triangles(cells: Cells) -> int:
    return int(_open_sides(cells).sum()) * 2 * STEPS**2


def _open_sides(cells: Cells) -> Bools:
    return ~cells.has(cells.keys[:, None] + 2 * lattice.steps(SIDES))
