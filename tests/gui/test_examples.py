"""An example opens beside the user's scene."""

import bpy

TIMEOUT = 240


def test_an_example_opens_in_its_own_scene_and_undo_takes_it_away(ui):
    with ui.in_viewport():
        bpy.ops.mesh.primitive_cube_add()
    mine = ui.window.scene
    yield from ui.checkpoint()
    yield from ui.open_sidebar()
    ui.area.spaces.active.shading.type = "WIREFRAME"  # the quickest to draw
    with ui.in_viewport():
        bpy.ops.stonewright.open_example("EXEC_DEFAULT", True, example="town")
    assert ui.window.scene.name == "Port Example"
    assert ui.window.scene.camera and ui.view.view_perspective == "CAMERA"
    assert (mine.objects.keys(), mine.world, mine.camera) == (["Cube"], None, None)
    yield from ui.press("Z", ctrl=True)
    assert bpy.data.scenes.keys() == [ui.window.scene.name] == ["Scene"]
    assert bpy.data.objects.keys() == ["Cube"]
