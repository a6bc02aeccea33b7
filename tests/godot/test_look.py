"""Godot's pictures of a level, in both renderers, beside those that Cycles makes."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from export_checks import small_town
from godot.engine import COMPATIBILITY, FORWARD_PLUS, Project
from look_checks import add_camera, render
from mathutils import Vector
from PIL import Image
from stonewright.scene.common.compat import node_tree_of
from stonewright.scene.export.godot.sky import sky_scene

pytestmark = pytest.mark.godot

SCENES = ["res://level.glb", "res://sky.tscn"]
SIZE, LENS = (72, 48), 40
# Of 255, in any channel of a thing's mean color. docs/export-look.md gives both.
FROM_BLENDER, BETWEEN_RENDERERS = 15, 8
# What each view looks at, and from how far.
VIEWS = {
    "town": ((0, 0, 3), 30),
    "mirrored town": ((100, 0, 3), 30),
    "house": ((200, 0, 6), 22),
    "trees": ((300, 0, 5), 20),
    "boss": ((400, 0, 2.5), 9),
    "mirrored, two-sided": ((500, 0, 0), 5),
    "ground": ((0, 900, 10), 110),
    "water": ((660, 0, 0), 20),
}


def build(scene):
    for x, scale in ((0, 1), (100, -1)):
        town = small_town()
        town.settings.water, town.object.location.x, town.object.scale.x = "NONE", x, scale
    house = sw.House.create(seed=3)
    house.generate(floors=3)
    house.object.location.x = 200
    for x, species in enumerate(("oak", "pine", "maple")):
        sw.add_tree(species, location=(294 + 6 * x, 0, 0))
    sw.Boss.create_golem(location=(400, 0, 0))
    bpy.ops.mesh.primitive_cube_add(location=(500, 0, 0))
    bpy.context.object.scale.x = -1
    cube, material = bpy.context.object.data, bpy.data.materials.new("Painted")
    cube.color_attributes.new("Mine", "BYTE_COLOR", "CORNER").data.foreach_set(
        "color", [0.5, 0.2, 0.1, 1] * 24
    )
    tree = node_tree_of(material)
    paint = tree.nodes.new("ShaderNodeVertexColor")
    paint.layer_name = "Mine"
    tree.links.new(paint.outputs[0], tree.nodes["Principled BSDF"].inputs[0])
    cube.materials.append(material)
    sw.Terrain.create(size=160, height=25, resolution=48, seed=1).object.location.y = 900
    lake = sw.Terrain.create(np.zeros((8, 8)), size=100, resolution=16, water="LAKES")
    lake.water_level, lake.object.location = 5, (660, 0, -5)
    look = sw.apply_look(scene, outlines="off")
    look.settings.haze_amount = 0
    scene.render.use_compositing = False


def covered(scene):
    """Which pixels of the camera's picture show a thing."""
    depsgraph, matrix = bpy.context.evaluated_depsgraph_get(), scene.camera.matrix_world
    (width, height), hits = SIZE, np.zeros(SIZE[::-1], bool)
    for row, column in np.ndindex(hits.shape):
        way = Vector((column + 0.5 - width / 2, height / 2 - row - 0.5, -LENS * width / 36))
        way = (matrix.to_3x3() @ way).normalized()
        hits[row, column] = scene.ray_cast(depsgraph, matrix.translation, way, distance=250)[0]
    shifts = ((0, 1), (0, -1), (1, 0), (-1, 0))
    return np.all([np.roll(hits, shift, (0, 1)) for shift in shifts], axis=0)


def test_both_renderers_show_blenders_colors(scene, tmp_path):
    build(scene)
    project = Project(tmp_path)
    sw.export(scene, tmp_path / "level.glb", engine="godot", animation=False)
    (tmp_path / "sky.tscn").write_text(sky_scene(scene))
    project.import_files()

    views, masks, means = [], {}, {}
    camera, scene.render.use_persistent_data = add_camera(scene, lens=LENS), True
    for name, (target, distance) in VIEWS.items():
        back = Vector((0.35, -0.8, 0.5)).normalized()
        camera.location = Vector(target) + back * distance
        camera.rotation_euler = back.to_track_quat("Z", "Y").to_euler()
        masks[name], picture = covered(scene), render(scene, SIZE, samples=8) * 255
        assert masks[name].sum() > 150, name
        means[name] = [picture[masks[name]].mean(axis=0)]
        views.append({"eye": camera.location[:], "target": target, "lens": LENS})

    for renderer in (COMPATIBILITY, FORWARD_PLUS):
        paths = {name: str(tmp_path / f"{name} {renderer[1]}.png") for name in VIEWS}
        asked = [view | {"path": path} for view, path in zip(views, paths.values(), strict=True)]
        project.run(
            "pictures.gd", {"size": SIZE, "scenes": SCENES, "views": asked}, renderer=renderer
        )
        for name, path in paths.items():
            means[name].append(np.array(Image.open(path))[masks[name], :3].mean(axis=0))

    for name, (blender, compatibility, forward) in means.items():
        assert compatibility == pytest.approx(blender, abs=FROM_BLENDER), name
        assert forward == pytest.approx(blender, abs=FROM_BLENDER), name
        assert compatibility == pytest.approx(forward, abs=BETWEEN_RENDERERS), name
