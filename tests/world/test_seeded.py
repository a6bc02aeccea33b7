"""The worlds that `python -m stonewright make` builds."""

import bpy
import numpy as np
import pytest
import shapely
import stonewright as sw
from hills import street_rows
from stonewright.demos.seeded import SIZES, SceneRecipe, build_world
from stonewright.geometry.terrain.coast import SEA_LEVEL, Coast


@pytest.mark.parametrize("size", [*SIZES, SceneRecipe().size])
def test_every_coasts_road_crosses_its_town_on_dry_land(size):
    for seed in (*range(20), 2**31 - 1):
        coast = Coast(seed, size, hill=size / 7)
        road, town = shapely.LinearRing(coast.road), shapely.Polygon(coast.outline)
        assert road.is_simple and 0.6 * size < road.intersection(town).length < size
        columns, rows = np.rint((coast.road * (1, -1) / coast.size + 0.5) * 63).astype(int).T
        assert (coast.heights(64)[rows, columns] > SEA_LEVEL).mean() > 0.8


@pytest.mark.parametrize(
    ("seed", "recipe"), [(6, SceneRecipe()), (2**31 - 1, SceneRecipe(size=60, layout="VILLAGE"))]
)
def test_a_worlds_streets_are_reached_from_its_road(scene, seed, recipe):
    town = build_world(seed, recipe)
    road, graph = sw.Terrain(bpy.data.objects["Terrain"]).road, town.walk_graph()
    gaps = abs(graph.points[:, None] - road)
    is_on_road = (gaps < (2, 2, 0.3)).all(axis=2).any(axis=1)
    assert np.isin(graph.parts[street_rows(town, graph)], graph.parts[is_on_road]).mean() > 0.95
    kinds = set(town.kinds.values())
    assert "hall" in kinds and ("rampart" in kinds) == recipe.has_walls
