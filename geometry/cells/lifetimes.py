"""When each face of a growing building appears and disappears.

The building is taken apart from its finished state, so that the last step is exactly that state.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Bools, Ints, starts_of
from ..core.hashing import Hashes, row_hashes
from ..core.mesh import Attribute, Mesh

BIRTH, DEATH = "birth", "death"  # face attributes: the first step with the face, and without it
NEVER = 2**30


class _Shown(NamedTuple):
    mesh: Mesh
    hashes: Hashes
    deaths: Ints


class Lifetimes:
    def __init__(self) -> None:
        self._shown: dict[str, _Shown] = {}
        self._done: list[Mesh] = []

    def rewind(self, key: str, mesh: Mesh | None, step: int) -> None:
        """Note what a chunk showed just before `step`; None for nothing. Begin with NEVER."""
        hashes = _face_hashes(mesh) if mesh else np.zeros(0, np.uint64)
        deaths = np.full(len(hashes), step)
        if later := self._shown.pop(key, None):
            order = np.argsort(later.hashes)
            twins = order[np.searchsorted(later.hashes[order], hashes) % len(order)]
            deaths = np.where(later.hashes[twins] == hashes, later.deaths[twins], step)
            self._finish(later, ~np.isin(later.hashes, hashes), step)
        if mesh and len(hashes):
            self._shown[key] = _Shown(mesh, hashes, deaths)

    def mesh(self) -> Mesh:
        """Every face that has been taken away, with its steps."""
        return Mesh.join(self._done)

    def _finish(self, shown: _Shown, faces: Bools, birth: int) -> None:
        self._done.append(with_lifetimes(shown.mesh, birth, shown.deaths).only(faces))


def with_lifetimes(mesh: Mesh, births: ArrayLike, deaths: ArrayLike) -> Mesh:
    """A mesh with the step of each face's birth and death."""
    steps = {BIRTH: births, DEATH: deaths}
    return mesh.with_attributes(
        {
            name: Attribute("FACE", "INT", np.full(len(mesh.sizes), step))
            for name, step in steps.items()
        }
    )


def _face_hashes(mesh: Mesh) -> Hashes:
    places = mesh.points[mesh.corners]
    edges = row_hashes(places, places[mesh.next_corners()], mesh.uvs)
    return np.add.reduceat(edges, starts_of(mesh.sizes))
