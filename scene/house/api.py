"""A house, as scripts and buttons see it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.errors import StonewrightError
from ...geometry.core.jobs import at_once
from ...geometry.core.steps import Steps, between, finish
from ...geometry.house import lattice
from ...geometry.house.generator import generate_cells
from ...geometry.house.layout import PieceLayout, Placed
from ...geometry.house.picking import cells_at
from ...geometry.house.rules import ROTATIONS
from ...geometry.house.wobble import HouseWobble
from ...geometry.kits.pieces import Triple
from ...geometry.styles.crooked import CROOKED
from ..building.api import Building, Cell
from ..building.display import Display
from ..common import arguments
from ..common.ownership import deleted_on_failure
from ..common.progress import run_steps
from ..store.cache import Cache
from ..store.root import MAX_CELL_SIZE, MIN_CELL_SIZE, RootSettings
from ..store.wrapper import kind_of, link_to_scene, new_root
from .display import HouseDisplay
from .limits import require_surface_in_limit
from .stored import HouseState, read_state, state_steps, write_state

MAX_GENERATED_FLOORS = 40

_SOLVING = 0.5  # the share of a large edit's time that goes into choosing pieces
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])

_footprints: Cache[Ints] = Cache(4)  # by the cells' checksum, since every redraw asks


@dataclass(frozen=True)
class Piece:
    """A piece where it stands in a house."""

    name: str
    cell: Triple
    rotation: int  # quarter turns anticlockwise
    pinned: bool = field(default=False, compare=False)


def is_house(obj: object) -> bool:
    return kind_of(obj) == House.KIND


class House(Building):
    """Wraps a house's root object. A cell is (x, y, z), with z from 0 on the ground."""

    KIND = "HOUSE"

    @classmethod
    def create(
        cls,
        *,
        name: str = "House",
        cell_size: float = 3.0,
        wobble: float = 0.5,
        seed: int = 0,
        floors: int = 0,
    ) -> House:
        """A new house in the active collection, empty or ready-made with some `floors`."""
        cell_size = arguments.in_range(cell_size, "cell size", MIN_CELL_SIZE, MAX_CELL_SIZE)
        wobble, seed = arguments.in_range(wobble, "wobble", 0, 1), arguments.seed(seed)
        floors = round(arguments.in_range(floors, "number of floors", 0, MAX_GENERATED_FLOORS))
        with at_once(), deleted_on_failure():
            root = new_root(cls.KIND, str(name))
            root.empty_display_size = cell_size / 4
            settings = RootSettings.of(root)
            settings.set_quietly(cell_size=cell_size, wobble=wobble, seed=seed, wobble_seed=seed)
            empty = HouseState(CROOKED.built_in.rules, Cells.of(), PieceLayout(), seed)
            write_state(settings, empty)
            house = cls(root)
            house._redraw()
            if floors:
                house.generate(floors=floors)
        link_to_scene(root)
        return house

    @property
    def cell_size(self) -> float:
        return self.settings.cell_size

    @property
    def pieces(self) -> list[Piece]:
        """Every piece, with the seams that have no mesh."""
        state = self._state(self._display())
        return _pieces(state, state.rules.anchored(state.layout))

    def generate(self, *, seed: int | None = None, floors: int = 5) -> None:
        """Replace all cells by a top-heavy house. `seed` defaults to the house's own."""
        seed = self.settings.seed if seed is None else arguments.seed(seed)
        floors = round(arguments.in_range(floors, "number of floors", 1, MAX_GENERATED_FLOORS))
        cells = generate_cells(seed, floors)
        rows = Cells.of(lattice.cell_keys(list(cells)), list(cells.values()))
        self._edit(rows, self.settings.cell_table.read().without(rows.keys).keys)

    def reroll(self, piece: Piece | None = None) -> None:
        """Put another piece in the place of one, or choose anew all that are not pinned."""
        self._require_editable()
        display = self._display()
        before = self._state(display)
        if piece is None:
            solving = before.solver.reroll_all(before.layout)
        elif (placed := self._find(before, piece)).pinned.any():
            raise StonewrightError(f'The piece "{piece.name}" is pinned. Unpin it to reroll it.')
        else:
            solving = before.solver.reroll(before.layout, placed)
        self._store(run_steps(_show(display, before, before.after(solving))))

    def has_piece(self, piece: Piece) -> bool:
        """Whether a piece is in `pieces`, without listing them all."""
        return self._place_of(self._state(self._display()), piece) is not None

    def pin(self, piece: Piece, pinned: bool = True) -> None:
        """Keep a piece through edits and rerolls, for as long as it fits."""
        self._require_editable()
        state = self._state(self._display())
        rows = state.layout.rows_of(state.rules.covered(self._find(state, piece))[0])
        self._store(replace(state, layout=state.layout.with_pins(rows, bool(pinned))))

    def unpin(self, piece: Piece | None = None) -> None:
        """Let one piece, or all, be replaced again."""
        if piece is not None:
            return self.pin(piece, False)
        self._require_editable()
        state = self._state(self._display())
        return self._store(replace(state, layout=state.layout.with_pins(slice(None), False)))

    def pin_places(self) -> Floats:
        """The (n, 3) local points, one on each pinned piece."""
        if not len(self.settings.house_pieces.read().pinned_rows):
            return np.zeros((0, 3))  # The panel asks at every redraw.
        state = self._state(self._display())
        placed = state.rules.anchored(state.layout, state.layout.pinned_rows)
        return self._wobble().bend(lattice.assets_of(state.rules.anchors(placed)) / 2)

    def footprint(self) -> Ints:
        """The (2, 2) lowest and highest (x, y) of the cells, or zeros if there are none."""
        if not len(cells := self.settings.cell_table.read()):
            return np.zeros((2, 2), int)
        return _footprints.get(cells.checksum(), lambda: lattice.footprint(cells.keys)).copy()

    def cell_prism(self, cell: Cell) -> tuple[Floats, float, float]:
        (x, y, z), size = lattice.cells_of(self._keys_of([cell]))[0].tolist(), self.cell_size
        return (_SQUARE + (x, y)) * size, z * size, (z + 1) * size

    _cells_of = staticmethod(lattice.cells_of)
    _layers = staticmethod(lattice.layers_of)

    @staticmethod
    def _key_of(cell: Cell) -> Ints:
        return lattice.cell_keys(cell)

    def _keys_of(self, cells: Any) -> Ints:
        listed = arguments.cell_rows(cells, ("x", "y", "z"), "house")
        arguments.refuse_cells(listed[listed[:, 2] < 0], "is below the ground. Use a z from 0 up")
        arguments.refuse_cells(
            listed[~lattice.in_bounds(listed)],
            f"is past the limit of a house. Keep x and y within {lattice.MAX_SPREAD} of 0, "
            f"and z below {lattice.MAX_HEIGHT}, or start a second house",
        )
        return lattice.cell_keys(listed)

    def _centers(self, keys: Ints) -> Floats:
        return self._wobble().bend(lattice.cells_of(keys) + 0.5)

    def _bend(self, points: Floats) -> Floats:
        return self._wobble().bend(points / self.cell_size)

    def _cell_at(self, point: Floats) -> Cell | None:
        return self._wobble().cell_at(point)

    def _cast(self, origin: Floats, direction: Floats) -> tuple[Any, ...] | None:
        display = self._display()
        hit = display.cast(origin, direction)
        to_ground = float(-origin[2] / direction[2]) if direction[2] else -1.0
        # From below, the ground does not hide what stands on it.
        if to_ground >= 0 and (hit is None or (direction[2] < 0 and to_ground < hit.distance)):
            cell = self._cell_at((origin + direction * to_ground) * (1, 1, 0))
            is_free = cell and not self.settings.cell_table.read().has(lattice.cell_keys([cell]))
            return (to_ground, None, cell if is_free else None) if cell else None
        if hit is None:
            return None
        state = self._state(display)
        placed = state.layout.placed(state.layout.rows_of(np.array([hit.anchor])))
        if not len(placed.poses):
            return None
        filled, beyond = cells_at(state.cells, hit.rest, state.rules.filled(placed))
        adjacent = beyond and lattice.cell_of(beyond)
        return hit.distance, lattice.cell_of(filled), adjacent, _pieces(state, placed)[0]

    def _display(self) -> HouseDisplay:
        return HouseDisplay(self.object, self.settings)

    def _state(self, display: Display) -> HouseState:
        return read_state(self.settings, display.kit.compiled.rules)

    def _edited(
        self, display: Display, state: HouseState, filled: Cells, emptied: Ints
    ) -> HouseState:
        return finish(state.with_cells(state.cells.edited(filled, emptied), filled.keys, emptied))

    def _show_edit(
        self, display: Display, before: HouseState, filled: Cells, emptied: Ints
    ) -> Steps[HouseState]:
        cells = before.cells.edited(filled, emptied)
        require_surface_in_limit(before.cells, cells, np.append(filled.keys, emptied))
        return _show(display, before, before.with_cells(cells, filled.keys, emptied))

    def _state_after(self, display: Display, before: HouseState) -> HouseState:
        return self._state(display).compared_with(before)

    def _reseed(self) -> None:
        self._require_editable()
        display = self._display()
        before = replace(self._state(display), solver_runs=0)  # so a seed gives the same pieces
        solving = before.after(before.solver.reroll_all(before.layout))
        self._store(run_steps(_show(display, before, solving)))

    def _redraw(self) -> None:
        self._require_editable()
        display = self._display()
        rules = display.kit.compiled.rules
        if self.settings.house_pieces.rules == rules.fingerprint:
            super()._redraw()
        else:
            self._store(run_steps(_show(display, None, state_steps(self.settings, rules))))

    def _store(self, state: HouseState) -> None:
        write_state(self.settings, state)

    def _wobble(self) -> HouseWobble:
        settings = self.settings
        return HouseWobble(settings.cell_table.read(), settings.read_wobble(), settings.cell_size)

    def _place_of(self, state: HouseState, piece: Piece) -> Placed | None:
        if not isinstance(piece, Piece):
            return None
        rows = state.layout.rows_of(self._keys_of([piece.cell]) + lattice.AROUND)
        near = state.rules.anchored(state.layout, rows)
        listed = _pieces(state, near)
        return near.take(np.array([listed.index(piece)])) if piece in listed else None

    def _find(self, state: HouseState, piece: Piece) -> Placed:
        if placed := self._place_of(state, piece):
            return placed
        raise StonewrightError(
            f'{piece!r:.90} is not in "{self.object.name}". Take a piece from house.pieces, or '
            "from a hit."
        )


def _show(
    display: Display, before: HouseState | None, solving: Steps[HouseState]
) -> Steps[HouseState]:
    after = yield from between(0, _SOLVING, solving)
    yield from between(_SOLVING, 1, display.show_steps(after, before))
    return after


def _pieces(state: HouseState, placed: Placed) -> list[Piece]:
    cells, names = lattice.cells_of(placed.cells).tolist(), state.rules.names
    rows = zip(cells, placed.poses.tolist(), placed.pinned.tolist(), strict=True)
    return [
        Piece(names[pose // ROTATIONS], tuple(cell), pose % ROTATIONS, pin)
        for cell, pose, pin in rows
    ]
