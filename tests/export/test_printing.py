"""An STL is one closed solid, once a reader has welded its triangles."""

import numpy as np
import pytest
import stonewright as sw
from export_checks import as_manifold, as_trimesh, holds, one_solid, small_town
from towns import round_grid, scattered_cells


def test_a_town_in_one_piece_is_its_shell(scene, tmp_path):
    town = small_town()
    mesh, _ = one_solid(*sw.export(town, tmp_path / "town.stl"))
    shell = as_trimesh(town.to_mesh(details=False))
    assert len(mesh.faces) == len(shell.faces)
    assert mesh.volume == pytest.approx(shell.volume, rel=1e-4)
    plated, _ = one_solid(*sw.export(town, tmp_path / "town.stl", base=True, size=120))
    assert plated.extents.max() == pytest.approx(120)
    underside = plated.triangles[..., 2].max(axis=1) == plated.bounds[0, 2]
    assert plated.area_faces[underside].sum() > 0.7 * plated.extents[:2].prod()


@pytest.mark.parametrize(("seed", "share"), [(0, 0.05), (1, 0.2), (2, 0.5), (3, 0.9)])
def test_islands_and_floating_cells_are_joined_and_none_is_lost(scene, tmp_path, seed, share):
    grid = round_grid(16.0, irregularity=1.0, seed=seed)
    town = sw.Town.create(grid, seed=seed)
    town.fill(scattered_cells(grid, seed, share))
    _, solid = one_solid(*sw.export(town, tmp_path / "town.stl"))
    assert all(holds(solid, center) for center in town.cell_centers(town.cells)[:40])


@pytest.mark.every_version
@pytest.mark.parametrize("wobble", [0, 1])
def test_a_plate_and_a_post_add_only_themselves(scene, tmp_path, wobble):
    town = sw.Town.create(round_grid(30.0))
    town.generate(seed=2)
    town.add((town.grid.nearest((3, 4)), 20))
    town.settings.wobble = wobble
    _, solid = one_solid(*sw.export(town, tmp_path / "town.stl"))
    shell = as_manifold(as_trimesh(town.to_mesh(details=False)))
    assert (shell - solid).volume() < 1e-5 * shell.volume()
    added = (solid - shell).trim_by_plane((0, 0, 1), 0.1).volume()
    post = np.pi * (0.2 * town.cell_size) ** 2 * 20 * town.layer_height
    assert 0.3 * post < added < post


@pytest.mark.parametrize("details", [False, None])
def test_cells_that_touch_at_an_edge_or_not_at_all(scene, tmp_path, details):
    house = sw.House.create()
    house.fill([(0, 0, 0), (1, 1, 0), (2, 2, 1)])
    _, solid = one_solid(*sw.export(house, tmp_path / "house.stl", details=details))
    assert all(holds(solid, center) for center in house.cell_centers(house.cells))
    roof = house.cell_centers([(0, 0, 1)])[0] - (0, 0, 1.1)
    assert holds(solid, roof) == (details is None)


def test_a_terrain_is_a_block(scene, tmp_path):
    terrain = sw.Terrain.create(np.ones((2, 2)), size=100, height=10, resolution=16)
    mesh, _ = one_solid(*sw.export(terrain, tmp_path / "land.stl"))
    assert mesh.bounds[1].tolist() == [50, 50, 10]
    assert mesh.volume == pytest.approx(mesh.extents.prod())
