"""The relief of cliffs: rocks that follow the ground, keep out of the way, and are exported."""

from pathlib import Path

import bpy
import numpy as np
import pytest
import shapely
import stonewright as sw
import trimesh
from mathutils.bvhtree import BVHTree
from stonewright.geometry.core.triangles import components
from stonewright.geometry.terrain import splat
from stonewright.geometry.terrain.scenery import relief
from stonewright.scene.common.chunks import Chunks
from stonewright.scene.common.model_meshes import read_model
from stonewright.scene.export.look import baking
from stonewright.scene.terrain import is_terrain

# A cliff 24 m high that faces -X, between x = 0 and x = 12.5.
CLIFF = np.tile(np.clip(np.linspace(-8, 8, 81), 0, 1), (81, 1))


@pytest.fixture
def terrain(scene):
    return sw.Terrain.create(CLIFF, size=200, height=24, resolution=80, relief=True, snow_line=1.5)


def rocks_of(terrain):
    model = read_model(Chunks(terrain.object).mesh("cliffs"))
    return trimesh.Trimesh(model.points, model.corners[model.fans()[0]], process=False)


def gap(terrain, shape):
    hulls = shapely.convex_hull(shapely.multipoints(rocks_of(terrain).triangles[..., :2]))
    return shapely.distance(hulls, shape).min()


def test_only_cliffs_that_ask_get_rocks(terrain):
    assert "cliffs" in Chunks(terrain.object)
    terrain.change(height=3)
    assert "cliffs" not in Chunks(terrain.object)
    assert "cliffs" not in Chunks(sw.Terrain.create(CLIFF, size=200, height=24).object)


def test_rocks_jut_from_the_cliff_and_lie_at_its_foot_and_none_floats(terrain):
    rocks = rocks_of(terrain)
    over = rocks.vertices[:, 2] - terrain.height_at(rocks.vertices)
    labels = components(len(over), *rocks.edges.T)
    assert set(labels[over < 0]) == set(labels)
    assert (over > 2).sum() > 100
    x = rocks.vertices[:, 0]
    assert -20 < x.min() < -5 and x.max() < 25
    assert np.abs(rocks.vertices[:, 1]).max() <= 100


def test_ledges_are_grassy_and_face_up(terrain):
    mesh = Chunks(terrain.object).mesh("cliffs")
    model = read_model(mesh)
    is_turf = np.maximum.reduceat(model.uvs[:, 1], model.starts) < 0.3
    assert is_turf.sum() > 10
    assert np.mean([mesh.polygons[int(face)].normal.z for face in np.flatnonzero(is_turf)]) > 0.5
    assert mesh.materials[:] == Chunks(terrain.object).mesh("ground").materials[:]


def pieces_of(terrain):
    """The (2, 3) bounds of each connected piece of rock."""
    rocks = rocks_of(terrain)
    rocks.merge_vertices()
    labels = components(len(rocks.vertices), *rocks.edges.T)
    points = (rocks.vertices[labels == label] for label in set(labels))
    return np.array([(each.min(axis=0), each.max(axis=0)) for each in points])


def tops_of(terrain):
    """The middles of the rocks' level faces over the ground, and the layer that each shows."""
    mesh = Chunks(terrain.object).mesh("cliffs")
    model = read_model(mesh)
    middles, normals = (
        np.array([getattr(f, n) for f in mesh.polygons]) for n in ("center", "normal")
    )
    is_top = (normals[:, 2] > 0.9) & (middles[:, 2] > terrain.height_at(middles) + 1)
    uvs = np.add.reduceat(model.uvs, model.starts) / model.sizes[:, None]
    return middles[is_top], np.array(splat.LAYERS)[splat.weights(uvs[is_top]).argmax(axis=1)]


def test_ledges_run_along_the_cliff_and_only_some_have_turf(terrain):
    assert np.count_nonzero(np.ptp(pieces_of(terrain)[..., 1], axis=1) > 25) >= 4
    assert 0.2 < np.mean(tops_of(terrain)[1] == "rock") < 0.8


def test_a_small_patch_of_rock_gets_no_ledge_or_buttress(terrain):
    terrain.sculpt([(-65, 0)], radius=7, amount=6)
    assert terrain.splat_weights()["rock"][:, :20].max() > 0.9
    pieces = pieces_of(terrain)
    assert (np.ptp(pieces[pieces[:, 0, 0] < -35], axis=1) < 6).all()


def test_ledges_take_the_snow_that_is_painted_across_them(terrain):
    terrain.paint_layer([(-20, 0), (30, 0)], radius=40, layer="snow")
    middles, layers = tops_of(terrain)
    assert set(layers[np.abs(middles[:, 1]) < 20]) == {"snow"}
    assert "snow" not in layers[np.abs(middles[:, 1]) > 50]


def test_no_rock_hides_a_snow_cap(scene):
    cone = np.maximum(1 - np.hypot(*np.mgrid[-1:1:65j, -1:1:65j]), 0)
    terrain = sw.Terrain.create(
        cone, size=120, height=70, resolution=64, relief=True, snow_line=0.6
    )
    assert 25 < rocks_of(terrain).vertices[:, 2].max() < 48


def test_rocks_keep_off_roads_rivers_clearings_and_trunks(terrain):
    road = terrain.add_road([(-60, -50), (60, -50)])
    river = terrain.add_river([(70, 50), (-70, 50)])
    terrain.set_clearing("camp", [(-8, 0)], radius=8, shoulder=2)
    terrain.plant_trees(300, species="pine", near_road=False)
    for path in (road, river):
        assert path.width / 2 < gap(terrain, shapely.LineString(path.points[:, :2])) < 12
    assert gap(terrain, shapely.Point(-8, 0)) > 8
    rocks = rocks_of(terrain)
    tree = BVHTree.FromPolygons(rocks.vertices.tolist(), rocks.faces.tolist())
    assert not any(tree.ray_cast(foot, (0, 0, 1))[0] for foot in terrain.trees)
    assert 0.5 < min(tree.find_nearest(foot + (0, 0, 1))[3] for foot in terrain.trees) < 3


def test_an_edit_here_changes_no_rock_over_there(terrain):
    def far_points():
        points = rocks_of(terrain).vertices
        return points[points[:, 1] > -20]

    before, count = far_points(), len(rocks_of(terrain).vertices)
    terrain.set_clearing("quarry", [(10, -70)], radius=12, level=2, shoulder=4)
    assert len(rocks_of(terrain).vertices) != count
    assert np.array_equal(far_points(), before)


def test_rocks_follow_a_sculpted_cliff_and_leave_one_that_is_painted_over(terrain):
    def count_on_the_plain():
        return np.count_nonzero(rocks_of(terrain).vertices[:, 0] < -35)

    assert not count_on_the_plain()
    terrain.sculpt([(-65, 0)], radius=16, amount=25)
    assert count_on_the_plain() > 100
    terrain.paint_layer([(-65, 0)], radius=60, layer="grass")
    assert not count_on_the_plain()


def test_the_number_of_rocks_is_bounded(terrain, monkeypatch):
    monkeypatch.setattr(relief, "MOST_ROCKS", dict.fromkeys(relief.MOST_ROCKS, 15))
    terrain.refresh()
    assert 20 < np.count_nonzero(np.ptp(pieces_of(terrain)[..., 1], axis=1) < 12) <= 4 * 15


def test_a_file_of_the_first_release_gets_the_new_rock_when_it_is_next_built(scene):
    def groups():
        nodes = Chunks(terrain.object).mesh("ground").materials[0].node_tree.nodes
        return {node.node_tree.name for node in nodes if node.type == "GROUP"}

    bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).parents[1] / "promises/0.1/terrain.blend"))
    terrain = sw.Terrain(next(filter(is_terrain, bpy.data.objects)))
    assert "Stonewright Rock" in groups()
    terrain.refresh()
    assert "Stonewright Strata" in groups() and "cliffs" not in Chunks(terrain.object)


def test_a_level_has_the_rocks_and_collides_with_the_large_ones(terrain, tmp_path):
    (path,) = sw.export(terrain, tmp_path / "level.glb", engine="unity", collision=True)
    meshes = trimesh.load_scene(path, process=False).geometry
    areas = {True: 0.0, False: 0.0}
    for name, mesh in meshes.items():
        areas["Collision" in name] += mesh.area * ("Cliffs" in name)
    assert areas[False] == pytest.approx(rocks_of(terrain).area, rel=0.02)
    assert 0.8 * areas[False] < areas[True] < areas[False]


def test_a_plain_export_draws_the_beds_on_the_rocks_faces(terrain, tmp_path, monkeypatch):
    monkeypatch.setattr(baking, "_MOST_PIXELS", 64)
    meshes = trimesh.load_scene(sw.export(terrain, tmp_path / "plain.glb")[0]).geometry
    looks = {m.visual.material.name: m for name, m in meshes.items() if "Cliffs" in name}
    assert "Rock" in looks and len(looks) > 1
    rock = looks["Rock"]
    faces = rock.faces[np.abs(rock.face_normals[:, 1]) < 0.3]
    rises, spans = np.ptp(rock.vertices[faces, 1], axis=1), np.ptp(rock.visual.uv[faces, 1], axis=1)
    assert np.median(spans / rises) == pytest.approx(1 / 24, rel=0.1)  # The beds repeat in 24 m.
