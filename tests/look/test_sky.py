"""Hours, clouds, water and haze, read from rendered pixels."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from look_checks import add_camera, add_tower, data_counts, ink, render
from PIL import Image
from stonewright.scene.common import compat
from stonewright.shaders.haze import hazed
from stonewright.shaders.nodes import Tree

SKY = {"tilt": -18, "lens": 28}


def changed(first, second, by=0.08):
    """Which pixels differ."""
    return np.abs(first - second).max(axis=2) > by


def test_the_hour_colors_the_sky_and_night_has_stars(scene):
    add_camera(scene, **SKY)
    look = sw.apply_look(scene, clouds=0)
    red, _, blue = render(scene)[:20].mean(axis=(0, 1))
    assert blue > 0.75 and red < 0.55
    look.hour = 18
    red, _, blue = render(scene)[33:36].mean(axis=(0, 1))
    assert red > blue + 0.2
    look.hour = 0
    night = render(scene, (480, 300), samples=2)[:150].max(axis=2)
    assert np.median(night) < 0.3
    assert 20 < (night > 0.55).sum() < 600


def test_clouds_are_packed_outlined_and_drift_with_the_wind(scene):
    add_camera(scene, **SKY)
    settings = sw.apply_look(scene, clouds=0).settings
    clear = render(scene)
    sw.apply_look(scene, clouds=0.4)
    cloudy = render(scene)
    assert 0.1 < changed(clear, cloudy).mean() < 0.7
    assert [bool(i.packed_file) for i in bpy.data.images if i.type == "IMAGE"] == [True]

    settings.wind = 0.1
    scene.frame_set(0)
    before = render(scene)
    scene.frame_set(72)
    assert changed(before, render(scene)).mean() > 0.1
    scene.camera.rotation_euler.z = 0.3
    assert changed(before, render(scene), by=0.2).mean() < 0.02
    settings.line_width = 12
    assert 0.01 < (ink(scene, size=(160, 100)) > 0.03).mean() < 0.2


def test_windows_light_up_at_night(scene):
    town = add_tower(3)
    town.fill([(town.grid.nearest((x, 0)), k) for x in (-8, -4, 4, 8) for k in range(3)], color=5)
    add_camera(scene, (0, -30, 6), tilt=0)

    def lamplit(hour):
        sw.apply_look(scene, hour=hour, clouds=0, outlines="off")
        red, _, blue = render(scene, (128, 80), samples=2).transpose(2, 0, 1)
        return (red > 0.8) & (red - blue > 0.15)

    assert (lamplit(23) & ~lamplit(12)).sum() > 8


def test_water_mirrors_the_town_and_takes_its_shadow(scene):
    town = add_tower(4)
    cells = dict.fromkeys(town.cells, 0)
    town.clear(cells)
    add_camera(scene, (0, -60, 25), tilt=25, lens=40)
    sw.apply_look(scene, clouds=0, outlines="off").settings.sun_turn = -np.pi / 2
    bare = render(scene, samples=16)
    town.fill(cells)
    change = render(scene, samples=16) - bare
    red, green, _ = change[24:28, 31:33].mean(axis=(0, 1))
    assert red > 0.05 and red > green + 0.05
    assert change[16, 37:50, 1].mean() < -0.012
    assert abs(change[16, 12:25, 1].mean()) < 0.005


def test_a_pool_melts_into_the_backdrop(scene):
    town = add_tower(0)
    town.settings.water = "POOL"
    town.clear(list(town.cells))
    add_camera(scene, (0, -130, 60), tilt=25)
    sw.apply_look(scene, clouds=0).settings.vignette = 0
    pool = render(scene, samples=32)
    town.settings.water = "NONE"
    assert 0 < np.abs(pool - render(scene))[17:24, 28:36].mean() < 0.03


def test_rings_move_along_the_shore_and_follow_each_click(scene):
    town = add_tower(0)
    (cell,) = town.cells
    add_camera(scene, (*town.grid.vertices[cell[0]], 30), tilt=90)
    sw.apply_look(scene, clouds=0, outlines="off")

    def moving():
        """The meters from the middle of each pixel that changes in half a ring's time."""
        pictures = []
        for frame in (1, 37):
            scene.frame_set(frame)
            pictures.append(render(scene, (80, 80), samples=2))
        return np.hypot(*(np.argwhere(changed(*pictures)) - 39.5).T) * 30 * 0.72 / 80

    distances = moving()
    assert len(distances) > 50 and distances.min() > 2 and distances.max() < 6
    town.remove(cell)
    assert not len(moving())
    town.add(cell)
    town.settings.water = "NONE"
    assert not len(moving())


def test_haze_grows_with_distance_and_needs_the_look(scene):
    material = bpy.data.materials.new("Black")
    with Tree(compat.node_tree_of(material)) as tree:
        black = tree.add("ShaderNodeEmission", Strength=0).out
        tree.add("ShaderNodeOutputMaterial", Surface=hazed(tree, black))
    bpy.ops.mesh.primitive_plane_add(size=9000)
    bpy.context.object.data.materials.append(material)
    add_camera(scene, (0, 0, 30), tilt=15)
    assert render(scene).max() < 0.01
    sw.apply_look(scene, clouds=0, outlines="off")
    far, middle, near = render(scene)[[0, 15, 39], 32, 1]
    assert far > middle > near and far > 0.5 > 0.15 > near


def test_a_saved_animation_renders_the_same_without_the_extension(scene, tmp_path):
    add_tower()
    add_camera(scene, (0, -30, 4), tilt=-10, lens=28)
    look = sw.apply_look(scene)
    look.keyframe_hour(12, frame=1)
    look.keyframe_hour(23, frame=2)
    scene.frame_end = 2
    render(scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "look.blend"))

    def film(name):
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "look.blend"), use_scripts=False)
        bpy.context.scene.render.filepath = str(tmp_path / name)
        bpy.ops.render.render(animation=True)
        return np.array([Image.open(path) for path in sorted(tmp_path.glob(f"{name}*"))])[..., :3]

    day, night = frames = film("with")
    assert day.mean() > 2 * night.mean()
    sw.unregister()
    try:
        assert np.array_equal(film("bare"), frames)
    finally:
        sw.register()


def test_new_clouds_replace_the_old_ones(scene):
    add_camera(scene, **SKY)
    settings = sw.apply_look(scene).settings
    counts, before = data_counts(), render(scene)
    settings.cloud_coverage = 0.1
    assert changed(before, render(scene)).mean() > 0.1
    assert data_counts() == counts


@pytest.mark.gpu
def test_eevee_shows_the_sky_the_clouds_and_the_lines_as_cycles_does(graphics, scene):
    bpy.ops.mesh.primitive_cube_add(size=8, location=(0, 0, 16), rotation=(0, 0, np.pi / 4))
    add_camera(scene, (0, -30, 16), tilt=-10, lens=28)
    sw.apply_look(scene, hour=18).settings.line_width = 12
    scene.eevee.use_raytracing = scene.eevee.use_shadows = False  # slow to compile in software
    scene.world.probe_resolution = scene.eevee.gi_cubemap_resolution = "128"
    engines = [{"size": (160, 100), "engine": engine} for engine in ("CYCLES", compat.EEVEE)]
    cycles, eevee = (render(scene, **options) for options in engines)
    assert np.abs(cycles - eevee).mean() < 0.02
    cycles, eevee = (ink(scene, **options) for options in engines)
    assert np.corrcoef(cycles.ravel(), eevee.ravel())[0, 1] > 0.7
