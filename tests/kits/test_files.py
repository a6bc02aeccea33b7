"""A kit survives undo, saving and appending."""

import bpy
import pytest
import stonewright as sw
from kit_checks import CONE, TOWER, add_block, faces_by_material, shape, small_town


@pytest.fixture
def saved(town, kit, copper, tmp_path):
    """A file with an applied edit and one that is not, and the shape of its town."""
    add_block(kit.modules[TOWER][0], copper)
    kit.skipped_rules = {"LIFE"}
    kit.apply()
    add_block(kit.modules[CONE][0])
    path = str(tmp_path / "kit.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    expected = shape(town)
    bpy.ops.wm.read_homefile(use_empty=True)
    return path, expected


def rebuilt(town):
    cells = dict(town.cells)
    town.clear(cells)
    town.fill(cells)
    return shape(town)


def test_reopening_keeps_the_snapshot_and_the_unapplied_edit(saved):
    bpy.ops.wm.open_mainfile(filepath=saved[0])
    town = sw.Town(bpy.data.objects["Town"])
    assert rebuilt(town) == saved[1] and faces_by_material(town)["Copper"]
    town.kit.apply()
    assert set(town.kit.changed) == {TOWER, CONE}


def test_a_kit_is_appended_alone(saved):
    town = small_town()
    bpy.ops.wm.append(directory=f"{saved[0]}/Collection", filename="Town Kit")
    town.kit = bpy.data.collections["Town Kit"]
    assert shape(town) == saved[1] and faces_by_material(town)["Copper"]
    assert town.kit.check() == []
    town.kit.apply()
    assert set(town.kit.changed) == {TOWER, CONE}


def test_a_town_is_appended_with_its_kit(saved):
    bpy.ops.wm.append(directory=f"{saved[0]}/Object", filename="Town")
    town = sw.Town(bpy.data.objects["Town"])
    assert rebuilt(town) == saved[1]
    for obj in bpy.context.scene.objects:
        assert obj == town.object or obj.name in town.kit.collection.all_objects
    assert set(bpy.context.scene.collection.children_recursive) <= {
        town.kit.collection,
        *town.kit.collection.children,
        *town.object.users_collection,
    }
    town.kit.edit()
    town.kit.apply()
    assert set(town.kit.changed) == {TOWER, CONE}


def test_a_linked_kit_builds_but_is_not_edited(saved):
    with bpy.data.libraries.load(saved[0], link=True) as (_, wanted):
        wanted.collections = ["Town Kit"]
    town = small_town()
    town.kit = wanted.collections[0]
    assert shape(town) == saved[1]
    with pytest.raises(sw.StonewrightError, match="linked"):
        town.kit.apply()


def test_undo_takes_an_apply_back_for_later_clicks_too(town, kit):
    before = shape(town)
    add_block(kit.modules[TOWER][0])
    bpy.ops.ed.undo_push()
    kit.apply()
    after = shape(town)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert kit.changed == [] and shape(town) == before
    bpy.ops.ed.redo()
    assert rebuilt(town) == after != before
    bpy.ops.ed.undo()
    assert rebuilt(town) == before
