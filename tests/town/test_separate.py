"""Converting a town to an object for each building."""

from collections import Counter

import bpy
import numpy as np
import pytest
import stonewright as sw
from hills import row_along, terraces, town_of
from kit_checks import TOWER, add_block, small_town
from mathutils import Vector
from stonewright.geometry.core import palette
from stonewright.geometry.core.arrays import transformed
from stonewright.scene.common.model_meshes import read_model
from stonewright.scene.town import separate
from towns import are_same_faces, faces_of, inner, neighbors, round_grid, scattered_cells

GRID = 13.0


def faces_in_world(objects):
    bpy.context.view_layer.update()
    rows = []
    for obj in objects:
        mesh = obj.data.copy()
        mesh.transform(obj.matrix_world)
        rows.append(faces_of(mesh))
    return np.concatenate(rows)


def buildings_in(collection):
    return {obj.name: obj for obj in collection.all_objects if not obj.parent}


def scattered():
    """Every corner case, and every kind beside every other."""
    town, kinds = sw.Town.create(round_grid(10.0)), sw.scene.town.api.KINDS
    cells = scattered_cells(town.grid, 0, layers=4)
    town.fill(cells, kind={cell: kinds[(color + cell[0]) % 6] for cell, color in cells.items()})
    return town


def terraced():
    town = town_of(round_grid(GRID), terraces(round_grid(GRID), 9, houses=0.3))
    town.object.location, town.object.rotation_euler.z = (5, 6, 7), 1
    return town


def on_a_slope():
    heights = np.tile(np.linspace(0, 1, 9), (9, 1))
    terrain = sw.Terrain.create(heights, size=100, height=50, resolution=16, roadside=False)
    town = town_of(round_grid(GRID), terraces(round_grid(GRID), 99, houses=0.6))
    terrain.settle(town, follow=True)
    return town


def with_a_kit():
    town = small_town()
    kit = sw.Kit.create(town)
    add_block(kit.modules[TOWER][0], bpy.data.materials.new("Copper"))
    add_block(kit.props["window"][0], bpy.data.materials["Copper"])
    kit.apply()
    return town


@pytest.mark.parametrize("make", [scattered, terraced, on_a_slope, with_a_kit])
def test_the_objects_have_each_face_of_the_town_once(scene, make):
    town = make()
    objects, whole = town.to_objects().all_objects[:], town.to_mesh()
    assert are_same_faces(faces_in_world(objects), faces_in_world([whole]))

    def materials(objects):
        return Counter(o.data.materials[f.material_index] for o in objects for f in o.data.polygons)

    assert materials(objects) == materials([whole])


def test_a_wobble_bends_the_buildings_and_linked_props_follow_within_a_few_centimeters(scene):
    town = terraced()
    town.settings.wobble = 0.3
    expected = faces_in_world([town.to_mesh()])
    joined = town.to_objects(linked_props=False).all_objects
    assert are_same_faces(faces_in_world(joined), expected)
    linked = town.to_objects().all_objects
    assert len(linked) > 3 * len(joined)
    ours = faces_in_world(linked)
    assert np.abs(np.sort(ours[:, :3], axis=0) - np.sort(expected[:, :3], axis=0)).max() < 0.035


def test_without_details_they_are_the_shell(scene):
    town = scattered()
    objects = town.to_objects(details=False).all_objects
    assert not any(obj.parent for obj in objects)
    assert are_same_faces(faces_in_world(objects), faces_in_world([town.to_mesh(details=False)]))


@pytest.fixture
def row(scene):
    """Houses of three cells each, wall to wall on a quay, each with its own color and height."""
    town = sw.Town.create(round_grid(22.0))
    town.fill((vertex, 0) for vertex in inner(town.grid))
    line = row_along(town.grid, 0, reach=17)
    houses = {color: line[3 * color : 3 * color + 3] for color in range(3)}
    town.fill({(v, k): c for c in houses for v in houses[c] for k in range(1, (3, 2, 4)[c])})
    return town, houses


def test_each_house_has_its_own_walls_roof_and_props_and_its_origin_at_its_foot(row):
    town, houses = row
    found = buildings_in(town.to_objects())
    names = {f"House {min(vertices):03}": color for color, vertices in houses.items()}
    assert set(found) == {*names, f"Street {min(inner(town.grid)):03}"}
    bpy.context.view_layer.update()
    for name, color in names.items():
        house, model = found[name], read_model(found[name].data)
        walls = {palette.hue_of(palette.WALL, each) for each in houses}
        assert walls & set(model.paints().tolist()) == {palette.hue_of(palette.WALL, color)}
        assert palette.PAVING not in model.paints() or color == 1  # whose roof may be a terrace
        assert house.location[:2] == pytest.approx(town.grid.vertices[houses[color]].mean(axis=0))
        assert model.points[:, 2].min() == pytest.approx(0, abs=0.1)
        near = {each for vertex in houses[color] for each in neighbors(town.grid, vertex)}
        points = transformed(model.points, np.array(house.matrix_world))
        assert {town.grid.nearest(xy) for xy in points[::7, :2]} <= near
        assert any("Door" in child.name for child in house.children)
        for child in house.children:
            assert town.grid.nearest(child.matrix_world.translation[:2]) in near
    lowest = read_model(found[f"House {min(houses[1]):03}"].data).points[:, 2].max()
    assert lowest < 2 * town.layer_height


def test_props_share_their_meshes_and_move_with_their_building(row):
    made = row[0].to_objects()
    windows = [obj for obj in made.all_objects if "Window" in obj.name]
    assert len({obj.data for obj in windows}) < len(windows) * 0.7
    assert all(obj.users_collection[0] in made.children_recursive for obj in made.all_objects)
    bpy.context.view_layer.update()
    before = windows[0].matrix_world.translation.copy()
    windows[0].parent.location.x += 5
    bpy.context.view_layer.update()
    assert (windows[0].matrix_world.translation - before - Vector((5, 0, 0))).length < 1e-4


def test_names_outlast_an_edit_elsewhere(row):
    town = row[0]
    before = set(buildings_in(made := town.to_objects()))
    bpy.data.batch_remove(made.all_objects[:])
    first = min(inner(town.grid))
    town.fill({(first, 1): 5, (first, 2): 6})
    added = {f"House {first:03}", f"House {first:03}-2"}
    assert set(buildings_in(town.to_objects())) == before | added


def test_past_the_limit_it_is_refused_with_advice_that_works(row, monkeypatch):
    monkeypatch.setattr(separate, "MAX_OBJECTS", 20)
    count = len(bpy.data.objects)
    with pytest.raises(sw.StonewrightError, match="Separate only its buildings"):
        row[0].to_objects()
    assert len(bpy.data.objects) == count
    assert bpy.ops.stonewright.convert_to_mesh(separate="BUILDINGS") == {"FINISHED"}
    assert len(bpy.data.objects) == count + 4 and row[0].object.hide_get()
