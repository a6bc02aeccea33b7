"""Trees that are planted and erased with a brush, among those that grow by themselves."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.errors import StonewrightError
from ...core.hashing import hash01
from ..heightfield import Heightfield, flat_heightfield
from ..land import Land
from ..strokes import LandBrush, LandStroke
from .forest import MAX_TREES, Forest, ForestSite, TreeModel, regrounded, trees_at

_SPACING = 5.5  # meters between the plots, each of which has room for a tree
_MOST_PLOTS = 1000  # along a side
_STEEPEST = 1.2  # rise over run; more than a wild tree takes
_JITTER = 0.7  # of a plot
_CROWN = 0.3 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])  # where a wild tree takes up plots


class TreePlots:
    """Which trees the strokes so far have left. A second stroke over a plot adds no second tree."""

    def __init__(self, ground: Heightfield, wild: Forest) -> None:
        count = int(np.clip(ground.size / _SPACING, 1, _MOST_PLOTS))
        self._grid = flat_heightfield(ground.extent[::-1], ground.size, count)
        self._numbers = np.arange(self._grid.heights.size).reshape(self._grid.heights.shape)
        self._wild, self._is_standing = wild, np.ones(len(wild.models), bool)
        row, column, u, v = self._grid.locate(
            wild.positions[:, None, :2] + _CROWN * self._grid.cell
        )
        self._shaded = self._numbers[row + (v > 0.5), column + (u > 0.5)]  # (n, 4)
        self._wild_counts = np.bincount(self._shaded.ravel(), minlength=self._numbers.size)
        self._is_planted = np.zeros(self._numbers.size, bool)

    def forest(
        self, land: Land, planned: ForestSite, models: Sequence[TreeModel], seed: int
    ) -> Forest:
        """The wild trees that are left, and the planted ones, whose species suit `planned`."""
        plots = np.flatnonzero(self._is_planted)
        if len(plots) > MAX_TREES:
            raise StonewrightError(
                f"The strokes would plant {len(plots):,} trees, and the limit is {MAX_TREES:,}. "
                "Use a smaller radius or density, or clear the tree strokes."
            )
        planted = trees_at(self._places(plots), plots, planned, models, seed)
        planted = regrounded(planted, ForestSite(land, np.inf), models, _STEEPEST)
        wild = self._wild.take(self._is_standing)
        return Forest._make(map(np.concatenate, zip(wild, planted, strict=True)))

    def _places(self, plots: Ints) -> Floats:
        """The (n, 2) places of some plots' trees."""
        rows, columns = np.divmod(plots, len(self._grid.xs))
        jitter = np.column_stack([hash01(0, axis, plots) - 0.5 for axis in "xy"]) * _JITTER
        return (np.column_stack([columns, rows]) + jitter) * self._grid.cell - self._grid.half

    def apply(self, stroke: LandStroke) -> None:
        plots = self._numbers[stroke.window(self._grid, self._grid.cell.max())].ravel()
        plots = plots[stroke.covers(self._places(plots))]
        if stroke.brush is LandBrush.PLANT:
            is_chosen = hash01(0, "density", plots) < stroke.amount
            self._is_planted[plots[is_chosen & (self._wild_counts[plots] == 0)]] = True
        else:
            felled = self._is_standing & stroke.covers(self._wild.positions[:, :2])
            np.subtract.at(self._wild_counts, self._shaded[felled].ravel(), 1)
            self._is_planted[plots], self._is_standing[felled] = False, False
