"""Keeping what a town or a house shows in step with what it stores."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy

from ...geometry.cells.chunks import Chunk
from ...geometry.cells.lifetimes import Growth
from ...geometry.core.batches import Batches
from ...geometry.core.markers import Marker
from ...geometry.core.mesh import Mesh
from ...geometry.core.patterns import Patterns
from ...geometry.core.steps import Steps
from ..common.chunks import Chunks
from ..common.materials import GLASS, MASONRY, WATER
from ..common.model_meshes import Materials
from ..common.progress import Progress, run_steps
from ..kits import kit_in_use
from ..store.root import RootSettings

# Another release may build the same plan in another way, so its chunks count as out of date.
RELEASE = "0.2.0"


class Work(NamedTuple):
    """The chunks that may have to be built."""

    chunks: Iterable[tuple[int, Chunk]]  # each with the number of parts that come before it
    parts: int
    keys: Iterable[str]  # those of these that `chunks` does not give are empty


class Display(ABC):
    """A *state* is whatever a kind of building is built from, apart from its settings."""

    IS_BENT = False
    patterns: Patterns
    _earlier: "Display | None" = None  # that showed the state before, if its settings were others

    def __init__(self, root: bpy.types.Object, settings: RootSettings) -> None:
        self._root = root
        self._settings = settings
        self.chunks = Chunks(root)
        self.kit = kit_in_use(settings)

    @property
    @abstractmethod
    def unit(self) -> float:
        """The width of a cell in meters."""

    @abstractmethod
    def work(self, state: Any, before: Any = None) -> Work:
        """Every chunk of a state, or only those that may differ from the state before it."""

    @abstractmethod
    def batches(self, state: Any) -> Batches:
        """All of a state but the scenery, in at least one batch."""

    @abstractmethod
    def shell(self, state: Any) -> Steps[Mesh]: ...

    @abstractmethod
    def estimate_triangles(self, state: Any, *, details: bool) -> float: ...

    @abstractmethod
    def growth(self) -> Growth:
        """A new record for a time-lapse."""

    @abstractmethod
    def _write(self, key: str, fingerprint: str, built: Any) -> None: ...

    @abstractmethod
    def _describe(self, state: Any) -> str:
        """A key for all that the chunks depend on, apart from the kit."""

    def scenery(self) -> list[tuple[Mesh, bpy.types.Material]]:
        """The meshes that are there before any cell, with their materials."""
        return []

    def colliders(self, state: Any) -> Batches:
        """What a game collides with besides the shell."""
        return iter(())

    @abstractmethod
    def markers(self, state: Any) -> Steps[list[Marker]]:
        """The doors, lamps and the like, where they show."""

    def object_batches(self, state: Any) -> Batches:
        """The user's objects that are placed in it."""
        return iter(())

    def all_materials(self) -> Materials:
        """`materials`, and then those of `object_batches`."""
        return self.materials()

    def write_scenery(self) -> None:  # noqa: B027
        """Show the scenery."""

    def _is_shown(self, key: str, fingerprint: str) -> bool:
        return self.chunks.fingerprint(key) == fingerprint

    def _is_intact(self) -> bool:
        return self.chunks.is_intact

    def materials(self) -> Materials:
        """The materials for the slots of the building's models."""
        materials = self.chunks.materials
        return [materials[MASONRY], materials[GLASS], *self.kit.materials_or(materials[MASONRY])]

    def show(self, state: Any, *, before: Any = None, progress: Progress | None = None) -> None:
        """Show a state. If the chunks show `before`, look only near what differs from it."""
        run_steps(self.show_steps(state, before), progress)

    def show_steps(self, state: Any, before: Any = None) -> Steps[None]:
        """The steps of `show`. Only the last one writes anything."""
        chunks, intact = self.chunks, self._is_intact()
        earlier = self._earlier or self
        is_local = intact and before is not None and chunks.is_of(earlier._state_key(before))
        work = self.work(state, before if is_local else None)
        stale = set(work.keys) if is_local else set(chunks) - {WATER}
        fresh, made_with = {}, f"{self.kit.fingerprint} {RELEASE}"
        for done, chunk in work.chunks:
            fingerprint = f"{chunk.fingerprint} {made_with}"
            stale.discard(chunk.key)
            if not intact or not self._is_shown(chunk.key, fingerprint):
                fresh[chunk.key] = fingerprint, chunk.build()
            yield done / work.parts

        chunks.claim()
        if not intact:
            chunks.invalidate()
        if not is_local:
            chunks.claim_materials()
            chunks.materials.complete(self._root.name, self.patterns, bent=self.IS_BENT)
            self._paint()
            self.write_scenery()
        for key in list(fresh):
            self._write(key, *fresh.pop(key))  # which frees each chunk as Blender takes its copy
        chunks.remove(stale)
        chunks.record_state(self._state_key(state))
        if not is_local:
            self.kit.warn()

    def repaint(self) -> None:
        """Follow the palette and the glow."""
        self.chunks.claim()
        self.chunks.claim_materials()
        self._paint()

    def _paint(self) -> None:
        self.chunks.materials.paint(self._settings.palette.colors())
        self.chunks.materials.set_numbers(self.unit, self._settings.glow)

    def _state_key(self, state: Any) -> str:
        return f"{RELEASE} {self.kit.fingerprint} {self._describe(state)}"
