"""Bad input gets a clear error, and changes nothing."""

import math

import bpy
import pytest
import stonewright as sw
from carve_checks import add, ball, faces_by_place, from_faces

pytestmark = pytest.mark.usefixtures("scene")

TOP, DOWN, ALONG = (0, 0, 1), (0, 0, -1), (1, 0, 0)


def flattened():
    tool = ball()
    tool.scale.z = 0
    return tool


def both_sides_of_a_triangle():
    return from_faces([(0, 0, 0), (3, 0, 0), (0, 3, 0)], [(0, 1, 2), (0, 2, 1)])


def with_nan(obj):
    obj.data.vertices[0].co.x = math.nan
    return obj


def deleted():
    obj = ball()
    bpy.data.objects.remove(obj)
    return obj


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda obj: sw.carve_brush(obj, obj), "cannot carve itself"),
        (lambda obj: sw.carve_brush(obj, add("plane")), "brush is open"),
        (lambda obj: sw.carve_brush(obj, from_faces([], [])), "no faces"),
        (lambda obj: sw.carve_brush(obj, both_sides_of_a_triangle()), "flat"),
        (lambda obj: sw.carve_brush(obj, flattened()), "scale of zero"),
        (lambda obj: sw.carve_brush(obj, with_nan(ball())), "NaN"),
        (lambda obj: sw.carve_brush(obj, None), "must be a mesh object"),
        (lambda obj: sw.carve_brush(obj, deleted()), "deleted"),
        (lambda obj: sw.carve_brush(obj, ball(TOP), interior="gold"), "must be a material"),
        (lambda obj: sw.carve_brush(with_nan(ball()), obj), "NaN"),
        (lambda obj: sw.carve_brush(bpy.data.objects.new("Empty", None), obj), "not a mesh"),
        (lambda obj: sw.slice_plane(obj, TOP, (0, 0, 0)), "normal is zero"),
        (lambda obj: sw.slice_plane(obj, (math.nan, 0, 0), TOP), "three finite numbers"),
        (lambda obj: sw.slice_plane(obj, (0, 0), TOP), "three finite numbers"),
        (lambda obj: sw.carve_wedge(obj, TOP, (0, 0, 0), ALONG, 1), "direction is zero"),
        (lambda obj: sw.carve_wedge(obj, TOP, DOWN, TOP, 1), "along its direction"),
        (lambda obj: sw.carve_wedge(obj, TOP, DOWN, ALONG, math.nan), "depth"),
        (lambda obj: sw.carve_wedge(obj, TOP, DOWN, ALONG, -1), "depth"),
        (lambda obj: sw.carve_wedge(obj, TOP, DOWN, ALONG, 1, angle=20), "radians"),
        (lambda obj: sw.carve_wedge(obj, TOP, DOWN, ALONG, 1, length=0), "length"),
        (lambda obj: sw.carve_wedge(obj, TOP, DOWN, ALONG, 1, reach=-1), "reach"),
        (lambda obj: sw.let_fall([obj, None]), "must be a mesh object"),
        (lambda obj: sw.let_fall(obj, against="floor"), "must be a mesh object"),
        (lambda obj: sw.carve_dent(obj, TOP, DOWN, 0), "size"),
        (lambda obj: sw.carve_dent(obj, TOP, DOWN, 1, brush="spoon"), "no brush 'spoon'"),
        (lambda obj: sw.carve_dent(obj, TOP, DOWN, 1, seed=0.5), "whole number"),
    ],
)
def test_bad_arguments(call, message):
    obj = add("cube")
    before = faces_by_place(obj)
    with pytest.raises(sw.StonewrightError, match=message):
        call(obj)
    assert faces_by_place(obj) == before and not obj.data.materials


def test_edit_mode():
    obj = add("cube", enter_editmode=True)
    with pytest.raises(sw.StonewrightError, match="Edit Mode"):
        sw.slice_plane(obj, (0, 0, 0), TOP)


def test_multiresolution():
    obj = add("cube")
    bpy.ops.object.multires_subdivide(modifier=obj.modifiers.new("Detail", "MULTIRES").name)
    with pytest.raises(sw.StonewrightError, match="Multiresolution"):
        sw.slice_plane(obj, (0, 0, 0), TOP)


def test_a_linked_object(tmp_path):
    path = str(tmp_path / "library.blend")
    bpy.data.libraries.write(path, {add("cube")})
    with bpy.data.libraries.load(path, link=True) as (source, wanted):
        wanted.objects = source.objects
    with pytest.raises(sw.StonewrightError, match="Make Local"):
        sw.slice_plane(wanted.objects[0], (0, 0, 0), TOP)
