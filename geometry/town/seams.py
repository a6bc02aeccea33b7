"""Which of an artist's prism modules fail to meet a neighbor, in any turn or mirror image."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.mesh import Mesh
from ..kits.pieces import Gap
from ..kits.seams import Edges, left_open
from . import mapping
from .cases import ABOVE, BELOW, CASES, CLASSES, Case
from .compiled_kit import built_in_module
from .style import Style

# As the artist sees the reference prism, looking along +y.
SIDES = ("front side", "right side", "left side", "floor", "ceiling")
_FLOOR, _CEILING = 3, 4
_HEIGHT = 3


class _Border(NamedTuple):
    """One variant's edges on one face of a prism, in coordinates that both neighbors share."""

    module: Case
    variant: int
    side: int  # of the module as it was drawn
    edges: Edges
    axes: list[int]  # the module's own coordinate for each shared one
    is_changed: bool  # from the built-in module's

    def in_own_frame(self, lines: Floats, layer_height: float) -> Floats:
        points = lines.reshape(-1, 4)[:, np.argsort(self.axes)]
        points[:, _HEIGHT] += self.side == _CEILING
        return mapping.to_reference(points, layer_height).reshape(-1, 2, 3)


def find_gaps(style: Style, modules: Mapping[Case, Sequence[Mesh]]) -> list[Gap]:
    """One gap for each changed side that is open. Other classes have their built-in module."""
    neighbors: dict[tuple[Case, int, int], dict[str, None]] = defaultdict(dict)
    lines: dict[tuple[Case, int, int], Floats] = {}
    for near, far in _meetings(style, modules):
        for border in (border for border in near if border.is_changed):
            key = border.module, border.variant, border.side
            for other in far:
                if len(gap := left_open(border.edges, other.edges)):
                    neighbors[key][other.module.name] = None
                    lines.setdefault(key, border.in_own_frame(gap, style.measures.layer_height))
    return [
        Gap(key[0].name, key[1], SIDES[key[2]], list(neighbors[key]), lines[key])
        for key in sorted(lines, key=lambda key: (CLASSES.index(key[0]), *key[1:]))
    ]


def _meetings(
    style: Style,
    modules: Mapping[Case, Sequence[Mesh]],
) -> Iterator[tuple[list[_Border], list[_Border]]]:
    """Pairs of lists in which each border can come against each of the other list."""
    standard = {module: Edges.of(built_in_module(style, module)) for module in CLASSES}
    drawn = {module: [Edges.of(model) for model in models] for module, models in modules.items()}
    groups: dict[tuple[Hashable, bool], dict[Hashable, _Border]] = defaultdict(dict)
    for case in CASES:
        module = case.canonical()[0]
        for seam, way, side, axes in _faces(case):
            usual = _border_edges(standard[module], side, axes)
            for variant, all_edges in enumerate(drawn.get(module) or [standard[module]]):
                edges = _border_edges(all_edges, side, axes)
                is_changed = module in drawn and len(left_open(edges, usual)) > 0
                border = _Border(module, variant, side, edges, axes, is_changed)
                groups[seam, way][module, variant, *axes] = border
    for (seam, way), near in groups.items():
        yield list(near.values()), list(groups[seam, not way].values())


def _faces(case: Case) -> Iterator[tuple[Hashable, bool, int, list[int]]]:
    """For each face of a prism: what it must agree on, which way it looks, its side and axes."""
    order = case.canonical()[1]
    for side in range(3):
        ahead, behind = (side + 1) % 3, (side + 2) % 3
        # The prism across a side runs along it the other way.
        for way, (start, end) in ((True, (ahead, behind)), (False, (behind, ahead))):
            seam = case.water, case.columns[start], case.columns[end]
            yield seam, way, order[side], [order[side], order[start], order[end], _HEIGHT]
    for side, layer in ((_CEILING, ABOVE), (_FLOOR, BELOW))[: 1 if case.water else 2]:
        filled = "level", *(bool(column & layer) for column in case.columns)
        yield filled, side == _CEILING, side, [*order, _HEIGHT]


def _border_edges(edges: Edges, side: int, axes: list[int]) -> Edges:
    level = float(side == _CEILING)
    border = edges.in_plane(min(side, _HEIGHT), level)
    return border._replace(lines=border.lines[..., axes] - (0, 0, 0, level))
