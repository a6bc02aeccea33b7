"""Everything that a house shows while it grows, found on the faces of its chunks."""

from collections.abc import Callable

from ...geometry.cells.lifetimes import NO_HASHES, Lifetimes, face_hashes, with_lifetimes
from ...geometry.core.batches import Batches
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps
from ...geometry.house.builder import CHUNK_ONLY
from ..building.display import Work
from .stored import HouseState


class HouseGrowth:
    """A house's `Growth`. It builds each chunk that a step changes, and keeps the new faces."""

    def __init__(self, work: Callable[[HouseState, HouseState | None], Work]) -> None:
        self._work = work
        self._later: HouseState | None = None
        self._faces = Lifetimes()  # in a group for each chunk
        self._meshes: list[Mesh] = []  # of the faces, as they were met
        self._fingerprints: dict[str, str] = {}

    def rewind(self, state: HouseState, step: int) -> Steps[None]:
        work, self._later = self._work(state, self._later), state
        emptied = self._fingerprints.keys() & set(work.keys)
        for done, chunk in work.chunks:
            emptied.discard(chunk.key)
            if self._fingerprints.get(chunk.key) != chunk.fingerprint:
                self._fingerprints[chunk.key] = chunk.fingerprint
                mesh = chunk.build().without(*CHUNK_ONLY)
                is_new = self._faces.rewind(chunk.key, face_hashes(mesh), step)
                self._meshes.append(mesh.only(is_new))
            yield done / work.parts
        for key in emptied:
            del self._fingerprints[key]
            self._faces.rewind(key, NO_HASHES, step)

    def batches(self) -> Batches:
        steps, first = self._faces.steps(), 0
        while self._meshes:
            mesh = self._meshes.pop(0)
            last = first + len(mesh.sizes)
            yield last / max(steps.shape[1], 1), with_lifetimes(mesh, *steps[:, first:last])
            first = last
