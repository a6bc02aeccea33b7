"""Towns that follow a terrain's slope."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from godot.navigation import OFF_THE_MESH, Navigation
from hills import street_rows
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from stonewright.geometry.core import palette
from stonewright.geometry.core.arrays import lengths, transformed
from towns import column_cells, round_grid, shown
from worlds import Picture, select

X, Y = np.meshgrid(np.linspace(-1, 1, 33), np.linspace(1, -1, 33))
HILL = 0.5 + 0.42 * X + 0.03 * np.sin(9 * Y)  # about 1 in 4 eastward, at a height of 60 m
SLANTING = [(-32, -85), (-14, -40), (0, 0), (12, 40), (25, 85), (60, 70), (55, 0), (30, -75)]
DOWN = (0, 0, -1)


def hillside(heights=HILL, **settings):
    sizes = {"size": 200, "height": 60, "resolution": 64, "water": "NONE", "roadside": False}
    return sw.Terrain.create(heights, **sizes | settings)


def built(radius=22.0):
    """A flat town of quays and houses, which was not generated."""
    town = sw.Town.create(round_grid(radius))
    town.fill(column_cells(town.grid, 1, built=0.8, tallest=3))
    return town


def tree_of(town, *, details):
    obj = town.to_mesh(details=details)
    points = transformed(np.array([each.co for each in obj.data.vertices]), town.matrix)
    return BVHTree.FromPolygons(points.tolist(), [face.vertices[:] for face in obj.data.polygons])


def places_of(town):
    return transformed(np.pad(town.grid.vertices, ((0, 0), (0, 1))), town.matrix)[:, :2]


def columns_of(town):
    """Each vertex's cells with their colors and kinds, in layers above the lowest."""
    columns, kinds = {}, town.kinds
    for (vertex, layer), color in sorted(town.cells.items()):
        columns.setdefault(vertex, []).append((layer, color, kinds[vertex, layer]))
    return {v: [(row[0] - rows[0][0], *row[1:]) for row in rows] for v, rows in columns.items()}


def street_gaps(terrain, town):
    """How far the top of each column's lowest cell is over the terrain, in layers."""
    lowest = dict(sorted(town.cells, reverse=True))
    centers = transformed(town.cell_centers(lowest.items()), town.matrix)
    return (centers[:, 2] - terrain.height_at(centers[:, :2])) / town.layer_height + 0.5


def test_the_hill_keeps_its_shape_and_the_town_steps_up_it(scene):
    terrain, town = hillside(), built()
    town.object.location, town.object.rotation_euler.z = (10, -20, 300), 0.7
    heights, columns = terrain.ground.heights.copy(), columns_of(town)
    terrain.settle(town, follow=True)
    assert np.array_equal(terrain.ground.heights, heights)
    assert columns_of(town) == columns and len({layer for _, layer in town.cells}) > 5
    gaps = street_gaps(terrain, town)
    assert gaps.min() > 0 and gaps.max() < 1.4
    terrain.plant_trees(150, species="pine", near_road=False)
    assert lengths(terrain.trees[:, :2] - (10, -20)).min() > 20

    town.remove(next(iter(town.cells)))
    clicked, town.object.instance_collection = shown(town), None
    town.refresh()
    assert np.array_equal(shown(town), clicked)


def test_no_gap_shows_under_a_town_and_no_terrain_on_its_streets(scene):
    terrain, town = hillside(height=120), built()
    terrain.settle(town, follow=True)
    tree, places = tree_of(town, details=False), places_of(town)
    for vertex in {vertex for vertex, _ in town.cells}:
        outline = town.cell_prism((vertex, 0))[0]
        for xy in (places[vertex] + outline) / 2:
            ground = Vector((*xy, terrain.height_at(xy)))
            _, normal, _, _ = tree.ray_cast(ground, (0, 0, 1))
            assert normal and normal.z > 0, "From inside the shell, the next face up is a top"


def test_on_flat_land_the_streets_lie_on_the_ground_with_no_railings(scene):
    terrain, town = hillside(np.full((2, 2), 0.5)), sw.Town.create(round_grid(15.0))
    town.fill((vertex, 0) for vertex in np.flatnonzero(~town.grid.outer).tolist())
    town.settings.skipped_rules = {item.identifier for item in rule_items(town)}
    terrain.settle(town, follow=True)
    top = tree_of(town, details=False).ray_cast(Vector((0, 0, 100)), DOWN)[0].z
    assert 0.02 < top - terrain.height_at([(0, 0)])[0] < 0.2
    mesh = town.to_mesh().data
    assert max(each.co.z for each in mesh.vertices) + town.object.location.z < top + 0.1


def rule_items(town):
    return town.settings.bl_rna.properties["skipped_rules"].enum_items


def test_a_harbor_lies_at_the_water_however_high_its_hill_is(scene):
    terrain, town = hillside(height=200, water="SEA", water_share=0.44), built()
    terrain.settle(town, follow=True)
    assert town.object.location.z == pytest.approx(terrain.water_level)
    mesh = town.to_mesh().data
    assert palette.FOAM in palette.paints_at(np.array([c.uv for c in mesh.uv_layers[0].data]))
    assert street_gaps(terrain, town).min() > 0


def test_cells_move_with_the_ground_and_come_back_as_they_were(scene):
    terrain, town = hillside(), built()
    town.add((max(town.cells)[0], 9), 4, kind="hall")
    cells, kinds, order, columns = town.cells, town.kinds, town._order(), columns_of(town)
    terrain.settle(town, follow=True)
    for change in ({"height": 110}, {"water": "LAKES", "water_share": 0.45}, {"height": 20}):
        terrain.change(**change)
        assert columns_of(town) == columns and street_gaps(terrain, town).min() > 0
    town.object.location.x += 30
    bpy.context.view_layer.update()
    terrain.settle(town, follow=True)
    assert columns_of(town) == columns and street_gaps(terrain, town).max() < 1.4
    terrain.settle(town)
    assert (town.cells, town.kinds) == (cells, kinds) and np.array_equal(town._order(), order)


def test_a_saved_town_goes_on_following(scene, tmp_path):
    terrain, town = hillside(), built(12.0)
    terrain.settle(town, follow=True)
    names, path = (terrain.object.name, town.object.name), str(tmp_path / "slope.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path)
    terrain, town = sw.Terrain(bpy.data.objects[names[0]]), sw.Town(bpy.data.objects[names[1]])
    terrain.height = 120
    assert np.array_equal(terrain.ground.heights, hillside(height=120).ground.heights)
    assert street_gaps(terrain, town).min() > 0


@pytest.mark.parametrize("by", ["settling", "raising", "a tower"])
def test_a_slope_too_steep_for_the_layers_is_refused_with_nothing_changed(scene, by):
    terrain, town = hillside(height=9000 if by == "settling" else 60), built(15.0)
    if by == "raising":
        terrain.settle(town, follow=True)
    if by == "a tower":
        town.add((max(town.cells, key=lambda cell: town.grid.vertices[cell[0], 0])[0], 255))
    bpy.context.view_layer.update()

    def state():
        shows = Picture(terrain.object, town.object)
        return shows, town.cells, town.matrix.tolist(), terrain.height, list(terrain.clearings)

    before = state()
    with pytest.raises(sw.StonewrightError, match=r"too steep.* 256\."):
        terrain.change(height=9000) if by == "raising" else terrain.settle(town, follow=True)
    assert state() == before


def test_a_script_must_ask_for_following(scene):
    terrain = hillside()
    heights = terrain.ground.heights.copy()
    town = sw.add_town(size=30, follow=True)
    assert np.array_equal(terrain.ground.heights, heights)
    sw.place(town)
    assert not np.array_equal(terrain.ground.heights, heights)
    select(town.object)
    bpy.ops.stonewright.settle()
    assert not town.follows_terrain
    bpy.ops.stonewright.settle(follow=True)
    assert np.array_equal(terrain.ground.heights, heights)


@pytest.mark.parametrize("wobble", [0, 0.6])
def test_a_click_on_the_terrain_lays_a_street_there(scene, wobble):
    terrain, town = hillside(), sw.Town.create(round_grid(22.0))
    town.object.rotation_euler.z, town.settings.wobble = 1.0, wobble
    terrain.settle(town, follow=True)
    eye = np.array([-60.0, -30.0, 70.0])
    for xy in [(12, 3), (0, -12), (-2, 9), (-13, 0)]:
        aim = np.append(xy, terrain.height_at(xy))
        hit = town.raycast(eye, aim - eye)
        assert hit.cell is None and lengths(hit.position - Vector(aim)) < 0.3
        town.add(hit.adjacent)
        assert town.kinds[hit.adjacent] == "street"
        assert town.raycast(eye, aim - eye).cell == hit.adjacent
    gaps = street_gaps(terrain, town)
    assert gaps.min() > 0 and gaps.max() < 1.4


def test_rays_meet_footings_and_nothing_behind_the_hill(scene):
    ridge = hillside(1 - np.abs(X), height=110)
    town = sw.Town.create(round_grid(22.0))
    ridge.settle(town, follow=True)
    cell = town.raycast((12, 0, 500), DOWN).adjacent
    town.add(cell)
    x, y, z = transformed(town.cell_centers([cell]), town.matrix)[0]
    behind = town.raycast((-60, y, z), (1, 0, 0))
    assert behind.cell is None and behind.position.x < 0
    assert town.raycast((x - 6, y, z), (1, 0, 0)).cell == cell

    low = z - 0.6 * town.layer_height
    assert ridge.height_at((x + 2.5, y)) < low
    footing = town.raycast((60, y, low), (-1, 0, 0))
    drawn = tree_of(town, details=False).ray_cast(Vector((60, y, low)), (-1, 0, 0))[0]
    assert footing.cell == cell and (footing.position - drawn).length < 1
    assert town.raycast((60, 8, z - 50), (-1, 0, -0.01)) is None


def test_a_road_becomes_a_street_and_the_ride_goes_through(scene):
    terrain, town = hillside(), built(36.0)
    terrain.set_road(SLANTING)
    terrain.settle(town, follow=True)
    tree, road = tree_of(town, details=True), terrain.road
    steps = np.roll(road, -1, axis=0) - road
    assert np.abs(steps[:, 2] / lengths(steps[:, :2])).max() < 0.245
    inside = lengths(road[:, :2]) < 45
    on_streets = 0
    for point, step in zip(road[inside], steps[inside], strict=True):
        left = np.array([-step[1], step[0], 0]) / lengths(step[:2])
        for lift in (0.35, 1.0, 1.7, 2.4):
            for aside in (-0.4, 0, 0.4):
                start = Vector(point + aside * left + (0, 0, lift))
                assert tree.ray_cast(start, Vector(step), lengths(step))[0] is None
        floor = tree.ray_cast(Vector(point + (0, 0, 1)), DOWN, 4)[0]
        if floor and floor.z > point[2]:
            on_streets += 1
            assert floor.z - point[2] < 0.15
    assert on_streets * lengths(steps[0]) > 20

    graph = town.walk_graph()
    along = road[lengths(road[:, :2]) < 30]
    nearest = lengths(graph.points - along[:, None]).argmin(axis=1)
    assert len(set(graph.parts[nearest].tolist())) == 1


def test_what_a_road_cleared_on_a_slope_comes_back(scene):
    terrain, town = hillside(), built(30.0)
    terrain.settle(town, follow=True)
    cells, kinds = town.cells, town.kinds
    terrain.set_road(SLANTING)
    opened = town.cells
    assert opened != cells
    terrain.refresh()
    terrain.settle(town, follow=True)
    assert town.cells == opened
    terrain.height = 45
    terrain.set_road([(y, x) for x, y in SLANTING])
    terrain.height = 60
    terrain.remove_road()
    assert (town.cells, town.kinds) == (cells, kinds)


def test_an_untouched_town_is_laid_out_again_and_an_edited_one_keeps_its_columns(scene):
    terrain, town = hillside(), sw.Town.create(round_grid(26.0))
    town.generate(seed=3)
    flat = town.cells
    terrain.settle(town, follow=True)
    settled = town.cells
    town.generate(seed=3)
    assert town.cells == settled != flat and not town.has_hand_work
    terrain.settle(town)
    assert town.cells == flat

    town.remove(max(flat))
    columns = columns_of(town)
    terrain.settle(town, follow=True)
    assert columns_of(town) == columns and town.has_hand_work


@pytest.mark.parametrize(("height", "scale"), [(60, 2.6), (300, 1.5), (300, 12)])
def test_a_wobble_leaves_the_streets_on_their_ground(scene, height, scale):
    terrain, town = hillside(height=height), sw.Town.create(round_grid(22.0))
    terrain.settle(town, follow=True)
    town.settings.wobble, town.settings.wobble_scale = 1, scale
    inner = np.flatnonzero(~town.grid.outer).tolist()
    streets = list(zip(inner, town.settings.foundation.levels[inner].tolist(), strict=True))
    for vertex, layer in streets:
        outline, _, top = town.cell_prism((vertex, layer))
        corners = np.insert(outline, 2, top - 0.1 * town.layer_height, axis=1)
        assert np.allclose(town.bend(corners), corners, atol=0.05)
    aloft = [(vertex, layer + 6) for vertex, layer in streets]
    centers = town.cell_centers(aloft)
    assert lengths(centers[:, :2] - town.grid.vertices[inner]).max() > 1
    assert [town.cell_at(each) for each in transformed(centers, town.matrix)] == aloft


def test_a_house_that_is_placed_on_a_high_street_leaves_the_hill_alone(scene):
    terrain, town = hillside(), sw.Town.create(round_grid(22.0))
    terrain.settle(town, follow=True)
    town.add(town.raycast((14, 0, 500), DOWN).adjacent)
    heights = terrain.ground.heights.copy()
    sw.place(sw.House.create(), town.raycast((14, 0, 500), DOWN).position)
    assert np.array_equal(terrain.ground.heights, heights)


def test_in_godot_a_walk_from_the_road_reaches_the_streets(scene, tmp_path):
    terrain, town = hillside(size=130, height=36), sw.Town.create(round_grid(36.0))
    terrain.set_road(np.array(SLANTING) * (0.9, 0.65))
    terrain.settle(town, follow=True)
    town.generate(layout="HILL_TOWN", walls=True)
    graph, road = town.walk_graph(), terrain.road
    navigation = Navigation([town, terrain], tmp_path)
    (part,) = set(navigation.parts_at(road).tolist())
    streets = navigation.parts_at(graph.points[street_rows(town, graph)])
    assert part != OFF_THE_MESH and len(streets) > 50 and (streets == part).mean() >= 0.95


def test_an_edited_town_whose_streets_come_apart_gives_a_note(scene):
    terrain = sw.Terrain.create(size=260, height=25, resolution=64, seed=2)
    town = sw.Town.create(round_grid(48.0))
    terrain.settle(town, follow=True)
    town.generate(layout="HILL_TOWN")
    town.paint(next(cell for cell, kind in town.kinds.items() if kind == "house"), 6)
    with pytest.warns(sw.StonewrightWarning, match="parted some streets"):
        terrain.change(height=60)


@pytest.fixture
def neighbor(scene):
    """A terrain, and a town that follows it, with a road that runs on uphill to the east."""
    terrain, town = hillside(size=300, resolution=96), built(18.0)
    terrain.settle(town, follow=True)
    terrain.set_road([(-90, 0), (-30, 0), (30, 0), (120, 0), (120, 90), (0, 100), (-90, 90)])
    return terrain, town


@pytest.mark.parametrize("newcomer", ["free", "flat", "following", "house"])
def test_a_newcomer_leaves_a_town_and_its_ground_as_they_are(neighbor, newcomer):
    terrain, town = neighbor
    kinds, heights = dict(town.kinds), terrain.height_at(places_of(town))
    if newcomer == "house":
        sw.place(house := sw.House.create(), (14, -28, 0))
        assert terrain.height_at((14, -28)) == pytest.approx(house.matrix[2, 3], abs=0.01)
    else:
        at = None if newcomer == "free" else (-52, 0, 0)
        new = sw.place(sw.Town.create(round_grid(26.0)), at, follow=newcomer == "following")
    assert town.kinds == kinds
    assert terrain.height_at(places_of(town)) == pytest.approx(heights, abs=0.01)
    if newcomer == "free":  # It has gone far enough for the road to be level in it.
        level = terrain.clearings[new.settings.clearing].level
        x, y, z = terrain.settings.read_roads()[0].points.T
        assert z[np.hypot(x - new.matrix[0, 3], y) < 24] == pytest.approx(level, abs=0.1)
    terrain.refresh()
    assert town.kinds == kinds


def test_a_town_that_is_cut_into_another_says_that_it_moved_its_cells(neighbor):
    with pytest.warns(sw.StonewrightWarning) as notes:
        sw.place(sw.Town.create(round_grid(45.0), name="New"), (-30, 0, 0))
    assert any('"New" changed the ground or the road under "Town"' in str(n.message) for n in notes)
