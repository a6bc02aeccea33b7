"""The user's own objects, placed in a town."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from stonewright.scene.town.objects import keep_object, object_box, object_name
from towns import round_grid


@pytest.fixture
def town(scene):
    return sw.Town.create(round_grid(14.0))


@pytest.fixture
def crate(scene):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(30, 40, 50))
    bpy.context.object.name = "Crate"
    return bpy.context.object


def instance_of(*objects):
    collection, empty = bpy.data.collections.new("Set"), bpy.data.objects.new("Set", None)
    for obj in objects:
        collection.objects.link(obj)
    empty.instance_type, empty.instance_collection = "COLLECTION", collection
    bpy.context.scene.collection.objects.link(empty)
    return empty


@pytest.mark.parametrize("hidden", [False, True])
def test_a_box_has_the_objects_modifiers_scale_and_rotation_but_not_its_place(crate, hidden):
    crate.modifiers.new("Row", "ARRAY").count = 3
    crate.scale, crate.rotation_euler.z, crate.hide_viewport = (2, 1, 3), np.pi / 2, hidden
    assert object_box(crate) == pytest.approx(np.array([[-0.5, -1, -1.5], [0.5, 5, 1.5]]), abs=1e-5)
    assert len(bpy.data.objects) == 1


def test_an_instance_a_text_and_a_light_have_boxes(crate):
    assert object_box(instance_of(crate)).mean(axis=0) == pytest.approx([30, 40, 50])
    bpy.ops.object.text_add()
    assert object_box(bpy.context.object)[1, 0] > 1
    bpy.ops.object.light_add()
    assert np.abs(object_box(bpy.context.object)).max() < 0.5


def test_an_object_keeps_its_key_until_it_looks_different(town, crate):
    key = keep_object(town, crate)
    crate.location.x += 1
    assert keep_object(town, crate) == key
    crate.scale.z = 2
    assert keep_object(town, crate) != key
    bpy.data.objects.remove(crate)
    assert object_name(town, key) == "Crate"


def test_what_cannot_be_placed_is_refused_with_the_cause(town, crate):
    bpy.ops.object.camera_add()
    camera, flat, gone = bpy.context.object, crate.copy(), crate.copy()
    flat.scale.y = 0
    bpy.data.objects.remove(gone)
    causes = [
        (town.object, "is a town"),
        (instance_of(crate, sw.House.create().object), "holds a house"),
        (camera, "shows nothing"),
        (flat, "scaled to nothing"),
        (gone, "was deleted"),
        (crate.data, "not an object"),
    ]
    count = len(bpy.data.objects)
    for obj, cause in causes:
        with pytest.raises(sw.StonewrightError, match=cause):
            keep_object(town, obj)
    assert len(bpy.data.objects) == count
