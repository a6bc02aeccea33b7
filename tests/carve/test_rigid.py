"""Rigid pieces, checked by playing Blender's simulation."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from carve_checks import add, ball, box, join, volume
from pytest import approx
from stonewright.demos import shatter

pytestmark = [pytest.mark.every_version, pytest.mark.usefixtures("scene")]


def shattered(obj, count=16):
    return [obj, *sw.fracture(obj, count).pieces]


def wall(count=24):
    add("plane", size=60)
    return shattered(box((-3, -0.15, 0), (3, 0.15, 2)), count)


def places(objects):
    return np.array([obj.matrix_world.translation for obj in objects])


def drawn(objects):
    depsgraph = bpy.context.evaluated_depsgraph_get()
    shown = [obj.evaluated_get(depsgraph) for obj in objects]
    return np.array([obj.matrix_world @ each.co for obj in shown for each in obj.data.vertices])


def played(objects, frames):
    """How far each object has moved by a frame."""
    bpy.context.scene.frame_set(1)
    start = places(objects)
    for frame in range(2, frames + 1):
        bpy.context.scene.frame_set(frame)
    return np.linalg.norm(places(objects) - start, axis=1)


def wake(pieces):
    for piece in pieces:
        piece.rigid_body.use_deactivation = piece.rigid_body.use_start_deactivated = False


def ram(x):
    """A ball that is keyed to pass through the wall."""
    obj = ball((x, -1, 1.3), 0.3, subdivisions=2)
    obj.keyframe_insert("location", frame=1)
    obj.location.y = 2
    obj.keyframe_insert("location", frame=12)
    bpy.context.scene.frame_set(1)
    return obj


def select(*objects):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)


def test_masses_are_world_volumes_times_the_density():
    add("plane", size=60, location=(0, 0, -9))
    obj = add("torus")
    whole, obj.scale = volume(obj), (2, -3, 0.5)
    pieces = shattered(obj, 6)
    sw.make_rigid(pieces, density=500)
    assert sum(piece.rigid_body.mass for piece in pieces) == approx(whole * 3 * 500, rel=1e-3)
    sw.let_fall(chip := add("cube", size=0.1))
    assert chip.rigid_body.mass == approx(2.6)


def test_a_wall_stands_for_hundreds_of_frames_and_holds_when_it_is_woken():
    sw.make_rigid(pieces := wall())
    assert played(pieces, 250).max() == 0
    wake(pieces)
    assert played(pieces, 30).max() < 0.01


def test_hulls_that_overlap_do_not_fly_apart():
    add("plane", size=60, location=(0, 0, -0.25))
    links = [add("torus"), add("torus", location=(1, 0, 1), rotation=(1.57, 0, 0))]
    bonds = sw.make_rigid(links)
    assert [bond.rigid_body_constraint.disable_collisions for bond in bonds].count(True) == 1
    wake(links)
    assert played(links, 30).max() < 0.02


def test_a_thin_stem_bears_a_heavy_head():
    add("plane", size=60)
    pieces = [box((-0.05, -0.05, z), (0.05, 0.05, z + 0.5)) for z in (0, 0.5)]
    pieces.append(box((-0.4, -0.4, 1), (0.4, 0.4, 1.8)))
    sw.make_rigid(pieces)
    wake(pieces)
    assert played(pieces, 30).max() < 0.05


def test_an_animated_ball_breaks_through_and_the_far_end_stands():
    pieces = wall()
    across = places(pieces)[:, 0]
    sw.make_rigid(pieces, against=ram(2))
    moved = played(pieces, 30)
    assert (moved > 1).sum() >= 2 and moved[across < -1].max() < 0.05


@pytest.mark.parametrize(("radius", "bursts"), [(0.05, False), (0.7, True)])
def test_only_a_heavy_body_bursts_a_block(radius, bursts):
    add("plane", size=60)
    pieces = shattered(box((-0.4, -0.4, 0), (0.4, 0.4, 1.5)))
    sw.make_rigid([*pieces, ball((0.1, 0, 6), radius, subdivisions=2)])
    moved = played(pieces, 45)
    assert np.median(moved) > 0.3 if bursts else moved.max() < 0.01


def test_what_hangs_in_the_air_falls_whole_and_breaks_on_the_floor():
    add("plane", size=60, location=(0, 0, -6))
    sw.make_rigid(pieces := shattered(add("cube", size=1, rotation=(0.5, 0.6, 0))))
    moved = played(pieces, 20)
    assert moved.min() > 2 and np.ptp(moved) < 0.01
    played(pieces, 60)
    assert np.ptp(places(pieces), axis=0).max() > 1.5 and places(pieces)[:, 2].min() > -6


def test_without_strength_it_falls_apart_and_needs_no_bonds():
    add("plane", size=60)
    pieces = shattered(ball((0, 0, 1), subdivisions=2))
    assert sw.make_rigid(pieces, strength=0) == []
    assert played(pieces, 40).max() > 1 and "Icosphere Bonds" not in bpy.data.collections


def test_without_a_floor_it_says_so_and_stays():
    pieces = shattered(add("cube"), 4)
    with pytest.warns(sw.StonewrightWarning, match="no floor"):
        sw.make_rigid(pieces)
    assert played(pieces, 20).max() == 0


def test_pieces_land_on_an_instanced_floor():
    floor, collection = add("plane", size=60), bpy.data.collections.new("Paving")
    floor.users_collection[0].objects.unlink(floor)
    collection.objects.link(floor)
    bpy.ops.object.collection_instance_add(collection="Paving", location=(0, 0, -2))
    pieces = shattered(add("cube"), 4)
    for _ in range(2):
        sw.make_rigid(pieces, strength=0)
    played(pieces, 40)
    assert (places(pieces)[:, 2] > -2).all() and places(pieces)[:, 2].mean() < -0.5
    assert len(bpy.data.objects) == len(pieces) + 3 == len(bpy.context.scene.objects) + 2


def test_pieces_leave_their_parent_and_rig_and_stay_as_they_are_seen():
    add("plane", size=60, location=(0, 0, -9))
    pieces = shattered(add("cube"), 4)
    bpy.ops.object.armature_add(rotation=(0, 0.5, 0))
    rig = bpy.context.object
    rig.scale, rig.pose.bones[0].location = (1, -2, 1), (1, 0, 0)
    for piece in pieces:
        piece.parent, piece.rotation_euler.x = rig, 0.3
        piece.vertex_groups.new(name="Bone").add(range(len(piece.data.vertices)), 1, "ADD")
        piece.modifiers.new("Rig", "ARMATURE").object = rig
    before = drawn(pieces)
    with pytest.warns(sw.StonewrightWarning, match="no parent"):
        sw.make_rigid(pieces)
    rig.location.x = 5
    assert drawn(pieces) == approx(before, abs=1e-4)
    assert all(volume(piece) > 0 for piece in pieces)


def test_the_origin_moves_to_the_center_of_mass():
    add("plane", size=60)
    obj = join(box((4, 0, 0), (5, 1, 1)), box((5, 0, 0), (7, 1, 1)))
    before = drawn([obj])
    sw.make_rigid(obj)
    assert obj.location[:] == approx((5.5, 0.5, 0.5)) and drawn([obj]) == approx(before)


def test_the_button_takes_all_of_an_object_and_can_be_pressed_again_in_mid_play(scene, tmp_path):
    pieces, hammer = wall(8), ram(0)
    start = places(pieces)
    select(pieces[3], hammer, bpy.data.objects["Plane"])
    bpy.ops.stonewright.make_rigid()
    names, moved = bpy.data.objects.keys(), played(pieces, 20)
    bpy.ops.stonewright.make_rigid()
    assert bpy.data.objects.keys() == names and places(pieces) == approx(start, abs=1e-5)
    assert len(scene.objects) == len(pieces) + 2 and moved.max() > 1
    assert hammer.rigid_body.kinematic and bpy.data.objects["Plane"].rigid_body.type == "PASSIVE"

    joined = [piece.name for piece in pieces]
    bpy.data.orphans_purge(do_recursive=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "wall.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "wall.blend"))
    assert bpy.data.objects.keys() == names
    assert played([bpy.data.objects[name] for name in joined], 20).max() > 1


@pytest.mark.parametrize("presses", ["pieces", "ball pieces", "pieces ball", "still pieces ball"])
def test_the_button_never_takes_a_throwers_motion(presses):
    pieces, hammer, bird = wall(8), ram(0), ram(20)
    action = hammer.animation_data.action
    for press in presses.split():
        hammer.animation_data.action = None if press == "still" else action
        select(pieces[0] if press == "pieces" else hammer)
        bpy.ops.stonewright.make_rigid()
    assert played(pieces, 14).max() > 0.5 and bird.rigid_body is None
    assert hammer.matrix_world.translation[:] == approx((0, 2, 1.3))


def test_a_keyed_piece_stays_still_and_loses_nothing():
    pieces = wall(4)
    pieces[0].keyframe_insert("location", frame=1)
    pieces[0].constraints.new("LIMIT_LOCATION").use_max_z = False
    pieces[0].driver_add("scale", 0).driver.expression = "frame"
    action = pieces[0].animation_data.action
    with pytest.warns(sw.StonewrightWarning, match="actions are kept"):
        sw.make_rigid(pieces)
    assert played(pieces, 5).max() == 0 and action.users == 1
    assert pieces[0].constraints[0].mute and pieces[0].animation_data.drivers[0].mute


def test_a_piece_cannot_be_pressed_through_a_plane():
    add("plane", size=60)
    chip = box((-0.1, -0.1, -0.13), (0.1, 0.1, 0.07))
    chip.location.z += 1
    sw.make_rigid([chip, box((4, 0, 0), (5, 1, 1))], strength=0)
    chip.location.z -= 1
    played([chip], 30)
    assert places([chip])[0, 2] > 0


def test_a_wall_without_strength_collapses():
    sw.make_rigid(pieces := wall(), strength=0)
    height = places(pieces)[:, 2].mean()
    played(pieces, 60)
    assert 0 < places(pieces)[:, 2].mean() < height / 2


def test_another_objects_bonds_and_the_worlds_settings_are_left_alone(scene):
    bonds = sw.make_rigid(wall(4))
    scene.rigidbody_world.substeps_per_frame, scene.rigidbody_world.point_cache.frame_end = 7, 33
    sw.make_rigid(shattered(box((0, 5, 0), (1, 6, 1)), 4))
    assert all(bond.rigid_body_constraint.enabled for bond in bonds)
    world = scene.rigidbody_world
    assert (world.substeps_per_frame, world.point_cache.frame_end) == (7, 33)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda obj: sw.make_rigid([obj, None]), "must be a mesh object"),
        (lambda obj: sw.make_rigid(obj, against="floor"), "must be a mesh object"),
        (lambda obj: sw.make_rigid(obj, density=0), "density"),
        (lambda obj: sw.make_rigid(obj, strength=float("nan")), "strength"),
        (lambda obj: sw.make_rigid([obj, add("circle")]), "no faces"),
        (lambda obj: sw.make_rigid([obj, obj.copy()]), "not in the scene"),
        (lambda obj: sw.make_rigid([obj, sw.Boss.create(add("cube")).object]), "is a boss"),
    ],
)
def test_a_refusal_changes_nothing(scene, call, cause):
    with pytest.raises(sw.StonewrightError, match=cause):
        call(add("cube"))
    assert scene.rigidbody_world is None


def test_in_the_demo_the_statue_stands_until_the_ball_bursts_it(scene, monkeypatch):
    monkeypatch.setattr(shatter, "PIECES", 40)
    monkeypatch.setattr(shatter, "LAST_FRAME", shatter.SHUTTER + 10)
    shatter.build()
    pieces = [obj for obj in scene.objects if obj.rigid_body and obj.rigid_body.type == "ACTIVE"]
    places = []
    for frame in (1, 15, scene.frame_end):
        scene.frame_set(frame)
        places.append(np.array([piece.matrix_world.translation for piece in pieces]))
    assert len(pieces) >= 40 and scene.rigidbody_world.point_cache.is_baked
    assert np.abs(places[1] - places[0]).max() < 0.01
    assert np.median(np.linalg.norm(places[2] - places[0], axis=1)) > 1


def test_the_pieces_of_a_rigid_body_share_its_mass():
    add("plane", size=20, location=(0, 0, -1))
    sw.make_rigid(block := add("cube"), density=1000)
    for piece in (block, *sw.fracture(block, 5).pieces):
        assert piece.rigid_body.mass == approx(1000 * volume(piece), rel=1e-3)
