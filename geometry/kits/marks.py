"""Where a piece fits in a grid of cubic cells, and what it covers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

Triple: TypeAlias = tuple[int, int, int]

COVERS = "covers"


class Marks(NamedTuple):
    """Steps from the piece's own cell: in cells, but `covers` in half cells."""

    filled: tuple[Triple, ...]
    empty: tuple[Triple, ...]
    ground: tuple[Triple, ...]  # cells that must be below the ground
    covers: tuple[Triple, ...]

    @classmethod
    def of(cls, *lists: Iterable[Sequence[int]]) -> Marks:
        """Marks that are sorted and distinct, so that equal ones compare equal."""
        return cls(*(tuple(sorted({(x, y, z) for x, y, z in steps})) for steps in lists))

    def toggled(self, kind: str, step: Triple) -> Marks:
        """The marks with one set or taken off. A cell is only one of filled, empty and ground."""
        lists = {name: set(steps) for name, steps in self._asdict().items()}
        for name in () if kind == COVERS else lists.keys() - {kind, COVERS}:
            lists[name].discard(step)
        lists[kind] ^= {step}
        return Marks.of(*lists.values())
