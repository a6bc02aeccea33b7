"""The user's own objects, placed in a town."""

from collections import Counter

import bpy
import numpy as np
import pytest
import stonewright as sw
from details import named, ray_at_wall, ray_down, village
from stonewright.geometry.core.arrays import transformed
from stonewright.scene.town.objects import carry_objects, keep_object, object_box, object_name
from towns import round_grid
from worlds import select


@pytest.fixture
def town(scene):
    return sw.Town.create(round_grid(14.0))


@pytest.fixture
def crate(scene):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(30, 40, 50))
    bpy.context.object.name = "Crate"
    return bpy.context.object


def instance_of(*objects):
    collection, empty = bpy.data.collections.new("Set"), bpy.data.objects.new("Set", None)
    for obj in objects:
        collection.objects.link(obj)
    empty.instance_type, empty.instance_collection = "COLLECTION", collection
    bpy.context.scene.collection.objects.link(empty)
    return empty


@pytest.mark.parametrize("hidden", [False, True])
def test_a_box_has_the_objects_modifiers_scale_and_rotation_but_not_its_place(crate, hidden):
    crate.modifiers.new("Row", "ARRAY").count = 3
    crate.scale, crate.rotation_euler.z, crate.hide_viewport = (2, 1, 3), np.pi / 2, hidden
    assert object_box(crate) == pytest.approx(np.array([[-0.5, -1, -1.5], [0.5, 5, 1.5]]), abs=1e-5)
    assert len(bpy.data.objects) == 1


def test_an_instance_a_text_and_a_light_have_boxes(crate):
    assert object_box(instance_of(crate)).mean(axis=0) == pytest.approx([30, 40, 50])
    bpy.ops.object.text_add()
    assert object_box(bpy.context.object)[1, 0] > 1
    bpy.ops.object.light_add()
    assert np.abs(object_box(bpy.context.object)).max() < 0.5


def test_an_object_keeps_its_key_until_it_looks_different(town, crate):
    key = keep_object(town, crate)
    crate.location.x += 1
    assert keep_object(town, crate) == key
    crate.scale.z = 2
    assert keep_object(town, crate) != key
    bpy.data.objects.remove(crate)
    assert object_name(town, key) == "Crate"


def test_what_cannot_be_placed_is_refused_with_the_cause(town, crate):
    bpy.ops.object.camera_add()
    camera, flat, gone = bpy.context.object, crate.copy(), crate.copy()
    flat.scale.y = 0
    bpy.data.objects.remove(gone)
    causes = [
        (town.object, "is a town"),
        (instance_of(crate, sw.House.create().object), "holds a house"),
        (camera, "shows nothing"),
        (flat, "scaled to nothing"),
        (gone, "was deleted"),
        (crate.data, "not an object"),
    ]
    count = len(bpy.data.objects)
    for obj, cause in causes:
        with pytest.raises(sw.StonewrightError, match=cause):
            keep_object(town, obj)
    assert len(bpy.data.objects) == count


@pytest.fixture
def placed(crate):
    """A village with a turned and stretched crate on the quay, and another on the tower."""
    town, _, tower = village(radius=18.0)
    crate.data.materials.append(bpy.data.materials.new("Oak"))
    crate.scale, crate.rotation_euler.z = (0.6, 0.3, 0.5), 0.4
    town.place(crate, *ray_down((6, -3)))
    town.place(crate, *ray_at_wall(town, tower, 3))
    return town


def crates_in(town):
    """The world's points of each crate that Blender would draw for a town, lowest first."""
    found = [
        np.array([each.matrix_world @ vertex.co for vertex in each.object.data.vertices])
        for each in bpy.context.evaluated_depsgraph_get().object_instances
        if each.is_instance and each.parent.original == town.object and "Crate" in each.object.name
        if each.object.type == "MESH"
    ]
    return sorted(found, key=lambda points: points[:, 2].mean())


def are_close(ours, theirs):
    return len(ours) == len(theirs) and np.allclose(ours, theirs, atol=1e-3)


def test_an_object_shows_where_its_detail_is_with_its_own_size_and_rotation(placed, crate):
    placed.object.location, placed.object.rotation_euler.z = (3, 4, 5), 1
    own = np.array([crate.matrix_basis.to_3x3() @ vertex.co for vertex in crate.data.vertices])
    details = sorted(named(placed, "Crate"), key=lambda each: each.matrix.translation.z)
    assert are_close(crates_in(placed), [transformed(own, np.array(d.matrix)) for d in details])
    crate.data.vertices[0].co.z -= 1
    assert np.ptp(crates_in(placed)[0][:, 2]) == pytest.approx(1, abs=1e-4)


def test_under_a_wobble_it_stays_rigid_and_with_its_wall_and_upright_on_a_floor(placed):
    before = crates_in(placed)
    placed.settings.wobble = 1
    for old, new in zip(before, after := crates_in(placed), strict=True):
        assert are_close(np.linalg.norm(new - new[0], axis=1), np.linalg.norm(old - old[0], axis=1))
    assert np.abs(after[1] - placed.bend(before[1]))[:, :2].max() < 0.03
    assert are_close(after[0][::2], placed.bend(before[0][::2]))  # its foot
    assert np.abs(after[1] - before[1]).max() > 0.16
    assert np.ptp(after[0][:, 2]) == pytest.approx(0.5, abs=1e-4)


def test_an_edit_replaces_only_the_objects_that_it_moves_and_one_sleeps_with_its_wall(placed):
    def duplicates():
        return {obj.session_uid for obj in bpy.data.objects if "Crate" in obj.name}

    hung = max(named(placed, "Crate"), key=lambda each: each.cell[1])
    before, points, color = duplicates(), crates_in(placed), placed.cells[hung.cell]
    placed.paint(hung.cell, 7)
    placed.refresh()
    assert duplicates() == before
    placed.remove(hung.cell)
    assert len(before - duplicates()) == 1 and are_close(crates_in(placed), points[:1])
    placed.add(hung.cell, color)
    assert are_close(crates_in(placed), points)


def test_a_duplicated_town_has_its_own_objects_once_it_is_edited(placed):
    points = crates_in(placed)
    select(placed.object)
    bpy.ops.object.duplicate()
    twin = sw.Town(bpy.context.object)
    twin.clear_choices()
    assert not crates_in(twin) and are_close(crates_in(placed), points)


def test_they_outlast_the_original_undo_reopening_and_append(placed, crate, tmp_path):
    points, path = crates_in(placed), str(tmp_path / "town.blend")
    bpy.data.objects.remove(crate)
    bpy.ops.ed.undo_push()
    placed.clear_choices()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert are_close(crates_in(placed), points)
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path)
    assert are_close(crates_in(sw.Town(bpy.data.objects["Town"])), points)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=f"{path}/Object/", filename="Town")
    assert bpy.context.scene.objects.keys() == ["Town"]
    town = sw.Town(bpy.data.objects["Town"])
    town.settings.wobble = 0.5
    town.settings.wobble = 0
    assert are_close(crates_in(town), points)


def test_a_file_forgets_an_object_that_is_placed_nowhere(placed, tmp_path):
    placed.clear_choices()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "town.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "town.blend"))
    assert bpy.data.objects["Crate"].data.users == 1


def test_deleted_data_is_named_and_its_places_are_kept(placed, crate):
    spare = crate.copy()
    spare.data = crate.data.copy()
    bpy.data.meshes.remove(crate.data)
    with pytest.warns(sw.StonewrightWarning, match='cannot show "Crate"'):
        placed.add((placed.grid.nearest((-12, 0)), 1))
    assert not crates_in(placed) and placed.count_choices().placed == 2
    spare.name = "Crate"
    placed.place(spare, *ray_down((-7, -2)))
    assert len(crates_in(placed)) == 3


def test_a_copy_into_another_town_carries_them(placed):
    hung = max(named(placed, "Crate"), key=lambda each: each.cell[1])
    other = sw.Town.create(placed.grid)
    placed.copy(placed.building_at(hung.cell), (0, 0), into=other)
    bpy.data.objects.remove(placed.object)
    other.refresh()
    assert len(crates_in(other)) == len(named(other, "Crate")) == 1


def test_a_paste_finds_them_after_their_town_is_deleted_but_not_in_another_file(placed, empty_file):
    ops, grid = bpy.ops.stonewright, placed.grid
    select(placed.object)
    ops.select_all_cells()
    ops.copy_cells()
    bpy.data.objects.remove(placed.object)
    other = sw.Town.create(grid)
    ops.paste_cells()
    assert len(crates_in(other)) == 2
    bpy.ops.wm.read_homefile(filepath=empty_file)
    with pytest.warns(sw.StonewrightWarning, match="not in this file"):
        carry_objects(sw.Town.create(grid), ["door", "object 1"])


def oak_in(objects):
    """The sorted coordinates of the middles of the faces that have the crate's material."""
    centers = [
        obj.matrix_world @ face.center
        for obj in objects
        if obj.type == "MESH" and any("Oak" in each.name for each in obj.data.materials)
        for face in obj.data.polygons
        if "Oak" in obj.data.materials[face.material_index].name
    ]
    return np.sort(centers, axis=0)


def test_they_are_converted_and_grow_in_a_time_lapse(placed, crate):
    placed.settings.wobble = 0.5
    made = placed.to_objects().all_objects[:]
    bpy.context.view_layer.update()
    crates = [obj for obj in made if obj.data == crate.data]
    assert sorted(obj.parent.name.split()[0] for obj in crates) == ["House", "Street"]
    points = [[obj.matrix_world @ each.co for each in obj.data.vertices] for obj in crates]
    assert are_close(sorted(points, key=lambda each: each[0].z), crates_in(placed))
    assert are_close(oak_in([placed.to_mesh()]), oak_in(made))
    lapse = placed.bake_timelapse(frames=4)
    assert are_close(oak_in([lapse]), oak_in(made))
    oak = lapse.data.materials.find("Oak")
    births = zip(lapse.data.polygons, lapse.data.attributes["birth"].data, strict=True)
    assert len({birth.value for face, birth in births if face.material_index == oak}) == 2


@pytest.mark.parametrize("instances", [False, True])
def test_they_are_exported(placed, tmp_path, instances):
    expected = np.sort(np.vstack(crates_in(placed)), axis=0)
    sw.export([placed], tmp_path / "town.glb", instances=instances)
    before = set(bpy.data.objects)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "town.glb"), merge_vertices=True)
    bpy.context.view_layer.update()
    crates = [obj for obj in set(bpy.data.objects) - before if "Crate" in obj.name and obj.data]
    points = [obj.matrix_world @ each.co for obj in crates for each in obj.data.vertices]
    assert are_close(np.sort(np.unique(np.round(points, 4), axis=0), axis=0), expected)


def test_a_collection_instance_a_text_and_a_light_can_be_placed(scene, crate):
    town, *_ = village(radius=18.0)
    crate.location, crate.scale = (0, 0, 0.2), (0.4,) * 3
    things = [instance_of(crate)]
    for add in (bpy.ops.object.text_add, bpy.ops.object.light_add):
        add()
        things.append(bpy.context.object)
    for x, thing in zip((-8, 5, 9), things, strict=True):
        town.place(thing, *ray_down((x, -2)))
    drawn = bpy.context.evaluated_depsgraph_get().object_instances
    kinds = Counter(each.object.type for each in drawn if each.is_instance)
    assert kinds["LIGHT"] == 1 and len(crates_in(town)) == 1
    text = len(things[1].to_mesh().polygons)
    mesh = town.to_mesh().data
    assert sum(mesh.materials[face.material_index] is None for face in mesh.polygons) == 6 + text


@pytest.mark.parametrize("parent", ["mesh", "empty"])
def test_an_object_brings_its_children(crate, parent, tmp_path, empty_file):
    town, *_ = village(radius=18.0)
    root = crate
    if parent == "empty":
        bpy.ops.object.empty_add()
        crate.parent, crate.location = (root := bpy.context.object), (0, 0, 0)
    for name, lift in (("Crate Lid", 1), ("Crate Cutter", 5)):
        bpy.ops.mesh.primitive_cube_add(size=0.5, location=(0, 0, lift))
        bpy.context.object.name, bpy.context.object.parent = name, crate
    bpy.context.object.hide_render = True
    root.scale = 0.5, 0.5, 0.5
    detail = town.place(root, *ray_down((6, -3)))
    assert keep_object(town, root) == keep_object(town, root)
    box, lid = shown = crates_in(town)
    assert lid.mean(axis=0) - box.mean(axis=0) == pytest.approx([0, 0, 0.5], abs=1e-4)
    assert detail.corners[:, 2].max() == pytest.approx(lid[:, 2].max(), abs=1e-4)

    bpy.data.batch_remove([root, *root.children_recursive])
    bpy.ops.wm.save_as_mainfile(filepath=(path := str(tmp_path / "town.blend")), copy=True)
    bpy.ops.wm.open_mainfile(filepath=empty_file)
    bpy.ops.wm.append(directory=f"{path}/Object", filename="Town")
    assert are_close(crates_in(sw.Town(bpy.data.objects["Town"])), shown)
    assert not any("Crate" in obj.name for obj in bpy.context.scene.objects)
