"""The ways in which a house's pieces change: an edit, a reroll, a pin and a change of kit."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from ..cells.sorted_rows import find
from ..cells.table import Cells
from ..core.arrays import Ints
from ..core.errors import StonewrightError
from ..core.steps import Steps
from . import lattice
from .collapse import ANYWHERE, CollapseAttempt, DeadEndError
from .lattice import Occupancy
from .layout import PieceLayout, Placed
from .rules import ROTATIONS, PieceRules

ATTEMPTS = 8  # for kits whose larger pieces can leave a gap that nothing fills


class Solution(NamedTuple):
    layout: PieceLayout
    changed: Placed  # the pieces that came or went


class Solver:
    """A solver chooses pieces for `cells`. The same `seed` makes the same choices."""

    def __init__(self, rules: PieceRules, cells: Cells, seed: str) -> None:
        self._rules, self._cells, self._seed = rules, cells, seed

    def after_edit(self, old: PieceLayout, edited: Ints) -> Steps[Solution]:
        """The pieces after these cells were filled or emptied."""
        touched = (edited[:, None] + lattice.AROUND).ravel()
        sources = np.repeat(edited, len(lattice.AROUND))
        gaps = dict(zip(touched.tolist(), sources.tolist(), strict=True))
        near = self._near(old, edited)
        conflicts = self._rules.conflicts(self._cells, near)
        assets, owner = self._rules.covered(near)
        # A piece that still fits goes if it has nothing left to cover, or was only a last resort.
        on_surface = lattice.need_pieces(self._cells, assets)
        is_needed = np.isin(np.arange(len(conflicts)), owner[on_surface])
        is_last_resort = (self._rules.weights[near.poses] == 0) & ~near.pinned
        is_single = np.bincount(owner, minlength=len(conflicts)) == 1
        is_last_resort &= is_single & np.isin(self._rules.anchors(near), touched)
        broken = conflicts[owner] >= 0
        gaps.update(zip(assets[broken].tolist(), conflicts[owner][broken].tolist(), strict=True))
        return self._solve(old, near.take((conflicts >= 0) | is_last_resort | ~is_needed), gaps)

    def reroll(self, old: PieceLayout, piece: Placed) -> Steps[Solution]:
        """The layout with another piece in place of one, if any other fits."""
        gaps = dict.fromkeys(self._rules.covered(piece)[0].tolist(), int(piece.cells[0]))
        return self._solve(old, piece, gaps, avoided=int(piece.poses[0]) // ROTATIONS)

    def reroll_all(self, old: PieceLayout) -> Steps[Solution]:
        placed = self._rules.anchored(old)
        return self._solve(old, placed.take(~placed.pinned), self._everywhere())

    def from_other_kit(self, old: PieceLayout, old_names: Sequence[str]) -> Steps[Solution]:
        """Another kit's layout in this kit. Pieces stay that have a namesake here which fits."""
        numbers = {name: number for number, name in enumerate(self._rules.names)}
        renumbered = np.array([numbers.get(name, -1) for name in old_names], np.int64)
        cells, poses, pinned = old.placed()
        poses = renumbered[poses // ROTATIONS] * ROTATIONS + poses % ROTATIONS
        rows = np.flatnonzero(poses >= 0)
        placed = Placed(cells, poses, pinned).take(rows)
        placed = placed.take(self._rules.anchors(placed) == old.assets[rows])
        assets, owner = self._rules.covered(placed)
        places, found = find(old.assets, assets)
        same = found & (cells[places] == placed.cells[owner])
        same &= poses[places] == placed.poses[owner]
        stays = placed.pinned | (self._rules.weights[placed.poses] > 0)
        stays &= self._rules.conflicts(self._cells, placed) < 0
        stays[owner[~same]] = False
        kept = PieceLayout().edited(assets[:0], *self._rules.entries(placed.take(stays)))
        return self._solve(kept, Placed.of(), self._everywhere())

    def _everywhere(self) -> dict[int, int]:
        assets = np.unique(self._cells.keys[:, None] + lattice.AROUND)
        return dict.fromkeys(assets.tolist(), ANYWHERE)

    def _near(self, old: PieceLayout, edited: Ints) -> Placed:
        """Every piece that tests an edited cell or touches one, and perhaps others."""
        rules = self._rules
        if len(edited) * len(rules.dependents) > len(old.assets):
            return rules.anchored(old)
        touching = old.placed(old.rows_of((edited[:, None] + lattice.AROUND).ravel()))
        anchors = np.union1d(edited[:, None] + rules.dependents, rules.anchors(touching))
        return rules.anchored(old, old.rows_of(anchors))

    def _solve(
        self, old: PieceLayout, gone: Placed, gaps: dict[int, int], avoided: int | None = None
    ) -> Steps[Solution]:
        rules, keys = self._rules, np.array(list(gaps), np.int64)
        is_open = ~find(old.assets, keys)[1] | np.isin(keys, rules.covered(gone)[0])
        gaps = {gap: gaps[gap] for gap in keys[is_open].tolist()}
        for attempt in range(ATTEMPTS):
            random = Random(f"{self._seed} {attempt}")
            collapse = CollapseAttempt(rules, self._cells, old, random, avoided)
            collapse.evicted.update(zip(gone.cells.tolist(), gone.poses.tolist(), strict=True))
            try:
                yield from collapse.run(gaps)
                break
            except DeadEndError as dead_end:
                if dead_end.has_no_options or attempt == ATTEMPTS - 1:
                    message = _dead_end_message(self._cells, dead_end.gap, dead_end.has_no_options)
                    raise StonewrightError(message) from None
        removed, _ = rules.covered(Placed.of(collapse.evicted))
        layout = old.edited(removed, *rules.entries(Placed.of(collapse.placed)))
        return Solution(layout, Placed.of(collapse.evicted ^ set(collapse.placed)))


_SIDES = (("west", "", "east"), ("south", "", "north"), ("bottom", "", "top"))


def part_at(cells: Cells, gap: int, *, compass: bool = True) -> str:
    """What an asset cell is to the first filled cell that it touches, such as "top north edge"."""
    side = lattice.assets_of(gap) - lattice.assets_of(_around(cells, gap, Occupancy.FILLED)[0])
    words = [_SIDES[axis][side[axis] + 1] for axis in (2, 1, 0) if side[axis]]
    noun = ("face", "edge", "corner")[len(words) - 1]
    return " ".join([*(words if compass else words[:1] if side[2] else ["upright"]), noun])


def _around(cells: Cells, gap: int, state: Occupancy) -> Ints:
    around = np.unique(gap + lattice.TOUCHING[lattice.parities(np.array(gap))])
    return around[lattice.occupancy(cells, around) == state]


def _dead_end_message(cells: Cells, gap: int, has_no_options: bool) -> str:
    """A message that names the cell, the part of it, and the cells round that part."""
    filled, empty = (
        [str(tuple(cell)) for cell in lattice.cells_of(_around(cells, gap, state)).tolist()]
        for state in (Occupancy.FILLED, Occupancy.EMPTY)
    )
    part = part_at(cells, gap)
    trouble = "no piece for" if has_no_options else "no piece small enough for"
    return (
        f"The kit has {trouble} the {part} of cell {filled[0]}, with {', '.join(filled)} filled "
        f"and {', '.join(empty)} empty. Add a piece that covers just that {part.split()[-1]}."
    )
