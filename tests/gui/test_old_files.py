"""A town that release 0.1 saved can be built on in the window, with undo and the sidebar."""

from pathlib import Path

import bpy
import stonewright as sw
from mathutils import Vector

TOWN = Path(__file__).parents[1] / "promises" / "0.1" / "town.blend"


def test_an_old_file_that_is_open_when_the_extension_is_enabled(ui):
    bpy.ops.preferences.addon_disable(module=sw.__name__)
    bpy.ops.wm.open_mainfile(filepath=str(TOWN), load_ui=True)
    yield
    bpy.ops.preferences.addon_enable(module=sw.__name__)
    yield from ui.wait()
    root = next(obj for obj in bpy.data.objects if obj.stonewright.kind == "TOWN")
    assert root.stonewright.format_version > 1
    town = sw.Town(root)
    cells = dict(town.cells)
    top = root.matrix_world @ Vector(town.cell_centers([max(cells, key=lambda cell: cell[1])])[0])
    yield from ui.look_at(top, distance=70)
    yield from ui.open_sidebar()
    yield from ui.pick_tool("stonewright.build")
    yield from ui.click(top)
    assert len(town.cells) == len(cells) + 1
    yield from ui.press("Z", ctrl=True)
    yield from ui.screenshot("old_town")
    assert town.object.stonewright.format_version > 1 and town.cells == cells
