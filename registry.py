"""Registers everything that Stonewright adds to Blender, and takes it all away again.

It finds every `Schema`, every class named `STONEWRIGHT_...`, and every handler marked with `on`. A
module may also have `TOOLS` for the toolbar, and `register(undo)` for menu entries and overlays.
"""

import atexit
import importlib
import pkgutil
import typing
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from types import ModuleType
from typing import Any

import bpy

from .scene.store.events import HANDLERS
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
        for cls in sorted(
            [*SCHEMAS, *_classes(modules)], key=lambda cls: hasattr(cls, "bl_parent_id")
        ):  # parents first
            bpy.utils.register_class(cls)
            undo.callback(bpy.utils.unregister_class, cls)
        for schema in SCHEMAS:
            if schema.STORED_AS:
                schema.attach()
                undo.callback(delattr, *schema.STORED_AS)
        for event, handler in HANDLERS:
            if event != "unregister":
                getattr(bpy.app.handlers, event).append(handler)
                undo.callback(getattr(bpy.app.handlers, event).remove, handler)
        for module in modules:
            if hasattr(module, "register"):
                module.register(undo)
        tools = [tool for module in modules for tool in getattr(module, "TOOLS", ())]
        tools.sort(key=lambda tool: getattr(tool, "ORDER", 0))
        for index, tool in enumerate(tools):
            bpy.utils.register_tool(tool, separator=index == 0)
            undo.callback(bpy.utils.unregister_tool, tool)
        # Undone first: until a modal operator stops, the status bar's entries cannot be removed.
        for event, handler in HANDLERS:
            if event == "unregister":
                undo.callback(handler)
        if not bpy.app.binary_path:
            # The bpy 4.5 module hangs at exit while an operator class is registered.
            atexit.register(unregister)
            undo.callback(atexit.unregister, unregister)
        _registered.append(undo.pop_all())


def unregister() -> None:
    """Undo `register()`, in reverse order."""
    while _registered:
        _registered.pop().close()


def _classes(modules: Iterable[ModuleType]) -> Iterator[Any]:
    for module in modules:
        for name, each in vars(module).items():
            if name.startswith("STONEWRIGHT_") and each.__module__ == module.__name__:
                yield each


def _modules() -> Iterator[ModuleType]:
    for layer in LAYERS:
        package = importlib.import_module(f".{layer}", __package__)
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            yield importlib.import_module(found.name)
