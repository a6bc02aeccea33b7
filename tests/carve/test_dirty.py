"""Meshes as people really have them: open, split, flipped, doubled, overlapping, far away."""

import bmesh
import bpy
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
    from_faces,
    import_model,
    is_closed,
    is_valid,
    join,
    landing_places,
    open_edges,
    open_length,
    surface,
    triangles,
    volume,
)
from mathutils import Matrix
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")

SAMPLES = [
    "Duck.glb",
    "beast.obj",
    "cow.obj",
    "cycloidal.ply",
    "fandisk.obj",
    "featuretype.STL",
    "spot.obj",
    "stanford-bunny.obj",
    "suzanne.obj",
    "teapot.obj",
]


def soup(noise=0.0):
    points, faces = triangles(add("torus", major_segments=20, minor_segments=8))
    corners = points[faces].reshape(-1, 3)
    corners += np.random.default_rng(0).uniform(-noise, noise, corners.shape)
    return from_faces(corners, np.arange(len(corners)).reshape(-1, 3))


def with_flips(share):
    def flip(mesh):
        random = np.random.default_rng(0)
        bmesh.ops.reverse_faces(mesh, faces=[f for f in mesh.faces if random.random() < share])

    return edit(add("uv_sphere"), flip)


def with_duplicates():
    points, faces = triangles(ball())
    return from_faces(points, np.vstack([faces, faces[::3], faces[::7, ::-1]]))


def double_sided():
    points, faces = triangles(ball())
    return from_faces(np.vstack([points, points]), np.vstack([faces, faces[:, ::-1] + len(points)]))


def leaf_card():
    corners = [(-1, -1, 0), (1, -1, 0.3), (1, 1, 0.5), (-1, 1, 0.2)]
    return from_faces(corners * 2, [(0, 1, 2), (0, 2, 3), (6, 5, 4), (7, 6, 4)])


def with_degenerates():
    def crush(mesh):
        for edge in list(mesh.edges)[::9]:
            edge.verts[0].co = edge.verts[1].co

    return edit(ball(subdivisions=4), crush)


def crumpled():
    obj = add("uv_sphere", segments=16, ring_count=8)
    moves = np.random.default_rng(0).normal(0, 0.15, (len(obj.data.vertices), 3))
    obj.data.vertices.foreach_set("co", (triangles(obj)[0] + moves).ravel())
    return obj


def warped_ngons():
    obj = add("cylinder", vertices=24, depth=0.5)
    for vertex in obj.data.vertices:
        vertex.co.z += 0.3 * vertex.co.x * vertex.co.y
    return obj


def text():
    bpy.ops.object.text_add()
    bpy.context.object.data.body, bpy.context.object.data.extrude = "B8g", 0.1
    bpy.ops.object.convert(target="MESH")
    return bpy.context.object


def monkey(modifier):
    obj = add("monkey")
    obj.modifiers.new("Modifier", modifier)
    bpy.ops.object.convert(target="MESH")
    return obj


def heap():
    places = np.random.default_rng(0).uniform(-0.6, 0.6, (12, 3))
    return join(*(add("cube", size=0.8, location=p, rotation=p * 5) for p in places))


def welded_bricks():
    obj = join(*(box((x, y, 0), (x + 1, y + 1, 1)) for x in range(3) for y in range(2)))
    points, faces = triangles(obj)
    points, welds = np.unique(points, axis=0, return_inverse=True)
    return from_faces(points, welds.ravel()[faces])


def far_from_its_origin():
    obj = add("uv_sphere")
    obj.data.transform(Matrix.Translation((900, -500, 300)))
    return obj


def tiny():
    return add("uv_sphere", radius=1e-3)


DIRTY = {
    "soup": soup,
    "noisy soup": lambda: soup(3e-7),
    "mixed normals": lambda: with_flips(0.4),
    "duplicate faces": with_duplicates,
    "degenerate faces": with_degenerates,
    "crumpled": crumpled,
    "warped n-gons": warped_ngons,
    "text": text,
    "monkey": lambda: add("monkey"),
    "smooth monkey": lambda: monkey("SUBSURF"),
    "thick monkey": lambda: monkey("SOLIDIFY"),
    "double-sided": double_sided,
    "leaf card": leaf_card,
    "two in one place": lambda: join(ball(), ball()),
    "heap": heap,
    "welded bricks": welded_bricks,
    "ground": lambda: add("grid"),
    "tube": lambda: add("cylinder", end_fill_type="NOTHING"),
    "far from its origin": far_from_its_origin,
    "tiny": tiny,
}


def check_ten_hits(obj, seed=0):
    radius = 0.03 * np.ptp(triangles(obj)[0], axis=0).max()
    places = landing_places(obj, 10, radius, seed)
    assert len(places) == 10
    tool, pieces = ball(radius=radius), []
    holes, seams, (before, _) = open_length(obj), open_length(obj, weld=False), triangles(obj)
    for place in places:
        tool.location = place
        cut = sw.carve_brush(obj, tool)
        assert cut.changed and not cut.warnings and not cut.used_solver
        pieces += cut.pieces
    assert open_length(obj, *pieces) <= holes + 1e-4 * radius
    assert open_length(obj, *pieces, weld=False) <= seams + 1e-2 * radius
    skin = surface(obj)
    assert all(skin.find_nearest(place)[3] > 0.95 * radius for place in places)
    clear = np.linalg.norm(before[:, None] - np.array(places), axis=2).min(axis=1) > 1.01 * radius
    after = np.vstack([triangles(part)[0] for part in (obj, *pieces)])
    assert len(after) >= clear.sum()
    assert all(skin.find_nearest(p)[3] < 1e-3 * radius for p in before[clear][::50]) or pieces


@pytest.mark.parametrize("name", DIRTY)
def test_ten_hits_on_a_dirty_mesh(name):
    obj = DIRTY[name]()
    was_valid = is_valid(obj)
    check_ten_hits(obj)
    assert is_valid(obj) or not was_valid


@pytest.mark.parametrize("name", SAMPLES)
def test_ten_hits_on_a_real_model(samples, name):
    obj = import_model(samples / "meshes" / name)
    was_closed = is_closed(obj)
    check_ten_hits(obj)
    assert is_closed(obj) or not was_closed


@pytest.mark.filterwarnings("ignore:.*is open here")
@pytest.mark.parametrize("name", DIRTY)
def test_a_slice_of_a_dirty_mesh_keeps_both_sides(name):
    obj = DIRTY[name]()
    before, holes, middle = area(obj), open_length(obj), triangles(obj)[0].mean(axis=0)
    cut = sw.slice_plane(obj, middle, (1, 0.3, 0.2))
    parts = [obj, *cut.pieces]
    old_faces = [f for part in parts for f in part.data.loop_triangles if f.material_index == 0]
    assert cut.pieces and sum(face.area for face in old_faces) == approx(before, rel=1e-3)
    assert cut.warnings or open_length(*parts) <= holes * 1.0001


@pytest.mark.parametrize(("place", "share"), [((0, 0, 0.25), 1), ((1, 0, 0.4), 0.5)])
def test_a_leaf_with_two_sides_loses_only_what_is_hit(place, share):
    obj = leaf_card()
    before = area(obj)
    sw.carve_brush(obj, ball(place, 0.3))
    assert before - area(obj) == approx(2 * share * np.pi * 0.3**2, rel=0.05)


def test_open_trim_adds_nothing_to_the_volume_removed():
    cards = [add("plane", size=0.4, location=(x, 0, 1.2)) for x in (-0.7, 0.2, 0.6)]
    obj = join(add("cube"), *cards)
    cut = sw.carve_brush(obj, box((-2, -2, 0.9), (2, 2, 5)))
    assert cut.removed_volume == approx(0.4, rel=1e-4)


@pytest.mark.parametrize("way", [1, -1])
def test_a_slice_in_two_takes_the_eyes_along_with_the_face(way):
    obj = add("monkey")
    before = area(obj)
    (piece,) = sw.slice_plane(obj, (0, -0.5, 0), (0, way, 0), in_two=True).pieces
    assert triangles(piece)[0][:, 1].max() == approx(-0.5) == triangles(obj)[0][:, 1].min()
    faces = [f for part in (obj, piece) for f in part.data.loop_triangles if f.material_index == 0]
    assert sum(face.area for face in faces) == approx(before, rel=1e-3)
    assert not sw.slice_plane(obj, (0, -0.5, 0), (0, way, 0), in_two=True).changed


@pytest.mark.filterwarnings("ignore:.*is open here")
def test_a_town_is_carved_with_all_its_details():
    town = sw.Town.create(sw.make_grid([(-11, -11), (11, -11), (11, 11), (-11, 11)]))
    town.generate()
    obj = town.to_mesh()
    roof = np.array(surface(obj).find_nearest((0, 0, 30))[0])
    assert sw.carve_brush(obj, ball(roof, 2)).removed_volume > 0
    assert surface(obj).find_nearest(roof)[3] > 1.9
    assert sw.carve_wedge(obj, (0, 0, 3), (0, 0, -1), (1, 0, 0), 3, reach=30).removed_volume > 0
    assert surface(obj).find_nearest((0, 0, 3))[3] > 0.5
    (half,) = sw.slice_plane(obj, (0.3, 0, 0), (1, 0, 0), in_two=True).pieces
    left, right = sorted((triangles(part)[0][:, 0] for part in (obj, half)), key=np.mean)
    assert left.max() == approx(0.3, abs=1e-4) == right.min()


def test_an_open_mesh_that_lies_on_its_own_copy_is_sliced():
    obj = monkey("MIRROR")
    whole = volume(obj)
    cut = sw.slice_plane(obj, (0, 0, -0.4), (0, 0, 1))
    assert cut.pieces and 0.01 < volume(*cut.pieces) < whole / 2 and not cut.warnings


def test_overlapping_cubes_are_cut_where_hit_and_nowhere_else():
    obj = join(box((0, 0, 0), (2, 2, 2)), box((1, 1, 1), (3, 3, 3)))
    before = faces_by_place(obj)
    cut = sw.carve_brush(obj, box((1.5, 0.5, 1.5), (2.5, 1.5, 2.5)))
    assert cut.removed_volume == approx(0.25 + 0.5) and is_closed(obj)
    assert len(before & faces_by_place(obj)) == 9


def test_a_hit_across_a_hole_cuts_what_is_there_and_says_so():
    obj = edit(ball(), lambda mesh: bmesh.ops.delete(mesh, geom=list(mesh.verts)[:1]))
    place = open_edges(obj)[0].mean(axis=0)
    with pytest.warns(sw.StonewrightWarning, match="is open"):
        cut = sw.carve_brush(obj, ball(place, 0.15))
    assert "open" in cut.warnings[0] and is_valid(obj)
    assert surface(obj).find_nearest(place)[3] > 0.14
    assert any(face.material_index == 1 for face in obj.data.polygons)


def test_a_hit_on_a_fin_opens_no_hole():
    def add_fin(mesh):
        a, b = (v for v in mesh.verts if v.co.x > 0 and v.co.y > 0)
        mesh.faces.new([a, b, *(mesh.verts.new((3, 1, v.co.z)) for v in (b, a))])

    obj = edit(add("cube"), add_fin)
    cut = sw.carve_brush(obj, ball((2, 1, 0), 0.3))
    assert surface(obj).find_nearest((2, 1, 0))[3] > 0.29 and not cut.pieces
    assert open_length(obj) == approx(6)


def test_a_hit_in_a_valley_digs_down():
    obj = add("grid", x_subdivisions=20, y_subdivisions=20)
    for vertex in obj.data.vertices:
        vertex.co.z = -np.exp(-8 * vertex.co.length_squared)
    sw.carve_brush(obj, ball((0, 0, -1), 0.1))
    assert surface(obj).ray_cast((0.01, 0.01, 5), (0, 0, -1))[0].z == approx(-1.1, abs=0.01)


@pytest.mark.parametrize("flipped", ["target", "brush", "both"])
@pytest.mark.parametrize("how", ["normals", "scale"])
@pytest.mark.parametrize("place", [(1, 1, 1), (0, 0, 0)])
def test_material_is_removed_whichever_way_faces_point(flipped, how, place):
    obj, tool = add("cube"), add("cube", size=1, location=place)
    for each in {"target": [obj], "brush": [tool], "both": [obj, tool]}[flipped]:
        if how == "normals":
            each.data.flip_normals()
        else:
            each.scale.x = -1
    removed = 0.125 if any(place) else 1
    assert sw.carve_brush(obj, tool).removed_volume == approx(removed)
    assert abs(volume(obj)) == approx(8 - removed) and is_closed(obj)


def test_a_target_that_is_far_away_stretched_and_parented_is_cut_where_hit():
    obj, tool, parent = add("cube"), add("cube", size=1), bpy.data.objects.new("Parent", None)
    bpy.context.scene.collection.objects.link(parent)
    obj.parent, obj.scale, obj.location = parent, (4, 1, 0.5), (0, 0, 10)
    parent.location, parent.rotation_euler = (10000, -20000, 0), (0, 0, np.pi / 2)
    tool.location = (10001, -19996, 10.5)
    assert sw.carve_brush(obj, tool).removed_volume == approx(0.125, rel=1e-4)
    (piece,) = sw.slice_plane(obj, (10000, -20003, 0), (0, 1, 0)).pieces
    assert volume(piece) == approx(2, rel=1e-4)
    assert tuple(piece.matrix_world.translation) == approx((10000, -20003.5, 10), abs=0.01)


def test_loose_edges_and_vertices_survive():
    def add_wires(mesh):
        corner = next(v for v in mesh.verts if min(v.co) > 0)
        mesh.edges.new((corner, mesh.verts.new((5, 5, 5))))
        mesh.edges.new((mesh.verts.new((7, 0, 0)), mesh.verts.new((8, 0, 0))))

    obj = edit(add("cube"), add_wires)
    sw.carve_brush(obj, ball((1, 1, 1), 0.5))
    wires = [edge for edge in obj.data.edges if edge.is_loose]
    assert [[obj.data.vertices[v].co.x for v in edge.vertices] for edge in wires] == [[7, 8]]
    assert is_valid(obj)


def test_the_chip_of_a_leaf_with_two_sides_is_valid():
    back = edit(add("grid"), lambda mesh: bmesh.ops.reverse_faces(mesh, faces=mesh.faces))
    leaf = join(add("grid"), back)
    cut = sw.carve_dent(leaf, (0.8, 0, 0), (0, 0, -1), 0.9, brush="sphere", chips=True)
    assert cut.chips and all(map(is_valid, [leaf, *cut.chips]))
    assert sum(map(area, [leaf, *cut.chips])) == approx(8)


@pytest.mark.parametrize("others", [[], [(0, 2, 4)], [(2, 1, 0)]], ids=["wire", "fin", "twin"])
def test_a_diagonal_that_is_an_edge_already_is_not_doubled(others):
    obj = from_faces([(0, 0, 0), (1, -1, 0), (2, 0, 0), (1, 9, 0), (1, 0, 1)], [range(4), *others])
    if not others:
        edit(obj, lambda mesh: mesh.edges.new(list(mesh.verts)[:3:2]))
    for y in (6, 3, -0.5):
        assert sw.carve_brush(obj, ball((1, y, 0), 0.1)).changed and is_valid(obj)
