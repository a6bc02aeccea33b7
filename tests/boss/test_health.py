"""Health against volumes measured apart from the boss, and the marks that weapons leave."""

from math import radians

import bpy
import numpy as np
import pytest
import stonewright as sw
from boss_checks import any_spot, nearest, seen_volume, sever
from carve_checks import add, ball, box, is_closed, join, oracle, volume
from mathutils import Quaternion, Vector
from releases import PROMISES
from stonewright.scene.boss import debris

WEAPONS = ("sword", "axe", "hammer", "pick")


def test_health_is_the_volume_left_and_ends_at_zero(scene):
    obj = ball((30, -20, 5))
    obj.scale, obj.rotation_euler = (2, 1, 1.5), (0.3, 0.5, 1)
    boss, whole, random = sw.Boss.create(obj), volume(obj), np.random.default_rng(1)
    seen = []
    boss.subscribe(lambda old, new: seen.append(new))
    while boss.health:
        boss.hit(*any_spot(obj, random), weapon=random.choice(WEAPONS), size=1.6)
        assert boss.health == pytest.approx(volume(obj) / whole, abs=1e-4)
        assert boss.part_health == {"body": boss.health}
    assert seen == ["fighting", "enraged", "crumbling", "defeated"]
    assert boss.is_defeated and not obj.data.vertices
    assert not boss.hit((30, -20, 5), (0, 0, -1)).changed


def test_only_the_parts_that_are_touched_lose_health(pillar):
    boss = sw.Boss.create(pillar)
    cut = boss.hit((0, -0.5, 1), (0, 1, 0), size=0.8)
    assert boss.part_health["top"] == 1
    assert boss.part_health["base"] == pytest.approx(1 - cut.removed_volume / 2.83, abs=2e-3)
    before = boss.part_health
    boss.hit((0, -0.5, 2.85), (0, 1, 0), size=0.8)
    assert all(boss.part_health[name] < before[name] for name in before)


def test_a_severed_part_is_lost(pillar):
    boss = sw.Boss.create(pillar, parts=["top"])
    cut = boss.hit((0, -0.5, 2.5), (0, 1, 0), weapon="sword", size=1.2)
    assert (boss.part_health, boss.lost_parts) == ({"top": 0}, ["top"])
    assert boss.health * 4 == pytest.approx(4 - cut.removed_volume - volume(*cut.pieces), abs=1e-4)
    with pytest.raises(sw.StonewrightError, match="not a boss"):
        sw.Boss(cut.pieces[0])


def test_a_body_falls_when_what_held_it_is_cut(scene):
    trunk, arm = box((-1, -1, 0), (1, 1, 3)), box((0.9, -0.2, 2), (3, 0.2, 2.4))
    hand, aura = box((2.9, -0.4, 1.8), (3.6, 0.4, 2.6)), box((0, 0, 5), (0.5, 0.5, 5.5))
    boss = sw.Boss.create(join(trunk, arm, hand, aura))
    assert not boss.hit((0, -1, 1), (0, 1, 0), size=0.5).pieces
    cut = boss.hit((2.4, 0, 2.4), (0, 0, -1), weapon="sword", size=0.6, edge=(0, 1, 0))
    assert len(cut.pieces) == 2 and all(map(is_closed, [trunk, *cut.pieces]))
    corners = np.array([vertex.co for vertex in trunk.data.vertices])
    assert corners[:, 0].max() < 2.5 and corners[:, 2].max() == 5.5


def test_each_weapon_leaves_its_own_mark_in_the_interior_material(scene):
    marks, inside = set(), bpy.data.materials.new("Inside")
    for weapon in (*WEAPONS, add("cone", location=(9, 9, 9))):
        obj = box((-3, -3, -3), (3, 3, 0))
        boss = sw.Boss.create(obj)
        boss.settings.interior = inside
        cut = boss.hit((0, 0, 0), (0, 0, -1), weapon=weapon, size=1.0)
        caps = [face for face in obj.data.polygons if obj.data.materials[face.material_index]]
        assert caps and obj.data.materials[caps[0].material_index] == inside and is_closed(obj)
        depth = -min(obj.data.vertices[v].co.z for face in caps for v in face.vertices)
        assert depth == pytest.approx(1.0, abs=1e-3) if weapon in ("sword", "axe") else depth < 0.51
        marks.add(round(cut.removed_volume, 3))
    assert len(marks) == 5


@pytest.mark.parametrize("has_subdivision", [False, True])
def test_a_rigged_boss_is_cut_in_its_pose_and_goes_on_moving(pillar, has_subdivision):
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones[0].name = "base"
    bone = rig.data.edit_bones.new("top")
    bone.head, bone.tail = (0, 0, 2.9), (0, 0, 4)
    bpy.ops.object.mode_set(mode="OBJECT")
    pillar.modifiers.new("Rig", "ARMATURE").object = rig
    boss, top = sw.Boss.create(pillar), rig.pose.bones["top"]
    top.rotation_quaternion = Quaternion((1, 0, 0), radians(70))
    top.location, top.scale = (2, 0.5, 0), (1.2, 1.2, 1.2)
    bpy.context.view_layer.update()
    point = top.matrix_channel @ Vector((0, 0, 4))
    brush = ball(point, 0.3)
    posed = bpy.data.objects.new(
        "Posed",
        bpy.data.meshes.new_from_object(
            pillar.evaluated_get(bpy.context.evaluated_depsgraph_get())
        ),
    )
    expected = (oracle(posed) - oracle(brush)).volume()
    if has_subdivision:
        pillar.modifiers.new("Smooth", "SUBSURF")

    assert not boss.hit((0, 0, 4), (0, 0, -1), size=0.5).changed
    assert boss.hit(point, (0, 0, -1), weapon=brush, size=0.6).changed
    if has_subdivision:
        assert pillar.modifiers["Smooth"].show_viewport
        pillar.modifiers.remove(pillar.modifiers["Smooth"])
    assert seen_volume(pillar) == pytest.approx(expected, abs=1e-3)
    assert boss.part_health["base"] == 1 and is_closed(pillar)
    assert all(sum(g.weight for g in v.groups) == pytest.approx(1) for v in pillar.data.vertices)
    top.matrix_basis.identity()
    assert (nearest(pillar, (0, 0, 4))[0] - Vector((0, 0, 4))).length == pytest.approx(
        0.25, abs=0.02
    )


def test_modifiers_are_applied_on_request_and_come_back_after_a_refusal(scene):
    obj = add("plane", location=(0, 0, 1))
    obj.vertex_groups.new(name="slab").add(range(4), 1.0, "REPLACE")
    obj.modifiers.new("Thick", "SOLIDIFY").thickness = 0.5
    with pytest.raises(sw.StonewrightError, match="no part 'tail'"):
        sw.Boss.create(obj, parts=["tail"], modifiers="apply")
    assert len(obj.data.vertices) == 4 and obj.modifiers["Thick"].thickness == 0.5
    bpy.ops.stonewright.make_boss()
    assert not obj.modifiers and volume(obj) == pytest.approx(2)
    assert sw.Boss(obj).part_health == {"slab": 1} and len(bpy.data.meshes) == 1
    obj.modifiers.new("Smooth", "SUBSURF")
    with pytest.warns(sw.StonewrightWarning, match=r"hit beneath its modifiers \(Smooth\)"):
        sw.Boss(obj).hit((0, 0, 1), (0, 0, -1))


def test_a_limb_comes_off_in_its_pose_and_stays_behind(golem):
    bpy.context.scene.frame_set(30)
    before = seen_volume(golem.object)
    fist = golem.rig.matrix_world @ golem.rig.pose.bones["Fist.L"].tail
    skin = nearest(golem.object, fist)[0]
    cut = sever(golem, "Arm.L")
    arm = cut.pieces[0]
    assert (nearest(arm, skin)[0] - skin).length < 1e-4
    assert seen_volume(golem.object, *cut.pieces) + cut.removed_volume == pytest.approx(
        before, 1e-4
    )
    golem.rig.location.x += 5
    bpy.context.scene.frame_set(45)
    assert (nearest(arm, skin)[0] - skin).length < 1e-4
    assert (golem.lost_parts, golem.state) == (["left arm"], "one-armed")


def test_debris_is_capped(scene):
    comb = join(*[box((x, 0, 0), (x + 0.5, 0.5, 9)) for x in range(0, 92, 2)])
    boss = sw.Boss.create(comb)
    for x in range(0, 92, 2):
        cut = boss.hit((x + 0.25, 0, 8), (0, 1, 0), weapon="sword", size=0.6)
        assert volume(*cut.pieces) > 0.2
    assert len(bpy.data.objects) == 1 + debris.MAX_CHIPS + debris.MAX_PIECES
    assert len([mesh for mesh in bpy.data.meshes if "Piece" in mesh.name]) == debris.MAX_PIECES


def test_other_edits_are_noticed(pillar):
    pillar.scale = (2, 2, 2)
    boss = sw.Boss.create(pillar)
    bpy.ops.object.transform_apply()
    boss.hit((0, -1, 2), (0, 1, 0))
    assert boss.health == pytest.approx(volume(pillar) / 32, abs=1e-4)
    (top,) = sw.slice_plane(pillar, (0, 0, 5), (0, 0, 1)).pieces
    assert boss.health == pytest.approx(volume(pillar) / 32, abs=1e-4)
    assert boss.lost_parts == ["top"] and not top.stonewright.kind


def test_reset_brings_everything_back(golem):
    def census():
        kinds = ("objects", "meshes", "collections", "actions")
        return [sorted(getattr(bpy.data, kind).keys()) for kind in kinds], volume(golem.object)

    before = census()
    sever(golem, "Skull", frame=10)
    golem.hit((0, 0, 4), (0, 1, 0), size=30, frame=20)
    assert golem.is_defeated
    golem.reset()
    assert census() == before
    assert (golem.health, golem.state, golem.lost_parts) == (1, "idle", [])
    assert sever(golem, "Arm.R").pieces


@pytest.mark.parametrize(("part", "name"), [("boss", "Golem"), ("workshop", "Cube")])
def test_a_boss_of_format_1_need_not_be_measured_again(part, name):
    bpy.ops.wm.open_mainfile(filepath=str(PROMISES / "0.1" / f"{part}.blend"))
    boss = sw.Boss(bpy.data.objects[name])
    settings, mesh = boss.settings, boss.object.data
    assert settings.is_measured(mesh) and len(settings.bones_before)
    assert settings.counts == f"{len(mesh.vertices)} {len(mesh.loops)}"


def test_a_duplicate_is_a_boss_of_its_own(pillar):
    boss = sw.Boss.create(pillar)
    boss.hit((0, -0.5, 1), (0, 1, 0))
    health, chips = boss.health, len(boss.debris)
    bpy.ops.object.duplicate(linked=True)
    twin = sw.Boss(bpy.context.object)
    twin.hit((0, -0.5, 2), (0, 1, 0))
    assert twin.health < health
    twin.reset()
    assert (twin.health, boss.health, len(boss.debris)) == (1, health, chips)
    boss.reset()
    assert volume(pillar) == pytest.approx(4)


def test_parts_of_a_coarse_mesh_have_their_true_volumes(scene):
    trunk, arm = box((-1, -1, 0), (1, 1, 3)), box((0.95, -0.2, 2), (3, 0.2, 2.4))
    for obj, name in ((trunk, "trunk"), (arm, "arm")):
        obj.vertex_groups.new(name=name).add(range(8), 1.0, "REPLACE")
    boss = sw.Boss.create(join(trunk, arm))
    boss.hit((2.5, 0, 2.4), (0, 0, -1), weapon="sword", size=0.5, edge=(0, 1, 0))
    assert boss.part_health == pytest.approx({"trunk": 1, "arm": 1.51 / 2.05}, abs=0.03)


def test_a_cavity_that_has_lost_its_body_is_no_rubble(scene):
    obj = box((-1, -1, 0), (1, 1, 2))
    interior = bpy.data.materials.new("Inside")
    cavity = box((2, 0, 0), (3, 1, 1))
    cavity.data.flip_normals()
    obj.data.materials.append(bpy.data.materials.new("Skin"))
    cavity.data.materials.append(interior)
    boss = sw.Boss.create(join(obj, cavity))
    boss.settings.interior = interior
    boss.add_transition(None, "defeated", health=1)
    boss.advance(0.1)
    rubble = debris.with_role(debris.debris_of(boss.object), "piece")
    assert boss.is_defeated and sum(map(volume, rubble)) == pytest.approx(8, rel=1e-3)


def test_a_large_piece_that_the_last_blow_severs_crumbles_too(scene):
    boss = sw.Boss.create(box((-0.6, -0.6, 0), (0.6, 0.6, 3)))
    boss.add_transition(None, "defeated", health=0.9)
    cut = boss.hit((0, -0.6, 1.7), (0, 1, 0), weapon="sword", size=2, frame=1)
    assert boss.is_defeated and max(map(volume, cut.pieces)) < 0.5
    assert sum(map(volume, cut.pieces)) == pytest.approx(4.32 - cut.removed_volume, rel=1e-3)
    thrown = [event.mesh for event in boss.settings.events if event.mesh]
    assert len(thrown) == len(set(thrown)) == len(cut.pieces)
