"""The hill town demo for scenarios. It is built once in a run, and then opened from a file."""

import sys
from pathlib import Path

import bpy
import stonewright as sw
from stonewright.demos import hilltown as demo
from stonewright.scene.store.effects import EffectSettings

SAVED = Path(sys.argv[-1], "hilltown.blend")  # in the folder that driver.py is given
MOST_INPUTS = 9  # for one change of a client's mind


def hilltown():
    """Found afresh each time, since undo replaces Blender's data."""
    return sw.Town(bpy.data.objects["Hill Town"])


def open_hilltown(ui, *, plainly=True):
    """Open the demo as an undo step, and count `ui.inputs` from 0. Plainly, it is quick to draw."""
    if not SAVED.exists():
        demo.build()
        EffectSettings.of(bpy.context.scene).ripples = False
        bpy.ops.wm.save_as_mainfile(filepath=str(SAVED), copy=True, compress=False)
    # Blender would remember load_ui=False, and keep this viewport for later scenarios.
    bpy.ops.wm.open_mainfile(filepath=str(SAVED), load_ui=True)
    yield
    if plainly:
        ui.area.spaces.active.shading.type = "WIREFRAME"
        for obj in bpy.context.scene.objects:
            if obj.instance_collection:
                obj.display_type = "BOUNDS"
    yield from ui.look_at((0, -12, 10), distance=190, tilt=45, turn=0)
    yield from ui.move(ui.center)
    yield from ui.checkpoint()
    ui.inputs = 0
    return hilltown()
