"""Bosses made of all the meshes on an armature."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from boss_checks import any_spot, seen
from carve_checks import add, box
from mathutils import Vector
from rigs import (
    BIPED,
    QUADRUPED,
    both_sides,
    chop,
    drawn,
    hang,
    make_rig,
    materials_of,
    plain_name,
    soldier,
    tube,
)

pytestmark = pytest.mark.filterwarnings("ignore:.*is open here")
LIMBS = ["left arm", "right arm", "left leg", "right leg"]


@pytest.fixture
def rig(scene):
    return soldier()


def shown_meshes():
    objects = bpy.context.scene.objects
    return [obj for obj in objects if obj.type == "MESH" and obj.visible_get()]


def assert_alike(first, second, tolerance=2e-3):
    """Each row of either table is among those of the other."""
    assert len(first) == len(second)
    distances = np.abs(first[:, None] - second[None]).max(axis=2)
    assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < tolerance


def fight_to_defeat(boss):
    boss.settings.strength, random = 4, np.random.default_rng(0)
    with sw.Fight(boss) as fight:
        while not fight.outcome:
            fight.step()
            fight.charge = 1.0
            bpy.context.view_layer.update()
            assert fight.strike(*any_spot(boss.object, random)).changed
    assert fight.outcome == "won" and boss.is_defeated


def census():
    kinds = ("objects", "meshes", "collections", "actions")
    hidden = {obj.name: (obj.hide_viewport, obj.hide_render) for obj in bpy.data.objects}
    return [sorted(getattr(bpy.data, kind).keys()) for kind in kinds], hidden


@pytest.mark.every_version
def test_the_boss_looks_like_its_meshes_in_every_pose(rig, scene):
    objects = bpy.data.objects
    head, helmet = objects["Head"], objects["Helmet"]
    objects["Arm.R"].hide_set(True)
    objects["Arm.L"].vertex_groups.new(name="arm.R")
    for bone in ("forearm.R", "hand.R"):
        objects["Arm.L"].vertex_groups.new(name=bone)
    objects["Arm.L"].modifiers.new("Mirror", "MIRROR")
    objects["Arm.L"].modifiers.move(1, 0)
    objects["Cape"].modifiers.new("Solidify", "SOLIDIFY")
    rig.pose.bones["head"].custom_shape = hang(add("cube"), "Widget", rig, "head")
    helmet.scale.x *= -1.2
    helmet.data.shade_smooth()
    helmet.data.normals_split_custom_set_from_vertices([(0.6, 0, 0.8)] * 8)
    helmet.data.uv_layers[0].name = "map1"
    head.data.color_attributes.new("Paint", "BYTE_COLOR", "POINT").data[0].color = (1, 0, 0, 1)
    head.modifiers.new("Smooth", "SUBSURF")
    head.shape_key_add()
    nose = head.shape_key_add(name="Nose")
    nose.data[4].co.x += 0.3
    for frame, nose.value in ((1, 0), (15, 1)):
        nose.keyframe_insert("value", frame=frame)
    meshes = [obj for obj in shown_meshes() if obj.name != "Widget"]
    before = {frame: scene.frame_set(frame) or drawn(meshes) for frame in (1, 15, 9)}
    names = census()[0][1]

    with pytest.warns(sw.StonewrightWarning, match="still in renders: 'Arm.R'. "):
        boss = sw.Boss.create(rig)
    assert {obj.name for obj in shown_meshes()} == {"Widget", "Rig Boss"}
    assert census()[0][1] == sorted([*names, "Rig Boss"])
    assert materials_of(boss.object) == {obj.name for obj in meshes}
    for frame, corners in before.items():
        scene.frame_set(frame)
        assert_alike(drawn([boss.object])[:, :3], corners[:, :3], 1e-4)
        assert_alike(drawn([boss.object]), corners, 0.03)
    data = boss.object.data
    slot = data.materials.find("Helmet")
    loops = [k for face in data.polygons if face.material_index == slot for k in face.loop_indices]
    rendered = next(layer for layer in data.uv_layers if layer.active_render)
    own = helmet.data.uv_layers[0].uv
    assert sorted(rendered.uv[k].vector[:] for k in loops) == sorted(uv.vector[:] for uv in own)
    assert data.color_attributes["Paint"].data[data.loops[loops[0]].vertex_index].color[1] == 1


def mixamo(joint):
    side = {"<": "Left", ">": "Right"}.get(joint[-1], "")
    names = {"chest": "Spine2", "forearm": "ForeArm", "thigh": "UpLeg", "shin": "Leg"}
    return "mixamorig:" + side + names.get(joint.strip("<>"), joint.strip("<>").title())


def unreal(joint):
    names = {"hips": "pelvis", "arm": "upperarm", "forearm": "lowerarm", "shin": "calf"}
    side = {"<": "_l", ">": "_r"}.get(joint[-1], "")
    return names.get(joint.strip("<>"), joint.strip("<>")) + side


def rigify(joint):
    return "DEF-" + {"hips": "spine", "chest": "spine.001", "head": "spine.002"}.get(
        joint, plain_name(joint)
    )


def rear(joint):
    return "r_" * joint.startswith(("thigh", "shin")) + plain_name(joint)


def numbered(joint):
    return f"Bone.{list(both_sides(BIPED | QUADRUPED)).index(joint):03}"


@pytest.mark.parametrize(
    ("joints", "name_of", "kind"),
    [
        (BIPED, mixamo, "turned"),
        (BIPED, unreal, "flat"),
        (BIPED, rigify, "layered"),
        (BIPED, numbered, ""),
        (BIPED, numbered, "rigid"),
        (QUADRUPED, rear, ""),
        (QUADRUPED, numbered, "turned"),
    ],
)
def test_parts_are_found_in_any_naming_scheme(scene, joints, name_of, kind):
    joints, bones = both_sides(joints), {"root": (None, (0, 0, 0), (0, 1, 0))}

    def placed(x, y, z):
        return (-y, x, z) if kind == "turned" else (x, y, z)

    for joint, (parent, head, tail, _) in joints.items():
        above = name_of(parent) if parent and kind != "flat" else "root"
        bones[name_of(joint)] = (above, placed(*head), placed(*tail))
        if kind == "layered":
            layer = (above.replace("DEF", "ORG"), head, tail)
            bones[name_of(joint).replace("DEF", "ORG")] = bones[name_of(joint)] = layer
    rig = make_rig(bones | {"hand_ik.L": ("root", (1, 0, 1.5), (1, 1, 1.5))})
    for joint, (*_, size) in joints.items():
        block = tube(rig, [name_of(joint)], size, joint)
        block.data.materials.append(bpy.data.materials.new(joint))
        if kind == "rigid":
            block.modifiers.clear()
            hang(block, joint, rig, name_of(joint))

    boss = sw.Boss.create(rig)
    data, names = boss.object.data, [None, *boss.part_health]
    labels = data.attributes["stonewright_part"].data
    found = {
        data.materials[face.material_index].name: names[labels[face.vertices[0]].value]
        for face in data.polygons
    }
    arm, leg = ("front {} leg", "hind {} leg") if "tail" in joints else ("{} arm", "{} leg")
    parts = {"hips": "torso", "chest": "torso", "head": "head", "tail": "tail", "thigh": leg}
    parts |= {"shin": leg, "arm": arm, "forearm": arm, "hand": arm}
    assert found == {
        joint: parts[joint.strip("<>")].format("left" if "<" in joint else "right")
        for joint in joints
    }
    assert boss.settings.front == pytest.approx(np.pi / 2 * (kind == "turned"))
    (piece,) = chop(boss, name_of("thigh<"), 0.4).pieces
    assert materials_of(piece) == {"thigh<", "shin<"} and boss.lost_parts == [leg.format("left")]


def test_parts_can_be_chosen(rig):
    bpy.data.objects["Body"].vertex_groups.new(name="belly").add(range(4), 1, "REPLACE")
    boss = sw.Boss.create(rig, parts=["right arm", "forearm.R", "belly"])
    assert list(boss.part_health) == ["right arm", "forearm.R", "belly"]
    chop(boss, "forearm.R", 0.2)
    assert boss.lost_parts == ["forearm.R"] and boss.part_health["belly"] == 1
    boss.restore_meshes()
    assert list(sw.Boss.create(rig, parts=[]).part_health) == ["body"]


def test_props_fall_with_their_limbs_and_not_before(rig):
    everything = {obj.name for obj in shown_meshes()}
    boss = sw.Boss.create(rig)
    assert list(boss.part_health) == ["head", "torso", *LIMBS]
    for bone in ("hand.R", "hand.L", "chest", "forearm.R"):
        matrix = rig.matrix_world @ rig.pose.bones[bone].matrix
        spot = matrix @ Vector((0, 0.07, 0.22 if bone == "chest" else 0.06))
        cut = boss.hit(spot, -matrix.col[2].xyz, size=0.08)
        assert cut.changed and not cut.pieces

    for bone, share, radius, fallen in [
        ("arm.R", 0.2, 0.1, {"Arm.R", "Sword", "Gem"}),  # The stump is the smaller fragment.
        ("forearm.L", 0.3, 0.1, {"Arm.L", "Shield"}),
        ("head", 0.15, 0.15, {"Head", "Helmet"}),
    ]:
        before = seen(boss.object)[0]
        (piece,) = chop(boss, bone, share, radius).pieces
        assert materials_of(piece) == fallen
        tip = seen(piece)[0][0]
        assert np.abs(before - tip).max(axis=1).min() < 1e-4
    assert materials_of(boss.object) == everything - {"Sword", "Gem", "Shield", "Helmet"}
    assert (boss.lost_parts, boss.state) == (["head", *LIMBS[:2]], "flailing")


def test_a_cut_prop_keeps_the_end_that_is_held(rig, scene):
    scene.frame_set(1)
    boss, to_world = sw.Boss.create(rig), rig.matrix_world
    rig.data.pose_position = "REST"

    def cut(point, size):
        turn = to_world.to_3x3()
        way, edge = turn @ Vector((0, 1, 0)), turn @ Vector((1, 0, 0))
        way = way if size > 0.1 else (0, 0, -1)
        return boss.hit(to_world @ Vector(point), way, weapon="sword", size=size, edge=edge).pieces

    (blade,) = cut((-1, -0.25, 1.5), 0.05)
    assert materials_of(blade) == {"Sword", "Gem"}
    (hem,) = cut((0, 0.4, 1.1), 0.16)
    assert materials_of(hem) == {"Cape"} and seen(hem)[0][:, 2].min() < 0.7
    assert {"Sword", "Cape"} < materials_of(boss.object) and not boss.lost_parts
    hand = to_world @ Vector((-1, 0.1, 1.5))
    smashed = boss.hit(hand, (0, 0, -1), weapon=box((9, 9, 9), (10, 10, 10)), size=0.62)
    assert smashed.changed and "Sword" not in materials_of(boss.object)


def test_a_rig_is_fought_baked_exported_and_given_back(rig, scene, tmp_path):
    before, pose = census(), drawn(shown_meshes())
    bpy.context.view_layer.objects.active = bpy.data.objects["Gem"]
    assert bpy.ops.stonewright.make_boss() == {"FINISHED"}
    boss = sw.Boss(bpy.context.object)
    assert [boss.states[name].action.name for name in ("idle", "enraged")] == ["Idle", "Walking"]
    assert [(a.action.name, a.part) for a in boss.settings.attacks] == [
        ("Sword Attack", "right arm")
    ]
    sw.export(scene.collection, tmp_path / "whole.obj")
    assert (tmp_path / "whole.obj").read_text().count("\no ") == 1
    chop(boss, "arm.L", frame=9)

    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "rig.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "rig.blend"))
    boss = sw.Boss(bpy.data.objects["Rig Boss"])
    assert "Sword" in materials_of(chop(boss, "arm.R").pieces[0])
    fight_to_defeat(boss)
    boss.bake(joined=True)
    assert sw.export(boss, tmp_path / "fight.glb", animation=False)[0].stat().st_size

    boss.reset()
    bpy.context.scene.frame_set(9)
    assert_alike(drawn([boss.object]), pose)
    assert list(boss.part_health.values()) == [1] * 6
    assert bpy.ops.stonewright.restore_meshes() == {"FINISHED"}
    assert_alike(drawn(shown_meshes()), pose)
    assert {name: census()[1][name] for name in before[1]} == before[1]
    assert "Rig Boss" not in bpy.data.objects
    assert not bpy.data.objects["Rig"].data.bones["socket"].use_deform


def test_the_meshes_outlast_a_boss_that_is_deleted_or_edited(rig):
    before = census()
    sw.Boss.create(rig).restore_meshes()
    assert census() == before
    bpy.data.objects.remove(sw.Boss.create(rig).object)
    boss = sw.Boss.create(rig)
    obj = boss.object
    assert len(materials_of(obj)) == 11
    obj.data.vertices[0].co.x += 0.1
    with pytest.warns(sw.StonewrightWarning, match="is kept, hidden"):
        assert len(boss.restore_meshes()) == 11
    assert not obj.visible_get()
    bpy.data.objects.remove(sw.Boss.create(rig).object)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.stonewright.restore_meshes()
    assert len(shown_meshes()) == 11


def test_a_rig_that_cannot_be_a_boss_is_left_alone(rig):
    def refused(words, **options):
        before = census()
        with pytest.raises(sw.StonewrightError, match=words):
            sw.Boss.create(rig, **options)
        assert census() == before and rig.data.pose_position == "POSE"

    refused("no part 'tail'.*one of: head, torso", parts=["tail"])
    refused("no vertex of its own", parts=["hand_ik.L"])
    boss = sw.Boss.create(rig)
    refused("has a boss already")
    for obj in boss.restore_meshes():
        obj.hide_set(obj.name != "Cape")
    refused("no volume")
    bpy.data.objects["Cape"].hide_render = True
    refused("no visible mesh")


def test_the_knight_is_carved_in_mid_pose_and_fought_to_defeat(scene, samples):
    bpy.ops.import_scene.gltf(filepath=str(samples / "faults" / "real_knight.glb"))
    scene.frame_set(12)
    before = drawn(shown_meshes())
    bpy.ops.stonewright.make_boss()
    boss = sw.Boss(bpy.context.object)
    assert np.abs(np.sort(drawn([boss.object]), axis=0) - np.sort(before, axis=0)).max() < 0.01
    assert list(boss.part_health) == ["head", "torso", *LIMBS]
    assert boss.states["fighting"].action.name == "Walking_A"

    arm = chop(boss, "lowerarm.r", 0.3, 0.2).pieces[0]
    assert max(arm.dimensions) > 1.5 and boss.lost_parts == ["right arm"]
    fight_to_defeat(boss)


def test_a_plainly_named_rig_gives_its_boss_the_name_of_its_meshes(scene):
    rig = soldier()
    for obj in rig.children:
        obj.name = f"Knight_{obj.name}"
    assert sw.Boss.create(rig).object.name == "Knight Boss"
