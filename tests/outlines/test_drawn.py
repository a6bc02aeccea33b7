import numpy as np
import pytest
from shapely import LinearRing, LineString, Polygon
from stonewright.geometry.grid import Outline, build_grid
from stonewright.geometry.outlines import drawn, shapes
from stonewright.geometry.outlines.drawn import DrawnOutline

SQUARE = [(0, 0), (10, 0), (10, 10), (0, 10)]


def test_refusals_agree_with_shapely_on_a_coarse_lattice():
    # On whole numbers, edges often run through vertices and along each other.
    random = np.random.default_rng(0)
    refused = 0
    for _ in range(60):
        outline = DrawnOutline(path=[(0, 0)])
        for point in map(tuple, random.integers(-3, 4, (10, 2)).tolist()):
            if point in (outline.path[0], outline.path[-1]):
                continue
            is_simple = LineString([*outline.path, point]).is_simple
            assert (outline.refusal(point) is None) == is_simple, (outline.path, point)
            refused += not is_simple
            outline.path += [point] if is_simple else []
        if len(outline.path) >= 3:
            assert (outline.closing_refusal() is None) == LinearRing(outline.path).is_simple
    assert refused > 100


@pytest.mark.parametrize(
    "point", [(-5, -5.1), (5, 0.05)], ids=["past a vertex", "short of an edge"]
)
def test_a_near_miss_counts_as_touching(point):
    outline = DrawnOutline(
        path=[(0, 0), (10, 0), (10, 10.3)] if point[0] > 0 else [(0, 0), (0, 9), (9, 9)]
    )
    assert outline.refusal(point) is None
    assert outline.refusal(point, clearance=0.2) == drawn.CROSSING


def test_holes_stay_on_land_and_apart():
    outline = DrawnOutline([SQUARE, [(4, 4), (6, 4), (5, 6)]])
    assert outline.refusal((20, 5)) == outline.refusal((5, 5)) == drawn.OFF_LAND
    outline.path = [(1, 1), (9, 1)]
    assert outline.refusal((11, 1)) == drawn.CROSSING
    outline.path.append((5, 9))
    assert outline.closing_refusal() == drawn.ROUND_HOLE
    outline.path[-1] = (5, 3)
    assert outline.closing_refusal() is None
    assert outline.area() == pytest.approx(Polygon(SQUARE, [outline.loops[1], outline.path]).area)


def test_stepping_back_reopens_a_loop_and_stops_at_nothing():
    outline = DrawnOutline(path=list(SQUARE))
    outline.close()
    outline.step_back()
    assert outline == DrawnOutline(path=SQUARE)
    for _ in range(9):
        outline.step_back()
    assert outline == DrawnOutline()
    assert outline.closing_refusal() == drawn.TOO_FEW


@pytest.mark.parametrize("name", shapes.SHAPES)
def test_ready_made_shapes_are_valid_centered_and_sized(name):
    for seed in range(20):
        outline = shapes.ready_made(name, 80.0, seed)
        polygon = Polygon(outline.rings[0], outline.holes)
        left, bottom, right, top = polygon.bounds
        assert polygon.is_valid
        assert max(right - left, top - bottom) == pytest.approx(80.0)
        assert (left + right, bottom + top) == pytest.approx((0, 0))
        assert shapes.roomy_size(outline, 4.0) == pytest.approx(80.0)


@pytest.mark.parametrize("sides", [(1, 1), (0.001, 0.002), (90, 3), (1e6, 1e6)])
def test_a_roomy_size_gives_a_grid_to_build_on(sides):
    outline = Outline.from_points(np.array(SQUARE) * sides / 10)
    sized = shapes.centered(outline, shapes.roomy_size(outline, 4.0))
    grid = build_grid(sized, edge_length=4.0, irregularity=0.5, seed=0)
    assert 150 < (~grid.outer).sum() < 600
