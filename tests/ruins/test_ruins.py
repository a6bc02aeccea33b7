import bmesh
import bpy
import manifold3d
import numpy as np
import pytest
import stonewright as sw
from export_checks import as_manifold, as_trimesh, small_town, state_of_file
from hills import terraces, town_of
from kit_checks import editing
from stonewright.scene.ruins import api
from towns import inner, round_grid, scattered_cells


def solid_of(obj):
    mesh = as_trimesh(obj)
    solid = as_manifold(mesh)
    assert solid.status() == manifold3d.Error.NoError and not obj.data.validate()
    return solid


def hall():
    house = sw.House.create()
    house.fill([(x, y, z) for x in range(3) for y in range(2) for z in range(2)])
    return house


def dent(module):
    """Push in the middle of each face, which leaves the seams as they are."""
    with editing(module) as mesh:
        bmesh.ops.poke(mesh, faces=mesh.faces[:], offset=-0.01)


def wobbly_town():
    town = small_town()
    town.settings.wobble = 0.8
    return town


@pytest.mark.parametrize("build", [small_town, wobbly_town, hall])
def test_weathering_only_takes_away_and_more_takes_more(scene, build):
    building = build()
    building.object.location = (5, 6, 7)
    cells, shell = dict(building.cells), solid_of(building.to_mesh(details=False))
    solids = [
        solid_of(sw.make_ruin(building, weathering=weathering, overgrowth=False))
        for weathering in (0, 0.2, 0.5, 1)
    ]
    volumes = [solid.volume() for solid in solids]
    assert volumes[0] == pytest.approx(shell.volume(), rel=1e-4)
    assert volumes == sorted(set(volumes), reverse=True)
    assert (solids[2] - shell).volume() < 1e-3 * volumes[2]
    assert all(len(solid.decompose()) == 1 for solid in solids)
    assert dict(building.cells) == cells


def test_rooms_are_open_to_the_sky_and_walls_have_windows(scene):
    house = hall()
    ruin = sw.make_ruin(house, overgrowth=False)
    for center in house.cell_centers([cell for cell in house.cells if not cell[2]]):
        hit, floor, *_ = ruin.ray_cast(center + (0, 0, 3), (0, 0, -1))
        assert hit and 0 < floor.z < 0.4
    assert solid_of(ruin).genus() >= 3


def test_the_seed_decides(scene):
    town = small_town()
    first, again, other = (as_trimesh(sw.make_ruin(town, seed=seed)) for seed in (4, 4, 5))
    assert np.array_equal(first.vertices, again.vertices)
    assert first.volume != other.volume


def test_a_later_cut_shows_masonry_even_after_the_town_is_gone(scene):
    town = small_town()
    ruin = sw.make_ruin(town.object)
    bpy.data.objects.remove(town.object)
    bpy.data.orphans_purge(do_recursive=True)
    before = solid_of(ruin).volume()
    cut = sw.carve_dent(ruin, (0, 0, 1.8), (0, 0, -1), 3)
    assert cut.removed_volume > 0.1 and solid_of(ruin).volume() < before
    assert [m.name for m in ruin.data.materials] == ["Town Ruin Plaster", "Town Ruin Stone"]
    nodes = ruin.data.materials[1].node_tree.nodes
    assert all(node.image for node in nodes if node.type == "TEX_IMAGE")


@pytest.mark.parametrize("seed", range(2))
def test_any_cells_give_a_solid(scene, seed):
    grid, random = round_grid(13.0, irregularity=1.0, seed=seed), np.random.default_rng(seed)
    town, house = sw.Town.create(grid), sw.House.create(wobble=seed)
    town.fill(scattered_cells(grid, seed, 0.35 + 0.3 * seed))
    house.fill(list(map(tuple, np.argwhere(random.random((4, 3, 3)) < 0.55).tolist())))
    for building in (town, house):
        shell = solid_of(building.to_mesh(details=False))
        assert 0 < solid_of(sw.make_ruin(building, seed=seed)).volume() < 0.9 * shell.volume()


def test_bare_quays_and_a_lone_flying_cell(scene):
    grid = round_grid(13.0)
    for layer in (0, 4):
        town = sw.Town.create(grid)
        town.add((inner(grid)[0], layer))
        assert solid_of(sw.make_ruin(town)).volume() > 0


def test_an_artists_walls_are_ruined_as_they_stand(scene):
    grid = round_grid(13.0)
    town = sw.Town.create(grid)
    town.fill([(vertex, layer) for vertex in inner(grid)[:3] for layer in range(3)])
    built_in = solid_of(town.to_mesh(details=False))
    kit = sw.Kit.create(town)
    for name, (module, *_) in kit.modules.items():
        module.data.materials[0] = bpy.data.materials.new(name)
        dent(module)
    kit.apply()
    town.settings.wobble = 0.5
    shell = solid_of(town.to_mesh(details=False))
    assert shell.num_tri() > built_in.num_tri()
    ruin = sw.make_ruin(town, overgrowth=False)
    solid = solid_of(ruin)
    assert 0 < solid.volume() < 0.9 * shell.volume()
    assert (solid - shell).volume() < 1e-3 * solid.volume()
    assert {face.material_index for face in ruin.data.polygons} == {0, 1}


def test_progress_rises_and_stopping_changes_nothing(scene):
    house = sw.House.create()
    house.fill([(0, 0, 0), (0, 0, 1)])
    shares = []
    sw.make_ruin(house, progress=shares.append)
    assert shares == sorted(shares) and shares[-1] == 1 and len(set(shares)) > 5
    before = state_of_file()

    def stop(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sw.make_ruin(house, progress=stop)
    assert state_of_file() == before


def test_refusals_change_nothing(scene, monkeypatch):
    house, empty = hall(), sw.House.create()
    bpy.ops.mesh.primitive_cube_add()
    before = state_of_file()
    for arguments, message in (
        ({"building": bpy.context.object}, "not a town or a house"),
        ({"building": empty}, "no cells"),
        ({"building": house, "weathering": 2}, "weathering"),
        ({"building": house, "seed": "a"}, "seed"),
    ):
        with pytest.raises(sw.StonewrightError, match=message):
            sw.make_ruin(**arguments)
    monkeypatch.setattr(api, "MAX_CELLS", 5)
    with pytest.raises(sw.StonewrightError, match="limit"):
        sw.make_ruin(house)
    assert state_of_file() == before


def test_the_button_hides_the_town_and_keeps_its_water(scene):
    assert not bpy.ops.stonewright.make_ruin.poll()
    town = small_town()
    bpy.ops.stonewright.make_ruin()
    ruin = bpy.context.object
    assert (ruin.name, town.object.hide_get()) == ("Town Ruin", True)
    assert [child.name for child in ruin.children] == ["Town Ruin Water"]


def test_a_hill_stays_whole_under_its_ruined_houses(scene):
    grid = round_grid(20.0)
    kinds = terraces(grid, 7, houses=0.3)
    town = town_of(grid, kinds)
    hill = town_of(grid, {cell: kind for cell, kind in kinds.items() if kind == "street"})
    ground, whole = (solid_of(each.to_mesh(details=False)) for each in (hill, town))
    ruin = solid_of(sw.make_ruin(town, weathering=1, overgrowth=False))
    assert (ground - ruin).volume() < 0.01 * ground.volume()
    assert (ruin - ground).volume() < 0.4 * (whole - ground).volume()


def test_no_rubble_comes_out_through_a_wall(scene, monkeypatch):
    for plant in ("IVY", "BUSH", "TREE"):
        monkeypatch.setattr(f"stonewright.geometry.ruins.overgrowth._{plant}_CHANCE", 0)
    ruin = solid_of(sw.make_ruin(hall(), weathering=0.7, seed=3))
    walls, *stones = sorted(ruin.decompose(), key=lambda body: -body.volume())
    outline = (walls.slice(0.6) + walls.slice(0.3)).hull()
    indoors = [each for each in stones if (each.project() ^ outline.offset(-0.3)).area()]
    assert len(indoors) > 10
    assert sum((each.project() - outline).area() for each in indoors) < 0.01
