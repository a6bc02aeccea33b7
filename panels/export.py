"""The Export panel, and Stonewright's entry in File > Export."""

from contextlib import ExitStack
from typing import Any

import bpy

from ..operators.export import STONEWRIGHT_OT_export, chosen_objects, draw_options, options_of
from ..scene.store.export import ExportSettings
from .base import SidebarPanel, paragraph
from .building import LARGE

NAMES_SHOWN = 3


class STONEWRIGHT_PT_export(SidebarPanel):
    bl_idname = "STONEWRIGHT_PT_export"
    bl_label = "Export"
    bl_order = 60
    bl_options = {"DEFAULT_CLOSED"}
    ICON = "EXPORT"

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        _draw_button(layout, "stonewright.export_godot_project", "Export Godot Project...", "PLAY")
        paragraph(layout, context, "A level to walk through at once.")
        layout.separator(type="LINE")
        names = options_of(ExportSettings.of(context.scene).format)
        draw_options(layout.column(), context, ["engine", "format", *names])
        _draw_button(layout, "stonewright.export", "Export...", "EXPORT")
        reason = STONEWRIGHT_OT_export.disabled_reason(context)
        paragraph(layout, context, reason or _listing(context))


def _draw_button(layout: Any, operator: str, text: str, icon: str) -> None:
    row = layout.row()
    row.scale_y = LARGE
    row.operator(operator, text=text, icon=icon)


def _listing(context: bpy.types.Context) -> str:
    names = [obj.name for obj in chosen_objects(context)]
    more = f" and {len(names) - NAMES_SHOWN:,} more" if len(names) > NAMES_SHOWN else ""
    return f"Exports {', '.join(names[:NAMES_SHOWN])}{more}."


def _draw_menu_entry(menu: Any, context: bpy.types.Context) -> None:
    menu.layout.operator("stonewright.export", text="Stonewright (.glb, .fbx, .obj, .stl)")


def register(undo: ExitStack) -> None:
    bpy.types.TOPBAR_MT_file_export.append(_draw_menu_entry)
    undo.callback(bpy.types.TOPBAR_MT_file_export.remove, _draw_menu_entry)
