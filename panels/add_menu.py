"""Stonewright's entries in the Add menu, in the order of the sidebar."""

from contextlib import ExitStack
from typing import Any

import bpy


def _draw_entries(menu: Any, context: bpy.types.Context) -> None:
    layout = menu.layout
    layout.operator_context = "INVOKE_REGION_WIN"
    layout.separator()
    layout.menu("STONEWRIGHT_MT_add_town", icon="HOME")
    layout.operator("stonewright.new_house", text="Wobbly House", icon="MOD_WARP")
    layout.operator("stonewright.add_golem", text="Golem", icon="GHOST_ENABLED")
    layout.menu("STONEWRIGHT_MT_add_terrain", icon="RNDCURVE")
    layout.menu("STONEWRIGHT_MT_add_tree", icon="STRANDS")


def register(undo: ExitStack) -> None:
    bpy.types.VIEW3D_MT_add.append(_draw_entries)
    undo.callback(bpy.types.VIEW3D_MT_add.remove, _draw_entries)
