"""What towns and houses share: colored cells that are added, removed, painted and picked."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from types import MappingProxyType
from typing import Any, TypeAlias

import bpy
import numpy as np
from mathutils import Matrix, Vector
from numpy.typing import ArrayLike

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Floats, Ints, normalized
from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Mesh
from ...geometry.core.palette import WALL_ROLES, Color
from ...geometry.core.steps import Steps
from ..common import arguments
from ..common.chunks import Chunks
from ..common.progress import Progress, run_steps
from ..kits import Kit, kit_of, set_kit
from ..store.cache import Cache
from ..store.root import RootSettings
from ..store.updates import Signal
from ..store.wrapper import Root, acts_in_own_scene, kind_of, link_to_scene
from . import timelapse
from .cell_values import CellValues
from .display import Display
from .whole import WholeBuilding

Cell: TypeAlias = tuple[int, ...]  # whose last number is its layer
Point: TypeAlias = Sequence[float] | Vector | Floats

MAX_CELLS = 250_000
NO_KEYS = np.zeros(0, np.int64)

refreshed: Signal[Building] = Signal()
_mappings: Cache[CellValues] = Cache(8)  # by the kind of building, the column and the checksum
_top_layers: Cache[int] = Cache(4)  # since every redraw asks


@dataclass(frozen=True)
class Hit:
    """Where a ray meets a town or a house."""

    position: Vector
    distance: float
    cell: Cell | None  # the filled cell that was hit; None on water or ground
    adjacent: Cell | None  # the cell that a click would fill; None if there is none
    piece: Any = None  # the piece of a house that was hit


class Building(Root, ABC):
    """A town or a house. A color is a palette index."""

    @property
    def settings(self) -> RootSettings:
        """The property group that the sidebar shows."""
        return self._root_settings

    @property
    def cells(self) -> Mapping[Any, int]:
        """The color of every filled cell, as it is now."""
        return self._mapping("colors", lambda rows: rows.colors.tolist())

    @property
    def top_layer(self) -> int:
        """The layer of the highest cell, or 0 if there is none."""
        table = self.settings.cell_table.read()
        key = self.KIND, table.checksum()
        return _top_layers.get(key, lambda: int(self._layers(table.keys).max(initial=0)))

    @property
    def palette(self) -> list[Color]:
        """The wall colors, in sRGB."""
        colors = self.settings.palette.colors()
        return [colors[role] for role in WALL_ROLES]

    @property
    def kit(self) -> Kit | None:
        """The artist's kit that it builds with. None stands for the built-in one."""
        return kit_of(self.settings)

    @kit.setter
    def kit(self, kit: Kit | bpy.types.Collection | None) -> None:
        self._require_editable()
        set_kit(self.settings, kit)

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
        rows = self._rows_of([cell], color)
        if not self.settings.cell_table.read().has(rows.keys)[0]:
            raise StonewrightError(
                f"Cell {tuple(map(int, cell))} is empty, so there is nothing to paint. "
                "Add it first."
            )
        self._edit_by_hand(rows)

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
        self._edit_by_hand(self._rows_of(cells, color), progress=progress)

    def clear(self, cells: Iterable[Cell]) -> None:
        """Empty many cells in one rebuild."""
        self._edit_by_hand(Cells.of(), np.unique(self._keys_of(cells)))

    def cell_at(self, point: Point) -> Cell | None:
        """The cell at a world point, filled or not. None off the grid."""
        local = self._inverse_matrix() @ np.append(arguments.vector(point, "point"), 1)
        return self._cell_at(local[:3])

    def cell_centers(self, cells: Iterable[Cell]) -> Floats:
        """The (n, 3) middles of cells, in local space."""
        return self._centers(self._keys_of(cells))

    @abstractmethod
    def cell_prism(self, cell: Cell) -> tuple[Floats, float, float]:
        """A cell in local space, before any wobble: its (k, 2) outline, its bottom and its top."""

    def bend(self, points: ArrayLike) -> Floats:
        """The places that the wobble takes (n, 3) local points to, such as those of a prop."""
        return self._bend(arguments.points(points))

    def raycast(self, origin: Point, direction: Point) -> Hit | None:
        """A world ray's first hit: on a filled cell, or the water or ground. None on a miss."""
        start, heading = self._local_ray(origin, direction)
        if not (hit := self._cast(start, heading)):
            return None
        position = self.matrix[:3] @ np.append(start + heading * hit[0], 1)
        return Hit(Vector(position.tolist()), *hit)

    @acts_in_own_scene
    def to_mesh(
        self, *, details: bool = True, progress: Progress | None = None
    ) -> bpy.types.Object:
        """A new object with everything as one mesh, where it stands, without a town's water.

        Without details it is the bare shell: welded, closed and facing outward. `progress` is
        called with the share of the work that is done.
        """
        name = f"{self.object.name} Mesh"
        steps = whole_building(self).to_mesh(name, details=details)
        return self._placed(name, run_steps(steps, progress))

    @acts_in_own_scene
    def bake_timelapse(
        self,
        *,
        frames: int | None = None,
        start: int = 1,
        ripples: bool = True,
        progress: Progress | None = None,
    ) -> bpy.types.Object:
        """A new object that grows in the order of building, and sets the scene's frame range.

        The building takes `frames` from `start`; None suits the number of cells. `progress` is
        called with the share of the work that is done.
        """
        if not self.cells:
            raise StonewrightError(f'"{self.object.name}" has no cells. Build something first.')
        order = self._order()
        pace = timelapse.plan(len(order), frames, start)
        batches = np.array_split(order, pace.steps)
        centers = self._centers(np.array([batch[len(batch) // 2] for batch in batches]))
        model = run_steps(self._recorded(batches, centers), progress)
        obj = self._new_object(
            "Time-lapse", lambda mesh: timelapse.write(mesh, model, self._display())
        )
        timelapse.play(obj, pace, self.cell_size, ripples=bool(ripples))
        return obj

    def bookmark(self) -> Callable[[], None]:
        """A function that restores the present cells, their order and a house's pieces."""
        state, order = self._state(self._display()), self._order()
        was_generated = self.settings.cell_table.is_generated

        def go_back() -> None:
            self._require_editable()
            display = self._display()
            shown = self._state(display)
            self._store(state)
            self.settings.cell_table.order = order
            self.settings.cell_table.is_generated = was_generated
            self._commit(display, self._state_after(display, shown), shown)

        return go_back

    def refresh(self) -> None:
        """Rebuild the chunks that were deleted, or that differ from the cells and settings.

        A town that has been moved over a terrain is suited to the ground and the road there.
        """
        self._redraw()
        refreshed.send(self)

    def repaint(self) -> None:
        """Bring the materials in line with the palette and the glow, without a rebuild."""
        self._require_editable()
        display = self._display()
        if display.chunks.is_painted:
            display.repaint()
        else:
            self._redraw()

    @staticmethod
    @abstractmethod
    def _cells_of(keys: Ints) -> Ints:
        """The (n, 2 or 3) cells that keys stand for."""

    @staticmethod
    @abstractmethod
    def _key_of(cell: Cell) -> Ints:
        """A cell's key, with no check that it is a place to build on."""

    @staticmethod
    @abstractmethod
    def _layers(keys: Ints) -> Ints: ...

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
        """The stored state that the display builds from."""

    @abstractmethod
    def _edited(self, display: Display, state: Any, filled: Cells, emptied: Ints) -> Any:
        """A state with new or changed rows, and without some filled cells. Nothing is stored."""

    @abstractmethod
    def _show_edit(self, display: Display, before: Any, filled: Cells, emptied: Ints) -> Steps[Any]:
        """Show the state after an edit, and give it. One past a limit is refused."""

    @abstractmethod
    def _store(self, state: Any) -> None: ...

    @abstractmethod
    def _bend(self, points: Floats) -> Floats: ...

    def _local_ray(self, origin: Point, direction: Point) -> tuple[Floats, Floats]:
        """A script's ray in local space, along which distances are the world's."""
        start = arguments.vector(origin, "origin")
        heading = arguments.vector(direction, "direction")
        if not heading.any():
            raise StonewrightError("The ray's direction is zero. Give it a length.")
        heading, to_local = normalized(heading / np.abs(heading).max()), self._inverse_matrix()[:3]
        return to_local @ np.append(start, 1), to_local[:, :3] @ heading

    def _redraw(self) -> None:
        self._require_editable()
        display = self._display()
        self._commit(display, self._state(display))

    def _mapping(self, column: str, values_of: Callable[[Cells], list[Any]]) -> Mapping[Any, Any]:
        table = self.settings.cell_table.read()
        make = partial(CellValues, table, values_of, self._cells_of, self._key_of)
        return MappingProxyType(_mappings.get((self.KIND, column, table.checksum()), make))

    def _new_rows(self, keys: Ints, colors: ArrayLike) -> Cells:
        return Cells.of(keys, colors)

    def _reseed(self) -> None:
        self._redraw()

    def _from_the_ground_up(self, keys: Ints) -> Ints:
        return keys[np.argsort(self._layers(keys), kind="stable")]

    def _order(self) -> Ints:
        """The cells' keys in the order of building."""
        stored = self.settings.cell_table
        keys, order = stored.read().keys, stored.order
        return order if len(order) == len(keys) else self._from_the_ground_up(keys)

    def _rows_of(self, cells: Any, color: Any) -> Cells:
        """Rows for the cells that a script has passed, or for its mapping of cells to colors."""
        keys, colors = self._keys_of(cells), [arguments.color(color)]
        if isinstance(cells, Mapping):
            colors = [arguments.color(each) for each in cells.values()]
        return self._new_rows(keys, colors)

    def _edit_by_hand(
        self, filled: Cells, emptied: Ints = NO_KEYS, progress: Progress | None = None
    ) -> None:
        if self._edit(filled, emptied, progress) and self.settings.cell_table.is_generated:
            self.settings.cell_table.is_generated = False

    def _edit(
        self,
        filled: Cells,
        emptied: Ints = NO_KEYS,
        progress: Progress | None = None,
        display: Display | None = None,
    ) -> bool:
        """Fill and empty cells, and tell whether that changed any."""
        self._require_editable()
        cells = self.settings.cell_table.read()
        added, emptied = filled.keys[~cells.has(filled.keys)], emptied[cells.has(emptied)]
        if (count := len(cells) + len(added) - len(emptied)) > MAX_CELLS:
            noun = self.KIND.lower()
            raise StonewrightError(
                f"That would make {count:,} cells, past the limit of {MAX_CELLS:,} for "
                f"one {noun}. Build a second {noun} beside it."
            )
        display, order = display or self._display(), self._order()
        before, filled = self._state(display), filled.unlike(cells)
        self._store(run_steps(self._show_edit(display, before, filled, emptied), progress))
        if len(emptied):
            order = order[~np.isin(order, emptied.astype(order.dtype), kind="sort")]
        added = self._from_the_ground_up(added)
        self.settings.cell_table.order = np.concatenate([order, added], dtype=order.dtype)
        return bool(len(filled) or len(emptied))

    def _commit(self, display: Display, state: Any, before: Any = None) -> None:
        display.show(state, before=before)
        self._store(state)

    def _recorded(self, batches: list[Ints], centers: Floats) -> Steps[Mesh]:
        display = self._fresh_display()
        return (yield from timelapse.record(display, self._rewound(display, batches), centers))

    def _state_after(self, display: Display, before: Any) -> Any:
        """The stored state, ready to be shown in place of another."""
        return self._state(display)

    def _rewound(self, display: Display, batches: list[Ints]) -> Iterator[Any]:
        """The present state, then each that is left as the batches are taken away, last first."""
        yield (state := self._state(display))
        for batch in reversed(batches):
            yield (state := self._edited(display, state, Cells.of(), np.sort(batch)))

    def _fresh_display(self) -> Display:
        """A display that has its materials. Chunks are rebuilt only if those were deleted."""
        can_write = self.object.is_editable and not self.object.override_library
        if can_write and not Chunks(self.object).is_painted:
            self._redraw()
        return self._display()

    def _new_object(self, suffix: str, fill: Callable[[bpy.types.Mesh], None]) -> bpy.types.Object:
        name = f"{self.object.name} {suffix}"
        fill(mesh := bpy.data.meshes.new(name))
        return self._placed(name, mesh)

    def _placed(self, name: str, mesh: bpy.types.Mesh) -> bpy.types.Object:
        """A new object where the building stands."""
        matrix, obj = Matrix(self.matrix.tolist()), bpy.data.objects.new(name, mesh)
        obj.matrix_world = matrix
        link_to_scene(obj)
        return obj


def is_building(obj: object) -> bool:
    return kind_of(obj) in _wrappers()


def building_of(root: Any) -> Building:
    return _wrappers()[kind_of(root)](root)


def whole_building(building: Building) -> WholeBuilding:
    display, count = building._fresh_display(), len(building.cells)
    return WholeBuilding(building.object.name, count, display, building._state(display))


def _wrappers() -> dict[str, Callable[[bpy.types.Object], Building]]:
    return {wrapper.KIND: wrapper for wrapper in Building.__subclasses__()}
