"""Blows on earlier blows, and `sw.carving`."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from carve_checks import (
    add,
    ball,
    box,
    faces_by_place,
    from_faces,
    is_closed,
    oracle,
    triangles,
    volume,
)
from pytest import approx
from stonewright.geometry.carve import shapes
from stonewright.scene.carve import mesh_data, pieces
from stonewright.scene.carve.solids import _solids
from stonewright.scene.common.meshes import read_attribute, write_attribute

pytestmark = pytest.mark.usefixtures("scene")


def hammer():
    brush = shapes.named_brush("hammer")
    return from_faces(brush.points * 0.3, brush.triangles)


@pytest.mark.parametrize("target", ["cube", "uv_sphere"])
def test_two_hundred_blows_on_one_spot_pile_up_no_slivers(target):
    obj, tool, random = add(target), hammer(), np.random.default_rng(0)
    expected = oracle(obj)
    with sw.carving(obj):
        for _ in range(200):
            tool.location = random.normal((0, 0, 1), 0.01)
            tool.rotation_euler = random.uniform(0, 6, 3)
            for gone in (tool, *sw.carve_brush(obj, tool).pieces):
                expected -= oracle(gone)
    assert is_closed(obj) and volume(obj) == approx(expected.volume(), rel=1e-6)
    assert len(triangles(obj)[1]) <= 1.1 * expected.num_tri()


def test_a_flat_cut_has_no_vertex_on_a_diagonal():
    obj = add("cube")
    for height in (0.3, 0.1, -0.2):
        piece = sw.slice_plane(obj, (0, 0, height), (0.1, 0.05, 1)).pieces[0]
        assert len(piece.data.vertices) == len(obj.data.vertices) == 8


def test_the_result_does_not_depend_on_the_cache():
    results = []
    for is_cached in (True, False):
        obj = add("cube")
        for seed in range(6):
            sw.carve_dent(obj, (0.05 * seed, 0, 1), (0, 0, -1), 0.6, seed=seed)
            if not is_cached:
                _solids.pop(obj.data.session_uid)
        results.append(sorted(triangles(obj)[0].round(4).tolist()))
    assert results[0] == results[1]


@pytest.mark.parametrize("domain", ["FACE", "CORNER"])
def test_cut_faces_that_were_painted_apart_are_not_merged(domain):
    obj = add("cube")
    sw.slice_plane(obj, (0, 0, 0.5), (0, 0, 1))
    paints = np.arange(len(obj.data.polygons), dtype=float)
    sizes = [face.loop_total for face in obj.data.polygons]
    write_attribute(
        obj.data, "paint", "FLOAT", domain, paints.repeat(sizes if domain == "CORNER" else 1)
    )

    def painted_areas():
        found = read_attribute(obj.data, "paint")
        areas = np.zeros(len(paints))
        for face in obj.data.polygons:
            own = found[face.loop_indices] if domain == "CORNER" else found[[face.index]]
            if face.normal.z > 0.99 and face.center.z > 0.49:
                assert np.ptp(own) < 1e-4
                areas[round(own[0])] += face.area
        return areas

    before = painted_areas()
    sw.carve_brush(obj, box((-0.5, -0.5, 0), (0.5, 0.5, 2)))
    assert painted_areas() == approx(before * 0.75)


def decorated():
    obj = add("uv_sphere")
    obj.data.shade_smooth()
    points = triangles(obj)[0]
    obj.data.normals_split_custom_set_from_vertices((points + (0, 0, 0.2)).tolist())
    write_attribute(obj.data, "height", "FLOAT", "POINT", points[:, 2])
    group = obj.vertex_groups.new(name="Up")
    for index, point in enumerate(points):
        group.add([index], point[2] / 2 + 0.5, "REPLACE")
    return obj


def cuts_of_every_kind(obj):
    made = []
    for seed in range(8):
        point = (0.1 * seed, 0, 0.95 - 0.05 * seed)
        made += sw.carve_dent(obj, point, (0, 0, -1), 0.5, seed=seed, chips=True).chips
    made += sw.carve_wedge(obj, (0, 0, 1), (0, 0, -1), (1, 0, 0), 0.7).pieces
    made += sw.slice_plane(obj, (0.5, 0, 0), (1, 0, 0.2)).pieces
    assert not sw.carve_dent(obj, (9, 9, 9), (0, 0, 1), 0.1).changed
    return [obj, *made]


def described(obj):
    """A row for each vertex, in the order of their places."""
    weights = [obj.vertex_groups["Up"].weight(index) for index in range(len(obj.data.vertices))]
    rows = np.column_stack([triangles(obj)[0], weights, read_attribute(obj.data, "height")])
    return rows[np.argsort(rows[:, :3] @ (1, 0.7071, 0.3183))]


def test_a_block_gives_what_single_cuts_give_with_one_write(monkeypatch):
    singly, obj, writes = cuts_of_every_kind(decorated()), decorated(), []
    before = faces_by_place(obj)
    monkeypatch.setattr(
        pieces,
        "write_mesh",
        lambda data, *rest: (writes.append(data), mesh_data.write_mesh(data, *rest)),
    )
    with sw.carving(obj):
        together = cuts_of_every_kind(obj)
        assert faces_by_place(obj) == before
    assert writes.count(obj.data) == 1
    for one, other in zip(singly, together, strict=True):
        assert is_closed(other) and list(one.data.materials) == list(other.data.materials)
        assert np.allclose(described(one), described(other), atol=1e-4)
    for face in obj.data.polygons:
        normal = np.array(obj.data.corner_normals[face.loop_start].vector)
        place = np.array(obj.data.vertices[face.vertices[0]].co) + (0, 0, 0.2)
        expected = face.normal if face.material_index else place / np.linalg.norm(place)
        assert face.area < 1e-5 or normal @ expected > 0.999
    assert sw.carve_dent(obj, (-1, 0, 0), (1, 0, 0), 0.3).changed and is_closed(obj)


def blocks():
    return [set(getattr(bpy.data, kind).keys()) for kind in ("objects", "meshes", "materials")]


def test_an_error_undoes_every_cut_in_the_block():
    obj = decorated()
    obj.modifiers.new("Smooth", "SUBSURF")
    before = faces_by_place(obj), blocks()
    with pytest.raises(ZeroDivisionError), sw.carving(obj, modifiers="apply"):
        bpy.data.meshes.remove(cuts_of_every_kind(obj)[1].data)
        _ = 1 / 0
    assert (faces_by_place(obj), blocks()) == before and len(obj.modifiers) == 1
    assert not obj.data.materials


def test_a_refusal_that_is_caught_leaves_the_block_in_order():
    obj = add("cube")
    with sw.carving(obj):
        sw.carve_brush(obj, box((0, 0, 0), (2, 2, 2)))
        with pytest.raises(sw.StonewrightError, match="open"):
            sw.carve_brush(obj, add("plane"))
        obj.location.x = 10
        sw.carve_brush(obj, box((8, -2, -2), (10, 0, 0)))
    assert volume(obj) == approx(6)


def move_a_vertex(obj):
    obj.data.vertices[0].co.x -= 1


def enter_edit_mode(obj):
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode="EDIT")


EDITS = {
    "vertex": move_a_vertex,
    "uv": lambda obj: setattr(obj.data.uv_layers[0].uv[0], "vector", (5, 5)),
    "attribute": lambda obj: obj.data.attributes.new("wear", "FLOAT", "POINT"),
    "vertices": lambda obj: obj.data.vertices.add(1),
    "mesh": lambda obj: setattr(obj, "data", obj.data.copy()),
    "material": lambda obj: obj.data.materials.append(None),
    "modifier": lambda obj: obj.modifiers.new("Mirror", "MIRROR"),
    "mode": enter_edit_mode,
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_inside_the_block_is_refused_and_kept(edit):
    obj = add("cube")
    with pytest.raises(sw.StonewrightError, match="edited inside"), sw.carving(obj):
        sw.slice_plane(obj, (0, 0, 0), (0, 0, 1))
        EDITS[edit](obj)
        edited = faces_by_place(obj)
    assert faces_by_place(obj) == edited and list(bpy.data.objects) == [obj]
    bpy.ops.object.mode_set(mode="OBJECT")


@pytest.mark.parametrize("goes_on", [False, True])
def test_deleting_the_object_inside_the_block_is_refused(goes_on):
    obj = add("cube")
    data = obj.data
    with pytest.raises(sw.StonewrightError, match="deleted"), sw.carving(obj):
        sw.slice_plane(obj, (0, 0, 0), (0, 0, 1))
        bpy.data.objects.remove(obj)
        if goes_on:
            sw.carve_dent(obj, (1, 0, 0), (-1, 0, 0), 0.3)
    assert len(data.polygons) == 6 and not bpy.data.objects


def test_what_cannot_be_done_inside_a_block_is_refused():
    obj = add("cube")
    obj.shape_key_add(name="Basis")
    key, boss = obj.shape_key_add(name="Wide"), sw.Boss.create(obj)
    key.points[0].co.x -= 1
    key.value = 0
    with sw.carving(obj):
        with pytest.raises(sw.StonewrightError, match="End that block"), sw.carving(obj):
            pass
        with pytest.raises(sw.StonewrightError, match="End that block"):
            boss.hit((1, 0, 0), (-1, 0, 0))
        key.value = 1
        with pytest.raises(sw.StonewrightError, match="one block for each pose"):
            sw.carve_dent(obj, (1, 0, 0), (-1, 0, 0), 0.3)
    other = ball()
    other.modifiers.new("Mirror", "MIRROR")
    with pytest.raises(sw.StonewrightError, match="Begin the block"), sw.carving(other):
        sw.carve_dent(other, (1, 0, 0), (-1, 0, 0), 0.3, modifiers="apply")


def test_a_deeper_dent_takes_out_more_through_the_same_opening():
    cuts = [sw.carve_dent(add("cube"), (0, 0, 1), (0, 0, -1), 0.5, depth=d) for d in (1, 2.5)]
    assert cuts[1].removed_volume == approx(2.5 * cuts[0].removed_volume, rel=1e-4)


@pytest.mark.parametrize("modifiers", ["keep", "apply"])
@pytest.mark.parametrize("action", ["undo", "load"])
def test_undoing_or_loading_inside_a_block_is_refused(action, modifiers, empty_file):
    obj = add("cube")
    obj.modifiers.new(
        "Weld" if modifiers == "apply" else "Shade",
        "WELD" if modifiers == "apply" else "WEIGHTED_NORMAL",
    )
    bpy.ops.ed.undo_push()
    with pytest.raises(sw.StonewrightError, match="undone"), sw.carving(obj, modifiers=modifiers):
        sw.slice_plane(obj, (0, 0, 0), (0, 0, 1))
        bpy.ops.ed.undo_push()
        bpy.ops.ed.undo() if action == "undo" else bpy.ops.wm.read_homefile(filepath=empty_file)
    assert [len(mesh.polygons) for mesh in bpy.data.meshes] == [6] * (action == "undo")


def test_a_purge_inside_a_block_loses_nothing():
    obj = decorated()
    obj.modifiers.new("Weld", "WELD")
    with sw.carving(obj, modifiers="apply"):
        sw.carve_dent(obj, (0, 0, 1), (0, 0, -1), 0.5)
        bpy.data.orphans_purge()
    assert obj.data.materials[1].name == "Marble" and len(bpy.data.meshes) == 1
    assert all(vertex.groups for vertex in obj.data.vertices)


@pytest.mark.parametrize("edit", ["weights", "levels"])
def test_an_edit_beneath_what_a_block_applies_is_refused(edit):
    obj = add("cube")
    group, smooth = obj.vertex_groups.new(), obj.modifiers.new("Smooth", "SUBSURF")
    with pytest.raises(sw.StonewrightError, match="inside"), sw.carving(obj, modifiers="apply"):
        sw.slice_plane(obj, (0, 0, 0.2), (0, 0, 1))
        group.add([0], 1, "REPLACE") if edit == "weights" else setattr(smooth, "levels", 2)
    assert len(obj.data.polygons) == 6 and len(obj.modifiers) == 1


def test_a_failed_block_deletes_its_pieces_pieces_and_spares_another_block():
    one, other = add("cube"), add("cube", location=(5, 0, 0))
    with sw.carving(other), pytest.raises(ZeroDivisionError), sw.carving(one):
        sw.fracture(sw.slice_plane(one, (0, 0, 0), (0, 0, 1)).pieces[0], 3)
        sw.carve_brush(other, tool := box((5, 0, 0), (7, 2, 2)))
        _ = 1 / 0
    assert set(bpy.data.objects) == {one, other, tool} and volume(one, other) == approx(15)
    assert [each and each.name for each in other.data.materials] == [None, "Marble"]
