"""The Chisel, Sword and Slice tools, and the Carve panel."""

import bmesh
import bpy
from gui.setups import DEFAULT, INDUSTRY, under
from mathutils import Vector
from rigs import soldier
from stonewright.operators.carve import chisel, debug, preview
from stonewright.shaders import overlay


def volume(name="Cube"):
    mesh = bmesh.new()
    mesh.from_mesh(bpy.data.objects[name].data)
    assert all(edge.is_contiguous for edge in mesh.edges)
    return round(mesh.calc_volume(), 4)


def settings():
    return bpy.context.scene.stonewright_carve


def at_a_block(ui, tool):
    with ui.in_viewport():
        bpy.ops.mesh.primitive_cube_add()
    yield from ui.checkpoint()
    yield from ui.look_at((0, 0, 0), distance=8, tilt=65)
    yield from ui.pick_tool(tool)
    yield from ui.open_sidebar()


def redo_with(ui, **changes):
    operator = bpy.context.window_manager.operators[-1]
    for name, value in changes.items():
        setattr(operator, name, value)
    with ui.in_viewport():
        assert bpy.ops.ed.undo_redo("EXEC_DEFAULT", True) == {"FINISHED"}
    yield from ui.redraw()


def test_the_chisel_previews_chips_and_undoes_by_stroke(ui):
    yield from at_a_block(ui, "stonewright.chisel")
    yield from ui.move((0.3, -1, 0.3))
    center = preview.previewed_brush(bpy.context).box.mean(axis=0)
    assert abs(center - (0.3, -1, 0.3)).max() < 0.05
    yield from ui.click((0.3, -1, 0.3))
    clicked = volume()
    assert clicked < 8
    yield from ui.drag((-0.8, -1, -0.5), (0.8, -1, -0.5), (1, 0.5, 0.5))
    assert 8 - volume() > 5 * (8 - clicked)
    settings().show_debug = True
    yield from ui.move((0, 0, 1))
    yield from ui.screenshot("chisel")
    assert "crossings" in debug.summary()
    yield from ui.press("Z", ctrl=True)
    assert volume() == clicked
    yield from ui.click((1, 0, 0))
    assert volume() < clicked
    yield from ui.press("Z", ctrl=True)
    yield from ui.press("Z", ctrl=True)
    assert volume() == 8 and len(bpy.data.meshes) == 1


def test_f_sizes_the_brush_and_the_redo_panel_replays_a_stroke(ui):
    yield from at_a_block(ui, "stonewright.chisel")
    yield from ui.move((0, -1, 0))
    size = settings().size
    for key in ("ESC", "LEFTMOUSE"):
        assert settings().size == size
        yield from ui.press("F")
        yield from ui.move(ui.beside(ui.mouse, 60))
        yield from ui.press(key)
    assert settings().size > 1.2 * size and volume() == 8
    yield from ui.drag((-0.5, -1, 0), (0.5, -1, 0))
    stroke = volume()
    yield from redo_with(ui)
    assert volume() == stroke
    yield from redo_with(ui, brush="SPHERE", chips="KEEP")
    assert volume() < stroke and "Cube Chip" in bpy.data.objects


def test_esc_takes_a_stroke_back(ui):
    yield from at_a_block(ui, "stonewright.chisel")
    settings().chips = "FALL"
    drawing = overlay.shown()
    yield from ui.move((-0.5, -1, 0))
    yield from ui.event("LEFTMOUSE", "PRESS")
    yield from ui.move((0.5, -1, 0))
    assert volume() < 8 and "Cube Chip" in bpy.data.objects
    yield from ui.press("ESC")
    yield from ui.event("LEFTMOUSE", "RELEASE")
    assert volume() == 8 and bpy.data.objects.keys() == bpy.data.meshes.keys() == ["Cube"]
    assert not ui.running_operators and overlay.shown() == drawing
    for _ in range(2):  # The second blow goes through the first one's chip.
        yield from ui.click((0, -1, 0))
    kinds = {obj.name: obj.rigid_body.type for obj in bpy.data.objects}
    assert kinds == {"Cube": "PASSIVE", "Cube Chip": "ACTIVE", "Cube Chip.001": "ACTIVE"}


def test_the_tools_apply_modifiers_and_esc_and_undo_bring_them_back(ui):
    yield from at_a_block(ui, "stonewright.chisel")
    cube = bpy.context.object
    array = cube.modifiers.new("Array", "ARRAY")
    array.relative_offset_displace = (1.2, 0, 0)
    array.driver_add("count").driver.expression = "2"
    cube.modifiers.new("Normals", "WEIGHTED_NORMAL")
    yield from ui.checkpoint()

    def is_as_it_was():
        cube = bpy.data.objects["Cube"]
        has_array = cube.modifiers.keys() == ["Array", "Normals"] and cube.animation_data.drivers
        is_alone = bpy.data.objects.keys() == bpy.data.meshes.keys() == ["Cube"]
        return has_array and is_alone and volume() == 8 and abs(cube.dimensions.x - 4.4) < 1e-5

    yield from ui.move((2, -1, 0))
    yield from ui.event("LEFTMOUSE", "PRESS")
    yield from ui.move((3, -1, 0))
    assert 15 < volume() < 16 and cube.modifiers.keys() == ["Normals"]
    yield from ui.press("ESC")
    yield from ui.event("LEFTMOUSE", "RELEASE")
    assert is_as_it_was()
    for tool, least in (("chisel", 15), ("sword", 14), ("slice", 10)):
        yield from ui.pick_tool(f"stonewright.{tool}")
        yield from ui.drag((2.4, -1, 0.9), (2.4, -1, -0.9), steps=1)
        assert least < volume() < 16, tool
        yield from ui.press("Z", ctrl=True)
        assert is_as_it_was(), tool


def test_the_chisel_has_a_depth_and_a_pens_pressure(ui):
    yield from at_a_block(ui, "stonewright.chisel")
    settings().brush, settings().chisel_depth = "SPHERE", 2
    yield from ui.checkpoint()
    yield from ui.move((0, -1, 0))
    assert preview.previewed_brush(bpy.context).box[1, 1] > -0.65
    yield from ui.click((0, -1, 0))
    deep = 8 - volume()
    yield from redo_with(ui, depth=1)
    full = 8 - volume()
    assert 1.9 < deep / full < 2.1

    yield from ui.press("Z", ctrl=True)
    pressures, real = iter([0.1, 0.375]), chisel._pressure_of  # Blender simulates no pen.
    chisel._pressure_of = lambda event: next(pressures)
    try:
        yield from ui.event("LEFTMOUSE", "PRESS")
        yield from ui.move(ui.beside(ui.mouse, 2))
        yield from ui.event("LEFTMOUSE", "RELEASE")
    finally:
        chisel._pressure_of = real
    light = 8 - volume()
    assert 0.11 < light / deep < 0.14  # half the size
    yield from redo_with(ui)
    assert 8 - volume() == light
    yield from redo_with(ui, use_pressure=False)
    assert 8 - volume() >= deep


def test_an_object_as_the_brush(ui):
    with ui.in_viewport():
        bpy.ops.mesh.primitive_torus_add(location=(0, 9, 0))
    settings().brush, settings().brush_object = "OBJECT", bpy.data.objects["Torus"]
    settings().interior, settings().size = bpy.data.materials.new("Jade"), 50
    yield from at_a_block(ui, "stonewright.chisel")
    yield from ui.click((0, -1, 0))
    assert volume() < 8 and bpy.data.objects["Cube"].data.materials[1].name == "Jade"


@under(DEFAULT, INDUSTRY)
def test_the_sword_cuts_a_wedge_along_the_drag(ui):
    yield from at_a_block(ui, "stonewright.sword")
    yield from ui.move((-1.4, -1, 0.6))
    yield from ui.event("LEFTMOUSE", "PRESS")
    yield from ui.move((0.8, -1, -0.4))
    yield from ui.press("RIGHT_ARROW")
    yield from ui.screenshot("sword_drag")
    assert volume() == 8 and settings().angle > 0.4
    yield from ui.event("LEFTMOUSE", "RELEASE")
    yield from ui.screenshot("sword")
    shallow = volume()
    assert 7.5 < shallow < 7.95
    yield from redo_with(ui, depth=1.0)
    assert volume() < shallow
    yield from ui.press("Z", ctrl=True)
    assert volume() == 8


def test_slices_cross_and_each_is_one_undo_step(ui):
    yield from at_a_block(ui, "stonewright.slice")
    yield from ui.click((0, 0, 0))
    yield from ui.drag((-2, 0, 2), (-2, 0, 1))
    assert len(bpy.data.objects) == 1
    yield from ui.drag((-2, 0, 0.3), (2, 0, -0.3))
    assert len(bpy.data.objects) == 2
    yield from ui.drag((0, 0, 2), (0.1, 0, -2), ctrl=True)
    assert len(bpy.data.objects) == 4
    assert abs(sum(map(volume, bpy.data.objects.keys())) - 8) < 1e-3
    yield from redo_with(ui, gap=0.3, in_two=True)
    assert len(bpy.data.objects) == 4
    yield from ui.screenshot("slice")
    yield from ui.press("Z", ctrl=True)
    assert len(bpy.data.objects) == 2


def test_a_click_shatters_a_block_in_one_undo_step(ui):
    yield from at_a_block(ui, "stonewright.shatter")
    settings().count, settings().pieces = 8, "DELETE"
    yield from ui.click((0.6, -1, 0.6))
    assert len(bpy.context.selected_objects) == len(bpy.data.objects) == 8
    assert abs(sum(map(volume, bpy.data.objects.keys())) - 8) < 1e-3
    smallest = bpy.data.objects[min(bpy.data.objects.keys(), key=volume)]
    assert (smallest.location - Vector((0.6, -1, 0.6))).length < 0.7
    yield from ui.screenshot("shatter")
    yield from redo_with(ui, pattern="EVEN", count=5, stretch=3, roughness=1, spread=40)
    assert len(bpy.data.objects) == 5
    yield from ui.screenshot("shatter_redone")
    yield from ui.press("Z", ctrl=True)
    assert volume() == 8 and len(bpy.data.objects) == 1


def test_a_stroke_cuts_every_visible_mesh_of_a_rig_that_it_meets(ui):
    with ui.in_viewport():
        rig = soldier()
        rig.animation_data_clear()
        rig.location = rig.rotation_euler = (0, 0, 0)
        rig.data.pose_position = "REST"
        bpy.ops.object.select_all(action="DESELECT")
    bpy.data.objects["Leg.R"].hide_set(True)
    settings().count, bpy.data.materials.new("Jade").use_fake_user = 12, True
    yield from ui.checkpoint()
    yield from ui.look_at((0, 0, 1.2), distance=5, tilt=90, turn=0)
    before = {obj.name: len(obj.data.vertices) for obj in rig.children_recursive}

    def changed():
        return {
            name for name, n in before.items() if len(bpy.data.objects[name].data.vertices) != n
        }

    def cut():
        return {name for name in before if len(bpy.data.objects[name].material_slots) > 1}

    yield from ui.pick_tool("stonewright.chisel")
    yield from ui.move((0, -0.22, 1.3))
    yield from ui.event("LEFTMOUSE", "PRESS")
    yield from ui.move((0, -0.17, 2.05))
    assert cut() >= {"Body", "Head", "Helmet"}
    yield from ui.press("ESC")
    yield from ui.event("LEFTMOUSE", "RELEASE")
    assert not cut() and not changed() and len(bpy.data.objects) == len(before) + 1
    strokes = {
        "sword": ([(-0.3, 0, 1.9), (0.3, 0, 1.9)], {"Head", "Helmet"}),
        "slice": ([(-0.4, 0, 0.8), (0.4, 0, 0.8)], {"Leg.L", "Cape"}),
        "shatter": ([(0, 0, 1.3)] * 2, before.keys() - {"Leg.R", "Cape"}),
    }
    for tool, (places, meshes) in strokes.items():
        yield from ui.pick_tool(f"stonewright.{tool}")
        yield from ui.drag(*places, steps=1)
        assert cut() | changed() == meshes, tool
        yield from redo_with(ui, interior="Jade")
        assert cut() | changed() == meshes, tool
        assert all("Jade" in bpy.data.objects[name].material_slots for name in meshes - {"Cape"})
        yield from ui.press("Z", ctrl=True)
        assert not cut() and len(bpy.data.objects) == len(before) + 1
