"""`python -m stonewright`, run as a user runs it. tests/release/ runs the demo."""

import inspect
import os
import re
import subprocess
import sys
from argparse import ArgumentParser

import bpy
import numpy as np
import pytest
import stonewright as sw
import trimesh
from export_checks import Glb
from PIL import Image
from stonewright.cli.export_flags import add_export_flags, export_keywords
from stonewright.scene.export.options import options_for

SMALL_DRAFT = 80, 50
RUN = f"""
import runpy
from stonewright.demos import rendering
rendering.DRAFT = {SMALL_DRAFT}, 1
runpy.run_module("stonewright", run_name="__main__")
"""


def run(folder, words):
    command = [sys.executable, "-c", RUN, *words.split()]
    # Blender has added OCIO to the real environment, and would announce it as it starts.
    done = subprocess.run(command, cwd=folder, env=os.environ, capture_output=True, text=True)
    ours = r"\[ *[\d.]+ s\] (Building|Opening|Exporting|Rendering|Wrote) .*"
    assert all(re.fullmatch(ours, line) for line in done.stdout.splitlines()), done.stdout
    return done.returncode, done.stderr


@pytest.fixture
def two_scenes(scene, tmp_path):
    """A file that is saved in Edit Mode, with a cube, and a cone in its scene "Cave"."""
    bpy.ops.mesh.primitive_cone_add(location=(5, 0, 0))
    cone = bpy.context.object
    bpy.data.scenes.new("Cave").collection.objects.link(cone)
    scene.collection.objects.unlink(cone)
    bpy.ops.mesh.primitive_cube_add(enter_editmode=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "two.blend"))


def test_make_writes_each_format_for_each_seed_with_the_options_that_it_takes(scene, tmp_path):
    options = "--size 60 --layout harbor --palette fjord --hour 9 --draft --no-details --markers"
    options += " --engine unity --collision --print-size 100"
    words = f"make town --seed 3-4 --out new/folder --write png stl glb godot blend {options}"
    assert run(tmp_path, words) == (0, "")
    folder, cells = tmp_path / "new/folder", []
    endings = "", ".blend", ".glb", ".stl", ".png"
    names = {f"town-{seed}{end}" for seed in (3, 4) for end in endings}
    assert {file.name for file in folder.iterdir()} == names
    assert (folder / "town-4/project.godot").is_file()
    assert {"Spawn", "Town Collision"} < Glb(folder / "town-4.glb").nodes.keys()
    assert any(name.endswith("-colonly") for name in Glb(folder / "town-4/level/level.glb").nodes)
    assert trimesh.load(folder / "town-4.stl").extents.max() == pytest.approx(100)
    with Image.open(folder / "town-3.png") as picture:
        assert picture.size == SMALL_DRAFT and np.asarray(picture.convert("L")).std() > 10
    for seed in (3, 4):
        bpy.ops.wm.open_mainfile(filepath=str(folder / f"town-{seed}.blend"))
        town = sw.Town(bpy.data.objects["Town"])
        assert town.settings.palette.preset == "FJORD" and sw.Look(bpy.context.scene).hour == 9
        cells.append(dict(town.cells))
    assert cells[0] != cells[1]


@pytest.mark.parametrize(
    ("suffix", "given", "taken"),
    [
        (".fbx", {"engine": "godot", "instances": True, "markers": True}, {"markers"}),
        (".fbx", {"engine": "unity", "instances": True, "base": True}, {"engine", "instances"}),
        (".obj", {"colors": "vertex", "occlusion": True, "tile_size": 9}, {"tile_size"}),
        (".obj", {"colors": "palette", "engine": "unreal"}, {"colors"}),
        (".stl", {"boss_parts": True, "center": True, "size": 9}, {"center", "size"}),
    ],
)
def test_a_format_is_given_only_what_it_can_export(scene, tmp_path, suffix, given, taken):
    bpy.ops.mesh.primitive_cube_add()
    options = options_for(suffix, given)
    assert options == {name: given[name] for name in taken}
    assert sw.export(scene, tmp_path / f"cube{suffix}", **options)[0].is_file()


def test_export_takes_a_scene_of_a_file(two_scenes, tmp_path):
    saved = (tmp_path / "two.blend").read_bytes()
    assert run(tmp_path, "export two.blend --out a/b/cube.stl --print-size 50") == (0, "")
    cube = trimesh.load(tmp_path / "a/b/cube.stl")
    assert len(cube.faces) == 12 and np.allclose(cube.extents, 50)
    assert run(tmp_path, "export two.blend --scene Cave --godot-project --out game") == (0, "")
    nodes = Glb(tmp_path / "game/level/level.glb").nodes
    assert nodes["Cone"]["translation"] == [5, 0, 0] and "Cube" not in nodes
    assert (tmp_path / "two.blend").read_bytes() == saved


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("export notes.txt --out new/a.glb", "could not open"),
        ("export two.blend --out new/a.glb --scene Attic", 'no scene "Attic".*"Cave"'),
        ("export two.blend --out new/a.doc", "unknown extension"),
        ("make world --out new --size nan", "size is nan"),
        ("make town --out new --collision", "needs an export"),
        ("make town --out new --write blend godot --engine unity", "--engine needs .*fbx"),
        ("make town --out new --write blend glb --tile-size 1", "tile_size is 1"),
    ],
)
def test_a_refusal_is_one_plain_line_and_leaves_nothing(two_scenes, tmp_path, words, cause):
    (tmp_path / "notes.txt").write_text("Buy milk.")
    status, errors = run(tmp_path, words)
    assert status == 1 and re.fullmatch(f"Error: .*{cause}.*\n", errors), errors
    assert not (tmp_path / "new").exists()


def test_every_option_of_export_has_a_flag_with_help():
    parser = ArgumentParser(add_help=False)
    add_export_flags(parser)
    names = set(inspect.signature(sw.export).parameters) - {"objects", "path", "progress"}
    assert {action.dest.removeprefix("export_") for action in parser._actions} == names
    assert all(action.help for action in parser._actions)
    given = parser.parse_args(["--no-animation", "--tile-size", "32", "--engine", "unity"])
    assert export_keywords(given) == {"animation": False, "tile_size": 32.0, "engine": "unity"}
