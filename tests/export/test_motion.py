"""Rides and fights arrive as one glTF animation."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from export_checks import Glb, as_trimesh, errors_in, read_back, small_town, state_of_file


def test_the_ride_arrives_even_beside_instances(scene, tmp_path):
    terrain = sw.Terrain.create(size=120, height=10, resolution=16)
    terrain.set_road([(-30, -30), (30, -30), (30, 30), (-30, 30)])
    camera = terrain.ride(speed=80)
    scene.frame_set(7)
    town = small_town()
    before = state_of_file()
    (path,) = sw.export([town, camera], tmp_path / "ride.glb", instances=True)
    assert state_of_file() == before
    file = Glb(path)
    ((name, times, places, _),) = file.channels("translation")
    assert "camera" in file.nodes[name]
    assert times[-1] == pytest.approx((scene.frame_end - 1) / 24)
    x, y, z = camera.matrix_world.translation
    assert np.allclose(places[6], (x, z, -y), atol=1e-4)
    assert errors_in(path) == []


@pytest.fixture
def golem(scene):
    boss = sw.Boss.create_golem()
    scene.frame_end = 12
    for frame, x in ((4, -0.4), (8, 0.4)):
        target = as_trimesh(boss.object).vertices
        point = target[np.linalg.norm(target - (x, -2, target[:, 2].mean()), axis=1).argmin()]
        assert boss.hit(point, (0, 1, 0), frame=frame).changed
    boss.bake()
    scene.frame_end = 12
    return boss


def test_a_baked_fight_shows_one_stage_at_a_time(scene, tmp_path, golem):
    before = state_of_file()
    (path,) = sw.export(golem, tmp_path / "fight.glb")
    assert state_of_file() == before
    stages = [each for each in Glb(path).channels("scale") if each[0] == "Hips"]
    assert len(stages) == 3
    assert {interpolation for *_, interpolation in stages} == {"STEP"}
    for time in np.arange(0, 11, 0.5) / 24:
        sizes = [sizes[times <= time + 1e-6][-1, 0] for _, times, sizes, _ in stages]
        assert sorted(np.round(sizes)) == [0, 0, 1]

    scene.frame_set(6)
    expected = as_trimesh(bpy.data.objects["Golem Stage 001"])
    still = read_back(sw.export(golem, tmp_path / "still.stl")[0])
    assert len(expected.faces) < len(still.faces) < 2 * len(expected.faces)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    bpy.context.scene.frame_set(5)  # The file's time starts at zero.
    assert np.allclose(
        as_trimesh(bpy.data.objects["Golem Stage 001"]).bounds, expected.bounds, atol=2e-3
    )
    assert errors_in(path) == []
