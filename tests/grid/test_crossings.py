import numpy as np
import pytest
import shapely
from stonewright.geometry.grid.crossings import would_cross

HOOK = [(0, 0), (4, 0), (4, 4), (0, 4)]


@pytest.mark.parametrize(
    ("point", "crosses"),
    [
        ((-1, 2), False),
        ((0, 0), False),  # closes the ring
        ((-2, 4), False),  # straight on
        ((2, -1), True),
        ((0, -1), True),  # through the first point
        ((2, 0), True),  # ends on an edge
        ((2, 4), True),  # back along the last edge
        ((0, 4), True),  # no edge at all
    ],
)
def test_the_next_edge(point, crosses):
    assert would_cross(HOOK, point) is crosses


def test_closed_rings_are_in_the_way():
    assert would_cross([(-1, 2)], (1, 2), [HOOK])
    assert would_cross([], (0, 2), [HOOK])
    assert not would_cross([(1, 1)], (3, 3), [HOOK])


def test_a_miss_by_the_last_bit_is_a_miss():
    line = [(0.5, 0.5), (24, 24), (0, 30)]
    assert would_cross(line, (12, 12))
    assert not would_cross(line, (12, np.nextafter(12, 13)))


def test_it_agrees_with_shapely_on_a_coarse_lattice():
    rng = np.random.default_rng(0)
    for _ in range(60):
        line = [(0, 0)]
        for point in map(tuple, rng.integers(-2, 3, (15, 2)).tolist()):
            simple = point != line[-1] and shapely.LineString([*line, point]).is_simple
            assert would_cross(line, point) is not simple, (line, point)
            if simple and point != line[0]:
                line.append(point)
