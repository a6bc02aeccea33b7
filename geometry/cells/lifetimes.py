"""When each part of a growing building appears and disappears.

The building is taken apart from its finished state, so that the last step is exactly that state.
"""

from collections.abc import Hashable
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Bools, Ints, starts_of
from ..core.batches import Batches
from ..core.hashing import Hashes, row_hashes, scrambled
from ..core.mesh import Attribute, Mesh
from ..core.steps import Steps
from .sorted_rows import find

BIRTH, DEATH = "birth", "death"  # face attributes: the first step with the face, and without it
NEVER = 2**30
NO_HASHES = np.zeros(0, np.uint64)


class Growth(Protocol):
    """Takes a building's states from the last to the empty one, and gives all that they show."""

    def rewind(self, state: Any, step: int) -> Steps[None]:
        """Note the state just before `step`. Begin with NEVER."""

    def batches(self) -> Batches:
        """Every face that was noted, in meters and with its lifetime."""


class Lifetimes:
    """Follows items, such as faces or rows of a plan, which are known by their hashes.

    Items are numbered in the order in which they are met. They are held in groups under keys, so
    that a step costs nothing for a group that it leaves alone.
    """

    def __init__(self) -> None:
        self._shown: dict[Hashable, tuple[Hashes, Ints]] = {}  # ascending, with their items
        self._births: list[tuple[Ints, int]] = []
        self._deaths: list[Ints] = []
        self._count = 0

    def rewind(self, key: Hashable, hashes: Hashes, step: int) -> Bools:
        """Note what a group held just before `step`, from NEVER down. Tells which items are new."""
        later, items = self._shown.get(key, (NO_HASHES, np.zeros(0, np.int64)))
        is_new, stays = ~find(later, hashes)[1], find(np.sort(hashes), later)[1]
        added = np.arange(self._count, self._count + is_new.sum())
        self._count += len(added)
        self._births.append((items[~stays], step))
        self._deaths.append(np.full(len(added), step, np.int32))
        hashes = np.append(later[stays], hashes[is_new])
        order = np.argsort(hashes, kind="stable")
        self._shown[key] = hashes[order], np.append(items[stays], added)[order]
        return is_new

    def steps(self) -> Ints:
        """The (2, items) births and deaths, once everything has been taken away."""
        births = np.zeros(self._count, np.int32)
        for items, step in self._births:
            births[items] = step
        return np.array([births, np.concatenate([births[:0], *self._deaths])])


def with_lifetimes(mesh: Mesh, births: ArrayLike, deaths: ArrayLike) -> Mesh:
    """A mesh with the step of each face's birth and death."""
    steps = {BIRTH: births, DEATH: deaths}
    return mesh.with_attributes(
        {
            name: Attribute("FACE", "INT", np.full(len(mesh.sizes), step, np.int32))
            for name, step in steps.items()
        }
    )


def without_repeats(mesh: Mesh) -> Mesh:
    """A mesh in which one face stands for equal ones that follow each other without a gap."""
    hashes = face_hashes(mesh)
    order = np.lexsort((mesh[BIRTH], hashes))
    hashes, births, deaths = hashes[order], mesh[BIRTH][order], mesh[DEATH][order]
    is_first = np.ones(len(order), bool)
    is_first[1:] = (hashes[1:] != hashes[:-1]) | (births[1:] != deaths[:-1])
    lasts, earliest = order[np.roll(is_first, -1)], np.full(len(order), NEVER, np.int32)
    earliest[lasts] = births[is_first]
    return mesh.with_values(**{BIRTH: earliest}).only(earliest < NEVER)


def face_hashes(mesh: Mesh) -> Hashes:
    """A hash of each face's points, UVs and material."""
    places = row_hashes(mesh.points)[mesh.corners]
    uvs = np.ascontiguousarray(mesh.uvs, np.float32).view(np.uint64).ravel()
    edges = scrambled(places + (places[mesh.next_corners()] << np.uint64(1)) + uvs)
    return np.add.reduceat(edges, starts_of(mesh.sizes)) + mesh.slots.astype(np.uint64)
