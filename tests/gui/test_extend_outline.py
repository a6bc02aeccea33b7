"""The Extend Outline tool, and filling the land that it adds."""

import bpy
import numpy as np
import stonewright as sw
from gui.hilltown import MOST_INPUTS, hilltown, open_hilltown
from stonewright.geometry.town.cells import keys_of
from stonewright.operators.common import notice
from stonewright.operators.select.preview import vertices_on_show
from stonewright.operators.select.selection import select_keys, selected_keys

WEST = [(-40, -10, 13), (-40, -75, 6), (-85, -75, 6), (-85, -10, 12)]


def draw(ui, points):
    for point in points:
        yield from ui.click(point)


def test_the_hill_town_is_enlarged_on_one_side_and_undone(ui):
    town = yield from open_hilltown(ui)
    grid, cells = town.grid, dict(town.kinds)
    yield from ui.pick_tool("stonewright.extend_outline")
    yield from draw(ui, WEST)
    yield from ui.press("RET")
    grown = hilltown().grid
    assert not ui.running_operators
    assert grown.vertices[:, 0].min() < -80
    assert np.array_equal(
        grown.vertices[: len(grid.outer)][~grid.outer], grid.vertices[~grid.outer]
    )
    assert hilltown().kinds == cells

    yield from ui.push(bpy.ops.stonewright.generate_town, only_new=True)
    assert ui.inputs <= MOST_INPUTS
    built = hilltown().kinds
    assert cells.items() <= built.items()
    assert sum(kind == "house" for cell, kind in built.items() if cell not in cells) > 40

    yield from ui.press("Z", ctrl=True)
    assert hilltown().kinds == cells
    assert len(hilltown().grid.vertices) == len(grown.vertices)
    yield from ui.press("Z", ctrl=True)
    assert np.array_equal(hilltown().grid.vertices, grid.vertices)
    hilltown().refresh()
    assert hilltown().kinds == cells


def test_a_click_off_the_grid_leads_to_the_button_which_refuses_land_apart(ui):
    ui.draw_plainly()
    town = sw.add_town("CIRCLE", size=32)
    town.object.location, town.object.rotation_euler.z = (10, 0, 6), 2.0
    before = len(town.grid.vertices)
    yield from ui.look_at((25, 0, 6), distance=100, tilt=35, turn=0)
    yield from ui.pick_tool("stonewright.build")
    yield from ui.click((30, 0, 6))
    assert "Extend Outline" in notice.shown()

    yield from ui.push(bpy.ops.stonewright.extend_outline)
    yield from draw(ui, [(50, -10, 6), (50, 10, 6), (36, 0, 6)])
    yield from ui.screenshot("extend_apart")
    yield from ui.press("RET")
    assert ui.running_operators
    assert len(town.grid.vertices) == before
    yield from ui.press("BACK_SPACE")
    yield from draw(ui, [(15, 10, 6), (15, -10, 6)])
    yield from ui.press("RET")
    assert not ui.running_operators
    assert town.cell_at((44, 0, 6))
    assert not town.cell_at((44, 16, 6))


def test_the_generate_button_fills_only_what_is_selected(ui):
    ui.draw_plainly()
    town = sw.add_town("CIRCLE", size=36)
    vertices = np.flatnonzero(~town.grid.outer)
    town.fill((vertex, 0) for vertex in vertices.tolist())
    east = vertices[town.grid.vertices[vertices, 0] > 0]
    select_keys(town, keys_of(east, 0))
    assert not len(vertices_on_show(bpy.context, town))
    yield from ui.pick_tool("stonewright.select")
    yield from ui.push(bpy.ops.stonewright.generate_town)
    assert set() < {vertex for vertex, layer in town.cells if layer} < set(east.tolist())


def test_a_town_is_generated_on_the_bare_grid_that_a_box_takes(ui):
    ui.draw_plainly()
    town = sw.add_town("CIRCLE", size=60)
    yield from ui.pick_tool("stonewright.select")
    yield from ui.look_at((0, 0, 0), distance=110, tilt=0, turn=0)
    yield from ui.drag((0, -35), (35, 35), steps=1)
    yield from ui.drag((-5, -35), (35, -12), steps=1, ctrl=True)
    yield from ui.open_sidebar()
    yield from ui.screenshot("selecting-bare")
    yield from ui.push(bpy.ops.stonewright.generate_town)
    x, y = town.grid.vertices[[vertex for vertex, _ in town.cells]].T
    assert town.top_layer > 1 and x.min() > -0.5 and y.min() > -12.5
    assert len(selected_keys(town)) == len(town.cells)
