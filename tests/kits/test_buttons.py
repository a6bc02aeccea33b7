"""The kit's operators, without a window."""

import bpy
import pytest
from kit_checks import CONE, TOWER, shape

ops = bpy.ops.stonewright


def test_edit_kit_makes_one_kit_and_brings_it_back(town, scene):
    assert not ops.apply_kit.poll()
    ops.edit_kit()
    kit, objects = town.kit, len(bpy.data.objects)
    scene.collection.children.unlink(kit.collection)
    ops.edit_kit()
    assert town.kit == kit and len(bpy.data.objects) == objects
    assert kit.modules[TOWER][0].visible_get()


def test_a_piece_is_varied_marked_and_reset(town, kit):
    before = shape(town)
    assert not ops.add_kit_variant.poll()
    ops.find_kit_piece(piece=CONE)
    ops.add_kit_variant()
    assert bpy.context.object == kit.modules[CONE][1] and not ops.mark_grass.poll()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    with pytest.raises(RuntimeError, match="No face is selected"):
        ops.mark_grass()
    bpy.ops.mesh.select_all(action="SELECT")
    ops.mark_grass()
    ops.paint_kit_faces(color="lawn")
    ops.apply_kit()
    assert kit.changed == [CONE] and len(shape(town)) > len(before)
    ops.reset_kit_piece()
    ops.apply_kit()
    assert shape(town) == before


def test_bad_input_is_reported_listed_and_shown(kit):
    (module,) = kit.modules[TOWER]
    module.data.clear_geometry()
    assert ops.apply_kit() == {"FINISHED"}
    assert [problem.name for problem in kit.settings.problems] == [module.name]
    ops.check_kit()
    assert bpy.context.object == module


def test_a_deleted_kit_can_be_forgotten_or_replaced(town, kit):
    bpy.data.collections.remove(kit.collection)
    ops.use_built_in_kit()
    town.refresh()
    ops.edit_kit()
    assert town.kit.check() == []
