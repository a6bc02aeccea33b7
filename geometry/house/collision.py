"""What a game collides with besides a house's cubes: its roofs, towers, balconies and stairs."""

import numpy as np

from ..cells.table import Cells
from ..core.mesh import NORMALS, REST, Mesh
from ..core.triangles import areas_of, components
from . import lattice

# In cells. What is flatter on a wall, or has less surface, is trim that nobody should catch on.
_FLAT, _SMALL = 0.2, 0.15
_CORNERS = np.array(list(np.ndindex(2, 2, 2))) * 2 - 1


def outside_cells(mesh: Mesh, cells: Cells) -> Mesh:
    """The connected parts of a house's mesh that are large, and stand well out from its cells."""
    if not len(mesh.sizes):
        return mesh
    rest, count = mesh[REST], len(mesh.points)
    near = np.floor(rest[:, None] + _FLAT * _CORNERS)
    stands_out = ~cells.has(lattice.cell_keys(near)).any(axis=1) & (rest[:, 2] > 0)
    labels = components(count, mesh.corners, mesh.corners[mesh.next_corners()])
    triangles = mesh.corners[mesh.fans()[0]]
    areas = np.bincount(labels[triangles[:, 0]], areas_of(rest[triangles]), count)
    is_kept = (np.bincount(labels, stands_out, count) > 0) & (areas > _SMALL)
    return mesh.without(NORMALS).only(is_kept[labels[mesh.corners[mesh.starts]]])
