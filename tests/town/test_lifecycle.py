"""A town stays whole and editable through everything that Blender does to objects."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from stonewright.scene.store.migrations import FORMAT_VERSION
from towns import column_cells, is_whole, round_grid, shown


@pytest.fixture
def town(scene):
    town = sw.Town.create(round_grid(16.0), seed=3)
    town.fill(column_cells(town.grid, 0))
    return town


def build_on(town):
    """Add a cell high up, and check the result."""
    before = dict(town.cells)
    town.add(cell := (town.grid.nearest((0, 0)), 7), 4)
    assert town.cells == before | {cell: 4}
    assert is_whole(town)


def wall_pixel(town):
    material = town.to_mesh(details=False).data.materials[0]
    (image,) = (node.image for node in material.node_tree.nodes if node.type == "TEX_IMAGE")
    return np.array(image.pixels).reshape(8, -1, 4)[5, 0, :3]


def duplicate(town, **options):
    town.object.select_set(True)
    bpy.context.view_layer.objects.active = town.object
    bpy.ops.object.duplicate(**options)
    return sw.Town(bpy.context.object)


def saved(tmp_path):
    path = str(tmp_path / "town.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    return path


def load(path, *, link=False):
    with bpy.data.libraries.load(path, link=link) as (_, wanted):
        wanted.objects = ["Town"]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    return sw.Town(wanted.objects[0])


def test_save_and_reopen(town, tmp_path):
    town.settings.palette.wall_0 = (0.2, 0.4, 0.6)
    cells, faces, grid = town.cells, shown(town), town.grid
    bpy.ops.wm.open_mainfile(filepath=saved(tmp_path))
    town = sw.Town(bpy.data.objects["Town"])
    assert town.cells == cells and np.array_equal(shown(town), faces)
    assert np.array_equal(town.grid.vertices, grid.vertices)
    assert wall_pixel(town) == pytest.approx((0.2, 0.4, 0.6), abs=0.005)
    build_on(town)


def test_the_stored_grid_is_the_one_given_and_cannot_be_changed(town):
    for name in ("vertices", "triangles", "outer"):
        assert np.array_equal(getattr(town.grid, name), getattr(round_grid(16.0), name))
    with pytest.raises(ValueError, match="read-only"):
        town.grid.vertices[0] = 0
    again = sw.make_grid(town.outline, irregularity=town.irregularity, seed=town.grid_seed)
    assert np.array_equal(again.vertices, town.grid.vertices)


def test_a_file_shows_the_town_without_the_extension(town, tmp_path):
    faces, path = shown(town), saved(tmp_path)
    sw.unregister()
    try:
        with pytest.raises(sw.StonewrightError, match=r"register\(\)"):
            sw.Town.create(round_grid())
        bpy.ops.wm.open_mainfile(filepath=path)
        instances = bpy.context.evaluated_depsgraph_get().object_instances
        assert sum(len(i.object.data.polygons) for i in instances if i.is_instance) == len(faces)
        bpy.ops.wm.save_mainfile()
    finally:
        sw.register()
    bpy.ops.wm.open_mainfile(filepath=path)
    build_on(sw.Town(bpy.data.objects["Town"]))


def test_undo_and_redo(town):
    cells, faces, red = town.cells, shown(town), wall_pixel(town)
    bpy.ops.ed.undo_push()
    town.clear(list(cells)[::2])
    town.settings.palette.wall_0 = (0, 1, 0)
    fewer = town.cells
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert town.cells == cells and np.array_equal(shown(town), faces)
    assert wall_pixel(town) == pytest.approx(red)
    bpy.ops.ed.redo()
    assert town.cells == fewer and wall_pixel(town) == pytest.approx((0, 1, 0))
    bpy.ops.ed.undo()
    build_on(town)


def test_rename(town):
    town.object.name = "Hafenstädtchen 港"
    build_on(sw.Town(bpy.data.objects["Hafenstädtchen 港"]))


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("edit_the_copy", [False, True])
def test_a_copy_is_independent(town, linked, edit_the_copy):
    pair = town, duplicate(town, linked=linked)
    changed, kept = pair[::-1] if edit_the_copy else pair
    cells, faces, red = kept.cells, shown(kept), wall_pixel(kept)
    changed.settings.palette.wall_0 = (0, 0, 1)
    build_on(changed)
    assert wall_pixel(changed) == pytest.approx((0, 0, 1))
    assert kept.cells == cells and np.array_equal(shown(kept), faces)
    assert wall_pixel(kept) == pytest.approx(red)
    build_on(kept)


def test_deleting_leaves_a_copy_whole_and_nothing_in_the_file(town):
    copy = duplicate(town)
    bpy.data.objects.remove(town.object)
    with pytest.raises(sw.StonewrightError, match="deleted"):
        town.add((copy.grid.nearest((0, 0)), 0))
    build_on(copy)
    bpy.data.objects.remove(copy.object)
    bpy.data.orphans_purge(do_recursive=True)
    assert not [*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials, *bpy.data.collections]


def test_append_twice(town, tmp_path):
    cells, path = town.cells, saved(tmp_path)
    bpy.ops.wm.read_homefile(use_empty=True)
    for _ in range(2):
        bpy.ops.wm.append(directory=f"{path}/Object", filename="Town", do_reuse_local_id=True)
    first, second = (sw.Town(obj) for obj in bpy.context.scene.objects)
    faces, red = shown(second), wall_pixel(second)
    build_on(first)
    first.settings.palette.wall_0 = (0, 0, 1)
    assert second.cells == cells and np.array_equal(shown(second), faces)
    assert wall_pixel(second) == pytest.approx(red)


def test_a_linked_town_can_be_read_but_not_edited(town, tmp_path):
    cells, path = town.cells, saved(tmp_path)
    bpy.ops.wm.read_homefile(use_empty=True)
    town = load(path, link=True)
    with pytest.raises(sw.StonewrightError, match="linked from another file"):
        town.clear(cells)
    assert town.cells == cells and town.to_mesh().data.polygons
    town.object.make_local()
    build_on(sw.Town(bpy.data.objects["Town", None]))


def test_a_newer_format_is_refused(town, tmp_path):
    town.object.stonewright.format_version += 1
    with pytest.raises(sw.StonewrightError, match=r"newer Stonewright.*Update"):
        town.add((0, 0))
    bpy.ops.wm.open_mainfile(filepath=saved(tmp_path))
    with pytest.raises(sw.StonewrightError, match=f"format version {FORMAT_VERSION + 1}"):
        sw.Town(bpy.data.objects["Town"])


@pytest.mark.parametrize("lost", ["collection", "chunk"])
def test_lost_chunks_come_back(town, lost):
    collection = town.object.instance_collection
    bpy.data.batch_remove([collection if lost == "collection" else collection.objects[-1]])
    build_on(town)


@pytest.mark.parametrize("name", ["Masonry", "Glass", "Water", "Palette"])
def test_a_deleted_material_or_palette_is_named_and_replaced(town, name):
    red = wall_pixel(town)
    bpy.data.batch_remove(
        [(bpy.data.images if name == "Palette" else bpy.data.materials)[f"Town {name}"]]
    )
    with pytest.warns(sw.StonewrightWarning, match=f"{name.lower()} .* was deleted"):
        build_on(town)
    assert all(all(chunk.data.materials) for chunk in town.object.instance_collection.objects)
    assert wall_pixel(town) == pytest.approx(red)


def test_palettes_recolor_without_a_rebuild(town):
    chunks = town.object.instance_collection.objects
    for chunk in chunks:
        chunk.data.attributes.new("untouched", "BOOLEAN", "POINT")
    seen = set()
    for preset in town.settings.palette.bl_rna.properties["preset"].enum_items:
        town.settings.palette.preset = preset.identifier
        assert wall_pixel(town) == pytest.approx(town.palette[0], abs=0.005)
        seen.add(town.palette[0])
    assert len(seen) >= 4
    assert all("untouched" in chunk.data.attributes for chunk in chunks)
