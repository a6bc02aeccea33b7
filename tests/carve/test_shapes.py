"""The shape that each cut leaves, against manifold3d and against volumes known in advance."""

import math

import bpy
import numpy as np
import pytest
import stonewright as sw
from carve_checks import (
    add,
    area,
    ball,
    box,
    faces_by_place,
    is_closed,
    join,
    oracle,
    prism,
    triangles,
    volume,
)
from pytest import approx

pytestmark = pytest.mark.usefixtures("scene")

U = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
TARGETS = {
    "cube": lambda: add("cube"),
    "sphere": lambda: add("uv_sphere"),
    "torus": lambda: add("torus", minor_radius=0.4),
    "cylinder": lambda: add("cylinder"),
    "u": lambda: prism(np.array(U) * 0.7 - 1),
}
BRUSHES = {
    "ball": lambda: ball(radius=0.6),
    "cube": lambda: add("cube", size=0.9),
    "ring": lambda: add("torus", major_radius=0.6, major_segments=16, minor_segments=6),
    "u": lambda: prism(np.array(U) * 0.4 - 0.6, 0.5),
}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("brush", BRUSHES)
def test_hits_match_the_oracle(target, brush):
    random = np.random.default_rng(1)
    tool = BRUSHES[brush]()
    for _ in range(4):
        obj = TARGETS[target]()
        tool.location, tool.rotation_euler = random.uniform(-1, 1, 3), random.uniform(0, 6, 3)
        before, expected = volume(obj), (oracle(obj) - oracle(tool)).volume()
        cut = sw.carve_brush(obj, tool, chips=True)
        assert volume(obj, *cut.pieces) == approx(expected, rel=1e-6)
        assert cut.removed_volume == approx(before - expected, abs=1e-5)
        assert volume(*cut.chips) == approx(cut.removed_volume, abs=1e-5)
        assert all(map(is_closed, [obj, *cut.pieces, *cut.chips]))
        assert not cut.used_solver and not cut.warnings


def test_a_thousand_hits_in_a_row():
    obj, tool, random = ball(subdivisions=4), ball(subdivisions=1), np.random.default_rng(0)
    expected, pieces = oracle(obj), []
    for _ in range(50):
        with sw.carving(obj):
            for index in random.integers(len(obj.data.vertices), size=20):
                tool.location = obj.data.vertices[index].co
                tool.rotation_euler, tool.scale = (
                    random.uniform(0, 6, 3),
                    random.uniform(0.04, 0.16, 3),
                )
                expected -= oracle(tool)
                for piece in sw.carve_brush(obj, tool).pieces:
                    pieces.append(piece)
                    expected -= oracle(piece)
    assert all(map(is_closed, [obj, *pieces]))
    assert volume(obj) == approx(expected.volume(), rel=1e-5)


def test_a_cut_within_one_face_leaves_the_other_faces_alone():
    obj = add("cube")
    before = faces_by_place(obj)
    cut = sw.carve_brush(obj, box((0.3, -0.6, 0.5), (0.5, -0.4, 2)))
    assert cut.removed_volume == approx(0.02, rel=1e-5)
    assert len(before & faces_by_place(obj)) == 5
    assert area(obj) == approx(24.4) and is_closed(obj)


def test_a_brush_inside_makes_a_cavity_that_stays_with_its_piece():
    obj = add("cube")
    cut = sw.carve_brush(obj, box((0.6, 0, 0), (0.8, 0.5, 0.5)))
    assert volume(obj) == approx(7.95) and not cut.pieces
    (piece,) = sw.slice_plane(obj, (0.5, 0, 0), (1, 0, 0)).pieces
    assert volume(piece) == approx(1.95) and volume(obj) == approx(6)


def test_a_slice_through_a_cavity_has_a_hole_in_its_cap():
    obj = add("cube")
    sw.carve_brush(obj, add("cube", size=1))
    obj.data.vertices[0].co.x *= 1.0000001  # so that the cavity has to be found again
    (piece,) = sw.slice_plane(obj, (0, 0, 0), (0, 0, 1)).pieces
    assert area(obj) == approx(12 + 3 + 3) and area(piece) == approx(18)


def test_a_miss_changes_nothing():
    obj = add("cube")
    before = faces_by_place(obj)
    cuts = [
        sw.carve_brush(obj, ball((1.8, 1.8, 1.8)), chips=True),
        sw.carve_brush(obj, ball((50, 0, 0))),
        sw.slice_plane(obj, (0, 0, 3), (0, 0, 1)),
        sw.slice_plane(obj, (0, 0, 3), (0, 0, -1)),
        sw.slice_plane(obj, (0, 0, 1), (0, 0, 1)),
    ]
    assert all(not (c.changed or c.pieces or c.chips or c.removed_volume) for c in cuts)
    assert faces_by_place(obj) == before and not obj.data.materials


@pytest.mark.parametrize("size", [2, 5])
def test_a_swallowed_target_stays_as_an_empty_object(size):
    obj, tool = add("cube"), add("cube", size=size)
    cut = sw.carve_brush(obj, tool, chips=True)
    assert len(obj.data.vertices) == 0 and cut.removed_volume == approx(8)
    assert volume(*cut.chips) == approx(8)
    assert not sw.carve_brush(obj, tool).changed


@pytest.mark.parametrize("normal", [(1, 0, 0), (0, 0, -1), (1, 1, 0)])
def test_a_sphere_sliced_through_its_vertices_gives_equal_halves(normal):
    obj = add("uv_sphere")
    whole = volume(obj)
    (piece,) = sw.slice_plane(obj, (0, 0, 0), normal).pieces
    assert volume(obj) == approx(whole / 2) and volume(piece) == approx(whole / 2)
    assert is_closed(obj) and is_closed(piece)
    assert (triangles(obj)[0] @ normal).max() < 1e-5
    assert min(face.area for face in obj.data.polygons) > 1e-5


@pytest.mark.parametrize("height", [-0.5, 0.5])
def test_a_gap_moves_the_piece_away_from_the_plane(height):
    (piece,) = sw.slice_plane(add("cube"), (0, 0, height), (0, 0, 3), gap=0.2).pieces
    assert piece.location.z == approx(math.copysign(0.95, height))


def test_three_slices_of_a_cube_give_eight_pieces():
    pieces = [add("cube")]
    for normal in np.eye(3):
        pieces += [new for old in pieces for new in sw.slice_plane(old, (0, 0, 0), normal).pieces]
    assert [volume(piece) for piece in pieces] == approx([1] * 8)
    assert [area(piece) for piece in pieces] == approx([6] * 8)
    assert all(map(is_closed, pieces))


@pytest.mark.parametrize("normal", [(0, 0, 1), (1, 0, 0), (0.1, 0.2, 1)])
def test_caps_of_a_torus_follow_its_section(normal):
    obj = add("torus")
    unit = np.array(normal) / np.linalg.norm(normal)
    ahead, behind = oracle(obj).split_by_plane(unit, 0)
    (piece,) = sw.slice_plane(obj, (0, 0, 0), normal).pieces
    assert area(obj) == approx(behind.surface_area(), rel=1e-4)
    assert volume(piece) == approx(ahead.volume(), rel=1e-5)
    assert is_closed(obj) and is_closed(piece)


@pytest.mark.parametrize(
    ("point", "normal", "volumes", "areas"),
    [
        ((0, 2, 0), (0, 1, 0), [5, 1, 1], [22, 6, 6]),
        ((0, 2, 0), (0, -1, 0), [5, 1, 1], [22, 6, 6]),
        ((0, 1, 0), (0, 1, 0), [3, 2, 2], [14, 10, 10]),  # flush with the floor of the U
        ((0, 0, 0.5), (0, 0, 1), [3.5, 3.5], [22, 22]),
    ],
)
def test_every_piece_of_a_u_is_found(point, normal, volumes, areas):
    obj = prism(U)
    parts = [obj, *sw.slice_plane(obj, point, normal).pieces]
    assert [volume(part) for part in parts] == approx(volumes)
    assert [area(part) for part in parts] == approx(areas)
    assert all(map(is_closed, parts))


def test_pieces_have_their_origin_at_their_center_of_mass():
    obj = add("cone", vertices=64, depth=4, location=(5, 0, 0), rotation=(0, math.pi / 2, 0))
    (tip,) = sw.slice_plane(obj, (5, 0, 0), (1, 0, 0)).pieces
    assert tuple(tip.matrix_world.translation) == approx((5.5, 0, 0), abs=1e-5)
    assert tip.users_collection == obj.users_collection
    assert not tip.select_get() and bpy.context.object == obj


def test_parts_that_were_already_apart_stay():
    obj = join(box((0, 0, 0), (4, 1, 1)), box((9, 0, 0), (10, 1, 1)), box((0, 5, 0), (1, 6, 1)))
    (piece,) = sw.carve_brush(obj, box((2.5, -1, -1), (3, 2, 2))).pieces
    assert (volume(obj), volume(piece)) == approx((4.5, 1))
    (piece,) = sw.slice_plane(obj, (2, 0, 0), (1, 0, 0)).pieces
    assert (volume(obj), volume(piece)) == approx((4, 0.5))


@pytest.mark.parametrize(
    ("low", "high", "removed", "surface"),
    [
        ((-0.5, -0.5, 0), (0.5, 0.5, 1), 1, 28),
        ((-0.5, -0.5, -1), (0.5, 0.5, 1), 2, 30),
        ((0, 0, 0), (1, 1, 1), 1, 24),
        ((0, -1, -1), (1, 1, 1), 4, 16),
        ((-0.5, -0.5, 1), (0.5, 0.5, 2), 0, 24),
        ((1, 1, 1), (2, 2, 2), 0, 24),
    ],
)
@pytest.mark.parametrize("turn", [(0, 0, 0), (0.3, 0.7, 1.1)])
def test_a_flush_cutter_leaves_no_film(low, high, removed, surface, turn):
    obj, tool = add("cube"), box(low, high)
    obj.rotation_euler = tool.rotation_euler = turn
    cut = sw.carve_brush(obj, tool)
    assert cut.removed_volume == approx(removed, abs=1e-5) and cut.changed == bool(removed)
    assert area(obj) == approx(surface, abs=1e-4)
    assert is_closed(obj) and not cut.pieces


@pytest.mark.parametrize("seed", [2, 11])
def test_blocks_on_a_lattice_tie_everywhere(seed):
    obj, random = box((0, 0, 0), (6, 6, 6)), np.random.default_rng(seed)
    filled, pieces = np.ones((6, 6, 6), bool), []
    for _ in range(40):
        low = random.integers(0, 6, 3)
        high = low + random.integers(1, 3, 3)
        tool = box(low, high)
        for part in [obj, *pieces]:
            pieces += sw.carve_brush(part, tool).pieces
        filled[tuple(map(slice, low, high))] = False
    padded = np.pad(filled, 1).astype(int)
    walls = sum(np.abs(np.diff(padded, axis=axis)).sum() for axis in range(3))
    assert volume(obj, *pieces) == approx(filled.sum(), rel=1e-5)
    assert sum(map(area, [obj, *pieces])) == approx(walls, rel=1e-4)
    assert all(map(is_closed, [obj, *pieces]))


@pytest.mark.parametrize("target", TARGETS)
def test_the_same_hit_twice_removes_nothing_more(target):
    obj, tool = TARGETS[target](), ball((0.9, 0.1, 0.2), 0.4)
    assert sw.carve_brush(obj, tool).removed_volume > 0
    once = faces_by_place(obj)
    assert sw.carve_brush(obj, tool).removed_volume == 0
    assert faces_by_place(obj) == once


def test_a_wedge_has_the_depth_angle_and_length_asked_for():
    obj = add("cube")
    cut = sw.carve_wedge(obj, (0, 0, 1), (0, 0, -3), (0, 2, 0), 0.5, angle=0.6, chips=True)
    assert cut.removed_volume == approx(2 * 0.25 * math.tan(0.3), rel=1e-5)
    assert triangles(cut.chips[0])[0][:, 2].min() == approx(0.5)
    cut = sw.carve_wedge(obj, (1, 0, 0), (-1, 0, 0), (0, 0, 1), 0.4, length=0.5)
    assert cut.removed_volume == approx(0.5 * 0.16 * math.tan(0.175), rel=1e-4)
    assert is_closed(obj)


def test_a_wedge_reaches_back_only_as_far_as_asked():
    obj = prism(U)
    short = sw.carve_wedge(obj, (2, 2, 0.5), (1, 0, 0), (0, 0, 1), 0.5)
    assert short.removed_volume == approx(0.25 * math.tan(0.175), rel=1e-4) and not short.pieces
    long = sw.carve_wedge(obj, (2, 2, 0.5), (1, 0, 0), (0, 0, 1), 0.5, reach=3)
    assert len(long.pieces) == 1


@pytest.mark.parametrize("brush", ["hammer", "chisel", "pick", "shard", "sphere"])
def test_named_brushes_dent_within_their_size_and_differ_by_seed(brush):
    marks = []
    for seed in (0, 1, 0):
        obj = add("cube")
        (chip,) = sw.carve_dent(
            obj, (0, 0, 1), (0, 0, -1), 0.4, brush=brush, seed=seed, chips=True
        ).chips
        assert np.linalg.norm(triangles(chip)[0] - (0, 0, 1), axis=1).max() < 0.22
        assert is_closed(obj) and volume(chip) > 1e-4
        marks.append(faces_by_place(obj))
    assert marks[0] == marks[2] != marks[1]


def test_a_brush_of_overlapping_parts_is_untangled_first():
    obj, tool = add("cube"), join(box((0, 0, 0), (2, 2, 2)), box((-0.5, -0.5, 0.5), (0.5, 0.5, 3)))
    names = set(bpy.data.objects.keys())
    cut = sw.carve_brush(obj, tool)
    assert cut.used_solver and cut.removed_volume == approx(1.375)
    assert is_closed(obj) and set(bpy.data.objects.keys()) == names


def test_a_hollow_brush_frees_its_core():
    obj, tool = add("cube"), add("cube", size=1.5)
    sw.carve_brush(tool, add("cube", size=1))
    (core,) = sw.carve_brush(obj, tool).pieces
    assert (volume(obj), volume(core)) == approx((8 - 1.5**3, 1))


def test_a_brush_counts_with_its_modifiers():
    obj, tool = add("cube"), add("plane", size=1, location=(0, 0, 1))
    tool.modifiers.new("Solidify", "SOLIDIFY").thickness = 0.25
    assert sw.carve_brush(obj, tool).removed_volume == approx(0.25)
