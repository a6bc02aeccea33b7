"""The Select tool: changing the hill town in a few inputs, and its keys in a small town."""

import bpy
import numpy as np
import stonewright as sw
from gui.hilltown import MOST_INPUTS, open_hilltown
from gui.setups import DEFAULT, INDUSTRY, NUMPAD, RIGHT_SELECT, under
from stonewright.geometry.town.cells import cells_of
from stonewright.operators.common import notice
from stonewright.operators.select.selection import selected_keys

TOOL = "stonewright.select"
GROUND = ("street", "garden", "rock")
FISHERMAN, LIGHTHOUSE = (-12.5, -69.5), (10, -80)
QUARTER = ((-36, -58, 0), (2, -34, 18))  # two corners of a box round it


def selected(town):
    return set(map(tuple, cells_of(selected_keys(town)).tolist()))


def state(town):
    return dict(town.cells), dict(town.kinds), selected(town)


def top_at(town, xy):
    vertex = town.grid.nearest(xy)
    return max(cell for cell in town.cells if cell[0] == vertex)


def seen_at(town, cell):
    return tuple(town.cell_centers([cell])[0] + town.object.location)


def carry(ui, town, start, end):
    """Move the mouse as far as one place on the water is from another."""
    (x0, y0), (x1, y1) = (ui.pixel((*xy, town.object.location.z + 1.8)) for xy in (start, end))
    yield from ui.move(ui.mouse._replace(x=ui.mouse.x + x1 - x0, y=ui.mouse.y + y1 - y0))


def undoes_to(ui, town, before):
    yield from ui.press("Z", ctrl=True)
    assert state(town) == before


def take_in_hilltown(ui, xy):
    town = yield from open_hilltown(ui)
    yield from ui.look_at((0, -60, 6), distance=110, tilt=30, turn=0)
    yield from ui.push(bpy.ops.stonewright.start_selecting)
    yield from ui.click(seen_at(town, top_at(town, xy)))
    assert selected(town) == set(town.building_at(top_at(town, xy)))
    return town


def test_a_house_of_the_hill_town_is_moved(ui):
    town = yield from take_in_hilltown(ui, FISHERMAN)
    before, house, place = state(town), selected(town), (-17, -77)
    yield from ui.press("G")
    yield from carry(ui, town, FISHERMAN, place)
    assert state(town) == before
    yield from ui.press("LEFTMOUSE")
    assert ui.inputs <= MOST_INPUTS
    moved = selected(town)
    assert len(moved) == len(house) and house.isdisjoint(town.cells)
    assert moved == set(town.building_at(top_at(town, place)))
    assert all(town.kinds[vertex, 0] == "street" for vertex, _ in house | moved)
    yield from undoes_to(ui, town, before)


def test_a_tower_of_the_hill_town_is_copied(ui):
    town = yield from take_in_hilltown(ui, LIGHTHOUSE)
    before, tower = state(town), selected(town)
    place = town.grid.vertices[vertex := town.grid.nearest((-20, -76))]
    yield from ui.press("D", shift=True)
    yield from carry(ui, town, town.grid.vertices[min(tower)[0]], place)
    yield from ui.press("RET")
    assert ui.inputs <= MOST_INPUTS
    assert selected(town) == {(vertex, layer) for _, layer in tower}
    assert town.cells.keys() == before[0].keys() | selected(town) | {(vertex, 0)}
    yield from undoes_to(ui, town, before)


def test_a_quarter_of_the_hill_town_is_raised_and_recolored(ui):
    town = yield from open_hilltown(ui)
    yield from ui.pick_tool(TOOL)
    yield from ui.drag(*QUARTER, steps=1)
    colors, kinds, quarter = before = state(town)
    streets = {cell: colors[cell] for cell in colors if kinds[cell] in GROUND}
    roofs = {(v, k) for v, k in quarter - streets.keys() if (v, k + 1) not in colors}
    assert len(roofs) > 14 and len(quarter & streets.keys()) > 14
    yield from ui.press("PAGE_UP")
    assert town.cells.keys() - colors.keys() == {(v, k + 1) for v, k in roofs}
    raised = state(town)
    yield from ui.push(bpy.ops.stonewright.recolor_cells, color=6)
    assert ui.inputs <= MOST_INPUTS
    assert town.cells == raised[0] | dict.fromkeys(raised[2] - streets.keys(), 6)
    yield from ui.open_sidebar()
    yield from ui.screenshot("selecting")
    yield from undoes_to(ui, town, raised)
    yield from undoes_to(ui, town, before)


def small_town(ui):
    """Gives a town, and the cells of a row of three and of a tower."""
    ui.draw_plainly()
    town = sw.add_town("SQUARE", size=44, irregularity=0)
    row = [(town.grid.nearest((x, 8)), 1) for x in (-12, -8, -4)]
    tower = [(town.grid.nearest((8, -8)), layer) for layer in (1, 2)]
    town.fill(row + tower + [(vertex, 0) for vertex, _ in row + tower])
    town.object.select_set(True)
    yield from ui.checkpoint()
    yield from ui.pick_tool(TOOL)
    yield from ui.look_at((0, 0, 0), distance=70, tilt=10, turn=0)
    return town, set(row), set(tower)


@under(DEFAULT, INDUSTRY, RIGHT_SELECT)
def test_cells_are_selected_as_in_blender_and_x_spares_the_town(ui):
    town, row, tower = yield from small_town(ui)
    before = state(town)
    for key in ("X", "DEL", "G"):
        yield from ui.press(key)
        assert "No cell is selected" in notice.shown() and not ui.running_operators
    assert state(town) == before
    for cells, modifiers, expected in (
        (row, {}, row),
        (tower, {"shift": True}, row | tower),
        (row, {"shift": True}, tower),
        (tower, {"ctrl": True}, set()),
    ):
        yield from ui.click(seen_at(town, max(cells)), **modifiers)
        assert selected(town) == expected
    lasso = (-18, 16), (18, 16), (18, 2), (-18, 2)
    if ui.setup == DEFAULT:
        tool = ui.window.workspace.tools.from_space_view3d_mode("OBJECT")
        tool.operator_properties("stonewright.select_cells").shape = "LASSO"
    how = {} if ui.setup == DEFAULT else {"button": "RIGHTMOUSE", "ctrl": True}
    yield from ui.drag(*lasso, steps=1, **how)
    assert selected(town) == row | {(vertex, 0) for vertex, _ in row}
    yield from ui.press("A", ctrl=ui.setup == INDUSTRY)
    assert selected(town) == set(town.cells)
    yield from ui.press("A", alt=True)
    assert not selected(town)
    yield from ui.click(seen_at(town, max(tower)))
    yield from ui.push(bpy.ops.stonewright.lower_cells)
    assert selected(town) == {min(tower)}
    yield from ui.press("X")
    assert town.cells.keys() == before[0].keys() - tower


@under(DEFAULT, NUMPAD)
def test_a_move_can_be_turned_lifted_refused_and_cancelled(ui):
    town, row, tower = yield from small_town(ui)
    yield from ui.click(seen_at(town, sorted(row)[1]))
    before = state(town)
    yield from ui.press("G")
    for place, reason in ((seen_at(town, min(tower)), "in the way"), ((27, 0), "off the grid")):
        yield from ui.click(place)
        assert reason in ui.window.modal_operators[0].caption
        if ui.setup == DEFAULT:
            yield from ui.screenshot(f"selecting-{reason.split()[0]}")
    yield from ui.press("RIGHTMOUSE")
    assert state(town) == before and not ui.running_operators

    yield from ui.move((4, 8))
    yield from ui.press("R")
    yield from ui.move((-8, 18))
    yield from ui.press("PAGE_UP")
    yield from ui.press("LEFTMOUSE")
    width, depth = np.ptp(town.cell_centers(selected(town)), axis=0)[:2]
    assert depth > width and {layer for _, layer in selected(town)} == {2}
    bpy.context.window_manager.operators[-1].properties.layers = 3
    with ui.in_viewport():
        bpy.ops.ed.undo_redo()
    assert {layer for _, layer in selected(town)} == {4}
    yield from ui.press("FOUR", alt=ui.setup == NUMPAD)
    assert {town.cells[cell] for cell in selected(town)} == {3}


@under(DEFAULT, NUMPAD)
def test_a_move_takes_an_axis_and_typed_numbers(ui):
    town, row, _ = yield from small_town(ui)
    yield from ui.click(seen_at(town, sorted(row)[1]))
    before = state(town)
    for keys, offset, turn in (
        ("G Y ONE TWO NINE BACK_SPACE MINUS", (0, -12), 0),
        ("G FOUR PERIOD FIVE", (4.5, 0), 0),
        ("R NINE ZERO", (0, 0), np.pi / 2),
    ):
        for key in (*keys.split(), "RET"):
            yield from ui.press(key)
        done = bpy.context.window_manager.operators[-1].properties
        assert np.allclose((*done.offset, done.turn), (*offset, turn), atol=1e-5)
        assert selected(town) != row
        yield from undoes_to(ui, town, before)
    yield from ui.press("G")
    yield from ui.press("X")
    yield from ui.click((4, -2))
    x, y = bpy.context.window_manager.operators[-1].properties.offset
    assert 8 <= x <= 16 and y == 0


def test_the_selection_is_inverted_and_framed_and_has_a_menu(ui):
    town, row, tower = yield from small_town(ui)
    yield from ui.click(seen_at(town, max(tower)))
    yield from ui.press("NUMPAD_PERIOD")
    assert np.allclose(ui.view.view_location, town.cell_centers(tower).mean(axis=0), atol=0.01)
    assert ui.view.view_distance < 30
    yield from ui.click(ui.center, "RIGHTMOUSE")
    yield from ui.screenshot("selecting-menu")
    yield from ui.press("D")  # the menu's first entry with that letter
    assert ui.running_operators == ["STONEWRIGHT_OT_duplicate_cells"]
    yield from ui.press("ESC")
    yield from ui.press("I", ctrl=True)
    assert selected(town) == town.cells.keys() - tower >= row


def test_cells_are_pasted_into_a_town_that_is_turned_and_scaled(ui):
    town, row, _ = yield from small_town(ui)
    other = sw.add_town("SQUARE", size=20, edge_length=2)
    root = other.object
    root.location, root.rotation_euler.z, root.scale = (44, 0, 3), 2, (1.5, 1.5, 1.5)
    yield from ui.checkpoint()
    yield from ui.look_at((22, 0, 0), distance=110, tilt=30, turn=0)
    yield from ui.click(seen_at(town, min(row)))
    before = state(town)
    yield from ui.press("C", ctrl=True)
    yield from ui.press("V", ctrl=True)
    yield from ui.click(place := (48, 4, 3))
    assert len(selected(other)) == len(row) and state(town) == before
    assert (other.cell_at(place)[0], 1) in selected(other)
    with ui.in_viewport():
        bpy.ops.ed.undo_redo()
    assert len(selected(other)) == len(row) and state(town) == before
    yield from ui.press("Z", ctrl=True)
    assert not other.cells
