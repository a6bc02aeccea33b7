"""The plan can be read without a mesh, and its props have ids that stay put."""

import numpy as np
import pytest
from stonewright.geometry.core.instancing import POSITION, MeshLibrary
from stonewright.geometry.town.whole import shell_of
from towns import builder_of, column_cells, generated_cells, round_grid, scattered_cells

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
