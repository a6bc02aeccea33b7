"""Finds every trace of Stonewright in Blender."""

import inspect
import sys

import bpy
import bpy.utils.previews
from bl_ui.space_toolsystem_toolbar import VIEW3D_PT_tools_active
from stonewright.shaders import overlay


def traces():
    types = {name: getattr(bpy.types, name) for name in dir(bpy.types)}
    owners = [bpy.types.ID, *bpy.types.ID.__subclasses__(), bpy.types.PoseBone]
    handlers = [f for each in bpy.app.handlers if isinstance(each, list) for f in each]
    draws = [getattr(cls, "draw", None) for cls in types.values()]
    configs = bpy.context.window_manager.keyconfigs
    keymaps = [keymap for config in (configs.addon, configs.default) for keymap in config.keymaps]
    tools = VIEW3D_PT_tools_active._tools_flatten(VIEW3D_PT_tools_active._tools["OBJECT"])
    return {
        "classes": _ours(_path(cls) for cls in _classes() if cls.is_registered),
        "properties": _ours(
            f"{owner.__name__}.{prop.identifier}"
            for owner in owners
            for prop in owner.bl_rna.properties
        ),
        "handlers": _ours(map(_path, handlers)),
        "menu entries": _ours(_path(f) for draw in draws for f in getattr(draw, "_draw_funcs", ())),
        "keys": _ours(item.idname for keymap in keymaps for item in keymap.keymap_items),
        "tools": _ours(tool.idname for tool in tools if tool),
        "timers": _ours(_path(f) for f in _functions() if bpy.app.timers.is_registered(f)),
        "draw handlers": len(overlay.shown()),
        "previews": len(bpy.utils.previews._uuid_open),
    }


def _ours(names):
    return sorted(name for name in names if "stonewright" in name)


def _path(thing):
    return f"{thing.__module__}.{getattr(thing, '__name__', '')}"


def _members(is_wanted):
    modules = [module for name, module in sys.modules.items() if "stonewright" in name]
    return {each for module in modules for each in vars(module).values() if is_wanted(each)}


def _functions():
    return _members(inspect.isfunction)


def _classes():
    return _members(lambda each: inspect.isclass(each) and hasattr(each, "is_registered"))
