"""The Build tool's operators and Convert to Mesh, called from Python with no window."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from mathutils import Matrix, Vector
from shapely import Polygon, unary_union
from stonewright.operators.building.aim import Action, aim
from stonewright.operators.building.stroke import Stroke
from stonewright.operators.common.viewport import Ray

ops = bpy.ops.stonewright


@pytest.fixture
def town(scene):
    ops.town_from_shape(shape="SQUARE", size=48)
    return sw.Town(bpy.context.active_object)


def test_clicks_add_paint_and_remove(town):
    vertex = town.grid.nearest((0, 0))
    above = (*town.grid.vertices[vertex], 99)
    ops.choose_color(color=4)
    ops.build(origin=above)
    ops.build(origin=above, color=2)
    assert town.cells == {(vertex, 0): 4, (vertex, 1): 2}
    ops.build(origin=above, action="PAINT", color=7)
    assert town.cells == {(vertex, 0): 4, (vertex, 1): 7}
    ops.build(origin=above, action="REMOVE")
    assert town.cells == {(vertex, 0): 4}
    with pytest.raises(RuntimeError, match="no cell to add"):
        ops.build(origin=(500, 0, 99))


def test_a_click_goes_to_the_nearest_town(town):
    upper = sw.Town.create(town.grid)
    upper.object.location.z = 30
    ops.build(origin=(0, 0, 99))
    assert (len(upper.cells), len(town.cells)) == (1, 0)
    assert bpy.context.active_object == town.object


@pytest.mark.parametrize("cause", ["newer Stonewright", "scaled to nothing"])
def test_a_locked_town_says_why_and_does_not_block_others(town, cause):
    grid = town.grid
    if cause == "scaled to nothing":
        town.object.scale.z = 0
    else:
        town.settings.format_version += 1
    with pytest.raises(RuntimeError, match=cause):
        ops.build(origin=(0, 0, 99))
    other = sw.Town.create(grid)
    ops.build(origin=(0, 0, 99))
    assert len(other.cells) == 1


def stroke_between(town, action, start, end, *, eye=(0, -60, 60), steps=3):
    """A drag between two of the town's local points, as seen from a third."""
    matrix = town.object.matrix_world
    origin = matrix @ Vector(eye)
    first, last = (Ray(origin, (matrix @ Vector(p) - origin).normalized()) for p in (start, end))
    stroke = Stroke(aim([town], first, action), first, action, 3)
    stroke.sweep(last, steps)
    return stroke


def is_connected(town, vertices):
    plots = [Polygon(town.cell_prism((vertex, 0))[0]).buffer(0.01) for vertex in vertices]
    return unary_union(plots).geom_type == "Polygon"


@pytest.mark.parametrize(
    "matrix",
    [
        Matrix(),
        Matrix.LocRotScale((300, -20, 9), Matrix.Rotation(1, 3, Vector((1, 2, 3))), (2, 0.5, -3)),
    ],
    ids=["as made", "moved, turned and scaled"],
)
def test_a_fast_drag_leaves_no_gap_and_keeps_to_its_layer(town, matrix):
    town.object.matrix_world = matrix
    stroke_between(town, Action.ADD, (-17, 17, 0), (17, -17, 0))
    vertices = [vertex for vertex, _ in town.cells]
    assert {layer for _, layer in town.cells} == {0}
    assert {town.grid.nearest((-17, 17)), town.grid.nearest((17, -17))} <= set(vertices)
    assert is_connected(town, vertices)


@pytest.mark.parametrize("action", Action)
def test_a_stroke_changes_one_layer_and_can_be_taken_back(town, action):
    inner = np.flatnonzero(~town.grid.outer).tolist()
    town.fill({(v, layer): v % 3 for v in inner for layer in (0, 1)})
    before = dict(town.cells)
    top = 1.5 * town.layer_height
    stroke = stroke_between(town, action, (-12, 0, top), (12, 0, top), steps=8)
    changed = {cell for cell, _ in before.items() ^ town.cells.items()}
    assert len(changed) >= 6
    assert {layer for _, layer in changed} == {2 if action is Action.ADD else 1}
    stroke.roll_back()
    assert town.cells == before


def test_convert_to_mesh_keeps_the_town_hidden(town):
    assert not ops.convert_to_mesh.poll()
    town.add((town.grid.nearest((0, 0)), 0))
    ops.convert_to_mesh(details=False)
    mesh = bpy.context.active_object.data
    assert len(mesh.polygons) == len(town.to_mesh(details=False).data.polygons) > 0
    assert town.object.hide_get()
    assert len(town.cells) == 1


def test_buttons_are_grayed_with_a_reason_in_edit_mode(town):
    town.add((town.grid.nearest((0, 0)), 0))
    bpy.ops.mesh.primitive_plane_add()
    bpy.ops.object.mode_set(mode="EDIT")
    for name in ("draw_outline", "town_from_shape", "town_from_object", "build", "convert_to_mesh"):
        with pytest.raises(RuntimeError, match="Switch to Object Mode"):
            getattr(ops, name)()


def test_every_operator_and_setting_has_a_tooltip():
    for name in dir(ops):
        rna = getattr(ops, name).get_rna_type()
        assert rna.description, name
        for setting in () if "INTERNAL" in getattr(ops, name).bl_options else rna.properties:
            assert setting.description or setting.is_hidden, (name, setting.identifier)


def test_click_undo_click(town):
    name = town.object.name
    bpy.ops.ed.undo_push(message="Start")
    ops.build("EXEC_DEFAULT", True, origin=(0, 0, 99))
    ops.build("EXEC_DEFAULT", True, origin=(0, 0, 99))
    bpy.ops.ed.undo()
    ops.build("EXEC_DEFAULT", True, origin=(12, 0, 99))
    assert [layer for _, layer in sw.Town(bpy.data.objects[name]).cells] == [0, 0]
