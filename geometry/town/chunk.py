"""What a chunk of a town is made of: a shell, and copies of the kit's shared models."""

from collections.abc import Callable
from typing import NamedTuple

from ..core.arrays import Floats
from ..core.instancing import POSITION, CopyTable, MeshLibrary
from ..core.mesh import Mesh


class ChunkGeometry(NamedTuple):
    """A chunk's geometry, in meters."""

    shell: Mesh
    details: CopyTable  # trim and props
    plants: CopyTable
    wash: Mesh
    models: MeshLibrary  # that the copies name

    def copies(self) -> CopyTable:
        return CopyTable.join([self.details, self.plants])

    def realized(self) -> Mesh:
        """Everything but the wash in one mesh."""
        return Mesh.join([self.shell, self.models.realized(self.copies())])

    def deformed(self, move: Callable[[Floats], Floats]) -> "ChunkGeometry":
        """The chunk with its points moved. A plant only follows its foot."""
        placements = self.plants.placements.copy()
        placements[:, POSITION] = move(placements[:, POSITION])
        return self._replace(
            shell=self.shell.at(move(self.shell.points)),
            details=self.models.deformed(self.details, move),
            plants=self.plants._replace(placements=placements),
        )
