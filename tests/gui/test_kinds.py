"""Choosing, building, painting and sampling the kinds of cell with the Build tool."""

import bpy
import stonewright as sw
from gui.setups import DEFAULT, INDUSTRY, under
from stonewright.operators.building import preview
from stonewright.operators.building.kinds import settings_of
from stonewright.operators.common import notice
from stonewright.scene.store.effects import EffectSettings

KINDS = ("house", "street", "garden", "rock", "rampart", "hall")


def town():
    """Found afresh each time, since undo replaces Blender's data."""
    return sw.Town(bpy.data.objects["Town"])


def start(ui):
    """Gives the vertices of a row of quays."""
    ui.draw_plainly()
    EffectSettings.of(bpy.context.scene).ripples = False
    row = [sw.add_town("SQUARE", size=56).grid.nearest((-20, 0))]
    row += [town().grid.nearest((x, 0)) for x in range(-12, 21, 8)]
    town().fill((vertex, 0) for vertex in row)
    yield from ui.checkpoint()
    yield from ui.pick_tool("stonewright.build")
    yield from ui.look_at((0, 0, 0), distance=70, tilt=20, turn=0)
    return row


def top_of(cell):
    polygon, _, top = town().cell_prism(cell)
    return (*polygon.mean(axis=0), top)


def previewed_kind(ui):
    with ui.in_viewport():
        return preview.previewed_kind(bpy.context)


@under(DEFAULT, INDUSTRY)
def test_k_goes_through_the_kinds_and_a_click_builds_the_one_that_is_previewed(ui):
    row = yield from start(ui)
    for vertex, kind in zip(row, KINDS, strict=True):
        yield from ui.move(top_of((vertex, 0)))
        yield from ui.press("K")
        assert previewed_kind(ui) == kind
        yield from ui.press("LEFTMOUSE")
        assert town().kinds[vertex, 1] == kind
    yield from ui.press("K")
    for vertex, kind in zip(row[3:], ("house", "rampart", "hall"), strict=True):
        yield from ui.move(top_of((vertex, 1)))
        assert previewed_kind(ui) == kind
        yield from ui.press("LEFTMOUSE")
        assert town().kinds[vertex, 2] == kind
    yield from ui.open_sidebar()
    yield from ui.screenshot("kinds")


def test_a_kind_is_sampled_and_painted_and_undo_takes_it_back(ui):
    garden, house, quay, *_ = yield from start(ui)
    town().fill({(garden, 1): 2, (house, 1): 2}, kind={(garden, 1): "garden"})
    yield from ui.checkpoint()
    for vertex, kind in ((house, "AUTOMATIC"), (garden, "GARDEN")):
        yield from ui.move(top_of((vertex, 1)))
        yield from ui.press("E")
        assert settings_of(bpy.context).kind == kind
    yield from ui.click(top_of((house, 1)), shift=True)
    assert town().kinds[house, 1] == "garden"
    yield from ui.click(top_of((house, 1)), shift=True)
    assert "color and kind already" in notice.shown()
    yield from ui.press("Z", ctrl=True)
    assert town().kinds[house, 1] == "house"
    for _ in range(2):
        yield from ui.press("K", shift=True)
    yield from ui.press("ONE")
    yield from ui.click(top_of((quay, 0)), shift=True)
    assert "A house cannot stand in the water" in notice.shown()
