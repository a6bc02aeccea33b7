"""The node group that shows the trees of a forest."""

import bpy
import numpy as np
import stonewright as sw
from releases import PROMISES
from stonewright.geometry.core.instancing import matrices_of, placements_at
from stonewright.scene.common.chunks import Chunks
from stonewright.scene.common.instancing import Instances, write_instances


def copies(root):
    """The (face count, matrix, first material) of each copy that a node group shows for a root."""
    return [
        (len(each.object.data.polygons), np.array(each.matrix_world), material_of(each.object))
        for each in bpy.context.evaluated_depsgraph_get().object_instances
        if each.is_instance and each.parent.original == root and each.persistent_id[1] < 2**31 - 1
    ]


def material_of(obj):
    return obj.material_slots[0].material.original if obj.material_slots else None


def group_names():
    return [group.name for group in bpy.data.node_groups if group.type == "GEOMETRY"]


def open_old(name):
    bpy.ops.wm.open_mainfile(filepath=str(PROMISES / "0.1" / f"{name}.blend"))


def assert_same_copies(found, expected):
    assert expected and [each[::2] for each in found] == [each[::2] for each in expected]
    assert np.allclose([each[1] for each in found], [each[1] for each in expected], atol=1e-5)


def test_any_models_are_shown_at_their_placements(scene):
    bpy.ops.mesh.primitive_plane_add()
    plane = bpy.context.object
    bpy.ops.mesh.primitive_cube_add()
    cube, root = bpy.context.object, bpy.data.objects.new("Root", None)
    scene.collection.objects.link(root)
    placements = placements_at(np.arange(12.0).reshape(4, 3), [0, 1, 4, 6])
    placements[:, -1] = 1, 2, 3, 4
    models, chunks = np.array([1, 0, 1, 1]), Chunks(root)
    chunks.claim()
    write_instances(chunks, "props", "", Instances(models, placements, [plane, cube]))
    expected = zip([6, 1, 6, 6], matrices_of(placements, 1), [None] * 4, strict=True)
    assert_same_copies(sorted(copies(root), key=lambda each: each[1][0, 3]), list(expected))


def test_a_forest_of_the_first_release_is_rebuilt_with_the_new_group():
    open_old("terrain")
    root = bpy.data.objects["Terrain"]
    before = copies(root)
    sw.Terrain(root).refresh()
    assert_same_copies(copies(root), before)
    assert group_names() == ["Stonewright Instances"]
