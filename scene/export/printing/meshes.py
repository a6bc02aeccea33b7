"""The closed bodies of a ruin, a boss or a mesh of the user's."""

from typing import Any

import numpy as np

from ....geometry.carve.holes import lids_of
from ....geometry.carve.repair import repair, turned
from ....geometry.core import solids
from ....geometry.core import triangles as tri
from ....geometry.core.arrays import Floats
from ....geometry.core.mesh import Mesh
from ....geometry.core.steps import Steps
from ....geometry.lsystem.sturdy import sturdy_tree
from ...common.meshes import read_triangulated
from ...trees.painting import foliage_of
from ..options import ExportOptions
from ..scratch import ScratchData
from ..sources import parts_of
from .fusing import remeshed

_FINEST_VOXEL, _COARSEST_VOXEL = 1 / 250, 1 / 30  # of a mesh's size
_MOST_VOXELS = 100_000  # on one side of its sheets
_THICKNESS = 2.5  # voxels


def shapes_of(
    obj: Any, scratch: ScratchData, options: ExportOptions
) -> Steps[list[tuple[Mesh, Floats]]]:
    """The triangles of each mesh that an object shows, and its (n, 4, 4) places in the object."""
    parts = yield from parts_of(obj, scratch, options)
    return [(read_triangulated(part.mesh), part.places) for part in parts]


def bodies_of(
    obj: Any, sheet: float, scratch: ScratchData, options: ExportOptions, *, in_world: bool
) -> Steps[Mesh | None]:
    """An object's bodies, which may overlap. `sheet` is the thickness for what has none."""
    found = []
    for mesh, places in (yield from shapes_of(obj, scratch, options)):
        yield 0.5
        is_tree = in_world and foliage_of([obj])
        if bodies := sturdy_tree(mesh) if is_tree else _closed(mesh, sheet, scratch):
            found += [bodies.moved(place) for place in places]
    return Mesh.join(found) if found else None


def _closed(mesh: Mesh, sheet: float, scratch: ScratchData) -> Mesh | None:
    """A mesh with its seams welded and its holes closed. What bounds nothing gets a thickness."""
    points = mesh.points.astype(float)
    triangles, flipped, extra = repair(points, mesh.triangles.astype(int))
    triangles, is_whole = turned(triangles, flipped), tri.has_three_vertices(triangles)
    triangles, fins = triangles[is_whole & ~extra], triangles[is_whole & extra]
    bodies, sheets = [], [Mesh.of_triangles(points, fins)] * bool(len(fins))
    if len(triangles):
        lids = lids_of(points, triangles, fins)
        points = np.vstack([points, lids.middles(points)])
        closed = Mesh.of_triangles(points, np.vstack([triangles, lids.triangles]))
        for shell in solids.split_shells(closed):
            volume = solids.volume_of(shell)
            is_flat = abs(volume) <= 1e-9 * np.ptp(shell.points, axis=0).max() ** 3
            if is_flat or len(tri.boundary(shell.triangles)):
                sheets.append(shell)
            else:
                bodies.append(shell if volume > 0 else shell.flipped())
    area = sum(tri.areas_of(each.points[each.triangles]).sum() for each in sheets)
    if area:
        size = np.ptp(mesh.points, axis=0).max()
        voxel = np.clip(sheet / _THICKNESS, _FINEST_VOXEL * size, _COARSEST_VOXEL * size)
        voxel = max(voxel, np.sqrt(area / _MOST_VOXELS))
        thick = remeshed(sheets, voxel, _THICKNESS * voxel, scratch)
        shells = solids.split_shells(thick) if len(thick.sizes) else []
        bodies += [shell for shell in shells if solids.volume_of(shell) > 0]
    return Mesh.join(bodies) if bodies else None
