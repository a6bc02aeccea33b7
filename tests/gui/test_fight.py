"""A fight with the golem, played in a real window."""

import time
from contextlib import contextmanager
from math import degrees

import bpy
import stonewright as sw
from gui.user import Pixel
from rigs import materials_of, soldier
from stonewright.operators.boss import hud
from stonewright.shaders import overlay

TIMEOUT = 300
FIGHT = "STONEWRIGHT_OT_fight"


def start(ui):
    with ui.in_viewport():
        bpy.ops.stonewright.add_golem()
    yield from ui.checkpoint()
    yield from ui.move(ui.center)
    return (yield from join(ui))


def join(ui):
    with ui.in_viewport():
        assert bpy.ops.stonewright.fight("INVOKE_DEFAULT", True) == {"RUNNING_MODAL"}
    yield from ui.redraw()
    return ui.window.modal_operators[FIGHT]._fight


def until(fight, condition, seconds=20):
    """A software driver draws few frames a second, so the fight is hurried along."""
    for _ in range(round(seconds * 24)):
        if condition():
            break
        fight.step()
    assert condition()


@contextmanager
def paused(fight):
    """Otherwise the boss moves during a stroke, and the more so on a slow machine."""
    fight.step = lambda *_, **__: None
    yield
    del fight.step


def on(boss, bone, share=0.5):
    bpy.context.view_layer.update()
    pose = boss.rig.pose.bones[bone]
    return boss.rig.matrix_world @ pose.head.lerp(pose.tail, share)


def test_a_fight_is_won_baked_and_undone(ui):
    drawing = overlay.shown()
    fight = yield from start(ui)
    boss = fight.boss

    yield from ui.click(on(boss, "Chest", 0.6))
    assert 0.95 < boss.health < 1 and boss.state == "fighting"
    assert boss.part_health["torso"] < 1 == boss.part_health["left leg"]

    stood = fight.duel.mason.place.copy()
    yield from ui.event("A", "PRESS")
    while (fight.duel.mason.place - stood).length < 0.1:
        yield
    yield from ui.event("A", "RELEASE")
    assert ui.pixel(fight.duel.mason.place).x < ui.pixel(stood).x

    until(fight, lambda: fight.threat and fight.duel.progress > 0.5)
    yield from ui.screenshot("fight_warning")
    yield from ui.press("SPACE")
    assert fight.duel.dodging > -0.5

    yield from ui.press("ONE")
    for _ in range(6):
        until(fight, lambda: fight.charge == 1)
        fight.duel.hearts = 5
        fight.duel.interrupt()
        until(fight, lambda: fight.duel.progress > 0.3)
        with paused(fight):
            turn = degrees(fight.duel.boss.heading) + 90
            yield from ui.look_at(on(boss, "Chest"), 20, tilt=85, turn=turn)
            elbow = ui.pixel(on(boss, "Fist.L", 0))
            yield from ui.drag(ui.beside(elbow, -35), ui.beside(elbow, 35), steps=1)
        if boss.lost_parts:
            break
    assert boss.lost_parts
    yield from ui.screenshot("fight_severed")

    while not fight.outcome:
        fight.duel.hearts = 5
        fight.charge = 1.0
        _, place, normal, _ = boss.object.closest_point_on_mesh((0, 0, 4))
        fight.strike(boss.object.matrix_world @ place, -normal)
        fight.step()
    until(fight, lambda: fight.is_still)
    yield from ui.screenshot("fight_won")
    assert (fight.outcome, boss.state, boss.health) == ("won", "defeated", 0)

    yield from ui.press("ESC")
    assert not ui.running_operators and overlay.shown() == drawing
    assert ui.area.spaces.active.overlay.show_bones
    assert bpy.context.scene.frame_current <= bpy.context.scene.frame_end
    yield from ui.press("Z", ctrl=True)
    assert sw.Boss(bpy.data.objects["Golem"]).health == 1 and len(bpy.data.objects) == 2
    yield from ui.press("Z", ctrl=True, shift=True)
    assert sw.Boss(bpy.data.objects["Golem"]).health == 0
    with ui.in_viewport():
        assert bpy.ops.stonewright.bake_fight() == {"FINISHED"}
        bpy.context.scene.frame_set(bpy.context.scene.frame_end // 3)
    yield from ui.redraw()


def test_a_fight_is_lost_and_ends_cleanly(ui):
    drawing = overlay.shown()
    fight = yield from start(ui)
    until(fight, lambda: fight.outcome, seconds=40)
    until(fight, lambda: fight.is_still)
    yield from ui.redraw()
    assert fight.outcome == "lost"

    yield from ui.press("R")
    fight = ui.window.modal_operators[FIGHT]._fight
    assert fight.duel.hearts == 5 and fight.boss.state == "idle"

    bpy.data.objects.remove(fight.boss.object)
    deadline = time.monotonic() + 10
    while ui.running_operators and time.monotonic() < deadline:
        yield
    assert not ui.running_operators and overlay.shown() == drawing
    yield from ui.press("ESC")  # The report's pop-up.

    with ui.in_viewport():
        bpy.ops.mesh.primitive_monkey_add()
        bpy.ops.stonewright.make_boss()
    yield from join(ui)
    bpy.ops.wm.read_homefile(use_empty=True)
    yield from ui.wait(4)
    assert not ui.running_operators and set(overlay.shown()) <= set(drawing)


def test_a_weapon_can_be_clicked_and_a_fight_without_a_blow_is_forgotten(ui):
    yield from ui.open_sidebar()
    fight = yield from start(ui)
    with ui.in_viewport():
        middle, bottom, _ = hud.free_space(bpy.context)
    view = ui.region()
    yield from ui.click(ui.beside(Pixel(view.x + middle, view.y + bottom), -50, 50))
    assert ui.window.modal_operators[FIGHT]._held == 0
    until(fight, lambda: fight.duel.boss.place.length > 1)
    yield from ui.press("ESC")
    assert fight.boss.rig.location.length < 1e-4 and len(bpy.data.objects) == 2


def test_the_panel_draws_every_kind_of_condition(ui):
    with ui.in_viewport():
        bpy.ops.mesh.primitive_cube_add()
        bpy.ops.stonewright.make_boss()
    boss = sw.Boss(bpy.data.objects["Cube"])
    conditions = {"health": 0.5, "part_health": {"body": 0.5}, "lost": "body", "hits": 1}
    boss.add_transition(None, "enraged", seconds=1, **conditions)
    boss.add_attack(None)
    boss.transitions[0].target = "missing"
    boss.settings.transition_index = len(boss.transitions) - 1
    for section in ("", "_states", "_attacks", "_settings", "_transitions"):
        with ui.in_viewport():
            assert bpy.ops.wm.call_panel(name=f"STONEWRIGHT_PT_boss{section}") == {"INTERFACE"}
        yield
        yield from ui.event("ESC", "PRESS")
    assert boss.health == 1


def test_a_rig_is_made_a_boss_disarmed_and_undone(ui):
    with ui.in_viewport():
        soldier()
    yield from ui.checkpoint()
    yield from ui.push(bpy.ops.stonewright.make_boss)
    fight = yield from join(ui)
    with paused(fight):
        yield from ui.look_at(on(fight.boss, "arm.R"), 4, tilt=90, turn=40)
        elbow = ui.pixel(on(fight.boss, "arm.R", 0.8))
        fight.boss.settings.strength = 1.5
        yield from ui.drag(ui.beside(elbow, 0, -25), ui.beside(elbow, 0, 25), steps=1)
    assert fight.boss.lost_parts == ["right arm"]
    assert "Sword" not in materials_of(fight.boss.object)
    yield from ui.press("ESC")
    for _ in range(2):
        yield from ui.press("Z", ctrl=True)
    assert "Rig Boss" not in bpy.data.objects and bpy.data.objects["Sword"].visible_get()
