"""Filling gaps with pieces, most constrained gap first.

It ends, since every step covers a gap with a piece that is never taken away again. It cannot fail
while the kit has a one-cell piece for every gap, since nothing can be in the way of those. And it
stays local: a larger piece goes in, or is evicted, only if it lies wholly within reach of the edit.
"""

import heapq
from collections.abc import Mapping
from math import hypot
from random import Random
from typing import TypeAlias

import numpy as np

from ..cells.table import Cells
from ..core.steps import Steps, between
from . import lattice
from .layout import PieceLayout
from .pieces import REACH
from .rules import ROTATIONS, Fitting, Option, PieceRules

Place: TypeAlias = tuple[int, int]  # a cell's key and a pose
Gaps: TypeAlias = Mapping[int, int]  # for each asset cell, the edited cell that opened it

ANYWHERE = -1  # in place of an edited cell, when the whole house is being chosen
_GAPS_A_STEP = 2048
_LISTING = 0.25  # the share of the work that it takes to list the gaps' options


class DeadEndError(Exception):
    def __init__(self, gap: int, *, has_no_options: bool) -> None:
        self.gap = gap
        self.has_no_options = has_no_options  # no piece fits there, whatever else is chosen


class CollapseAttempt:
    """One try at some gaps. The old layout is only read; changes go to `placed` and `evicted`."""

    def __init__(
        self, rules: PieceRules, cells: Cells, old: PieceLayout, random: Random, avoided: int | None
    ) -> None:
        self._rules, self._cells, self._old, self._random = rules, cells, old, random
        self._avoided = avoided  # a piece to take only if there is no other
        self._taken: set[int] = set()
        self._blocked: set[int] = set()  # footprints
        self._freed: dict[int, int] = {}
        self.placed: list[Place] = []
        self.evicted: set[Place] = set()

    def run(self, gaps: Gaps) -> Steps[None]:
        yield from self._fill(gaps, may_evict=True)
        yield from between(1, 1, self._fill(self._freed, may_evict=False))

    def _fill(self, gaps: Gaps, *, may_evict: bool) -> Steps[None]:
        keys = np.array([gap for gap in gaps if gap not in self._taken], np.int64)
        keys = keys[np.argsort(lattice.parities(keys), kind="stable")]  # a seed's draws follow this
        options: dict[int, Fitting] = {}
        for start in range(0, len(keys), _GAPS_A_STEP):
            some = keys[start : start + _GAPS_A_STEP]
            options |= self._rules.options(
                self._cells, some[lattice.need_pieces(self._cells, some)]
            )
            yield _LISTING * start / len(keys)
        counts = {gap: len(fitting.options) for gap, fitting in options.items()}
        queue = [(count, self._random.random(), gap) for gap, count in counts.items()]
        heapq.heapify(queue)
        while queue:
            gap = heapq.heappop(queue)[2]
            if gap in self._taken:
                continue
            option = self._choose(gap, options[gap].options, gaps[gap], may_evict)
            self.placed.append((gap + option.cell, option.pose))
            covered = [gap + step for step in option.covers]
            self._taken.update(covered)
            for other in self._narrow(covered, options, counts):
                heapq.heappush(queue, (counts[other], self._random.random(), other))
            if not len(self.placed) % _GAPS_A_STEP:
                yield _LISTING + (1 - _LISTING) * min(len(self._taken) / len(options), 1)

    def _narrow(
        self, covered: list[int], options: dict[int, Fitting], counts: dict[int, int]
    ) -> list[int]:
        """Strike out larger pieces that would overlap a new one. Gives the gaps that lose any."""
        narrowed = set()
        for asset in filter(options.__contains__, covered):
            for footprint, covers, count in options[asset].larger:
                if asset + footprint not in self._blocked:
                    self._blocked.add(asset + footprint)
                    for step in covers:
                        if (other := asset + step) in counts:
                            counts[other] -= count
                            narrowed.add(other)
        return sorted(narrowed - self._taken)

    def _choose(self, gap: int, fitting: list[Option], source: int, may_evict: bool) -> Option:
        open_ = [each for each in fitting if gap + each.footprint not in self._blocked]
        while open_:
            option = self._draw(open_)
            if len(option.covers) == 1 or self._make_room(gap, option, source, may_evict):
                return option
            open_.remove(option)
        raise DeadEndError(gap, has_no_options=not fitting)

    def _draw(self, options: list[Option]) -> Option:
        weighted = [option for option in options if option.weight]
        if self._avoided is not None:
            others = [each for each in weighted if each.pose // ROTATIONS != self._avoided]
            weighted = others or weighted
        if len(weighted) < 2:
            return (weighted or options)[0]
        return self._random.choices(weighted, [option.weight for option in weighted])[0]

    def _make_room(self, gap: int, option: Option, source: int, may_evict: bool) -> bool:
        """Evict what is in the way of a larger piece, if all of it may go."""
        covered = [gap + step for step in option.covers]
        if not self._taken.isdisjoint(covered):
            return False
        in_the_way = self._old_pieces(covered)
        if in_the_way and (not may_evict or any(in_the_way.values())):
            return False
        if not self._in_reach([(gap + option.cell, option.pose), *in_the_way], source):
            return False
        for cell, pose in in_the_way:
            self.evicted.add((cell, pose))
            self._freed.update((cell + step, source) for step in self._rules.cover_lists[pose])
        return True

    def _old_pieces(self, assets: list[int]) -> dict[Place, bool]:
        """The old pieces that still cover any of the asset cells, and whether each is pinned."""
        pieces = filter(None, map(self._old.piece_at, assets))
        return {(cell, pose): pin for cell, pose, pin in pieces if (cell, pose) not in self.evicted}

    def _in_reach(self, places: list[Place], source: int) -> bool:
        if source == ANYWHERE:
            return True
        origin = lattice.cell_of(source)
        for cell, pose in places:
            axes = zip(lattice.cell_of(cell), origin, self._rules.hull_lists[pose], strict=True)
            farthest = (max(start - at - low, at + high - start) for at, start, (low, high) in axes)
            if hypot(*farthest) > REACH:
                return False
        return True
