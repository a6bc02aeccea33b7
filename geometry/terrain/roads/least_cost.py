"""The cheapest way over a grid of nodes, where each move and each turn has a cost."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.steps import Steps

_BATCH = 1500  # states that are expanded at once


class MoveCosts(NamedTuple):
    """A state is a node and the move that led to it. What is not allowed costs infinity."""

    strides: Ints  # (moves,) what each move adds to a node's index
    moves: Floats  # (nodes, moves) the cost of leaving a node by a move
    turns: Floats  # (moves, moves) the cost of the second move after the first


def cheapest_way(costs: MoveCosts, starts: Floats, ends: Floats) -> Steps[tuple[Ints, Ints] | None]:
    """The nodes of the cheapest way, and the move that led to each. None if there is no way.

    `starts` and `ends` are (nodes, moves): the cost of beginning in a state, and of ending in it.
    """
    count = len(costs.strides)
    totals, endings = starts.astype(np.float32).ravel(), ends.ravel()
    parents, is_waiting = np.full(len(totals), -1, np.int32), np.isfinite(totals)
    waiting, goals = np.flatnonzero(is_waiting), np.flatnonzero(np.isfinite(endings))
    done = 0
    while totals[waiting].min(initial=np.inf) < (totals[goals] + endings[goals]).min():
        yield min(done / len(totals), 1)
        last = min(_BATCH, len(waiting) - 1)
        is_next = totals[waiting] <= np.partition(totals[waiting], last)[last]
        states, waiting = waiting[is_next], waiting[~is_next]
        is_waiting[states], done = False, done + len(states)
        nodes, moves = np.divmod(states, count)
        offers = totals[states, None] + costs.turns[moves] + costs.moves[nodes]
        targets = (nodes[:, None] + costs.strides) * count + np.arange(count)
        is_better = offers < totals.take(targets, mode="clip")
        offers, targets = offers[is_better], targets[is_better]
        np.minimum.at(totals, targets, offers)
        is_best = offers == totals[targets]
        parents[targets[is_best]] = states[np.nonzero(is_better)[0][is_best]]
        new = np.unique(targets[~is_waiting[targets]])
        is_waiting[new], waiting = True, np.append(waiting, new)
    way = [goals[(totals[goals] + endings[goals]).argmin()]]
    if not np.isfinite(totals[way[0]]):
        return None
    while parents[way[-1]] >= 0:
        way.append(parents[way[-1]])
    return np.divmod(np.array(way[::-1]), count)
