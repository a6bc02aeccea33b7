"""The artist overrules details and roofs, and the choices last."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from details import DOWN, facing, listing, named, ray_at, ray_at_wall, ray_down, same, village
from hills import largest_share, stairs_of, terraces, town_of
from kit_checks import TOWER, add_block
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree
from stonewright.geometry.town.awake import AwakeChoices
from stonewright.scene.town.details import awake_choices, mesh_of
from towns import chunk_objects, fingerprints, neighbors, round_grid, shown

UP = Vector((0, 0, 1))


def tree_of(town, **options):
    """Blender's own tree of the town's faces, in world space."""
    obj = town.to_mesh(**options)
    obj.data.transform(obj.matrix_world)
    faces = [face.vertices[:] for face in obj.data.polygons]
    tree = BVHTree.FromPolygons([vertex.co for vertex in obj.data.vertices], faces)
    bpy.data.objects.remove(obj)
    return tree


def is_up_to_date(town):
    """Whether a look at every chunk finds none that an edit has missed."""
    before = fingerprints(town)
    town.refresh()
    return before == fingerprints(town)


def window_on(town, vertices):
    return next(d for d in named(town, "window") if d.cell[0] in vertices and "attic" not in d.name)


@pytest.mark.parametrize("wobble", [0, 1])
def test_a_ray_finds_the_detail_that_is_drawn_there(scene, wobble):
    town, *_ = village()
    town.settings.wobble = wobble
    town.object.matrix_world = Matrix.LocRotScale((5, -3, 2), Matrix.Rotation(1, 3, "Z"), (2,) * 3)
    details, tree = town.details, tree_of(town)
    assert len({each.id for each in details}) == len(details) > 40
    for each in (*named(town, "window"), *named(town, "door")):
        origin, direction = ray_at(each)
        assert town.detail_at(origin, direction) == each
        assert (
            tree.ray_cast(origin, direction)[0] - Vector(each.corners.mean(axis=0))
        ).length < 0.9
        assert town.detail_at(origin + direction * 200, -direction) != each  # through the house
    assert town.detail_at((0, 0, 500), UP) is None


def test_a_hidden_window_leaves_a_whole_wall_and_comes_back(scene):
    town, _, tower = village()
    window, before, faces = window_on(town, [tower]), listing(town), shown(town)
    chunks = fingerprints(town)
    town.hide(window)
    assert listing(town) == {key: each for key, each in before.items() if key != window.id}
    assert town.hidden_details == (window,) and town.count_choices() == (1, 0, 0, 0, 0)
    assert 1 <= sum(chunks[key] != now for key, now in fingerprints(town).items()) <= 2
    hits = [tree_of(town, details=each).ray_cast(*ray_at(window))[3] for each in (True, False)]
    assert hits[0] == pytest.approx(hits[1], abs=1e-3)
    town.restore(window)
    assert np.array_equal(shown(town), faces) and not any(town.count_choices())


def test_pinning_changes_nothing_and_outlasts_any_seed(scene):
    town = sw.Town.create(round_grid(20.0), seed=1)
    town.generate(hill=1)
    before, chosen = listing(town), {each.name: each for each in town.details}
    areas = shown(town)[:, 3].sum()
    for each in chosen.values():
        town.pin(each)
    assert len(chosen) > 20 and same(listing(town), before)
    assert shown(town)[:, 3].sum() == pytest.approx(areas, rel=1e-5)
    assert {each.id for each in town.details if each.pinned} == {d.id for d in chosen.values()}
    for seed in (2, 3):
        town.settings.seed = seed
        now = {each.id: each for each in town.details}
        for each in chosen.values():
            assert now[each.id].name == each.name
            assert (now[each.id].matrix.translation - each.matrix.translation).length < 0.6
    town.clear_choices("pinned")
    town.settings.seed = 1
    assert listing(town) == before


def test_a_pinned_door_keeps_its_color(scene):
    def paints():
        return mesh_of(town, next(each for each in town.details if each == door)).paints().tolist()

    town, *_ = village()
    town.pin(door := named(town, "door")[0])
    before = paints()
    for town.settings.seed in range(1, 5):
        assert paints() == before


def test_a_roof_goes_along_wherever_the_rules_would_choose_another(scene):
    town, row, _ = village(seed=1, radius=34.0)
    shore = town.grid.nearest((0, -34))
    town.fill([(shore, layer) for layer in range(1, 7)])
    town.fill([(row[2], 3), (row[3], 3), (row[3], 4)], 2)
    for town.settings.seed in range(20):
        if town.roof_at((row[2], 3)).form == "flat":
            break
    lighthouse, terrace = town.building_at((shore, 1)), [(row[2], 3)]
    assert [town.roof_at(each[0]).form for each in (lighthouse, terrace)] == ["lighthouse", "flat"]
    beside_the_row = town.grid.vertices[row[0]] + (0, -4) - town.grid.vertices[shore]
    for offset in (beside_the_row, (-8, -12)):
        lighthouse = town.move(lighthouse, offset)
        assert town.roof_at(lighthouse[0]).form == "lighthouse"
    assert town.roof_at(town.copy(terrace, (14, -20))[0]).form == "flat"
    assert not any(town.count_choices())


def test_a_reroll_goes_round_a_family_in_one_place(scene):
    town, _, tower = village()
    first = window_on(town, [tower])
    seen = [town.reroll(first) for _ in range(8)]
    assert seen[0].name != first.name and first.name in [each.name for each in seen]
    assert {each.name for each in seen} <= set(town.prop_names["Windows"])
    assert all(np.allclose(each.matrix, first.matrix, atol=1e-4) for each in seen)
    town.settings.seed = 9
    assert seen[-1] in town.details


@pytest.mark.parametrize("name", ["window", "balcony", "door", "postern"])
def test_a_placed_opening_is_set_into_any_wall_and_leaves_no_gap(scene, name):
    town, row, _ = village()
    shell, layer, placed = tree_of(town, details=False), 1 + (name == "balcony"), []
    misses = []
    for x in np.linspace(*town.grid.vertices[[row[1], row[-2]], 0], 7):
        try:
            placed.append(town.place(name, (x, 2, layer * town.layer_height), (0, 1, 0)))
        except sw.StonewrightError as refusal:
            assert "wall" in str(refusal) or "collide" in str(refusal)
        else:
            misses.append(abs(placed[-1].matrix.translation.x - x))
    tree = tree_of(town)
    assert np.median(misses) < 0.1 and max(misses) < 0.9  # It keeps off corners.
    assert len(placed) >= 3 and all(each.placed and each in town.details for each in placed)
    for each in placed:
        origin, direction = ray_at(each)
        origin += direction.cross(UP) * 0.14 + UP * 0.42
        assert tree.ray_cast(origin, direction)[3] > shell.ray_cast(origin, direction)[3] + 0.05
        for x, z in np.ndindex(25, 25):
            start = origin + direction.cross(UP) * (x - 12.3) * 0.07 + UP * (z - 16.3) * 0.08
            for slant in (-0.4, 0.4):
                way = (direction + (direction.cross(UP) + UP) * slant).normalized()
                _, normal, _, distance = tree.ray_cast(start, way)
                behind = shell.ray_cast(start, way)[3]
                assert behind is None or (distance < behind + 0.45 and normal.dot(way) < 0)


def test_what_a_placed_prop_would_collide_with_gives_way_and_returns(scene):
    town, *_ = village()
    before = listing(town)
    door, lamp = named(town, "door")[0], named(town, "tree")[0]
    window = town.place("window", *ray_at(door))
    well = town.place("well", *ray_down(lamp.matrix.translation))
    assert before.keys() - listing(town).keys() == {door.id, lamp.id}
    assert (well.matrix.translation - lamp.matrix.translation).length < 1e-3
    with pytest.raises(sw.StonewrightError, match="collide with the well"):
        town.place("statue", *ray_down(lamp.matrix.translation))
    town.restore(window)
    town.restore(well)
    assert listing(town) == before


def test_a_detail_slides_along_its_wall_or_floor_and_can_be_sent_home(scene):
    town, row, _ = village()
    before, tree = listing(town), named(town, "tree")[0]
    window = window_on(town, row)
    for spot in ((9, -3), (-9, -4), (-9.2, -4.1)):
        tree = town.slide(tree, *ray_down(spot))
        assert tree.matrix.translation.xy[:] == pytest.approx(spot, abs=1e-3) and tree.pinned
    moved = town.slide(window, *ray_at_wall(town, row[2], 2))
    assert moved.name == window.name and moved.cell[1] == 2 and facing(moved).y < -0.5
    assert town.count_choices() == (0, 2, 0, 0, 0) and is_up_to_date(town)
    town.restore(window)
    town.restore(tree)
    assert listing(town) == before


def test_a_choice_sleeps_while_its_wall_is_gone(scene):
    town, _, tower = village()
    clock = town.place("clock", *ray_at_wall(town, tower, 3))
    chimney = town.place("chimney", *ray_down(town.grid.vertices[tower] + 0.8))
    faces, around = shown(town), [(v, 3) for v in neighbors(town.grid, tower)]
    for change, back, asleep in (
        (lambda: town.remove((tower, 3)), lambda: town.add((tower, 3), 4), clock),
        (lambda: town.fill(around), lambda: town.clear(around), clock),
        (lambda: town.add((tower, 5), 4), lambda: town.remove((tower, 5)), chimney),
    ):
        change()
        assert asleep not in town.details and town.count_choices().asleep == 1
        back()
        assert np.array_equal(shown(town), faces)
    town.remove((tower, 4))
    town.clear_choices("asleep")
    assert town.count_choices() == (0, 0, 1, 0, 0) and clock in town.details


def test_what_stands_on_a_roof_goes_up_and_down_with_it_and_displaces_nothing(scene):
    town, _, tower = village()
    town.place("clock", *ray_at_wall(town, tower, 3))
    chimney = town.place("chimney", *ray_down(town.grid.vertices[tower] + 0.8))
    cells = town.building_at((tower, 1))
    for change, storeys in ((town.remove_storey, -1), (town.add_storey, 0), (town.add_storey, 1)):
        cells = change(cells)
        (now,) = (each for each in named(town, "chimney") if each.placed)
        rise = now.matrix.translation.z - chimney.matrix.translation.z
        assert rise == pytest.approx(storeys * town.layer_height, abs=1e-3)
        assert town.count_choices() == (0, 0, 2, 0, 0)


def test_choices_outlast_undo_duplicating_and_reopening(scene, tmp_path):
    town, row, tower = village()
    bpy.ops.ed.undo_push()
    plain = listing(town)
    town.hide(window_on(town, row))
    town.place("door", *ray_at_wall(town, tower, 1))
    town.slide(named(town, "tree")[0], *ray_down((9, -3)))
    town.set_roof([(tower, 1)], "windmill")
    town.set_roof([(row[2], 1)], ridge=np.pi / 2)
    bpy.ops.ed.undo_push()
    chosen = listing(town)
    for step, expected in ((bpy.ops.ed.undo, plain), (bpy.ops.ed.redo, chosen)):
        step()
        assert listing(sw.Town(bpy.data.objects["Town"])) == expected
    bpy.context.scene.collection.objects.link(bpy.data.objects["Town"].copy())
    sw.Town(bpy.data.objects["Town.001"]).clear_choices()
    bpy.ops.wm.save_as_mainfile(filepath=(path := str(tmp_path / "town.blend")))
    bpy.ops.wm.open_mainfile(filepath=path)
    town, twin = (sw.Town(bpy.data.objects[name]) for name in ("Town", "Town.001"))
    assert (listing(town), listing(twin)) == (chosen, plain)
    assert town.count_choices() == (1, 1, 1, 2, 0) and is_up_to_date(town)
    assert chunk_objects(town) != chunk_objects(twin)


def test_with_an_artist_s_kit_a_pin_keeps_its_variant_and_a_window_shows(scene):
    town, _, tower = village()
    kit = sw.Kit.create(town)
    add_block(kit.add_variant("window"))
    kit.modules[TOWER][0].data.vertices[0].co.z += 1e-3
    kit.apply()
    window = town.place("window", *ray_at_wall(town, tower, 3))
    assert town.detail_at(*ray_at(window)) == window
    other = town.reroll(window)
    heights = [np.ptp(each.corners[:, 2]) for each in (window, other)]
    assert other.name == "window" and heights[1] > heights[0] + 0.3
    for town.settings.seed in range(1, 5):
        (now,) = (each for each in town.details if each == other)
        assert np.ptp(now.corners[:, 2]) == pytest.approx(heights[1])


def test_props_stand_on_a_terrain_and_boats_lie_by_a_quay(scene):
    terrain = sw.Terrain.create(np.tile(np.linspace(0, 1, 16), (16, 1)), size=80, height=30)
    town = sw.Town.create(round_grid(20.0))
    terrain.settle(town, follow=True)
    tree = town.place("pine", *ray_down((3, 4)))
    assert tree.matrix.translation[:] == pytest.approx(
        (3, 4, terrain.height_at([(3, 4)])[0]), abs=0.1
    )
    high = town.place("pine", *ray_down((14, 0)))
    assert len(shown(town)) and {tree, high} <= set(town.details) and high.cell[1] > 1
    town.add(tree.cell)
    town.move([tree.cell], (-9, 0))
    assert {tree, high} <= set(town.details)  # Bare land keeps what stood on it.
    bpy.ops.mesh.primitive_cube_add(size=1)
    cube = town.place(bpy.context.object, *ray_down((0, -9)))
    assert cube.corners[:, 2].min() == pytest.approx(terrain.height_at([(0, -9)])[0], abs=0.1)
    town, *_ = village()
    boat = town.place("sailing boat", *ray_down((0, -24.6)))
    assert facing(boat).y < -0.5 and boat.matrix.translation.z == pytest.approx(0, abs=1e-4)


def test_a_tower_takes_every_roof(scene):
    town, _, tower = village()
    heights, top = {}, (tower, 4)
    for form in town.roof_at(top).forms:
        town.set_roof([top], form)
        town.settings.seed += 1
        assert town.roof_at(top)[::3] == (form, True)
        shell = tree_of(town, details=False)
        heights[form] = shell.ray_cast(*ray_down(town.grid.vertices[tower] + 0.01))[0].z
        own = {each.name for each in town.details if each.cell[0] == tower}
        assert ("lantern" in own, "windmill sails" in own) == (
            form == "lighthouse",
            form == "windmill",
        )
    assert heights["flat"] + 1 < heights["gable"] < heights["cone"] - 1 < heights["spire"] - 2
    town.set_roof([top])
    assert not town.roof_at(top).chosen


def test_a_ridge_runs_the_way_that_it_is_told(scene):
    town, row, tower = village()
    for vertex, layer, ridge in ((tower, 4, 0.2), (tower, 4, 1.7), (row[2], 2, np.pi / 2)):
        town.set_roof(town.building_at((vertex, layer)), ridge=ridge)
        shell, middle = tree_of(town, details=False), town.grid.vertices[vertex]
        now = town.roof_at((vertex, layer)).ridge
        along, across = (
            np.mean(
                [
                    shell.ray_cast(*ray_down(middle + way * np.array([np.cos(a), np.sin(a)])))[0].z
                    for way in (-1.2, 1.2)
                ]
            )
            for a in (now, now + np.pi / 2)
        )
        assert abs(np.cos(now - ridge)) > 0.8 and along > across + 0.3
    town.turn_ridge([(tower, 4)])
    assert abs(np.cos(town.roof_at((tower, 4)).ridge - 1.7)) < 0.98


def test_stairs_are_one_detail_that_walkers_depend_on(scene):
    grid = round_grid(18.0)
    town = town_of(grid, terraces(grid, 20))
    stairs = [each for each in town.details if "stairs" in each.name]
    assert len(stairs) == len(stairs_of(town)) > 0 and not named(town, "landing")
    middle = stairs[0].corners.mean(axis=0)
    assert town.detail_at(*ray_down(middle)) == stairs[0]
    other = town.reroll(stairs[0])
    assert other.id != stairs[0].id and largest_share(town.walk_graph().parts) == 1
    while stairs := [each for each in town.details if "stairs" in each.name]:
        town.hide(stairs[0])
    assert largest_share(town.walk_graph().parts) < 0.8 and is_up_to_date(town)
    placed = town.place("stairs", *ray_down(middle))
    assert np.linalg.norm(placed.corners.mean(axis=0) - middle) < 3
    assert largest_share(town.walk_graph().parts) == 1


def test_bad_input_is_refused_and_nothing_changes(scene):
    town, row, tower = village()
    wall, floor, roof = (
        ray_at_wall(town, tower, 2),
        ray_down((9, -3)),
        ray_down(town.grid.vertices[row[2]]),
    )
    foot = tree_of(town, details=False).ray_cast(*wall)[0] + Vector((0, -0.5, 0))
    gone = named(town, "tree")[0]
    town.remove(gone.cell)
    before = fingerprints(town)
    for words, call in {
        "no prop 'gazebo'": lambda: town.place("gazebo", *floor),
        "not an object": lambda: town.place(7, *floor),
        "at the foot of a wall": lambda: town.place("door", *floor),
        "tree does not go there": lambda: town.place("tree", *wall),
        "on a floor": lambda: town.place("fountain", *roof),
        "pass through a wall": lambda: town.place("fountain", *ray_down(foot)),
        "by a quay": lambda: town.place("rowing boat", *floor),
        "No stairs fit": lambda: town.place("stairs", *floor),
        "misses the town": lambda: town.place("tree", (900, 0, 9), DOWN),
        "direction is zero": lambda: town.place("tree", (0, 0, 9), (0, 0, 0)),
        "turn is nan": lambda: town.place("bench", *floor, turn=float("nan")),
        "not a detail": lambda: town.hide(None),
        "no longer there": lambda: town.pin(gone),
        "stands alone": lambda: town.set_roof([(row[2], 2)], "lighthouse"),
        "one of gable": lambda: town.set_roof([(tower, 4)], "dome"),
        "no ridge": lambda: town.set_roof([(tower, 4)], "flat", ridge=1),
        "no roof": lambda: town.set_roof([(town.grid.nearest((9, -3)), 0)], "flat"),
        "one of hidden": lambda: town.clear_choices("all of them"),
    }.items():
        with pytest.raises(sw.StonewrightError, match=words):
            call()
    assert fingerprints(town) == before and not any(town.count_choices())


def random_action(town, random):
    """One thing that an artist might do, at random. Many are refused."""
    details, cells = town.details, list(town.cells)
    detail, cell = details[random.integers(len(details))], cells[random.integers(len(cells))]
    names = [name for family in town.prop_names.values() for name in family]
    way = Vector((*random.normal(size=2), -random.uniform(0.2, 2))).normalized()
    ray = Vector(town.cell_centers([cell])[0] + random.normal(size=3)) - way * 60, way
    near = detail.matrix.translation + Vector(random.normal(size=3)) - way * 9, way
    actions = [
        lambda: town.hide(detail),
        lambda: town.pin(detail),
        lambda: town.reroll(detail),
        lambda: town.slide(detail, *near),
        lambda: town.restore(random.choice(town.hidden_details or [detail])),
        *[lambda: town.place(random.choice(names), *ray)] * 4,
        lambda: town.set_roof([cell], random.choice(["gable", "hip", "flat", "cone", "windmill"])),
        lambda: town.turn_ridge([cell]),
        lambda: town.remove(cell),
        lambda: town.add((cell[0], cell[1] + 1)),
    ]
    actions[random.integers(len(actions))]()


def test_random_choices_rebuild_all_that_they_touch(scene):
    town, random, done = sw.Town.create(round_grid(30.0)), np.random.default_rng(0), 0
    town.generate(hill=2, walls=True)
    for _ in range(60):
        before = fingerprints(town)
        try:
            random_action(town, random)
        except sw.StonewrightError:
            assert fingerprints(town) == before
        else:
            done += 1
            assert is_up_to_date(town)
            town.count_choices()  # which is brought up to date from the edit alone
    assert np.array_equal(
        np.sort(awake_choices(town).details.ids),
        np.sort(AwakeChoices.of(town._planner(), None).details.ids),
    )
    assert done > 25 and len({each.id for each in town.details}) == len(town.details)
