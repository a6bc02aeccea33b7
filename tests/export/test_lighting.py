"""Occlusion and light map UVs, as they are read back from glTF and FBX."""

from typing import NamedTuple

import bpy
import manifold3d
import numpy as np
import pytest
import stonewright as sw
from export_checks import Glb, errors_in, small_town, state_of_file
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree
from stonewright.geometry.core import batches
from stonewright.geometry.core.polylines import signed_area
from stonewright.geometry.lighting import packing
from stonewright.geometry.town import whole
from stonewright.scene.common.meshes import read_attribute, read_tessellation, read_vectors
from stonewright.scene.export.lighting import lightmaps
from towns import column_cells, round_grid
from worlds import SLOPE

BOTH = {"occlusion": True, "lightmap_uvs": True}


class Imported(NamedTuple):
    """A mesh with a row for each corner of each triangle, in world space."""

    points: np.ndarray
    normals: np.ndarray
    colors: np.ndarray
    uv_maps: list
    side: int


def imported(path):
    """The meshes of a file by their objects' names, but one object for each."""
    before = set(bpy.data.objects)
    if path.suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path), colors_type="LINEAR")
    else:
        bpy.ops.import_scene.gltf(filepath=str(path))
    bpy.context.view_layer.update()
    objects = sorted(set(bpy.data.objects) - before, key=lambda obj: obj.name, reverse=True)
    found = {}
    for mesh, obj in {obj.data: obj for obj in objects if obj.type == "MESH"}.items():
        corners, matrix = read_tessellation(mesh).ravel(), np.array(obj.matrix_world)
        vertices = read_attribute(mesh, ".corner_vert")[corners]
        points = read_attribute(mesh, "position")[vertices] @ matrix[:3, :3].T + matrix[:3, 3]
        normals = read_vectors(mesh.corner_normals, "vector")[corners] @ matrix[:3, :3].T
        colors = None
        for first in mesh.color_attributes[:1]:
            rows = vertices if first.domain == "POINT" else corners
            colors = read_attribute(mesh, first.name)[rows, :3]
        uv_maps = [read_attribute(mesh, each.name)[corners] for each in mesh.uv_layers]
        name = obj.name.split(".")[0]
        found[name] = Imported(points, normals, colors, uv_maps, obj.get("lightmap_size"))
    bpy.data.batch_remove(objects)
    return found


def areas(corners):
    corners = np.pad(corners, ((0, 0), (0, 3 - corners.shape[1]))).astype(float)
    a, b, c = corners.reshape(-1, 3, 3).transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2


def assert_fit_for_a_light_map(mesh):
    """By Clipper, in texels: no two triangles overlap, and the charts stay apart when they grow."""
    texels = mesh.uv_maps[1].astype(float) * mesh.side
    assert texels.min() > 0.99 and texels.max() < mesh.side - 0.99
    flat, real = areas(texels)[:, 2], np.linalg.norm(areas(mesh.points), axis=1)
    assert real[flat <= 0].sum() < 0.002 * real.sum()
    union = manifold3d.CrossSection(list(texels.reshape(-1, 3, 2)[flat > 0]))
    assert union.area() == pytest.approx(flat[flat > 0].sum(), rel=2e-4)
    assert union.area() > 0.05 * mesh.side**2
    near, far = (union.offset(by, manifold3d.JoinType.Square) for by in (0.3, 0.7))
    assert outline_count(far) == outline_count(near)


def outline_count(section):
    return sum(signed_area(ring) > 0 for ring in section.to_polygons())


def add_mesh(kind, name, **options):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**options)
    bpy.context.object.name = name
    return bpy.context.object


def add_spiral_ramp():
    """A smooth sheet that faces up and covers itself three times."""
    ramp = add_mesh("grid", "Ramp", x_subdivisions=72, y_subdivisions=2, calc_uvs=False)
    ramp.location.x = -20
    for vertex in ramp.data.vertices:
        angle, radius = vertex.co.x * 3 * np.pi, 2 - vertex.co.y
        vertex.co = (radius * np.cos(angle), radius * np.sin(angle), angle / 4)


def shared_corners(first, second):
    """The rows of two meshes' corners that have the same place and normal."""
    keys = [np.round(np.hstack([m.points * 100, m.normals * 20])) + 0 for m in (first, second)]
    rows = {key.tobytes(): row for row, key in enumerate(keys[1])}
    pairs = [(row, rows[k.tobytes()]) for row, k in enumerate(keys[0]) if k.tobytes() in rows]
    return np.array(pairs, int).reshape(-1, 2).T


@pytest.mark.every_version
@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
def test_both_arrive_on_everything_and_change_nothing_else(scene, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(whole, "_PLOTS_AT_ONCE", 2)
    monkeypatch.setattr(whole, "_PRISMS_IN_A_BATCH", 20)
    monkeypatch.setattr(batches, "BATCH_CORNERS", 4000)
    town, house = sw.Town.create(round_grid(7.0)), sw.House.create()
    town.fill(column_cells(town.grid, 0, tallest=2))
    house.add((0, 0, 0))
    house.object.location.x, house.object.scale.x = 20, -1
    add_mesh("monkey", "Monkey", location=(0, 20, 0)).data.shade_smooth()
    add_spiral_ramp()
    options = {"collision": True, "water": True, "colors": "vertex", "engine": "unreal"}
    before = state_of_file()
    (path,) = sw.export(scene, tmp_path / f"lit{suffix}", **options, **BOTH)
    assert state_of_file() == before
    lit, plain = imported(path), imported(*sw.export(scene, tmp_path / f"plain{suffix}", **options))
    assert lit.keys() == plain.keys()
    for name in ("Town", "House", "Monkey", "Ramp"):
        new, old = lit.pop(name), plain[name]
        assert_fit_for_a_light_map(new)
        assert np.allclose(new.points, old.points, atol=1e-4)
        if name == "Monkey" or (suffix == ".fbx" and name != "Ramp"):
            assert np.allclose(new.uv_maps[0], old.uv_maps[0])
        shade = new.colors.sum(axis=1) / (3 if old.colors is None else old.colors.sum(axis=1))
        assert 0.4 < np.percentile(shade, 1) < 0.9 < np.percentile(shade, 99) < 1.01, name
    assert len(lit) == 5  # the water and four colliders
    assert all(len(each.uv_maps) < 2 and each.side is None for each in lit.values())
    assert suffix == ".fbx" or not errors_in(path)


def test_tiles_have_their_own_light_maps_and_no_seams(scene, tmp_path):
    terrain = sw.Terrain.create(SLOPE, size=60, height=6, resolution=30)
    town = sw.Town.create(round_grid(8.0))
    town.fill(column_cells(town.grid, 0, tallest=2))
    terrain.settle(town)
    terrain.plant_trees(12, species="pine", near_road=False)
    (path,) = sw.export(scene, tmp_path / "tiles.glb", colors="palette", tile_size=20, **BOTH)
    assert not errors_in(path)
    meshes = imported(path)
    for start in ("Terrain Tile", "Town Tile"):
        tiles = [
            mesh for name, mesh in meshes.items() if name.startswith(start) and "Far" not in name
        ]
        assert len(tiles) > 1
        borders = []
        for number, tile in enumerate(tiles):
            assert_fit_for_a_light_map(tile)
            for other in tiles[:number]:
                ours, theirs = shared_corners(tile, other)
                assert np.allclose(tile.colors[ours], other.colors[theirs], atol=0.03)
                borders += tile.colors[ours, 0].tolist()
        assert min(borders) < 0.8 < max(borders)


def test_occlusion_follows_that_of_rays(scene, tmp_path):
    town = small_town(1)
    (mesh,) = imported(
        *sw.export(town, tmp_path / "a.glb", colors="palette", occlusion=True)
    ).values()
    tree = BVHTree.FromPolygons(
        mesh.points.tolist(), np.arange(len(mesh.points)).reshape(-1, 3).tolist()
    )
    random, sizes = np.random.default_rng(0), np.linalg.norm(areas(mesh.points), axis=1)
    balls = random.normal(size=(64, 3))
    balls /= np.linalg.norm(balls, axis=1, keepdims=True)
    ours, rays = [], []
    for first in 3 * random.choice(len(sizes), 500, p=sizes / sizes.sum()):
        normal = mesh.normals[first]
        start = Vector(mesh.points[first : first + 3].mean(axis=0) + 0.05 * normal)
        hits = [tree.ray_cast(start, Vector(way).normalized(), 5)[0] for way in balls + normal]
        if (hidden := np.mean([hit is not None for hit in hits])) < 0.9:  # or it is buried
            ours.append(mesh.colors[first : first + 3, 0].mean())
            rays.append(hidden)
    assert np.corrcoef(ours, rays)[0, 1] < -0.7


@pytest.mark.parametrize("unit", [1, 0.01])
def test_a_box_darkens_the_floor_smoothly_unless_it_moves(scene, tmp_path, unit):
    scene.unit_settings.scale_length, scene.frame_end = unit, 2
    floor = add_mesh("grid", "Floor", x_subdivisions=60, y_subdivisions=60)
    box = add_mesh("cube", "Box")
    for obj, height, scale in ((floor, 0, 15), (box, 2, 2)):  # at a slant to every grid of voxels
        tilt = Matrix.Rotation(0.5, 4, Vector((1, 2, 3))) @ Matrix.Scale(1 / unit, 4)
        obj.matrix_world = tilt @ Matrix.Translation((0, 0, height)) @ Matrix.Scale(scale, 4)

    def shades():
        mesh = imported(*sw.export(scene, tmp_path / "box.glb", occlusion=True))["Floor"]
        order = np.argsort(np.linalg.norm(mesh.points, axis=1))
        return mesh.colors[order, 0], np.ptp(mesh.colors[:, 0].reshape(-1, 3), axis=1).max()

    outward, steepest = shades()
    assert outward[:500].mean() < 0.7 and outward[len(outward) // 2 :].min() > 0.96
    assert steepest < 0.4
    for frame in (1, 2):
        box.keyframe_insert("location", frame=frame)
        box.location.x += 1
    assert shades()[0].min() > 0.96


@pytest.mark.every_version
def test_the_users_colors_and_second_uv_map_are_kept(scene, tmp_path):
    cube = add_mesh("cube", "Cube")
    cube.data.uv_layers.new(name="Mine").uv.foreach_set("vector", np.full(48, 0.25))
    color = cube.data.color_attributes.new("Mine too", "FLOAT_COLOR", "POINT")
    color.data.foreach_set("color", np.tile((0.8, 0.2, 0.1, 1), 8))
    for name in ("Plain", "Painted"):
        cube.data.materials.append(material := bpy.data.materials.new(name))
    material.use_nodes, cube.data.polygons[0].material_index = True, 1
    tree = material.node_tree
    (node := tree.nodes.new("ShaderNodeVertexColor")).layer_name = "Mine too"
    tree.links.new(node.outputs[0], tree.nodes["Principled BSDF"].inputs[0])
    (path,) = sw.export(cube, tmp_path / "cube.glb", **BOTH)
    (mesh,) = imported(path).values()
    assert len(mesh.uv_maps) == 2 and np.allclose(mesh.uv_maps[1], 0.25)
    is_painted = mesh.normals[:, 0] < -0.9
    assert np.allclose(mesh.colors[is_painted], (0.8, 0.2, 0.1), atol=0.04)
    assert np.allclose(mesh.colors[~is_painted], 1, atol=0.04)
    assert "COLOR_1" not in Glb(path).json["meshes"][0]["primitives"][0]["attributes"]


def test_the_most_charts_fit_one_light_map():
    sizes = np.random.default_rng(0).uniform(0.01, 0.3, (packing.MAX_CHARTS, 2))
    sizes[:50] *= 300
    atlas = packing.packed(sizes, 0.2)
    assert (atlas.origins + atlas.spans).max() < atlas.side <= packing.MAX_SIDE


def test_refusals(scene, tmp_path, monkeypatch):
    town = small_town()
    for suffix, option in ((".obj", "occlusion"), (".stl", "lightmap_uvs")):
        with pytest.raises(sw.StonewrightError, match=f"Only glTF and FBX hold {option}"):
            sw.export(town, tmp_path / f"town{suffix}", **{option: True})
    monkeypatch.setattr(lightmaps, "MAX_CHARTS", 100)
    before = state_of_file()
    with pytest.raises(sw.StonewrightError, match=r'"Town" has more than 100 .* in tiles'):
        sw.export(town, tmp_path / "town.glb", lightmap_uvs=True)
    assert state_of_file() == before and not list(tmp_path.iterdir())
