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
