"""The grid debug view steps, plays and closes, and leaves the town alone."""

import bpy
import numpy as np
import stonewright as sw
from stonewright.operators.grid.viewer import open_replay
from stonewright.shaders import overlay

SHORE = [(-42, -20), (-5, -34), (38, -24), (44, 12), (14, 14), (2, 34), (-34, 26)]
POND = [(-22, -6), (-8, -10), (-6, 4), (-18, 8)]
VIEW = "STONEWRIGHT_OT_view_grid"


def open_view(ui):
    town = sw.Town.create(sw.make_grid(SHORE, holes=[POND], irregularity=0.6, seed=3))
    yield from ui.look_at((10, 0, 0), distance=130, tilt=0, turn=0)
    yield from ui.open_sidebar()
    yield from ui.move(ui.center)
    with ui.in_viewport():
        assert bpy.ops.stonewright.view_grid("INVOKE_DEFAULT") == {"RUNNING_MODAL"}
    return town


def test_stepping_playing_and_closing(ui):
    overlays = len(overlay.shown())
    town = yield from open_view(ui)
    settings, replay = bpy.context.window_manager.stonewright_grid_view, open_replay()
    assert np.allclose(replay.stages[-1].vertices, town.grid.vertices, atol=1e-4)
    for name in ("Lattice", "Trim", "Snap to Edges"):
        yield from ui.press("RIGHT_ARROW")
        assert replay.stage(settings).name == name
    yield from ui.press("LEFT_ARROW")
    assert replay.stage(settings).name == "Trim"
    settings.progress = 0.85
    yield from ui.press("SPACE")
    while settings.playing:
        yield
    assert replay.stage(settings).name == "Finish"
    yield from ui.screenshot("grid_view_deformation")
    for key in "DMS":
        yield from ui.press(key)
    assert (settings.deformation, settings.marching, settings.shells) == (False, True, True)
    yield from ui.screenshot("grid_view_shells")
    yield from ui.press("ESC")
    assert VIEW not in ui.running_operators
    assert open_replay() is None
    assert len(overlay.shown()) == overlays


def test_the_sidebars_buttons(ui):
    yield from open_view(ui)
    with ui.in_viewport():
        bpy.ops.stonewright.step_grid_view(stages=1)
        assert open_replay().index(bpy.context.window_manager.stonewright_grid_view) == 1
        bpy.ops.stonewright.close_grid_view()
    yield from ui.move(ui.center)
    assert VIEW not in ui.running_operators


def test_it_closes_when_its_town_is_deleted(ui):
    town = yield from open_view(ui)
    bpy.data.objects.remove(town.object)
    yield from ui.move(ui.center)
    assert VIEW not in ui.running_operators
