"""Cuts follow poses, and apply or warn of the modifiers that change the shape."""

from itertools import pairwise

import bpy
import manifold3d
import numpy as np
import pytest
import stonewright as sw
from carve_checks import add, ball, box, faces_by_place, is_closed, oracle, values, volume
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")


def seen(obj):
    """The object as it is drawn, in world space."""
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    matrix = np.array(shown.matrix_world)
    points = values(shown.data.vertices, "co", 3).astype(float) @ matrix[:3, :3].T + matrix[:3, 3]
    faces = values(shown.data.loop_triangles, "vertices", 3, np.uint32).astype(np.uint64)
    solid = manifold3d.Manifold(manifold3d.Mesh64(points, faces))
    assert solid.status() == manifold3d.Error.NoError
    return solid


def together(objects):
    return sum(map(seen, objects), manifold3d.Manifold())


def difference(one, other):
    return (one - other).volume() + (other - one).volume()


def blocks():
    return {
        kind: set(getattr(bpy.data, kind).keys()) for kind in ("objects", "meshes", "node_groups")
    }


def bend_by_bones(obj, preserve_volume=False):
    bpy.ops.object.armature_add(location=(0, 0, -1))
    rig = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    upper = rig.data.edit_bones.new("Upper")
    upper.head, upper.tail, upper.parent = (0, 0, 1), (0, 0, 2), rig.data.edit_bones["Bone"]
    bpy.ops.object.mode_set(mode="OBJECT")
    groups = [obj.vertex_groups.new(name=name) for name in ("Bone", "Upper")]
    for vertex in obj.data.vertices:
        share = float(np.clip(vertex.co.z + 0.5, 0, 1))
        groups[0].add([vertex.index], 1 - share, "REPLACE")
        groups[1].add([vertex.index], share, "REPLACE")
    modifier = obj.modifiers.new("Rig", "ARMATURE")
    modifier.object, modifier.use_deform_preserve_volume = rig, preserve_volume
    rig.pose.bones["Bone"].location = (3, 0, 0)
    rig.pose.bones["Upper"].rotation_quaternion = (0.9, 0.3, 0.2, 0.1)
    return rig


def bend_by_lattice(obj):
    lattice = bpy.data.objects.new("Cage", bpy.data.lattices.new("Cage"))
    bpy.context.scene.collection.objects.link(lattice)
    lattice.scale = (3, 3, 3)
    lattice.data.interpolation_type_u = lattice.data.interpolation_type_v = "KEY_LINEAR"
    lattice.data.interpolation_type_w = "KEY_LINEAR"
    for point in lattice.data.points:
        x, y, z = point.co_deform
        point.co_deform = (1 + 0.8 * y + 0.3 * z, -1.6 * x, z * (1 + 0.3 * x))
    obj.modifiers.new("Cage", "LATTICE").object = lattice


def bend_by_shape_key(obj):
    obj.shape_key_add(name="Basis")
    key = obj.shape_key_add(name="Aside")
    points = values(key.points, "co", 3) * (1.5, 1, 1) + (4, 0, 0)
    key.points.foreach_set("co", points.ravel())
    key.value = 0.75


# Each with the share of the volume by which the result may differ from the oracle's.
POSES = {
    "bones": (bend_by_bones, 1e-4),
    "dual quaternions": (lambda obj: bend_by_bones(obj, preserve_volume=True), 4e-3),
    "lattice": (bend_by_lattice, 2e-3),
    "shape key": (bend_by_shape_key, 1e-4),
    "key and bones": (lambda obj: (bend_by_shape_key(obj), bend_by_bones(obj)), 2e-3),
}


@pytest.mark.parametrize("pose", POSES)
def test_cuts_land_on_the_posed_surface(pose):
    obj, (bend, tolerance) = ball(), POSES[pose]
    obj.rotation_euler, obj.scale = (0.1, 0.2, 0.3), (1, 1.1, 0.9)
    bend(obj)
    expected, stack = seen(obj), obj.modifiers.keys()
    points = expected.to_mesh64().vert_properties
    tools = [ball(points[index], 0.35, 2) for index in (0, 60, 120)]
    names = blocks()
    sw.carve_brush(obj, tools[0])
    with sw.carving(obj):
        cuts = [sw.carve_brush(obj, tool) for tool in tools[1:]]
    assert blocks() == names and all(cut.changed and not cut.warnings for cut in cuts)
    for tool in tools:
        expected -= oracle(tool)
    assert difference(seen(obj), expected) < tolerance * expected.volume()
    parts = [obj, *sw.slice_plane(obj, points.mean(axis=0), (1, 0.2, 0.1)).pieces]
    assert len(parts) == 2 and all(map(is_closed, parts))
    assert difference(together(parts), expected) < 2 * tolerance * expected.volume()
    assert all(part.modifiers.keys() == stack for part in parts)


def test_a_dent_made_in_a_pose_is_a_dent_at_rest():
    obj = ball()
    rig, whole = bend_by_bones(obj), volume(obj)
    bpy.context.view_layer.update()
    top = rig.matrix_world @ rig.pose.bones["Upper"].tail
    cut = sw.carve_brush(obj, ball(top, 0.3))
    rig.data.pose_position = "REST"
    assert whole - seen(obj).volume() == approx(cut.removed_volume, rel=1e-3)
    assert np.linalg.norm(values(obj.data.vertices, "co", 3), axis=1).max() < 1.0001
    assert sw.carve_dent(obj, (0, 0, -1), (0, 0, 1), 0.3).changed  # The cache follows the pose.


def test_a_hidden_mesh_is_cut_in_its_pose():
    obj = ball()
    bend_by_bones(obj)
    obj.hide_viewport = True
    assert sw.carve_dent(obj, (3, 0, -1), (0, 0, 1), 0.4).changed


def mirrored():
    obj = box((0.5, -1, -1), (2.5, 1, 1))
    obj.modifiers.new("Mirror", "MIRROR")
    return obj


def shaped(kind, primitive="cube", **settings):
    obj = add(primitive)
    modifier = obj.modifiers.new("Shape", kind)
    for name, value in settings.items():
        setattr(modifier, name, value)
    return obj


def with_nodes(obj, kind):
    group = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    names = ["NodeGroupInput", *kind, "NodeGroupOutput"]
    nodes = [group.nodes.new(name) for name in names]
    for a, b in pairwise(nodes):
        group.links.new(a.outputs[0], b.inputs[0])
    obj.modifiers.new("Nodes", "NODES").node_group = group
    return obj


SHAPED = {
    "mirror": mirrored,
    "subdivision": lambda: shaped("SUBSURF", levels=2),
    "array": lambda: shaped("ARRAY", count=3, relative_offset_displace=(1.2, 0, 0)),
    "solidify": lambda: shaped("SOLIDIFY", "plane", thickness=0.5),
    "nodes": lambda: with_nodes(add("cube"), ["GeometryNodeSubdivisionSurface"]),
}


@pytest.mark.parametrize("make", SHAPED)
def test_applying_cuts_the_shape_that_is_drawn(make):
    obj = SHAPED[make]()
    obj.modifiers.new("Bounce", "COLLISION")
    expected, data, applied = seen(obj), obj.data, obj.modifiers.keys()[:1]
    tool = ball(expected.to_mesh64().vert_properties[-1], 0.4, 2)
    names = blocks()
    assert not sw.carve_dent(obj, (0, 50, 0), (0, 0, 1), 0.1, modifiers="apply").applied
    assert len(obj.modifiers) == 2
    cut = sw.carve_brush(obj, tool, modifiers="apply")
    assert cut.applied == applied and not cut.warnings and obj.modifiers.keys() == ["Bounce"]
    assert seen(obj).volume() == approx((expected - oracle(tool)).volume(), rel=2e-3)
    assert obj.data == data and is_closed(obj) and blocks() == names


@pytest.mark.parametrize("place", [(2.5, 0, 0), (-2.5, 0, 0)])
def test_keeping_modifiers_warns_of_a_hit_and_of_a_miss(place):
    obj = mirrored()
    with pytest.warns(sw.StonewrightWarning, match=r"beneath its modifiers \(Mirror\)"):
        cut = sw.carve_dent(obj, place, (1, 0, 0), 0.5)
    assert cut.changed == (place[0] > 0) and cut.warnings and len(obj.modifiers) == 1


@pytest.mark.filterwarnings("ignore::stonewright.StonewrightWarning")
@pytest.mark.parametrize("modifiers", ["keep", "apply"])
def test_a_piece_stays_put_with_its_mirrored_half(modifiers):
    obj = mirrored()
    obj.location, obj.rotation_euler = (1, 2, 3), (0.3, 0, 0)
    expected = seen(obj)
    pieces = sw.slice_plane(obj, (0, 2, 3.2), (0, 0, 1), modifiers=modifiers).pieces
    assert pieces and difference(together([obj, *pieces]), expected) < 1e-4


@pytest.mark.filterwarnings("error")
def test_modifiers_that_only_shade_are_neither_applied_nor_warned_of():
    obj = with_nodes(shaped("WEIGHTED_NORMAL"), ["GeometryNodeSetShadeSmooth"])
    for side, modifiers in ((1, "keep"), (-1, "apply")):
        assert sw.carve_dent(obj, (side, 0, 0), (-side, 0, 0), 0.5, modifiers=modifiers).changed
    assert len(obj.modifiers) == 2


def test_instances_that_nodes_draw_are_cut_too():
    obj = with_nodes(add("cube"), ["GeometryNodeGeometryToInstance"])
    cut = sw.carve_brush(obj, box((0, 0, 0), (2, 2, 2)), modifiers="apply")
    assert cut.applied == ["Nodes"] and volume(obj) == approx(7)


def test_applying_keeps_the_rig_the_weights_and_the_shape_keys():
    obj = ball(subdivisions=2)
    obj.modifiers.new("Smooth", "SUBSURF").levels = 1
    bend_by_shape_key(obj)
    rig, key = bend_by_bones(obj), obj.data.shape_keys.key_blocks["Aside"]
    twin = obj.copy()
    bpy.context.scene.collection.objects.link(twin)
    whole, before = seen(obj), faces_by_place(twin)
    tool = ball(whole.to_mesh64().vert_properties[5], 0.3, 2)
    cut = sw.carve_brush(obj, tool, modifiers="apply")
    assert cut.applied == ["Smooth"] and obj.modifiers.keys() == ["Rig"]
    assert difference(seen(obj), whole - oracle(tool)) < 0.01 * whole.volume()
    assert faces_by_place(twin) == before and len(twin.modifiers) == 2
    rig.data.pose_position = "REST"
    key.value = obj.data.shape_keys.key_blocks["Aside"].value = 0
    assert (seen(obj) - seen(twin)).volume() < 0.01 * whole.volume()


def test_a_pose_that_a_later_modifier_copies_is_applied_too():
    obj = ball(subdivisions=2)
    bend_by_bones(obj)
    obj.modifiers.new("Mirror", "MIRROR")
    whole = seen(obj)
    cut = sw.carve_brush(obj, tool := ball((-3, 0, -1), 0.3), modifiers="apply")
    assert cut.applied == ["Rig", "Mirror"] and difference(seen(obj), whole - oracle(tool)) < 1e-4


@pytest.mark.parametrize("modifiers", ["APPLY", None, True, np.ones(2)])
def test_another_choice_of_modifiers_is_refused(modifiers):
    with pytest.raises(sw.StonewrightError, match='"keep" or "apply"'):
        sw.carve_dent(mirrored(), (2.5, 0, 0), (1, 0, 0), 0.5, modifiers=modifiers)


def test_a_boolean_after_the_pose_stays_where_it_is_drawn():
    obj = ball()
    bend_by_bones(obj).pose.bones["Bone"].location.x = 0.4
    obj.modifiers.new("Hole", "BOOLEAN").object = ball((0.5, -1, 0), 0.4, 2)
    whole, tool = seen(obj), ball((0.4, 0, -1), 0.2, 2)
    assert sw.carve_brush(obj, tool, modifiers="apply").applied == ["Rig", "Hole"]
    assert difference(seen(obj), whole - oracle(tool)) < 1e-4


@pytest.mark.parametrize("kind", ["ARMATURE", "LATTICE"])
def test_a_parent_that_bends_the_mesh_does_so_once(kind):
    obj = ball(subdivisions=2)
    (bend_by_bones if kind == "ARMATURE" else bend_by_lattice)(obj)
    obj.parent, obj.parent_type = obj.modifiers[0].object, kind
    bpy.context.view_layer.update()
    obj.matrix_parent_inverse = obj.parent.matrix_world.inverted()
    obj.modifiers.clear()
    obj.modifiers.new("Smooth", "SUBSURF").levels = 1
    bpy.context.view_layer.update()
    obj.data.update()
    whole = seen(obj)
    pieces = sw.fracture(obj, 4, modifiers="apply").pieces
    # It is now subdivided before it is bent, which differs a little on so coarse a mesh.
    assert difference(together([obj, *pieces]), whole) < 0.06 * whole.volume()


@pytest.mark.filterwarnings("ignore:.*keeps its old origin")
@pytest.mark.parametrize("tie", ["sheared", "followed"])
def test_pieces_stay_where_constraints_had_the_mesh(tie):
    obj = ball()
    if tie == "sheared":
        obj.rotation_euler.z, constraint = 0.7, obj.constraints.new("CHILD_OF")
        constraint.target, constraint.set_inverse_pending = add("cube", location=(9, 0, 0)), False
        constraint.target.scale = (2, 1, 1)
    else:
        constraint = bend_by_bones(obj).constraints.new("COPY_LOCATION")
        constraint.target, constraint.use_offset = obj, True
    whole = seen(obj)
    pieces = sw.fracture(obj, 5).pieces
    assert difference(together([obj, *pieces]), whole) < 1e-3 * whole.volume()
