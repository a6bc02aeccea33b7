"""Remake the pictures of docs/houses.md.

python3 scripts/dev.py python scripts/make_house_pictures.py street|timelapse|window
"""

import sys
import tempfile
from collections.abc import Iterator
from math import radians
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import stonewright as sw
from stonewright.demos import house, rendering

ROOT = Path(__file__).resolve().parent.parent
IMAGES, SCREENSHOTS = ROOT / "docs" / "images", ROOT / "out" / "gui"
TIMEOUT = 400
FRAMES = (14, 32, 50, 100)
HOUSE_PANEL = (1070, 354)  # its header, in a screenshot of a new file


def save(image: Any, name: str) -> None:
    image.convert("RGB").save(IMAGES / f"{name}.jpg", quality=80)


def rendered(folder: Path, size: tuple[int, int]) -> Any:
    from PIL import Image

    render = bpy.context.scene.render
    render.resolution_x, render.resolution_y = size
    rendering.render(folder / "picture.png")
    return Image.open(folder / "picture.png").copy()


def street(folder: Path) -> None:
    house.build()
    rendering.prepare_render(draft=True)
    save(rendered(folder, (1280, 800)), "house-street")


def timelapse(folder: Path) -> None:
    from PIL import Image

    built = sw.House.create(seed=2, wobble=0.62)
    built.fill(house.cells_of(house.HOUSES[1]))
    built.bake_timelapse(frames=60)
    built.object.hide_render = True
    rendering.add_daylight()
    centers = built.cell_centers(built.cells)
    in_view = np.vstack([centers + (0, 0, 7), centers - (0, 0, 3)])
    camera: Any = rendering.add_camera(in_view, bearing=radians(20), tilt=radians(8))
    camera.data.sensor_fit, camera.data.sensor_height = "VERTICAL", 22.5
    rendering.prepare_render(draft=True)
    strip = Image.new("RGB", (300 * len(FRAMES), 380))
    for index, frame in enumerate(FRAMES):
        bpy.context.scene.frame_set(frame)
        strip.paste(rendered(folder, (300, 380)), (300 * index, 0))
    save(strip, "house-timelapse")


def scenario(ui: Any) -> Iterator[None]:
    """Runs inside Blender."""
    from stonewright.panels import kits

    panels = kits.STONEWRIGHT_PT_kit, kits.STONEWRIGHT_PT_house_kit
    ui.unfold(panels, *panels)
    ops = bpy.ops.stonewright
    ui.area.spaces.active.overlay.show_cursor = False
    yield from ui.open_sidebar()
    yield from ui.click(ui.on_screenshot(*HOUSE_PANEL), ctrl=True)
    with ui.in_viewport():
        ops.new_house(floors=6, seed=12)
        ops.choose_color(color=5)
    built = sw.House(bpy.context.active_object)
    yield from ui.redraw()
    yield from ui.move(built.bend([(1.5, 0, 16.5)])[0].tolist())
    yield from ui.screenshot("house-tool")
    with ui.in_viewport():
        ops.edit_kit()
    yield from ui.screenshot("house-kit-whole")
    with ui.in_viewport():
        ops.find_kit_piece(piece="balcony")
        ops.mark_cells("INVOKE_DEFAULT", kind="empty")
    yield from ui.move(ui.on_screenshot(800, 520))
    yield from ui.screenshot("house-kit")
    yield from ui.press("ESC")


def window(folder: Path) -> None:
    from PIL import Image
    from window import play

    play(__file__, TIMEOUT)
    for name in ("house-tool", "house-kit"):
        save(Image.open(SCREENSHOTS / f"{name}.png"), name)


def main() -> None:
    for picture in (street, timelapse, window):
        if picture.__name__ in sys.argv or len(sys.argv) == 1:
            bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
            sw.register()
            with tempfile.TemporaryDirectory() as folder:
                picture(Path(folder))


if __name__ == "__main__":
    main()
