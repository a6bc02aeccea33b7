"""Everything that a mesh carries beside its shape."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from carve_checks import add, ball, box, faces_by_place, is_closed, triangles, values, volume
from pytest import approx
from stonewright.scene.common.meshes import LAYOUTS, read_attribute, write_attribute

pytestmark = pytest.mark.usefixtures("scene")


def carved(obj):
    """The object and all that comes off it, through cuts that add faces and cuts that drop some."""
    first = sw.carve_brush(obj, ball((0.1, 0, 1), 0.2), chips=True)
    second = sw.carve_brush(obj, add("cube", size=1.2, location=(0.9, 0.1, 0)), chips=True)
    third = sw.slice_plane(obj, (0, 0.3, 0), (0.1, 1, 0))
    return [obj, *first.chips, *second.chips, *third.pieces]


def outer_corners(obj):
    """The corners of faces that are no cut faces, and where they are."""
    corners = [
        c for face in obj.data.polygons if not face.material_index for c in face.loop_indices
    ]
    verts = read_attribute(obj.data, ".corner_vert")[corners]
    return corners, verts, triangles(obj)[0][verts]


def test_linear_values_stay_linear():
    obj = add("uv_sphere")
    mesh, points = obj.data, triangles(obj)[0]
    at_corners = points[read_attribute(mesh, ".corner_vert")]
    write_attribute(mesh, "height", "FLOAT", "POINT", points[:, 2])
    write_attribute(mesh, "UVMap", "FLOAT2", "CORNER", at_corners[:, :2])
    write_attribute(mesh, "Second", "FLOAT2", "CORNER", at_corners[:, 1:])
    colors = np.column_stack([at_corners / 2 + 0.5, np.ones(len(at_corners))])
    write_attribute(mesh, "Paint", "BYTE_COLOR", "CORNER", colors)
    mesh.uv_layers.active, mesh.attributes.active_color_name = mesh.uv_layers["Second"], "Paint"
    for part in carved(obj):
        corners, verts, places = outer_corners(part)
        assert read_attribute(part.data, "height")[verts] == approx(places[:, 2], abs=1e-4)
        assert np.allclose(read_attribute(part.data, "UVMap")[corners], places[:, :2], atol=1e-4)
        assert np.allclose(read_attribute(part.data, "Second")[corners], places[:, 1:], atol=1e-4)
        paint = read_attribute(part.data, "Paint")[corners, :3]
        assert np.allclose(paint, places / 2 + 0.5, atol=0.015)
        assert part.data.uv_layers.active.name == "Second"
        assert part.data.uv_layers["UVMap"].active_render
        assert part.data.color_attributes.active_color.name == "Paint"


@pytest.mark.parametrize("domain", ["POINT", "FACE", "CORNER"])
def test_every_type_of_attribute_is_carried(domain):
    obj = add("cube")
    for kind, (*_, width) in LAYOUTS.items():
        count = len(obj.data.attributes.new(kind, kind, domain).data)
        write_attribute(obj.data, kind, kind, domain, np.full((count, width), 1))
    write_attribute(obj.data, "QUATERNION", "QUATERNION", domain, np.tile([0, 1, 0, 0], count))
    for item in obj.data.attributes.new("label", "STRING", domain).data:
        item.value = b"stone"
    for part in carved(obj):
        for kind in LAYOUTS.keys() - {"FLOAT2"}:
            expected = [0, 1, 0, 0] if kind == "QUATERNION" else 1
            assert np.allclose(read_attribute(part.data, kind), expected, atol=1e-5)
        assert {item.value for item in part.data.attributes["label"].data} == {b"stone"}


def test_what_is_left_of_an_edge_keeps_its_crease():
    obj = add("cube")
    write_attribute(obj.data, "crease_edge", "FLOAT", "EDGE", np.full(12, 0.5))
    sw.carve_brush(obj, box((0.5, -0.25, 0.5), (2, 0.25, 2)))
    ends = triangles(obj)[0][read_attribute(obj.data, ".edge_verts")]
    creased = ends[read_attribute(obj.data, "crease_edge") == 0.5]
    assert np.linalg.norm(creased[:, 0] - creased[:, 1], axis=1).sum() == approx(23.5)


@pytest.mark.parametrize("free", [False, True])
def test_custom_normals_are_kept_and_cut_faces_are_flat(free):
    obj = add("uv_sphere")
    obj.data.shade_smooth()

    def leaning(points):
        normals = points + np.array([0, 0, 0.4])
        return normals / np.linalg.norm(normals, axis=1, keepdims=True)

    normals = leaning(triangles(obj)[0])
    if free:
        write_attribute(obj.data, "custom_normal", "FLOAT_VECTOR", "POINT", normals)
    else:
        obj.data.normals_split_custom_set_from_vertices(normals.tolist())
    for part in carved(obj):
        corners, _, places = outer_corners(part)
        normals = values(part.data.corner_normals, "vector", 3)
        assert np.abs(normals[corners] - leaning(places)).max() < 0.02
        for face in part.data.polygons:
            if face.material_index and face.area > 1e-5:
                assert normals[face.loop_start] @ np.array(face.normal) > 0.999


@pytest.mark.filterwarnings("ignore:.*beneath its modifiers")
def test_weights_shape_keys_and_modifiers_are_carried():
    obj = add("uv_sphere")
    unused, up = obj.vertex_groups.new(name="Unused"), obj.vertex_groups.new(name="Up")
    for vertex in obj.data.vertices:
        up.add([vertex.index], vertex.co.z / 2 + 0.5, "REPLACE")
    obj.shape_key_add(name="Basis")
    key = obj.shape_key_add(name="Tall")
    key.points.foreach_set("co", (triangles(obj)[0] * (1, 1, 2)).ravel())
    key.value, unused.lock_weight = 0.25, True
    obj.modifiers.new("Smooth", "SMOOTH").vertex_group = "Up"
    for part in carved(obj):
        _, verts, places = outer_corners(part)
        weights = [part.vertex_groups["Up"].weight(v) for v in range(len(part.data.vertices))]
        assert np.array(weights)[verts] == approx(places[:, 2] / 2 + 0.5, abs=1e-4)
        assert all(len(vertex.groups) == 1 for vertex in part.data.vertices)
        basis, tall = (values(k.points, "co", 3) for k in part.data.shape_keys.key_blocks)
        assert np.allclose(basis, values(part.data.vertices, "co", 3), atol=1e-5)
        assert np.allclose((tall - basis)[verts], places * (0, 0, 1), atol=1e-4)
        assert part.data.shape_keys.key_blocks["Tall"].value == 0.25
        assert part.vertex_groups["Unused"].lock_weight
        assert part.modifiers["Smooth"].vertex_group == "Up" and is_closed(part)


def test_a_rigged_mesh_still_follows_its_bones():
    bpy.ops.object.armature_add()
    rig, obj = bpy.context.object, add("uv_sphere")
    obj.vertex_groups.new(name="Bone").add(range(len(obj.data.vertices)), 1.0, "REPLACE")
    obj.parent = obj.modifiers.new("Rig", "ARMATURE").object = rig
    rig.pose.bones["Bone"].location, rig.location = (3, 0, 0), (-3, 0, 0)
    scenes = len(bpy.data.scenes)
    parts = carved(obj)
    assert len(parts) == 4
    for part in parts:
        posed = part.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        moves = values(posed.vertices, "co", 3) - values(part.data.vertices, "co", 3)
        assert np.allclose(moves, (3, 0, 0), atol=1e-5)
    assert len(bpy.data.scenes) == scenes and not bpy.data.node_groups


def test_weights_follow_vertices_that_move_into_gaps():
    obj = ball(subdivisions=5)
    group = obj.vertex_groups.new(name="Right")
    group.add([v.index for v in obj.data.vertices if v.co.x > 0], 1.0, "REPLACE")
    for place, size in (((-1, 0, 0), 0.9), ((1, 0, 0), 0.9), ((0.7, 0.7, 0), 0.05)):
        sw.carve_brush(obj, add("cube", size=size, location=place))
        clear = [vertex for vertex in obj.data.vertices if abs(vertex.co.x) > 0.1]
        assert all(bool(vertex.groups) == (vertex.co.x > 0) for vertex in clear)
        assert is_closed(obj)


def test_cut_faces_get_marble_even_uvs_and_a_sharp_rim():
    obj = add("uv_sphere", calc_uvs=False)
    obj.data.shade_smooth()
    obj.scale = (1, 2, 3)
    for place in ((1, 0, 0), (0, 0, 3)):
        sw.carve_brush(obj, ball(place, 0.5))
    mesh, points = obj.data, triangles(obj)[0]
    assert [material and material.name for material in mesh.materials] == [None, "Marble"]
    uvs, sides = read_attribute(mesh, "UVMap"), {}
    for face in mesh.polygons:
        assert face.use_smooth == (face.material_index == 0)
        for corner in face.loop_indices:
            sides.setdefault(mesh.loops[corner].edge_index, set()).add(face.material_index)
        if face.material_index:
            flat, solid = uvs[face.loop_indices], points[list(face.vertices)]
            assert np.linalg.norm(flat[1:] - flat[0], axis=1) == approx(
                np.linalg.norm(solid[1:] - solid[0], axis=1), abs=1e-4
            )
    rim = {edge for edge, materials in sides.items() if len(materials) == 2}
    assert rim and rim == {edge.index for edge in mesh.edges if edge.use_edge_sharp}


def test_a_chosen_interior_joins_the_old_materials_once():
    obj, paint, jade = add("cube"), bpy.data.materials.new("Paint"), bpy.data.materials.new("Jade")
    obj.data.materials.append(paint)
    sw.carve_brush(obj, ball((1, 1, 1), 0.5), interior=jade)
    (piece,) = sw.slice_plane(obj, (0, 0, 0), (0, 0, 1), interior=jade).pieces
    assert list(obj.data.materials) == list(piece.data.materials) == [paint, jade]
    assert "Marble" not in bpy.data.materials


def test_a_twin_that_shares_the_mesh_is_unchanged():
    obj = add("cube")
    twin = bpy.data.objects.new("Twin", obj.data)
    before = faces_by_place(twin)
    sw.carve_brush(obj, ball((1, 1, 1), 0.5))
    assert faces_by_place(twin) == before and not twin.data.materials and volume(obj) < 8


def test_an_object_in_no_scene_can_be_cut():
    obj, tool = add("cube").copy(), add("cube", size=1).copy()
    obj.location, tool.location = (5, 0, 0), (6, 1, 1)
    assert sw.carve_brush(obj, tool, chips=True).removed_volume == approx(0.125)


def test_a_mesh_edited_between_two_hits():
    obj, tool = add("cube"), add("cube", size=1, location=(1, 1, 1))
    sw.carve_brush(obj, tool)
    for vertex in obj.data.vertices:
        vertex.co.x += 10
    assert not sw.carve_brush(obj, tool).changed
    tool.location = (9, -1, -1)
    assert sw.carve_brush(obj, tool).removed_volume == approx(0.125)
    obj.data.flip_normals()
    tool.location = (9, 1, -1)
    sw.carve_brush(obj, tool)
    assert volume(obj) == approx(-8 + 0.375) and is_closed(obj)


def test_a_hit_undone_between_two_hits():
    add("cube").name, add("cube", size=1, location=(1, 1, 1)).name = "Block", "Tool"
    objects = bpy.data.objects
    bpy.ops.ed.undo_push()
    sw.carve_brush(objects["Block"], objects["Tool"])
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    objects = bpy.data.objects
    assert volume(objects["Block"]) == approx(8)
    assert sw.carve_brush(objects["Block"], objects["Tool"]).removed_volume == approx(0.125)
    assert is_closed(objects["Block"])


def test_chips_fall_and_land_on_the_block(scene):
    obj = add("cube")
    (chip,) = sw.carve_dent(obj, (1, 0, 0), (-1, 0, 0), 0.5, chips=True).chips
    sw.let_fall([chip], against=obj)
    (chip,) = sw.carve_dent(obj, (-1, 0, 0), (1, 0, 0), 0.5, chips=True).chips
    chip.location = (0, 0, 2)
    sw.let_fall([chip], against=obj)
    for frame in range(1, 40):
        scene.frame_set(frame)
    assert 1 < chip.matrix_world.translation.z < 1.3


def test_chips_land_on_the_floor_below_the_block(scene):
    floor, beside = add("plane", size=30, location=(0, 0, -1)), add("cube", location=(0, 40, 0))
    obj = add("cube")
    (chip,) = sw.carve_dent(obj, (1, 0, 0), (-1, 0, 0), 0.4, chips=True).chips
    chip.location.x += 0.5
    sw.let_fall(chip, against=obj)
    for frame in range(1, 40):
        scene.frame_set(frame)
    assert -1 < chip.matrix_world.translation.z < -0.7
    assert floor.rigid_body.type == "PASSIVE" and beside.rigid_body is None
