"""The Land tool."""

import bpy
import numpy as np
import stonewright as sw
from gui.setups import needs_pixels
from stonewright.operators.common import notice

LINE = [(-60, 0, 20), (60, 0, 20)]


def start(ui):
    ui.area.spaces.active.clip_end = 5000
    terrain = sw.Terrain.create(np.full((2, 2), 0.5), size=300, height=40, resolution=48)
    yield from ui.checkpoint()
    yield from ui.look_at((0, 0, 20), distance=420, tilt=20, turn=0)
    yield from ui.push(bpy.ops.stonewright.start_sculpting)
    settings = bpy.context.window_manager.stonewright_land
    settings.brush, settings.radius, settings.height = "RAISE", 35, 10
    return terrain, settings


def shown_height(terrain):
    """The highest point of what the terrain's meshes show."""
    meshes = (obj.data for obj in terrain.object.instance_collection.objects)
    return max(vertex.co.z for mesh in meshes for vertex in mesh.vertices)


def test_sculpt_cancel_adjust_and_undo(ui):
    terrain, settings = yield from start(ui)
    ui.draw_plainly()
    yield from ui.move(LINE[0])
    yield from ui.event("LEFTMOUSE", "PRESS")
    yield from ui.move(LINE[1])
    assert shown_height(terrain) == 30
    yield from ui.press("ESC")
    yield from ui.event("LEFTMOUSE", "RELEASE")
    assert shown_height(terrain) == 20 and not ui.running_operators

    yield from ui.drag(*LINE, steps=2)
    yield from ui.click((0, -80, 20), ctrl=True)
    assert np.allclose(terrain.height_at([(0, 0), (0, -80), (0, 80)]), (30, 10, 20))
    yield from ui.click((0, -80, 10), shift=True)
    assert 10.2 < terrain.height_at([(0, -80)]) < 15
    for expected in ((30, 10), (30, 20), (20, 20)):
        yield from ui.press("Z", ctrl=True)
        assert np.allclose(terrain.height_at([(0, 0), (0, -80)]), expected)

    for shift, key in ((False, "RET"), (True, "LEFTMOUSE"), (False, "ESC")):
        yield from ui.move(ui.center)
        yield from ui.press("F", shift=shift)
        yield from ui.move(ui.beside(ui.center, 120))
        yield from ui.press(key)
    assert abs(settings.radius - 70) < 1 and abs(settings.height - 20) < 0.3
    yield from ui.click((0, 190, 20))
    assert "no terrain" in notice.shown() and shown_height(terrain) == 20


@needs_pixels
def test_paint_shows_in_solid_mode_with_no_ring_and_trees_are_planted(ui):
    terrain, settings = yield from start(ui)
    colors = {"grass": (0, 1, 0), "heath": (0, 0, 1), "snow": (1, 0, 0)}
    terrain.change(**{f"{name}_color": color for name, color in colors.items()})
    ui.area.spaces.active.shading.light = "FLAT"
    settings.brush, settings.layer = "PAINT", "SNOW"
    yield from ui.drag(*LINE, steps=2)
    ui.area.spaces.active.overlay.show_overlays = False
    image = bpy.data.images.load(str((yield from ui.screenshot("land_paint"))))
    pixels = np.array(image.pixels[:]).reshape(image.size[1], -1, 4)
    (x, low), (_, high) = ui.pixel((0, 0, 20)), ui.pixel((0, 70, 20))
    red, green, blue, _ = pixels[low:high, x].T
    assert red[0] > 0.9 and green[-1] > 0.9 and blue.max() < 0.3

    settings.brush, settings.radius = "PLANT", 15
    yield from ui.drag(*LINE, steps=2)
    planted = terrain.tree_count
    yield from ui.click(LINE[0], ctrl=True)
    assert 30 < terrain.tree_count < planted and np.abs(terrain.trees[:, 1]).max() < 17
    yield from ui.press("Z", ctrl=True)
    assert terrain.tree_count == planted
