"""A piece of a house's kit: its model, where it fits and what it covers."""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from ..core.arrays import Ints
from ..core.errors import StonewrightError
from ..core.mesh import Mesh
from ..kits.pieces import Marks, Triple
from .lattice import Occupancy

REACH = 6  # cells from an edit beyond which no piece changes
OVERHANG = 8  # cells from a piece's own that its mesh may reach
STEPS = 4  # edges along the side of a cell. Pieces that meet there have the same points.


@dataclass(frozen=True, eq=False)
class PieceType:
    """A piece's model is in cells, round the center of its own cell."""

    name: str
    model: Mesh
    marks: Marks
    weight: float = 1.0  # at 0 the piece is a last resort, used only where no other can be

    def conditions(self) -> dict[Triple, Occupancy]:
        return dict(self._marked_cells())

    def hull(self) -> Ints:
        """The (2, 3) lowest and highest of the cells that the piece tests or touches."""
        covers = np.array(self.marks.covers)
        cells = np.concatenate([[(0, 0, 0), *self.conditions()], covers // 2, -(-covers // 2)])
        return np.stack([cells.min(axis=0), cells.max(axis=0)])

    def check(self) -> None:
        """Refuse a piece that could never be placed, or that would break the solver's promises."""
        if fault := self._contradiction() or self._fault():
            raise StonewrightError(f'The piece "{self.name}" {fault}')

    def _marked_cells(self) -> list[tuple[Triple, Occupancy]]:
        states = Occupancy.FILLED, Occupancy.EMPTY, Occupancy.GROUND
        pairs = zip(self.marks, states, strict=False)
        return [(cell, state) for cells, state in pairs for cell in cells]

    def _contradiction(self) -> str | None:
        conditions = self.conditions()
        for cell, state in self._marked_cells():
            if conditions[cell] != state:
                both = f"{state.name} and {conditions[cell].name}".lower()
                return f"needs cell {cell} to be both {both}. Remove one of the two marks."
        level = max((z for _, _, z in self.marks.ground), default=-np.inf)
        for cell in (*self.marks.filled, *self.marks.empty):
            if cell[2] <= level:
                return f"needs cell {cell}, which is in the ground. Move its ground mark lower."
        return None

    def _fault(self) -> str | None:
        if not self.marks.filled:
            return "has no filled cell. Mark the cell that it belongs to."
        if not any(max(map(abs, cover)) <= 1 for cover in self.marks.covers):
            return "covers no part of its own cell. Mark a face, an edge or a corner of that cell."
        if not (isfinite(self.weight) and self.weight >= 0):
            return f"has the weight {self.weight}. Give it 0 or more."
        low, high = self.hull()
        if np.linalg.norm(high - low) > REACH:
            return f"has marks that lie more than {REACH} cells apart. Split it into two pieces."
        if not (np.abs(self.model.points) <= OVERHANG).all():
            return f"reaches more than {OVERHANG} cells from its own. Move or shrink its mesh."
        return None
