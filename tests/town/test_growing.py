"""A town gains land, and what is built on it stays as it is."""

import warnings
from contextlib import closing

import bpy
import numpy as np
import pytest
import stonewright as sw
from details import named
from releases import PROMISES
from stonewright.geometry.core.jobs import Job
from stonewright.geometry.town.ids import IdParts
from stonewright.operators.grid.replay import Replay
from stonewright.scene.town.api import is_town
from stonewright.scene.town.stored import read_foundation
from towns import column_cells, fingerprints, inner, is_whole, round_grid, shown
from worlds import SLOPE, THROUGH

WEST = [(-10, -14), (-45, -14), (-45, 14), (-10, 14)]  # Lower coordinates, so plots come first.
EAST = [(10, -14), (40, -14), (40, 14), (10, 14)]


def built(radius=22.0):
    town = sw.Town.create(round_grid(radius))
    town.fill(column_cells(town.grid, 1, tallest=2))
    return town


def state_of(town):
    return town.settings.town_grid.digest, read_foundation(town.settings), dict(town.kinds)


def settled(*, follow):
    terrain = sw.Terrain.create(SLOPE, size=120, height=20, resolution=40, roadside=False)
    terrain.set_road(THROUGH)
    town = sw.Town.create(round_grid(22.0))
    terrain.settle(town, follow=follow)
    with warnings.catch_warnings(action="ignore"):
        town.generate(height=2)
    return terrain, town


def test_nothing_that_is_built_changes_and_only_chunks_at_the_join_are_rebuilt(scene):
    town = built(30.0)
    town.fill([(v, 0) for v in inner(town.grid) if (v, 1) not in town.cells], kind="garden")
    town.settings.wobble, town.settings.water = 0.5, "NONE"
    faces, kinds, before = shown(town), dict(town.kinds), fingerprints(town)
    ground = town.grow(WEST)
    assert town.kinds == kinds
    assert np.array_equal(shown(town)[shown(town)[:, 0] > -16], faces[faces[:, 0] > -16])
    after = fingerprints(town)
    assert after.keys() == before.keys()
    assert sum(after[key] != before[key] for key in before) <= 2

    assert town.cell_at((-38, 0, 0)) in ground
    town.fill(ground)
    assert town.raycast((-38, 0, 50), (0, 0, -1)).cell in ground


def test_details_keep_their_ids_and_choices(scene):
    town = built()
    window = min(named(town, "window"), key=lambda each: each.matrix.translation.x)
    town.hide(window)
    before = {each.id: (each.name, each.matrix) for each in town.details if each.cell in town.cells}
    town.grow(WEST)
    assert before.items() <= {each.id: (each.name, each.matrix) for each in town.details}.items()
    assert [each.id for each in town.hidden_details] == [window.id]


def test_choices_rise_with_the_slope(scene):
    terrain, town = settled(follow=True)
    town.paint(next(iter(town.cells)), 9)  # so that it is not laid out again
    chimney = max(named(town, "chimney"), key=lambda each: each.matrix.translation.x)
    town.hide(chimney)
    with warnings.catch_warnings(action="ignore"):
        terrain.change(height=32)
    (key,) = town.settings.choices.read().details
    vertex, layer = IdParts.of(key).vertex, IdParts.of(key).layer
    assert vertex == chimney.cell[0]
    assert layer == max(k for v, k in town.cells if v == vertex) > chimney.cell[1]


def test_the_pool_widens_and_clicks_on_the_new_land_build_as_anywhere(scene):
    town = built(14.0)
    town.grow(WEST)
    for x in (-14, -22, -40):
        town.add((town.grid.nearest((x, 0)), 0))
    assert is_whole(town)


def test_a_grown_town_is_saved_and_a_copy_keeps_the_old_grid(scene, tmp_path):
    town = built(14.0)
    twin = town.object.copy()
    scene.collection.objects.link(twin)
    count, faces, ground = len(town.grid.vertices), shown(sw.Town(twin)), town.grow(EAST)
    assert len(sw.Town(twin).grid.vertices) == count
    assert np.array_equal(shown(sw.Town(twin)), faces)
    vertices = town.grid.vertices
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "grown.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "grown.blend"))
    town = sw.Town(bpy.data.objects["Town"])
    assert np.array_equal(town.grid.vertices, vertices)
    assert town.outline.rings[0][:, 0].max() == pytest.approx(40, abs=1)
    town.fill(ground)
    assert is_whole(town)
    with pytest.raises(sw.StonewrightError, match="extended"):
        Replay(town.grid)


@pytest.mark.parametrize("scale", [(0.5, 0.5, 0.5), (2, -1.5, 1)])
def test_points_are_the_grids_own_and_the_tool_and_objects_are_where_they_are_seen(scene, scale):
    town = built(14.0)
    root = town.object
    root.location, root.rotation_euler.z, root.scale = (100, 40, 3), 1.0, scale

    def in_world(xy):
        return (town.matrix @ (*xy, 0, 1))[:3]

    town.grow(EAST)
    points = [{"name": "", "co": in_world(xy)[:2], "loop": 0} for xy in WEST]
    bpy.ops.stonewright.extend_outline(points=points)
    mesh = bpy.data.meshes.new("North")
    mesh.from_pydata([in_world(xy[::-1]) for xy in EAST], [], [range(4)])
    scene.collection.objects.link(north := bpy.data.objects.new("North", mesh))
    town.grow(north)
    assert town.grid.vertices.min(axis=0) == pytest.approx((-45, -14), abs=1)
    assert town.grid.vertices.max(axis=0) == pytest.approx((40, 40), abs=1)


def test_a_map_lands_beside_the_one_that_the_town_came_from(scene):
    def field(west, east):
        ring = [(west, 50), (east, 50), (east, 50.0004), (west, 50.0004), (west, 50)]
        return {"type": "Polygon", "coordinates": [ring]}

    town = sw.Town.create(sw.make_grid(field(8, 8.0006)))
    frame, half = town.grid.frame, town.grid.vertices[:, 0].max()
    town.grow(field(8.0005, 8.0012))
    assert town.grid.vertices[:, 0].max() == pytest.approx(3 * half, abs=1)
    assert town.grid.frame == frame
    with pytest.raises(sw.StonewrightError, match="lined up"):
        built(14.0).grow(field(8, 8.0006))


@pytest.mark.parametrize("follow", [False, True])
def test_new_land_takes_to_the_terrain_and_no_cell_or_level_changes(scene, follow):
    terrain, town = settled(follow=follow)
    old, kinds, place = np.array(inner(town.grid)), dict(town.kinds), town.matrix
    before = read_foundation(town.settings)
    for outline in (EAST, WEST):
        ground = town.grow(outline)
    after = read_foundation(town.settings)
    assert np.array_equal(after.levels_at(old), before.levels_at(old))
    assert np.array_equal(after.heights_at(old), before.heights_at(old))

    # No street of the new land is buried, and on a slope none is far over the ground.
    ground += [(v, after.levels_at(np.array([v]))[0]) for v in inner(town.grid) if v not in old]
    ground = [cell for cell in ground if abs(town.grid.vertices[cell[0], 1]) > 8]  # off the road
    centers = town.cell_centers(ground) + place[:3, 3]
    layers = (centers[:, 2] - terrain.height_at(centers[:, :2])) / town.layer_height
    assert layers.min() > -0.6
    assert layers.max() < 1.3 or not follow

    terrain.refresh()
    town.refresh()
    assert town.kinds == kinds
    assert np.array_equal(town.matrix, place)
    assert read_foundation(town.settings).levels == after.levels


def test_a_town_grows_after_it_was_moved_and_after_its_terrain_is_deleted(scene):
    terrain, town = settled(follow=True)
    old, kinds = np.array(inner(town.grid)), dict(town.kinds)
    levels, heights = read_foundation(town.settings).levels_at(old), terrain.ground.heights.copy()
    town.object.location.x += 15
    town.grow(EAST)
    assert np.array_equal(terrain.ground.heights, heights)
    bpy.data.objects.remove(terrain.object)
    town.grow(WEST)
    assert town.kinds == kinds
    assert np.array_equal(read_foundation(town.settings).levels_at(old), levels)
    assert len(town.settings.foundation.levels) == len(town.grid.vertices)


@pytest.mark.parametrize("name", ["town", "world"])
def test_a_town_of_the_first_release_grows(name):
    bpy.ops.wm.open_mainfile(filepath=str(PROMISES / "0.1" / f"{name}.blend"))
    town = sw.Town(next(filter(is_town, bpy.data.objects)))
    kinds, size = dict(town.kinds), town.grid.edge_length
    tip = town.grid.vertices[town.grid.vertices[:, 0].argmax()]
    ground = town.grow(tip + size * np.array([(-3, -3), (5, -3), (5, 3), (-3, 3)]))
    town.refresh()
    assert town.kinds == kinds
    town.fill(ground)
    assert len(town.cells) > len(kinds) + 15


@pytest.mark.parametrize(
    ("outline", "words"),
    [
        ([(30, 0), (60, 0), (60, 30)], "does not touch"),
        ([(1e14, 0), (2e14, 0), (1e14, 1e14)], "does not touch"),
        ([(0, 0), (6, 0), (0, 6)], "adds no land"),
        ([(0, 0), (14.5, 0), (0, 6)], "adds no land"),
        ([(0, 0), (0.01, 0), (0, 0.01)], "adds no land"),
        ([(0, 0), (3000, 0), (0, 3000)], "limit of 200,000 triangles. Draw a smaller"),
        ([(0, 0), (1e9, 0), (0, 1e9)], "limit of 200,000 triangles"),
        ([(0, 0), (1e7, 0), (1e7, 1e-1)], "too long"),
        ([(0, 0), (40, 30), (40, 0), (0, 20)], "crosses itself"),
        (None, "not a list of points"),
    ],
)
def test_a_bad_outline_is_refused_and_nothing_is_lost(scene, outline, words):
    town = sw.Town.create(round_grid(14.0))
    before = state_of(town)
    with pytest.raises(sw.StonewrightError, match=words):
        town.grow(outline)
    assert state_of(town) == before


def test_growing_that_is_stopped_leaves_the_town_and_its_terrain(scene):
    terrain, town = settled(follow=False)
    before, heights = state_of(town), terrain.ground.heights.copy()
    (outline,) = (each.outline for each in terrain.clearings.values())
    for share in (0.2, 0.7):
        with closing(Job(lambda: town.grow(EAST))) as job:
            while not job.advance(0) and job.share < share:
                pass
            assert not job.is_done
        assert state_of(town) == before
        assert np.array_equal(terrain.ground.heights, heights)
        assert np.array_equal(next(iter(terrain.clearings.values())).outline, outline)
