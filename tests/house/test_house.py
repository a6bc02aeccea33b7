import tracemalloc
from math import dist
from random import Random

import bmesh
import bpy
import numpy as np
import pytest
import stonewright as sw
from house_checks import assert_house_solved, is_whole, random_cell, toggle
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from stonewright.geometry.core.jobs import Job
from stonewright.geometry.core.wobble import Wobble
from stonewright.scene.house import display, limits
from towns import faces_of, shown

COTTAGE = [(x, y, z) for x in range(3) for y in range(2) for z in range(2)] + [(0, 0, 2), (0, 0, 3)]


@pytest.fixture
def house(scene):
    made = sw.House.create(seed=3)
    made.fill(COTTAGE, 4)
    return made


def edit_at_random(house, seed, count):
    random = Random(seed)
    for _ in range(count):
        toggle(house, random_cell(random), random.randrange(10))


def a_wall(house):
    return house.raycast((4.5, -30, 4.5), (0, 1, 0)).piece


def test_edits_rebuild_all_that_they_change(house):
    random = Random(0)
    for _ in range(8):
        for _ in range(8):
            cell, before = random_cell(random), set(house.pieces)
            toggle(house, cell, random.randrange(10))
            assert all(dist(piece.cell, cell) <= 6 for piece in before ^ set(house.pieces))
        house.paint(random.choice(list(house.cells)), random.randrange(10))
        assert is_whole(house)
    assert_house_solved(house)
    house.clear(house.cells)
    assert not house.pieces and not len(shown(house))


def test_the_same_edits_and_seed_give_the_same_house(scene):
    first, second, other = (sw.House.create(seed=seed) for seed in (5, 5, 6))
    for house in (first, second, other):
        edit_at_random(house, 1, 25)
    assert first.pieces == second.pieces != other.pieces
    assert np.array_equal(shown(first), shown(second))


def test_choices_survive_undo_and_reopening(house, tmp_path):
    edit_at_random(house, 2, 15)
    house.pin(house.pieces[3])
    pieces, faces = house.pieces, shown(house)
    bpy.ops.ed.undo_push()
    edit_at_random(house, 3, 10)
    later = house.pieces
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert house.pieces == pieces and np.array_equal(shown(house), faces)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "house.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "house.blend"))
    house = sw.House(bpy.data.objects["House"])
    assert house.pieces == pieces and house.pieces[3].pinned
    edit_at_random(house, 3, 10)
    assert house.pieces == later and is_whole(house)
    assert_house_solved(house)


def test_a_duplicate_goes_its_own_way(house, scene):
    faces, twin = shown(house), house.object.copy()
    scene.collection.objects.link(twin)
    twin = sw.House(twin)
    twin.add((5, 5, 0))
    assert np.array_equal(shown(house), faces) and (5, 5, 0) not in house.cells
    assert is_whole(twin)


def test_painting_keeps_the_pieces(house):
    pieces, faces = house.pieces, shown(house)
    house.paint((0, 0, 3), 7)
    assert house.pieces == pieces and not np.array_equal(shown(house), faces)


def test_a_reroll_replaces_the_piece(house):
    for _ in range(10):
        piece = a_wall(house)
        house.reroll(piece)
        assert piece not in house.pieces
    assert_house_solved(house)
    assert is_whole(house)


def test_a_pin_holds_while_the_piece_fits(house):
    piece = a_wall(house)
    house.pin(piece)
    assert a_wall(house).pinned and len(house.pin_places()) == 1
    with pytest.raises(sw.StonewrightError, match="pinned"):
        house.reroll(piece)
    for seed in range(4):
        before = house.pieces
        house.reroll()
        house.settings.seed = seed
        toggle(house, (1, 1, 2))
        assert piece in house.pieces != before
    house.remove(piece.cell)
    assert piece not in house.pieces and not len(house.pin_places())
    assert_house_solved(house)
    with pytest.raises(sw.StonewrightError, match="is not in"):
        house.pin(piece)


@pytest.mark.parametrize(
    ("name", "value"),
    [("wobble", 1.0), ("wobble_scale", 5.0), ("wobble_seed", 9), ("cell_size", 2)],
)
def test_sliders_bend_the_house_at_once_and_keep_its_pieces(house, name, value):
    pieces, faces = house.pieces, shown(house)
    setattr(house.settings, name, value)
    assert house.pieces == pieces and not np.array_equal(shown(house), faces)
    assert is_whole(house)


def test_picking_meets_the_mesh_that_is_shown(house):
    house.settings.wobble = 1
    house.object.location, house.object.rotation_euler.z = (20, 5, 1), 1.0
    house.object.scale = (1, -2, 1.5)
    obj = house.to_mesh()
    mesh, matrix = obj.data, obj.matrix_world
    corners = [triangle.vertices[:] for triangle in mesh.loop_triangles]
    tree = BVHTree.FromPolygons([matrix @ vertex.co for vertex in mesh.vertices], corners)
    random, middle, hits = np.random.default_rng(0), matrix @ Vector((4, 3, 5)), 0
    for _ in range(80):
        origin = middle + Vector(random.normal(size=3) * (1, 1, 0) + (0, 0, 0.5)).normalized() * 70
        direction = (middle + Vector(random.normal(size=3) * 2) - origin).normalized()
        hit, expected = house.raycast(origin, direction), tree.ray_cast(origin, direction)[0]
        if hit and hit.cell:
            hits += 1
            assert (hit.position - expected).length < 2e-3
            assert hit.cell in house.cells and hit.adjacent not in house.cells
            assert dist(hit.cell, hit.adjacent) == 1 and hit.piece in house.pieces
        else:
            assert expected is None
    assert hits > 40


def test_clicks_land_on_the_ground_a_wall_and_a_roof(scene):
    house = sw.House.create(wobble=0)
    hit = house.raycast((-1, 4, 30), (0, 0, -1))
    assert (hit.cell, hit.adjacent, hit.position.z) == (None, (-1, 1, 0), 0)
    house.add(hit.adjacent)
    assert house.raycast((-1.5, 4.5, 30), (0, 0, -1)).adjacent == (-1, 1, 1)
    assert house.raycast((30, 4.5, 1.5), (-1, 0, 0)).adjacent == (0, 1, 0)
    assert house.raycast((0, 0, 30), (0, 0, 1)) is None
    assert house.cell_at((7, -1, 3.5)) == (2, -1, 1)
    assert house.cell_at((0, 0, -1)) is house.cell_at((1e30, 0, 0)) is None


def test_to_mesh_gives_what_is_shown_or_a_closed_shell(house):
    edit_at_random(house, 4, 40)
    faces = faces_of(house.to_mesh().data)
    assert np.array_equal(faces[np.lexsort(faces.T)], shown(house))
    shell = bmesh.new()
    shell.from_mesh(house.to_mesh(details=False).data)
    assert all(edge.is_contiguous for edge in shell.edges)
    assert shell.calc_volume(signed=True) == pytest.approx(27 * len(house.cells), rel=0.25)
    assert not sw.House.create().to_mesh().data.polygons


def test_blender_shades_with_the_bent_normals(house):
    mesh = house.to_mesh().data
    normals = np.array([corner.vector for corner in mesh.corner_normals])
    stored = np.array([item.vector for item in mesh.attributes["custom_normal"].data])
    np.testing.assert_allclose(normals, stored, atol=1e-4)
    flat = np.array([face.normal for face in mesh.polygons for _ in face.vertices])
    assert np.median((normals * flat).sum(axis=1)) > 0.99


def test_pieces_and_chunks_meet_without_cracks_at_the_strongest_wobble(house):
    house.settings.wobble = 1
    mesh = house.to_mesh().data
    rest = np.array([item.vector for item in mesh.attributes["rest"].data])
    bent = np.array([vertex.co for vertex in mesh.vertices])
    _, first, same = np.unique(rest, axis=0, return_index=True, return_inverse=True)
    assert len(first) < len(rest)
    np.testing.assert_allclose(bent, bent[first[same.ravel()]], atol=1e-5)
    np.testing.assert_allclose(bent, house.bend(rest * 3), atol=1e-4)


def test_the_far_corners_of_the_grid_can_be_built_on(scene):
    house = sw.House.create()
    for cell in ((-500, -500, 0), (500, 500, 199)):
        house.add(cell)
        assert house.cell_at(house.cell_centers([cell])[0]) == cell
    assert_house_solved(house)


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ((1, 1, -1), r"\(1, 1, -1\) is below the ground"),
        ((501, 0, 0), "past the limit"),
        ((0, 0, 200), "past the limit"),
        ((0, 0), "not a cell"),
        ((0.5, 0, 0), "not a cell"),
        (None, "not a cell"),
    ],
)
def test_a_bad_cell_leaves_the_house_as_it_was(house, cell, words):
    pieces = house.pieces
    with pytest.raises(sw.StonewrightError, match=words):
        house.fill([(9, 9, 0), cell])
    assert house.pieces == pieces and len(house.cells) == len(COTTAGE)


@pytest.mark.parametrize(
    "bad", [{"cell_size": 0}, {"wobble": 2}, {"wobble": np.nan}, {"seed": "a"}, {"floors": -1}]
)
def test_bad_settings_make_no_house(scene, bad):
    with pytest.raises(sw.StonewrightError):
        sw.House.create(**bad)
    assert not bpy.data.objects


@pytest.mark.parametrize("floors", [1, 2, 6])
def test_a_generated_house_replaces_the_cells_and_is_as_tall_as_asked(house, floors):
    house.generate(seed=floors, floors=floors)
    assert (0, 0, 0) in house.cells and max(z for _, _, z in house.cells) == floors - 1
    assert_house_solved(house)


def test_a_ready_made_house_is_one_call(scene):
    ready, generated = sw.House.create(seed=4, floors=3), sw.House.create(seed=4)
    generated.generate(floors=3)
    assert ready.cells == generated.cells and ready.pieces == generated.pieces


def test_the_buttons_make_reroll_pin_and_bake_a_house(scene):
    ops = bpy.ops.stonewright
    ops.new_house(floors=3, seed=1)
    first = sw.House(bpy.context.active_object)
    ops.new_house(wobble=0)
    house = sw.House(bpy.context.active_object)
    assert house.object.location.x > first.cell_centers(first.cells)[:, 0].max() + 6
    above = np.add(house.object.location, (1.5, 1.5, 50)).tolist()
    for _ in range(2):
        ops.build(action="ADD", color=3, origin=above)
    assert house.cells == {(0, 0, 0): 3, (0, 0, 1): 3}
    roof = house.raycast(above, (0, 0, -1)).piece
    ops.pin_piece(origin=above)
    ops.reroll_house()
    assert roof in house.pieces
    with pytest.raises(RuntimeError, match="is pinned"):
        ops.reroll_piece(origin=above)
    ops.unpin_all()
    ops.reroll_piece(origin=above)
    assert roof not in house.pieces
    with pytest.raises(RuntimeError, match="meets no cell"):
        ops.build(action="ADD", origin=(0, 300, 50))
    ops.bake_timelapse(frames=10)
    assert house.object.hide_render and bpy.context.active_object.modifiers


def test_a_click_bends_only_the_pieces_near_it(scene, monkeypatch):
    house = sw.House.create()
    house.fill(list(np.ndindex(5, 5, 12)))
    counts, bend = [], Wobble.bend_jets
    monkeypatch.setattr(
        Wobble, "bend_jets", lambda self, jets: counts.append(jets.shape[2]) or bend(self, jets)
    )
    house.add((2, 2, 12))
    clicked = sum(counts)
    assert is_whole(house) and 0 < clicked < (sum(counts) - clicked) / 4


def test_a_chunk_that_was_changed_by_hand_is_built_anew_by_a_click(house):
    for chunk in house.object.instance_collection.objects:
        chunk.data.vertices[0].co.z += 1
    house.fill(COTTAGE, 5)
    assert is_whole(house)


def test_chunks_have_the_edges_that_blender_finds(house):
    edit_at_random(house, 4, 5)
    for chunk in house.object.instance_collection.objects:
        found = chunk.data.copy()
        assert not found.validate()
        found.update(calc_edges=True)
        assert sorted(found.edge_keys) == sorted(edge.key for edge in chunk.data.edges)


def test_going_back_to_a_bookmark_shows_the_house_as_it_was(house):
    pieces, faces, go_back = house.pieces, shown(house), house.bookmark()
    edit_at_random(house, 5, 6)
    house.paint(next(iter(house.cells)), 9)
    go_back()
    assert house.pieces == pieces and np.array_equal(shown(house), faces)


def test_a_surface_past_the_limit_is_refused_and_can_be_reduced(scene, monkeypatch):
    house = sw.House.create()
    house.fill([(0, 0, 0), (0, 0, 1)])  # eight walls and a roof
    monkeypatch.setattr(limits, "MAX_OPEN_SIDES", 13)
    house.add((0, 0, 2))
    pieces = house.pieces
    with pytest.raises(sw.StonewrightError, match=r"16 open sides .* limit of 13"):
        house.add((1, 0, 0))
    assert house.pieces == pieces and len(house.cells) == 3
    monkeypatch.setattr(limits, "MAX_OPEN_SIDES", 5)
    house.paint((0, 0, 0), 3)
    house.remove((0, 0, 1))
    assert len(house.cells) == 2


@pytest.mark.parametrize("change", ["fill", "reroll", "seed", "wobble"])
def test_long_work_that_is_stopped_leaves_the_house_as_it_was(house, change):
    calls = {
        "fill": lambda: house.fill(list(np.ndindex(6, 6, 2))),
        "reroll": house.reroll,
        "seed": lambda: setattr(house.settings, "seed", 8),
        "wobble": lambda: setattr(house.settings, "wobble", 1),
    }
    house.reroll()
    before = house.pieces, house.settings.house_pieces.solver_runs, house.settings.seed
    faces, job = shown(house), Job(calls[change])
    assert not job.advance(0)
    job.close()
    assert before == (house.pieces, house.settings.house_pieces.solver_runs, house.settings.seed)
    assert np.array_equal(shown(house), faces)
    job = Job(calls[change])
    while not job.advance(0):
        pass
    assert not np.array_equal(shown(house), faces) and is_whole(house)


def test_chunks_that_wait_to_be_written_take_far_less_memory_than_their_meshes(scene):
    house, held = sw.House.create(floors=1), []
    tracemalloc.start()
    try:
        house.fill(
            [(2 * x, 2 * y, 0) for x, y in np.ndindex(20, 20)],
            progress=lambda share: share < 1 and held.append(tracemalloc.get_traced_memory()[0]),
        )
    finally:
        tracemalloc.stop()
    corners = sum(len(chunk.data.loops) for chunk in house.object.instance_collection.objects)
    assert held[-1] < 30 * corners  # A mesh takes about 50 bytes for each.


def test_blender_frees_old_meshes_while_many_are_replaced(scene, monkeypatch):
    monkeypatch.setattr(display, "_MOST_REPLACED", 1)
    house, updates = sw.House.create(), []
    house.fill([(0, 0, 0), (20, 0, 0)])
    bpy.context.view_layer.update()
    bpy.app.handlers.depsgraph_update_post.append(note := lambda *_: updates.append(1))
    try:
        house.settings.wobble = 1
    finally:
        bpy.app.handlers.depsgraph_update_post.remove(note)
    assert len(updates) > 1 and is_whole(house)
