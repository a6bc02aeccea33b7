"""The plan can be read without a mesh, and its props have ids that stay put."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from stonewright.geometry.core.instancing import POSITION, MeshLibrary
from stonewright.geometry.town.cells import keys_of, new_cells
from stonewright.geometry.town.plan import Plan
from stonewright.geometry.town.planner import TownPlanner
from stonewright.geometry.town.whole import shell_of
from towns import builder_of, column_cells, generated_cells, inner, round_grid, scattered_cells

GRID = round_grid(45.0, irregularity=1.0)
LAYOUTS = {
    "generated": lambda: generated_cells(GRID, 1),
    "columns": lambda: column_cells(GRID, 2, built=0.5),
    "scattered": lambda: scattered_cells(GRID, 3, 0.35),
}


def props_by_id(cells, **options):
    props = builder_of(GRID, cells, **options).plan().props
    rows = zip(props.prop.tolist(), props.placements[:, POSITION].tolist(), strict=True)
    found = dict(zip(props.ids.tolist(), rows, strict=True))
    assert len(found) == len(props.prop) > 200, "two props have one id"
    return found


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_id_names_the_same_place_under_any_seed(layout):
    cells = LAYOUTS[layout]()
    first, *others = (props_by_id(cells, seed=seed) for seed in range(4))
    for other in others:
        shared = first.keys() & other.keys()
        assert len(shared) > len(first) / 4
        assert any(first[each][0] != other[each][0] for each in shared)
        # A wall moves a little when a seed gives it a gable. The next side is half an edge away.
        moves = [np.linalg.norm(np.subtract(first[i][1], other[i][1])[:2]) for i in shared]
        assert max(moves) < 0.35


def test_an_edit_changes_no_id_far_from_it():
    cells, vertex = column_cells(GRID, 4), GRID.nearest((-30, 0))
    edited = cells | {(vertex, layer): 3 for layer in range(9)}
    before, after = props_by_id(cells), props_by_id(edited)
    assert before != after

    def far(props):
        return {id: row for id, row in props.items() if row[1][0] > 0}

    assert far(before) == far(after) != {}


def test_turning_a_rule_off_changes_no_other_id():
    cells = column_cells(GRID, 5)
    fewer = props_by_id(cells, skipped_rules=frozenset({"LIFE"}))
    assert fewer.keys() < props_by_id(cells).keys()


def test_reading_the_plan_builds_no_mesh(monkeypatch):
    builder = builder_of(GRID, column_cells(GRID, 6))
    monkeypatch.delattr(MeshLibrary, "copy")
    prisms, props = builder.plan()
    assert len(prisms.layer) and len(props.ids)
    with pytest.raises(AttributeError):
        shell_of(builder)


@pytest.mark.parametrize("layout", ["columns", "scattered"])
def test_a_plot_has_the_same_plan_alone_as_with_the_whole_town(layout):
    planner = builder_of(GRID, LAYOUTS[layout]()).planner
    whole, plot_of = Plan.join(list(planner.all_plans())), planner.cache.plots.of_vertex
    for plot in planner.plots_in_use()[::3]:
        (alone,) = planner.plans(np.array([plot]))
        share = whole.take(
            plot_of[whole.prisms.vertices[:, 0]] == plot, plot_of[whole.props.vertex] == plot
        )
        pairs = zip([*alone.prisms, *alone.props], [*share.prisms, *share.props], strict=True)
        assert all(np.array_equal(*pair) for pair in pairs)


def test_planning_a_click_takes_no_more_memory_for_what_is_built_far_away():
    near = {cell: 1 for cell in column_cells(GRID, 7) if GRID.vertices[cell[0], 0] < -30}
    far = [vertex for vertex in inner(GRID) if GRID.vertices[vertex, 0] > 24]
    click, peaks = new_cells(keys_of([GRID.nearest((-42, 0))], 5), 2), []
    for layers in (0, 256):
        town = builder_of(GRID, near | {(v, layer): 1 for v in far for layer in range(layers)})
        before = replace(town.cells, known_checksum=town.cells.checksum())
        planner = TownPlanner(town.cache, before.with_rows(click), town.kit, town.options)
        tracemalloc.start()
        assert len(list(planner.plans(planner.plots_changed_since(before)))) == 1
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.1 * peaks[0]
