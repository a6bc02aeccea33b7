"""Where a piece of a house fits and what it covers, as an artist marks it."""

from __future__ import annotations

import json
from typing import NamedTuple

import numpy as np

from ..core.mesh import Mesh
from .lattice import Triple
from .pieces import Tile

COVERS = "covers"

_RING = np.array([(0.5, -0.5, -0.5), (0.5, 0.5, -0.5), (0.5, 0.5, 0.5), (0.5, -0.5, 0.5)])
# A cell round the origin: its (6, 4, 3) sides, and its (12, 2, 3) edges.
CELL_SIDES = np.array([np.roll(_RING, axis, axis=1) * way for axis in range(3) for way in (1, -1)])
CELL_EDGES = np.array(
    [np.roll([end, end * (-1, 1, 1)], axis, axis=1) for axis in range(3) for end in _RING]
)


class Marks(NamedTuple):
    """Sorted steps from the piece's own cell: in cells, but `covers` in half cells."""

    filled: tuple[Triple, ...]
    empty: tuple[Triple, ...]
    ground: tuple[Triple, ...]
    covers: tuple[Triple, ...]

    @classmethod
    def of(cls, *lists: list[Triple] | tuple[Triple, ...]) -> Marks:
        return cls(*(tuple(sorted({(x, y, z) for x, y, z in steps})) for steps in lists))

    @classmethod
    def from_text(cls, text: str) -> Marks | None:
        return cls.of(*json.loads(text)) if text else None

    @property
    def text(self) -> str:
        return json.dumps(self)

    def toggled(self, kind: str, step: Triple) -> Marks:
        """With one mark set or taken off. A cell can be only one of filled, empty and ground."""
        lists = {name: list(steps) for name, steps in self._asdict().items()}
        was_set = step in lists[kind]
        for name, steps in lists.items():
            if step in steps and (name == COVERS) == (kind == COVERS):
                steps.remove(step)
        if not was_set:
            lists[kind].append(step)
        return Marks.of(*lists.values())

    def piece(self, name: str, model: Mesh, weight: float = 1.0) -> Tile:
        return Tile(name, model, weight=weight, **self._asdict())
