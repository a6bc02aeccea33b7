"""A kit made ready for building: every turn and mirror image of its modules, in libraries."""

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
from . import mapping
from .cases import ABOVE, BELOW, CASES, CLASSES, SOFT_SHARE, Case, is_mirror
from .measures import MeasuredCase
from .style import Style

NONE = -1

# A prism's paints: the walls of its three lower and three upper cells, then the lower cells' tops.
# Trim can take those. A module also has the tops' paints for its center, nearest to each corner.
LOWER_WALLS, UPPER_WALLS, TOPS, PRISM_PAINTS = 0, 3, 6, 9
CENTERS = PRISM_PAINTS

_PANEL_TOLERANCE = 1e-4


class Variant(NamedTuple):
    """One way to build a case or a prop. A module's points are barycentric, with a height."""

    model: Mesh
    weight: float = 1.0


class WeightedVariants:
    """Weighted variants for numbered things, stored end to end."""

    def __init__(self, weights: Sequence[Sequence[float]]) -> None:
        self._ends = np.concatenate(
            [index + np.cumsum(group) / np.sum(group) for index, group in enumerate(weights)]
        )
        self._last = np.cumsum([len(group) for group in weights]) - 1
        self.has_variants = len(self._ends) > len(weights)  # if not, each thing is its own variant

    def checksum(self) -> int:
        return zlib.crc32(self._ends.tobytes())

    def pick(self, things: Ints, draws: Floats) -> Ints:
        """A variant of each thing, for its draw in [0, 1)."""
        return np.minimum(np.searchsorted(self._ends, things + draws, "right"), self._last[things])


class CompiledTownKit:
    """A style's modules, trims and props, with an artist's variants in place of some."""

    def __init__(
        self,
        style: Style,
        modules: Mapping[Case, Sequence[Variant]] | None = None,
        props: Mapping[str, Sequence[Variant]] | None = None,
    ) -> None:
        self.style = style
        by_class = {
            case: (modules or {}).get(case) or [Variant(built_in_module(style, case))]
            for case in CLASSES
        }
        by_case = {style.measures.of(case): by_class[case.canonical()[0]] for case in CASES}
        placed = [(case, _turned(each.model, case)) for case in by_case for each in by_case[case]]
        self.module_choices = WeightedVariants(
            [[v.weight for v in each] for each in by_case.values()]
        )
        self.is_built_in = np.array([not (modules or {}).get(c.canonical()[0]) for c, _ in placed])
        self.case_of_module = np.array([case.index for case, _ in placed])

        # This library holds the modules and then the trims, all as rows of weights.
        trims, trim_numbers = _trims(style)
        weighted = [model.at(mapping.weights(model.points, case)) for case, model in placed]
        self.pieces = MeshLibrary([*weighted, *trims])
        self.trims = np.where(
            trim_numbers == NONE, NONE, trim_numbers + len(placed)
        )  # (cases, trims)
        self.bare_modules = MeshLibrary([model for _, model in placed])
        # (pieces, 2 layers, 2 corners): the edge along which a window can be cut, or NONE.
        panels = [[_panel(model, case, layer) for layer in (0, 1)] for case, model in placed]
        self.panels = np.array(panels + [[(NONE, NONE)] * 2] * len(trims))
        self.has_foam = np.array([(m.paints() == palette.FOAM).any() for m in (*weighted, *trims)])
        self.always_grassy = np.array(
            [(m.grassy & (m.paints() != palette.PAVING)).any() for _, m in placed]
        )

        by_name = [
            (props or {}).get(name) or [Variant(built_in_prop(style, name))]
            for name in style.props.names
        ]
        by_name.append([Variant(Sketch().model())])  # so that a style may have no props
        self.prop_choices = WeightedVariants([[v.weight for v in variants] for variants in by_name])
        prop_models = [_tinted_prop(v.model) for variants in by_name for v in variants]
        self.props = MeshLibrary(prop_models)
        self.variant_counts = np.array([len(variants) for variants in by_name])
        self.first_models = starts_of(self.variant_counts)
        self.prop_boxes = np.array([_box(each.points) for each in prop_models])  # (models, 2, 3)
        # What chunks share: the props, and then the faces of the trims, which have few forms.
        forms, form_of_trim = _forms(trims)
        self.shared = MeshLibrary([*prop_models, *forms])
        self.shared_of_piece = np.append(
            np.full(len(placed), NONE), form_of_trim + len(prop_models)
        )
        parts = self.pieces, self.props, self.module_choices, self.prop_choices
        self.fingerprint = "-".join(f"{part.checksum():x}" for part in parts)

    def model_of(self, prop: int, variant: int) -> int:
        """The model of a prop's variant. A number past its last variant goes round again."""
        return int(self.first_models[prop] + variant % self.variant_counts[prop])


@cache
def built_in_kit(style: Style) -> CompiledTownKit:
    return CompiledTownKit(style)


@cache
def built_in_module(style: Style, case: Case) -> Mesh:
    return style.module(style.measures.of(case))


@cache
def built_in_prop(style: Style, name: str) -> Mesh:
    return style.props.by_name[name].model()


def _turned(model: Mesh, case: MeasuredCase) -> Mesh:
    """The module of a case's class, turned or mirrored to fit, and told whose colors it takes."""
    order = case.canonical()[1]
    model = model.at(model.points[:, [*order, 3]])
    if is_mirror(order):
        model = model.flipped()
    return _tinted(model, case, model.points, CENTERS)


def _tinted(model: Mesh, case: MeasuredCase, points: Floats, center: int = TOPS) -> Mesh:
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
    is_top = ((paints == palette.ROOF) | (paints == palette.PAVING)) & (columns == BELOW).any()
    in_center = np.maximum.reduceat(at_corners[:, :3].max(axis=1), starts) < 0.5 + _PANEL_TOLERANCE
    tops = np.where(in_center, center, TOPS) + nearest(columns == BELOW)
    is_wall = (paints == palette.WALL) | (paints == palette.STONE) & case.water & ~is_upper
    return model.with_values(tints=np.where(is_wall, walls, np.where(is_top, tops, UNTINTED)))


def _tinted_prop(model: Mesh) -> Mesh:
    matches = model.paints()[:, None] == palette.TINTS
    tints = np.where(matches.any(axis=1), matches.argmax(axis=1), UNTINTED)
    return model.at(model.points.astype(np.float32)).with_values(tints=tints)


def _box(points: Floats) -> Floats:
    return np.array([points.min(axis=0), points.max(axis=0)]) if len(points) else np.zeros((2, 3))


def _forms(models: Sequence[Mesh]) -> tuple[list[Mesh], Ints]:
    """The distinct models once all their points are at the origin, and which each of them is."""
    collapsed = [each.at(np.zeros((len(each.points), 3), np.float32)) for each in models]
    checksums = [each.checksum() for each in collapsed]
    _, firsts, numbers = np.unique(checksums, return_index=True, return_inverse=True)
    return [collapsed[first] for first in firsts], numbers


def _panel(model: Mesh, case: MeasuredCase, layer: int) -> tuple[int, int]:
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
def _trims(style: Style) -> tuple[list[Mesh], Ints]:
    """Every trim for every case that has it, and the (cases, trims) table of their numbers."""
    models: list[Mesh] = []
    numbers = np.full((len(CASES), len(style.trims)), NONE)
    for case in map(style.measures.of, CASES):
        for column, draw in enumerate(style.trims.values()):
            sketch = Sketch(width=mapping.HEIGHT + 1)
            draw(sketch, case)
            if sketch:
                model = sketch.model()
                rows = model.points.astype(np.float32)
                numbers[case.index, column] = len(models)
                models.append(_tinted(model, case, mapping.unmoved(rows)).at(rows))
    return models, numbers
