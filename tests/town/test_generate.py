import bpy
import numpy as np
import pytest
import stonewright as sw
from towns import inner, is_whole, neighbors, round_grid


@pytest.fixture
def town(scene):
    return sw.Town.create(round_grid(40.0))


def houses(town):
    return {vertex for vertex, layer in town.cells if layer == 1}


def test_a_town_has_water_streets_rows_towers_and_bridges(town):
    town.generate(seed=2)
    cells, quay = town.cells, {vertex for vertex, layer in town.cells if layer == 0}
    assert 0.6 < len(quay) / len(inner(town.grid)) < 1
    assert 0.3 < len(houses(town)) / len(quay) < 0.65
    on_a_street = [v for v in houses(town) if set(neighbors(town.grid, v)) - houses(town)]
    assert len(on_a_street) > 0.95 * len(houses(town))
    assert max(layer for _, layer in cells) > 4
    assert any(layer >= 2 and (vertex, layer - 1) not in cells for vertex, layer in cells)
    assert len(set(cells.values())) == 10


def test_it_depends_on_its_settings_alone_and_stays_editable(town):
    town.generate(seed=1)
    first = town.cells
    town.generate(seed=2, density=1, height=8)
    assert town.cells != first
    town.generate(seed=1)
    assert town.cells == first
    town.remove(next(iter(first)))
    assert is_whole(town)


def test_density_and_height_do_what_they_say(town):
    counts, heights = [], []
    for density in (0, 0.3, 0.6, 1):
        town.generate(density=density, height=1)
        counts.append(len(houses(town)))
        assert max(layer for _, layer in town.cells) <= 1
    for height in (2, 8):
        town.generate(height=height)
        heights.append(np.mean([layer for _, layer in town.cells]))
    assert counts[0] == 0 and counts == sorted(set(counts))
    assert heights[1] > 1.5 * heights[0]


@pytest.mark.parametrize("radius", [5.0, 7.0, 10.0, 14.0])
def test_small_grids_get_a_house_too(scene, radius):
    town = sw.Town.create(round_grid(radius))
    for seed in range(5):
        town.generate(seed=seed)
        assert houses(town)


@pytest.mark.parametrize(
    "bad", [{"density": 2}, {"density": float("nan")}, {"height": 0}, {"seed": "x"}]
)
def test_bad_settings_are_refused(town, bad):
    with pytest.raises(sw.StonewrightError, match=next(iter(bad))):
        town.generate(**bad)
    assert not town.cells


def test_the_button_makes_the_same_town_as_the_call(town):
    bpy.context.view_layer.update()
    assert bpy.ops.stonewright.generate_town(seed=4, density=0.5, height=3) == {"FINISHED"}
    cells = town.cells
    town.generate(seed=4, density=0.5, height=3)
    assert cells and town.cells == cells
