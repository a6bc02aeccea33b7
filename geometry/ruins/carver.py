"""Many cuts in a row on a building's shell, of which one mesh is made at the end."""

import numpy as np

from ..carve.brush import Brush
from ..carve.growable import GrowableArray
from ..carve.solid import solid_of
from ..carve.subtract import subtract
from ..core import palette
from ..core import triangles as tri
from ..core.arrays import Floats, Ints, owners
from ..core.errors import StonewrightError
from ..core.mesh import Mesh
from ..core.solids import split_shells

OUTSIDE, INSIDE = range(2)  # material slots
_LEVEL = 0.95  # the least z of a floor's normal
_SAME_FOOTING = 0.03  # less than a floor's thickness
_SHORTEST_STILTS = 0.4


class Carver:
    """Cuts change only the solid and its triangles' paint, at a cost that depends on the cut."""

    def __init__(self, shell: Mesh, tessellation: Ints, uvs: Floats, stone: int) -> None:
        """`uvs` are those of the shell's corners, and `stone` is the paint of cut faces."""
        self.solid, self._stone = solid_of(shell, tessellation), stone
        corners = shell.starts[owners(shell.sizes - 2), None] + self.solid.offsets.values
        self._uvs = GrowableArray(tri.gather(uvs, corners))  # (triangles, 3, 2)
        self._slots = GrowableArray(np.full(len(corners), OUTSIDE, np.int8))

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
        if difference is None:
            return
        patch, caps = difference.patch, difference.patch.caps
        is_floor = caps & has_floors & (patch.normals[:, 2] > _LEVEL)
        uvs = (patch.weights[:, :, None] @ tri.gather(self._uvs.values, patch.parents))[:, :, 0]
        uvs[caps] = palette.uvs_of(np.where(is_floor[caps], palette.LAWN, self._stone))[:, None]
        slots = np.where(
            caps, np.where(is_floor, OUTSIDE, INSIDE), self._slots.values[patch.parents[:, 0]]
        )
        self._uvs.extend(uvs)
        self._slots.extend(slots)
        self.solid.replace(difference.removed, patch)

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
        solid = self.solid
        alive = np.flatnonzero(solid.alive.values & tri.has_three_vertices(solid.triangles.values))
        used, triangles = tri.renumbered(
            tri.gather(solid.triangles.values, alive), len(solid.points.values)
        )
        return Mesh.painted(
            tri.gather(solid.points.values, used).astype(np.float32),
            triangles.ravel(),
            np.full(len(alive), 3),
            tri.gather(self._uvs.values, alive).reshape(-1, 2),
            slots=self._slots.values[alive],
        )


def _least(values: Floats, labels: Ints) -> Floats:
    """For each value, the least of those with its label."""
    least = np.full(labels.max() + 1, np.inf)
    np.minimum.at(least, labels, values)
    return least[labels]
