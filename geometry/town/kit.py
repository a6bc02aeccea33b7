"""A town's modules and props as the pieces of a kit, and the way back to a compiled kit."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Floats
from ..core.mesh import Mesh
from ..kits.pieces import Designs, Gap, KitPiece, wire_dot, wire_loop
from . import mapping
from .builder import TownBuilder
from .cases import ABOVE, BELOW, CASES, CLASSES, CORNERS, Case
from .compiled_kit import CompiledTownKit, Variant, built_in_kit, built_in_module, built_in_prop
from .grid_cache import GridCache
from .options import TownOptions
from .seams import find_gaps
from .style import Style

_MODULES = {case.name: case for case in CLASSES if case.has_surface}
_STAND = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * 0.3
_ARROW = np.array([(-0.07, 0.3, 0), (0.07, 0.3, 0), (0, 0.38, 0)])


@cache
def town_pieces(style: Style) -> dict[str, KitPiece]:
    pieces = [*(_module_piece(style, case) for case in _MODULES.values()), *_prop_pieces(style)]
    return {piece.name: piece for piece in pieces}


def compile_town_kit(style: Style, designs: Designs) -> CompiledTownKit:
    """A style's kit with these designs in it. Names that it does not know are left out."""
    if not designs:
        return built_in_kit(style)
    props = {
        name: [Variant(one.model or built_in_prop(style, name), one.weight) for one in variants]
        for name, variants in designs.items()
        if name in style.props.by_name
    }
    return CompiledTownKit(style, _modules(style, designs), props)


def town_gaps(style: Style, designs: Designs) -> list[Gap]:
    modules = _modules(style, designs)
    return find_gaps(style, {case: [each.model for each in modules[case]] for case in modules})


def town_copies(style: Style, grid_cache: GridCache, cells: Cells) -> Counter[str]:
    """About how many times a town builds each piece."""
    prisms, props = TownBuilder(grid_cache, cells, built_in_kit(style), TownOptions()).plan()
    copies = Counter(style.props.names[prop] for prop in props.prop.tolist())
    # The built-in kit has one module for each case, in their order.
    for index, count in Counter(prisms.pieces[:, 0].tolist()).items():
        copies[CASES[index].canonical()[0].name] += count
    return copies


def _modules(style: Style, designs: Designs) -> dict[Case, list[Variant]]:
    return {
        case: [Variant(_barycentric(style, one.model, case), one.weight) for one in designs[name]]
        for name, case in _MODULES.items()
        if name in designs
    }


def _barycentric(style: Style, model: Mesh | None, case: Case) -> Mesh:
    if model is None:
        return built_in_module(style, case)
    return model.at(mapping.from_reference(model.points, style.measures.layer_height))


def _module_piece(style: Style, case: Case) -> KitPiece:
    model, height = built_in_module(style, case), style.measures.layer_height
    group = "Modules at the water" if case.water else "Modules on land"
    drawn = model.at(mapping.to_reference(model.points, height))
    return KitPiece(case.name, True, group, drawn, _prism(case, height))


def _prism(case: Case, layer_height: float) -> Floats:
    """The reference prism, with a dot on each filled corner."""
    floor, ceiling = (
        mapping.to_reference(np.column_stack([CORNERS, np.full(3, height)]), layer_height)
        for height in (0, 1)
    )
    dots = [
        wire_dot(corners[corner])
        for corners, layer in ((floor, BELOW), (ceiling, ABOVE))
        for corner, column in enumerate(case.columns)
        if column & layer
    ]
    uprights = np.stack([floor, ceiling], axis=1)
    return np.concatenate([wire_loop(floor), wire_loop(ceiling), uprights, *dots])


def _prop_pieces(style: Style) -> Iterator[KitPiece]:
    """The props, each on a square whose arrow points the way that it faces."""
    wires = np.concatenate([wire_loop(_STAND), wire_loop(_ARROW)])
    for group, names in style.props.groups.items():
        for name in names:
            yield KitPiece(name, False, group, built_in_prop(style, name), wires, np.pi)
