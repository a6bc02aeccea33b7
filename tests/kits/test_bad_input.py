"""What cannot be used is named and replaced by the built-in one, and no cell is lost."""

import bmesh
import bpy
import pytest
import stonewright as sw
from kit_checks import CONE, TOWER, add_block, blocks_in, editing, faces_by_material, shape

NAN = float("nan")


def subdivide(obj):
    with editing(obj) as mesh:
        bmesh.ops.create_grid(mesh, x_segments=150, y_segments=150, size=0.5)


FAULTS = {
    "no faces": lambda obj: obj.data.clear_geometry(),
    "far outside": lambda obj: setattr(obj, "location", (30, 0, 0)),
    "scale it down": lambda obj: setattr(obj, "scale", (40, 40, 40)),
    "scaled to nothing": lambda obj: setattr(obj, "scale", (0, 0, 0)),
    "not a number": lambda obj: setattr(obj.data.vertices[0], "co", (NAN, 0, 0)),
    "past the limit": subdivide,
    "weight -2": lambda obj: setattr(obj.stonewright_part, "weight", -2),
    "weight above zero": lambda obj: setattr(obj.stonewright_part, "weight", 0),
}


def test_an_unusable_piece_is_named_and_built_in(town, kit):
    before, cells = shape(town), dict(town.cells)
    for words, spoil in FAULTS.items():
        for name in (TOWER, "window"):
            spoil((kit.modules | kit.props)[name][0])
            with pytest.warns(sw.StonewrightWarning, match=f'"{name}".*{words}'):
                kit.apply()
            assert [problem.piece for problem in kit.check()] == [name]
            assert words in kit.settings.problems[0].message
            assert kit.changed == []
            kit.reset(name)
    assert shape(town) == before and town.cells == cells


def test_a_kit_that_would_fill_the_memory_is_refused(town, kit):
    for xy in [(-8, -8), (8, -8), (-8, 4), (0, -2)]:
        town.fill((town.grid.nearest(xy), layer) for layer in range(1, 30))
    with editing(kit.modules[TOWER][0]) as mesh:
        bmesh.ops.create_grid(mesh, x_segments=140, y_segments=140, size=0.5)
    with pytest.raises(sw.StonewrightError, match=f'Decimate "{TOWER}"'):
        kit.apply()
    assert kit.changed == []


def test_one_bad_piece_does_not_hold_back_the_others(town, kit):
    add_block(kit.modules[TOWER][0])
    kit.modules[CONE][0].data.clear_geometry()
    with pytest.warns(sw.StonewrightWarning, match=CONE):
        kit.apply()
    assert blocks_in(town) > 0


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_town_whose_kit_was_deleted_says_so_once_and_goes_on(town, kit, is_edited):
    before, cell = shape(town), (town.grid.nearest((0, 0)), 1)
    if is_edited:
        add_block(kit.modules[TOWER][0])
    kit.apply()
    bpy.data.collections.remove(kit.collection)
    with pytest.warns(sw.StonewrightWarning, match='"Town Kit" was deleted'):
        town.add(cell)
    assert cell in town.cells
    town.remove(cell)
    assert town.kit is None and shape(town) == before
    with pytest.raises(sw.StonewrightError, match="deleted"):
        kit.apply()
    town.kit = None
    town.refresh()


def test_a_deleted_material_is_named_and_its_faces_become_wall(town, kit, copper):
    add_block(kit.modules[TOWER][0], copper)
    kit.apply()
    before = shape(town)
    bpy.data.materials.remove(copper)
    with pytest.warns(sw.StonewrightWarning, match='"Copper".*deleted'):
        town.refresh()
    assert shape(town) == before and None not in faces_by_material(town)
    with pytest.warns(sw.StonewrightWarning, match='"Copper"'):
        kit.apply()
    kit.apply()
    assert shape(town) == before and None not in faces_by_material(town)


def test_deleting_the_kits_own_palette_materials_changes_no_piece(kit):
    for material in kit.modules[TOWER][0].data.materials[:]:
        bpy.data.materials.remove(material)
    kit.apply()
    assert kit.changed == []
    with pytest.warns(sw.StonewrightWarning, match="Town Kit"):
        kit.edit()
    assert all(kit.modules[TOWER][0].data.materials)


def test_a_kit_from_a_newer_release_is_left_alone(town, kit):
    collection = kit.collection
    kit.settings.format_version += 1
    with pytest.warns(sw.StonewrightWarning, match="newer"):
        town.refresh()
    with pytest.raises(sw.StonewrightError, match="newer"):
        sw.Kit(collection)


def test_wrong_arguments_are_refused(town, kit, scene):
    refusals = {
        "not a kit": lambda: sw.Kit(scene.collection),
        "is not a kit": lambda: setattr(town, "kit", "Town Kit"),
        "town or a house": lambda: sw.Kit.create(None),
        '"window" meant': lambda: kit.add_variant("windows"),
        "not in the kit": lambda: kit.set_weight(town.object, 1),
        "weight is nan": lambda: kit.add_variant(TOWER, weight=NAN),
        "weight is -1": lambda: kit.set_weight(TOWER, -1),
        "GABLES": lambda: setattr(kit, "skipped_rules", {"GABLE"}),
        "no color": lambda: kit.paint(TOWER, "mauve"),
        "indices": lambda: kit.mark_grass(TOWER, [999]),
        "Mark a town's module": lambda: kit.mark_grass("door"),
    }
    for words, call in refusals.items():
        with pytest.raises(sw.StonewrightError, match=words):
            call()
    kit.apply()
    assert town.kit == kit and kit.changed == [] and len(kit.modules[TOWER]) == 1
