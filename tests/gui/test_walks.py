"""The overlay of the floors that cannot be reached."""

import bpy
import numpy as np
import stonewright as sw
from gui.setups import needs_pixels
from registry_checks import traces
from stonewright.geometry.cells.table import CellKind
from stonewright.operators.town import walks
from stonewright.scene.store.effects import EffectSettings


def town():
    return sw.Town(bpy.data.objects["Town"])


def toggle(ui):
    with ui.in_viewport():
        bpy.ops.stonewright.show_unreachable("INVOKE_DEFAULT")
    yield from ui.wait(1)


def settled(ui):
    """Gives the shapes, once they have caught up with the town."""
    yield from ui.redraw()
    while walks.is_working():
        yield
    return walks.shapes_on_show(town())


def is_marked(ui, path, place):
    image, (x, y) = bpy.data.images.load(str(path)), ui.pixel(place)
    pixels = np.reshape(image.pixels[:], (image.size[1], image.size[0], -1))
    bpy.data.images.remove(image)
    red, green, blue = pixels[y, x, :3]
    return red > 0.9 and green < 0.2 and blue < 0.3


@needs_pixels
def test_the_overlay_follows_clicks_undo_and_transforms(ui):
    EffectSettings.of(bpy.context.scene).ripples = False
    grid = sw.add_town("SQUARE", size=40).grid
    is_shore = ~grid.outer & (grid.vertices[:, 0] < -6)
    island = grid.nearest((10, 0))
    town().fill((vertex, 0) for vertex in [island, *np.flatnonzero(is_shore).tolist()])
    yield from ui.checkpoint()
    yield from ui.look_at((0, 0, 0), distance=70, tilt=0, turn=0)
    yield from ui.pick_tool("stonewright.build")
    yield from toggle(ui)
    first = yield from settled(ui)
    assert first.tallies == {CellKind.STREET: (1, is_shore.sum() + 1)}

    yield from ui.drag((6, 0, 0), (-10, 0, 0))
    assert (yield from settled(ui)).tallies[CellKind.STREET].cut_off == 0
    yield from ui.press("Z", ctrl=True)
    undone = yield from settled(ui)
    assert undone.tallies == first.tallies

    town().object.location.y = 8
    assert (yield from settled(ui)) is undone, "a move worked the graph out again"
    graph = town().walk_graph()
    (place,) = graph.points[graph.parts > 0]
    assert is_marked(ui, (yield from ui.screenshot("unreachable")), place)
    yield from toggle(ui)
    assert not is_marked(ui, (yield from ui.screenshot("unreachable_off")), place)


def test_a_click_does_not_work_the_graph_out_and_nothing_is_left_behind(ui):
    ui.draw_plainly()
    before = traces()

    def open_a_file():
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)

    for end in (bpy.ops.stonewright.show_unreachable, open_a_file):
        made = sw.add_town("SQUARE", size=24)
        yield from toggle(ui)
        yield from ui.open_sidebar()
        made.add((made.grid.nearest((0, 0)), 0))
        shapes = walks.shapes_on_show(made)
        assert walks.is_working() and not (shapes and shapes.tallies)
        end()
        assert traces() == before
    sw.add_town("SQUARE", size=24)
    yield from toggle(ui)
    bpy.ops.preferences.addon_disable(module=sw.__name__)
    assert not {kind: found for kind, found in traces().items() if found}
