"""Apply Transforms, Make Instances Real, and deleting what a root is made of."""

import warnings

import bpy
import numpy as np
import pytest
import stonewright as sw
from adoptions import new_object
from releases import PROMISES
from worlds import THROUGH, Picture, select

CHANNELS = "location", "rotation", "scale"


def picks(world):
    def down(thing):
        return thing.raycast(thing.matrix[:3, 3] + (1, 1, 500), (0, 0, -1))

    hits = down(world.town), down(world.house)
    return [*down(world.terrain), *(n for hit in hits for n in (*hit.position, *hit.adjacent))]


def turn(*objects):
    for obj in objects:
        obj.location.x += 7
        obj.rotation_euler.z, obj.scale = 0.6, (2, -1.5, 1.25)


def test_roots_stay_where_they_are_seen_when_transforms_are_applied(world):
    roots = [each.object for each in world]
    select(*roots)
    for applied in (*([name] for name in CHANNELS), CHANNELS[1:], CHANNELS):
        turn(*roots)
        before, picked = Picture(*roots), picks(world)
        bpy.ops.object.transform_apply(**{name: name in applied for name in CHANNELS})
        assert Picture(*roots) == before and picks(world) == pytest.approx(picked, abs=1e-2)
    assert {(*root.location, *root.rotation_euler, *root.scale) for root in roots} == {
        (0, 0, 0, 0, 0, 0, 1, 1, 1)
    }
    before = Picture(world.town.object, world.house.object)
    world.town.add(cell := (world.town.grid.nearest((0, 0)), 6))
    world.town.remove(cell)
    world.house.refresh()
    assert Picture(world.town.object, world.house.object) == before
    assert sw.place(world.house, (900, 5, 0)).matrix[:3, 3] == pytest.approx((900, 5, 0), abs=1e-3)


def test_parents_and_children_keep_their_places_too(world):
    terrain, town, house = roots = [each.object for each in world]
    bpy.ops.mesh.primitive_cube_add(location=(1, 2, 3))
    cube, top = bpy.context.object, new_object()
    cube.parent, house.parent, town.parent, terrain.parent = house, terrain, terrain, top
    turn(top)
    terrain.location.y, house.rotation_mode = 9, "QUATERNION"
    before = Picture(*roots, cube)
    for selected in ([house], [top, *roots, cube], [house], [terrain]):
        select(*selected)
        bpy.ops.object.transform_apply()
        assert Picture(*roots, cube) == before
    height = world.house.matrix[2, 3]
    world.terrain.height = 40
    assert world.house.matrix[2, 3] > height + 10


def test_the_undo_step_of_apply_shows_the_root_in_its_place(world):
    select(world.house.object)
    before = Picture(world.house.object)
    bpy.ops.ed.undo_push()
    bpy.ops.object.transform_apply("EXEC_DEFAULT", True)
    world.house.object.location.x = 5
    bpy.ops.ed.undo_push()
    for step in (bpy.ops.ed.undo, bpy.ops.ed.undo, bpy.ops.ed.redo):
        step()
        assert Picture(world.house.object) == before


def test_a_file_of_the_first_release_that_was_open_before_registering_is_ready_for_apply():
    sw.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(PROMISES / "0.1" / "terrain.blend"))
        turn(root := bpy.data.objects["Terrain"])
        before = Picture(root)
    finally:
        sw.register()
    select(root)
    bpy.ops.object.transform_apply()
    assert Picture(root) == before


@pytest.mark.parametrize("is_appended", [False, True])
def test_a_file_of_the_first_release_is_ready_for_apply_as_soon_as_it_is_read(is_appended):
    path = str(PROMISES / "0.1" / "world.blend")
    if is_appended:
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        with bpy.data.libraries.load(path) as (source, target):
            target.scenes = source.scenes[:1]
        bpy.context.window.scene = target.scenes[0]
    else:
        bpy.ops.wm.open_mainfile(filepath=path)
    select(root := bpy.data.objects["Harbor"])
    assert any(root.location)
    before = Picture(root)
    bpy.ops.object.transform_apply()
    assert Picture(root) == before


@pytest.mark.parametrize("reuses", [False, True])
def test_an_appended_terrain_brings_no_loose_trees(world, reuses):
    folder, faces = bpy.data.filepath + "/Object/", Picture(world.terrain.object).faces
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    for _ in range(2):
        bpy.ops.wm.append(directory=folder, filename="Terrain", do_reuse_local_id=reuses)
    roots = bpy.context.scene.objects
    assert sorted(roots.keys()) == ["Terrain", "Terrain.001"]
    assert Picture(*roots).faces == 2 * faces


@pytest.mark.parametrize("reuses", [False, True])
def test_an_appended_town_or_boss_shows_neither_its_kit_nor_its_spare_meshes(reuses):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    for file, name in [("kit", "Town"), ("boss", "Golem")] * 2:
        folder = f"{PROMISES / '0.1' / file}.blend/Object/"
        bpy.ops.wm.append(directory=folder, filename=name, do_reuse_local_id=reuses)
    top = bpy.context.scene.collection
    assert {obj.name.removesuffix(".001") for obj in top.objects} == {"Town", "Golem", "Golem Rig"}
    assert len(top.objects) == 6 and all("Debris" in each.name for each in top.children)
    assert sw.Town(bpy.data.objects["Town"]).kit.changed
    sw.Boss(bpy.data.objects["Golem"]).reset()


def test_clearing_a_transform_still_moves_a_root(world):
    root = world.house.object
    for clear_delta in (False, True):
        turn(root)
        select(root)
        for name in CHANNELS:
            getattr(bpy.ops.object, f"{name}_clear")(clear_delta=clear_delta)
        assert np.array_equal(root.matrix_world, np.eye(4))
    turn(root)
    select(root)
    root.location, root.rotation_euler, root.scale = (0, 0, 0), (0, 0, 0), (1, 1, 1)
    world.house.settings.wobble = 0
    select(root)
    assert np.array_equal(root.matrix_world, np.eye(4))


def test_set_origin_leaves_the_picture_and_the_picking(world):
    select(world.house.object)
    before, picked = Picture(world.house.object), picks(world)
    bpy.ops.object.origin_set(type="ORIGIN_CURSOR")
    assert Picture(world.house.object) == before
    assert picks(world) == pytest.approx(picked, abs=1e-2)


def make_real(*roots):
    before = Picture(*roots)
    select(*roots)
    bpy.ops.object.duplicates_make_real()
    real = bpy.context.selected_objects
    assert Picture(*real) == before
    return real, before


def test_real_instances_are_the_same_picture_and_outlast_edits(world):
    assert any(chunk.modifiers for chunk in world.town.object.instance_collection.objects)
    real, before = make_real(*(each.object for each in world))
    world.terrain.object.stonewright.palette.leaves = (1, 0, 0)
    world.terrain.set_road(THROUGH)
    assert world.town.object.instance_collection is None
    world.town.settings.palette.preset = "FJORD"
    world.town.clear(world.town.cells)
    world.house.add((0, 0, 1))
    world.terrain.remove_trees()
    assert Picture(*real) == before


def test_a_real_town_can_be_moved_and_joined_like_any_meshes(world):
    real, _ = make_real(world.town.object)
    chunks = [obj for obj in real if obj.type == "MESH"]
    assert not any(obj.modifiers for obj in chunks)
    for obj in chunks:
        obj.location.x += 5
    before = Picture(*chunks)
    select(*chunks)
    bpy.ops.object.transform_apply()
    bpy.ops.object.join()
    assert Picture(bpy.context.object) == before


@pytest.mark.parametrize(("file", "name"), [("kit", "Town"), ("terrain", "Terrain")])
def test_the_instances_of_the_first_release_can_be_made_real(file, name):
    bpy.ops.wm.open_mainfile(filepath=str(PROMISES / "0.1" / f"{file}.blend"))
    make_real(bpy.data.objects[name])


def test_a_ground_material_whose_nodes_the_user_has_edited_is_kept(world):
    world.terrain.change(grass_color=(1, 0, 0))
    [ground] = [each for each in bpy.data.materials if "Ground" in each.name]
    ground.node_tree.nodes.new("ShaderNodeTexChecker").name = "Theirs"
    with pytest.warns(sw.StonewrightWarning, match="Edited Ground"):
        world.terrain.change(grass_color=(0, 0, 1))
    assert ground.use_fake_user and "Theirs" in ground.node_tree.nodes
    assert all(node.image for node in ground.node_tree.nodes if node.type == "TEX_IMAGE")


@pytest.mark.parametrize(
    "kind", ["node_groups", "materials", "images", "meshes", "collections", "modifiers", "nodes"]
)
def test_refresh_rebuilds_whatever_was_deleted(world, kind):
    roots = [each.object for each in world]
    before = Picture(*roots)
    if kind == "modifiers":
        for obj in bpy.data.objects:
            obj.modifiers.clear()
    elif kind == "nodes":
        for group in [each for each in bpy.data.node_groups if each.type == "GEOMETRY"]:
            group.nodes.clear()
    else:
        bpy.data.batch_remove(set(getattr(bpy.data, kind)) - {world.terrain.settings.heightmap})
    with warnings.catch_warnings(action="ignore", category=sw.StonewrightWarning):
        for thing in world:
            thing.refresh()
    assert Picture(*roots) == before
    nodes = [node for each in bpy.data.materials for node in each.node_tree.nodes]
    assert all(node.node_tree for node in nodes if node.type == "GROUP")
