"""A style of house: its built-in pieces, and the kits that an artist makes from them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..cells.table import Cells
from ..core.patterns import Patterns
from ..kits.pieces import Design, Designs, KitPiece, Marks
from . import lattice
from .compiled_kit import CompiledHouseKit
from .pieces import PieceType
from .solver import part_at
from .subdivision import subdivided

_TRIAL_SHAPE = (12, 12, 6)  # cells, of which a random half holds nearly every neighborhood


@dataclass(eq=False)
class HouseStyle:
    groups: Mapping[str, Iterable[PieceType]]  # by heading; read only when a house needs them
    patterns: Patterns
    # The threshold of each piece that has a door, which faces +y.
    doors: Mapping[str, tuple[float, float, float]] = field(default_factory=dict)

    @cached_property
    def pieces(self) -> dict[PieceType, str]:
        """The built-in pieces, each with the heading of its group."""
        return {piece: heading for heading, group in self.groups.items() for piece in group}

    @cached_property
    def kit_pieces(self) -> dict[str, KitPiece]:
        """The built-in pieces by name, as they are laid out for the artist."""
        return {
            one.name: KitPiece(
                one.name, True, heading, one.model, lattice.CELL_EDGES, np.pi, Marks.of(*one.marks)
            )
            for one, heading in self.pieces.items()
        }

    @cached_property
    def built_in(self) -> CompiledHouseKit:
        return CompiledHouseKit(list(self.pieces))

    def compiled(self, designs: Designs) -> CompiledHouseKit:
        """The built-in kit with these designs in it. Each variant is a piece of its own."""
        if not designs:
            return self.built_in
        pieces: list[PieceType] = []
        for piece in self.pieces:
            pieces += _variants(piece, designs[piece.name]) if piece.name in designs else [piece]
        return CompiledHouseKit(pieces)

    def shortages(self, designs: Designs) -> list[str]:
        """A message for each kind of place that some houses have, and no small piece covers."""
        keys = lattice.cell_keys(np.argwhere(np.random.default_rng(0).random(_TRIAL_SHAPE) < 0.5))
        cells, assets = Cells.of(keys), np.unique(keys[:, None] + lattice.AROUND)
        gaps = assets[lattice.need_pieces(cells, assets)]
        parts = {
            part_at(cells, gap, compass=False)
            for gap, (options, _) in self.compiled(designs).rules.options(cells, gaps).items()
            if not any(len(option.covers) == 1 for option in options)
        }
        return [
            f"Some houses cannot be built: a cell's {part} does not always have a piece that "
            "covers it alone. Reset the piece that did, or mark another so."
            for part in sorted(parts)
        ]


def _variants(original: PieceType, designs: Sequence[Design]) -> Iterator[PieceType]:
    for index, (model, weight, marks) in enumerate(designs):
        name = f"{original.name} ({index + 1})" if index else original.name
        # Weights multiply the built-in one. A last resort stays so, but its copies do not.
        scale = original.weight or float(index > 0)
        if weight:
            shape = subdivided(model) if model else original.model
            yield PieceType(name, shape, marks or Marks.of(*original.marks), weight * scale)
