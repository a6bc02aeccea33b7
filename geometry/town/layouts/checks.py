"""Judging a finished layout by its walk graph, so that the best of several can be kept."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...cells.table import CellKind, Cells
from ..cells import keys_of
from ..walks import WalkGraph
from .draft import Draft

# What each fault weighs, beside the share of the streets that is cut off.
_NO_GATE, _NO_WALL, _NO_SQUARE, _NO_WAY_UP = 0.6, 0.35, 0.3, 0.1


class Outcome(NamedTuple):
    faults: float
    cells: Cells  # with a garden for each street that is cut off
    cut_off: float  # the share of those streets
    has_wall: bool


def judge(draft: Draft, cells: Cells, graph: WalkGraph, *, wants_wall: bool) -> Outcome:
    keys = keys_of(*graph.cells.T)
    is_street = cells.kinds_at(keys) == CellKind.STREET
    is_joined = graph.parts == np.bincount(graph.parts[is_street], minlength=1).argmax()
    cut_off = np.setdiff1d(keys[is_street], keys[is_joined])
    reached = set(graph.cells[is_joined & (graph.kinds != CellKind.RAMPART), 0].tolist())
    walked = set(graph.cells[is_joined & (graph.kinds == CellKind.RAMPART), 0].tolist())

    faults = share = len(cut_off) / max(len(draft.streets), 1)
    faults += _NO_SQUARE * reached.isdisjoint(draft.forecourt)
    if draft.wall:
        faults += _NO_GATE * reached.isdisjoint(draft.wall)
        faults += _NO_WAY_UP * (1 - len(walked & draft.wall) / len(draft.wall)) ** 2
    else:
        faults += _NO_WALL * wants_wall
    kinds = np.where(np.isin(cells.keys, cut_off), CellKind.GARDEN, cells.kinds)
    return Outcome(faults, replace(cells, kinds=kinds), share, bool(draft.wall))
