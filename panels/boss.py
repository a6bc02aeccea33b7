"""The sidebar's Boss panel."""

from typing import Any

import bpy

from ..operators.boss.base import boss_object, is_fighting, why_locked
from ..scene.boss import Boss
from .base import SidebarPanel, paragraph

LARGE = 1.5


class STONEWRIGHT_PT_boss(SidebarPanel):
    bl_idname = "STONEWRIGHT_PT_boss"
    bl_label = "Boss"
    bl_order = 30
    bl_options = {"DEFAULT_CLOSED"}
    ICON = "GHOST_ENABLED"

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        obj = boss_object(context)
        if is_fighting(context):
            paragraph(layout, context, "Press Esc to leave the fight.")
            layout = layout.column()
            layout.enabled = False
        if obj is None:
            paragraph(layout, context, "Carve a boss away, blow by blow.")
        elif reason := why_locked(obj):
            paragraph(layout, context, reason)
        else:
            _draw_boss(layout, context, Boss(obj))
        row = layout.row(align=True) if obj else layout.column()
        row.scale_y = 1.0 if obj else LARGE
        icon = "NONE" if obj else "GHOST_ENABLED"
        row.operator("stonewright.add_golem", text="Add Golem", icon=icon)
        row.operator("stonewright.make_boss", icon="NONE" if obj else "MESH_MONKEY")


def _draw_boss(layout: Any, context: bpy.types.Context, boss: Boss) -> None:
    settings, health = boss.settings, boss.health
    row = layout.row()
    row.scale_y = LARGE
    label = "Fight Again" if boss.is_defeated else "Fight On" if settings.hits else "Fight"
    row.operator("stonewright.fight", text=label, icon="PLAY")
    layout.progress(factor=health, text=f"{boss.object.name}: {boss.state}, {health:.0%}")
    if len(parts := boss.part_health) > 1:
        grid, lost = layout.grid_flow(row_major=True, columns=2, even_columns=True), boss.lost_parts
        for name, left in parts.items():
            cell = grid.row()
            cell.active = name not in lost
            cell.progress(factor=left, text=name)
    row = layout.row(align=True)
    row.operator("stonewright.reset_boss", icon="LOOP_BACK")
    row.operator("stonewright.bake_fight", text="Bake Fight")
    if settings.bake:
        paragraph(layout, context, "The fight is baked. Play or scrub the animation to see it.")
    elif settings.stages:
        paragraph(layout, context, "It moves as it fought. Reset it to put it elsewhere.")
    layout.separator(type="LINE")
