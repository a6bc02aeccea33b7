"""Disabling the extension in the middle of work leaves nothing behind."""

import importlib

import bpy
import stonewright as sw
from registry_checks import traces


def test_disabling_with_a_tool_a_timer_and_a_modal_operator_at_work(ui):
    before = traces()
    assert before["keys"]
    yield from ui.open_sidebar()
    with ui.in_viewport():
        bpy.ops.stonewright.town_from_shape("INVOKE_DEFAULT", shape="CIRCLE", size=30)
        bpy.ops.stonewright.view_grid("INVOKE_DEFAULT")
    assert traces()["timers"] and ui.running_operators
    bpy.ops.preferences.addon_disable(module=sw.__name__)
    assert not {kind: found for kind, found in traces().items() if found}
    yield from ui.click(ui.center)
    yield from ui.redraw()
    assert not ui.running_operators
    bpy.ops.preferences.addon_enable(module=sw.__name__)
    yield from ui.wait(30)  # Timers migrate the open file, and draw the pictures of props.
    assert traces() == before, {kind: now for kind, now in traces().items() if now != before[kind]}
    yield from ui.pick_tool("stonewright.build")
    yield from ui.click((0, 0, 0))
    assert len(sw.Town(bpy.data.objects["Town"]).cells) == 1
    tool = importlib.import_module(f"{sw.__name__}.operators.building.tool")
    assert len(tool.build_hints(bpy.context, for_house=False)) == 7
