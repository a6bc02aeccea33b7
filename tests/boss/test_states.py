"""The state machine, its editing, and what is refused."""

from itertools import product

import bpy
import numpy as np
import pytest
import stonewright as sw
from boss_checks import any_spot, sever
from carve_checks import add, import_model, volume
from stonewright.geometry.boss import machine
from stonewright.geometry.boss.machine import Condition, StateMachine, Status, Transition


def chip(boss, height=1.0, **options):
    return boss.hit((0, -0.5, height), (0, 1, 0), size=0.2, **options)


def test_conditions_on_hits_time_and_parts(pillar):
    boss, changes = sw.Boss.create(pillar), []
    stop = boss.subscribe(lambda *change: changes.append(change))
    for name in ("dizzy", "sore", "short"):
        boss.add_state(name)
    boss.add_transition("fighting", "dizzy", hits=2)
    boss.add_transition("dizzy", "fighting", seconds=1.5)
    boss.add_transition("fighting", "sore", part_health={"top": 0.9999}, health=0.9999)
    boss.add_transition(None, "short", lost="top")
    states = []
    for height in (0.5, 1.0, 1.5):
        chip(boss, height)
        states.append(boss.state)
    for seconds in (1.4, 0.1):
        boss.advance(seconds)
        states.append(boss.state)
    chip(boss, 3.5)
    assert [*states, boss.state] == ["fighting"] * 2 + ["dizzy"] * 2 + ["fighting", "sore"]
    assert changes[-1] == ("fighting", "sore") and len(changes) == 4
    stop()
    boss.hit((0, -0.5, 2.8), (0, 1, 0), weapon="sword", size=1.2)
    assert boss.state == "short" and len(changes) == 4


def test_a_state_plays_its_action_from_when_it_is_entered(pillar):
    for frame, x in ((1, 0.0), (21, 10.0)):
        pillar.location.x = x
        pillar.keyframe_insert("location", frame=frame)
    action, pillar.animation_data.action, pillar.location.x = pillar.animation_data.action, None, 0
    boss = sw.Boss.create(pillar)
    boss.states["fighting"].action = action
    chip(boss, frame=40)
    places = []
    for frame in (1, 39, 50):
        bpy.context.scene.frame_set(frame)
        places.append(pillar.matrix_world.translation.x)
    assert places == pytest.approx([0, 0, 5], abs=1e-4)


def test_renaming_a_state_keeps_its_transitions(pillar):
    boss = sw.Boss.create(pillar)
    boss.states["idle"].name, boss.states["fighting"].name = "asleep", "awake"
    assert boss.state == "asleep"
    chip(boss)
    assert boss.state == "awake"
    boss.remove_state("enraged")
    assert all("enraged" not in (each.source, each.target) for each in boss.transitions)


def test_the_golem_changes_as_it_loses_parts(golem):
    states = []
    for bone in ("Fist.R", "Leg.L", "Skull", "Leg.R"):
        assert sever(golem, bone).pieces
        states.append(golem.state)
    assert states == ["one-armed", "limping left", "flailing", "crawling"]


@pytest.mark.parametrize("model", ["golem", "spot"])
def test_a_scripted_fight_survives_saving_halfway(model, request, tmp_path, scene):
    if model == "golem":
        boss = request.getfixturevalue("golem")
    else:
        boss = sw.Boss.create(import_model(request.getfixturevalue("samples") / "meshes/spot.obj"))
    name, whole, random = boss.object.name, volume(boss.object), np.random.default_rng(2)
    size, states, is_reopened = 0.9 * whole ** (1 / 3), [], False
    boss.subscribe(lambda old, new: states.append(new))
    while boss.health:
        boss.hit(*any_spot(boss.object, random), size=size)
        assert boss.health == pytest.approx(volume(boss.object) / whole, abs=1e-3)
        if boss.health < 0.6 and not is_reopened:
            before, is_reopened = (boss.health, boss.part_health, boss.state), True
            bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "fight.blend"))
            bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "fight.blend"))
            boss = sw.Boss(bpy.data.objects[name])
            assert (boss.health, boss.part_health, boss.state) == before
            boss.subscribe(lambda old, new: states.append(new))
    assert [states[0], *states[-2:]] == ["fighting", "crumbling", "defeated"]
    assert len(states) > 3 and set(boss.part_health.values()) == {0}
    boss.reset()
    assert volume(boss.object) == pytest.approx(whole)


def test_a_machine_that_passes_the_check_never_loops():
    random, names, passed = np.random.default_rng(0), ("a", "b", "c", "d"), 0
    kinds = [Condition("HEALTH", 0.3), Condition("HEALTH", 0.7), Condition("HITS", 1)]
    for _ in range(600):
        ends = [(random.choice(("", *names)), random.choice(names)) for _ in range(5)]
        rules = tuple(Transition(*pair, (kinds[random.integers(3)],)) for pair in ends)
        candidate = StateMachine(names, frozenset("d"), rules)
        try:
            machine.check(candidate, ())
        except sw.StonewrightError:
            continue
        passed += 1
        for state, health in product(names, (0.1, 0.5, 1.0)):
            for _ in range(2 * len(names)):
                state = candidate.following(state, Status(health, {}, ())) or state
            assert candidate.following(state, Status(health, {}, ())) is None
    assert passed > 100


def break_transition(boss):
    boss.transitions[0].target = "nowhere"
    chip(boss)


def delete_rig(boss):
    bpy.data.objects.remove(boss.rig)
    chip(boss)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda boss: chip(boss, weapon="spoon"), "no weapon 'spoon'. Use sword"),
        (lambda boss: chip(boss, weapon=boss.object), "cannot carve itself"),
        (lambda boss: chip(boss, weapon="axe", edge=(0, 1, 0)), "edge lies along"),
        (lambda boss: chip(boss, frame=1.5), "whole number"),
        (lambda boss: chip(boss, frame=10**9), "too far away"),
        (lambda boss: boss.hit((0, 0, 4), (0, 0, 0), frame=500), "direction is zero"),
        (lambda boss: boss.hit((0, 0, 4), (0, 1, 0), size=-1), "size must be"),
        (lambda boss: boss.advance(-1), "time is -1"),
        (lambda boss: boss.add_state("idle"), "unused name"),
        (lambda boss: boss.add_transition("idle", "asleep"), "missing state, 'asleep'"),
        (lambda boss: boss.add_transition("idle", "enraged", lost="tail"), "unknown part, 'tail'"),
        (lambda boss: boss.add_transition("enraged", "idle", health=0.5), "at once"),
        (lambda boss: boss.add_transition("idle", "idle"), "at once"),
        (lambda boss: boss.add_attack(None, part="tail"), "no part 'tail'"),
        (lambda boss: boss.bake(), "no recorded hit"),
        (lambda boss: sw.Boss.create(boss.object), "a boss already"),
        (break_transition, "missing state, 'nowhere'"),
        (delete_rig, "rig of 'Golem' has been deleted"),
    ],
)
def test_a_refusal_leaves_the_boss_unchanged(golem, attempt, words):
    def census():
        counts = len(golem.object.data.vertices), len(golem.transitions), len(golem.states)
        return golem.health, golem.state, counts, len(bpy.data.meshes)

    before = census()
    with pytest.raises(sw.StonewrightError, match=words):
        attempt(golem)
    assert census() == before


def test_what_cannot_be_a_boss_is_left_alone(pillar):
    pillar.vertex_groups.new(name="empty")
    for obj, parts, words in [
        (add("plane"), None, "no volume"),
        (add("circle"), None, "no volume"),
        (pillar, ["top", "tail"], "no part 'tail'. Use its vertex groups: base, top"),
        (pillar, ["empty"], "no vertex of its own"),
        (bpy.data.objects.new("Empty", None), None, "not a mesh"),
    ]:
        with pytest.raises(sw.StonewrightError, match=words):
            sw.Boss.create(obj, parts=parts)
        assert not obj.is_property_set("stonewright")
    assert list(sw.Boss.create(pillar).part_health) == ["base", "top"]


def test_the_list_buttons_edit_the_machine(pillar):
    assert bpy.ops.stonewright.make_boss() == {"FINISHED"}
    boss, edit = sw.Boss(pillar), bpy.ops.stonewright.edit_boss_list
    edit(kind="STATE", change="ADD")
    edit(kind="TRANSITION", change="ADD")
    edit(kind="CONDITION", change="ADD")
    edit(kind="CONDITION", change="REMOVE", condition=0)
    boss.transitions[-1].conditions[0].share = 1.0
    for _ in boss.transitions:
        edit(kind="TRANSITION", change="UP")
    chip(boss)
    assert boss.state == "state 1"
    edit(kind="STATE", change="REMOVE")
    bpy.ops.stonewright.reset_boss()
    assert (len(boss.states), len(boss.transitions), boss.health) == (5, 6, 1)


def test_a_piece_of_a_kit_cannot_be_a_boss(scene):
    kit = sw.Kit.create(sw.Town.create(sw.make_grid([(0, 0), (20, 0), (20, 20), (0, 20)])))
    with pytest.raises(sw.StonewrightError, match="belongs to a kit"):
        sw.Boss.create(kit.props["cypress"][0])
