import bpy
import numpy as np
import pytest
import stonewright as sw
from hills import builder_in, terraces, town_of, walled
from stonewright.geometry.cells.table import Cells
from stonewright.geometry.town.builder import TownBuilder
from stonewright.geometry.town.cells import MAX_LAYERS
from stonewright.scene.town.api import KINDS
from towns import inner, round_grid, shown


@pytest.fixture
def town(scene):
    return sw.Town.create(round_grid())


def test_a_new_cell_is_a_street_at_the_water_and_a_filled_one_keeps_its_kind(town):
    vertex = inner(town.grid)[0]
    town.fill([(vertex, 0), (vertex, 1)])
    town.add((vertex, 2), 4, kind="hall")
    assert town.kinds == {(vertex, 0): "street", (vertex, 1): "house", (vertex, 2): "hall"}
    town.add((vertex, 2), 5)
    town.paint((vertex, 2), 6)
    assert (town.kinds[vertex, 2], town.cells[vertex, 2]) == ("hall", 6)
    with pytest.raises(TypeError):
        town.kinds[vertex, 2] = "rock"


def test_a_town_is_copied_by_its_cells_and_kinds(town):
    town.fill(zip(inner(town.grid), [0] * 6, strict=False))
    for vertex, kind in zip(inner(town.grid), KINDS, strict=False):
        town.add((vertex, 1), 3, kind=kind)
    twin = sw.Town.create(town.grid)
    twin.fill(town.cells, kind=town.kinds)
    assert twin.kinds == town.kinds and set(twin.kinds.values()) == set(KINDS)
    assert np.array_equal(shown(twin), shown(town))


@pytest.mark.parametrize("kind", ["castle", "", 3, ["street"], {(0, 0, 0): "rock"}])
def test_an_unknown_kind_is_refused(town, kind):
    cell = inner(town.grid)[0], 0
    town.add(cell, kind="garden")
    with pytest.raises(sw.StonewrightError, match=r"rampart, hall|not a cell"):
        town.add(cell, 2, kind=kind)
    assert (town.cells, town.kinds) == ({cell: 0}, {cell: "garden"})


def test_kinds_are_saved(town, tmp_path):
    cell = inner(town.grid)[0], 1
    town.add(cell, kind="rampart")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "town.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "town.blend"))
    assert sw.Town(bpy.data.objects["Town"]).kinds == {cell: "rampart"}


def fingerprints(builder, plots):
    return {chunk.key: chunk.fingerprint for _, chunk in builder.chunks(plots)}


def generated(grid):
    town = sw.Town.create(grid)
    town.generate(hill=None, walls=True)
    return town


@pytest.mark.parametrize(
    "make",
    [
        lambda: generated(round_grid(52.0)),
        lambda: town_of(grid := round_grid(44.0), terraces(grid, 9, houses=0.2)),
        lambda: town_of(*walled(2)[::2]),
    ],
    ids=["generated", "terraces", "wall"],
)
def test_edits_give_what_one_fill_does(scene, make):
    town, random = make(), np.random.default_rng(0)
    builder = builder_in(town)
    chunks = fingerprints(builder, builder.plots_in_use())
    for _ in range(25):
        cells = builder.cells
        tops = np.flatnonzero(np.diff(cells.keys // MAX_LAYERS, append=-1))
        key = cells.keys[random.choice(tops)] + random.choice([0, 0, 1, 1, -1])
        kind = random.choice([1, 1, 1, 0, 2, 4, 4, 5, -1, -1])
        key += key % MAX_LAYERS == MAX_LAYERS - 1  # Nothing is below layer 0.
        after = (
            cells.without(np.array([key]))
            if kind < 0
            else cells.with_rows(Cells.of([key], 0, kind))
        )
        builder = TownBuilder(builder.cache, after, builder.kit, builder.options)
        plots = builder.plots_changed_since(cells)
        stale = set(builder.keys_on(plots))
        chunks = {k: v for k, v in chunks.items() if k not in stale} | fingerprints(builder, plots)
        assert chunks == fingerprints(builder, builder.plots_in_use())


def test_an_edit_on_a_hill_stays_local(scene):
    grid = round_grid(110.0)
    town = town_of(grid, terraces(grid, 30, houses=0.2))
    before = town.settings.cell_table.read()
    vertex = grid.nearest((0, 10))
    town.add((vertex, 1 + max(k for v, k in town.cells if v == vertex)), kind="street")
    builder = builder_in(town)
    assert len(builder.plots_changed_since(before)) <= 9 < len(builder.plots_in_use()) / 8
