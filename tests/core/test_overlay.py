import time

import numpy as np
import pytest
import shapely
import stonewright as sw
from stonewright.geometry.core.overlay import FilledRings, PolygonOverlay, union
from stonewright.geometry.core.steps import finish
from stonewright.geometry.grid import Outline


def square(x, y, size=1):
    return np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * float(size) + (x, y)


def windings(rings, points):
    total = np.zeros(len(points))
    for ring in rings:
        rays = (ring @ [1, 1j])[:, None] - points @ [1, 1j]
        total += np.angle(np.roll(rays, -1, axis=0) / rays).sum(axis=0)
    return np.rint(total / (2 * np.pi)).astype(int)


def covered(polygon, points):
    counts = windings(polygon.rings, points)
    return counts % 2 == 1 if polygon.even_odd else counts != 0


def area(rings):
    polygons = map(shapely.Polygon, rings)
    return sum(each.area if each.exterior.is_ccw else -each.area for each in polygons)


POINTS = {
    "anywhere": lambda random, n: random.uniform(0, 6, (n, 2)),
    "on a lattice": lambda random, n: random.integers(0, 7, (n, 2)).astype(float),
    "nearly on a lattice": lambda random, n: (
        random.integers(0, 4, (n, 2)) * 2 + random.normal(0, 4e-7, (n, 2))
    ),
    "apart": lambda random, n: (
        random.integers(0, 5, 2) + random.integers(0, 3, (n, 2)) * random.choice([0.25, 0.5, 2])
    ),
}


@pytest.mark.parametrize("kind", POINTS)
def test_any_choice_of_faces_agrees_with_winding_numbers(kind, seeds=range(12)):
    for seed in seeds:
        random = np.random.default_rng(seed)
        polygons = [
            FilledRings(
                [POINTS[kind](random, n) for n in random.integers(1, 9, 3)], random.random() < 0.5
            )
            for _ in range(3)
        ]
        points = random.uniform(0, 6, (300, 2))
        a, b, c = (covered(polygon, points) for polygon in polygons)
        overlay = finish(PolygonOverlay().cut(polygons))
        chosen = [(0 in cover and 1 not in cover) or cover == (1, 2) for cover in overlay.covers]
        rings = overlay.rings(chosen)
        assert (windings(rings, points) == (a & ~b | ~a & b & c)).all(), seed
        assert all(shapely.LinearRing(ring).is_simple for ring in rings), seed
        assert overlay.areas.min() >= 0
        assert area(rings) == pytest.approx(overlay.areas[chosen].sum(), abs=1e-4)


def test_a_union_far_from_the_origin_agrees_with_shapely():
    random = np.random.default_rng(0)
    discs = shapely.buffer(shapely.points(random.uniform(0, 900, (300, 2)) + 5e6), 30)
    rings = union([FilledRings([shapely.get_coordinates(disc)]) for disc in discs])
    expected = shapely.union_all(discs)
    assert area(rings) == pytest.approx(expected.area, rel=1e-6)
    assert len(rings) == len(shapely.get_rings(shapely.get_parts(expected)))


def test_shared_edges_vanish_and_corners_stay_exact():
    (ring,) = union([FilledRings([square(x, y)]) for x in range(3) for y in range(3)])
    assert sorted(ring.tolist()) == [[0, 0], [0, 3], [3, 0], [3, 3]]


@pytest.mark.parametrize(
    "rings", [[], [np.zeros((0, 2))], [np.eye(2)], [square(0, 0), square(0, 0)[::-1]]]
)
def test_rings_that_enclose_nothing_give_nothing(rings):
    assert union([FilledRings(rings)]) == []


def test_squares_that_touch_at_corners_make_a_grid():
    board = [square(40 * x, 40 * y, 40) for x in range(3) for y in range(3) if (x + y) % 2]
    rings = union([FilledRings(board)])
    assert [shapely.Polygon(ring).area for ring in rings] == [1600] * 4
    grid = sw.make_grid(Outline(tuple(rings)))
    assert shapely.area(shapely.polygons(grid.vertices[grid.triangles])).sum() == pytest.approx(
        6400, rel=0.1
    )


def test_long_crowded_edges_cost_about_as_much_as_their_number():
    def seconds(count):
        angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
        star = np.column_stack([np.cos(angles), np.sin(angles)])
        star[::2] *= 0.5
        start = time.process_time()
        assert len(union([FilledRings([star])])[0]) == count
        return time.process_time() - start

    assert seconds(16_000) < 30 * seconds(2_000)


def test_a_scribble_past_the_limit_is_refused():
    with pytest.raises(sw.StonewrightError, match="cross more than 500,000 times"):
        union([FilledRings([np.random.default_rng(0).random((4_000, 2))])])
