"""A file in an older format is migrated however it arrives, and keeps nothing of that format."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from releases import PROMISES
from stonewright.geometry.cells.table import CellKind
from stonewright.scene.store.migrations import FORMAT_VERSION, MIGRATIONS
from stonewright.scene.store.schema import SCHEMAS, Schema, Versioned

pytestmark = pytest.mark.filterwarnings('ignore:.*its kit "Lost" was deleted')

OLD_FILES = sorted(PROMISES.glob("0.1/*.blend"))
TOWN = str(PROMISES / "0.1" / "town.blend")


def stored_groups():
    owners = (*bpy.data.objects, *bpy.data.collections, *bpy.data.scenes, *bpy.data.materials)
    stored = [schema for schema in SCHEMAS if schema.STORED_AS]
    return [schema.of(owner) for owner in owners for schema in stored if schema.is_on(owner)]


def versions():
    return {each.format_version for each in stored_groups() if isinstance(each, Versioned)} - {0}


def undeclared(group):
    """The stored keys, at any depth, that no schema has a field for."""
    for key in group.keys():  # noqa: SIM118
        if key not in group.bl_rna.properties and not hasattr(type(group), key):
            yield f"{type(group).__name__}.{key}"
        elif (field := group.bl_rna.properties.get(key)) and field.type in (
            "POINTER",
            "COLLECTION",
        ):
            value = getattr(group, key)
            for part in value if field.type == "COLLECTION" else [value]:
                if isinstance(part, Schema):
                    yield from undeclared(part)


def test_the_migrations_are_in_order_and_leave_out_no_version():
    listed = [migration.version for migration in MIGRATIONS]
    assert listed == sorted(listed) and set(listed) == set(range(2, FORMAT_VERSION + 1))


@pytest.mark.parametrize("path", OLD_FILES, ids=lambda path: path.stem)
def test_an_opened_file_holds_only_the_fields_of_the_present_format(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    assert versions() <= {FORMAT_VERSION}
    assert not [key for group in stored_groups() for key in undeclared(group)]


@pytest.mark.parametrize("link", [False, True])
def test_an_appended_or_linked_town_is_migrated_before_anything_reads_it(scene, link):
    with bpy.data.libraries.load(TOWN, link=link) as (theirs, ours):
        ours.objects = theirs.objects
    assert versions() == {FORMAT_VERSION}


def test_a_file_that_was_opened_before_registering_is_migrated():
    sw.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=TOWN)
    finally:
        sw.register()
    assert versions() == {FORMAT_VERSION}


def test_undo_does_not_go_back_to_the_old_format():
    sw.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=TOWN)
        bpy.ops.ed.undo_push()
    finally:
        sw.register()
    town = sw.Town(next(obj for obj in bpy.data.objects if obj.stonewright.kind == "TOWN"))
    cells = dict(town.cells)
    town.clear(cells)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert versions() == {FORMAT_VERSION} and town.cells == cells


def test_the_quays_of_an_old_town_become_streets():
    bpy.ops.wm.open_mainfile(filepath=TOWN)
    town = sw.Town(next(obj for obj in bpy.data.objects if obj.stonewright.kind == "TOWN"))
    at_the_water = [layer == 0 for _, layer in town.cells]
    assert any(at_the_water) and not all(at_the_water)
    expected = np.where(at_the_water, CellKind.STREET, CellKind.HOUSE)
    assert np.array_equal(town.settings.cell_table.kinds, expected)


def test_a_towns_material_is_still_its_own_after_the_user_has_changed_its_nodes(tmp_path):
    sw.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=TOWN)
        nodes = bpy.data.materials["Port Glass"].node_tree.nodes
        for node in [node for node in nodes if node.type == "ATTRIBUTE"]:
            nodes.remove(node)
        (glow,) = (node for node in nodes if node.type == "VALUE")
        glow.label = "Mine"
    finally:
        sw.register()
    sw.Town(bpy.data.objects["Port"]).settings.glow = 3
    assert glow.outputs[0].default_value == 3


def test_carving_and_trees_work_before_registering_and_keep_their_materials(scene):
    sw.unregister()
    try:
        sw.add_tree()
        bpy.ops.mesh.primitive_cube_add()
        cube = bpy.context.object
        for side in (1, -1):
            assert sw.carve_dent(cube, (0, 0, side), (0, 0, -side), 0.3).removed_volume > 0
    finally:
        sw.register()
    sw.carve_dent(cube, (1, 0, 0), (-1, 0, 0), 0.3)
    sw.add_tree(seed=1)
    assert [material.name for material in bpy.data.materials] == ["Marble", "Tree Foliage"]
    assert versions() == {FORMAT_VERSION}
