"""Towns: cells on a grid, built by marching prisms."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import bpy
import numpy as np
from numpy.typing import ArrayLike

from ...geometry.cells.table import NO_KIND, CellKind, Cells
from ...geometry.core.arrays import Floats, Ints, transformed
from ...geometry.core.errors import StonewrightError
from ...geometry.core.jobs import as_steps, at_once
from ...geometry.core.steps import Steps, between, finish
from ...geometry.grid import Grid, Outline
from ...geometry.town.cells import MAX_LAYERS, cells_of, keys_of, new_cells
from ...geometry.town.choices import NO_CHOICES, Choices
from ...geometry.town.lane import Lane
from ...geometry.town.layouts.land import island_of
from ...geometry.town.layouts.towns import HARBOR, LAYOUTS, Request, lay_out
from ...geometry.town.planner import TownPlanner
from ...geometry.town.walks import WalkGraph, walk_graph
from ..building.api import NO_KEYS, Building, Cell, Point
from ..building.display import Display
from ..building.whole import require_at_most
from ..common import arguments
from ..common.ownership import deleted_on_failure
from ..common.progress import Progress, long_work, run_steps
from ..outlines.reading import Source
from ..store.map_frames import read_map_frame, write_map_frame
from ..store.root import RootSettings
from ..store.wrapper import acts_in_own_scene, kind_of, link_to_scene, new_root
from . import details, growing, overruling, regions, roofs
from .choices import ChoiceCounts, clear_choices, count_choices
from .details import Detail
from .display import TownDisplay
from .infill import generate_part
from .roofs import Roof
from .separate import to_objects
from .stored import read_corridors, read_foundation, read_grid_cache, read_town_wobble, style_of

Placeable: TypeAlias = str | bpy.types.Object

MAX_DETAIL_CHOICES = 10_000
KINDS = tuple(kind.name.lower() for kind in CellKind)
MAX_GENERATED_HEIGHT = 64
MAX_TRIANGLES = 50_000_000  # Where memory runs out while it places the props, Blender crashes.
_LAYOUT_SHARE = 0.2  # of the work of `generate`
_FEW_EDITS, _FEW_CELLS = 100, 15_000  # which are not worth an estimate of the triangles


def is_town(obj: object) -> bool:
    return kind_of(obj) == Town.KIND


class Town(Building):
    """Wraps a town's root object. A cell is (vertex, layer), and a color is a palette index."""

    KIND = "TOWN"

    @classmethod
    def create(cls, grid: Grid, *, name: str = "Town", seed: int = 0) -> Town:
        """A new town in the active collection: all water, with nothing built yet.

        A grid that is far from the origin is centered, and the town's object moved out instead.
        """
        if not isinstance(grid, Grid):
            raise StonewrightError(
                f"A town needs a grid, not {type(grid).__name__}. Make one with make_grid(outline)."
            )
        seed = arguments.seed(seed)
        grid, offset = grid.near_origin()
        with at_once(), deleted_on_failure():
            root = new_root(cls.KIND, str(name))
            root.location = (*offset, 0)
            if grid.frame:
                write_map_frame(root, grid.frame)
            root.empty_display_size = grid.edge_length / 4
            settings = RootSettings.of(root)
            settings.set_quietly(seed=seed)
            settings.town_grid.write(grid)
            settings.cell_table.write(Cells.of())
            town = cls(root)
            town._redraw()
        link_to_scene(root)
        return town

    @property
    def grid(self) -> Grid:
        grid = read_grid_cache(self.settings).grid
        if grid.outline and (frame := read_map_frame(self.object)):
            return replace(grid, outline=replace(grid.outline, frame=frame))
        return grid

    @property
    def layer_height(self) -> float:
        return self.grid.edge_length * style_of(self.settings).measures.layer_height

    @property
    def cell_size(self) -> float:
        return self.grid.edge_length

    @property
    def outline(self) -> Outline | None:
        return self.grid.outline

    @property
    def irregularity(self) -> float:
        return self.grid.irregularity

    @property
    def grid_seed(self) -> int:
        return self.grid.seed

    @property
    def has_hand_work(self) -> bool:
        """Whether `generate` would lose anything that was built, painted or removed by hand."""
        return bool(self.cells) and not self.settings.cell_table.is_generated

    @property
    def kinds(self) -> Mapping[Any, str]:
        """The kind of every filled cell, as it is now."""
        return self._mapping("kinds", lambda rows: np.take(KINDS, rows.kinds).tolist())

    def add(self, cell: Cell, color: int = 0, *, kind: str | None = None) -> None:
        """Fill a cell. One that is filled already takes the color, and the kind if one is given."""
        self.fill([cell], color, kind=kind)

    def fill(
        self,
        cells: Iterable[Cell] | Mapping[Any, int],
        color: int = 0,
        *,
        kind: str | Mapping[Any, str] | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Fill many cells in one rebuild. A mapping gives each its own color, or its own kind.

        Without a kind, a filled cell keeps its own, and a new one is a street at the ground and a
        house above. `progress` is called with the share of the work that is done.
        """
        rows = self._rows_of(cells, color)
        if isinstance(kind, Mapping):
            named = Cells.of(self._keys_of(kind), 0, [_kind(each) for each in kind.values()])
            kinds = np.where(named.has(rows.keys), named.kinds_at(rows.keys), rows.kinds)
            rows = replace(rows, kinds=kinds)
        elif kind is not None:
            rows = Cells.of(rows.keys, rows.colors, _kind(kind))
        self._edit_by_hand(rows, progress=progress)

    def building_at(self, cell: Cell) -> list[Cell]:
        """The cells of one color and kind that are joined to a filled cell, itself included."""
        return regions.building_at(self, cell)

    def move(
        self, cells: Iterable[Cell], offset: ArrayLike, *, layers: int = 0, turn: float = 0.0
    ) -> list[Cell]:
        """Move cells to the vertices that best keep their shape. Gives the new cell of each.

        `offset` is (x, y) in the grid's meters, and `turn` is in radians about the cells' middle.
        They stand on the ground that they come to, and `layers` higher.
        """
        return regions.move_or_copy(self, cells, offset, layers, turn, None)

    def copy(
        self,
        cells: Iterable[Cell],
        offset: ArrayLike,
        *,
        layers: int = 0,
        turn: float = 0.0,
        into: Town | None = None,
    ) -> list[Cell]:
        """Copy cells to where `move` would take them. Gives the new cell of each.

        `into` another town, they go cell for cell, with their middle at the same (x, y) of its
        grid, plus `offset`.
        """
        return regions.move_or_copy(self, cells, offset, layers, turn, into or self)

    def add_storey(self, cells: Iterable[Cell]) -> list[Cell]:
        """Raise the buildings among some cells, and leave ground alone. Gives the cells after."""
        return regions.change_storeys(self, cells, 1)

    def remove_storey(self, cells: Iterable[Cell]) -> list[Cell]:
        """Lower the buildings among some cells, to one storey at least. Gives the cells after."""
        return regions.change_storeys(self, cells, -1)

    @long_work
    def generate(
        self,
        *,
        seed: int | None = None,
        density: float = 0.6,
        height: int = 4,
        hill: int | None = 0,
        walls: bool = False,
        layout: str | None = None,
        only: Iterable[Cell] | None = None,
        progress: Progress | None = None,
    ) -> Steps[None]:
        """Replace all cells by a laid-out town, which can be edited like any other.

        `density` runs from bare quays at 0 to a warren at 1, and `height` is the most storeys that
        a house has; towers rise higher. `seed` defaults to the town's own. `hill` is the layers
        that the ground rises where the town follows no terrain; None suits the grid. `layout` is
        "HARBOR", "HILL_TOWN", "CASTLE" or "VILLAGE". A harbor with no hill and no walls is flat.
        With `only`, the columns of those cells get lanes and new houses, and no other changes.
        """
        seed = self.settings.seed if seed is None else arguments.seed(seed)
        density = arguments.in_range(density, "density", 0, 1)
        height = round(arguments.in_range(height, "height", 1, MAX_GENERATED_HEIGHT))
        hill = None if hill is None else round(arguments.in_range(hill, "hill", 0, np.inf))
        name = HARBOR if layout is None else str(layout).upper().replace(" ", "_")
        if name not in LAYOUTS:
            raise StonewrightError(
                f"The layout is {layout!r:.60}. Give one of {', '.join(LAYOUTS)}."
            )
        request = Request(name, seed, density, height, hill, bool(walls))
        if only is None:
            yield from self._generate(request, progress)
        else:
            yield from generate_part(self, request, self._keys_of(only), progress)

    @long_work
    def grow(self, outline: Source) -> Steps[list[Cell]]:
        """Add land to the grid, and give its ground cells, which are empty.

        The outline is any that `make_grid` takes, in the grid's own coordinates; an object counts
        where it is seen. Old vertices keep their index, and inner ones their place.
        """
        return growing.grow(self, outline)

    @property
    def highest_hill(self) -> int:
        """The most layers that `generate` can raise on this grid."""
        return island_of(read_grid_cache(self.settings)).highest_hill

    @property
    def default_hill(self) -> int:
        """The layers that `generate` raises for `hill=None`."""
        return island_of(read_grid_cache(self.settings)).pleasant_hill

    @property
    def follows_terrain(self) -> bool:
        """Whether the town steps with a terrain's slope."""
        return self.settings.foundation.follows

    def walk_graph(self, *, progress: Progress | None = None) -> WalkGraph:
        """The streets, terraces, wall-walks and stairs as a graph, with points in world space."""
        return run_steps(self._walk_graph(), progress)

    def _walk_graph(self) -> Steps[WalkGraph]:
        graph = yield from walk_graph(self._planner())
        return graph._replace(points=transformed(self._bend(graph.points), self.matrix))

    @property
    def details(self) -> tuple[Detail, ...]:
        """Every door, window, tree, stair and other prop that shows."""
        return details.details_of(self)

    @property
    def hidden_details(self) -> tuple[Detail, ...]:
        return details.hidden_details(self)

    @property
    def prop_names(self) -> dict[str, tuple[str, ...]]:
        """The names that `place` takes, by family."""
        families = style_of(self.settings).families
        return {heading: each.names for heading, each in families.items() if each.seat}

    def detail_at(self, origin: Point, direction: Point) -> Detail | None:
        """The detail that a world ray meets before any wall, roof or floor."""
        return details.detail_at(self, origin, direction)

    def place(
        self, name: Placeable, origin: Point, direction: Point, *, turn: float = 0.0
    ) -> Detail:
        """Add a prop or a user's object where a ray lands. The rules' props in its way go.

        One that stands free is turned by `turn` radians.
        """
        return overruling.placing(self, name, origin, direction, turn).apply(self)

    def slide(
        self, detail: Detail, origin: Point, direction: Point, *, turn: float = 0.0
    ) -> Detail:
        """Move a detail to where a ray lands. In another cell it has another id."""
        return overruling.sliding(self, detail, origin, direction, turn).apply(self)

    def preview(
        self, name: Placeable | Detail, origin: Point, direction: Point, *, turn: float = 0.0
    ) -> Detail:
        """What `place` or `slide` would give, or their refusal. Nothing is changed."""
        edit = overruling.sliding if isinstance(name, Detail) else overruling.placing
        return edit(self, name, origin, direction, turn).detail

    def hide(self, detail: Detail) -> None:
        """Keep a detail's place empty, whatever the rules would put there."""
        overruling.keep(self, detail, is_hidden=True)

    def pin(self, detail: Detail) -> None:
        """Keep a detail as it is, whatever the seed."""
        overruling.keep(self, detail, is_hidden=False)

    def reroll(self, detail: Detail) -> Detail:
        """Pin the next prop of a detail's family in its place. Stairs go to the next place."""
        return overruling.rerolling(self, detail).apply(self)

    def restore(self, detail: Detail) -> None:
        """Show a hidden detail again. Give any other back to the rules, or remove a placed one."""
        overruling.restore(self, detail)

    def roof_at(self, cell: Cell) -> Roof | None:
        """The roof on top of a cell's column. None if there is none to choose."""
        return roofs.roof_at(self, cell)

    def set_roof(
        self, cells: Iterable[Cell], form: str | None = None, *, ridge: float | None = None
    ) -> None:
        """Overrule the roofs over some cells, where they can take the form.

        `ridge` is an angle in the grid's plane, in radians. With neither, the rules decide again.
        """
        roofs.set_roof(self, cells, form, ridge)

    def turn_ridge(self, cells: Iterable[Cell]) -> None:
        """Give the roofs over some cells gables in the next direction that has room."""
        roofs.turn_ridge(self, cells)

    def count_choices(self) -> ChoiceCounts:
        return count_choices(self)

    def clear_choices(self, which: str | None = None) -> None:
        """Give all details and roofs back to the rules, or one field of `count_choices`."""
        clear_choices(self, which)

    def bookmark(self) -> Callable[[], None]:
        """A function that restores the present cells, their order and the choices."""
        choices, restore_cells = self.settings.choices.read(), super().bookmark()

        def go_back() -> None:
            self._require_editable()
            self.settings.choices.write(choices)
            restore_cells()

        return go_back

    @acts_in_own_scene
    def to_objects(
        self, *, details: bool = True, linked_props: bool = True, progress: Progress | None = None
    ) -> bpy.types.Collection:
        """A new collection with an object for each building, whose origin is at its foot.

        Props are linked duplicates that are parented to it, or else a part of its mesh.
        """
        return to_objects(self, details=details, linked_props=linked_props, progress=progress)

    def make_way(self) -> None:
        """Clear the cells that stand on a terrain's roads, and give its rivers quays and bridges.

        A level town builds gates over a road. What was cleared for one that has since moved or
        gone comes back.
        """
        stored = self.settings.cell_table
        was_generated = stored.is_generated
        self._open_lane(stored.read(), self.settings.lane.read())
        stored.is_generated = was_generated

    def cell_prism(self, cell: Cell) -> tuple[Floats, float, float]:
        """A cell's picking shell in local space: its (k, 2) outline, its bottom and its top."""
        vertex, layer = divmod(int(self._keys_of([cell])[0]), MAX_LAYERS)
        outline, height = read_grid_cache(self.settings).shells.outline(vertex), self.layer_height
        bottom = (layer - 0.5) * height
        return outline, bottom, bottom + height

    _cells_of = staticmethod(cells_of)

    @staticmethod
    def _key_of(cell: Cell) -> Ints:
        return keys_of(*cell)

    @staticmethod
    def _layers(keys: Ints) -> Ints:
        return keys & MAX_LAYERS - 1

    def _generate(self, request: Request, progress: Progress | None = None) -> Steps[None]:
        builder = self._display().with_choices(NO_CHOICES).builder(Cells.of())
        options = replace(builder.options, bridges=(), avenues=())
        steps = lay_out(builder.cache, builder.kit, options, request)
        table = yield from between(0, _LAYOUT_SHARE, steps)
        choices = replace(self.settings.choices.read(), origins={})  # No column is a copy now.
        building = as_steps(lambda: self._open_lane(table, Lane(), progress, choices))
        yield from between(_LAYOUT_SHARE, 1, building)
        self.settings.cell_table.is_generated = True
        self.settings.cell_table.request = json.dumps(request)

    def _regenerate(self) -> bool:
        """Lay out a town again that has not been edited since, and tell whether that was done."""
        stored = self.settings.cell_table
        if not (stored.is_generated and stored.request):
            return False
        try:
            finish(self._generate(Request(*json.loads(stored.request))))
        except StonewrightError:  # The new ground has no room for it.
            return False
        return True

    def _open_lane(
        self,
        cells: Cells,
        lane: Lane,
        progress: Progress | None = None,
        choices: Choices | None = None,
    ) -> None:
        if (corridors := read_corridors(self.settings)).vertices:
            foundation, style = read_foundation(self.settings), style_of(self.settings)
            cells, lane = lane.open(cells, corridors, foundation, style)
        else:
            cells, lane = lane.close(cells), Lane()
        emptied = self.settings.cell_table.read().without(cells.keys).keys
        earlier = self.settings.lane.read()
        self.settings.lane.write(lane)  # first, since its bridges are drawn with the cells
        try:
            is_drawn = self._edit_all(cells, emptied, progress, choices)
        except BaseException:
            self.settings.lane.write(earlier)
            raise
        if not is_drawn and (lane.bridges, lane.avenues) != (earlier.bridges, earlier.avenues):
            self._redraw()

    def _edit_by_hand(
        self,
        filled: Cells,
        emptied: Ints = NO_KEYS,
        progress: Progress | None = None,
        *,
        choices: Choices | None = None,
    ) -> None:
        if self._edit_all(filled, emptied, progress, choices):
            self.settings.cell_table.is_generated = False

    def _edit_all(
        self, filled: Cells, emptied: Ints, progress: Progress | None, choices: Choices | None
    ) -> bool:
        """Change cells and choices in one rebuild, and tell whether that changed anything."""
        if choices is None or choices.key == self.settings.choices.key:
            return self._edit(filled, emptied, progress)
        if (count := len(choices.details)) > MAX_DETAIL_CHOICES:
            raise StonewrightError(
                f"That would make {count:,} choices of details, past the limit of "
                f"{MAX_DETAIL_CHOICES:,} for one town. Clear some, or build a second town."
            )
        self._edit(filled, emptied, progress, self._display().with_choices(choices))
        self.settings.choices.write(choices)
        return True

    def _choose(self, choices: Choices) -> None:
        self._edit_by_hand(Cells.of(), choices=choices)

    def _planner(self) -> TownPlanner:
        return self._display().builder(self.settings.cell_table.read()).planner

    def _new_rows(self, keys: Ints, colors: ArrayLike) -> Cells:
        levels = read_foundation(self.settings).levels_at(keys // MAX_LAYERS)
        rows = new_cells(keys, colors, levels)
        kinds = self.settings.cell_table.read().kinds_at(rows.keys)
        return replace(rows, kinds=np.where(kinds == NO_KIND, rows.kinds, kinds))

    def _keys_of(self, cells: Any) -> Ints:
        outer, listed = self.grid.outer, arguments.cell_rows(cells, ("vertex", "layer"), "town")
        vertices, layers = listed.T
        arguments.refuse_cells(
            listed[(vertices < 0) | (vertices >= len(outer))],
            f"is unknown: the grid has vertices 0 to {len(outer) - 1}. "
            "Find one with grid.nearest(xy) or town.cell_at(point)",
        )
        arguments.refuse_cells(
            listed[outer[vertices]],
            "is on an outer vertex, and those are never built on. "
            "Find an inner one with grid.nearest(xy)",
        )
        arguments.refuse_cells(
            listed[(layers < 0) | (layers >= MAX_LAYERS)],
            f"is in an unknown layer. Use a layer from 0, at the water, to {MAX_LAYERS - 1}",
        )
        return keys_of(vertices, layers)

    def _centers(self, keys: Ints) -> Floats:
        vertices, layers = np.divmod(keys, MAX_LAYERS)
        straight = np.column_stack([self.grid.vertices[vertices], layers * self.layer_height])
        return self._bend(straight)

    def _bend(self, points: Floats) -> Floats:
        return read_town_wobble(self.settings).bend(points)

    def _cell_at(self, point: Floats) -> Cell | None:
        straight = read_town_wobble(self.settings).unbend(point[None])[0]
        return read_grid_cache(self.settings).shells.cell_at(straight, self.layer_height)

    def _cast(self, origin: Floats, direction: Floats) -> tuple[Any, ...] | None:
        cache, cells = read_grid_cache(self.settings), self.settings.cell_table.read()
        wobble, foundation = read_town_wobble(self.settings), read_foundation(self.settings)
        return wobble.raycast(cache, cells, origin, direction, foundation)

    def _display(self) -> TownDisplay:
        return TownDisplay(self.object, self.settings)

    def _state(self, display: Display) -> Cells:
        return self.settings.cell_table.read()

    def _edited(self, display: Display, state: Cells, filled: Cells, emptied: Ints) -> Cells:
        return state.edited(filled, emptied)

    def _show_edit(
        self, display: Display, before: Cells, filled: Cells, emptied: Ints
    ) -> Steps[Cells]:
        after = before.edited(filled, emptied)
        if len(filled) + len(emptied) > _FEW_EDITS and len(after) > _FEW_CELLS:
            estimate = partial(display.estimate_triangles, details=True)
            # A town from an older release may be past the limit, and can still be made smaller.
            if (triangles := estimate(after)) > MAX_TRIANGLES and triangles > estimate(before):
                advice = "Build a second town beside it"
                require_at_most(triangles, MAX_TRIANGLES, "That town", "one town", advice)
        yield from display.show_steps(after, before)
        return after

    def _store(self, state: Cells) -> None:
        self.settings.cell_table.write(state)


def _kind(name: Any) -> int:
    if not (isinstance(name, str) and name.lower() in KINDS):
        raise StonewrightError(f"The kind is {name!r:.60}. Give one of {', '.join(KINDS)}.")
    return KINDS.index(name.lower())
