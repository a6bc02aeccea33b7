"""The extension is alive in the window, and simulated input reaches Blender."""

import bpy
import stonewright as sw
from gui.setups import needs_pixels


def test_the_extension_is_the_installed_one(ui):
    yield from ui.wait()
    assert sw.__name__ == "bl_ext.user_default.stonewright"


@needs_pixels
def test_clicks_drags_and_keys_arrive(ui):
    with ui.in_viewport():
        bpy.ops.mesh.primitive_cube_add(location=(4, 0, 0))
    bpy.data.objects["Cube"].select_set(False)
    yield from ui.checkpoint()
    yield from ui.look_at((0, 0, 0), distance=30)
    yield from ui.click((4, 0, 0))
    assert bpy.data.objects["Cube"].select_get()
    yield from ui.press("Z", ctrl=True)
    assert not bpy.data.objects["Cube"].select_get()
    yield from ui.pick_tool("builtin.select_box")
    yield from ui.drag((0, 0, 4), (8, 0, -4))
    assert bpy.data.objects["Cube"].select_get()
    yield from ui.open_sidebar("View")
    assert ui.region("UI").active_panel_category == "View"
    assert (yield from ui.screenshot("window")).stat().st_size
