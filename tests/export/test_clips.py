"""Every clip arrives under its own name, and plays as it does in Blender."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from clip_checks import empty, gap, meshes_of, show, triangles
from export_checks import errors_in, state_of_file
from gltf_player import GltfPlayer
from rigs import add_clip, box, hang, make_rig, soldier, tube
from stonewright.scene.export.animation import clip_poses
from stonewright.scene.store.export import ExportSettings

pytestmark = pytest.mark.usefixtures("scene")
SOLDIERS = ["Idle", "Sword Attack", "Walking", "Wave"]


def exported(things, folder, **options):
    return GltfPlayer(sw.export(things, folder / "clips.glb", **options)[0])


def extras_of(file, name):
    return next(node["extras"] for node in file.json["nodes"] if node["name"] == name)


def animation_of(rig):
    data = rig.animation_data
    strips = [(t.name, t.mute, s.name, s.action) for t in data.nla_tracks for s in t.strips]
    poses = [bone.matrix.copy() for bone in rig.pose.bones]
    return data.action, data.action_slot, data.use_nla, strips, poses, state_of_file()


def add_strip(obj, action, start=1):
    return obj.animation_data.nla_tracks.new().strips.new(action.name, start, action)


def assert_plays(file, rig, clip, action=None, slot=None, frames=(1, 5, 11, 21)):
    meshes = meshes_of(rig)
    for frame in frames:
        show(rig, action or bpy.data.actions[clip], frame, slot)
        played = file.surface((frame - frames[0]) / 24, clip, [obj.name for obj in meshes])[0]
        assert gap(played, triangles(meshes)) < 1e-4, (clip, frame)


def test_a_character_has_one_skeleton_and_its_four_clips(tmp_path):
    rig = soldier()
    add_strip(rig, bpy.data.actions["Walking"], 40)
    rig.pose.bones["shin.L"].rotation_quaternion = (0.9, 0.4, 0, 0)  # which no clip keys
    bpy.data.objects["Head"].name = "head"  # as a bone is called
    bpy.context.view_layer.update()
    before = animation_of(rig)
    file = exported(rig, tmp_path)
    assert animation_of(rig) == before
    assert list(file.clips) == SOLDIERS and len(file.json["skins"]) == 1
    for clip in SOLDIERS:
        assert file.seconds(clip) == pytest.approx((0, 20 / 24))
        assert_plays(file, rig, clip)
    keyed = [[channel["target"] for channel in clip["channels"]] for clip in file.clips.values()]
    assert all(targets == keyed[0] for targets in keyed)  # so no clip leaves a bone to the last
    loops = [name for name, clip in extras_of(file, "Rig")["clips"].items() if clip["loops"]]
    assert loops == ["Idle", "Walking"]
    assert errors_in(tmp_path / "clips.glb") == []


@pytest.mark.every_version
def test_fbx_has_a_take_for_each_clip(tmp_path):
    rig, expected = soldier(), {}
    bpy.data.actions["Idle"].use_frame_range = True
    bpy.data.actions["Idle"].frame_range = (6, 16)
    (path,) = sw.export(meshes_of(rig), tmp_path / "clips.fbx")
    for clip in SOLDIERS:
        action = bpy.data.actions[clip]
        show(rig, action, action.frame_range[0] + 7)
        expected[clip] = triangles(meshes_of(rig)), np.ptp(action.frame_range)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.fbx_import(filepath=str(path), anim_offset=0)  # which reads with ufbx
    (rig,) = [obj for obj in bpy.data.objects if obj.type == "ARMATURE"]
    assert [action.name.split("|")[-1] for action in bpy.data.actions] == SOLDIERS
    for action, (surface, length) in zip(bpy.data.actions, expected.values(), strict=True):
        assert action.frame_range[:] == pytest.approx((0, length), abs=1e-3)
        show(rig, action, 7)
        assert gap(triangles(meshes_of(rig)), surface) < 1e-3


def test_ik_is_baked_with_a_target_that_another_slot_moves(tmp_path):
    rig, reach = soldier(), bpy.data.actions["Wave"]
    target = bpy.data.objects.new("Target", None)
    bpy.context.scene.collection.objects.link(target)
    target.parent, target.parent_type, target.parent_bone = rig, "BONE", "chest"
    target.matrix_parent_inverse.translation = (0, -0.1, 0)
    target.animation_data_create().action = reach
    target.animation_data.action_slot = reach.slots.new("OBJECT", "Target")
    for frame, place in ((1, (0.7, 0, 0.3)), (21, (0.4, 0.3, 0.3))):
        target.location = place
        target.keyframe_insert("location", frame=frame)
    ik = rig.pose.bones["forearm.L"].constraints.new("IK")
    ik.target, ik.chain_count = target, 2
    rig.animation_data.action = bpy.data.actions["Idle"]
    assert_plays(exported(rig, tmp_path), rig, "Wave")


def test_two_characters_keep_to_their_own_clips(tmp_path):
    first = soldier()
    first.name = first.animation_data.action_slot.name_display = "Ann"
    for action in bpy.data.actions:
        action.slots[0].name_display = "Ann"
    second, dance = soldier(), bpy.data.actions["Wave"]
    second.location.x = -3
    second.animation_data.action = dance
    slot = second.animation_data.action_slot = dance.slots.new("OBJECT", "Rig")
    for frame in (1, 21):
        second.pose.bones["head"].location.x = frame / 20
        second.pose.bones["head"].keyframe_insert("location", frame=frame)
    own = ["Idle.001", "Sword Attack.001", "Walking.001", "Wave.001"]
    assert set(exported(second, tmp_path).clips) == {*own, "Wave"}

    file = exported(bpy.context.scene, tmp_path)
    assert set(extras_of(file, "Ann")["clips"]) == {*SOLDIERS[:3], "Ann|Wave"}
    assert set(extras_of(file, "Rig")["clips"]) == {*own, "Rig|Wave"}
    assert_plays(file, first, "Ann|Wave", dance)
    assert_plays(file, second, "Rig|Wave", dance, slot)
    ann, rig = (
        {channel["target"]["node"] for channel in file.clips[name]["channels"]}
        for name in ("Ann|Wave", "Rig|Wave")
    )
    assert ann.isdisjoint(rig)


def test_named_strips_cut_a_long_take_and_root_motion_stays(tmp_path):
    rig = soldier()
    take = rig.animation_data.action
    for frame in (1, 21):
        rig.location.y = frame / 10
        rig.keyframe_insert("location", frame=frame)
    for name, span in (("Raise", (1, 11)), ("Lower", (11, 21))):
        strip = add_strip(rig, take)
        strip.name, strip.action_frame_start, strip.action_frame_end = name, *span
        strip.mute = True
    file = exported(rig, tmp_path)
    assert list(file.clips) == ["Idle", "Lower", "Raise", "Sword Attack", "Walking"]
    assert file.seconds("Lower") == pytest.approx((0, 10 / 24))
    assert_plays(file, rig, "Lower", take, frames=(11, 14, 21))


def test_the_scenes_own_animation_stays_one_clip_and_comes_first(scene, tmp_path):
    rig = soldier()
    rig.animation_data.action, scene.frame_end = None, 45
    add_strip(rig, bpy.data.actions["Wave"])
    add_strip(rig, bpy.data.actions["Walking"], 22).extrapolation = "NOTHING"
    file = exported(rig, tmp_path)
    assert list(file.clips) == ["Animation", *SOLDIERS]
    for frame in (6, 30):
        scene.frame_set(frame)
        assert gap(file.surface((frame - 1) / 24)[0], triangles(meshes_of(rig))) < 1e-4
    assert not exported(rig, tmp_path, animation=False).clips


def test_an_object_with_several_actions_takes_its_children_along(tmp_path):
    door, knob = box((0, 0, 0), (1, 0.1, 2)), box((0.8, 0.1, 1), (0.9, 0.2, 1.1))
    knob.parent = door
    for name, angles in (("Open", (0, 1)), ("Shut", (1, 0))):
        door.animation_data_create().action = action = bpy.data.actions.new(name)
        for frame, door.rotation_euler.z in zip((1, 11), angles, strict=True):
            door.keyframe_insert("rotation_euler", frame=frame)
        add_strip(door, action).mute = True
    file = exported([door, knob], tmp_path)
    assert list(file.clips) == ["Open", "Shut"]
    bpy.context.scene.frame_set(4)
    assert gap(file.surface(3 / 24, "Shut")[0], triangles([door, knob])) < 1e-4


def test_the_golem_has_its_eleven_clips(tmp_path):
    boss, actions = sw.Boss.create_golem(location=(2, 0, 0)), bpy.data.actions[:]
    sw.Boss.create_golem(name="Other")
    file = exported(boss, tmp_path)
    assert list(file.clips) == [action.name for action in actions] and len(actions) == 11
    for action in actions:
        assert file.seconds(action.name) == pytest.approx(np.array(action.frame_range) / 24)
    for clip in ("Golem Crawl", "Golem Slam Left"):
        assert_plays(file, boss.rig, clip, frames=(0, 15))
    once = [n for n, clip in extras_of(file, "Golem Rig")["clips"].items() if not clip["loops"]]
    assert once == ["Golem Slam Left", "Golem Slam Right", "Golem Topple"]


def test_a_clip_that_cannot_be_played_is_refused_and_a_stop_leaves_nothing(tmp_path, monkeypatch):
    def stop(share):
        if any(scene.name == "Clip" for scene in bpy.data.scenes):
            raise KeyboardInterrupt

    rig = soldier()
    before = animation_of(rig)
    with pytest.raises(KeyboardInterrupt):
        exported(rig, tmp_path, progress=stop)
    with monkeypatch.context() as patch:
        patch.setattr(clip_poses, "MAX_CLIP_FRAMES", 10)
        with pytest.raises(sw.StonewrightError, match="'Idle' lasts 20 frames"):
            exported(rig, tmp_path)
    assert animation_of(rig) == before and not list(tmp_path.iterdir())
    broken = add_clip(rig, "Broken", {"head": 1})
    for key in broken.layers[0].strips[0].channelbags[0].fcurves[1].keyframe_points:
        key.co.y = np.nan
    with pytest.raises(sw.StonewrightError, match=r"'Broken'.*NaN"):
        exported(rig, tmp_path)


def key_places(obj, places):
    for frame, obj.location in places.items():
        obj.keyframe_insert("location", frame=frame)


def parents_in(file):
    nodes = file.json["nodes"]
    return {nodes[k]["name"]: node["name"] for node in nodes for k in node.get("children", ())}


def place_in(file, name, frame, clip):
    index = [node["name"] for node in file.json["nodes"]].index(name)
    return file.worlds((frame - 1) / 24, clip)[index][:3, 3]


@pytest.fixture
def guard(scene):
    """A soldier under an empty, with a socket on his sword and another on a bone."""
    rig, post = soldier(), empty("Post", location=(1, 2, 3))
    post.rotation_euler, post.scale = (0.2, 0, 1), (2, 2, 2)
    rig.parent, rig["team"], bpy.data.objects["Body"]["armor"] = post, "red", 3
    hang(empty("Holster", location=(0.3, 0, 0.8)), "Holster", rig, "thigh.L")["holds"] = "dagger"
    empty("Tip", bpy.data.objects["Sword"], (0, -0.5, 0))
    rig.animation_data.action = bpy.data.actions["Walking"]
    key_places(rig, {1: (3, 1, 0), 21: (3, -1, 0)})
    rig.animation_data.action = bpy.data.actions["Wave"]
    scene.frame_set(9)
    return rig


def test_a_character_keeps_its_parent_its_properties_and_its_sockets(guard, tmp_path):
    tree = {"Rig": "Post", "Sword": "socket", "Gem": "Sword", "Tip": "Sword", "Holster": "thigh.L"}
    file, still = (exported(guard.parent, tmp_path, animation=each) for each in (True, False))
    assert list(file.clips) == SOLDIERS and parents_in(file).items() >= tree.items()
    assert parents_in(still).items() >= (tree | {"Sword": "Rig", "Holster": "Rig"}).items()
    assert gap(still.surface(0)[0], triangles(meshes_of(guard))) < 1e-4
    for each in (file, still):
        assert extras_of(each, "Rig")["team"] == "red" and extras_of(each, "Body") == {"armor": 3}
        assert extras_of(each, "Holster") == {"holds": "dagger"}
    for clip in ("Sword Attack", "Wave", "Walking"):  # Only the last moves the rig itself.
        assert_plays(file, guard, clip, frames=(1, 21, 11))
        for name in ("Holster", "Tip"):
            expected = bpy.data.objects[name].matrix_world.translation
            assert np.allclose(place_in(file, name, 11, clip), expected, atol=1e-4)


@pytest.mark.every_version
def test_sockets_follow_their_bones_in_fbx(guard, tmp_path):
    (path,) = sw.export(guard.parent, tmp_path / "guard.fbx")
    show(guard, bpy.data.actions["Sword Attack"], 11)
    expected = {n: bpy.data.objects[n].matrix_world.translation[:] for n in ("Holster", "Tip")}
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.fbx_import(filepath=str(path), anim_offset=0)
    rig = bpy.data.objects["Rig"]
    assert (rig.parent.name, rig["team"]) == ("Post", "red")
    show(rig, next(each for each in bpy.data.actions if "Attack" in each.name), 10)
    for name, place in expected.items():
        assert np.allclose(bpy.data.objects[name].matrix_world.translation, place, atol=1e-3)


def test_a_prop_with_keys_of_its_own_still_follows_its_bone(scene, guard, tmp_path):
    holster, tip, shield = (bpy.data.objects[name] for name in ("Holster", "Tip", "Shield"))
    scene.frame_end, attack = 21, bpy.data.actions["Sword Attack"]
    key_places(holster, {1: (0.3, 0, 0.8), 21: (0.6, 0, 0.8)})
    key_places(tip, {1: (0, -0.5, 0), 21: (0, -1, 0)})
    shield.animation_data_create().action = attack
    shield.animation_data.action_slot = attack.slots.new("OBJECT", "Shield")
    key_places(shield, {1: shield.location.copy(), 21: (1, -1, 2)})
    scene.frame_set(1)
    file = exported(scene, tmp_path)
    assert list(file.clips) == ["Animation", *SOLDIERS] and errors_in(tmp_path / "clips.glb") == []
    for clip, action, frame in (
        ("Animation", guard.animation_data.action, 11),
        (attack.name, attack, 11),
    ):
        show(guard, action, frame)
        for obj in (holster, tip) if clip == "Animation" else (shield,):
            expected = obj.matrix_world.translation
            assert np.allclose(place_in(file, obj.name, frame, clip), expected, atol=1e-4)
    holster.animation_data_clear()
    holster.location = (0.3, 0, 0.8)  # where the file has it in every clip but the scene's
    bpy.context.view_layer.update()
    expected = holster.matrix_world.translation
    assert np.allclose(place_in(file, "Holster", 11, attack.name), expected, atol=1e-4)


def test_a_rig_in_the_hand_of_a_rig_without_skin_follows_it(scene, tmp_path):
    robot = soldier()
    bpy.data.batch_remove([obj for obj in bpy.data.objects if obj.modifiers])
    bow = hang(make_rig({"string": (None, (0, 0, 0), (0, 0, 1))}), "Bow", robot, "hand.R")
    tube(bow, ["string"], 0.1, "String")
    add_clip(bow, "Draw", {"string": 1})
    scene.frame_end = 5
    file = exported(scene, tmp_path)
    assert set(extras_of(file, "Bow")["clips"]) == {"Draw"}
    assert_plays(file, robot, "Sword Attack")


def test_the_knights_clips_play_as_in_his_own_file(scene, samples, tmp_path):
    bpy.ops.import_scene.gltf(filepath=str(samples / "faults" / "real_knight.glb"))
    kept = ["1H_Melee_Attack_Chop", "Death_A", "Idle", "Walking_A"]
    bpy.data.batch_remove([action for action in bpy.data.actions if action.name not in kept])
    original, file = GltfPlayer(samples / "faults" / "real_knight.glb"), exported(scene, tmp_path)
    assert list(file.clips) == kept
    for clip in kept:
        assert file.seconds(clip) == pytest.approx(original.seconds(clip), abs=1e-4)
        assert gap(file.surface(0.4, clip)[0], original.surface(0.4, clip)[0]) < 1e-3


def test_the_button_exports_a_selected_rig(scene, tmp_path):
    rig = soldier()
    for obj in scene.objects:
        obj.select_set(obj == rig)
    ExportSettings.of(scene).scope = "SELECTED"
    bpy.ops.stonewright.export(filepath=str(tmp_path / "rig.glb"))
    assert_plays(GltfPlayer(tmp_path / "rig.glb"), rig, "Wave")
