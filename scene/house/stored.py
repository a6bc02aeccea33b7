"""A house's cells and chosen pieces, as they are stored on its root."""

import secrets
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.steps import Steps, finish
from ...geometry.house import lattice
from ...geometry.house.layout import PieceLayout, Placed
from ...geometry.house.rules import ROTATIONS, PieceRules
from ...geometry.house.solver import Solution, Solver
from ..store.cache import Cache
from ..store.root import RootSettings

_NO_CELLS = np.zeros(0, np.int64)
_refitted: Cache["HouseState"] = Cache(2)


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

    def after(self, solving: Steps[Solution]) -> Steps["HouseState"]:
        """The state with the pieces that a run of its solver chooses."""
        layout, changed = yield from solving
        runs = self.solver_runs + 1
        return HouseState(self.rules, self.cells, layout, self.seed, runs, changed=changed)

    def with_cells(self, cells: Cells, filled: Ints, emptied: Ints) -> Steps["HouseState"]:
        """The state with cells in which some keys were filled or painted, and others emptied."""
        if not len(filled) and not len(emptied):
            return self
        is_painted = self.cells.has(filled)
        edited = np.union1d(filled[~is_painted], emptied)
        state = HouseState(self.rules, cells, self.layout, self.seed, self.solver_runs)
        if len(edited):
            state = yield from state.after(state.solver.after_edit(self.layout, edited))
        return replace(state, edited=edited, painted=filled[is_painted])

    def compared_with(self, other: "HouseState") -> "HouseState":
        """The state, with what differs from any other that has the same rules."""
        edited = np.setxor1d(self.cells.keys, other.cells.keys, assume_unique=True)
        painted = np.setdiff1d(self.cells.unlike(other.cells).keys, edited)
        return replace(
            self, changed=self.layout.unshared(other.layout), edited=edited, painted=painted
        )


def read_state(settings: RootSettings, rules: PieceRules) -> HouseState:
    """The stored state. If it was made with another kit, its pieces are fitted to this one."""
    return finish(state_steps(settings, rules))


def state_steps(settings: RootSettings, rules: PieceRules) -> Steps[HouseState]:
    stored, cells = settings.house_pieces, settings.cell_table.read()
    layout = stored.read()
    state = HouseState(rules, cells, layout, settings.seed, stored.solver_runs, stored.revision)
    if stored.rules == rules.fingerprint:
        return state
    # The panel and the Build tool ask at every redraw, until an edit stores the answer.
    key = layout, cells.checksum(), rules, state.seed, state.solver_runs
    if (refitted := _refitted.pop(key)) is None:
        refitted = yield from state.after(state.solver.from_other_kit(layout, stored.names))
    _refitted.put(key, refitted)
    return refitted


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
