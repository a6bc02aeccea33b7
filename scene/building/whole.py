"""A town or a house as plain meshes, which are built from its cells and not from its chunks."""

from dataclasses import dataclass
from itertools import chain
from typing import Any

import bpy

from ...geometry.core.batches import Batches
from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps, between
from ..common.model_meshes import write_batches
from ..common.ownership import deleted_on_failure
from .display import Display

MAX_MESH_TRIANGLES, MAX_SHELL_TRIANGLES = 40_000_000, 20_000_000
_FEW_CELLS = 5_000  # which come near no limit, and are not worth an estimate


@dataclass(frozen=True)
class WholeBuilding:
    name: str
    cell_count: int
    display: Display
    state: Any

    def batches(self) -> Batches:
        """Everything but the scenery, with the slots of `display.all_materials()`."""
        return chain(self.display.batches(self.state), self.display.object_batches(self.state))

    def shell(self) -> Steps[Mesh]:
        """The bare shell: welded, closed and facing outward."""
        self.require_at_most(MAX_SHELL_TRIANGLES, "a shell", "Build it in two parts", details=False)
        return (yield from self.display.shell(self.state))

    def to_mesh(self, name: str, *, details: bool) -> Steps[bpy.types.Mesh]:
        """A new mesh of everything but the scenery, or else of the shell."""
        if details:
            advice = "Turn Details off, or export it as glTF"
            self.require_at_most(MAX_MESH_TRIANGLES, "one mesh", advice, details=True)
            start, batches = 0.0, self.batches()
        else:
            start, batches = 0.7, iter([(1.0, (yield from between(0, 0.7, self.shell())))])
        materials = self.display.all_materials() if details else self.display.materials()
        with deleted_on_failure():
            mesh = bpy.data.meshes.new(name)
            yield from between(start, 1, write_batches(mesh, batches, materials))
        return mesh

    def triangles(self, *, details: bool) -> float:
        """About how many triangles it has; 0 if it is small."""
        if self.cell_count < _FEW_CELLS:
            return 0
        return self.display.estimate_triangles(self.state, details=details)

    def require_at_most(self, limit: int, target: str, advice: str, *, details: bool) -> None:
        require_at_most(self.triangles(details=details), limit, f'"{self.name}"', target, advice)


def require_at_most(triangles: float, limit: int, subject: str, target: str, advice: str) -> None:
    if triangles > limit:
        raise StonewrightError(
            f"{subject} has about {triangles / 1e6:,.1f} million triangles, past the limit of "
            f"{limit / 1e6:g} million for {target}. {advice}."
        )
