"""Remake docs/images/select-tool.jpg, in the window that the GUI tests use.

python3 scripts/dev.py python scripts/make_select_screenshot.py
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PICTURE = ROOT / "docs" / "images" / "select-tool.jpg"
TIMEOUT = 400
ROOFS = [(-24, -58, 14), (-16, -54, 14)]  # of two houses, in world space
FROM, TO = (-20, -56, 8), (5, -71, 8)


def scenario(ui: Any) -> Iterator[None]:
    """Runs inside Blender."""
    import bpy
    from stonewright.demos import hilltown

    hilltown.build()
    with ui.in_viewport():
        bpy.ops.screen.screen_full_area()
    yield from ui.redraw()
    yield from ui.push(bpy.ops.stonewright.start_selecting)
    ui.draw_plainly()
    bpy.data.objects["Terrain"].hide_set(True)  # until the end, since its forest is slow to draw
    space = ui.area.spaces.active
    space.overlay.show_cursor = space.overlay.show_text = False
    yield from ui.look_at((2, -56, 10), distance=92, tilt=56, turn=-6)
    for roof in ROOFS:
        yield from ui.click(roof, shift=True)
    yield from ui.open_sidebar()
    yield from ui.move(FROM)
    yield from ui.press("D", shift=True)
    yield from ui.move(TO)
    space.shading.type = "SOLID"
    bpy.data.objects["Terrain"].hide_set(False)
    yield from ui.screenshot(PICTURE.stem)


if __name__ == "__main__":
    from window import take_picture

    take_picture(__file__, TIMEOUT, PICTURE)
