"""What every panel of the sidebar's Stonewright tab shares."""

import textwrap
from typing import Any

import bpy

CHARACTER_WIDTH = 6.3  # interface pixels, on average
PANEL_MARGINS = 62  # interface pixels of a sidebar's width that hold no text
NARROWEST = 12  # characters


class SidebarPanel(bpy.types.Panel):
    """A panel in the Stonewright tab of the 3D Viewport's sidebar."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Stonewright"
    ICON: Any = ""

    def draw_header(self, context: bpy.types.Context) -> None:
        if self.ICON:
            self.layout.label(icon=self.ICON)


def paragraph(layout: bpy.types.UILayout, context: bpy.types.Context, words: str) -> None:
    """Draw text wrapped to the sidebar's width, since a label is cut off instead."""
    pixels = context.region.width / context.preferences.system.ui_scale - PANEL_MARGINS
    column = layout.column(align=True)
    column.scale_y = 0.8
    for line in textwrap.wrap(words, max(NARROWEST, int(pixels / CHARACTER_WIDTH))):
        column.label(text=line)
