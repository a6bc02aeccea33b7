"""Every grid keeps its promises, whatever the outline, seed and irregularity."""

import json

import numpy as np
import pytest
import shapely
import stonewright as sw
from grid_checks import (
    angles,
    assert_promises,
    clicked_outline,
    footprint,
    inner_neighbors,
    overlap,
    polygon,
    ragged_outline,
    sides,
)
from stonewright.geometry.grid import Outline, build_grid, pruning
from stonewright.geometry.grid.editable_mesh import EditableMesh

SQUARE = [(0, 0), (20, 0), (20, 20), (0, 20)]


def turned(ring, angle):
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array(ring) @ [[cos, sin], [-sin, cos]]


def test_real_outlines(samples):
    overlaps = {}
    for seed, path in enumerate(sorted((samples / "outlines").glob("*.json"))):
        data = json.loads(path.read_bytes())
        outer, *holes = (turned(ring, seed % 3) for ring in (data["outer"], *data["holes"]))
        grid = sw.make_grid(outer, holes=holes, edge_length=0.5, seed=seed)
        assert_promises(grid)
        assert np.mean(inner_neighbors(grid) != 6) >= 0.05, path.stem
        overlaps[path.stem] = overlap(grid, polygon(outer, holes))
    assert np.median(list(overlaps.values())) >= 0.98
    assert min(overlaps.values()) >= 0.95, overlaps


@pytest.mark.parametrize("seed", range(40))
def test_small_clicked_outlines(seed):
    rng = np.random.default_rng(seed)
    outer = clicked_outline(rng, triangles=rng.uniform(20, 200))
    grid = sw.make_grid(outer, edge_length=1, seed=seed)
    assert_promises(grid)
    assert overlap(grid, polygon(outer)) >= 0.9
    assert np.mean(inner_neighbors(grid) != 6) >= 0.05


@pytest.mark.parametrize("seed", range(40))
def test_ragged_outlines_at_any_irregularity(seed):
    outer, holes = ragged_outline(np.random.default_rng(seed))
    grid = sw.make_grid(outer, holes=holes, edge_length=1, irregularity=seed % 5 / 4, seed=seed)
    assert_promises(grid)
    land, covered = polygon(outer, holes), footprint(grid)
    assert covered.contains(land.buffer(-1))
    assert land.buffer(1).contains(covered)


def test_a_grid_depends_on_its_inputs_alone():
    first, again, other = (sw.make_grid(SQUARE, edge_length=1, seed=seed) for seed in (-3, -3, 4))
    assert np.array_equal(first.vertices, again.vertices)
    assert np.array_equal(first.triangles, again.triangles)
    settings = {name: getattr(first, name) for name in ("edge_length", "irregularity", "seed")}
    assert np.array_equal(first.vertices, build_grid(first.outline, **settings).vertices)
    assert not np.array_equal(first.vertices[:50], other.vertices[:50])


def test_irregularity_breaks_and_bends_the_rows():
    grids = [sw.make_grid(SQUARE, edge_length=0.6, irregularity=value) for value in (0, 0.5, 1)]
    broken = [np.mean(inner_neighbors(grid) != 6) for grid in grids]
    assert broken[0] < 0.03 < 0.15 < broken[1] < broken[2]
    # One if every edge runs in one of a lattice's three directions, zero if none is favored.
    aligned = [abs(np.mean(np.exp(6j * np.angle(sides(grid))))) for grid in grids]
    assert aligned[0] > 0.9
    assert aligned[1] < 0.6
    for grid in grids:
        assert abs(sides(grid)).mean() == pytest.approx(1, abs=0.05)
        assert angles(grid).min(axis=1).mean() > 45


def test_corners_stay_sharp():
    ell = turned([(0, 0), (12, 0), (12, 5), (5, 5), (5, 12), (0, 12)], 0.4)
    grid = sw.make_grid(ell, edge_length=1)
    assert shapely.distance(shapely.points(ell), shapely.multipoints(grid.vertices)).max() < 0.1
    assert grid.notes == ()


@pytest.mark.parametrize("seed", range(6))
def test_a_spit_wider_than_an_edge_is_kept(seed):
    outer = turned([(0, 0), (35, 0), (35, 1.25), (20, 1.25), (20, 20), (0, 20)], seed / 5)
    grid = sw.make_grid(outer, edge_length=1, seed=seed)
    assert footprint(grid).contains(shapely.Point(turned((33.5, 0.6), seed / 5)))


def test_the_user_is_told_what_was_lost_and_where():
    spit = [(0, 0), (40, 0), (40, 0.3), (20, 0.3), (20, 20), (0, 20)]
    (note,) = sw.make_grid(spit, edge_length=1).notes
    assert "left out" in note
    assert 20 < float(note.split("(")[1].split(",")[0]) <= 40
    puddle = [(9, 9), (9.1, 9), (9, 9.1)]
    (note,) = sw.make_grid(SQUARE, holes=[puddle], edge_length=1).notes
    assert "filled" in note


def test_pruning_alone_makes_a_mangled_mesh_keep_the_promises():
    grid = sw.make_grid(SQUARE, edge_length=1)
    points = grid.vertices @ [1, 1j]
    points[::17] += 0.6
    mesh = EditableMesh(points, grid.triangles)
    assert pruning.remove_faults(mesh)
    pruning.remove_unbuildable_islands(mesh)
    points, triangles, outer = mesh.compacted()
    assert_promises(sw.Grid(np.column_stack([points.real, points.imag]), triangles, outer, 1))


def test_stages_lead_to_the_grid_and_do_not_change_it():
    stages, settings = [], {"edge_length": 2, "irregularity": 0.5, "seed": 1}
    outline = Outline.from_points([(0, 0), (30, 5), (10, 25)])
    grid = build_grid(outline, record=stages.append, **settings)
    assert np.array_equal(grid.vertices, build_grid(outline, **settings).vertices)
    assert np.array_equal(stages[-1].vertices, grid.vertices)
    assert np.array_equal(stages[-1].triangles, grid.triangles)
    assert list(dict.fromkeys(stage.name for stage in stages)) == [
        *("Outline", "Lattice", "Trim", "Snap to Edges", "Snap to Corners"),
        *("Collapse Outer Edges", "Collapse at Random", "Remove Problems"),
        *("Relax", "Remove Deformed", "Finish"),
    ]
    first, second = [stage for stage in stages if stage.name == "Relax"][:2]
    assert not np.array_equal(first.vertices, second.vertices)


def test_nearest_is_an_inner_vertex():
    grid = sw.make_grid(SQUARE, edge_length=2)
    inner = np.flatnonzero(~grid.outer)
    assert [grid.nearest(grid.vertices[k] + 0.1) for k in inner] == list(inner)
    assert not grid.outer[grid.nearest((-50, 0, 7))]
    for bad in [(np.nan, 0), (1,), "ab", None, [(1, 2), (3, 4)]]:
        with pytest.raises(sw.StonewrightError, match="not a point"):
            grid.nearest(bad)
