"""The cells that are kept between clicks are always those of the file, and cheap to ask about."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from stonewright.scene.building.cell_values import CellValues
from stonewright.scene.store.cells import StoredCells

ops = bpy.ops.stonewright


@pytest.fixture(params=["town", "house"])
def built(request, scene):
    """A building with two cells, those with their colors, and the cell above them."""
    if request.param == "town":
        building = sw.Town.create(sw.make_grid([(-12, -12), (12, -12), (12, 12), (-12, 12)]))
        place = (building.grid.nearest((0, 0)),)
    else:
        building, place = sw.House.create(wobble=0), (0, -1)
    building.fill(cells := {(*place, 0): 3, (*place, 1): 5})
    return building, cells, (*place, 2)


def test_cells_read_like_a_dictionary_before_and_after_they_are_gone_through(built):
    building, expected, above = built
    cells, (*place, last, _) = building.cells, above
    # The last two have the key of a filled cell in a town and in a house.
    others = [(*place, last - 1, 256), (*place, last - 1, 512), (), 7, "ab", None, (10**30,) * 3]
    others += [(*place, last, layer) for layer in (0, 1, 2, -1, 0.5, 1.0, np.int8(1), "1")]
    for _ in range(2):
        assert [cells.get(each) for each in others] == [expected.get(each) for each in others]
        assert cells == expected and expected == cells and cells == building.cells
    assert cells | cells | {1: 2} == {1: 2} | cells == expected | {1: 2}
    assert list(reversed(cells)) == list(reversed(expected)) and str(cells) == str(expected)
    cells.copy().clear()
    building.add(above)
    assert cells == expected and building.top_layer == 2


def test_undo_and_a_copy_each_have_their_own_cells(built):
    building, expected, above = built
    bpy.ops.ed.undo_push()
    building.add(above, 1)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert building.cells == expected
    twin = type(building)(building.object.copy())
    twin.add(above, 2)
    building.paint(min(expected), 4)
    assert twin.cells == expected | {above: 2}
    assert building.cells == expected | {min(expected): 4}
    for each in (building, twin):
        assert each.settings.cell_table.colors.tolist() == list(each.cells.values())


def test_clicks_neither_read_the_stored_columns_nor_list_the_cells(built, monkeypatch):
    building, expected, above = built
    origin, read = (*building.cell_centers([above])[0, :2], 99), type(StoredCells.cell_keys).__get__

    def read_order_only(column, group, owner):
        assert column._name not in ("cell_keys", "colors", "kinds")
        return read(column, group, owner)

    with monkeypatch.context() as patch:
        patch.setattr(type(StoredCells.cell_keys), "__get__", read_order_only)
        patch.setattr(CellValues, "_dictionary", None)
        ops.build(origin=origin, color=1)
        ops.build(origin=origin, action="PAINT", color=2)
        assert len(building.cells) == 3 and building.cells[above] == 2
        ops.build(origin=origin, action="REMOVE")
    assert building.cells == expected
