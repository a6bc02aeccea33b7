"""A house's cells and chosen pieces, as they are stored on its root."""

import json
import secrets
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.wobble import Wobble
from ...geometry.house import lattice
from ...geometry.house.collapse import as_placed
from ...geometry.house.layout import PieceLayout, Placed
from ...geometry.house.rulebook import ROTATIONS, Rulebook
from ...geometry.house.solver import Solved, Solver
from ..store.roots import read_array, read_cells, write_array, write_cells

_NO_CELLS = np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class HouseState:
    rules: Rulebook
    cells: Cells
    layout: PieceLayout
    seed: int
    turn: int  # how often the solver has run, so that each run draws anew
    edition: str = field(
        default_factory=lambda: secrets.token_hex(8)
    )  # stands for all of the above
    # What differs from the state that this one was made from.
    changed: Placed = field(default_factory=lambda: as_placed([]))
    edited: Ints = field(default_factory=_NO_CELLS.copy)
    painted: Ints = field(default_factory=_NO_CELLS.copy)

    @property
    def solver(self) -> Solver:
        return Solver(self.rules, self.cells, f"{self.seed} {self.turn}")

    def after(self, solved: Solved) -> "HouseState":
        state = HouseState(self.rules, self.cells, solved.layout, self.seed, self.turn + 1)
        return replace(state, changed=solved.changed)


def read_state(settings: Any, rules: Rulebook) -> HouseState:
    """If the pieces were chosen from other rules, those that no longer fit are replaced."""
    layout = PieceLayout(
        *(read_array(settings, name).astype(np.int64) for name in ("assets", "pieces"))
    )
    cells, turn = read_cells(settings), settings["turn"]
    state = HouseState(rules, cells, layout, settings.seed, turn, settings["edition"])
    if settings["rules"] == rules.fingerprint:
        return state
    return state.after(state.solver.adopt(layout, json.loads(settings["piece_names"])))


def write_state(settings: Any, state: HouseState) -> None:
    write_cells(settings, state.cells)
    write_array(settings, "assets", state.layout.assets)
    write_array(settings, "pieces", state.layout.codes)
    settings["turn"], settings["edition"] = state.turn, state.edition
    settings["rules"], settings["piece_names"] = (
        state.rules.fingerprint,
        json.dumps(state.rules.names),
    )


def house_ground(settings: Any) -> Floats:
    """The (n, 2) local middles of the cells, and of the one at 0."""
    plan = lattice.cells_of(read_cells(settings).keys)[:, :2]
    return (np.vstack([(0, 0), plan]) + 0.5) * settings.cell_size


def house_copies(settings: Any, rules: Rulebook) -> Counter[str]:
    """How often the house would build each piece under other rules, with its variants."""
    poses = rules.anchored(read_state(settings, rules).layout).poses
    return Counter(rules.names[number].partition(" (")[0] for number in poses // ROTATIONS)


def read_wobble(settings: Any) -> Wobble:
    return Wobble(settings.wobble, settings.wobble_scale, settings.wobble_seed)
