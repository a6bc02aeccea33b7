"""The buttons that add and remove roads and rivers, and what they do for scripts of release 0.1."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from stonewright.geometry.terrain.paths.path import DrawnPath
from stonewright.operators.paths.shapes import profile_of

OPS = bpy.ops.stonewright
POINTS = [{"name": "", "co": xy} for xy in [(-60, -60), (60, -60), (0, 60)]]


@pytest.fixture
def terrain(scene):
    terrain = sw.Terrain.create(size=200, height=10, resolution=24, roadside=False)
    terrain.add_road([(-80, 80), (80, 80)], width=3, surface="dirt")
    return terrain


def test_buttons_add_roads_like_the_active_one_and_scripts_replace_the_first(terrain, tmp_path):
    path = tmp_path / "lines.svg"
    lines = '<path d="M10 50 H90"/><path d="M50 60 V80"/>'
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{lines}</svg>')
    bpy.ops.curve.primitive_bezier_circle_add(radius=30)
    OPS.road_from_curve(add=True)
    OPS.road_from_svg(filepath=str(path), add=True, route=2)
    OPS.find_road(add=True)
    OPS.draw_road(points=POINTS, add=True)
    assert [road.closed for road in terrain.roads] == [False, True, False, True, False]
    assert {(road.width, road.surface) for road in terrain.roads} == {(3, "dirt")}
    assert np.ptp(terrain.roads[2].points[:, 0]) < 5
    OPS.draw_road(points=POINTS)
    assert [road.closed for road in terrain.roads] == [True, True, False, True, False]


def test_the_active_road_is_removed(terrain):
    OPS.join_places(start_at=(0, 80), end_at=(0, -50))
    OPS.draw_road(points=POINTS, add=True, closed=True)
    terrain.settings.active_road = 1
    OPS.remove_path()
    assert [road.name for road in terrain.roads] == ["Road", "Road 3"]
    OPS.remove_path()
    assert [road.name for road in terrain.roads] == ["Road"]
    with pytest.raises(RuntimeError, match="no river"):
        OPS.remove_path(river=True)
    with pytest.raises(RuntimeError, match='no object "Mill"'):
        OPS.join_places(end_building="Mill")


@pytest.mark.filterwarnings("ignore::stonewright.StonewrightWarning")
def test_a_roads_preview_has_the_heights_and_the_cutting_that_it_gets(scene):
    ridge = np.tile(1 - np.abs(np.linspace(-1, 1, 33)), (33, 1)) ** 2
    terrain = sw.Terrain.create(ridge, size=200, height=40, resolution=32, roadside=False)
    line, summit = np.array([(-90.0, 0), (90, 0)]), terrain.height_at([(0, 0)])[0]
    profile = profile_of(terrain, DrawnPath("", line, line, False, 4.0))
    x, _, z = terrain.add_road(line).points.T
    assert profile.line[:, 2] == pytest.approx(np.interp(profile.line[:, 0], x, z), abs=0.05)
    assert f"cuts {summit - z.max():.0f} m deep" in profile.words(bpy.context)
