"""Ways in which people set Blender up, and the decorators that say how a scenario is played."""

from contextlib import contextmanager

import bpy

DEFAULT = "default"
INDUSTRY = "industry_compatible"
NUMPAD = "emulate_numpad"
THREE_BUTTONS = "emulate_3_buttons"
RIGHT_SELECT = "right_click_select"
VULKAN = "vulkan"  # which needs another start of Blender
_EMULATIONS = {"use_emulate_numpad": NUMPAD, "use_mouse_emulate_3_button": THREE_BUTTONS}

# With this variable, Mesa's software driver runs every call of a redraw but fills no pixel.
NO_PIXELS = "LP_NO_RAST"


def under(*names):
    """Play a scenario once under each of these set-ups, instead of only under the default one."""

    def mark(scenario):
        scenario.setups = names
        return scenario

    return mark


def needs_pixels(scenario):
    """Have a scenario's pixels filled in CI too: it reads a screenshot, or selects with a click."""
    scenario.needs_pixels = True
    return scenario


@contextmanager
def set_up(name):
    """Change the preferences for a while."""
    _apply(name)
    try:
        yield
    finally:
        _apply(DEFAULT)


@contextmanager
def rebound(operator, key, value="PRESS", **modifiers):
    """Give one of Blender's operators another shortcut in the viewport, as a user would."""
    configs = bpy.context.window_manager.keyconfigs
    configs.user.keymaps["3D View"].keymap_items.new(operator, key, value, head=True, **modifiers)
    configs.update()
    try:
        yield
    finally:
        for name in ("3D View", "Object Mode"):
            configs.user.keymaps[name].restore_to_default()
        configs.update()


def _apply(name):
    inputs, configs = bpy.context.preferences.inputs, bpy.context.window_manager.keyconfigs
    for switch, setup in _EMULATIONS.items():
        if getattr(inputs, switch) != (name == setup):  # Setting it reloads every keymap.
            setattr(inputs, switch, name == setup)
    preset = "Industry_Compatible" if name == INDUSTRY else "Blender"
    if configs.active.name != preset or configs.active.preferences is None:
        bpy.utils.keyconfig_set(bpy.utils.preset_find(preset, "keyconfig"))
    select = "RIGHT" if name == RIGHT_SELECT else "LEFT"
    if preset == "Blender" and configs.active.preferences.select_mouse != select:
        configs.active.preferences.select_mouse = select
    configs.update()
