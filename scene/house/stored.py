"""A house's cells and chosen pieces, as they are stored on its root."""

import secrets
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Floats, Ints
from ...geometry.house import lattice
from ...geometry.house.layout import PieceLayout, Placed
from ...geometry.house.rules import ROTATIONS, PieceRules
from ...geometry.house.solver import Solution, Solver
from ..store.root import RootSettings

_NO_CELLS = np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class HouseState:
    rules: PieceRules
    cells: Cells
    layout: PieceLayout
    seed: int
    solver_runs: int = 0  # so that each run draws anew
    revision: str = field(default_factory=lambda: secrets.token_hex(8))  # new for every state
    # What differs from the state that this one was made from.
    changed: Placed = field(default_factory=Placed.of)
    edited: Ints = field(default_factory=_NO_CELLS.copy)
    painted: Ints = field(default_factory=_NO_CELLS.copy)

    @property
    def solver(self) -> Solver:
        return Solver(self.rules, self.cells, f"{self.seed} {self.solver_runs}")

    def after(self, solution: Solution) -> "HouseState":
        state = HouseState(self.rules, self.cells, solution.layout, self.seed, self.solver_runs + 1)
        return replace(state, changed=solution.changed)


def read_state(settings: RootSettings, rules: PieceRules) -> HouseState:
    """The stored state. Pieces that came from other rules, and no longer fit, are replaced."""
    stored, cells = settings.house_pieces, settings.cell_table.read()
    layout = stored.read()
    state = HouseState(rules, cells, layout, settings.seed, stored.solver_runs, stored.revision)
    if stored.rules == rules.fingerprint:
        return state
    return state.after(state.solver.from_other_kit(layout, stored.names))


def write_state(settings: RootSettings, state: HouseState) -> None:
    settings.cell_table.write(state.cells)
    stored = settings.house_pieces
    stored.write(state.layout)
    # Quietly, or Blender would copy the root with all its arrays to evaluate it.
    stored.set_quietly(solver_runs=state.solver_runs, revision=state.revision)
    if stored.rules != state.rules.fingerprint:
        stored.rules, stored.names = state.rules.fingerprint, list(state.rules.names)


def ground_points(settings: RootSettings) -> Floats:
    """The (n, 2) local middles of the cells, and of the one at 0."""
    plan = lattice.cells_of(settings.cell_table.read().keys)[:, :2]
    return (np.vstack([(0, 0), plan]) + 0.5) * settings.cell_size


def count_copies(settings: RootSettings, rules: PieceRules) -> Counter[str]:
    """How often the house would build each piece under other rules, with its variants."""
    poses = rules.anchored(read_state(settings, rules).layout).poses
    return Counter(rules.names[number].partition(" (")[0] for number in poses // ROTATIONS)
