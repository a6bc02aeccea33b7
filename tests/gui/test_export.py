"""Making a ruin, undoing it, and exporting through the file browser."""

import tempfile
from pathlib import Path

import bpy
import stonewright as sw
from stonewright.panels.export import STONEWRIGHT_PT_export
from stonewright.panels.ruins import STONEWRIGHT_PT_town_ruin


def look_at_panel(ui, panel, name):
    """Blender has no call that opens a panel, so it is drawn in an open one of its own."""
    place = {"bl_space_type": "VIEW_3D", "bl_region_type": "UI", "bl_category": name}
    members = {"bl_label": panel.bl_label, "KIND": "TOWN", "draw": panel.draw, **place}
    opened = type("TEST_PT_opened", (bpy.types.Panel,), members)
    bpy.utils.register_class(opened)
    yield from ui.open_sidebar(name)
    yield from ui.screenshot(name)
    bpy.utils.unregister_class(opened)


def start(ui):
    town = sw.Town.create(sw.make_grid([(-16, -13), (16, -13), (16, 13), (-16, 13)]))
    town.generate(height=3)
    ui.area.spaces.active.shading.color_type = "TEXTURE"
    yield from ui.look_at((6, 0, 3), distance=70)
    yield from ui.checkpoint()


def test_make_ruin_undo_and_adjust(ui):
    yield from start(ui)
    yield from look_at_panel(ui, STONEWRIGHT_PT_town_ruin, "ruin_panel")
    keys = bpy.context.window_manager.keyconfigs.addon.keymaps.new(name="Object Mode")
    shortcut = keys.keymap_items.new("stonewright.make_ruin", "F8", "PRESS")
    yield from ui.move(ui.center)
    yield from ui.press("F8")
    yield from ui.press("Z", ctrl=True)
    assert [obj.name for obj in bpy.context.scene.objects if obj.visible_get()] == ["Town"]
    yield from ui.press("F8")
    keys.keymap_items.remove(shortcut)
    faces = len(bpy.data.objects["Town Ruin"].data.polygons)
    bpy.context.window_manager.operators[-1].weathering = 0
    with ui.in_viewport():
        bpy.ops.ed.undo_redo()
    yield from ui.screenshot("ruin_redone")
    assert len(bpy.data.objects["Town Ruin"].data.polygons) < faces / 2
    assert [obj.name for obj in ui.window.view_layer.objects.selected] == ["Town Ruin"]


def test_export_through_the_file_browser(ui):
    yield from start(ui)
    terrain = sw.Terrain.create(size=60, height=4, resolution=16)
    terrain.object.location.x = 60
    yield from look_at_panel(ui, STONEWRIGHT_PT_export, "export_panel")
    objects, view = bpy.data.objects.keys(), bpy.context.preferences.view
    display, view.filebrowser_display_type = view.filebrowser_display_type, "SCREEN"
    with tempfile.TemporaryDirectory() as folder:
        bpy.context.scene.stonewright_export.path = str(Path(folder, "harbor.stl"))
        with ui.in_viewport():
            assert bpy.ops.stonewright.export("INVOKE_DEFAULT") == {"RUNNING_MODAL"}
        yield from ui.wait(4)
        yield from ui.move(ui.mouse._replace(x=ui.mouse.x + 5))
        yield from ui.press("RET")
        yield from ui.wait(4)
        view.filebrowser_display_type = display
        assert [path.name for path in Path(folder).iterdir()] == ["harbor.glb"]
    assert bpy.data.objects.keys() == objects
    assert len(bpy.data.scenes) == 1


def test_export_a_godot_project_twice_through_the_file_browser(ui):
    yield from start(ui)
    view = bpy.context.preferences.view
    display, view.filebrowser_display_type = view.filebrowser_display_type, "SCREEN"
    with tempfile.TemporaryDirectory() as folder:
        level = Path(folder, "game/level/level.glb")
        bpy.context.scene.stonewright_export.project_path = str(Path(folder, "game"))
        for _ in range(2):
            level.unlink(missing_ok=True)
            with ui.in_viewport():
                bpy.ops.stonewright.export_godot_project("INVOKE_DEFAULT")
            yield from ui.wait(4)
            yield from ui.move(ui.mouse._replace(x=ui.mouse.x + 5))
            yield from ui.screenshot("godot_project_browser")
            yield from ui.press("RET")
            yield from ui.wait(4)
            assert list(Path(folder).rglob("*.glb")) == [level]
    view.filebrowser_display_type = display
