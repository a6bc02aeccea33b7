"""Many cuts in a row on a building's shell, in a `CarvedMesh` as those of `sw.carving` are."""

import numpy as np

from ..carve.brush import Brush
from ..carve.carved_mesh import CarvedMesh
from ..carve.mesh_patch import Interior
from ..carve.solid import solid_of
from ..carve.subtract import subtract
from ..core import palette
from ..core import triangles as tri
from ..core.arrays import Floats, Ints, normalized
from ..core.errors import StonewrightError
from ..core.mesh import CORNER_EDGES, EDGES, Attribute, Mesh
from ..core.solids import split_shells

OUTSIDE, INSIDE = range(2)  # material slots
_IN_ROOM = 2  # marks the cut faces of rooms until the end
_LEVEL = 0.95  # the least z of a floor's normal
_SAME_FOOTING = 0.03  # less than a floor's thickness
_SHORTEST_STILTS = 0.4


class Carver:
    def __init__(self, shell: Mesh, tessellation: Ints, uvs: Floats, stone: int) -> None:
        """`uvs` are those of the shell's corners, and `stone` is the paint of cut faces."""
        self.solid, self._stone = solid_of(shell, tessellation), stone
        layers = {name: shell.attributes[name] for name in (EDGES, CORNER_EDGES)}
        layers["paints"] = Attribute("CORNER", "PAINT", uvs)
        self._carved = CarvedMesh(
            Mesh(shell.points, shell.corners, shell.sizes, layers), self.solid
        )

    def cut(self, brush: Mesh, *, has_floors: bool = False) -> None:
        """Cut with shells that do not touch each other. One that fails is left out.

        With `has_floors`, lawn grows on the level faces that the cut leaves.
        """
        try:
            difference = subtract(self.solid, Brush(brush.points, brush.triangles))
        except StonewrightError:
            shells = split_shells(brush)
            if half := len(shells) // 2:
                self.cut(Mesh.join(shells[:half]), has_floors=has_floors)
                self.cut(Mesh.join(shells[half:]), has_floors=has_floors)
            return
        if difference:
            interior = Interior(_IN_ROOM if has_floors else INSIDE)
            self._carved.replace(difference.removed, difference.patch, interior)

    def drop_what_floats(self) -> None:
        """Remove what has come loose, and the bodies that stood only on stilts."""
        solid = self.solid
        alive, heights = np.flatnonzero(solid.alive.values), solid.points.values[:, 2]
        triangles, bodies = tri.gather(solid.triangles.values, alive), solid.bodies.values[alive]
        lows = np.minimum.reduce(heights[triangles.T])
        feet = _least(lows, bodies)
        is_attached = _least(lows, tri.shells_of(triangles, len(heights))) < feet + _SAME_FOOTING
        solid.alive.values[alive] = is_attached & (feet < feet.min() + _SHORTEST_STILTS)

    def model(self) -> Mesh:
        """What is left, as painted triangles."""
        solid, mesh = self.solid, self._carved.mesh
        alive = np.flatnonzero(solid.alive.values & tri.has_three_vertices(solid.triangles.values))
        used, triangles = tri.renumbered(
            tri.gather(solid.triangles.values, alive), len(solid.points.values)
        )
        uvs = tri.gather(mesh["paints"], solid.corners_in(mesh, alive))
        slots = mesh["material_index"][solid.faces_of(alive)]
        is_cut = slots != OUTSIDE
        is_floor = (slots == _IN_ROOM) & (
            normalized(tri.normals_of(solid.corners(alive)))[:, 2] > _LEVEL
        )
        uvs[is_cut] = palette.uvs_of(np.where(is_floor[is_cut], palette.LAWN, self._stone))[:, None]
        return Mesh.painted(
            tri.gather(solid.points.values, used).astype(np.float32),
            triangles.ravel(),
            np.full(len(alive), 3),
            uvs.reshape(-1, 2),
            slots=np.where(is_cut & ~is_floor, INSIDE, OUTSIDE),
        )


def _least(values: Floats, labels: Ints) -> Floats:
    """For each value, the least of those with its label."""
    least = np.full(labels.max() + 1, np.inf)
    np.minimum.at(least, labels, values)
    return least[labels]
