"""The look in the viewport, read from screenshots."""

import time
from functools import wraps

import bpy
import numpy as np
import stonewright as sw
from gui.setups import DEFAULT, VULKAN, needs_pixels, under
from stonewright.operators.look import live
from stonewright.scene.look import cloud_bake
from stonewright.shaders import programs

TIMEOUT = 400
SQUARE = [(-12, -12), (12, -12), (12, 12), (-12, 12)]
SKY = np.s_[390:510, 60:660]  # rows from the bottom, and columns


def pixels(ui, name):
    image = bpy.data.images.load(str((yield from ui.screenshot(name))))
    values = np.empty((image.size[1], image.size[0], 4), np.float32)
    image.pixels.foreach_get(values.ravel())
    bpy.data.images.remove(image)
    return values[..., :3]


def at(ui, picture, point):
    x, y = ui.pixel(point)
    return picture[y - 3 : y + 4, x - 3 : x + 4].mean(axis=(0, 1))


def red_tower(ui):
    town = sw.Town.create(sw.make_grid(SQUARE, irregularity=0))
    town.settings.water = "SEA"
    vertex = town.grid.nearest((0, 0))
    town.fill([(vertex, layer) for layer in range(7)])
    ui.area.spaces.active.shading.color_type = "TEXTURE"
    ui.area.spaces.active.clip_start = 0.2
    yield from ui.look_at((0, 0, 6), distance=50, tilt=88, turn=0)
    return town, town.grid.vertices[vertex]


def with_small_panorama(scenario):
    """Bake the clouds for renders at an eighth of their width, since no test here looks at them."""

    @wraps(scenario)
    def play(ui):
        size, cloud_bake.PANORAMA = cloud_bake.PANORAMA, (384, 56)
        cloud_bake._kept.cache_clear()
        try:
            yield from scenario(ui)
        finally:
            cloud_bake.PANORAMA = size
            cloud_bake._kept.cache_clear()

    return play


def marches():
    return sum(passes.marches for passes in live.views["sky"].passes.values())


@under(DEFAULT, VULKAN)
@needs_pixels
@with_small_panorama
def test_solid_mode_shows_clouds_behind_the_town_and_the_town_in_the_water(ui):
    town, (x, y) = yield from red_tower(ui)
    look = sw.apply_look(bpy.context.scene)
    switches = bpy.context.window_manager.stonewright_look_view
    picture = yield from pixels(ui, "look_solid")
    assert (picture[SKY].min(axis=2) > 0.85).mean() > 0.03, "white clouds"
    assert (picture[SKY][..., 2] - picture[SKY][..., 0] > 0.25).mean() > 0.1, "blue sky"
    red, _, blue = at(ui, picture, (x, y, 16.3))
    assert red > blue + 0.1, "the tower hides the sky"

    count = marches()
    town.clear([cell for cell in town.cells if cell[1]])
    without = yield from pixels(ui, "look_solid_cleared")
    red, green, _ = at(ui, picture - without, (x, y, -8))
    assert red > green + 0.05, "the reflection follows an edit"
    assert marches() == count, "still clouds are not marched again"

    bpy.context.scene.frame_set(240)
    drifted = yield from pixels(ui, "look_drifted")
    assert np.abs(drifted - without)[SKY].mean() > 0.02
    switches.cloud_pass = "0"
    marched = yield from pixels(ui, "look_march")
    assert (marched[SKY].max(axis=2) == 0).mean() > 0.2

    switches.cloud_pass, switches.sky = "SKY", False
    look.settings.cloud_coverage = 0.1
    while not cloud_bake.is_baked(look.settings):
        yield
    assert "sky" not in live.views and not live.failures
    switches.sky = True


@under(DEFAULT, VULKAN)
@needs_pixels
def test_a_shader_that_fails_is_reported_and_turned_off(ui):
    yield from red_tower(ui)
    switches, folder = bpy.context.window_manager.stonewright_look_view, programs.FOLDER
    sw.apply_look(bpy.context.scene, clouds=0)
    programs.FOLDER = folder / "missing"
    try:
        switches.sky = switches.reflections = True  # which starts them afresh
        yield from ui.redraw()
    finally:
        programs.FOLDER = folder
    yield from ui.redraw()
    assert sorted(live.failures) == ["reflections", "sky"] and not live.views
    switches.sky = switches.reflections = True
    yield from ui.redraw()
    assert sorted(live.views) == ["reflections", "sky"] and not live.failures


@under(DEFAULT, VULKAN)
@needs_pixels
@with_small_panorama
def test_apply_look_shows_outlines_in_material_preview_and_can_be_undone(ui):
    with ui.in_viewport():
        bpy.ops.mesh.primitive_cube_add(size=8)
    yield from ui.look_at((0, 0, 0), distance=30, tilt=80, turn=45)
    yield from ui.checkpoint()
    with ui.in_viewport():
        bpy.ops.stonewright.apply_look("INVOKE_DEFAULT", True)
    eevee, space = bpy.context.scene.eevee, ui.area.spaces.active
    eevee.use_raytracing = eevee.use_shadows = False  # slow to compile in software
    bpy.context.scene.world.probe_resolution = eevee.gi_cubemap_resolution = "128"
    eevee.taa_samples, space.overlay.show_overlays = 1, False
    sw.apply_look(bpy.context.scene, outlines="only").settings.line_width = 4
    assert space.shading.type == "MATERIAL"
    deadline, edges = time.monotonic() + TIMEOUT / 2, 0
    while edges != 6:  # both sides of three lines, once the shaders have been compiled
        assert time.monotonic() < deadline, f"the lines have {edges} edges"
        row = (yield from pixels(ui, "look_ink"))[ui.center.y, SKY[1], 1]
        edges = np.count_nonzero(np.diff(row < 0.7)) * (np.median(row) > 0.9)
    space.shading.type = "SOLID"
    yield from ui.press("Z", ctrl=True)
    assert bpy.context.scene.world is None and "Stonewright Sun" not in bpy.data.objects
