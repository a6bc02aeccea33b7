"""Long work that is stopped, or runs out of memory, leaves the file as it was."""

from contextlib import closing

import bpy
import numpy as np
import pytest
import stonewright as sw
import tifffile
from stonewright.geometry.core.jobs import Job
from stonewright.scene.carve import checks
from stonewright.scene.carve.api import slice_each
from stonewright.scene.common.fingerprints import fingerprint
from stonewright.scene.common.progress import run_steps
from towns import round_grid

KINDS = "objects", "meshes", "materials", "collections", "images", "node_groups", "sounds"


def contents(folder):
    editor = bpy.context.scene.sequence_editor
    return (
        {kind: sorted(getattr(bpy.data, kind).keys()) for kind in KINDS},
        {obj.name: fingerprint(obj) for obj in bpy.data.objects},
        editor.strips.keys() if editor else [],
        sorted(folder.iterdir()),
    )


def stop_each(calls, folder, state, shares=(0, 0.5)):
    before = contents(folder), state()
    for name, call in calls.items():
        for share in shares:
            with closing(Job(call)) as job:
                while not job.advance(0) and job.share < share:
                    pass
                assert not job.is_done, f"{name} cannot be stopped"
            assert (contents(folder), state()) == before, f"{name} has left a change"


def test_a_towns_work_can_be_stopped(scene, tmp_path):
    town = sw.Town.create(round_grid(14.0))
    town.generate(height=2)
    drawing = tmp_path / "land.svg"
    drawing.write_text('<svg xmlns="http://www.w3.org/2000/svg"><circle r="9"/></svg>')
    calls = {
        "add_town": lambda: sw.add_town(drawing, size=24, generate=True),
        "generate": lambda: town.generate(seed=5),
        "a new seed": lambda: setattr(town.settings, "seed", 7),
        "refresh": town.refresh,
        "to_mesh": town.to_mesh,
        "bake_timelapse": town.bake_timelapse,
        "make_ruin": lambda: sw.make_ruin(town),
        "export": lambda: sw.export([town], tmp_path / "town.glb"),
        "a Godot project": lambda: sw.export_godot_project(town, tmp_path / "new/game"),
    }
    stop_each(calls, tmp_path, lambda: (dict(town.cells), town.settings.seed))
    stop_each({"to_objects": town.to_objects}, tmp_path, dict, shares=(0, 0.7))


def test_a_terrains_work_can_be_stopped(scene, tmp_path):
    terrain = sw.Terrain.create(resolution=32, roadside=False)
    terrain.set_road()
    terrain.ride(speed=50, dog=True)
    survey = tmp_path / "land.asc"
    survey.write_text("ncols 2\nnrows 3\ncellsize 1\n1 2\n3 4\n5 6\n")
    calls = {
        "add_terrain": lambda: sw.add_terrain(resolution=32),
        "change": lambda: terrain.change(heightmap=survey),
        "a new height": lambda: setattr(terrain.settings, "height", 9),
        "remove_road": terrain.remove_road,
        "plant_trees": lambda: terrain.plant_trees(9, species="pine"),
        "add_tree": sw.add_tree,
        "ride": lambda: terrain.ride(speed=40, dog=True),
    }
    stop_each(calls, tmp_path, lambda: (terrain.height, terrain.road.tolist(), scene.frame_end))


def test_reading_a_heightmap_can_be_stopped(scene, tmp_path):
    terrain = sw.Terrain.create(resolution=8)
    heights = np.random.default_rng(0).random((40, 40), np.float32)
    heights[10:20, 10:20] = np.nan
    tifffile.imwrite(survey := tmp_path / "land.tif", heights)
    calls = {
        "an array": lambda: terrain.change(heightmap=heights),
        "a TIFF": lambda: terrain.change(heightmap=survey),
    }
    stop_each(calls, tmp_path, lambda: terrain.reading, shares=(0.26, 0.35, 0.45))


def test_baking_the_clouds_can_be_stopped(scene, tmp_path):
    calls = {"apply_look": lambda: sw.apply_look(scene, clouds=0.07)}
    stop_each(calls, tmp_path, lambda: (scene.world, scene.view_settings.view_transform))


def test_a_cut_can_be_stopped(scene, tmp_path):
    bpy.ops.mesh.primitive_cube_add(location=(1, 1, 1))
    brush = bpy.context.object
    bpy.ops.mesh.primitive_cube_add()
    block, top, down = bpy.context.object, (0, 0, 1), (0, 0, -1)
    options = {"in_two": False, "gap": 0, "interior": None}
    calls = {
        "slice_plane": lambda: sw.slice_plane(block, (0, 0, 0.5), down),
        "two slices": lambda: run_steps(slice_each([block, brush], (0, 0, 0.5), down, **options)),
        "carve_brush": lambda: sw.carve_brush(block, brush, chips=True),
        "carve_dent": lambda: sw.carve_dent(block, top, down, 0.5),
        "carve_wedge": lambda: sw.carve_wedge(block, top, down, (1, 0, 0), 0.5),
        "fracture": lambda: sw.fracture(block, 3),
    }
    stop_each(calls, tmp_path, lambda: len(block.data.polygons), shares=(0, 0.5, 0.95))
    job = Job(calls["carve_brush"])
    while not job.advance(0):
        pass
    assert job.result.removed_volume == pytest.approx(1) and len(scene.objects) == 3


def test_a_mesh_too_large_to_carve_is_refused(scene, monkeypatch):
    monkeypatch.setattr(checks, "MAX_TRIANGLES", 11)
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(sw.StonewrightError, match="has 12 triangles, and carving takes up to 11"):
        sw.slice_plane(bpy.context.object, (0, 0, 0), (0, 0, 1))


def test_too_little_memory_is_a_refusal(scene, tmp_path):
    vast = np.broadcast_to([1.0, 2.0], (2**55, 2))
    terrain = sw.Terrain.create(resolution=8)
    before = contents(tmp_path)
    for call in (sw.make_grid, terrain.height_at):
        with pytest.raises(sw.StonewrightError, match=f"not enough memory for .*{call.__name__}"):
            call(vast)
    with pytest.raises(sw.StonewrightError, match="more than 100,000 points"):
        terrain.set_road(vast)
    assert contents(tmp_path) == before
