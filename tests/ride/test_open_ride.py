"""The ride on any of several roads, and there and back on an open one."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from ride.test_ride import EYE, SQUARE, played
from stonewright.scene.ride.camera import is_stale, lap_seconds

BEND = [(-40, -10), (0, 20), (45, 0)]


def terrain_with_two(line=BEND):
    terrain = sw.Terrain.create(size=200, height=15, resolution=32, roadside=False)
    terrain.set_road(np.multiply(SQUARE, 1.3))
    return terrain, terrain.add_road(line)


@pytest.mark.parametrize(
    ("line", "speed", "dog"), [(BEND, 10, False), (BEND, 15, True), ([(0, 0), (6, 0)], 40, False)]
)
def test_an_open_road_is_ridden_there_and_back_with_no_jolt(scene, line, speed, dog):
    terrain, road = terrain_with_two(line)
    eyes, gazes = played(terrain.ride(road=road, speed=speed, dog=dog))
    assert scene.frame_end == pytest.approx(24 * lap_seconds(road, speed), abs=1)
    gaps = np.linalg.norm(eyes[:, None, :2] - road.points[:, :2], axis=2)
    assert gaps.min(axis=1).max() < road.width / 2 and gaps.min(axis=0).max() < 1.3
    above = eyes[:, 2] - road.points[gaps.argmin(axis=1), 2]
    assert above.min() > EYE - 0.1 and above.max() < EYE * (1.2 if dog else 1) + 0.1
    # Each of these includes the step from the last frame to the first.
    steps = (np.roll(eyes, -1, axis=0) - eyes)[:, :2] * 24
    assert np.linalg.norm(steps, axis=1).max() < 1.02 * speed
    assert np.linalg.norm(np.roll(steps, -1, axis=0) - steps, axis=1).max() < 0.06 * speed
    assert np.degrees(np.linalg.norm(np.roll(gazes, -1, axis=0) - gazes, axis=1)).max() < 4
    assert np.einsum("ij,ij->i", gazes[:, :2], steps).min() > 0


def test_the_ride_is_stale_only_when_its_own_road_changes(scene):
    terrain, road = terrain_with_two()
    scene.stonewright_ride.road = road.name
    bpy.ops.stonewright.bake_ride()
    assert np.abs(scene.camera.matrix_world.translation.xy).max() < 50
    terrain.remove_road()
    road.name = "Lane"
    assert not is_stale(terrain)
    road.change(points=BEND[:2])
    assert is_stale(terrain)


def test_only_a_road_of_the_terrain_is_ridden(scene):
    (terrain, gone), (_, foreign) = terrain_with_two(), terrain_with_two()
    terrain.remove(gone)
    for road in (gone, foreign, "Road", terrain.road):
        with pytest.raises(sw.StonewrightError, match="Give one of the `roads`"):
            terrain.ride(road=road)
    assert scene.camera is None
