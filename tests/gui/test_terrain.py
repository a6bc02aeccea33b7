"""The Terrain panel and the Draw Road tool."""

import bpy
import numpy as np
import stonewright as sw
from stonewright.shaders import overlay

LOOP = np.array([(-150, -100), (0, -160), (150, -90), (120, 110), (-110, 120)])


def test_draw_a_road_cancel_and_undo(ui):
    ui.area.spaces.active.clip_end = 5000
    terrain = sw.Terrain.create(resolution=48, height=40, roadside=False)
    places = np.column_stack([LOOP, terrain.height_at(LOOP)]).tolist()
    overlays = overlay.shown()
    yield from ui.checkpoint()
    yield from ui.look_at((0, 0, 0), distance=800, tilt=20, turn=0)

    def start():
        with ui.in_viewport():
            bpy.ops.stonewright.draw_road("INVOKE_DEFAULT", True)

    start()
    yield from ui.click(places[0])
    yield from ui.press("RET")
    assert ui.running_operators, "one point is no road"
    yield from ui.press("ESC")
    assert not ui.running_operators and not len(terrain.road)

    start()
    for place in (*places[:2], (0, 0, 0)):
        yield from ui.click(place)
    yield from ui.press("BACK_SPACE")
    for place in places[2:]:
        yield from ui.click(place)
    yield from ui.move(places[0])
    yield from ui.screenshot("draw_road")
    yield from ui.click(places[0])
    assert not ui.running_operators and overlay.shown() == overlays
    road = terrain.road[:, :2]
    assert np.linalg.norm(road[:, None] - LOOP, axis=2).min(axis=0).max() < 3
    assert np.hypot(*road.T).min() > 80
    yield from ui.press("Z", ctrl=True)
    assert not len(terrain.road)
