"""The tools that draw, find and edit roads and rivers."""

import bpy
import numpy as np
import stonewright as sw
from stonewright.operators.common import notice
from stonewright.shaders import overlay

OPS = bpy.ops.stonewright
SLOPE = np.array([(0.6, 0.6), (0.0, 0.0)])  # down to the south


def begin(ui):
    terrain = sw.Terrain.create(SLOPE, size=200, height=20, resolution=32, roadside=False)
    terrain.object.location = (30, 10, 5)
    terrain.water_level = 1
    ui.area.spaces.active.clip_end = 5000
    ui.draw_plainly()
    yield from ui.look_at((30, 10, 10), distance=270, tilt=25, turn=0)
    return terrain


def on(terrain, *xy):
    return np.column_stack([xy, terrain.height_at(xy)]).tolist()


def gap(path, xy):
    return np.linalg.norm(path.points[:, :2] - xy[:2], axis=1).min()


def clicks(ui, terrain, *xy):
    for place in on(terrain, *xy):
        yield from ui.click(place)


def test_draw_open_roads_a_fork_a_loop_and_rivers(ui):
    terrain, overlays = (yield from begin(ui)), overlay.shown()
    yield from ui.push(OPS.draw_road, add=True)
    yield from clicks(ui, terrain, (-50, 0))
    yield from ui.press("RET")
    assert "one point" in ui.window.modal_operators[0]._refusal
    yield from clicks(ui, terrain, (30, 0), (100, 0))
    yield from ui.press("RET")
    (trunk,) = terrain.roads
    assert not trunk.closed and gap(trunk, (30, 0)) < 1.5

    terrain.settings.drawn_roads[0].surface = "DIRT"
    yield from ui.push(OPS.draw_road, add=True)
    yield from clicks(ui, terrain, (0, 60))
    yield from clicks(ui, terrain, (10, 3), (10, 3))
    fork = terrain.roads[1]
    assert gap(trunk, fork.control_points[-1]) < 0.01 and fork.surface == "dirt"

    yield from ui.push(OPS.draw_road, add=True)
    yield from clicks(ui, terrain, (40, 30), (80, 30), (60, 70), (40, 30))
    assert [road.closed for road in terrain.roads] == [False, False, True]

    yield from ui.push(OPS.draw_river)
    yield from clicks(ui, terrain, (-20, -85))
    yield from ui.move(on(terrain, (40, -85))[0])
    with ui.in_viewport():
        assert ui.window.modal_operators[0]._sketch(bpy.context)[1] == "No way down"
    yield from clicks(ui, terrain, (-30, 70))
    yield from ui.press("RET")
    yield from ui.push(OPS.draw_river)
    yield from clicks(ui, terrain, (90, -25), (90, -25))
    assert [river.from_spring for river in terrain.rivers] == [False, True]
    assert not ui.running_operators and overlay.shown() == overlays

    yield from ui.push(OPS.remove_path, river=True)
    assert [river.from_spring for river in terrain.rivers] == [False]


def test_drag_add_and_delete_points_and_undo_each(ui):
    terrain = yield from begin(ui)
    trunk = terrain.add_road([(-50, 0), (30, 0), (100, 0)])
    fork = terrain.add_road([(10, 0), (0, 70)])
    river = terrain.add_river([(70, 80), (70, -85)])
    yield from ui.checkpoint()
    yield from ui.push(OPS.start_editing_paths)
    states = []

    def note():
        states.append(
            [path.control_points[:, :2].round(3).tolist() for path in (trunk, fork, river)]
        )

    note()
    yield from ui.click(river.control_points[0])
    yield from ui.press("X")
    assert "needs its 2 points" in notice.shown() and len(river.control_points) == 2
    yield from ui.drag(*on(terrain, (30, 0), (30, -40)), steps=2)
    assert gap(trunk, (30, -40)) < 1.5 and gap(trunk, fork.control_points[0]) < 1
    note()
    yield from ui.drag(*on(terrain, (70, 40), (100, 40)), steps=2)
    assert np.abs(river.control_points[:, :2] - [(70, 80), (100, 40), (70, -85)]).max() < 1.5
    note()
    yield from ui.move(trunk.control_points[1])
    yield from ui.press("X")
    assert len(trunk.control_points) == 2 and gap(trunk, fork.control_points[0]) < 1
    last = trunk.points

    yield from ui.move(trunk.control_points[0])
    yield from ui.event("LEFTMOUSE", "PRESS")
    yield from ui.move(ui.center)
    yield from ui.press("ESC")
    yield from ui.event("LEFTMOUSE", "RELEASE")
    assert np.array_equal(trunk.points, last) and not ui.running_operators
    while states:
        yield from ui.press("Z", ctrl=True)
        note()
        assert states.pop() == states.pop()
