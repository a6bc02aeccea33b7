"""What a level's ground, water and faces get, read back by trimesh and by Blender."""

import bpy
import numpy as np
import pytest
import stonewright as sw
import trimesh
from export_checks import Glb, errors_in, small_town, state_of_file
from mathutils.bvhtree import BVHTree
from stonewright.geometry.core.palette import linear, srgb
from stonewright.scene.common.chunks import Chunks

SIZE = 400.0


@pytest.fixture
def terrain(scene):
    terrain = sw.Terrain.create(size=SIZE, resolution=96, seed=1)
    terrain.change(water="LAKES")
    terrain.water_level = 15.0
    return terrain


def ground_of(path):
    """The ground's meshes, one for each material and tile, with Y up."""
    meshes = trimesh.load_scene(path, process=False).geometry
    return [mesh for name, mesh in meshes.items() if not ("Sides" in name or "Water" in name)]


def colors_from_above(meshes, places):
    """The linear base color under (n, 2) places, as glTF defines it."""
    colors = np.full((len(places), 3), np.nan)
    for mesh in meshes:
        tree = BVHTree.FromPolygons(mesh.vertices.tolist(), mesh.faces.tolist())
        hits = [tree.ray_cast((x, 1000, z), (0, -1, 0)) for x, z in places]
        rows = [row for row, hit in enumerate(hits) if hit[0]]
        if not rows:
            continue
        points, faces = np.array([hits[row][0] for row in rows]), [hits[row][2] for row in rows]
        weights = trimesh.triangles.points_to_barycentric(mesh.triangles[faces], points)[..., None]
        uvs = (mesh.visual.uv[mesh.faces[faces]] * weights).sum(axis=1) % 1
        image = mesh.visual.material.baseColorTexture
        colors[rows] = linear(trimesh.visual.uv_to_color(uvs, image)[:, :3] / 255)
        if (paint := mesh.visual.vertex_attributes.get("color")) is not None:
            paint = paint / (np.iinfo(paint.dtype).max if paint.dtype.kind == "u" else 1)
            colors[rows] *= (paint[mesh.faces[faces], :3] * weights).sum(axis=1)
    return colors


def pixels_per_meter(mesh):
    corners = mesh.visual.uv[mesh.faces] * mesh.visual.material.baseColorTexture.size
    pixels = trimesh.triangles.area(np.pad(corners, ((0, 0), (0, 0), (0, 1))))
    return np.sqrt(pixels.sum() / mesh.area)


@pytest.mark.parametrize(("tile_size", "colors"), [(200, "vertex"), (None, "palette")])
def test_the_ground_is_sharp_and_whole_and_has_the_colors_that_cycles_bakes(
    terrain, tmp_path, tile_size, colors
):
    (baked,) = ground_of(sw.export(terrain, tmp_path / "baked.glb")[0])
    before, path = state_of_file(), tmp_path / "level.glb"
    sw.export(terrain, path, engine="unity", tile_size=tile_size, colors=colors)
    assert state_of_file() == before
    assert not errors_in(path)
    meshes = ground_of(path)
    densities = {mesh.visual.material.name: pixels_per_meter(mesh) for mesh in meshes}
    densities.pop("Sand and Snow", None)  # plain colors
    assert densities.pop("Rock") > 20
    assert len(densities) == (1 if colors == "vertex" else 2)
    assert min(densities.values()) > (55 if colors == "vertex" else 25)

    parts = [trimesh.Trimesh(mesh.vertices, mesh.faces, process=False) for mesh in meshes]
    whole = trimesh.util.concatenate(parts)
    whole.merge_vertices()
    assert whole.area == pytest.approx(baked.area, rel=1e-3)
    edges, uses = np.unique(whole.edges_sorted, axis=0, return_counts=True)
    on_the_rim = np.abs(whole.vertices[edges[uses == 1]][..., ::2]).max(axis=2)
    assert np.allclose(on_the_rim, SIZE / 2, rtol=1e-6, atol=0)

    places = np.random.default_rng(0).uniform(-SIZE / 2, SIZE / 2, (600, 2))
    places = places[terrain.height_at(places * (1, -1)) > terrain.water_level]
    ours, theirs = (srgb(colors_from_above(each, places)) * 255 for each in (meshes, [baked]))
    assert np.abs((ours - theirs).mean(axis=0)).max() < 4
    is_turf = theirs[:, 1] > theirs[:, 2] + 40
    if colors == "vertex":  # Then the patches of turf lie where Blender's do.
        assert np.median(np.abs(ours - theirs)[is_turf].max(axis=1)) < 8


def test_a_layers_own_image_repeats_at_its_size(terrain, tmp_path):
    terrain.settings.grass_image = bpy.data.images.new("Lawn", 64, 64)
    meshes = ground_of(sw.export(terrain, tmp_path / "level.glb", engine="unity")[0])
    (grass,) = (mesh for mesh in meshes if mesh.visual.material.name == "Grass")
    assert pixels_per_meter(grass) == pytest.approx(64 / terrain.settings.tile_size, rel=0.1)


def test_a_ground_with_edited_nodes_is_baked(terrain, tmp_path):
    tree = Chunks(terrain.object).mesh("ground").materials[0].node_tree
    red = tree.nodes.new("ShaderNodeEmission")
    red.inputs[0].default_value = (1, 0, 0, 1)
    tree.links.new(red.outputs[0], tree.get_output_node("ALL").inputs[0])
    meshes = ground_of(sw.export(terrain, tmp_path / "level.glb", engine="unity")[0])
    assert colors_from_above(meshes, [(3, 4)])[0] == pytest.approx((1, 0, 0), abs=0.02)


def test_water_is_smooth_and_rippled_in_plain_gltf(scene, tmp_path):
    (path,) = sw.export(small_town(), tmp_path / "town.glb", engine="unity", water=True)
    (water,) = (each for each in Glb(path).json["materials"] if each["name"] == "Water")
    red, _, blue, _ = water["pbrMetallicRoughness"]["baseColorFactor"]
    assert blue > 3 * red
    assert water["pbrMetallicRoughness"]["roughnessFactor"] < 0.1
    mesh = trimesh.load_scene(path).geometry["Town Water"]
    normals = np.array(mesh.visual.material.normalTexture)[..., :3] / 127.5 - 1
    assert np.linalg.norm(normals, axis=2) == pytest.approx(1, abs=0.02)
    assert normals[..., 0].std() > 0.05
    assert np.ptp(mesh.visual.uv, axis=0).min() > 2


def test_backs_are_culled_and_no_sheet_vanishes(scene, tmp_path):
    town = small_town()
    town.fill([cell for cell in town.cells if cell[1] == 0][::2], kind="garden")
    house = sw.House.create(seed=3)
    house.generate(floors=3)
    house.object.location.x = 40
    things = [town, house, sw.add_tree("birch", location=(60, 0, 0)), sw.Boss.create_golem()]
    (path,) = sw.export(things, tmp_path / "level.glb", engine="unity")
    assert not any(each.get("doubleSided") for each in Glb(path).json["materials"])

    def rays_on_backs(path, thing):
        """Of rays from above at a thing's faces, the share that meets only a back."""
        meshes = trimesh.load_scene(path, process=False).geometry
        mesh = trimesh.util.concatenate(
            trimesh.Trimesh(each.vertices, each.faces, process=False)
            for name, each in meshes.items()
            if name.startswith(thing)
        )
        tree = BVHTree.FromPolygons(mesh.vertices.tolist(), mesh.faces.tolist())
        rng, backs = np.random.default_rng(0), []
        for target in mesh.triangles_center[rng.integers(len(mesh.faces), size=1500)]:
            way = rng.normal(size=3) * (1, 0, 1) - (0, 0.5, 0)
            place = tree.ray_cast(target - way * 100, way)[0]
            if place and place.y > 0.3:
                faces = tree.find_nearest_range(place, 0.001)
                backs.append(all(np.dot(normal, way) > 0 for _, normal, _, _ in faces))
        return np.mean(backs)

    (plain,) = sw.export([town, house], tmp_path / "plain.glb")
    for thing in ("Town", "House"):
        assert rays_on_backs(path, thing) < 0.003 < rays_on_backs(plain, thing), thing


def test_a_birch_has_black_marks_on_its_trunk(scene, tmp_path):
    path, *_ = sw.export(sw.add_tree("birch"), tmp_path / "level.glb", engine="godot")
    meshes = trimesh.load_scene(path, process=False).geometry.values()
    trunk = min(meshes, key=lambda mesh: mesh.bounds[0, 1]).visual
    grays = trimesh.visual.uv_to_color(trunk.uv % 1, trunk.material.baseColorTexture)[:, 0]
    assert 0.05 < np.mean(grays < 100) < 0.35 and np.median(grays) > 200


def test_an_artists_kit_and_materials_stay_two_sided(scene, tmp_path):
    town = small_town()
    sw.Kit.create(town)
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.data.materials.append(bpy.data.materials.new("Sail"))
    (path,) = sw.export([town, bpy.context.object], tmp_path / "level.glb", engine="unity")
    assert all(each["doubleSided"] for each in Glb(path).json["materials"])


@pytest.mark.filterwarnings("ignore::stonewright.StonewrightWarning")
def test_an_engines_fbx_has_linear_vertex_colors(scene, tmp_path):
    things = [small_town(), sw.add_tree(location=(30, 0, 0))]  # We write one, and Blender one.

    def colors(name, space, **options):
        sw.export(things, tmp_path / name, colors="vertex", **options)
        bpy.ops.import_scene.fbx(filepath=str(tmp_path / name), colors_type=space)
        meshes = [obj.data for obj in bpy.context.selected_objects if obj.type == "MESH"]
        means = [np.mean([c.color for c in m.color_attributes[0].data], axis=0) for m in meshes]
        return np.array(sorted(map(tuple, means)))

    plain = colors("plain.fbx", "SRGB")
    assert len(plain) == 2
    assert colors("level.fbx", "LINEAR", engine="unreal") == pytest.approx(plain, abs=0.02)


def test_windows_are_lit_at_night_and_cut_marble_has_veins(scene, tmp_path):
    town, look = small_town(), sw.apply_look(scene)
    bpy.ops.mesh.primitive_cube_add(location=(30, 0, 0))
    sw.carve_dent(block := bpy.context.object, (30, 0, 1), (0, 0, -1), 0.6)

    def materials():
        (path,) = sw.export([town, block], tmp_path / "level.glb", engine="unity")
        meshes = trimesh.load_scene(path, process=False).geometry.values()
        visuals = [mesh.visual for mesh in meshes if mesh.visual.kind == "texture"]
        return {each.material.name: each for each in visuals}

    assert "Lit Glass" not in materials()
    look.hour = 23
    found = materials()
    assert found["Lit Glass"].material.emissiveFactor[0] == pytest.approx(1)
    assert np.array(found["Marble"].material.baseColorTexture).std() > 5
    assert np.ptp(found["Marble"].uv, axis=0).min() > 0.1
