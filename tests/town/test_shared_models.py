"""A town stores its props and trim as points, and Geometry Nodes show a shared model on each."""

import subprocess
import sys

import bpy
import numpy as np
import pytest
import stonewright as sw
from kit_checks import add_block, small_town
from releases import PROMISES
from stonewright.scene.common.chunks import Chunks
from stonewright.scene.town import api
from towns import (
    are_same_faces,
    chunk_objects,
    column_cells,
    faces_of,
    plants_of,
    round_grid,
    shown,
    shown_meshes,
)


@pytest.fixture
def town(scene):
    town = small_town()
    town.settings.water = "NONE"
    return town


def click(town):
    town.add((town.grid.nearest((0, 0)), 1), 4)


def mark(town):
    for chunk in chunk_objects(town):
        chunk.data.attributes.new("untouched", "BOOLEAN", "POINT")


def marks(town):
    return ["untouched" in chunk.data.attributes for chunk in chunk_objects(town)]


def wobble(town):
    town.settings.wobble = 1


def footing(town):
    town.settings.foundation.footing = 2
    town.refresh()


def artists_window(town):
    kit = sw.Kit.create(town)
    add_block(kit.props["window"][0], bpy.data.materials.new("Copper"), at=(0, 0, 0))
    kit.apply()


@pytest.mark.parametrize("changes", [(), (footing,), (artists_window, wobble)])
def test_the_nodes_show_the_faces_and_colors_that_python_builds(town, changes):
    before = shown(town)
    for change in changes:
        change(town)
    assert np.array_equal(shown(town), before) == (not changes)
    assert are_same_faces(faces_of(town.to_mesh().data), shown(town))


def test_most_faces_are_not_stored(town):
    stored = sum(len(chunk.data.polygons) for chunk in chunk_objects(town))
    assert stored < 0.3 * len(shown(town))


def test_the_shown_meshes_carry_no_working_attributes(town):
    names = {each.name for mesh in shown_meshes(town) for each in mesh.attributes}
    public = {name for name in names if not name.startswith(".")}
    assert public <= {"position", "UVMap", "material_index", "sharp_face", "sharp_edge"}


def test_a_file_shows_the_same_without_the_extension(town, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=(path := str(tmp_path / "town.blend")))
    script = (
        f"import bpy; bpy.ops.wm.open_mainfile(filepath={path!r})\n"
        "shown = bpy.context.evaluated_depsgraph_get().object_instances\n"
        "print('faces', sum(len(e.object.data.polygons) for e in shown if e.is_instance))"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert f"faces {len(shown(town))}\n" in printed


LOSSES = {
    "models": lambda chunks: bpy.data.objects.remove(chunks.models),
    "models' modifier": lambda chunks: chunks.models.modifiers.clear(),
    "node groups": lambda _: bpy.data.batch_remove(
        [group for group in bpy.data.node_groups if group.type == "GEOMETRY"]
    ),
}


@pytest.mark.parametrize("lost", LOSSES)
def test_deleted_models_or_nodes_come_back_with_the_next_click(town, lost):
    click(town)
    faces = shown(town)
    town.remove((town.grid.nearest((0, 0)), 1))
    LOSSES[lost](Chunks(town.object))
    click(town)
    assert np.array_equal(shown(town), faces)


def test_refresh_gives_a_chunk_its_modifier_back(town):
    faces = shown(town)
    chunk_objects(town)[0].modifiers.clear()
    town.refresh()
    assert np.array_equal(shown(town), faces)


def test_a_recolored_copy_shows_its_own_materials_on_its_props(town, scene):
    twin = town.object.copy()
    scene.collection.objects.link(twin)
    sw.Town(twin).settings.palette.preset = "FJORD"
    used = [
        {mesh.materials[face.material_index].original for mesh in meshes for face in mesh.polygons}
        for meshes in map(shown_meshes, (town, sw.Town(twin)))
    ]
    assert len(used[0]) == len(used[1]) == 2 and not used[0] & used[1]


def test_too_many_triangles_are_refused_but_can_be_cleared(town, monkeypatch):
    cells, before, free = dict(town.cells), shown(town), sw.Town.create(town.grid)
    monkeypatch.setattr(api, "_FEW_EDITS", 0)
    monkeypatch.setattr(api, "_FEW_CELLS", 0)
    monkeypatch.setattr(api, "MAX_TRIANGLES", 100)
    for each in (town, free):
        with pytest.raises(sw.StonewrightError, match=r"past the limit.*second town"):
            each.fill(column_cells(town.grid, 9))
    assert town.cells == cells and not free.cells and are_same_faces(shown(town), before)
    town.clear([cell for cell in cells if cell[1]])
    assert 0 < len(town.cells) < len(cells)


def test_an_emptied_town_keeps_no_models(town):
    town.clear(town.cells)
    assert list(bpy.data.objects) == [town.object] and not bpy.data.meshes


def test_the_first_click_after_opening_looks_only_near_itself(scene, tmp_path):
    town = sw.Town.create(round_grid(45.0))
    town.fill(column_cells(town.grid, 0, built=0.3, tallest=1))
    for chunk in chunk_objects(town):
        chunk["stonewright_fingerprint"] = "which any check of this chunk would find wrong"
    mark(town)
    bpy.ops.wm.save_as_mainfile(filepath=(path := str(tmp_path / "town.blend")))
    bpy.ops.wm.open_mainfile(filepath=path)
    town = sw.Town(bpy.data.objects["Town"])
    town.add((town.grid.nearest((35, 0)), 0))
    assert 0 < marks(town).count(False) < len(marks(town)) / 2


def test_a_town_of_the_first_release_keeps_its_meshes_until_it_is_edited():
    bpy.ops.wm.open_mainfile(filepath=str(PROMISES / "0.1" / "kit.blend"))
    town = sw.Town(bpy.data.objects["Town"])
    mark(town)
    assert town.cells and len(shown(town)) and all(marks(town))
    assert Chunks(town.object).models is None
    click(town)
    clicked = shown(town)
    town.object.instance_collection = None
    town.refresh()
    assert np.array_equal(shown(town), clicked) and Chunks(town.object).models


def test_grass_of_the_first_release_can_be_edited():
    bpy.ops.wm.open_mainfile(filepath=str(PROMISES / "0.1" / "kit.blend"))
    town = sw.Town(bpy.data.objects["Town"])
    town.refresh()
    before = sum(map(len, plants_of(town)))
    town.settings.grass_density *= 3
    assert before and sum(map(len, plants_of(town))) == pytest.approx(3 * before, rel=0.2)
