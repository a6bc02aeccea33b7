"""Erosion: gullies and scree that keep the water, and are the same at any resolution."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from numpy.lib.stride_tricks import sliding_window_view
from stonewright.geometry.terrain import erosion


def heights_of(source=None, **settings):
    return sw.Terrain.create(source, **{"resolution": 128} | settings).ground.heights


def worst_pit_or_spike(heights):
    windows = sliding_window_view(heights, (3, 3)).reshape(-1, 9)
    middle, around = windows[:, 4], np.delete(windows, 4, axis=1)
    return np.maximum(np.maximum(around.min(axis=1) - middle, middle - around.max(axis=1)), 0)


def test_erosion_is_off_unless_asked_for_and_can_be_taken_back(scene):
    terrain = sw.add_terrain(road=False, trees=False, resolution=64)
    before = terrain.ground.heights.copy()
    assert terrain.settings.erosion == 0
    terrain.settings.erosion = 0.5
    assert np.abs(terrain.ground.heights - before).max() > 2
    terrain.change(erosion=0)
    assert np.array_equal(terrain.ground.heights, before)
    with pytest.raises(sw.StonewrightError, match="erosion"):
        terrain.change(erosion=float("nan"))


def test_only_the_buttons_option_weathers_a_landscape(scene):
    for options in ({}, {"weathered": True}):
        bpy.ops.stonewright.add_terrain(road=False, trees=False, **options)
        settings = sw.Terrain(bpy.context.object).settings
        assert (settings.erosion > 0) == settings.relief == bool(options)
        assert (bpy.context.object.stonewright.palette.water[2] > 0.75) == bool(options)


@pytest.mark.parametrize("preset", [{"water": "LAKES"}, {"water": "SEA", "rim": -1, "seed": 3}])
def test_shores_stay_and_no_pit_or_spike_appears(scene, preset):
    before, after = heights_of(**preset), heights_of(erosion=1, **preset)
    is_wet = before < 0.07 * 80
    assert is_wet.any() and np.array_equal(after < 0.07 * 80, is_wet)
    assert np.array_equal(after[is_wet], before[is_wet])
    assert (worst_pit_or_spike(after) - worst_pit_or_spike(before)).max() < 0.3


def test_gullies_lie_in_the_same_places_at_any_resolution(scene):
    coarse, fine = (
        heights_of(erosion=1, resolution=n) - heights_of(resolution=n) for n in (96, 288)
    )
    assert np.corrcoef(coarse.ravel(), fine[::3, ::3].ravel())[0, 1] > 0.98


def test_a_smooth_cone_gets_gullies_all_round(scene):
    radii = np.hypot(*np.mgrid[-1:1:193j, -1:1:193j])
    terrain = sw.Terrain.create(np.maximum(1 - radii, 0), height=150, resolution=192, erosion=1)
    circle = np.exp(2j * np.pi * np.arange(720) / 720).view(float).reshape(-1, 2)
    ring = terrain.height_at(circle * 130)
    is_low = ring < ring.mean()
    assert np.ptp(ring) > 4
    assert 10 < np.count_nonzero(is_low & ~np.roll(is_low, 1)) < 70


def test_scree_lies_under_a_cliff_and_the_plain_stays(scene):
    step = np.tile(np.clip(np.linspace(-24, 24, 193), 0, 1), (193, 1))
    before, after = (heights_of(step, height=40, resolution=192, erosion=e) for e in (0, 1))
    rise = (after - before).mean(axis=0)
    assert rise[95] > 1 and rise[93] > 0.1
    assert np.abs(rise[:80]).max() < 1e-3


def test_gravel_runs_down_gullies_into_fans_that_are_clear_of_trees_until_it_is_dug_up(scene):
    def gravel_on(radius):
        places = np.rint((circle * radius + 250) / 500 * 192).astype(int)
        return terrain.splat_weights()["sand"][places[:, 1], places[:, 0]] > 0.5

    cone = np.maximum(1 - np.hypot(*np.mgrid[-2:2:193j, -2:2:193j]), 0)
    terrain = sw.Terrain.create(cone, height=150, resolution=192, erosion=0.6, snow_line=1.5)
    circle = np.exp(2j * np.pi * np.arange(720) / 720).view(float).reshape(-1, 2)
    in_gullies, on_fans, ring = gravel_on(106), gravel_on(131), terrain.height_at(circle * 106)
    assert 8 < np.count_nonzero(on_fans & ~np.roll(on_fans, 1)) < 20
    assert on_fans.mean() > 1.5 * in_gullies.mean() > 0 and not gravel_on(160).any()
    assert ring[in_gullies].mean() < ring[~in_gullies].mean() - 2
    terrain.plant_trees(1500, species="pine", near_road=False)
    columns, rows = np.rint((terrain.trees[:, :2] + 250) / 500 * 192).astype(int).T
    assert np.mean(terrain.splat_weights()["sand"][rows, columns] > 0.5) < 0.005
    terrain.sculpt([(125, 0)], radius=70, amount=20)
    is_near = circle[:, 0] > 0.97
    assert on_fans[is_near].any() and not gravel_on(131)[is_near].any()
    assert np.array_equal(gravel_on(131)[circle[:, 0] < 0], on_fans[circle[:, 0] < 0])


def test_later_edits_do_not_erode_again(scene, monkeypatch):
    terrain = sw.Terrain.create(resolution=64, erosion=0.5, seed=11)
    monkeypatch.setattr(erosion, "_cuts", None)
    terrain.add_road([(-100, 0), (100, 30)])
    terrain.sculpt([(0, 90)], radius=40, amount=5)
    terrain.change(erosion=0.8, resolution=48, water="LAKES")
    with pytest.raises(TypeError):
        terrain.change(seed=12)


@pytest.mark.parametrize("settings", [{"height": 0}, {"size": 1, "height": 1e6}, {"resolution": 2}])
def test_extreme_terrains_stay_finite(scene, settings):
    assert np.isfinite(heights_of(erosion=1, relief=True, water="SEA", **settings)).all()
    assert np.isfinite(heights_of(np.ones((2, 900)).cumsum(1) / 900, erosion=1, relief=True)).all()
