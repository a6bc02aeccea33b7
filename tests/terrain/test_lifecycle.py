"""Saving, duplicating and undoing terrains, the buttons, and refusals that lose nothing."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from PIL import Image
from releases import PROMISES
from stonewright.scene.ride.camera import is_stale
from terrain_checks import RING, census, heights_by_ray, part, tree_instances, write_svg

NOISE = np.random.default_rng(0).integers(0, 255, (96, 96), np.uint8)


@pytest.fixture
def terrain(scene):
    terrain = sw.Terrain.create(resolution=32, roadside=False)
    terrain.set_road(RING)
    terrain.plant_trees(20, species="pine")
    return terrain


def state(terrain):
    numbers = terrain.size, terrain.settings.road_width, terrain.settings.tree_count
    arrays = terrain.road, terrain.trees, heights_by_ray(terrain, RING / 2)
    return numbers, [array.tolist() for array in arrays]


@pytest.mark.parametrize("kind", ["file", "array"])
def test_a_reopened_file_needs_no_source(scene, tmp_path, kind):
    levels = NOISE.astype(np.uint16) * 251
    Image.fromarray(levels).save(tmp_path / "map.png")
    terrain = sw.Terrain.create(tmp_path / "map.png" if kind == "file" else levels, resolution=32)
    terrain.set_road(RING)
    terrain.plant_trees(20, species="pine")
    before = state(terrain)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    (tmp_path / "map.png").unlink()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    terrain = sw.Terrain(bpy.data.objects["Terrain"])
    assert state(terrain) == before and len(tree_instances()) == terrain.tree_count > 0
    terrain.refresh()
    assert state(terrain) == before


def test_a_duplicate_goes_its_own_way(terrain, scene):
    before = state(terrain)
    twin = sw.Terrain(terrain.object.copy())
    scene.collection.objects.link(twin.object)
    twin.change(seed=9, grass_color=(1, 0, 0))
    twin.set_road(RING / 2)
    assert state(terrain) == before != state(twin)
    grounds = [part(each, "ground").data.materials[0] for each in (terrain, twin)]
    assert grounds[0].diffuse_color[0] < 0.5 < grounds[1].diffuse_color[0]


def test_a_deleted_mesh_is_built_again(terrain):
    before = terrain.height_at(RING)
    bpy.data.objects.remove(part(terrain, "ground"))
    assert (terrain.height_at(RING) == before).all()


def test_the_buttons_and_undo(scene, tmp_path):
    ops = bpy.ops.stonewright
    assert not ops.find_road.poll()
    Image.fromarray(NOISE // 8).save(tmp_path / "map.png")
    ops.terrain_from_file(filepath=str(tmp_path / "map.png"))
    terrain = sw.Terrain(bpy.context.object)
    terrain.change(resolution=32, species={"PINE"}, tree_count=30, roadside=False)
    assert not (ops.remove_road.poll() or ops.remove_trees.poll() or ops.road_from_curve.poll())
    ops.road_from_svg(filepath=str(write_svg(tmp_path, '<circle cx="50" cy="50" r="20"/>')))
    ops.plant_trees()
    before = state(terrain)
    assert terrain.tree_count == 30
    bpy.ops.ed.undo_push()
    ops.find_road("EXEC_DEFAULT", True)
    assert state(terrain) != before
    bpy.ops.ed.undo()
    assert state(terrain) == before
    assert terrain.height_at(RING) == pytest.approx(heights_by_ray(terrain, RING), abs=1e-3)
    terrain.settings.tree_count = 12
    assert len(tree_instances()) == 12
    ops.remove_road()
    ops.remove_trees()
    assert len(terrain.road) == terrain.tree_count == 0


def test_add_terrain_makes_a_landscape_beside_another(scene):
    small = {"resolution": 32, "roadside": False, "tree_count": 9, "species": {"PINE"}}
    island = sw.add_terrain("island", seed=3, rim=-0.5, road_width=6, **small)
    settings = island.settings
    assert (settings.water, settings.seed, settings.rim, settings.road_width) == ("SEA", 3, -0.5, 6)
    assert len(island.road) and island.tree_count == 9
    bare = sw.add_terrain(road=False, trees=False, **small)
    assert bare.object.location.x > 500 and len(bare.road) == bare.tree_count == 0
    before = census()
    with pytest.raises(sw.StonewrightError, match="VALLEY, ISLAND, HILLS"):
        sw.add_terrain("moon")
    assert census() == before


def test_a_terrain_of_the_first_release_keeps_its_routes_and_its_camera():
    bpy.ops.wm.open_mainfile(filepath=str(PROMISES / "0.1" / "world.blend"))
    terrain, camera = sw.Terrain(bpy.data.objects["Terrain"]), bpy.data.objects["Ride Camera"]
    settings = terrain.settings
    assert not {"road", "routes", "clearings"} & set(settings.keys())
    assert len(settings.stored_routes) == 2 and not is_stale(terrain)
    road = settings.read_roads()[0]
    terrain.refresh()
    assert np.allclose(settings.read_roads()[0].points, road.points, atol=1e-4)
    assert np.array_equal(settings.read_roads()[0].bridged, road.bridged)
    settings.route = 3 - settings.route
    assert is_stale(terrain) and terrain.ride(speed=60) == camera


def bad_files(folder):
    yield folder / "nowhere.png", "no file"
    yield folder, "no file"
    for suffix in ("png", "jpg", "bmp", "tif", "tga", "webp"):
        path = folder / f"half.{suffix}"
        Image.fromarray(NOISE).save(path)
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
        yield path, "cut off|damaged"
    for name, data, words in (
        ("words.png", b"Not a picture", "not an image"),
        ("empty.png", b"", "not an image"),
        ("oblong.raw", bytes(2 * 30 * 40), "no square"),
    ):
        (folder / name).write_bytes(data)
        yield folder / name, words
    Image.fromarray(np.dstack([NOISE, NOISE.T, NOISE])).save(folder / "photo.png")
    yield folder / "photo.png", "in color"
    Image.fromarray(np.full(NOISE.shape, np.nan, np.float32)).save(folder / "holes.tif")
    yield folder / "holes.tif", "NaN"


def test_a_bad_heightmap_is_refused_and_leaves_nothing(terrain, tmp_path):
    before = census(), state(terrain)
    arrays = [
        (np.full((2, 2), np.nan), "NaN"),
        (np.full((2, 2), -32768), "no data"),
        ([[0, 1]], "2 by 1"),
        ([[0, 1], [0]], "2D array"),
        (7, "2D array"),
    ]
    for source, words in (*bad_files(tmp_path), *arrays):
        with pytest.raises(sw.StonewrightError, match=words):
            sw.Terrain.create(source)
        with pytest.raises(sw.StonewrightError, match=words):
            terrain.change(heightmap=source, size=77)
    assert (census(), state(terrain)) == before and terrain.settings.heightmap is None


def test_bad_numbers_roads_and_species_are_refused_and_lose_nothing(terrain, tmp_path):
    before = census(), state(terrain)
    nested = "<g>" * 500 + '<circle r="9"/>' + "</g>" * 500
    for action, words in (
        (lambda: sw.Terrain.create(size=0), "size is 0"),
        (lambda: sw.Terrain.create(resolution=10**6), "from 2 to 4096"),
        (lambda: sw.Terrain.create(resolution=8.5), "whole number"),
        (lambda: terrain.change(height=np.nan), "height is nan"),
        (lambda: terrain.change(water="WET"), "NONE, LAKES, SEA"),
        (lambda: terrain.change(hight=3), "no setting"),
        (lambda: terrain.height_at([1, 2, 3, 4]), "pairs"),
        (lambda: terrain.set_road(RING * 3, width=9), "off the terrain"),
        (lambda: terrain.set_road(RING, width=-1), "width is -1"),
        (lambda: terrain.set_road(RING, route=2), "no route 2"),
        (lambda: terrain.set_road([(0, 0), (9, 9), (20, 20)]), "no loop"),
        (lambda: terrain.set_road([(0, 0), (9, np.nan), (20, 0)]), "finite"),
        (lambda: terrain.set_road([]), "sequence"),
        (lambda: terrain.set_road(terrain.object), "not a curve"),
        (lambda: terrain.set_road(tmp_path / "nowhere.svg"), "no file"),
        (lambda: terrain.set_road(write_svg(tmp_path, "")), "no visible shapes"),
        (lambda: terrain.set_road(write_svg(tmp_path, nested)), "nested"),
        (lambda: terrain.plant_trees(-1), "from 0 to"),
        (lambda: terrain.plant_trees(7, species="baobab"), "no species"),
        (lambda: sw.add_tree(scale=-1), "scale is -1"),
        (lambda: terrain.set_clearing("Town", []), "a point"),
    ):
        with pytest.raises(sw.StonewrightError, match=words):
            action()
    assert (census(), state(terrain)) == before


def test_a_change_in_the_panel_that_fails_says_why(terrain):
    before = state(terrain)
    photo = bpy.data.images.new("Photo", 4, 4)
    photo.generated_color = (1, 0.2, 0, 1)
    terrain.settings.heightmap = photo
    assert "in color" in terrain.settings.problem and state(terrain) == before
    terrain.settings.heightmap = None
    assert not terrain.settings.problem
