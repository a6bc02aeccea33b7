"""Outlines as they really come: untidy ones give a grid, and impossible ones say why not."""

import numpy as np
import pytest
import shapely
import stonewright as sw
from grid_checks import assert_promises, footprint, overlap, polygon
from stonewright.geometry.core.steps import finish
from stonewright.geometry.grid import Outline, build_grid


def box(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


def circle(count, radius=10):
    turns = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.cos(turns), np.sin(turns)]) * np.reshape(radius, (-1, 1))


def fill(outline):
    grid = build_grid(outline, edge_length=1, irregularity=0.5, seed=0)
    assert_promises(grid)
    return grid


SQUARE = box(0, 0, 12, 12)
UNTIDY_SQUARES = {
    "clockwise": SQUARE[::-1],
    "closed": [*SQUARE, SQUARE[0], SQUARE[0]],
    "repeated": np.repeat(SQUARE, 3, axis=0),
    "collinear": [(x, 0) for x in range(12)] + SQUARE[1:],
    "with heights": [(x, y, 5) for x, y in SQUARE],
    "a generator": iter(SQUARE),
    "a whisker": [(0, 0), (6, 0), (6, -5), (6, 0), *SQUARE[1:]],
    "a slit": [(0, 0), (6, 0), (6, 8), (6, 0), *SQUARE[1:]],
    "a slip of the pen": [(0, 0), (12.1, 0), (12, -0.1), (12, 12), (0, 12)],
}


@pytest.mark.parametrize("name", UNTIDY_SQUARES)
def test_untidy_rings(name):
    assert overlap(fill(Outline.from_points(UNTIDY_SQUARES[name])), polygon(SQUARE)) > 0.99


@pytest.mark.parametrize(
    "holes",
    [
        [box(4, 4, 8, 8)],
        [box(0, 4, 5, 8)],
        [box(8, 4, 20, 8)],
        [box(-1, 5, 13, 7)],
        [box(3, 3, 7, 7), box(5, 5, 9, 9)[::-1]],
        [box(3, 3, 6, 6), box(6, 6, 9, 9)],
        [box(20, 20, 30, 30)],
    ],
    ids=["within", "touching", "crossing", "dividing", "overlapping", "corners", "outside"],
)
def test_holes(holes):
    assert overlap(fill(Outline.from_points(SQUARE, holes)), polygon(SQUARE, holes)) > 0.98


def test_rings_nest_by_even_odd_in_any_order():
    rings = [box(7, 7, 13, 13), box(0, 0, 20, 20)[::-1], box(25, 0, 30, 5), box(4, 4, 16, 16)]
    land = shapely.union_all([polygon(rings[1], [rings[3]]), polygon(rings[0]), polygon(rings[2])])
    grid = fill(Outline.from_rings([*rings, rings[1], [(0, 0), (1, 1)]]))
    assert overlap(grid, land) > 0.99
    assert len(footprint(grid).geoms) == 3


def test_rings_that_overlap_or_abut_are_joined():
    letter, counter, bar = SQUARE, box(3, 3, 9, 9), box(7, 5, 20, 8)
    foot, hole = box(20, 0, 24, 12), box(10, 4, 14, 9)
    outline = Outline.from_rings([letter, counter, bar, foot])
    land = shapely.union_all([polygon(letter, [counter]), polygon(bar), polygon(foot)])
    grid = fill(outline)
    assert overlap(grid, land) > 0.98
    assert footprint(grid).geom_type == "Polygon"
    assert grid.notes == ()
    assert not footprint(fill(finish(outline.with_holes([hole])))).contains(shapely.Point(11, 6.5))


def test_deep_nesting_is_refused():
    with pytest.raises(sw.StonewrightError, match="more than 50 deep"):
        Outline.from_rings([box(-k, -k, k, k) for k in range(1, 100)])


def test_a_glyph_may_overlap_itself():
    star = circle(5)[[0, 2, 4, 1, 3]]
    assert footprint(fill(Outline.from_rings([star], may_cross=True))).contains(shapely.Point(0, 0))
    with pytest.raises(sw.StonewrightError, match="crosses itself"):
        Outline.from_rings([star])


@pytest.mark.parametrize(("scale", "offset"), [(1, 6e9), (1e-6, 0), (1e7, -1e9)])
def test_any_scale_and_place(scale, offset):
    grid = sw.make_grid(np.array(SQUARE) * scale + offset, edge_length=scale)
    local = sw.Grid((grid.vertices - offset) / scale, grid.triangles, grid.outer, 1)
    assert_promises(local)
    assert overlap(local, polygon(SQUARE)) > 0.995


def test_a_hundred_thousand_points():
    ring = circle(100_000, 10 + np.random.default_rng(0).uniform(0, 0.05, 100_000))
    assert overlap(fill(Outline.from_points(ring)), polygon(circle(200))) > 0.98


def test_cost_follows_the_triangles_and_not_the_box():
    ribbon = [(0, 0), (4, 0), (504, 500), (500, 500)]
    grid = fill(Outline.from_rings([ribbon, box(1e6, 1e6, 1e6 + 5, 1e6 + 5)]))
    assert len(footprint(grid).geoms) == 2


@pytest.mark.parametrize(
    ("outline", "settings", "message"),
    [
        ([], {}, "fewer than three"),
        ([(0, 0), (9, 9), (9, 9), (0, 0)], {}, "fewer than three"),
        ([(0, 0), (10, 10), (30, 30)], {}, "no area"),
        ([(0, 0), (30, 0), (30, 30), (30, 0)], {}, "no area"),
        ([(0, 0), (9, np.nan), (0, 9)], {}, "NaN.*index 1"),
        ([(0, 0), (np.inf, 0), (0, 9)], {}, "infinite"),
        ([(0, 0), (9,), (0, 9)], {}, "not a list of points"),
        (7, {}, "not a list of points"),
        ([(0, 0), (40, 40), (40, 0), (0, 40)], {}, r"crosses itself at \(20, 20\)"),
        ([(0, 0), (9, 9), (30, 30), (30, 0), (9, 9), (0, 13)], {}, r"itself at \(9, 9\)"),
        ([(0, 0), (99, 0), (97, -2), (97, 97), (0, 97)], {"edge_length": 1}, r"at \(97, 0\)"),
        (SQUARE, {"holes": [[(1, 1), (5, 5), (5, 1), (1, 5)]]}, r"Hole 1 crosses.*\(3, 3\)"),
        (SQUARE, {"holes": box(1, 1, 2, 2)}, "Hole 1 is not a list of points"),
        (SQUARE, {"holes": [box(-1, -1, 13, 13)]}, "too small"),
        (SQUARE, {"edge_length": 30}, "too small"),
        (SQUARE, {"edge_length": 1e300}, "too small"),
        (box(0, 0, 100, 1), {}, "too small or thin"),
        (SQUARE, {"edge_length": 0.03}, "limit of 200,000 triangles.*0.043"),
        (SQUARE, {"edge_length": 1e-300}, "limit of 200,000 triangles"),
        ([(0, 0), (1e-2, 0), (1e6, 1e6)], {}, "limit of 200,000 triangles"),
        (np.array(SQUARE) + 1e14, {}, "too far from the origin"),
        (SQUARE, {"edge_length": 0}, "edge length"),
        (SQUARE, {"edge_length": np.nan}, "edge length"),
        (SQUARE, {"edge_length": "4"}, "edge length"),
        (SQUARE, {"irregularity": 1.5}, "from 0 to 1"),
        (SQUARE, {"seed": 0.5}, "whole number"),
    ],
)
def test_refusals_name_the_cause(outline, settings, message):
    with pytest.raises(sw.StonewrightError, match=message):
        sw.make_grid(outline, **settings)


def test_the_crossing_is_found_in_a_dense_ring():
    x, y = circle(100_000).T
    with pytest.raises(sw.StonewrightError, match=r"itself at \(3, 4\)"):
        Outline.from_points(np.column_stack([x + 3, x * y / 10 + 4]))
