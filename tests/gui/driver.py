"""Runs inside Blender: installs the zip, then plays each scenario that application.py sends."""

import faulthandler
import importlib
import json
import runpy
import sys
import traceback
from pathlib import Path

import bpy
import gpu

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from gui import setups
from gui.user import User

EXTENSION = "bl_ext.user_default.stonewright"
TICK = 0.02
UI_SCALE = 0.7

archive, folder = map(Path, sys.argv[sys.argv.index("--") + 1 :])


def install():
    yield
    bpy.ops.extensions.package_install_files(
        filepath=str(archive), repo="user_default", enable_on_install=True
    )
    assert EXTENSION in bpy.context.preferences.addons, "the extension was not enabled"


def play(file, name, setup):
    if setup == setups.VULKAN:
        assert gpu.platform.backend_type_get() == "VULKAN", "Blender could not start Vulkan"
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    is_test = name.startswith("test_")  # A picture script keeps Blender's own look.
    if is_test:
        draw_cheaply(User().area.spaces.active.overlay)
    yield
    if EXTENSION not in bpy.context.preferences.addons:
        bpy.ops.preferences.addon_enable(module=EXTENSION)
    alias_extension()
    with setups.set_up(setup):
        user = User(setup)
        yield from user.move(user.center)
        for _ in runpy.run_path(file)[name](user):
            if is_test:
                drop_shadows(user.window.screen)
            yield
            while user.is_patient and user.is_waiting:
                yield
        yield from user.wait()  # a last redraw, in which a draw handler may still fail


def draw_cheaply(overlay):
    """Fit the interface to the tests' small window, and drop what is slow to draw in software."""
    preferences = bpy.context.preferences
    preferences.view.ui_scale = UI_SCALE
    preferences.system.viewport_aa = "OFF"
    preferences.system.use_overlay_smooth_wire = False
    for part in ("floor", "axis_x", "axis_y", "ortho_grid", "outline_selected"):
        setattr(overlay, f"show_{part}", False)


def drop_shadows(screen):
    """The Build tool turns shadows and cavity on, which makes a redraw ten times as slow."""
    for shading in (area.spaces.active.shading for area in screen.areas if area.type == "VIEW_3D"):
        if shading.show_shadows or shading.show_cavity:
            shading.show_shadows = shading.show_cavity = False


def alias_extension():
    """Make `stonewright` and its submodules mean the installed extension."""
    importlib.import_module(EXTENSION)
    for name, module in list(sys.modules.items()):
        if name.startswith(EXTENSION):
            sys.modules["stonewright" + name.removeprefix(EXTENSION)] = module


def reported(steps):
    try:
        yield from steps
    except Exception:
        traceback.print_exc()
    sys.stdout.flush()
    sys.stderr.flush()
    (folder / "done").touch()


def serve():
    yield from reported(install())
    inbox = folder / "job.json"
    while True:
        while not inbox.exists():
            yield
        job = json.loads(inbox.read_text())
        inbox.unlink()
        if job is None:
            return
        yield from reported(play(**job))


def tick():
    for _ in steps:
        return TICK
    bpy.ops.wm.quit_blender()
    return None


faulthandler.enable()  # so that a crash says where Python was
steps = serve()
bpy.context.preferences.view.show_splash = False
bpy.context.preferences.view.smooth_view = 0
bpy.context.preferences.view.use_save_prompt = False
bpy.app.timers.register(tick, first_interval=0.5, persistent=True)
