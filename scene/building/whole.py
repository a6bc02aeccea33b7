"""A town or a house as plain meshes, which are built from its cells and not from its chunks."""

from dataclasses import dataclass
from typing import Any

from ...geometry.core.batches import Batches, joined
from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps
from .display import Display

MAX_MESH_TRIANGLES = 40_000_000
_FEW_CELLS = 5_000  # which come near no limit, and are not worth an estimate


@dataclass(frozen=True)
class WholeBuilding:
    name: str
    cell_count: int
    display: Display
    state: Any

    def batches(self) -> Batches:
        """Everything but the scenery."""
        return self.display.batches(self.state)

    def mesh(self, *, details: bool) -> Steps[Mesh]:
        """Everything in one mesh, or else the bare shell: welded, closed and facing outward."""
        advice = "Turn Details off, or export it as glTF" if details else "Build it in two parts"
        self.require_at_most(MAX_MESH_TRIANGLES, "one mesh", advice, details=details)
        return (yield from joined(self.batches()) if details else self.display.shell(self.state))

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
