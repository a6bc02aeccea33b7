import numpy as np
import pytest
from shapely import LinearRing, LineString, Polygon
from stonewright.geometry.grid import Outline, build_grid
from stonewright.geometry.outlines import drawn, shapes
from stonewright.geometry.outlines.drawn import DrawnOutline

SQUARE = [(0, 0), (10, 0), (10, 10), (0, 10)]


def test_objections_agree_with_shapely_on_a_coarse_lattice():
    # On whole numbers, edges often run through vertices and along each other.
    random = np.random.default_rng(0)
    refused = 0
    for _ in range(60):
        sketch = DrawnOutline(path=[(0, 0)])
        for point in map(tuple, random.integers(-3, 4, (10, 2)).tolist()):
            if point in (sketch.path[0], sketch.path[-1]):
                continue
            is_simple = LineString([*sketch.path, point]).is_simple
            assert (sketch.objection(point) is None) == is_simple, (sketch.path, point)
            refused += not is_simple
            sketch.path += [point] if is_simple else []
        if len(sketch.path) >= 3:
            assert (sketch.closing_objection() is None) == LinearRing(sketch.path).is_simple
    assert refused > 100


@pytest.mark.parametrize(
    "point", [(-5, -5.1), (5, 0.05)], ids=["past a vertex", "short of an edge"]
)
def test_a_near_miss_counts_as_touching(point):
    sketch = DrawnOutline(
        path=[(0, 0), (10, 0), (10, 10.3)] if point[0] > 0 else [(0, 0), (0, 9), (9, 9)]
    )
    assert sketch.objection(point) is None
    assert sketch.objection(point, clearance=0.2) == drawn.CROSSING


def test_holes_stay_on_land_and_apart():
    sketch = DrawnOutline([SQUARE, [(4, 4), (6, 4), (5, 6)]])
    assert sketch.objection((20, 5)) == sketch.objection((5, 5)) == drawn.OFF_LAND
    sketch.path = [(1, 1), (9, 1)]
    assert sketch.objection((11, 1)) == drawn.CROSSING
    sketch.path.append((5, 9))
    assert sketch.closing_objection() == drawn.ROUND_HOLE
    sketch.path[-1] = (5, 3)
    assert sketch.closing_objection() is None
    assert sketch.area() == pytest.approx(Polygon(SQUARE, [sketch.loops[1], sketch.path]).area)


def test_stepping_back_reopens_a_loop_and_stops_at_nothing():
    sketch = DrawnOutline(path=list(SQUARE))
    sketch.close()
    sketch.step_back()
    assert sketch == DrawnOutline(path=SQUARE)
    for _ in range(9):
        sketch.step_back()
    assert sketch == DrawnOutline()
    assert sketch.closing_objection() == drawn.TOO_FEW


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
