"""The files of an exported Godot project. tests/godot/ plays one."""

import re

import bpy
import pytest
import stonewright as sw
from export_checks import Glb, state_of_file


@pytest.fixture
def cube(scene):
    bpy.ops.mesh.primitive_cube_add()
    return bpy.context.object


def contents(folder):
    return {file: file.is_file() and file.read_bytes() for file in folder.rglob("*")}


def test_a_project_holds_all_that_it_refers_to(cube, tmp_path):
    before, folder = state_of_file(), tmp_path / "new" / "harbor"
    files = sw.export_godot_project(cube, folder)
    assert files[0] == folder / "project.godot" and 'name="harbor"' in files[0].read_text()
    assert set(files) == {file for file in folder.rglob("[!.]*") if file.is_file()}
    texts = "".join(file.read_text("utf-8") for file in files if file.suffix in (".godot", ".tscn"))
    used = {folder / name for name in re.findall(r'"res://(.+?)"', texts)}
    assert folder / "level/level.glb" in used <= set(files)
    assert state_of_file() == before


def test_exporting_again_updates_the_level_and_keeps_the_users_work(cube, scene, tmp_path):
    sw.export_godot_project(cube, tmp_path)
    sky = tmp_path / "level/sky.tscn"
    noon = sky.read_bytes()
    sky.write_bytes(noon.replace(b"\n", b"\r\n"))  # as git may, which is no edit
    edited = ["project.godot", "main.tscn", "walker.gd", "level/level.glb.import"]
    edited = [tmp_path / name for name in (*edited, "enemy.gd", "level/props.tscn")]
    for file in edited:
        with file.open("a") as text:
            text.write("\n; mine")
    mine = [file.read_bytes() for file in edited]
    (tmp_path / "main.gd").unlink()
    cube.name = "Crate"
    sw.apply_look(scene, hour=18, clouds=0)
    sw.export_godot_project(scene, tmp_path)
    assert [file.read_bytes() for file in edited] == mine and (tmp_path / "main.gd").is_file()
    assert "Crate" in Glb(tmp_path / "level/level.glb").nodes
    assert sky.read_bytes().replace(b"\r", b"") != noon


@pytest.mark.parametrize("name", ["sky.tscn", "stonewright_import.gd"])
def test_an_edited_file_of_the_level_is_kept_until_it_is_deleted(cube, tmp_path, name):
    sw.export_godot_project(cube, tmp_path)
    file = tmp_path / "level" / name
    ours = file.read_bytes()
    file.write_bytes(ours + b"\n\n")
    for _ in range(2):
        with pytest.warns(sw.StonewrightWarning, match=f"{name}. was edited"):
            assert file not in sw.export_godot_project(cube, tmp_path)
        assert file.read_bytes() == ours + b"\n\n"
    file.unlink()
    assert file in sw.export_godot_project(cube, tmp_path) and file.read_bytes() == ours


def test_a_refusal_changes_no_file(cube, tmp_path):
    sw.export_godot_project(cube, tmp_path / "ours")
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs/project.godot").write_text("config_version=5\n")
    before = contents(tmp_path)
    for objects, folder, options, cause in [
        (cube, tmp_path / "theirs", {}, "another Godot project"),
        (cube, tmp_path / "theirs/project.godot", {}, "cannot be created"),
        (cube, "", {}, "no folder"),
        (cube, None, {}, "The path is None"),
        ([], tmp_path / "new/game", {}, "nothing to export"),
        (cube, tmp_path / "ours", {"tile_size": 0}, "tile_size"),
        (cube, tmp_path / "ours", {"engine": "unity"}, "no other engine"),
    ]:
        with pytest.raises(sw.StonewrightError, match=cause):
            sw.export_godot_project(objects, folder, **options)
        assert contents(tmp_path) == before


def test_the_button_updates_the_project_whose_folder_is_open(cube, scene, tmp_path):
    for path in (tmp_path / "game", tmp_path / "game/game"):
        assert bpy.ops.stonewright.export_godot_project(filepath=str(path)) == {"FINISHED"}
    assert list(tmp_path.rglob("project.godot")) == [tmp_path / "game/project.godot"]
    assert scene.stonewright_export.project_path == str(tmp_path / "game")


def test_the_button_heeds_the_panel_but_always_writes_a_level(cube, scene, tmp_path):
    cube.location.x = 9
    scene.stonewright_export.center, scene.stonewright_export.engine = True, "unity"
    bpy.ops.stonewright.export_godot_project(filepath=str(tmp_path))
    nodes = Glb(tmp_path / "level/level.glb").nodes
    assert "translation" not in nodes["Cube"] and "Spawn" in nodes
    assert any(name.endswith("-colonly") for name in nodes)
