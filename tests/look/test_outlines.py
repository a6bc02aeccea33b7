"""Lines, read from rendered pixels."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from look_checks import add_camera, add_tower, ink, render


@pytest.fixture
def cube(scene):
    """A cube that stands on a corner of its base towards the camera."""
    bpy.ops.mesh.primitive_cube_add(size=8, rotation=(0, 0, np.pi / 4))
    add_camera(scene, (0, -40, 0), tilt=0)
    sw.apply_look(scene, clouds=0).settings.line_width = 12
    return scene


def crossings(row):
    return np.count_nonzero(np.diff((row > 0.2).astype(int)) == 1)


def test_lines_mark_silhouettes_and_creases_and_nothing_else(cube):
    drawn = ink(cube, size=(160, 100))
    assert crossings(drawn[50]) == 3
    assert drawn[:15].max() == drawn[:, :35].max() == drawn[45:55, 60:74].max() == 0


def test_a_step_in_depth_alone_is_drawn(scene):
    for size, y in ((100, 10), (8, 0)):
        bpy.ops.mesh.primitive_plane_add(size=size, location=(0, y, 0), rotation=(np.pi / 2, 0, 0))
    add_camera(scene, (0, -40, 0), tilt=0)
    sw.apply_look(scene, clouds=0).settings.line_width = 12
    assert crossings(ink(scene, size=(160, 100))[50]) == 2


@pytest.mark.parametrize("tilt", [0, 30])
def test_bare_sky_and_water_have_no_lines(scene, tilt):
    add_tower().settings.water = "SEA"
    add_camera(scene, (0, 30, 10), tilt=tilt).data.clip_end = 100
    sw.apply_look(scene, clouds=0, hour=23).settings.line_width = 12
    assert ink(scene).max() == 0


def test_width_follows_the_setting_and_the_resolution(cube):
    def pixels(width, size):
        sw.Look(cube).settings.line_width = width
        row = ink(cube, size=(size, size // 8), samples=2)[size // 16]
        return (row[size * 9 // 20 : size * 11 // 20] > 0.2).sum()  # the crease in the middle

    assert pixels(12, 640) == pytest.approx(4, abs=1.1)
    assert pixels(12, 320) == pytest.approx(2, abs=1.1)
    assert pixels(3, 640) == pytest.approx(1, abs=1.1)


def test_lines_take_their_color_and_fade_with_distance(cube):
    settings = sw.apply_look(cube, outlines="off").settings
    bare = render(cube, size=(160, 100))
    settings.outlines, settings.line_color = "ON", (1, 0, 0)
    red, green, blue = (bare - render(cube, size=(160, 100))).max(axis=(0, 1))
    assert red < 0.01 and min(green, blue) > 0.2
    settings.line_fade = 4
    assert np.abs(bare - render(cube, size=(160, 100))).max() < 0.02


def test_a_transparent_film_stays_transparent(cube, tmp_path):
    cube.render.film_transparent = True
    render(cube)
    bpy.data.images["Render Result"].save_render(str(tmp_path / "film.png"))
    alpha = np.reshape(bpy.data.images.load(str(tmp_path / "film.png")).pixels, (40, 64, 4))[..., 3]
    assert (alpha[0, 0], alpha[20, 28]) == (0, 1)
