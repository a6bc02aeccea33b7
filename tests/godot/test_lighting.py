"""Godot shows occlusion, and has all that it needs to bake a light map."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from export_checks import Glb
from godot.engine import COMPATIBILITY, Project
from PIL import Image
from towns import round_grid

pytestmark = pytest.mark.godot

APART = 256  # meters from the lit level to the plain one, so that one run pictures both


def test_occlusion_shows_and_light_map_uvs_arrive(scene, tmp_path):
    house = sw.House.create()
    house.fill([(0, 0, 0), (1, 0, 0), (0, 1, 0)])
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=40, y_subdivisions=40, size=40)
    bpy.context.object.data.materials.append(bpy.data.materials.new("Floor"))
    town = sw.Town.create(round_grid(6.0))
    town.fill((town.grid.nearest((2, 2)), layer) for layer in range(5))
    town.object.location.y = -200
    sw.export(scene, tmp_path / "plain.glb", engine="godot")
    options = {"occlusion": True, "lightmap_uvs": True, "tile_size": 100}
    path, *_ = sw.export(scene, tmp_path / "lit.glb", engine="godot", **options)
    (tmp_path / "light.tscn").write_text(
        '[gd_scene format=3]\n[ext_resource type="PackedScene" path="res://plain.glb" id="2"]\n'
        '[sub_resource type="Environment" id="1"]\n'
        "ambient_light_source = 2\nambient_light_color = Color(1, 1, 1, 1)\n"
        '[node name="Light" type="WorldEnvironment"]\nenvironment = SubResource("1")\n'
        '[node name="Plain" parent="." instance=ExtResource("2")]\n'
        f"position = Vector3({APART}, 0, 0)\n"
    )
    project = Project(tmp_path)
    project.import_files()
    meshes = {name: node["extras"] for name, node in Glb(path).nodes.items() if "mesh" in node}
    assert {"House", "Grid"} < meshes.keys() and any("Far" in name for name in meshes)
    found = project.run("lighting.gd", "res://lit.glb")
    assert {name: found[name] for name in meshes} == {
        name: {"has_uv2": True, "side": extras["lightmap_size"], "is_static": "Far" not in name}
        for name, extras in meshes.items()
    }

    views = [
        {"eye": (x + 14, 16, 14), "target": (x + 1, 1, 1), "lens": 50, "path": f"{x}.png"}
        for x in (0, APART)
    ]
    question = {"size": (128, 96), "scenes": ["res://lit.glb", "res://light.tscn"], "views": views}
    project.run("pictures.gd", question, renderer=COMPATIBILITY)
    lit, plain = (np.array(Image.open(tmp_path / v["path"]).convert("L")).clip(1) for v in views)
    darkest, median, lightest = np.percentile(lit / plain, (2, 50, 99))
    assert 0.5 < darkest < 0.85 and 0.97 < median <= lightest < 1.03
