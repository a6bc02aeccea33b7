"""What a person does at Blender's window, for scenarios. Use each action with `yield from`.

A place is a world point (x, y, z), or a `Pixel` of the window. Keys and buttons have Blender's
event names, and modifiers are keywords: `ui.press("Z", ctrl=True)`.
"""

import os
import shutil
import subprocess
import sys
from math import radians
from pathlib import Path
from typing import NamedTuple

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gui.setups import DEFAULT, INDUSTRY, NO_PIXELS, THREE_BUTTONS
from mathutils import Euler, Vector

SCREENSHOTS = Path(__file__).resolve().parents[2] / "out" / "gui"
MODIFIER_KEYS = {"ctrl": "LEFT_CTRL", "shift": "LEFT_SHIFT", "alt": "LEFT_ALT", "oskey": "OSKEY"}
DIGITS = ("ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE")


class Pixel(NamedTuple):
    """A place in the window, counted from its bottom left corner."""

    x: int
    y: int


class User:
    def __init__(self, setup=DEFAULT):
        self.setup = setup
        self.mouse = self.center
        self.held = set()
        self.is_patient = True  # whether the scenario goes on only once a long job has ended
        self.inputs = 0  # the keys, clicks, drags and buttons so far; hovering is not counted

    @property
    def window(self):
        return bpy.context.window_manager.windows[0]

    @property
    def area(self):
        return next(area for area in self.window.screen.areas if area.type == "VIEW_3D")

    @property
    def view(self):
        return self.area.spaces.active.region_3d

    @property
    def center(self):
        region = self.region()
        return Pixel(region.x + region.width // 2, region.y + region.height // 2)

    @property
    def running_operators(self):
        return [operator.bl_idname for operator in self.window.modal_operators]

    @property
    def is_waiting(self):
        waiting = sys.modules.get("stonewright.operators.common.waiting")
        return bool(waiting and waiting.current_wait())

    def region(self, kind="WINDOW"):
        return next(region for region in self.area.regions if region.type == kind)

    def in_viewport(self):
        """A context for calling operators: `with ui.in_viewport(): bpy.ops...`."""
        return bpy.context.temp_override(window=self.window, area=self.area, region=self.region())

    def draw_plainly(self):
        """Show wires, which are quicker to draw than a town's surfaces."""
        self.area.spaces.active.shading.type = "WIREFRAME"

    def pixel(self, place):
        if isinstance(place, Pixel):
            return place
        region = self.region()
        xy = location_3d_to_region_2d(region, self.view, Vector(place).to_3d())
        assert xy and 0 <= xy.x < region.width and 0 <= xy.y < region.height, f"{place}: off screen"
        return Pixel(region.x + round(xy.x), region.y + round(xy.y))

    def beside(self, place, right=0, up=0):
        """A place moved by so many pixels, which scale with the interface."""
        (x, y), scale = self.pixel(place), bpy.context.preferences.system.ui_scale
        return Pixel(round(x + right * scale), round(y + up * scale))

    def on_screenshot(self, x, y):
        """The place seen at (x, y) in a screenshot, which counts from the top left corner."""
        return Pixel(x, self.window.height - 1 - y)

    def wait(self, ticks=2):
        for _ in range(ticks):
            yield

    def event(self, kind, value):
        held, inputs = dict.fromkeys(self.held, True), bpy.context.preferences.inputs
        # Blender emulates as it reads the devices, which simulated events do not come from.
        if inputs.use_emulate_numpad and kind in DIGITS:
            kind = f"NUMPAD_{DIGITS.index(kind)}"
        if inputs.use_mouse_emulate_3_button and kind == "LEFTMOUSE" and held.pop("alt", False):
            kind = "MIDDLEMOUSE"
        self.window.event_simulate(kind, value, x=self.mouse.x, y=self.mouse.y, **held)
        yield

    def hold(self, **modifiers):
        """Have exactly these modifier keys down."""
        for name, key in MODIFIER_KEYS.items():
            if modifiers.get(name, False) != (name in self.held):
                self.held ^= {name}
                yield from self.event(key, "PRESS" if name in self.held else "RELEASE")

    def move(self, place, **modifiers):
        """Hover. The modifiers stay down until the next action."""
        yield from self.hold(**modifiers)
        self.mouse = self.pixel(place)
        yield from self.event("MOUSEMOVE", "NOTHING")
        yield

    def press(self, key, **modifiers):
        self.inputs += 1
        yield from self.hold(**modifiers)
        yield from self.event(key, "PRESS")
        yield from self.event(key, "RELEASE")
        yield from self.hold()
        yield

    def click(self, place, button="LEFTMOUSE", **modifiers):
        yield from self.move(place, **modifiers)
        yield from self.press(button, **modifiers)

    def drag(self, *places, button="LEFTMOUSE", steps=4, **modifiers):
        """Press at the first place, move through the others in `steps` each, and release."""
        self.inputs += 1
        first, *others = [self.pixel(place) for place in places]
        yield from self.move(first, **modifiers)
        yield from self.event(button, "PRESS")
        for target in others:
            start = Vector(self.mouse)
            for step in range(1, steps + 1):
                self.mouse = Pixel(*map(round, start.lerp(target, step / steps)))
                yield from self.event("MOUSEMOVE", "NOTHING")
        yield from self.event(button, "RELEASE")
        yield from self.hold()
        yield

    def orbit(self):
        """Turn the view with the mouse, in the way of this set-up. It must turn."""
        before = self.view.view_rotation.copy()
        uses_alt = self.setup in (INDUSTRY, THREE_BUTTONS)
        how = {"alt": True} if uses_alt else {"button": "MIDDLEMOUSE"}
        yield from self.drag(self.center, self.beside(self.center, 20), steps=2, **how)
        assert self.view.view_rotation != before, "the view did not turn"

    def look_at(self, point, distance, *, tilt=55, turn=30):
        """Aim the view. Angles are in degrees, and a tilt of 0 looks straight down."""
        self.view.view_perspective = "PERSP"
        self.view.view_location = Vector(point).to_3d()
        self.view.view_distance = distance
        self.view.view_rotation = Euler((radians(tilt), 0, radians(turn))).to_quaternion()
        yield from self.redraw()

    def push(self, operator, **properties):
        """Press the button of an operator, such as `bpy.ops.stonewright.settle`."""
        self.inputs += 1
        with self.in_viewport():
            result = operator("INVOKE_DEFAULT", True, **properties)
        yield from self.redraw()
        return result

    def pick_tool(self, idname):
        self.inputs += 1
        with self.in_viewport():
            assert bpy.ops.wm.tool_set_by_id(name=idname) == {"FINISHED"}, f"no tool {idname}"
        yield from self.redraw()

    def open_sidebar(self, tab="Stonewright"):
        self.area.spaces.active.show_region_ui = True
        yield from self.redraw()  # tabs exist only once they have been drawn
        self.region("UI").active_panel_category = tab
        yield from self.redraw()

    def unfold(self, panels, *opened):
        """Have some of a module's panels start open. Call it before the sidebar is first drawn."""
        for panel in reversed(panels):
            bpy.utils.unregister_class(panel)
        for panel in opened:
            panel.bl_options = set()
        for panel in panels:
            bpy.utils.register_class(panel)

    def checkpoint(self):
        """Make an undo step of what the scenario has set up through the API."""
        with self.in_viewport():
            bpy.ops.ed.undo_push(message="Set-up")
        yield

    def redraw(self):
        for area in self.window.screen.areas:
            area.tag_redraw()
        yield from self.wait()

    def screenshot(self, name):
        """Save a window that has pixels as out/gui/NAME.png or NAME_SETUP.png. Gives the path."""
        yield from self.redraw()
        if NO_PIXELS in os.environ:
            return None
        SCREENSHOTS.mkdir(parents=True, exist_ok=True)
        suffix = "" if self.setup == DEFAULT else f"_{self.setup}"
        path = SCREENSHOTS / f"{name}{suffix}.png"
        if sys.platform == "linux" and shutil.which("import"):
            # Blender's own screenshot is black on a virtual screen.
            size = f"{self.window.width}x{self.window.height}"
            crop = ["-gravity", "SouthWest", "-crop", f"{size}+0+0", "+repage"]
            subprocess.run(["import", "-window", "root", *crop, "-quality", "10", path], check=True)
        else:
            with self.in_viewport():
                bpy.ops.screen.screenshot(filepath=str(path))
        return path
