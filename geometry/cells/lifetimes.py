"""When each face of a growing building appears and disappears.

The building is taken apart from its finished state, so that the last step is exactly that state.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Ints, starts_of
from ..core.hashing import Hashes, row_hashes
from ..core.surfaces import Surface

BIRTH, DEATH = "birth", "death"  # face attributes: the first step with the face, and without it
NEVER = 2**30


class _Standing(NamedTuple):
    surface: Surface
    hashes: Hashes
    deaths: Ints


class Lifetimes:
    def __init__(self) -> None:
        self._standing: dict[str, _Standing] = {}
        self._done: list[Surface] = []

    def rewind(self, key: str, surface: Surface | None, step: int) -> None:
        """Note what a chunk showed just before `step`; None for nothing. Begin with NEVER."""
        hashes = _face_hashes(surface) if surface else np.zeros(0, np.uint64)
        deaths = np.full(len(hashes), step)
        if later := self._standing.pop(key, None):
            order = np.argsort(later.hashes)
            twins = order[np.searchsorted(later.hashes[order], hashes) % len(order)]
            deaths = np.where(later.hashes[twins] == hashes, later.deaths[twins], step)
            self._finish(later, ~np.isin(later.hashes, hashes), step)
        if surface and len(hashes):
            self._standing[key] = _Standing(surface, hashes, deaths)

    def surface(self) -> Surface:
        """Every face that has been taken away, with its steps."""
        return Surface.join(self._done)

    def _finish(self, standing: _Standing, faces: Bools, birth: int) -> None:
        steps = {BIRTH: np.full(len(faces), birth), DEATH: standing.deaths}
        self._done.append(replace(standing.surface, on_faces=steps).only(faces))


def _face_hashes(surface: Surface) -> Hashes:
    model = surface.model
    places = model.points[model.corners]
    edges = row_hashes(places, places[model.next_corners()], model.uvs)
    return np.add.reduceat(edges, starts_of(model.sizes))
