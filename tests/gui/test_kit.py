"""Changing a kit with Blender's own keys, and seeing the town change."""

import bmesh
import bpy
import numpy as np
import stonewright as sw
from gui.setups import needs_pixels
from towns import shown_meshes

TIMEOUT = 300
TOWER = "land-wall-air-air"


def town():
    return sw.Town(bpy.data.objects["Town"])


def faces_shown():
    return sum(len(mesh.polygons) for mesh in shown_meshes(town()))


def press_button(ui, name, **properties):
    with ui.in_viewport():
        assert getattr(bpy.ops.stonewright, name)("EXEC_DEFAULT", True, **properties) == {
            "FINISHED"
        }
    yield from ui.redraw()


def start(ui):
    with ui.in_viewport():
        bpy.ops.stonewright.town_from_shape(shape="SQUARE", size=32)
    for color, xy in enumerate([(-6, -4), (6, -4), (0, 6)]):
        town().fill([(town().grid.nearest(xy), layer) for layer in range(5)], color)
    yield from ui.checkpoint()
    yield from ui.open_sidebar()
    yield from press_button(ui, "edit_kit")


def pixels(path):
    image = bpy.data.images.load(str(path))
    values = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(values)
    bpy.data.images.remove(image)
    return values.reshape(-1, 4)


def magenta_pixels(path):
    red, green, blue, _ = pixels(path).T
    return int(((red > 0.4) & (blue > 0.4) & (green < 0.2)).sum())


@needs_pixels
def test_a_changed_module_changes_the_town(ui):
    yield from start(ui)
    yield from ui.screenshot("kit_laid_out")
    before = faces_shown()
    (module,) = town().kit.modules[TOWER]
    yield from ui.click(module.matrix_world @ module.data.polygons[3].center)
    assert bpy.context.active_object == module

    yield from press_button(ui, "find_kit_piece", piece=TOWER)
    yield from ui.move(ui.center)
    yield from ui.press("TAB")
    material = bpy.data.materials.new("Magenta")
    material.diffuse_color = (1, 0, 1, 1)
    module.data.materials.append(material)
    module.active_material_index = 2
    with ui.in_viewport():
        bpy.ops.mesh.select_all(action="DESELECT")
        bpy.ops.mesh.primitive_ico_sphere_add(radius=0.6, location=module.matrix_world.translation)
        bpy.ops.object.material_slot_assign()
        bpy.ops.transform.translate(value=(0, 0.5, 1.8))
    assert faces_shown() == before
    yield from press_button(ui, "apply_kit")
    assert bpy.context.mode == "EDIT_MESH" and faces_shown() > before
    yield from ui.screenshot("kit_edit_mode")
    yield from ui.press("Z", ctrl=True)
    yield from ui.press("Z", ctrl=True, shift=True)

    yield from press_button(ui, "back_to_town")
    assert magenta_pixels((yield from ui.screenshot("kit_town_changed"))) > 500
    after = faces_shown()
    yield from ui.click((0, -10, 0))
    assert faces_shown() > after


def test_check_kit_shows_an_open_seam_and_undo_takes_an_apply_back(ui):
    yield from start(ui)
    before = faces_shown()
    yield from press_button(ui, "find_kit_piece", piece="land-roof-roof-air")
    yield from ui.move(ui.center)
    yield from ui.press("D", shift=True)
    yield from ui.move(ui.beside(ui.center, -200, 150))
    yield from ui.press("RET")
    yield from press_button(ui, "check_kit")
    assert not town().kit.settings.problems[:]

    copy = bpy.context.active_object
    yield from ui.press("TAB")
    mesh = bmesh.from_edit_mesh(copy.data)
    max(mesh.verts, key=lambda vertex: (vertex.co.z, vertex.co.y)).co.z += 0.8
    bmesh.ops.triangulate(mesh, faces=mesh.faces)
    bmesh.update_edit_mesh(copy.data)
    yield from press_button(ui, "check_kit")
    assert {problem.name for problem in town().kit.settings.problems} == {copy.name}
    yield from press_button(ui, "show_kit_problem", object_name=copy.name)
    yield from ui.screenshot("kit_open_seam")

    yield from press_button(ui, "find_kit_piece", piece=TOWER)
    bpy.context.active_object.modifiers.new("Triangles", "TRIANGULATE")
    yield from ui.checkpoint()
    yield from press_button(ui, "apply_kit")
    assert faces_shown() != before
    yield from ui.press("Z", ctrl=True)
    assert faces_shown() == before and town().kit.changed == []

    with ui.in_viewport():
        bpy.ops.stonewright.find_kit_piece("INVOKE_DEFAULT")
    yield from ui.redraw()
    yield from ui.press("RET")
    assert bpy.context.active_object.name == "land-roof-air-air"

    yield from press_button(ui, "back_to_town")
    bpy.data.collections.remove(town().kit.collection)
    yield from ui.click((0, -10, 0))
    yield from ui.screenshot("kit_deleted")
    assert faces_shown() > before
