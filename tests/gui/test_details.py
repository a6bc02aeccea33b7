"""The Detail tool in the hill town: each change takes few inputs, and each action is one undo."""

from math import atan2, degrees, radians

import bpy
import numpy as np
from gui.hilltown import MOST_INPUTS, hilltown, open_hilltown
from gui.setups import DEFAULT, INDUSTRY, RIGHT_SELECT, THREE_BUTTONS, under
from gui.user import Pixel
from mathutils import Euler, Vector
from stonewright import StonewrightError
from stonewright.operators.common import notice
from stonewright.operators.details import preview
from stonewright.operators.details.chosen import LIST_SCALE, detail_settings
from stonewright.operators.details.tool import detail_hints
from stonewright.panels.details import STONEWRIGHT_PT_detail_tool as Panel
from stonewright.scene.town.details import surface_at

TOOL = "stonewright.detail"
DISTANCE, DOWN = 16, Vector((0, 0, -1))
ROW, LABEL_ROWS, LIST_COLUMNS = 20, 1.35, 8  # of Blender's list of pictures


def start(ui):
    town = yield from open_hilltown(ui)
    detail_settings(bpy.context).turn = 0
    ui.area.spaces.active.show_region_tool_header = True
    yield from ui.pick_tool(TOOL)
    return town


def middle_of(detail):
    return Vector(detail.corners.mean(axis=0))


def heading_of(detail):
    """The turn of a view that looks at a detail's front, in degrees."""
    front = detail.matrix.col[1]
    return degrees(atan2(front.x, -front.y))


def ray_to(point, turn, tilt=70):
    back = Euler((radians(tilt), 0, radians(turn))).to_matrix().col[2]
    return point + back * DISTANCE, -back


def fits(what, *ray):
    try:
        return hilltown().preview(what, *ray)
    except StonewrightError:
        return None


def face(ui, name, suits=lambda detail, ray: True):
    """Look at the first detail of a name that is in plain sight, and suits."""
    for detail in hilltown().details:
        ray = ray_to(middle_of(detail), heading_of(detail))
        if detail.name == name and hilltown().detail_at(*ray) == detail and suits(detail, ray):
            yield from ui.look_at(middle_of(detail), DISTANCE, tilt=70, turn=heading_of(detail))
            return detail
    raise AssertionError(f"no {name} is in sight")


def over_a_street(ui):
    """Look down on a street, and give two free spots on it."""
    town = hilltown()
    for cell, kind in town.kinds.items():
        above = town.object.matrix_world @ Vector(town.cell_centers([cell])[0]) - DOWN * 40
        rays = [(above + Vector((x, 0.3, 0)), DOWN) for x in (-0.7, 0.7, -1.2, 1.2)]
        if kind == "street" and cell[1] > 1 and not any(town.detail_at(*ray) for ray in rays):
            hits = [surface_at(town, *ray) for ray in rays]
            if all(hit.cell == cell for hit in hits) and all(fits("tree", *ray) for ray in rays):
                yield from ui.look_at(hits[0].position, DISTANCE, tilt=12, turn=0)
                return [hit.position for hit in hits[:2]]
    raise AssertionError("no street has room")


def choose_from_the_list(ui, name):
    names = [each for family in hilltown().prop_names.values() for each in family]
    row, column = divmod(names.index(name), LIST_COLUMNS)
    header = ui.region("TOOL_HEADER")
    button = ui.beside(Pixel(header.x, header.y + header.height // 2), right=57)
    yield from ui.click(button)
    right, down = (column + 0.5) * LIST_SCALE, 1 + (row + 0.5) * (LIST_SCALE + LABEL_ROWS)
    yield from ui.click(ui.beside(button, right * ROW, -down * ROW))
    assert detail_settings(bpy.context).chosen == name


def highlight():
    return preview.shown(bpy.context)


def hints():
    return {hint.text: hint.words for hint in detail_hints(bpy.context)}


def placed():
    return {detail.name: detail for detail in hilltown().details if detail.placed}


def undo(ui):
    yield from ui.press("Z", ctrl=True)


def test_a_door_and_a_tree_go_on_exact_spots(ui):
    town = yield from start(ui)
    window = yield from face(ui, "window", lambda _, ray: fits("door", *ray))
    yield from choose_from_the_list(ui, "door")
    yield from ui.move(middle_of(window))
    ghost = highlight().under_caption
    assert hints() == {"Place": "Click", "Turn": "R", "Stop Placing": "Esc"}
    yield from ui.press("LEFTMOUSE")
    door = placed()["door"]
    assert np.allclose(door.corners, ghost, atol=1e-3) and window not in town.details
    along, out, _ = window.matrix.inverted() @ door.matrix.translation
    assert abs(along) < 0.05 and -0.3 < out < 0, "the door is not in a recess on that spot"

    spot, _ = yield from over_a_street(ui)
    yield from ui.move(spot)
    assert "at the foot of a wall" in highlight().refusal
    yield from choose_from_the_list(ui, "tree")
    yield from ui.click(spot)
    assert (placed()["tree"].matrix.translation - spot).length < 0.05
    yield from ui.press("ESC")
    assert ui.inputs <= MOST_INPUTS and not detail_settings(bpy.context).chosen
    yield from undo(ui)
    assert list(placed()) == ["door"]
    yield from undo(ui)
    assert not placed() and window in hilltown().details


@under(DEFAULT, INDUSTRY)
def test_one_window_is_removed_and_comes_back_on_the_spot(ui):
    town = yield from start(ui)
    window, before = (yield from face(ui, "window")), set(town.details)
    yield from ui.move(middle_of(window))
    assert highlight().caption == "Window" and hints()["Hide, Show"] == "X"
    yield from ui.press("X")
    assert set(town.details) == before - {window} and ui.inputs <= MOST_INPUTS
    assert highlight().caption == "Window (hidden)"
    yield from ui.press("DEL")
    assert set(town.details) == before
    yield from undo(ui)
    assert hilltown().hidden_details == (window,)

    hilltown().object.select_set(True)
    yield from ui.orbit()
    yield from ui.look_at((0, 0, 900), DISTANCE, tilt=150)
    yield from ui.press("DEL")
    assert "no detail here" in notice.shown() and hilltown().count_choices().hidden == 1
    yield from ui.push(bpy.ops.stonewright.clear_choices, which="HIDDEN")
    assert not any(hilltown().count_choices())


@under(THREE_BUTTONS)
def test_a_window_is_pinned_and_rerolled(ui):
    town = yield from start(ui)
    window = yield from face(ui, "window")
    yield from ui.move(middle_of(window))
    for caption in ("Window (pinned)", "Window"):
        yield from ui.press("P")
        assert highlight().caption == caption
    yield from ui.press("R")
    (other,) = (each for each in town.details if each.id == window.id)
    assert other.name != "window" and other.pinned and ui.inputs <= MOST_INPUTS
    yield from ui.orbit()
    ui.unfold([Panel], Panel)
    yield from ui.open_sidebar()
    yield from undo(ui)
    assert window in hilltown().details and not any(hilltown().count_choices())


@under(RIGHT_SELECT)
def test_a_tree_is_dragged_by_its_crown_and_esc_leaves_it(ui):
    town = yield from start(ui)
    here, there = yield from over_a_street(ui)
    crown = middle_of(town.place("tree", here - DOWN * 9, DOWN)) - DOWN * 0.5
    yield from ui.checkpoint()
    way = Vector(ui.pixel(there)) - Vector(ui.pixel(here))
    goal = Pixel(*map(round, Vector(ui.pixel(crown)) + way))

    yield from ui.move(crown)
    yield from ui.event("LEFTMOUSE", "PRESS")
    yield from ui.move(goal)
    assert (Vector(highlight().under_caption.mean(axis=0)) - there).xy.length < 0.3
    yield from ui.press("ESC")
    yield from ui.event("LEFTMOUSE", "RELEASE")
    assert (placed()["tree"].matrix.translation - here).length < 0.01 and not ui.running_operators

    yield from ui.drag(crown, goal, steps=2)
    assert (placed()["tree"].matrix.translation - there).length < 0.08
    assert ui.inputs <= MOST_INPUTS
    yield from undo(ui)
    assert (placed()["tree"].matrix.translation - here).length < 0.01


def test_r_tries_another_roof_and_its_menu_turns_one_ridge(ui):
    town = yield from start(ui)
    for cell in (cell for cell, kind in town.kinds.items() if kind == "house"):
        above = town.object.matrix_world @ Vector(town.cell_centers([cell])[0]) - DOWN * 40
        row = [each for each in town.building_at(cell) if each[1] == cell[1]]
        if len(row) > 1 and surface_at(town, above, DOWN).cell == cell:
            forms = {town.roof_at(each).form for each in row}
            if forms == {"gable"} and not town.detail_at(above, DOWN):
                break
    spot = surface_at(town, above, DOWN).position
    yield from ui.look_at(spot, DISTANCE, tilt=0, turn=0)
    yield from ui.move(spot)
    assert highlight().caption == "Gable Roof"
    yield from ui.press("R")
    assert {town.roof_at(each).form for each in row} == {"hip"}
    yield from undo(ui)
    ridge = hilltown().roof_at(cell).ridge
    yield from ui.click(spot)
    yield from ui.screenshot("roof_menu")
    yield from ui.press("R")  # which Blender underlines in the second column's Turn Ridge
    assert [each for each in row if hilltown().roof_at(each).chosen] == [cell]
    assert hilltown().roof_at(cell).ridge != ridge and ui.inputs <= MOST_INPUTS
    yield from undo(ui)
    assert not any(hilltown().count_choices())


def test_the_users_object_is_turned_and_placed_and_its_deletion_is_told(ui):
    yield from start(ui)
    here, there = yield from over_a_street(ui)
    with ui.in_viewport():
        bpy.ops.mesh.primitive_monkey_add(size=0.8, location=(0, 0, 200))
        detail_settings(bpy.context).object = bpy.context.object
    yield from ui.checkpoint()
    yield from undo(ui)  # The tool's field is not undone, and must let go of the object.
    assert detail_settings(bpy.context).object is None
    yield from ui.press("Z", ctrl=True, shift=True)
    town, detail_settings(bpy.context).object = hilltown(), bpy.context.object
    yield from ui.move(here)
    heading = heading_of(town.preview(bpy.context.object, here - DOWN, DOWN))
    yield from ui.press("R")
    yield from ui.press("LEFTMOUSE")
    monkey = placed()["Suzanne"]
    assert (monkey.matrix.translation - here).xy.length < 0.05 and ui.inputs <= MOST_INPUTS
    assert round(heading_of(monkey) - heading) % 360 == 45

    with ui.in_viewport():
        bpy.ops.object.delete("EXEC_DEFAULT", True)
    yield from ui.move(there)
    assert '"Suzanne" was deleted' in highlight().refusal
    yield from ui.press("LEFTMOUSE")
    assert '"Suzanne" was deleted' in notice.shown() and town.count_choices().placed == 1
    yield from undo(ui)
    yield from ui.click(there)
    assert hilltown().count_choices().placed == 2
    yield from ui.press("RIGHTMOUSE")
    yield from ui.move(middle_of(monkey))
    yield from ui.press("X")
    assert hilltown().count_choices()[:3] == (0, 0, 1)


def test_a_key_keeps_its_target_while_the_mouse_rests(ui):
    town = yield from start(ui)
    spot, _ = yield from over_a_street(ui)
    tree = town.place("tree", spot - DOWN * 40, DOWN)
    yield from ui.look_at(spot, DISTANCE, tilt=50, turn=0)
    crown = middle_of(tree).lerp(Vector(tree.corners[1::2].mean(axis=0)), 0.7)
    yield from ui.move(crown)
    (family,) = (names for names in town.prop_names.values() if "tree" in names)
    seen, count = set(), town.count_choices()
    for _ in family:
        yield from ui.press("R")
        seen |= placed().keys()
    assert len(seen) > 3 and town.count_choices() == count
    yield from ui.press("X")
    assert not placed()
