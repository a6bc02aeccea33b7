"""Strokes that paint layers and trees, and strokes while they are drawn."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from stonewright.geometry.terrain.splat import LAYERS
from stonewright.geometry.terrain.strokes import LandBrush, LandStroke
from stonewright.scene.common.meshes import read_attribute
from stonewright.scene.common.progress import run_steps
from stonewright.scene.terrain.previews import preview_of
from stonewright.scene.terrain.sculpting import add_stroke
from terrain_checks import distances_to_road, part

COLORS = {"sand": (1, 1, 0), "grass": (0, 1, 0), "heath": (0, 0, 1), "snow": (1, 0, 0)}


def meadow(**settings):
    return sw.Terrain.create(np.zeros((2, 2)), **{"size": 200, "resolution": 50} | settings)


def test_each_layer_is_painted_with_no_other_round_it_and_erased(scene):
    terrain = meadow()
    bare = terrain.splat_weights()
    radii = np.hypot(*np.meshgrid(terrain.ground.xs, terrain.ground.ys))
    for layer in LAYERS:
        terrain.paint_layer([(0, 0)], radius=40, layer=layer)
        weights = terrain.splat_weights()
        assert sum(weights.values()) == pytest.approx(1, abs=1e-5)
        assert (weights[layer][radii < 30] == 1).all() and (weights["grass"][radii > 38] == 1).all()
        assert not any(weights[other].any() for other in set(LAYERS) - {layer, "grass"})
        terrain.erase_paint([(0, 0)], radius=70)
    assert all((bare[name] == shares).all() for name, shares in terrain.splat_weights().items())
    with pytest.raises(sw.StonewrightError, match="sand, grass, heath, rock, snow"):
        terrain.paint_layer([(0, 0)], radius=40, layer="lava")
    terrain.clear_strokes("paint")
    assert len(bpy.data.materials) == len(part(terrain, "ground").data.uv_layers) == 1


def exported_colors(path, places):
    """The colors that a glTF file's ground has under some places, as Cycles renders them."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    return rendered_colors(path.with_suffix(".png"), places)


def rendered_colors(path, places):
    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    sun = bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN"))
    for obj in (scene.camera, sun):
        scene.collection.objects.link(obj)
    scene.camera.location.z, sun.data.energy, sun.data.specular_factor = 50, 3, 0
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 200
    scene.render.engine, scene.render.filepath = "CYCLES", str(path)
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    scene.render.resolution_x = scene.render.resolution_y = 100
    scene.view_settings.view_transform = "Standard"
    bpy.ops.render.render(write_still=True)
    pixels = np.reshape(bpy.data.images.load(str(path)).pixels[:], (100, 100, 4))
    columns, rows = (np.array(places) // 2 + 50).T
    return pixels[rows, columns, :3]


@pytest.mark.parametrize("how", ["render", None, "godot"])
def test_paint_shows_in_renders_and_exports(scene, tmp_path, how):
    terrain = meadow(resolution=32, **{f"{name}_color": each for name, each in COLORS.items()})
    terrain.paint_layer([(-50, 0)], radius=35, layer="snow")
    terrain.paint_layer([(50, 0)], radius=35, layer="heath")
    places = [(50, 0), *((-50, y) for y in range(0, 60, 2))]
    if how == "render":
        colors = rendered_colors(tmp_path / "paint.png", places)
    else:
        sw.export(terrain, tmp_path / "paint.glb", engine=how)
        colors = exported_colors(tmp_path / "paint.glb", places)
    assert colors[[0, 1, -1]].argmax(axis=1).tolist() == [2, 0, 1]
    assert colors[1:].argmax(axis=1).max() == 1  # no heath between the snow and the grass


def test_trees_are_planted_without_a_forest_and_keep_off_roads_and_rivers(scene):
    terrain, line = meadow(roadside=False), [(-60, 0), (60, 0)]
    terrain.settings.species = {"PINE"}
    terrain.paint_trees(line, radius=20)
    trees = terrain.trees
    assert len(trees) > 150 and (np.abs(trees[:, :2]) < (80, 20)).all()
    terrain.paint_trees(line, radius=20, density=0.5)
    assert (terrain.trees == trees).all()
    terrain.add_road([(0, -90), (0, 90)])
    terrain.add_river([(40, -90), (40, 90)], width=8)
    assert distances_to_road(terrain, terrain.trees).min() > 3
    assert np.abs(terrain.trees[:, 0] - 40).min() > 4 and terrain.tree_count > 100
    terrain.clear_strokes("trees")
    assert terrain.tree_count == 0


def test_erased_trees_stay_away_and_the_others_stay(scene):
    terrain = meadow()
    terrain.plant_trees(300, species="pine")
    trees = terrain.trees
    terrain.erase_trees([(0, 0)], radius=50)
    assert np.array_equal(terrain.trees, trees[np.hypot(*trees[:, :2].T) >= 50])
    terrain.plant_trees(300, species="pine", seed=1)
    terrain.paint_trees([(0, 0)], radius=20)
    radii = np.hypot(*terrain.trees[:, :2].T)
    assert (radii < 20).sum() > 30 and not ((radii > 20) & (radii < 50)).any()
    terrain.remove_trees()
    assert terrain.tree_count == 0


def shown(terrain, keys=("ground", "sides", "forest")):
    meshes = [part(terrain, key).data for key in keys]
    return [
        read_attribute(mesh, name) for mesh in meshes for name in sorted(mesh.attributes.keys())
    ]


def assert_alike(first, second):
    for one, other in zip(first, second, strict=True):
        assert np.allclose(one, other, atol=1e-4)


def test_what_a_drag_shows_is_what_its_stroke_leaves(scene):
    terrain = sw.Terrain.create(size=200, height=30, resolution=40)
    terrain.plant_trees(20, species="pine")
    points = np.array([(-20, 0, 0.4), (0, 15, 1), (30, 10, 0.7), (10, -5, 1), (110, 0, 1)])
    for brush in (LandBrush.PAINT, *LandBrush):
        amount = 4 if brush is LandBrush.PAINT else 20 if brush < LandBrush.SMOOTH else 1
        start, before = LandStroke(brush, 25, amount, points[:1] - (brush, 0, 0)), shown(terrain)
        # Trees follow the ground only when the stroke ends.
        keys = ("forest",) if brush.kind == "trees" else ("ground", "sides")
        for is_kept in (False, True):
            preview = preview_of(terrain, start)
            for point in points[1:]:
                preview.extend(point)
            during = shown(terrain, keys)
            if is_kept:
                run_steps(add_stroke(terrain, preview.stroke))
                assert_alike(shown(terrain, keys), during)
            else:
                preview.roll_back()
                assert_alike(shown(terrain), before)
