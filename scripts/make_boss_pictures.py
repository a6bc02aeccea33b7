"""Remake the pictures of docs/boss.md: the demo, frames of its bake, and a fight in the window.

python3 scripts/dev.py python scripts/make_boss_pictures.py [demo] [bake] [window]
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import stonewright as sw

ROOT = Path(__file__).resolve().parent.parent
IMAGES, RENDER = ROOT / "docs" / "images", ROOT / "out" / "boss.png"
BAKE_OFFSETS = (-30, 12, 50)  # frames from the demo's own
TIMEOUT = 400


def render(percent: int) -> Any:
    from PIL import Image
    from stonewright.demos import rendering

    rendering.prepare_render(draft=True)
    bpy.context.scene.render.resolution_percentage = percent
    rendering.render(RENDER)
    return Image.open(RENDER).convert("RGB")


def renders(wanted: list[str]) -> None:
    from PIL import Image
    from stonewright.demos import boss

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    sw.register()
    boss.build()
    scene, moment = bpy.context.scene, bpy.context.scene.frame_current
    if "demo" in wanted:
        render(200).save(IMAGES / "boss.jpg", quality=82)
    if "bake" in wanted:
        strip = Image.new("RGB", (448 * len(BAKE_OFFSETS), 280))
        for index, offset in enumerate(BAKE_OFFSETS):
            scene.frame_set(moment + offset)
            strip.paste(render(70), (448 * index, 0))
        strip.save(IMAGES / "boss-bake.jpg", quality=86)


def scenario(ui: Any) -> Iterator[None]:
    """Runs inside Blender."""
    from stonewright.demos import boss, rendering
    from stonewright.operators.building.tool import configure_viewport

    with ui.in_viewport():
        bpy.ops.screen.screen_full_area()
    yield from ui.redraw()
    golem = sw.Boss.create_golem(location=(3, 6, boss.square()))
    rendering.prepare_render(draft=True)
    bpy.context.scene.view_settings.view_transform = "Standard"
    configure_viewport(ui.area.spaces.active, radius=40, unit=4)
    yield from ui.move(ui.center)
    with ui.in_viewport():
        bpy.ops.stonewright.fight("INVOKE_DEFAULT")
    fight = ui.window.modal_operators["STONEWRIGHT_OT_fight"]._fight
    boss.open_fight(fight)
    yield from ui.screenshot("boss_fight")
    yield from ui.press("ESC")
    assert golem.lost_parts


def window() -> None:
    from PIL import Image
    from window import play

    play(__file__, TIMEOUT)
    picture = Image.open(ROOT / "out" / "gui" / "boss_fight.png").convert("RGB")
    picture.save(IMAGES / "boss-fight.jpg", quality=80)


if __name__ == "__main__":
    wanted = sys.argv[1:] or ["demo", "bake", "window"]
    if {"demo", "bake"} & set(wanted):
        renders(wanted)
    if "window" in wanted:
        window()
