"""What towns and houses share: colored cells that are added, removed, painted and picked."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType
from typing import Any, TypeAlias

import bpy
import numpy as np
from mathutils import Matrix, Vector
from numpy.typing import ArrayLike

from ...geometry.cells.table import EMPTY, Cells
from ...geometry.core.arrays import Floats, Ints, normalized
from ...geometry.core.errors import StonewrightError
from ...geometry.core.palette import WALL_ROLES, Color
from ..common import arguments
from ..common.model_meshes import write_model
from ..kits import Kit, give_kit, kit_of
from ..store.roots import Root, link_to_scene, read_cells, read_order, write_order
from . import timelapse
from .display import Display, Progress

Cell: TypeAlias = tuple[int, ...]  # whose last number is its layer
Point: TypeAlias = Sequence[float] | Vector | Floats

MAX_CELLS = 250_000


@dataclass(frozen=True)
class Hit:
    """Where a ray meets a town or a house."""

    position: Vector
    distance: float
    cell: Cell | None  # the filled cell that was hit; None on water or ground
    adjacent: Cell | None  # the cell that a click would fill; None if there is none
    piece: Any = None  # the piece of a house that was hit


class Building(Root, ABC):
    """A color is a palette index."""

    @property
    def cells(self) -> Mapping[Any, int]:
        """The color of every filled cell, as it is now."""
        cells = read_cells(self.settings)
        return _as_mapping(self._cells_of, cells.keys.tobytes(), cells.colors.tobytes())

    @property
    def palette(self) -> list[Color]:
        """The wall colors, in sRGB."""
        colors = self.settings.palette
        return [getattr(colors, role)[:] for role in WALL_ROLES]

    @property
    def kit(self) -> Kit | None:
        """The artist's kit that it builds with. None stands for the built-in one."""
        return kit_of(self.settings)

    @kit.setter
    def kit(self, kit: Kit | bpy.types.Collection | None) -> None:
        self._require_editable()
        give_kit(self.settings, kit)

    @property
    @abstractmethod
    def cell_size(self) -> float:
        """The distance between neighboring cells."""

    def add(self, cell: Cell, color: int = 0) -> None:
        """Fill a cell. One that is filled already takes the color."""
        self.fill([cell], color)

    def remove(self, cell: Cell) -> None:
        """Empty a cell, if it is filled."""
        self.clear([cell])

    def paint(self, cell: Cell, color: int) -> None:
        """Give a filled cell another color."""
        keys, colors = arguments.colored_cells([cell], color, self._keys_of)
        if read_cells(self.settings).colors_at(keys)[0] == EMPTY:
            raise StonewrightError(
                f"Cell {tuple(map(int, cell))} is empty, so there is nothing to paint. "
                "Add it first."
            )
        self._edit(keys, colors)

    def fill(
        self,
        cells: Iterable[Cell] | Mapping[Any, int],
        color: int = 0,
        *,
        progress: Progress | None = None,
    ) -> None:
        """Fill many cells in one rebuild. A mapping gives each its own color.

        `progress` is called with the share of the work that is done.
        """
        self._edit(*arguments.colored_cells(cells, color, self._keys_of), progress)

    def clear(self, cells: Iterable[Cell]) -> None:
        """Empty many cells in one rebuild."""
        keys = np.unique(self._keys_of(cells))
        self._edit(keys, np.full(len(keys), EMPTY))

    def cell_at(self, point: Point) -> Cell | None:
        """The cell at a world point, filled or not. None off the grid."""
        local = self._inverse_matrix() @ np.append(arguments.vector(point, "point"), 1)
        return self._cell_at(local[:3])

    def cell_centers(self, cells: Iterable[Cell]) -> Floats:
        """(n, 3) points in local space."""
        return self._centers(self._keys_of(cells))

    @abstractmethod
    def cell_prism(self, cell: Cell) -> tuple[Floats, float, float]:
        """A cell in local space, before any wobble: its (k, 2) outline, its bottom and its top."""

    def bend(self, points: ArrayLike) -> Floats:
        """Where the wobble takes (n, 3) local points, such as those of a prop or a particle."""
        return self._bend(arguments.points(points))

    def raycast(self, origin: Point, direction: Point) -> Hit | None:
        """What a world ray meets first: a filled cell, or the water or ground. None on a miss."""
        start = arguments.vector(origin, "origin")
        heading = arguments.vector(direction, "direction")
        if not heading.any():
            raise StonewrightError("The ray's direction is zero. Give it a length.")
        heading, to_local = normalized(heading / np.abs(heading).max()), self._inverse_matrix()[:3]
        hit = self._cast(to_local @ np.append(start, 1), to_local[:, :3] @ heading)
        return Hit(Vector((start + heading * hit[0]).tolist()), *hit) if hit else None

    def to_mesh(self, *, details: bool = True) -> bpy.types.Object:
        """A new object with everything as one mesh, where it stands, without a town's water.

        Without details it is the bare shell: welded, closed and facing outward.
        """
        display = self._fresh_display()
        whole, materials = (
            display.whole(self._state(display), details=details),
            display.materials(),
        )
        return self._new_object("Mesh", lambda mesh: write_model(mesh, whole, materials))

    def bake_timelapse(
        self, *, frames: int | None = None, start: int = 1, ripples: bool = True
    ) -> bpy.types.Object:
        """A new object that grows in the order of building, and sets the scene's frame range.

        The building takes `frames` from `start`; None suits the number of cells.
        """
        if not self.cells:
            raise StonewrightError(f'"{self.object.name}" has no cells. Build something first.')
        order = read_order(self.settings, self._layers)
        pace = timelapse.plan(len(order), frames, start)
        batches = np.array_split(order, pace.steps)
        centers = self._centers(np.array([batch[len(batch) // 2] for batch in batches]))
        display = self._fresh_display()
        fill = timelapse.record(display, self._rewound(display, batches), centers)
        obj = self._new_object("Time-lapse", fill)
        timelapse.play(obj, pace, self.cell_size, ripples=bool(ripples))
        return obj

    def bookmark(self) -> Callable[[], None]:
        """What brings back the cells, their order and a house's pieces as they are now."""
        state, order = self._state(self._display()), read_order(self.settings, self._layers)

        def go_back() -> None:
            self._require_editable()
            self._store(state)
            write_order(self.settings, order)
            self.refresh()

        return go_back

    def refresh(self) -> None:
        """Check every chunk against the cells and settings, and rebuild those that differ."""
        self._require_editable()
        display = self._display()
        self._commit(display, self._state(display))

    def repaint(self) -> None:
        """Bring the materials in line with the palette and the glow, without a rebuild."""
        self._require_editable()
        display = self._display()
        if display.chunks.is_painted:
            display.repaint()
        else:
            self.refresh()

    @staticmethod
    @abstractmethod
    def _cells_of(keys: Ints) -> Ints:
        """The (n, 2 or 3) cells that keys stand for."""

    @abstractmethod
    def _keys_of(self, cells: Any) -> Ints:
        """The keys of cells that a script has passed, which must be places to build on."""

    @abstractmethod
    def _centers(self, keys: Ints) -> Floats: ...

    @abstractmethod
    def _cell_at(self, point: Floats) -> Cell | None: ...

    @abstractmethod
    def _cast(self, origin: Floats, direction: Floats) -> tuple[Any, ...] | None:
        """A local ray's hit, from its distance on."""

    @abstractmethod
    def _display(self) -> Display: ...

    @abstractmethod
    def _state(self, display: Display) -> Any:
        """What the display builds from, as it is stored."""

    @abstractmethod
    def _edited(self, display: Display, state: Any, keys: Ints, colors: Ints) -> Any:
        """A state with other colors at sorted keys. Nothing is stored."""

    @abstractmethod
    def _store(self, state: Any) -> None: ...

    @abstractmethod
    def _bend(self, points: Floats) -> Floats: ...

    def _layers(self, keys: Ints) -> Ints:
        return self._cells_of(keys)[:, -1]

    def _edit(self, keys: Ints, colors: Ints, progress: Progress | None = None) -> None:
        self._require_editable()
        cells = read_cells(self.settings)
        old = cells.colors_at(keys)
        added, removed = (
            keys[(old == EMPTY) & (colors != EMPTY)],
            keys[(old != EMPTY) & (colors == EMPTY)],
        )
        if (count := len(cells.keys) + len(added) - len(removed)) > MAX_CELLS:
            noun = self.KIND.lower()
            raise StonewrightError(
                f"That would make {count:,} cells, past the limit of {MAX_CELLS:,} for "
                f"one {noun}. Build a second {noun} beside it."
            )
        display, order = self._display(), read_order(self.settings, self._layers)
        before, changed = self._state(display), old != colors
        self._commit(
            display, self._edited(display, before, keys[changed], colors[changed]), before, progress
        )
        added = added[np.argsort(self._layers(added), kind="stable")]
        write_order(self.settings, np.append(order[~np.isin(order, removed)], added))

    def _commit(
        self, display: Display, state: Any, before: Any = None, progress: Progress | None = None
    ) -> None:
        display.show(state, before=before, progress=progress)
        self._store(state)

    def _rewound(self, display: Display, batches: list[Ints]) -> Iterator[Any]:
        """The present state, then each that is left as the batches are taken away, last first."""
        yield (state := self._state(display))
        for batch in reversed(batches):
            yield (
                state := self._edited(display, state, np.sort(batch), np.full(len(batch), EMPTY))
            )

    def _fresh_display(self) -> Display:
        if self.object.is_editable and not self.object.override_library:
            self.refresh()
        return self._display()

    def _new_object(self, suffix: str, fill: Callable[[bpy.types.Mesh], None]) -> bpy.types.Object:
        name, matrix = f"{self.object.name} {suffix}", Matrix(self.matrix.tolist())
        mesh = bpy.data.meshes.new(name)
        fill(mesh)
        obj = bpy.data.objects.new(name, mesh)
        obj.matrix_world = matrix
        link_to_scene(obj)
        return obj


@lru_cache(maxsize=4)
def _as_mapping(cells_of: Callable[[Ints], Ints], keys: bytes, colors: bytes) -> Mapping[Any, int]:
    cells = Cells(np.frombuffer(keys, np.int64), np.frombuffer(colors, np.int64))
    places = zip(*cells_of(cells.keys).T.tolist(), strict=True)
    return MappingProxyType(dict(zip(places, cells.colors.tolist(), strict=True)))
