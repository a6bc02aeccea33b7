"""Ruins, worlds and meshes on a plate print as one closed solid, and nothing in them is lost."""

import bpy
import numpy as np
import pytest
import stonewright as sw
import trimesh
from export_checks import as_manifold, as_trimesh, holds, one_solid, small_town, state_of_file
from stonewright.geometry.core.triangles import shells_of
from stonewright.scene.common.chunks import Chunks
from stonewright.scene.common.evaluated import read_shown
from stonewright.scene.terrain.display import FOREST
from towns import column_cells, round_grid

CHANNEL = np.tile([1, 0.8, 0.6, 0.5, 0, 0.5, 0.6, 0.7, 0.9], (9, 1))
LOOP = [(-45, -35), (0, -35), (45, -35), (48, 0), (45, 40), (0, 42), (-45, 40), (-48, 0)]


def add_cube(**placement):
    bpy.ops.mesh.primitive_cube_add(**placement)
    return bpy.context.object


@pytest.mark.every_version
@pytest.mark.parametrize(("seed", "weathering"), [(0, 0.2), (2, 0.9)])
def test_a_ruin_is_one_solid_that_holds_its_walls(scene, tmp_path, seed, weathering):
    town = small_town(seed)
    ruin = sw.make_ruin(town, weathering=weathering, seed=seed, water=True)
    shown = as_trimesh(ruin)
    assert shells_of(shown.faces, len(shown.vertices)).max() > 50
    mesh, solid = one_solid(*sw.export(ruin, tmp_path / "ruin.stl"))
    walls = max(as_manifold(shown).decompose(), key=lambda body: body.volume())
    assert (walls - solid).volume() < 1e-4 * walls.volume()
    above = solid.trim_by_plane((0, 0, 1), 0.2).volume()
    assert above < as_manifold(shown).trim_by_plane((0, 0, 1), 0.2).volume() * 1.05
    assert mesh.extents[0] < 1.2 * shown.extents[0]


@pytest.mark.every_version
@pytest.mark.parametrize("seed", [0, 1])
def test_a_world_is_one_solid_with_its_town_road_bridges_and_trees(scene, tmp_path, seed):
    terrain = sw.Terrain.create(CHANNEL, size=140, height=12, resolution=48, roadside=False)
    terrain.water_level = 4
    town = sw.Town.create(round_grid(10.0), seed=seed)
    town.fill(column_cells(town.grid, seed, tallest=3))
    town.object.location.x = -28
    terrain.settle(town)
    terrain.set_road(LOOP)
    terrain.plant_trees(30, seed=seed, near_road=False)
    before = state_of_file()
    mesh, solid = one_solid(*sw.export(scene, tmp_path / "world.stl"))
    assert state_of_file() == before
    assert mesh.extents[:2] == pytest.approx((140, 140), abs=8)
    assert all(holds(solid, at) for at in town.cell_centers(town.cells) + town.object.location)
    road = terrain.settings.read_roads()[0]
    assert road.bridged.any()
    assert all(holds(solid, point + (0, 0, 0.2)) for point in road.points[::7])
    kinds = read_shown(Chunks(terrain.object).part(FOREST), lambda _, is_own: not is_own)
    crowns = np.concatenate([places[:, :3, 3] for is_tree, places in kinds if is_tree])
    crowns += (0, 0, 1.5)
    assert len(crowns) == terrain.tree_count > 10
    assert all(holds(solid, crown) for crown in crowns)
    _, bare = one_solid(*sw.export(scene, tmp_path / "bare.stl", details=False))
    assert not any(holds(bare, crown) for crown in crowns)


@pytest.mark.every_version
def test_a_plate_joins_meshes_that_are_open_flat_or_in_the_air(scene, tmp_path):
    standing, flying = add_cube(location=(0, 0, 1)), add_cube(location=(4, 0, 5))
    bpy.ops.mesh.primitive_monkey_add(location=(-4, 0, 1))  # whose eyes and their holes are open
    bpy.ops.mesh.primitive_plane_add(location=(0, 4, 1), rotation=(np.pi / 2, 0, 0))
    mesh, solid = one_solid(*sw.export(scene, tmp_path / "meshes.stl", base=True))
    assert all(holds(solid, point) for point in (standing.location, flying.location, (-4, 0, 1.2)))
    sheet = solid.trim_by_plane((0, 1, 0), 3).trim_by_plane((0, 0, 1), 0.5)
    assert sheet.bounding_box()[5] == pytest.approx(2, abs=0.1)
    underside = mesh.triangles[..., 2].max(axis=1) == mesh.bounds[0, 2]
    assert mesh.area_faces[underside].sum() > 0.6 * mesh.extents[:2].prod()


def test_without_a_plate_meshes_are_written_as_they_are(scene, tmp_path):
    cubes = add_cube(), add_cube(location=(4, 0, 5))
    mesh = trimesh.load_mesh(*sw.export(cubes, tmp_path / "cubes.stl"))
    assert (len(mesh.faces), mesh.volume) == (24, pytest.approx(16))


def test_a_mesh_far_from_the_origin_stays_closed(scene, tmp_path):
    bpy.ops.mesh.primitive_monkey_add(location=(3000, -2000, 100))
    mesh, _ = one_solid(*sw.export(scene, tmp_path / "far.stl", base=True, size=80))
    assert mesh.extents.max() == pytest.approx(80, rel=1e-3)
