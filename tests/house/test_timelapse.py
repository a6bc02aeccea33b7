import bpy
import numpy as np
import pytest
import stonewright as sw
from export_checks import state_of_file
from kit_checks import add_block
from stonewright.geometry.town import growth
from stonewright.scene.building import timelapse
from stonewright.scene.house import growth as house_growth
from towns import faces_of, inner, neighbors, round_grid, shown


def at_frame(obj, frame):
    bpy.context.scene.frame_set(frame)
    faces = faces_of(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data)
    return faces[np.lexsort(faces.T)]


def assert_same_faces(faces, expected):
    """Rounding may change the order of nearly equal faces, so compare them along some axes."""
    axes = np.random.default_rng(0).normal(size=(6, 8))
    axes /= np.linalg.norm(axes, axis=0)
    np.testing.assert_allclose(np.sort(faces @ axes, 0), np.sort(expected @ axes, 0), atol=2e-4)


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
        assert_same_faces(at_frame(obj, 5 + 10 * step), faces)
    assert scene.frame_start == 5 and scene.frame_end > 45


def town_round_a_court():
    grid = round_grid()
    town = sw.Town.create(grid)
    court = grid.nearest((0, 0))
    town.fill([(vertex, 0) for vertex in inner(grid)[::2] + [court]], 1)
    town.fill([(vertex, k) for vertex in neighbors(grid, court) for k in range(3)], 4)
    town.add((inner(grid)[0], 9))
    return town, "land-wall-air-air"


def house_with_a_tower():
    house = sw.House.create(seed=1)
    house.fill([*np.ndindex(5, 1, 2), *((0, 0, z) for z in range(2, 6))])
    return house, "round window"


def house_round_the_origin():
    house = sw.House.create(seed=2)
    house.fill([(x - 2, y - 2, z) for x, y, z in np.ndindex(4, 4, 3) if (x + y + z) % 5])
    return house, "round window"


@pytest.mark.parametrize("build", [town_round_a_court, house_with_a_tower, house_round_the_origin])
def test_steps_show_what_is_left_when_cells_are_cleared_last_first(scene, monkeypatch, build):
    monkeypatch.setattr(growth, "_ROWS_A_BATCH", 100)
    building, piece = build()
    kit = sw.Kit.create(building)
    add_block(kit.modules[piece][0], bpy.data.materials.new("Copper"))
    kit.apply()
    building.settings.wobble = 0.8
    cells = building._cells_of(building._order())
    obj = building.bake_timelapse(frames=4, ripples=False)
    assert not obj.data.validate()
    assert "Copper" in obj.data.materials
    for step, batch in reversed(list(enumerate(np.array_split(cells, 4)))):
        assert_same_faces(at_frame(obj, 2 + step), shown(building))
        building.clear(list(map(tuple, batch.tolist())))
    assert_same_faces(at_frame(obj, 1), shown(building))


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


def test_stopping_and_passing_a_limit_change_nothing(scene, monkeypatch):
    house, shares = sw.House.create(), []
    house.fill([(0, 0, z) for z in range(3)])
    before = state_of_file(), scene.frame_end

    def stop(share):
        shares.append(share)
        if share > 0.8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        house.bake_timelapse(progress=stop)
    assert shares == sorted(shares) and len(set(shares)) > 3
    for name, limit, unit in (("MAX_FACES", 100, "faces"), ("MAX_CELLS", 2, "cells")):
        monkeypatch.setattr(timelapse, name, limit)
        with pytest.raises(sw.StonewrightError, match=f"(?=.*{unit}).*limit of {limit}"):
            house.bake_timelapse()
    assert (state_of_file(), scene.frame_end) == before


def test_a_house_with_too_many_faces_is_refused_before_all_are_built(scene, monkeypatch):
    house, shares = sw.House.create(floors=5), []
    monkeypatch.setattr(house_growth, "MAX_TIMELAPSE_FACES", 100)
    with pytest.raises(sw.StonewrightError, match="limit of 100 faces"):
        house.bake_timelapse(progress=shares.append)
    assert max(shares, default=0) < 0.1


def test_nothing_to_bake_is_refused(scene):
    house = sw.House.create()
    with pytest.raises(sw.StonewrightError, match="no cells"):
        house.bake_timelapse()
    house.add((0, 0, 0))
    with pytest.raises(sw.StonewrightError, match="number of frames"):
        house.bake_timelapse(frames=0)
    assert len(scene.objects) == 1
