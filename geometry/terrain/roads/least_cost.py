"""The cheapest way over a grid of nodes, where each move and each turn has a cost."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.steps import Steps
from .climbing import Climbing

_BATCH = 1500  # states that are expanded at once
_TRAIL = [*range(8), *range(8, 60, 2)]  # moves back, from which a way keeps its distance


class MoveCosts(NamedTuple):
    """A state is a node and the move that led to it. What is not allowed costs infinity."""

    strides: Ints  # (moves,) what each move adds to a node's index
    moves: Floats  # (nodes, moves) the cost of leaving a node by a move
    turns: Floats  # (moves, moves) the cost of the second move after the first
    climbing: Climbing


class WayEnds(NamedTuple):
    """Where a way may begin, or where it may end."""

    costs: Floats  # (nodes, moves) of doing so in each state
    heights: Floats  # (nodes,) that it is to have there


def cheapest_way(
    costs: MoveCosts, starts: WayEnds, ends: WayEnds
) -> Steps[tuple[Ints, Ints] | None]:
    """The nodes of the cheapest way, and the move that led to each. None if there is no way.

    A state keeps only the height of the cheapest way to it, so on hills the best may be missed.
    """
    count = len(costs.strides)
    totals, endings = starts.costs.astype(np.float32).ravel(), ends.costs.ravel()
    heights = starts.heights.astype(np.float32).repeat(count)
    parents, is_waiting = np.full(len(totals), -1, np.int32), np.isfinite(totals)
    waiting, goals = np.flatnonzero(is_waiting), np.flatnonzero(np.isfinite(endings))
    done, best, way = 0, np.inf, []
    while True:
        misses = costs.climbing.miss_cost(heights[goals] - ends.heights[goals // count])
        # The way is traced at once, since a cheaper one to its end may come at a worse height.
        if (wholes := totals[goals] + endings[goals] + misses).min() < best:
            best, way = wholes.min(), [goals[wholes.argmin()]]
            while parents[way[-1]] >= 0:
                way.append(parents[way[-1]])
        if totals[waiting].min(initial=np.inf) >= best:
            return np.divmod(np.array(way[::-1]), count) if way else None
        yield min(done / len(totals), 1)
        last = min(_BATCH, len(waiting) - 1)
        is_next = totals[waiting] <= np.partition(totals[waiting], last)[last]
        states, waiting = waiting[is_next], waiting[~is_next]
        is_waiting[states], done = False, done + len(states)
        nodes, moves = np.divmod(states, count)
        reached = nodes[:, None] + costs.strides
        levels, extras = costs.climbing.moved(heights[states], nodes, reached)
        trail = _trail(states, parents)
        extras += costs.climbing.crowding_cost(trail // count, heights[trail])[:, None]
        offers = totals[states, None] + costs.turns[moves] + costs.moves[nodes] + extras
        targets = reached * count + np.arange(count)
        is_better = offers < totals.take(targets, mode="clip")
        offers, targets = offers[is_better], targets[is_better]
        np.minimum.at(totals, targets, offers)
        is_best = offers == totals[targets]
        parents[targets[is_best]] = states[np.nonzero(is_better)[0][is_best]]
        heights[targets[is_best]] = levels[is_better][is_best]
        new = np.unique(targets[~is_waiting[targets]])
        is_waiting[new], waiting = True, np.append(waiting, new)


def _trail(states: Ints, parents: Ints) -> Ints:
    """The (n, k) states that led to (k,) states, from those back. A way's first is repeated."""
    trail = [states]
    for _ in range(_TRAIL[-1]):
        trail.append(np.where((before := parents[trail[-1]]) < 0, trail[-1], before))
    return np.array(trail)[_TRAIL]
