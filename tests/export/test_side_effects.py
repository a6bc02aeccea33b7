"""Refusals are clear, and neither the scene nor an old file is ever harmed."""

import os
import signal
import sys

import bpy
import pytest
import stonewright as sw
from export_checks import Glb, small_town, state_of_file
from stonewright.scene.export import FORMATS


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_scene_and_the_selection_stay(scene, tmp_path, suffix):
    town = small_town()
    bpy.ops.mesh.primitive_cube_add()
    bpy.data.materials.new("Bricks")
    town.object.hide_set(True)
    before = state_of_file()
    files = sw.export([town, bpy.context.object], str(tmp_path / f"Café 1{suffix.upper()}"))
    assert state_of_file() == before
    assert files[0].name == f"Café 1{suffix.upper()}"
    assert sorted(files) == sorted(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("town.dae", {}, "unknown extension .dae"),
        ("town", {}, "no extension"),
        ("missing/town.glb", {}, "no folder"),
        ("file/town.glb", {}, "no folder"),
        ("folder.glb", {}, "is a folder"),
        ("n" * 300 + ".glb", {}, "cannot be written"),
        ("town.glb", {"colors": "red"}, '"vertex" or "palette"'),
        ("town.obj", {"colors": "vertex"}, "OBJ cannot"),
        ("town.fbx", {"instances": True}, "Only glTF"),
        ("town.stl", {"size": float("nan")}, "size"),
    ],
)
def test_bad_paths_and_options(scene, tmp_path, name, options, message):
    (tmp_path / "file").touch()
    (tmp_path / "folder.glb").mkdir()
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(sw.StonewrightError, match=message):
        sw.export(bpy.context.object, tmp_path / name, **options)
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("suffix", [".glb", ".stl"])
def test_nothing_to_export(scene, tmp_path, suffix):
    bpy.ops.object.light_add()
    for objects in ([], bpy.context.object, sw.Town.create(small_town().grid), sw.House.create()):
        before = state_of_file()
        with pytest.raises(sw.StonewrightError, match="nothing to export"):
            sw.export(objects, tmp_path / f"town{suffix}")
        assert state_of_file() == before
    for objects in (None, "Town", [3]):
        with pytest.raises(sw.StonewrightError, match="cannot be exported"):
            sw.export(objects, tmp_path / f"town{suffix}")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files as Unix does")
@pytest.mark.parametrize("suffix", FORMATS)
def test_a_write_that_stops_halfway_leaves_the_old_file(
    scene, tmp_path, suffix, capfd, monkeypatch
):
    import resource

    # An exporter's first import would leave its bytecode cut short too, for every later Python.
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    town, path = small_town(), tmp_path / f"town{suffix}"
    path.write_text("old")
    before, limits = state_of_file(), resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        with pytest.raises(sw.StonewrightError, match="writ"):
            sw.export(town, path, **({"colors": "palette"} if suffix != ".stl" else {}))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
    assert state_of_file() == before


@pytest.mark.skipif(not hasattr(os, "seteuid"), reason="uses Unix permissions")
def test_a_folder_that_cannot_be_written(scene, tmp_path):
    town, user = small_town(), os.geteuid()
    tmp_path.chmod(0o555)
    os.seteuid(user or 65534)  # Permissions do not bind root.
    try:
        with pytest.raises(sw.StonewrightError, match=r"cannot be written.*Permission denied"):
            sw.export(town, tmp_path / "town.glb")
    finally:
        os.seteuid(user)
        tmp_path.chmod(0o755)


def test_the_button_follows_the_panel(scene, tmp_path):
    assert not bpy.ops.stonewright.export.poll()
    town, settings = small_town(), scene.stonewright_export
    bpy.ops.mesh.primitive_cube_add()
    path = tmp_path / "all.glb"
    bpy.ops.stonewright.export(filepath=str(path))
    assert set(Glb(path).nodes) == {"Town", "Cube"}
    bpy.context.object.select_set(False)
    bpy.context.view_layer.objects.active = town.object
    settings.scope, settings.water = "SELECTED", True
    bpy.ops.stonewright.export(filepath=str(path))
    assert set(Glb(path).nodes) == {"Town", "Town Water"}
    settings.instances, settings.colors = True, "vertex"
    assert bpy.ops.stonewright.export(filepath=str(tmp_path / "all.obj")) == {"FINISHED"}
