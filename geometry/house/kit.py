"""A house's pieces as those of a kit, and the way back to a stock to build with."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from ..cells.table import Cells
from ..kits.pieces import Design, Designs, KitPiece
from ..styles.crooked import built_in_groups, built_in_pieces, built_in_stock
from . import lattice, pieces
from .compiled_kit import CompiledHouseKit
from .dicing import diced
from .marks import CELL_EDGES, Marks
from .solver import part_at

_TRIAL_SHAPE = (12, 12, 6)  # cells, of which a random half holds nearly every neighborhood


@cache
def house_pieces() -> dict[str, KitPiece]:
    return {
        piece.name: KitPiece(
            piece.name, True, group, piece.model, CELL_EDGES, np.pi, _marks_of(piece)
        )
        for group, members in built_in_groups().items()
        for piece in members
    }


def house_stock(designs: Designs) -> CompiledHouseKit:
    """The built-in kit with these designs in it. Each variant is a piece of its own."""
    if not designs:
        return built_in_stock()
    return CompiledHouseKit(
        [
            variant
            for piece in built_in_pieces()
            for variant in (
                _variants(piece, designs[piece.name]) if piece.name in designs else [piece]
            )
        ]
    )


def house_shortages(designs: Designs) -> list[str]:
    """A message for each kind of place that some houses have, and that no small piece covers."""
    keys = lattice.cell_keys(np.argwhere(np.random.default_rng(0).random(_TRIAL_SHAPE) < 0.5))
    cells, assets = Cells.of(keys), np.unique(keys[:, None] + lattice.AROUND)
    options = house_stock(designs).rules.options(cells, assets[lattice.need_pieces(cells, assets)])
    parts = {
        part_at(cells, gap, compass=False)
        for gap, listed in options.items()
        if not any(len(one.covers) == 1 for one in listed)
    }
    return [
        f"Some houses cannot be built: a cell's {part} does not always have a piece that covers "
        "it alone. Reset the piece that did, or mark another so."
        for part in sorted(parts)
    ]


def _marks_of(piece: pieces.Tile) -> Marks:
    return Marks.of(piece.filled, piece.empty, piece.ground, piece.covers)


def _variants(original: pieces.Tile, designs: Sequence[Design]) -> Iterator[pieces.Tile]:
    for index, (model, weight, marks) in enumerate(designs):
        name = f"{original.name} ({index + 1})" if index else original.name
        # Weights multiply the built-in one. A last resort stays so, but its copies do not.
        scale = original.weight or float(index > 0)
        if weight:
            shape = diced(model) if model else original.model
            yield (marks or _marks_of(original)).piece(name, shape, weight * scale)
