"""A kit made ready for building: every turn and mirror image of its modules, on shelves."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..core import palette
from ..core.arrays import Floats, Ints, starts_of
from ..core.instancing import MeshLibrary
from ..core.mesh import UNTINTED, Mesh
from ..core.sketch import Sketch
from ..styles.harbor.props import PROP_NAMES, make_prop
from ..styles.harbor.trims import TRIMS
from . import mapping
from .cases import ABOVE, BELOW, CASES, CLASSES, SOFT_SHARE, Case, is_mirror
from .modules import make_module

NONE = -1

# A prism's paints: the walls of its three lower and three upper cells, then the lower cells' tops.
LOWER_WALLS, UPPER_WALLS, TOPS = 0, 3, 6
# A prop's paints: faces in these are repainted for the cell that it belongs to.
PROP_TINTS = (palette.WALL, palette.ROOF, palette.ACCENT, palette.CLOTH)

_PANEL_TOLERANCE = 1e-4


class Variant(NamedTuple):
    """One way to build a case or a prop. A module's points are barycentric, with a height."""

    model: Mesh
    weight: float = 1.0


class Choices:
    """Weighted variants for numbered things, stored end to end."""

    def __init__(self, weights: Sequence[Sequence[float]]) -> None:
        self._ends = np.concatenate(
            [index + np.cumsum(group) / np.sum(group) for index, group in enumerate(weights)]
        )
        self._last = np.cumsum([len(group) for group in weights]) - 1

    def checksum(self) -> int:
        return zlib.crc32(self._ends.tobytes())

    def pick(self, things: Ints, draws: Floats) -> Ints:
        return np.minimum(np.searchsorted(self._ends, things + draws, "right"), self._last[things])


class CompiledTownKit:
    """The built-in kit, with an artist's variants for whichever cases and props they have."""

    def __init__(
        self,
        modules: Mapping[Case, Sequence[Variant]] | None = None,
        props: Mapping[str, Sequence[Variant]] | None = None,
    ) -> None:
        by_class = {case: (modules or {}).get(case) or [built_in_module(case)] for case in CLASSES}
        by_case = [by_class[case.canonical()[0]] for case in CASES]
        placed = [
            (case, _turned(variant.model, case))
            for case, variants in zip(CASES, by_case, strict=True)
            for variant in variants
        ]
        self.module_choices = Choices([[v.weight for v in variants] for variants in by_case])
        # The shelf holds the modules and then the trims, all as rows of weights.
        trims, trim_numbers = _trims()
        self.trims = np.where(trim_numbers == NONE, NONE, trim_numbers + len(placed))
        weighted = [model.at(mapping.weights(model.points, case)) for case, model in placed]
        self.pieces = MeshLibrary([*weighted, *trims])
        self.bare_modules = MeshLibrary([model for _, model in placed])
        panels = [[_panel(model, case, layer) for layer in (0, 1)] for case, model in placed]
        self.panels = np.array(panels + [[(NONE, NONE)] * 2] * len(trims))
        # Whether a module grows grass even outside a garden.
        self.wild = np.array([(m.grassy & (m.paints() != palette.PAVING)).any() for _, m in placed])

        by_name = [(props or {}).get(name) or [built_in_prop(name)] for name in PROP_NAMES]
        self.prop_choices = Choices([[v.weight for v in variants] for variants in by_name])
        self.props = MeshLibrary([_tinted_prop(v.model) for variants in by_name for v in variants])
        parts = self.pieces, self.props, self.module_choices, self.prop_choices
        self.fingerprint = "-".join(f"{part.checksum():x}" for part in parts)


@cache
def built_in() -> CompiledTownKit:
    return CompiledTownKit()


@cache
def built_in_module(case: Case) -> Variant:
    return Variant(make_module(case))


@cache
def built_in_prop(name: str) -> Variant:
    return Variant(make_prop(name))


def _turned(model: Mesh, case: Case) -> Mesh:
    """The module of a case's class, turned or mirrored to fit, and told whose colors it takes."""
    order = case.canonical()[1]
    model = model.at(model.points[:, [*order, 3]])
    if is_mirror(order):
        model = model.flipped()
    return _tinted(model, case, model.points)


def _tinted(model: Mesh, case: Case, points: Floats) -> Mesh:
    """Walls take the color of the nearest filled corner, and tops that of the nearest open one."""
    if len(model.sizes) == 0:
        return model
    starts, at_corners = starts_of(model.sizes), points[model.corners]
    centers = (
        np.minimum.reduceat(at_corners, starts) + np.maximum.reduceat(at_corners, starts)
    ) / 2
    columns = np.array(case.columns)

    def nearest(corners: np.ndarray) -> Ints:
        return np.where(corners, centers[:, :3], -np.inf).argmax(axis=1)

    lower, upper = columns & BELOW != 0, columns & ABOVE != 0
    is_upper = (centers[:, 3] > case.floor) & upper.any() | ~lower.any()
    walls = np.where(is_upper, UPPER_WALLS + nearest(upper), LOWER_WALLS + nearest(lower))
    paints = model.paints()
    is_top = np.isin(paints, (palette.ROOF, palette.PAVING)) & (columns == BELOW).any()
    tints = np.where(is_top, TOPS + nearest(columns == BELOW), UNTINTED)
    return model.with_values(tints=np.where(paints == palette.WALL, walls, tints))


def _tinted_prop(model: Mesh) -> Mesh:
    matches = model.paints()[:, None] == PROP_TINTS
    tints = np.where(matches.any(axis=1), matches.argmax(axis=1), UNTINTED)
    return model.at(model.points.astype(np.float32)).with_values(tints=tints)


def _panel(model: Mesh, case: Case, layer: int) -> tuple[int, int]:
    """The two corners of the edge along which a window can be cut into a module, if it has one.

    That is an edge in the prism's floor or ceiling that spans the middle of a one-cell wall.
    """
    for wall in case.walls():
        if not (wall.convex and wall.layers & (BELOW, ABOVE)[layer]) or len(model.sizes) == 0:
            continue
        following = model.next_corners()
        starts = model.points[model.corners]
        ends = starts[following]
        centered = np.abs((starts + ends) / 2 - (*wall.at(0.5), layer)).max(axis=1)
        on_wall = np.abs(starts[:, [wall.corner, 3]] - (0.5, layer)).max(axis=1)
        wide = np.abs(starts - ends).max(axis=1) > 0.5 - SOFT_SHARE - _PANEL_TOLERANCE
        for corner in np.flatnonzero((np.maximum(centered, on_wall) < _PANEL_TOLERANCE) & wide):
            return int(corner), int(following[corner])
    return NONE, NONE


@cache
def _trims() -> tuple[list[Mesh], Ints]:
    """Every trim for every case that has it, and the (cases, trims) table of their numbers."""
    models: list[Mesh] = []
    numbers = np.full((len(CASES), len(TRIMS)), NONE)
    for case in CASES:
        for column, draw in enumerate(TRIMS.values()):
            sketch = Sketch(width=mapping.HEIGHT + 1)
            draw(sketch, case)
            if sketch:
                model = sketch.model()
                rows = model.points.astype(np.float32)
                numbers[case.index, column] = len(models)
                models.append(_tinted(model, case, mapping.unmoved(rows)).at(rows))
    return models, numbers
