"""Fights without a window, on any ground, and their bakes."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from boss_checks import any_spot, nearest, seen, seen_volume, sever
from carve_checks import add, box
from mathutils import Vector


def wait(fight, condition, steering=(0, 0, 0)):
    for _ in range(1500):
        if condition():
            return
        fight.step(steering)
    raise AssertionError("It never happened.")


def bone(boss, name):
    bpy.context.view_layer.update()
    return boss.rig.matrix_world @ boss.rig.pose.bones[name].tail


def slope(x, y):
    return 0.2 * x - 0.1 * y + 3


def add_slope():
    for vertex in add("plane", size=200).data.vertices:
        vertex.co.z = slope(*vertex.co.xy)


def shown(collection, word):
    """The objects of a bake that have any size now."""
    found = [obj for obj in collection.objects if word in obj.name and obj.type == "MESH"]
    return [obj for obj in found if not obj.hide_render and abs(seen_volume(obj)) > 1e-6]


def test_a_mason_who_stands_still_loses(golem):
    with sw.Fight(golem) as fight:
        wait(fight, lambda: fight.duel.hearts < 5)
        fist, target = bone(golem, "Fist.R"), fight.duel.target
        assert (fist - target).length < 0.3 * fight.duel.world.height
        wait(fight, lambda: fight.outcome)
        assert fight.outcome == "lost" and golem.health == 1
        assert not fight.strike(*nearest(golem.object, fist)).changed


@pytest.mark.parametrize("answer", ["walk", "dodge", "interrupt"])
def test_a_warning_can_be_answered(golem, answer):
    with sw.Fight(golem) as fight:
        wait(
            fight,
            lambda: fight.threat and fight.duel.progress > (0.9 if answer == "dodge" else 0.4),
        )
        if answer == "dodge":
            fight.dodge()
        if answer == "interrupt":
            assert (
                fight.strike(*nearest(golem.object, bone(golem, "Leg.L"))).changed and fight.threat
            )
            fight.charge = 1.0
            fight.strike(*nearest(golem.object, bone(golem, "Fist.R")))
            assert fight.threat is None
        wait(fight, lambda: fight.duel.phase == "move", (answer == "walk", 0, 0))
        assert fight.duel.hearts == 5


def test_the_golem_swings_with_the_arm_it_still_has(golem):
    threats = []
    for arm in ("Arm.R", "Arm.L"):
        assert sever(golem, arm).pieces
        with sw.Fight(golem) as fight:
            for _ in range(2):
                wait(fight, lambda fight=fight: fight.threat)
                threats.append(fight.threat)
                wait(fight, lambda fight=fight: not fight.threat)
    assert threats == ["left arm", "left arm", "torso", "torso"]


def test_it_walks_on_the_ground_and_not_through_walls(golem):
    add_slope()
    box((-50, -20, -50), (50, -19, 50))
    golem.rig.location.z = 2.5
    with sw.Fight(golem) as fight:
        for _ in range(200):
            fight.duel.hearts = 5
            fight.step((0.5, -1, 0))
            for walker in (fight.duel.boss, fight.duel.mason):
                assert walker.place.z == pytest.approx(slope(*walker.place.xy), abs=1e-3)
                assert walker.place.y > -19
    assert golem.rig.location.length > 10
    golem.reset()
    assert golem.rig.location == Vector((0, 0, 2.5))


def test_it_can_be_fought_in_a_town(golem):
    town = sw.Town.create(sw.make_grid([(-20, -20), (20, -20), (20, 20), (-20, 20)]))
    town.settings.skipped_rules = {"LIFE", "GARDENS"}
    town.fill((vertex, 0) for vertex in np.flatnonzero(~town.grid.outer).tolist())
    paving = town.raycast((0, 0, 50), (0, 0, -1)).position[2]
    with sw.Fight(golem) as fight:
        wait(fight, lambda: fight.frame > 130, (1, 0, 0))
        for walker in (fight.duel.boss, fight.duel.mason):
            assert walker.place.z == pytest.approx(paving, abs=0.3) and walker.place.x < 20
    (head,) = sever(golem, "Skull").pieces
    golem.settle()
    assert seen(head)[0][:, 2].min() == pytest.approx(paving, abs=0.1)


def test_a_mesh_without_a_rig_fights_too(pillar):
    boss, random = sw.Boss.create(pillar), np.random.default_rng(0)
    boss.add_transition("fighting", "defeated", hits=5)
    with sw.Fight(boss) as fight:
        wait(fight, lambda: fight.duel.hearts < 5)
        while not fight.outcome:
            bpy.context.view_layer.update()
            fight.charge = 1.0
            fight.strike(*any_spot(pillar, random), weapon="axe")
            fight.step()
    assert fight.outcome == "won" and pillar.location.y < -1
    assert all(abs(seen(stone)[0][:, 2].min()) < 0.05 for stone in boss.debris)
    with pytest.raises(sw.StonewrightError, match="Reset it"):
        sw.Fight(boss)


def test_a_bake_scrubs_both_ways_without_the_extension(pillar, tmp_path):
    add_slope()
    pillar.location.z = 3
    boss, volumes = sw.Boss.create(pillar), {1: 4.0, 9: 4.0}
    boss.hit((0, -0.5, 4), (0, 1, 0), frame=10)
    volumes[10] = volumes[19] = 4 * boss.health
    boss.hit((0, -0.5, 6), (0, 1, 0), weapon="sword", size=1.2, frame=20)
    volumes[20] = volumes[250] = 4 * boss.health
    with pytest.raises(sw.StonewrightError, match="before the last recorded hit"):
        boss.hit((0, -0.5, 5), (0, 1, 0), frame=15)
    boss.bake()
    name, count = boss.bake().name, len(bpy.data.objects)
    assert len(boss.bake().objects) < count == len(bpy.data.objects)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "baked.blend"))
    sw.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "baked.blend"))
        scene, bake = bpy.context.scene, bpy.data.collections[name]
        for frame in (250, 9, 20, 10, 19, 1):
            scene.frame_set(frame)
            (stage,) = shown(bake, "Stage")
            assert seen_volume(stage) == pytest.approx(volumes[frame], abs=1e-4)
            assert len(shown(bake, "Piece")) == (frame >= 20)
            assert bool(shown(bake, "Chip")) == (frame >= 10)
        scene.frame_set(250)
        assert not shown(bake, "Dust")
        for stone in shown(bake, "Piece") + shown(bake, "Chip"):
            x, y, z = seen(stone)[0].T
            assert (z - slope(x, y)).min() == pytest.approx(0, abs=0.03)
    finally:
        sw.register()


def test_a_bake_shows_what_was_played(golem):
    played = {}
    with sw.Fight(golem) as fight:
        for frame in (5, 20, 45):
            wait(fight, lambda frame=frame: fight.frame == frame)
            fight.strike(*nearest(golem.object, bone(golem, "Arm.L")))
            played[frame] = seen(golem.object)[0]
            wait(fight, lambda frame=frame: fight.frame == frame + 7)
            played[frame + 7] = seen(golem.object)[0]
    bpy.context.scene.frame_end = 60
    bake = golem.bake()
    assert golem.object.hide_render and shown(bake, "Mason")
    for frame, points in reversed(played.items()):
        bpy.context.scene.frame_set(frame)
        (stage,) = shown(bake, "Stage")
        assert np.abs(seen(stage)[0] - points).max() < 1e-3
    golem.reset()
    assert not golem.object.hide_render and not bake.objects[0].visible_get()


def test_a_baked_fight_arrives_in_gltf(golem, tmp_path):
    """There, hidden objects are not hidden: only transforms can make them vanish."""
    bpy.context.scene.frame_end, volumes = 1, {}
    for frame, limb in ((5, "Arm.L"), (10, "Skull")):
        sever(golem, limb, frame)
        volumes[frame + 2] = golem.health
    bake, path = golem.bake(), str(tmp_path / "fight.glb")
    bpy.context.scene.frame_end = 14
    sw.export([obj for obj in bake.objects if "Stage" in obj.name], path)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.import_scene.gltf(filepath=path)
    stages, sizes = [o for o in bpy.data.objects if "Stage" in o.name and o.type == "MESH"], {}
    for frame in (2, *volumes):
        bpy.context.scene.frame_set(frame)
        (sizes[frame],) = [size for size in map(seen_volume, stages) if abs(size) > 1e-3]
    assert {f: sizes[f] / sizes[2] for f in volumes} == pytest.approx(volumes, abs=0.01)


def test_it_can_be_fought_on_a_terrain(golem):
    terrain = sw.Terrain.create(size=150, height=14, resolution=48, seed=1)
    golem.rig.location = (10, 5, terrain.height_at([(10, 5)])[0])
    with sw.Fight(golem) as fight:
        start = fight.duel.boss.place.copy()
        wait(fight, lambda: fight.frame > 150, (1, -1, 0))
        places = np.array([fight.duel.boss.place, fight.duel.mason.place])
    assert (fight.duel.boss.place - start).length > 3
    assert places[:, 2] == pytest.approx(terrain.height_at(places[:, :2]), abs=0.2)


def test_a_fight_that_is_left_in_a_lunge_leaves_the_boss_upright(pillar):
    with sw.Fight(sw.Boss.create(pillar)) as fight:
        wait(fight, lambda: fight.duel.phase == "recover")
        assert abs(pillar.rotation_euler.x) > 0.3
    assert abs(pillar.rotation_euler.x) < 1e-5
