"""A long fight stores each face once, and still shows what the boss showed, frame by frame."""

from functools import partial

import bpy
import numpy as np
import pytest
import stonewright as sw
from boss_checks import any_spot, seen
from carve_checks import add, box
from export_checks import errors_in, state_of_file
from gltf_player import GltfPlayer
from mathutils import Matrix
from mathutils.kdtree import KDTree
from stonewright.geometry.boss.joints import blocks
from stonewright.scene.boss import recorder, stages
from stonewright.scene.common.meshes import read_vectors

HITS = 10
FRAMES = range(1, 2 * HITS + 4)
SPECK = 1e-7  # square meters
BENT = 2  # Normals may differ: an engine turns them with the bones, and Blender works them out.


def surface(*objects):
    """The (n, 3, 3) corners and normals of the triangles in sight, and each one's material."""
    parts = [(np.empty((0, 3, 3)), np.empty((0, 3, 3)), np.empty(0, str))]
    for obj in objects:
        if obj.type == "MESH" and obj.visible_get():
            shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
            points, triangles = seen(obj)
            loops, slots = np.empty(triangles.shape, np.uint32), np.empty(len(triangles), np.int32)
            shown.data.loop_triangles.foreach_get("loops", loops.ravel())
            shown.data.loop_triangles.foreach_get("material_index", slots)
            turn = np.array(shown.matrix_world.to_3x3().normalized())
            normals = read_vectors(shown.data.corner_normals, "vector") @ turn.T
            names = np.array([slot.name for slot in shown.material_slots] or [""])
            parts.append((points[triangles], normals[loops], names[slots]))
    return tuple(map(np.concatenate, zip(*parts, strict=True)))


def areas(corners):
    return np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1) / 2


def nearest(points, places):
    tree = KDTree(len(points))
    for index, point in enumerate(points.tolist()):
        tree.insert(point, index)
    tree.balance()
    _, indices, distances = zip(*map(tree.find, places.tolist()), strict=True)
    return np.array(distances), np.array(indices)


def assert_same(one, other, *, normals=2e-3, places=3e-4):
    """Each triangle of either is in the other, once, with its shading and its material."""
    assert areas(one[0]).sum() == pytest.approx(areas(other[0]).sum(), rel=1e-4, abs=1e-5)
    for ours, theirs in ((one, other), (other, one)):
        ours = [column[areas(ours[0]) > 100 * SPECK] for column in ours]
        theirs = [column[areas(theirs[0]) > SPECK] for column in theirs]
        if len(ours[0]):
            distances, twins = nearest(theirs[0].mean(axis=1), ours[0].mean(axis=1))
            assert distances.max() < places and (ours[2] == theirs[2][twins]).all()
            # Rounding its corners to float32 is enough to turn a sliver.
            spans = np.linalg.norm(np.ptp(ours[0], axis=1), axis=1)
            turns = np.abs((ours[1] - theirs[1][twins]).mean(axis=1)).max(axis=1)
            assert (turns < normals + 1e-6 * spans / (2 * areas(ours[0]))).all()


def ball():
    """A smooth ball that drifts and turns."""
    obj = add("ico_sphere", subdivisions=3, radius=2, location=(0, 0, 3))
    obj.data.shade_smooth()
    obj.data.materials.append(bpy.data.materials.new("Skin"))
    for frame in (1, 15):
        obj.location.x, obj.rotation_euler = frame / 10, (frame / 20, 0, frame / 9)
        for path in ("location", "rotation_euler"):
            obj.keyframe_insert(path, frame=frame)
    return obj


def with_custom_normals():
    obj = ball()
    obj.data.normals_split_custom_set_from_vertices(
        [(vertex.normal + vertex.normal.yzx * 0.3).normalized() for vertex in obj.data.vertices]
    )
    return obj


def displaced():
    """A ball with a modifier that would tear it wherever its faces were not joined."""
    obj = ball()
    obj.modifiers.new("Swell", "DISPLACE").strength = 0.02
    return obj


def with_shape_key():
    obj = ball()
    obj.shape_key_add()
    key = obj.shape_key_add(name="Tall")
    key.points.foreach_set("co", (read_vectors(key.points, "co") * (1, 1, 1.2)).ravel())
    key.value = 0.7
    return obj


def rigged():
    """A ball, askew in its rig, whose every point has its own weights on three bending bones."""
    obj = ball()
    obj.animation_data_clear()
    obj.scale = (-1, 1, 1)
    bpy.ops.object.armature_add(location=(1, 0, 0))
    rig = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    for name, tail in (("Left", (-1, 0, 3)), ("Body", (1, 1, 3))):
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail, bone.parent = (tail[0] / 2, 0, 1), tail, rig.data.edit_bones[0]
    bpy.ops.object.mode_set(mode="OBJECT")
    obj.parent = obj.modifiers.new("Rig", "ARMATURE").object = rig
    for axis, bone in enumerate(rig.pose.bones):
        group = obj.vertex_groups.new(name=bone.name)
        for vertex in obj.data.vertices:
            group.add([vertex.index], min(max(vertex.co[axis] + 0.5, 0), 1), "REPLACE")
        for frame, bend in ((1, 0), (10, 0.15), (FRAMES[-1], 0)):
            bone.rotation_quaternion[1 + axis] = bend
            bone.keyframe_insert("rotation_quaternion", frame=frame)
    rig.keyframe_insert("location", frame=1)
    rig.location.y = 2
    rig.keyframe_insert("location", frame=12)
    return obj


def fought(obj, between=lambda frame: None):
    """A boss that is hit in every other frame, and what it showed in each frame."""
    boss, random, played = sw.Boss.create(obj, parts=[]), np.random.default_rng(1), {}
    boss.settings.interior = bpy.data.materials.new("Flesh")
    scene = bpy.context.scene
    scene.frame_end = FRAMES[-1]
    for frame in FRAMES:
        scene.frame_set(frame)
        if frame % 2 and 1 < frame < 2 * HITS + 2:
            assert boss.hit(*any_spot(obj, random), size=1.1, frame=frame).changed
            between(frame)
        played[frame] = surface(obj)
    return boss, played


def bodies(bake):
    return [obj for obj in bake.objects if "Stage" in obj.name and obj.type == "MESH"]


def assert_shows(objects, played, frames=FRAMES, **tolerances):
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        assert_same(surface(*objects), played[frame], **tolerances)


def assert_plays(path, played, **tolerances):
    player = GltfPlayer(path)
    for frame, expected in played.items():
        assert_same(player.surface((frame - 1) / 24), expected, **tolerances)
    return player


@pytest.fixture
def no_chips(monkeypatch):
    """Their flights take most of a bake's time."""
    monkeypatch.setattr("stonewright.geometry.boss.particles.CHIPS", 0)
    monkeypatch.setattr("stonewright.geometry.boss.particles.PUFFS", 1)


pytestmark = pytest.mark.usefixtures("scene", "no_chips")


@pytest.mark.parametrize(
    ("make", "joined"),
    [(with_custom_normals, True), (displaced, False), (with_shape_key, True), (rigged, False)],
)
def test_the_bake_and_its_export_show_what_was_played(tmp_path, make, joined):
    boss, played = fought(make())
    objects = bodies(boss.bake(joined=joined))
    assert len(objects) == (1 if joined else HITS + 1) and len({obj.data for obj in objects}) == 1
    assert_shows(objects, played, FRAMES[::-1])
    before = state_of_file()
    (path,) = sw.export(objects, tmp_path / "fight.glb")
    assert state_of_file() == before
    file = assert_plays(path, played, normals=BENT if make is rigged else 2e-3).json
    assert_plays(path, {frame: played[frame] for frame in (1, FRAMES[-1])})
    assert [len(mesh["primitives"]) for mesh in file["meshes"]] == [2]


def test_all_of_a_fight_to_its_end_arrives_in_gltf_and_fbx(scene, tmp_path, monkeypatch):
    monkeypatch.setattr("stonewright.geometry.boss.particles.CHIPS", 1)
    monkeypatch.setattr("stonewright.scene.boss.debris.RUBBLE", 2)
    boss, _ = fought(rigged())
    boss.add_transition(None, "defeated", health=1)
    boss.advance(0.1)
    bake, played = boss.bake(joined=True), {}
    scene.frame_end = 30
    for frame in (1, 3, 8, 9, 16, 17, 22, 23, 24, 25, 30):
        scene.frame_set(frame)
        played[frame] = surface(*bake.objects)
    assert boss.is_defeated and not bodies(bake)[0].visible_get()
    glb, fbx = (sw.export(boss, tmp_path / name)[0] for name in ("fight.glb", "fight.fbx"))
    assert_plays(glb, played, normals=BENT)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.fbx_import(filepath=str(fbx), anim_offset=0)  # which reads with ufbx
    assert_shows(bpy.data.objects, played, played, normals=BENT)
    assert errors_in(glb) == []


def test_a_bake_that_the_user_has_moved_or_retimed_exports_as_it_is_seen(scene, tmp_path):
    (body,) = bodies(fought(ball())[0].bake(joined=True))
    for curve in body.animation_data.action.layers[0].strips[0].channelbags[0].fcurves:
        for key in curve.keyframe_points:
            key.co.x = key.co.x * 0.7 + 2.5
    for parent in (None, add("cube", location=(5, 0, 1), rotation=(0, 1, 0))):
        body.parent, scene.frame_end, played = parent, 20, {}
        for frame in range(1, 21):
            scene.frame_set(frame)
            played[frame] = surface(body)
        assert_plays(sw.export(body, tmp_path / "fight.glb")[0], played)


def test_edits_between_hits_show_from_then_on():
    obj = ball()

    def edit(frame):
        if frame == 5:
            obj.data.vertices[0].co *= 1.1
        elif frame == 11:
            obj.data.attributes.new("Moss", "FLOAT", "POINT").data[3].value = 1
        elif frame == 19:
            obj.data.materials[0] = obj.data.materials[1]

    boss, played = fought(obj, edit)
    assert_shows(bodies(boss.bake(joined=True)), played)


def test_an_applied_scale_carries_over_to_every_stage():
    obj = ball()
    obj.animation_data_clear()
    obj.scale = (1.5, 1.5, 1.5)
    boss, played = fought(obj)
    obj.data.transform(Matrix.Scale(1.5, 4))
    obj.scale = (1, 1, 1)
    assert_shows(bodies(boss.bake(joined=True)), played, normals=0.02)


def test_the_record_keeps_each_face_once(tmp_path):
    boss, played = fought(ball())
    stored = [len(stage.mesh.polygons) for stage in boss.settings.stages]
    assert boss.settings.recorded_faces == sum(stored)
    assert sum(stored) < 0.7 * sum(len(played[2 * hit + 2][0]) for hit in range(HITS))
    name = boss.bake(joined=True).name
    assert max(len(stage.mesh.polygons) for stage in boss.settings.stages[:-1]) < 320 / 2
    boss.reset()
    assert len(boss.object.data.polygons) == 320
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "baked.blend"))
    sw.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
        bpy.context.view_layer.layer_collection.children[name].exclude = False
        assert_shows(bodies(bpy.data.collections[name]), played, (23, 1, 12))
    finally:
        sw.register()


def test_whole_stages_as_0_1_kept_them_export_and_bake_lightly(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(stages, "FEW_STAGES", 1000)
        boss, played = fought(rigged())
        whole, recorded = bodies(boss.bake()), boss.settings.recorded_faces
    assert len({obj.data for obj in whole}) == HITS + 1
    (path,) = sw.export(whole, tmp_path / "fight.glb")
    assert len(assert_plays(path, played, normals=BENT).json["meshes"]) == 1
    assert_shows(bodies(boss.bake(joined=True)), played)
    assert boss.settings.recorded_faces < recorded / 3


def test_a_bake_that_is_stopped_leaves_the_earlier_one():
    def stop(share, done):
        if done > share:
            raise KeyboardInterrupt

    boss = sw.Boss.create(pillar := box((-0.5, -0.5, 0), (0.5, 0.5, 4)))
    boss.hit((0, -0.5, 3), (0, 1, 0), weapon="sword", size=1.2, frame=2)
    bpy.context.scene.frame_end, shares = 5, []
    boss.bake(progress=shares.append)
    assert shares == sorted(shares) and len(shares) > bpy.context.scene.frame_end
    blocks_before, *_, frame, _ = state_of_file()
    for share in (0.1, 0.55, 0.99):
        with pytest.raises(KeyboardInterrupt):
            boss.bake(joined=True, progress=partial(stop, share))
        assert state_of_file()[0] == blocks_before and bpy.context.scene.frame_current == frame
        assert pillar.hide_viewport and pillar.hide_render


def test_a_full_record_refuses_a_hit(monkeypatch):
    monkeypatch.setattr(recorder, "MAX_STAGES", 1)
    boss = sw.Boss.create(box((-0.5, -0.5, 0), (0.5, 0.5, 4)))
    boss.hit((0, -0.5, 1), (0, 1, 0), frame=2)
    health = boss.health
    with pytest.raises(sw.StonewrightError, match="recording is full"):
        boss.hit((0, -0.5, 3), (0, 1, 0), frame=3)
    assert boss.health == health


def test_a_fight_of_too_many_stages_is_exported_in_parts(scene, tmp_path, monkeypatch):
    monkeypatch.setattr("stonewright.scene.export.animation.fights.MAX_STAGES", HITS - 2)
    objects = bodies(fought(ball())[0].bake(joined=True))
    before = state_of_file()
    with pytest.raises(sw.StonewrightError, match=f"{HITS + 1} stages.*frame range"):
        sw.export(objects, tmp_path / "fight.glb")
    assert state_of_file() == before and not list(tmp_path.iterdir())
    scene.frame_end = FRAMES[len(FRAMES) // 2]
    assert not errors_in(*sw.export(objects, tmp_path / "fight.glb"))


def test_blocks_make_up_any_run_of_stages():
    for count in range(1, 20):
        runs = [range(start, stop) for stop in range(count + 1) for start in range(stop)]
        found = [list(blocks(run, range(count))) for run in runs]
        assert [[stage for block in each for stage in block] for each in found] == [
            *map(list, runs)
        ]
        assert len({block for each in found for block in each}) < 2 * count
