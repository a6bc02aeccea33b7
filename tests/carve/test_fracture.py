"""Fracture: its patterns, what its pieces keep, dirty meshes, and bad input."""

import itertools

import bmesh
import bpy
import manifold3d
import numpy as np
import pytest
import stonewright as sw
from carve_checks import (
    add,
    area,
    ball,
    box,
    edit,
    faces_by_place,
    filled,
    from_faces,
    import_model,
    is_closed,
    is_valid,
    join,
    oracle,
    prism,
    surface,
    triangles,
    values,
    volume,
)
from mathutils import Vector

pytestmark = pytest.mark.usefixtures("scene")


def broken(obj, *arguments, **options):
    return [obj, *sw.fracture(obj, *arguments, **options).pieces]


def assert_whole(pieces, expected, tolerance=1e-5):
    """The pieces are closed, come largest first, add up, and have their origins in the middle."""
    volumes = np.array([volume(piece) for piece in pieces])
    assert all(map(is_closed, pieces))
    assert volumes.sum() == pytest.approx(expected, rel=tolerance)
    assert (np.diff(np.abs(volumes)) < 1e-5 * abs(expected)).all()
    for piece in pieces:
        points, faces = triangles(piece)
        corners = points[faces] - piece.matrix_world.translation[:]
        cones = np.linalg.det(corners)
        assert np.abs(cones @ corners.sum(axis=1) / cones.sum()).max() < 1e-3 * np.ptp(corners)
    return np.abs(volumes)


def drawn(*objects):
    """The vertices that Blender draws, in world space."""
    depsgraph, found = bpy.context.evaluated_depsgraph_get(), []
    for obj in objects:
        matrix = np.array(obj.matrix_world)
        points = values(obj.evaluated_get(depsgraph).data.vertices, "co", 3)
        found.append(points @ matrix[:3, :3].T + matrix[:3, 3])
    return np.vstack(found)


def sides(piece):
    return np.ptp(triangles(piece)[0], axis=0)


def without_faces(obj, is_dropped):
    def drop(mesh):
        bmesh.ops.delete(mesh, geom=list(filter(is_dropped, mesh.faces)), context="FACES")

    return edit(obj, drop)


# Patterns


@pytest.mark.parametrize("count", [2, 20])
def test_a_convex_solid_gives_as_many_even_pieces_as_asked(count):
    obj = ball((3, 1, 2))
    expected = volume(obj)
    volumes = assert_whole(broken(obj, count), expected)
    assert len(volumes) == count and volumes.max() < 3 * volumes.min()


def test_a_thin_slanted_rod_breaks_evenly():
    obj = add("cylinder", radius=0.01, depth=9, vertices=6, rotation=(0.6, 0.7, 0))
    expected = volume(obj)
    volumes = assert_whole(broken(obj, 8), expected)
    assert len(volumes) == 8 and volumes.max() < 5 * volumes.min()


def test_each_piece_is_the_voronoi_cell_of_its_point_in_world_space():
    obj = add("cube", location=(5, 0, 1), rotation=(0.3, 0, 0.5))
    obj.scale = 3, 1, 0.5
    solid, inside = oracle(obj), np.random.default_rng(0).uniform(-1, 1, (7, 3))
    points = np.array([obj.matrix_world @ Vector(point) for point in inside])
    pieces = broken(obj, points=points)
    expected = []
    for own in points:
        cell = solid
        for other in (point for point in points if (point != own).any()):
            normal = (own - other) / np.linalg.norm(own - other)
            cell = cell.trim_by_plane(normal, normal @ (own + other) / 2)
        expected.append(cell.volume())
    assert assert_whole(pieces, 12) == pytest.approx(sorted(expected, reverse=True), rel=1e-4)


def test_points_on_a_grid_give_blocks_of_twelve_triangles():
    pieces = broken(add("cube"), points=list(itertools.product((-0.5, 0.5), repeat=3)))
    assert assert_whole(pieces, 8) == pytest.approx([1] * 8)
    assert [len(triangles(piece)[1]) for piece in pieces] == [12] * 8


def test_points_may_lie_on_the_surface():
    obj = add("cube")
    assert len(assert_whole(broken(obj, points=triangles(obj)[0]), 8)) == 8


def test_flat_faces_have_only_their_corners():
    for piece in broken(add("cube"), 12):
        corners = manifold3d.Manifold.hull_points(triangles(piece)[0]).simplify(1e-5)
        assert len(triangles(piece)[1]) == corners.num_tri()


def test_pieces_are_smaller_near_a_blow():
    pieces = broken(add("cube", location=(9, 0, 0)), 24, near=(10, 0, 0))
    volumes = assert_whole(pieces, 8)
    distances = [(piece.location - Vector((10, 0, 0))).length for piece in pieces]
    by_distance = volumes[np.argsort(distances)]
    assert len(pieces) == 24 and by_distance[-6:].mean() > 5 * by_distance[:6].mean()


@pytest.mark.parametrize(("grain", "axis"), [(None, 1), ((0, 0, 2), 2)])
def test_splinters_run_along_the_grain(grain, axis):
    obj = add("cube", rotation=(0, 0, np.pi / 2))
    obj.scale.x = 1.2
    means = np.mean([sides(piece) for piece in broken(obj, 16, stretch=6, grain=grain)], axis=0)
    assert means[axis] > 2 * np.delete(means, axis).max()


def test_rough_faces_match_their_neighbors():
    flat, rough = (broken(add("cube"), 5, roughness=roughness) for roughness in (0, 1))
    assert_whole(rough, 8)
    assert len(rough) == 5 and sum(map(area, rough)) > 1.01 * sum(map(area, flat))
    for a, b in itertools.combinations(map(oracle, rough), 2):
        assert (a ^ b).volume() < 1e-5
    for piece in rough:  # Triangles meet only at their vertices.
        skin, faces = surface(piece), triangles(piece)[1]
        assert all(set(faces[a]) & set(faces[b]) for a, b in skin.overlap(skin))


def test_the_seed_decides():
    first, again, other = (broken(add("cube"), 3, seed=seed) for seed in (1, 1, -2))
    assert np.array_equal(drawn(*first), drawn(*again))
    assert volume(first[0]) != volume(other[0])


def test_rims_on_a_fine_surface_lose_their_slivers_and_still_match():
    obj = ball(subdivisions=6)
    solid, skin, normal = oracle(obj), surface(obj), np.array([0.48, 0.6, 0.64])
    pieces = broken(obj, points=[-0.1 * normal, 0.3 * normal])
    assert_whole(pieces, solid.volume())
    exact = solid.split_by_plane(normal, 0.1)
    assert sum(len(triangles(p)[1]) for p in pieces) < sum(half.num_tri() for half in exact) - 200
    assert max(skin.find_nearest(point)[3] for point in drawn(*pieces)) < 1e-6
    rims = [points[np.abs(points @ normal - 0.1) < 1e-6] for points in map(drawn, pieces)]
    shared = np.linalg.norm(rims[0][:, None] - rims[1], axis=2).min(axis=1) < 1e-6
    assert shared.mean() > 0.9


# What pieces keep


def split_edges(mesh):
    bmesh.ops.split_edges(mesh, edges=mesh.edges[:])


@pytest.mark.parametrize("change", [lambda mesh: None, split_edges])
def test_pieces_keep_uvs_normals_weights_shape_keys_and_materials(change):
    obj, jade = edit(ball(), change), bpy.data.materials.new("Jade")
    data, expected = obj.data, volume(obj)
    points = values(data.vertices, "co", 3)
    corners = points[values(data.loops, "vertex_index", 1, np.int32)[:, 0]]
    data.uv_layers[0].uv.foreach_set("vector", corners[:, :2].ravel())
    data.shade_smooth()
    data.normals_split_custom_set((corners + (0, 0, 0.3)).tolist())
    data.attributes.new("height", "FLOAT", "POINT").data.foreach_set("value", points[:, 2].copy())
    group = obj.vertex_groups.new(name="Right")
    for index, point in enumerate(points):
        group.add([index], (point[0] + 1) / 2, "REPLACE")
    obj.shape_key_add()
    raised = obj.shape_key_add(name="Up")
    raised.value = 0
    raised.points.foreach_set("co", (points + (0, 0, 1)).ravel())

    pieces = broken(obj, 4, interior=jade)
    assert_whole(pieces, expected, 1e-4)
    for piece in pieces:
        data, points = piece.data, triangles(piece)[0]
        assert data.materials[:] == [None, jade]
        assert {face.material_index for face in data.polygons} == {0, 1}
        moves = values(data.shape_keys.key_blocks["Up"].points, "co", 3) - values(
            data.vertices, "co", 3
        )
        assert np.allclose(moves, (0, 0, 1), atol=1e-5)
        for face in data.polygons:
            for corner, vertex in zip(face.loop_indices, face.vertices, strict=True):
                normal, place = data.corner_normals[corner].vector, points[vertex]
                if face.material_index:
                    assert normal.dot(face.normal) > 0.99
                    continue
                assert normal.dot(Vector(place + (0, 0, 0.3)).normalized()) > 0.995
                assert np.allclose(data.uv_layers[0].uv[corner].vector, place[:2], atol=1e-5)
                assert data.attributes["height"].data[vertex].value == pytest.approx(
                    place[2], abs=1e-5
                )
                weight = piece.vertex_groups["Right"].weight(vertex)
                assert weight == pytest.approx((place[0] + 1) / 2, abs=1e-5)


def test_parents_and_children_stay_where_they_are():
    parent, obj, children = ball((0, 4, 0)), add("cube"), [ball((0, 0, 3)), ball((3, 0, 0))]
    parent.rotation_euler.z, parent.scale, obj.parent, obj.scale.x = 1, (1, 2, 1), parent, -1
    for child, kind in zip(children, ("OBJECT", "VERTEX_3"), strict=True):
        child.parent, child.parent_type, child.parent_vertices = obj, kind, (1, 4, 7)
    before, skin = drawn(*children), oracle(obj).bounding_box()
    pieces = broken(obj, 5)
    assert_whole(pieces, -16)
    assert np.allclose(drawn(*children), before, atol=1e-5)
    assert np.allclose([*drawn(*pieces).min(axis=0), *drawn(*pieces).max(axis=0)], skin, atol=1e-5)
    assert all(piece.parent == parent for piece in pieces)


def test_an_object_with_a_keyed_location_goes_on_moving(scene):
    obj = add("cube")
    for frame in (11, 1):
        obj.location.x = frame - 1
        obj.keyframe_insert("location", frame=frame)
    assert_whole(broken(obj, 3), 8)
    before = drawn(obj)
    scene.frame_set(11)
    assert np.allclose(drawn(obj), before + (10, 0, 0), atol=1e-5)


@pytest.mark.parametrize("cause", ["animated", "constraints"])
def test_an_object_that_would_jump_keeps_its_origin(scene, cause):
    obj = add("cube")
    if cause == "animated":
        obj.keyframe_insert("rotation_euler")
    else:
        obj.constraints.new("COPY_LOCATION").target = ball()
    with pytest.warns(sw.StonewrightWarning, match=f"keeps its old origin.*{cause}"):
        pieces = broken(obj, 3)
    scene.frame_set(5)
    assert np.abs(drawn(*pieces)).max() == pytest.approx(1) and volume(*pieces) == pytest.approx(8)


@pytest.mark.parametrize("is_open", [False, True])
def test_a_posed_mesh_breaks_as_it_is_seen_and_still_follows_its_rig(is_open):
    bpy.ops.object.armature_add()
    rig, obj = bpy.context.object, box((-1, -1, 0), (1, 1, 4))
    without_faces(obj, lambda face: is_open and face.normal.z < -0.5)
    obj.vertex_groups.new(name="Bone").add(range(8), 1, "REPLACE")
    obj.modifiers.new("Rig", "ARMATURE").object = rig
    rig.pose.bones[0].location.y = 10
    pieces = broken(obj, points=[(0, 0, 11), (0, 0, 14)])
    assert np.allclose([piece.location for piece in pieces], [(0, 0, 11.25), (0, 0, 13.25)])
    assert np.allclose(drawn(obj).max(axis=0), (1, 1, 12.5)) and all(map(is_closed, pieces))
    rig.pose.bones[0].location.y = 0
    assert np.allclose(np.sort(drawn(*pieces)[:, 2])[[0, -1]], (0, 4), atol=1e-5)


def test_applied_modifiers_are_broken_too():
    obj = box((1, 0, 0), (2, 1, 1))
    obj.modifiers.new("Mirror", "MIRROR")
    pieces = broken(obj, 4, modifiers="apply")
    assert_whole(pieces, 2)
    assert not any(piece.modifiers for piece in pieces)


@pytest.mark.parametrize("change", [lambda mesh: None, split_edges])
def test_fracture_goes_between_other_cuts_in_one_block(change):
    obj = edit(add("cube"), change)
    obj.vertex_groups.new(name="All").add(range(len(obj.data.vertices)), 0.5, "REPLACE")
    with sw.carving(obj):
        removed = sw.carve_dent(obj, (0, 0, 1), (0, 0, -1), 1).removed_volume
        pieces = sw.fracture(obj, 3).pieces + sw.fracture(obj, 2).pieces
    assert volume(obj, *pieces) == pytest.approx(8 - removed)
    for piece in (obj, *pieces):
        assert is_closed(piece)
        assert [v.groups[0].weight for v in piece.data.vertices] == pytest.approx(
            [0.5] * len(piece.data.vertices)
        )


# Dirty meshes


def pipe():
    """Open at its lower end, where the inner and the outer wall each have a border."""
    rings = [(2, 0), (2, 1), (1, 1), (1, 0)]
    points = [(r * x, r * y, z) for r, z in rings for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
    steps = [(4 * ring + k, 4 * ring + (k + 1) % 4) for ring in range(3) for k in range(4)]
    return from_faces(points, [(a, b, b + 4, a + 4) for a, b in steps])


def without_floor(obj):
    return without_faces(obj, lambda face: face.normal.z < -0.5)


def flip_one(mesh):
    next(iter(mesh.faces)).normal_flip()


def double_one(mesh):
    split_edges(mesh)
    bmesh.ops.duplicate(mesh, geom=mesh.faces[:1])


DIRTY = {
    "no floor": (lambda: without_floor(add("cube")), 8),
    "low, with no floor": (lambda: without_floor(box((0, 0, 0), (4, 4, 1))), 16),
    "bent hole": (
        lambda: without_floor(prism([(0, 0), (9, 0), (9, 1), (1, 1), (1, 9), (0, 9)])),
        17,
    ),
    "pipe": (pipe, 12),
    "split seams": (lambda: edit(add("cube"), split_edges), 8),
    "flipped face": (lambda: edit(add("cube"), flip_one), 8),
    "doubled face": (lambda: edit(add("cube"), double_one), 8),
    "inside out": (lambda: edit(add("cube"), lambda m: [f.normal_flip() for f in m.faces]), -8),
    "overlapping": (lambda: join(add("cube"), add("cube", location=(1, 0.5, 0.5))), 16),
    "hollow": (
        lambda: join(
            add("cube"), edit(add("cube", size=0.5), lambda m: [f.normal_flip() for f in m.faces])
        ),
        7.875,
    ),
}


@pytest.mark.parametrize("name", DIRTY)
def test_a_dirty_mesh_gives_closed_pieces(name):
    make, expected = DIRTY[name]
    assert_whole(broken(make(), 5), expected)


def test_a_lid_covers_just_its_hole_in_the_interior_material():
    pieces = broken(pipe(), 3)
    lids = [face for piece in pieces for face in piece.data.polygons if face.normal.z < -0.9999]
    assert sum(face.area for face in lids) == pytest.approx(12)
    assert {face.material_index for face in lids} == {1}


def test_a_bent_slit_is_closed_along_its_length():
    obj = add("torus", major_segments=12, minor_segments=4)
    expected = volume(obj)
    without_faces(obj, lambda face: face.index % 4 == 0 and face.index < 36)
    assert_whole(broken(obj, 3), expected, 0.02)


def test_no_lid_hides_a_window_in_its_wall():
    wall = without_faces(box((0, 0, 0), (1, 4, 4)), lambda face: face.normal.y < -0.5)
    pane = add("plane", size=1, location=(0.5, 0.1, 2), rotation=(np.pi / 2, 0, 0))
    pane.scale.y = 4
    pieces = broken(join(wall, pane), points=[(0.5, 2, 1), (0.5, 2, 3.5)])
    is_hit, _, _, face = pieces[0].ray_cast((0.1, -9, 0.2), (0, 1, 0))
    assert is_hit and pieces[0].data.polygons[face].material_index == 0


def test_fragments_of_a_cell_are_apart_unless_their_parts_touch():
    fork = prism([(0, 0), (3, 0), (3, 4), (2, 4), (2, 1), (1, 1), (1, 4), (0, 4)])
    points = [(0.5, 0.5, 0.5), (0.5, 3.5, 0.5)]
    assert assert_whole(broken(fork, points=points), 9) == pytest.approx([5, 2, 2])
    parts = join(box((0, 0, 0), (1, 4, 1)), box((0.5, 3, 0), (2, 4, 1)), box((5, 3, 0), (6, 4, 1)))
    assert assert_whole(broken(parts, points=points), 6.5) == pytest.approx([3.5, 2, 1])


def test_a_sheet_goes_with_the_pieces_that_it_lies_in():
    obj = join(add("cube"), add("plane", size=6, location=(0, 0, 0.3)))
    pieces = broken(obj, 9, roughness=0.5)
    outside = [f for piece in pieces for f in piece.data.polygons if f.material_index == 0]
    assert len(pieces) == 9 and all(map(is_valid, pieces))
    assert sum(face.area for face in outside) == pytest.approx(24 + 36)


@pytest.mark.parametrize("name", ["Duck.glb", "suzanne.obj", "teapot.obj"])
def test_real_models_give_closed_pieces(samples, name):
    obj = import_model(samples / "meshes" / name)
    corners = filled(obj)
    assert_whole(broken(obj, 8), np.linalg.det(corners).sum() / 6, 1e-3)


# The tool, and bad input


def test_the_tool_takes_its_points_from_the_selection():
    obj, marker = add("cube"), from_faces([(0.5, 0, -0.5), (0.5, 0, 0.5)], [])
    with pytest.raises(RuntimeError, match="There are no points"):
        bpy.ops.stonewright.shatter(pattern="POINTS")
    bpy.ops.object.empty_add(location=(-0.5, 0, 0))
    marker.select_set(True)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.stonewright.shatter(pattern="POINTS", pieces="FALL")
    pieces = bpy.context.selected_objects
    assert len(assert_whole(pieces, 8)) == 3
    assert {piece.rigid_body.type for piece in pieces} == {"ACTIVE"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"count": 1}, "count is 1.*from 2 to 5,000"),
        ({"count": 5001}, "from 2 to 5,000"),
        ({"count": 2.5}, "whole number"),
        ({"points": [(0, 0, 0)]}, "from 2 to 5,000 points"),
        ({"points": [(0, 0, 0), (0, 0, 1.5)]}, r"\(0, 0, 1.5\) is outside the mesh"),
        ({"points": [(0, 0, 0), (0, 0, 1e300)]}, "outside the mesh"),
        ({"points": [(0, 0, 0), (0.5, 0, 0), (0.5, 0, 0)]}, r"same place, \(0.5, 0, 0\)"),
        ({"points": [(0, 0, 0), (0, 0, np.nan)]}, "finite"),
        ({"points": [(0, 0, 0), (0.5, 0, 0)], "near": (1, 0, 0)}, "either points or near"),
        ({"near": (0, 0)}, "three finite numbers"),
        ({"stretch": 0}, "stretch is 0"),
        ({"grain": (0, 0, 0)}, "grain is zero"),
        ({"roughness": 2}, "roughness is 2"),
        ({"interior": "Jade"}, "must be a material"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    obj = without_floor(add("cube"))
    before = faces_by_place(obj)
    with pytest.raises(sw.StonewrightError, match=message):
        sw.fracture(obj, **options)
    assert faces_by_place(obj) == before and len(bpy.data.objects) == 1 and not bpy.data.materials


def test_a_mesh_with_no_volume_is_refused():
    flat, grid = box((0, 0, 0), (1, 1, 0)), add("grid")
    for vertex in grid.data.vertices:
        vertex.co.z = 0.2 * np.sin(3 * vertex.co.x)
    for obj in (
        add("plane"),
        flat,
        grid,
        from_faces([], []),
        from_faces([(0, 0, 0)] * 3, [(0, 1, 2)]),
    ):
        before = faces_by_place(obj)
        with pytest.raises(sw.StonewrightError, match="no volume"):
            sw.fracture(obj)
        assert faces_by_place(obj) == before
