"""Registers everything that Stonewright adds to Blender, and takes it all away again.

Every `Schema` is registered. A module under `scene`, `operators` or `panels` takes part by defining
any of: `CLASSES`, `TOOLS` (toolbar tools), and `register()` with `unregister()` for menus and
handlers.
"""

import atexit
import importlib
import pkgutil
import typing
from collections.abc import Iterator
from contextlib import ExitStack
from types import ModuleType

import bpy

from .scene.store.schema import SCHEMAS

LAYERS = ("scene", "operators", "panels")

_registered: list[ExitStack] = []

if not bpy.app.binary_path:
    # The bpy 4.5 module hangs at exit while anything still refers to it, and `typing` keeps every
    # class that a generic type was given, with its module.
    for _clear in getattr(typing, "_cleanups", ()):
        atexit.register(_clear)


def register() -> None:
    """Add Stonewright's properties, operators, tools and panels. A second call does nothing."""
    if _registered:
        return
    modules = list(_modules())
    with ExitStack() as undo:
        classes = [*SCHEMAS, *(cls for each in modules for cls in getattr(each, "CLASSES", ()))]
        for cls in sorted(classes, key=lambda cls: hasattr(cls, "bl_parent_id")):  # parents first
            bpy.utils.register_class(cls)
            undo.callback(bpy.utils.unregister_class, cls)
        for schema in SCHEMAS:
            if schema.STORED_AS:
                schema.attach()
                undo.callback(delattr, *schema.STORED_AS)
        for module in modules:
            if hasattr(module, "register"):
                module.register()
                undo.callback(module.unregister)
        tools = [tool for module in modules for tool in getattr(module, "TOOLS", ())]
        for index, tool in enumerate(tools):
            bpy.utils.register_tool(tool, separator=index == 0)
            undo.callback(bpy.utils.unregister_tool, tool)
        if not bpy.app.binary_path:
            # The bpy 4.5 module hangs at exit while an operator class is registered.
            atexit.register(unregister)
            undo.callback(atexit.unregister, unregister)
        _registered.append(undo.pop_all())


def unregister() -> None:
    """Undo `register()`, in reverse order."""
    while _registered:
        _registered.pop().close()


def _modules() -> Iterator[ModuleType]:
    for layer in LAYERS:
        package = importlib.import_module(f".{layer}", __package__)
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            yield importlib.import_module(found.name)
