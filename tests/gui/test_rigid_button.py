"""Make Rigid, in a real window."""

import bpy
import stonewright as sw


def test_make_rigid_is_one_undo_step(ui):
    with ui.in_viewport():
        bpy.ops.mesh.primitive_plane_add(size=9, location=(0, 0, -1))
        bpy.ops.mesh.primitive_cube_add()
    sw.fracture(bpy.context.object, 6)
    yield from ui.checkpoint()
    yield from ui.push(bpy.ops.stonewright.make_rigid)
    assert sum(bool(obj.rigid_body) for obj in bpy.data.objects) == 7
    yield from ui.screenshot("make_rigid")
    yield from ui.press("Z", ctrl=True)
    assert len(bpy.data.objects) == 7 and not any(obj.rigid_body for obj in bpy.data.objects)
