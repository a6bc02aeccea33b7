"""Remake docs/images/detail-tool.jpg, in the window that the GUI tests use.

python3 scripts/dev.py python scripts/make_detail_screenshot.py
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PICTURE = ROOT / "docs" / "images" / "detail-tool.jpg"
TIMEOUT = 300
NEXT_CLICK, ON_SIDEBAR = (1210, 760), (1450, 190)  # in the picture


def scenario(ui: Any) -> Iterator[None]:
    """Runs inside Blender."""
    import bpy
    import stonewright as sw
    from gui.user import Pixel
    from mathutils import Vector
    from stonewright.operators.details import chosen, icons
    from stonewright.panels.details import STONEWRIGHT_PT_detail_tool as Panel

    with ui.in_viewport():
        bpy.ops.screen.screen_full_area()
    ui.unfold([Panel], Panel)
    town = sw.add_town("SQUARE", size=30, generate=True)
    ui.area.spaces.active.overlay.show_cursor = False
    yield from ui.look_at((-5, -7.5, 4), distance=42, tilt=62)
    yield from ui.push(bpy.ops.stonewright.start_detailing)
    yield from ui.open_sidebar()

    eye = ui.view.view_matrix.inverted().translation
    ways = {each: Vector(each.corners.mean(axis=0)) - eye for each in town.details}
    seen = (each for each, way in ways.items() if town.detail_at(eye, way) == each)
    hidden, pinned, *_ = sorted((each for each in seen if "window" in each.name), key=ways.get)
    town.hide(hidden)
    town.pin(pinned)
    chosen.detail_settings(bpy.context).prop = "blossom tree"
    while icons.stale_props(town):
        yield
    yield from ui.move(ui.on_screenshot(*ON_SIDEBAR))
    for _ in range(4):
        yield from ui.press("WHEELDOWNMOUSE")
    yield from ui.move(ui.on_screenshot(*NEXT_CLICK))
    header = ui.region("TOOL_HEADER")
    yield from ui.click(ui.beside(Pixel(header.x, header.y + header.height // 2), right=57))
    yield from ui.screenshot(PICTURE.stem)


if __name__ == "__main__":
    from window import take_picture

    take_picture(__file__, TIMEOUT, PICTURE)
