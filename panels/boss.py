"""The sidebar's Boss panel, and its sub-panels: states, transitions, attacks and settings."""

from typing import Any

import bpy

from ..geometry.core.errors import StonewrightError
from ..operators.boss.base import boss_object, is_fighting, joined_rig, why_locked
from ..scene.boss import Boss, state_machine
from ..scene.carve.modifiers import surely_shaping
from ..scene.store.boss import BossCondition, BossSettings
from .base import SidebarPanel, paragraph

LARGE = 1.5
ICONS = {"ADD": "ADD", "REMOVE": "REMOVE", "UP": "TRIA_UP", "DOWN": "TRIA_DOWN"}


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
        if joined_rig(context):
            layout.operator("stonewright.restore_meshes", icon="HIDE_OFF")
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
    if names := surely_shaping(boss.object):
        advice = f"Blows land beneath {', '.join(names)}. Reset, then apply the modifiers."
        paragraph(layout, context, advice)
    if settings.bake:
        paragraph(layout, context, "The fight is baked. Play or scrub the animation to see it.")
    elif settings.stages:
        paragraph(layout, context, "It moves as it fought. Reset it to put it elsewhere.")
    layout.separator(type="LINE")


class STONEWRIGHT_UL_boss(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self,
        _context: Any,
        layout: Any,
        settings: BossSettings,
        item: Any,
        _icon: int,
        _of: Any,
        _by: str,
    ) -> None:
        if self.list_id == "state":
            icon = "RADIOBUT_ON" if item.name == settings.state else "RADIOBUT_OFF"
            layout.prop(item, "name", text="", emboss=False, icon=icon)
        elif self.list_id == "transition":
            ends = item.source or item.target, item.target
            layout.alert = any(end not in settings.states for end in ends)
            first = item.conditions[0] if item.conditions else None
            icon_value = layout.enum_item_icon(first, "kind", first.kind) if first else 0
            words = f"{item.source or 'any'} → {item.target}"
            layout.label(text=words, translate=False, icon_value=icon_value)
        else:
            layout.label(text=item.action.name if item.action else "Lunge", translate=False)


class _BossSubPanel(SidebarPanel):
    bl_parent_id = "STONEWRIGHT_PT_boss"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = boss_object(context)
        return bool(obj and not why_locked(obj))

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        self.fill(layout, context, BossSettings.of(boss_object(context)))

    def fill(self, layout: Any, context: bpy.types.Context, settings: BossSettings) -> None:
        raise NotImplementedError


class STONEWRIGHT_PT_boss_states(_BossSubPanel):
    bl_label = "States"

    def fill(self, layout: Any, context: bpy.types.Context, settings: BossSettings) -> None:
        if state := _draw_list(layout, settings, "state"):
            column = layout.column()
            for name in ("action", "speed", "warning", "is_blind", "is_final"):
                column.prop(state, name)


class STONEWRIGHT_PT_boss_transitions(_BossSubPanel):
    bl_label = "Transitions"

    def fill(self, layout: Any, context: bpy.types.Context, settings: BossSettings) -> None:
        if transition := _draw_list(layout, settings, "transition"):
            column = layout.column()
            for end in ("source", "target"):
                column.prop_search(transition, end, settings, "states", icon="RADIOBUT_OFF")
            layout.label(text="When all of these hold:" if transition.conditions else "At once")
            for index, condition in enumerate(transition.conditions):
                _draw_condition(layout.column(align=True), condition, index)
            _button(layout, "condition", "ADD", text="Add Condition")
        try:
            state_machine.checked(settings)
        except StonewrightError as fault:
            box = layout.box()
            box.alert = True
            paragraph(box, context, str(fault))


class STONEWRIGHT_PT_boss_attacks(_BossSubPanel):
    bl_label = "Attacks"

    def fill(self, layout: Any, context: bpy.types.Context, settings: BossSettings) -> None:
        if attack := _draw_list(layout, settings, "attack"):
            layout.prop(attack, "action")
            layout.prop_search(attack, "part", settings, "parts", icon="GROUP_VERTEX")
            layout.prop(attack, "is_last_resort")
        else:
            paragraph(layout, context, "Without any, the boss lunges with its whole body.")


class STONEWRIGHT_PT_boss_settings(_BossSubPanel):
    bl_label = "Settings"

    def fill(self, layout: Any, context: bpy.types.Context, settings: BossSettings) -> None:
        layout.prop(settings, "interior", placeholder="Marble")
        for name in ("weapon", "front", "strength"):
            layout.prop(settings, name)


def _draw_list(layout: Any, settings: BossSettings, kind: str) -> Any:
    """Draw a list with its buttons, and give the chosen item or None."""
    row = layout.row()
    row.template_list(
        "STONEWRIGHT_UL_boss", kind, settings, f"{kind}s", settings, f"{kind}_index", rows=4
    )
    buttons = row.column(align=True)
    for change in ICONS:
        _button(buttons, kind, change)
    items, index = getattr(settings, f"{kind}s"), getattr(settings, f"{kind}_index")
    return items[index] if index < len(items) else None


def _draw_condition(layout: Any, condition: BossCondition, index: int) -> None:
    layout.use_property_split = False
    row = layout.row(align=True)
    row.prop(condition, "kind", text="")
    _button(row, "condition", "REMOVE").condition = index
    if condition.kind in ("PART_HEALTH", "LOST"):
        settings = BossSettings.of(condition.id_data)
        layout.prop_search(condition, "part", settings, "parts", text="", icon="GROUP_VERTEX")
    if condition.kind in state_machine.FIELDS:
        layout.prop(condition, state_machine.FIELDS[condition.kind])


def _button(layout: Any, kind: str, change: str, text: str = "") -> Any:
    button = layout.operator("stonewright.edit_boss_list", text=text, icon=ICONS[change])
    button.kind, button.change = kind.upper(), change
    return button
