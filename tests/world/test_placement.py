"""Where the buttons put new things among old ones, and which one they work on."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from towns import inner, round_grid

ops = bpy.ops.stonewright


def test_a_town_and_a_house_started_over_a_terrain_stand_on_it(scene):
    terrain = sw.Terrain.create(np.full((2, 2), 0.5), size=300, height=40, resolution=32)
    ops.town_from_shape(size=40)
    town = bpy.context.object
    scene.cursor.location = (80, 80, 0)
    ops.new_house(floors=2)
    assert len(terrain.clearings) == 2
    assert (town.location.z, bpy.context.object.location.z) == pytest.approx((20, 20), abs=1)


def test_a_new_terrain_buries_no_town(scene):
    town = sw.Town.create(round_grid())
    ops.add_terrain(road=False, trees=False)
    terrain = sw.Terrain(bpy.context.object)
    assert terrain.object.location.x - terrain.size / 2 > town.grid.vertices[:, 0].max()


def test_houses_and_golems_find_open_paving(scene):
    town = sw.Town.create(round_grid(40.0))
    town.fill((vertex, 0) for vertex in inner(town.grid))
    town.fill((town.grid.nearest((x, 0)), 1) for x in range(-8, 9))
    places = list(town.cell_centers(cell for cell in town.cells if cell[1]))
    for add in (lambda: ops.new_house(floors=2), ops.add_golem, ops.add_golem):
        add()
        place = np.array(bpy.context.object.location)
        assert np.linalg.norm((places - place)[:, :2], axis=1).min() > 6
        assert town.raycast(place + (0, 0, 50), (0, 0, -1)).position.z == pytest.approx(place[2])
        places.append(place)


def test_nobody_walks_onto_a_lake(scene):
    slope = np.array([[1.0, 1.0], [0.0, 0.0]])
    terrain = sw.Terrain.create(slope, size=120, height=8, resolution=16, water="LAKES")
    terrain.water_level = 3.7
    golem = sw.Boss.create_golem(location=(0, 2, terrain.height_at([(0, 2)])[0]))
    with sw.Fight(golem) as fight:
        for _ in range(100):
            fight.step((0, -1, 0))
        assert 3.69 < terrain.height_at([fight.duel.mason.place.xy])[0] < 3.9


def test_a_panel_works_on_its_own_kind_and_can_show_it_again(scene):
    ops.town_from_shape(size=30, generate=True)
    town = bpy.context.object
    ops.new_house(floors=1)
    ops.convert_to_mesh(kind="TOWN")
    assert bpy.context.object.name == "Town Mesh" and not town.visible_get()
    ops.reveal(kind="TOWN")
    assert town.visible_get() and not town.hide_render and not ops.reveal.poll()


ADDITIONS = {
    "house": (lambda: ops.new_house(floors=0), sw.House.create),
    "golem": (ops.add_golem, sw.Boss.create_golem),
    "terrain": (lambda: ops.add_terrain(road=False, trees=False), sw.Terrain.create),
}


@pytest.mark.parametrize("kind", ADDITIONS)
def test_a_script_places_a_thing_where_its_button_does(scene, kind):
    press, create = ADDITIONS[kind]
    town = sw.Town.create(round_grid(40.0))
    town.fill((vertex, 0) for vertex in inner(town.grid))
    town.add((town.grid.nearest((0, 0)), 1))
    before = set(scene.objects)
    press()
    expected = bpy.context.object.location.copy()
    bpy.data.batch_remove(set(scene.objects) - before)
    thing = sw.place(create())
    assert (thing.rig if kind == "golem" else thing.object).location == expected
    assert expected.xy.length > 6


def test_a_golem_stands_on_a_mesh_that_would_bury_it(scene):
    bpy.ops.mesh.primitive_cube_add(size=3)
    golem = sw.place(sw.Boss.create_golem())
    assert golem.rig.location[:] == pytest.approx((0, 0, 1.5), abs=0.01)
    assert golem.object.visible_get()


def test_a_refused_placing_moves_nothing(scene):
    sw.Terrain.create(np.full((2, 2), 0.5), size=300, height=40, resolution=32)
    house = sw.House.create()
    house.object.rotation_euler.x = 0.5
    for arguments in ((house, (5, 5, 0)), (house, "here"), (house.object,)):
        with pytest.raises(sw.StonewrightError):
            sw.place(*arguments)
    assert house.object.location[:] == (0, 0, 0)


def test_a_thing_with_a_parent_is_placed_in_world_space(scene):
    house, parent = sw.House.create(), sw.House.create().object
    house.object.parent, parent.location = parent, (9, 0, 0)
    assert sw.place(house, (1, 2, 3)).matrix[:3, 3] == pytest.approx((1, 2, 3))


def test_a_terrain_whose_forest_is_refused_leaves_no_object_behind(scene):
    with pytest.raises(sw.StonewrightError):
        sw.add_terrain(resolution=32, species=set())
    assert not bpy.data.objects and not bpy.data.collections
