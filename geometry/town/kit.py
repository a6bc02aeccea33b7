"""A town's modules and props as the pieces of a kit, and the way back to a catalogue."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Floats
from ..kits.pieces import Design, Designs, Gap, KitPiece, wire_dot, wire_loop
from ..styles.harbor.props import PROP_NAMES, PROPS
from . import mapping
from .builder import GridCache, TownBuilder
from .cases import ABOVE, BELOW, CASES, CLASSES, CORNERS, Case
from .compiled_kit import CompiledTownKit, Variant, built_in, built_in_module, built_in_prop
from .seams import find_gaps
from .style import Style

_MODULES = {case.name: case for case in CLASSES if case.has_surface}
_GROUPS_BY_FIRST_PROP = {
    "window": "Props on walls",
    "chimney": "Props on roofs",
    "stairs": "Props in the streets",
    "tree": "Plants",
}
_STAND = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * 0.3
_ARROW = np.array([(-0.07, 0.3, 0), (0.07, 0.3, 0), (0, 0.38, 0)])


@cache
def town_pieces() -> dict[str, KitPiece]:
    pieces = [*map(_module_piece, _MODULES.values()), *_prop_pieces()]
    return {piece.name: piece for piece in pieces}


def town_catalogue(designs: Designs) -> CompiledTownKit:
    """The built-in kit with these designs in it. Names that it does not know are left out."""
    if not designs:
        return built_in()
    props = {
        name: [Variant(one.model or built_in_prop(name).model, one.weight) for one in variants]
        for name, variants in designs.items()
        if name in PROPS
    }
    return CompiledTownKit(_modules(designs), props)


def town_gaps(designs: Designs) -> list[Gap]:
    modules = _modules(designs)
    return find_gaps({case: [variant.model for variant in modules[case]] for case in modules})


def town_copies(land: GridCache, cells: Cells) -> Counter[str]:
    """About how many times a town builds each piece."""
    builder, copies = TownBuilder(land, cells, Style(), built_in()), Counter[str]()
    for prisms, props in builder.plans(builder.plots_in_use()):
        # The built-in catalogue has one module for each case, in their order.
        for index, count in Counter(prisms.pieces[:, 0].tolist()).items():
            copies[CASES[index].canonical()[0].name] += count
        copies.update(PROP_NAMES[kind] for kind in props.kind.tolist())
    return copies


def _modules(designs: Designs) -> dict[Case, list[Variant]]:
    return {
        case: [_barycentric(design, case) for design in designs[name]]
        for name, case in _MODULES.items()
        if name in designs
    }


def _barycentric(design: Design, case: Case) -> Variant:
    if design.model is None:
        return Variant(built_in_module(case).model, design.weight)
    return Variant(design.model.at(mapping.from_reference(design.model.points)), design.weight)


def _module_piece(case: Case) -> KitPiece:
    model = built_in_module(case).model
    group = "Modules at the water" if case.water else "Modules on land"
    return KitPiece(
        case.name, True, group, model.at(mapping.to_reference(model.points)), _prism(case)
    )


def _prism(case: Case) -> Floats:
    """The reference prism, with a dot on each filled corner."""
    floor, ceiling = (
        mapping.to_reference(np.column_stack([CORNERS, np.full(3, height)])) for height in (0, 1)
    )
    dots = [
        wire_dot(corners[corner])
        for corners, layer in ((floor, BELOW), (ceiling, ABOVE))
        for corner, column in enumerate(case.columns)
        if column & layer
    ]
    uprights = np.stack([floor, ceiling], axis=1)
    return np.concatenate([wire_loop(floor), wire_loop(ceiling), uprights, *dots])


def _prop_pieces() -> Iterator[KitPiece]:
    """Each stands on a square whose arrow points the way that it faces."""
    wires, group = np.concatenate([wire_loop(_STAND), wire_loop(_ARROW)]), "Props"
    for name in PROPS:
        group = _GROUPS_BY_FIRST_PROP.get(name, group)
        yield KitPiece(name, False, group, built_in_prop(name).model, wires, np.pi)
