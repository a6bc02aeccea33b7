import bpy
import numpy as np
import pytest
import stonewright as sw
from towns import faces_of, inner, round_grid, shown


def at_frame(obj, frame):
    bpy.context.scene.frame_set(frame)
    faces = faces_of(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data)
    return faces[np.lexsort(faces.T)]


def test_a_town_passes_through_the_states_that_it_was_built_in(scene):
    town = sw.Town.create(round_grid())
    first, second, third = inner(town.grid)[:3]
    states = [shown(town)]
    town.add((third, 4))
    town.remove((third, 4))
    for cell in ((second, 0), (second, 1), (first, 0), (second, 2)):
        town.add(cell, 3)
        states.append(shown(town))
    obj = town.bake_timelapse(frames=40, start=5, ripples=False)
    for step, faces in enumerate(states):
        np.testing.assert_allclose(at_frame(obj, 5 + 10 * step), faces, atol=1e-4)
    assert scene.frame_start == 5 and scene.frame_end > 45


def test_a_filled_house_grows_from_the_ground_ripples_and_ends_as_it_is(scene):
    house = sw.House.create(seed=2)
    house.fill([(x, 0, z) for z in (5, 4, 3, 2, 1, 0) for x in range(2)])
    pieces, faces = house.pieces, shown(house)
    obj = house.bake_timelapse(frames=48)
    assert house.pieces == pieces and np.array_equal(shown(house), faces)
    assert not len(at_frame(obj, 1))
    heights = [np.median(at_frame(obj, frame)[:, 2]) for frame in (9, 25, 49)]
    assert heights == sorted(heights)
    rippling = at_frame(obj, 52)
    assert rippling.shape == faces.shape
    assert 0.05 < np.abs(np.sort(rippling[:, 0]) - np.sort(faces[:, 0])).max() < 3
    np.testing.assert_allclose(at_frame(obj, scene.frame_end), faces, atol=1e-4)


def test_it_plays_without_the_extension(scene, tmp_path):
    house = sw.House.create()
    house.fill([(0, 0, z) for z in range(3)])
    name = house.bake_timelapse(frames=12).name
    expected = [at_frame(bpy.data.objects[name], frame) for frame in (6, 14)]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "lapse.blend"))
    sw.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "lapse.blend"))
        for frame, faces in zip((6, 14), expected, strict=True):
            assert np.array_equal(at_frame(bpy.data.objects[name], frame), faces)
    finally:
        sw.register()


def test_nothing_to_bake_is_refused(scene):
    house = sw.House.create()
    with pytest.raises(sw.StonewrightError, match="no cells"):
        house.bake_timelapse()
    house.add((0, 0, 0))
    with pytest.raises(sw.StonewrightError, match="number of frames"):
        house.bake_timelapse(frames=0)
    assert len(scene.objects) == 1
