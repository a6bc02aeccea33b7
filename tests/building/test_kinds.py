"""The kinds that the Build tool's strokes give, and that the overlay of walks counts."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from mathutils import Vector
from stonewright.geometry.cells.table import CellKind
from stonewright.operators.building.aim import Action, aim
from stonewright.operators.building.stroke import Stroke
from stonewright.operators.common.viewport import Ray
from stonewright.operators.town.walks import shapes_of
from stonewright.scene.town.api import KINDS

ops = bpy.ops.stonewright


@pytest.fixture
def town(scene):
    return sw.add_town("SQUARE", size=32)


def down_at(x, y=0):
    return Ray(Vector((x, y, 99)), Vector((0, 0, -1)))


def drag(town, action, kind):
    stroke = Stroke(aim([town], down_at(-10), action), down_at(-10), action, 3, kind)
    stroke.sweep(down_at(10), 8)
    return stroke


def pave(town):
    town.fill((vertex, 0) for vertex in np.flatnonzero(~town.grid.outer).tolist())


def test_the_tool_offers_every_kind(scene):
    items = bpy.context.window_manager.stonewright_build.bl_rna.properties["kind"].enum_items
    assert [item.identifier.lower() for item in items] == ["automatic", *KINDS]


@pytest.mark.parametrize("kind", KINDS)
def test_an_automatic_drag_continues_only_a_rampart_or_a_hall(town, kind):
    pave(town)
    town.add((town.cell_at((-10, 0, 0))[0], 1), kind=kind)
    changed = drag(town, Action.ADD, "AUTOMATIC").changed
    assert len(changed) > 3
    expected = kind if kind in ("rampart", "hall") else "house"
    assert {town.kinds[cell] for cell in changed} == {expected}


def test_painting_changes_the_kind_only_if_one_is_chosen_and_can_be_taken_back(town):
    drag(town, Action.ADD, "ROCK")
    town.fill(list(town.cells), 5)
    drag(town, Action.PAINT, "AUTOMATIC")
    assert (set(town.cells.values()), set(town.kinds.values())) == ({3}, {"rock"})
    stroke = drag(town, Action.PAINT, "GARDEN")
    assert set(town.kinds.values()) == {"garden"}
    stroke.roll_back()
    assert set(town.kinds.values()) == {"rock"}


def test_a_house_in_the_water_is_a_street_and_a_cottage_ignores_the_kind(town):
    for _ in range(2):
        ops.build(origin=(0, 0, 99), kind="HALL")
    assert list(town.kinds.values()) == ["street", "hall"]
    house = sw.House.create(wobble=0)
    house.object.location.x = 100
    house.add((0, 0, 0))
    ops.build(origin=(101, 1, 99), kind="ROCK")
    assert len(house.cells) == 2


def test_a_planted_courtyard_is_not_counted_as_a_street(town):
    pave(town)
    court = town.grid.nearest((0, 0))
    ring = np.unique(town.grid.triangles[(town.grid.triangles == court).any(axis=1)]).tolist()
    town.fill((vertex, 1) for vertex in ring if vertex != court)
    tallies = shapes_of(town).tallies
    assert (tallies[CellKind.STREET].cut_off, tallies[CellKind.GARDEN]) == (0, (1, 1))
    town.settings.use_gardens = False
    assert shapes_of(town).tallies[CellKind.STREET].cut_off == 1


@pytest.fixture
def hillside(scene):
    """A town on a slope that rises by about 4 layers towards +x."""
    ramp = np.tile(np.linspace(0, 1, 17), (17, 1))
    terrain = sw.Terrain.create(ramp, size=80, height=40, resolution=16, water="NONE")
    town = sw.Town.create(sw.make_grid([(-18, -18), (18, -18), (18, 18), (-18, 18)]))
    terrain.settle(town, follow=True)
    bpy.context.view_layer.update()
    return town


def test_a_drag_climbs_a_slope_with_streets_and_then_with_a_wall_on_them(hillside):
    levels = hillside.settings.foundation.levels
    streets = drag(hillside, Action.ADD, "AUTOMATIC").changed
    assert len({layer for _, layer in streets}) >= 3
    assert hillside.kinds == {(vertex, levels[vertex]): "street" for vertex, _ in streets}
    wall = drag(hillside, Action.ADD, "RAMPART").changed
    assert wall == {(vertex, layer + 1) for vertex, layer in streets}
    assert drag(hillside, Action.REMOVE, "AUTOMATIC").changed == wall


def test_a_raised_street_stays_level_and_ends_at_the_hill(hillside):
    levels = hillside.settings.foundation.levels
    first = hillside.raycast(*down_at(-10)).adjacent
    hillside.add(first)
    terrace = drag(hillside, Action.ADD, "STREET").changed
    assert len(terrace) > 1 and {layer for _, layer in terrace} == {first[1] + 1}
    assert all(levels[vertex] <= layer for vertex, layer in terrace)
