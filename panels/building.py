"""What the Town and House panels both show of the thing that is being built."""

from typing import Any

import bpy

from ..operators.building.colors import draw_swatches
from ..operators.building.current import current_building, hidden_root
from ..operators.building.effects import draw_switches
from ..operators.building.kinds import draw_kinds, kind_grid
from ..operators.building.preview import is_tool_active
from ..operators.building.tool import build_hints
from ..operators.common.hints import draw_key_table
from ..operators.details.chosen import is_tool_active as is_detailing
from ..operators.select.preview import is_tool_active as is_selecting
from ..scene.building.api import Building
from ..scene.store.building import KIND_ITEMS
from ..scene.store.wrapper import kind_of
from ..scene.world.visible import why_locked
from .base import paragraph

LARGE = 1.5  # height of the button that is the next step
SWATCHES_A_ROW = 5
RESULTS: dict[str, Any] = {
    "settle": "RNDCURVE",
    "bake_timelapse": "RENDER_ANIMATION",
    "convert_to_mesh": "MESH_DATA",
}


def is_current(context: bpy.types.Context, kind: str) -> bool:
    """Whether the buttons that serve both kinds of building would work on this kind."""
    building = current_building(context)
    return building is not None and kind == building.KIND


def draw_build(
    layout: bpy.types.UILayout, context: bpy.types.Context, building: Building, advice: str | None
) -> None:
    """Draw a building's name, the Build button, and the tool's choices, keys and `advice`."""
    count = len(building.cells)
    heading = layout.row()
    heading.label(text=building.object.name, icon="HOME", translate=False)
    tally = heading.row()
    tally.alignment = "RIGHT"
    tally.active = False
    tally.label(text="1 cell" if count == 1 else f"{count:,} cells")
    is_building = is_tool_active(context) and is_current(context, building.KIND)
    row = layout.row()
    row.scale_y = LARGE
    button = row.operator("stonewright.start_building", icon="MOD_BUILD", depress=is_building)
    button.kind = building.KIND
    # The kinds and the swatches serve whichever tool is in hand.
    repaints = building.KIND == "TOWN" and is_selecting(context)
    if repaints:
        advice = "A kind or a color repaints the selection."
    elif building.KIND == "TOWN" and is_detailing(context):
        advice = "Point at a door, a tree or a roof. Its keys are under Details."
    elif not is_building:
        advice = f"Press Build, then click on the {building.KIND.lower()}."
    if advice:
        paragraph(layout, context, advice)
    if repaints:
        grid = kind_grid(layout)
        for kind, label, _, icon, _ in KIND_ITEMS[1:]:
            look: Any = {"text": label, "icon": icon}
            grid.operator("stonewright.set_cells_kind", **look).kind = kind
    elif building.KIND == "TOWN":
        draw_kinds(layout, context)
    swatches = layout.grid_flow(row_major=True, columns=SWATCHES_A_ROW, align=True)
    swatches.scale_x = SWATCHES_A_ROW  # Icon buttons do not stretch to fill a row by themselves.
    operator = "recolor_cells" if repaints else "choose_color"
    draw_swatches(swatches, context, building.palette, operator)
    if is_building:
        draw_key_table(layout, build_hints(context, for_house=building.KIND == "HOUSE"))
        draw_switches(layout)


def draw_results(layout: bpy.types.UILayout, building: Building) -> None:
    column = layout.column()
    column.context_pointer_set("active_object", building.object)  # which decides what is grayed
    for name, icon in RESULTS.items():
        column.operator(f"stonewright.{name}", icon=icon).kind = building.KIND
    if not building.settings.lane.is_empty:
        column.operator("stonewright.update_lane", icon="FILE_REFRESH").kind = building.KIND


def draw_notices(layout: bpy.types.UILayout, context: bpy.types.Context, kind: str) -> bool:
    """Offer to show a hidden building. If the active one is locked, say why, and return True."""
    if root := hidden_root(context, kind):
        text = f'Show "{root.name}" Again'
        layout.operator("stonewright.reveal", text=text, icon="HIDE_OFF").kind = kind
    if reason := kind_of(context.active_object) == kind and why_locked(context.active_object):
        paragraph(layout, context, reason)
    return bool(reason)
