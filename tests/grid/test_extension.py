"""New land joins a grid with no seam, and leaves the old one as it was."""

import numpy as np
import pytest
import shapely
import stonewright as sw
from grid_checks import assert_promises, footprint
from growth_cases import CASES, grid_of, on_the_shore, over_straits, overlapping
from stonewright.geometry.core.plane import to_points
from stonewright.geometry.grid import Outline
from stonewright.geometry.grid.adjacency import Adjacency
from stonewright.geometry.grid.extension import APART, NOTHING_NEW, early_refusal, extend_grid
from stonewright.geometry.grid.quality import boundary_edges


def extended(grid, land):
    rings = [np.array(ring.coords) for ring in (land.exterior, *land.interiors)]
    return extend_grid(grid, Outline.from_points(rings[0], rings[1:]))


def rings_of(grid, vertices):
    return [[n for n in ring if n >= 0] for ring in Adjacency.of(grid).ring[vertices].tolist()]


def assert_joined(grid, land, grown):
    assert_promises(grown, min_angle=25)
    inner = np.flatnonzero(~grid.outer)
    assert np.array_equal(grown.vertices[inner], grid.vertices[inner])
    assert np.array_equal(grown.triangles[: len(grid.triangles)], grid.triangles)
    assert rings_of(grown, inner) == rings_of(grid, inner)
    assert grown.new_land == tuple(np.setdiff1d(np.flatnonzero(~grown.outer), inner))
    assert min(grown.new_land) < len(grid.vertices)

    covered, wanted = footprint(grown), footprint(grid) | land
    inland = land & wanted.buffer(0.25).buffer(-1.25)
    assert (inland - covered).area < 1e-6, "a seam"
    assert (covered - wanted.buffer(3 if land.touches(footprint(grid)) else 1.6)).area < 1e-6


@pytest.mark.parametrize("case", CASES)
def test_new_land_joins_the_old(case):
    for seed in range(5):
        grid, land = case(np.random.default_rng(seed))
        grown = extended(grid, land)
        assert_joined(grid, land, grown)
        if case is not over_straits:  # Only a strait that is too narrow for a triangle is widened.
            assert np.array_equal(grown.vertices[: len(grid.vertices)], grid.vertices)


def test_a_grid_grows_again_and_again_and_the_same_each_time():
    rng = np.random.default_rng(1)
    grid, land = overlapping(rng)
    for _ in range(8):
        grown = extended(grid, land)
        assert_joined(grid, land, grown)
        last, grid, land = (grid, land), grown, on_the_shore(grown, rng)
    assert np.array_equal(extended(*last).vertices, grid.vertices)


def test_a_hole_in_the_outline_stays_water_and_takes_no_old_land():
    grid = grid_of(shapely.box(0, 0, 10, 10), np.random.default_rng(0))
    land = shapely.box(4, -2, 22, 12) - shapely.box(7, 3, 15, 7)
    grown = extended(grid, land)
    assert_joined(grid, land, grown)
    assert not footprint(grown).contains(shapely.Point(12.5, 5))


def test_land_that_is_left_out_is_noted():
    grid = grid_of(shapely.box(0, 0, 10, 10), np.random.default_rng(0))
    land = shapely.box(8, 0, 16, 10)
    assert not extended(grid, land).notes
    (note,) = extended(grid, land | shapely.box(15, 5, 25, 5.1)).notes
    assert "left out" in note


@pytest.mark.parametrize(
    ("box", "refusal"),
    [
        ((21.5, 0, 30, 9), APART),
        ((8, 8, 12, 12), APART),  # in the lake
        ((1, 1, 4, 4), NOTHING_NEW),
        ((18, 5, 26, 12), None),
        ((-3, -3, 23, 23), None),
        ((3, 3, 17, 17), None),
    ],
)
def test_the_preview_foretells_a_refusal(box, refusal):
    grid = grid_of(shapely.box(0, 0, 20, 20) - shapely.box(5, 5, 15, 15), np.random.default_rng(0))
    land, edges = shapely.box(*box), np.array(boundary_edges(grid.triangles, grid.outer))
    ring = to_points(np.array(land.exterior.coords))[:-1]
    assert early_refusal(*to_points(grid.vertices)[edges], ring) == refusal
    if refusal:
        with pytest.raises(sw.StonewrightError, match=refusal):
            extended(grid, land)
    else:
        extended(grid, land)
