"""Remake docs/images/land-tool.jpg, in the window that the GUI tests use.

python3 scripts/dev.py python scripts/make_sculpting_screenshot.py
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PICTURE = ROOT / "docs" / "images" / "land-tool.jpg"
TIMEOUT = 400


def sculpted_island() -> Any:
    """An island that is made of nothing but strokes."""
    import stonewright as sw

    terrain = sw.Terrain.create(
        size=300, height=5, ledges=0, water="SEA", water_share=1, heath_line=0.7, snow_line=1.4
    )
    terrain.sculpt([(-55, 0), (0, 25), (55, -5)], radius=90, amount=10)
    terrain.sculpt([(20, 10), (75, -65)], radius=45, amount=4)
    terrain.sculpt([(-45, 5)], radius=62, amount=17)
    terrain.sculpt([(-70, -15), (-30, -20)], radius=48, amount=4, brush="terrace")
    terrain.sculpt([(15, 50), (45, 42)], radius=42, amount=16)
    terrain.sculpt([(18, 52)], radius=26, amount=18)
    terrain.sculpt([(22, -18), (10, -50)], radius=22, amount=10, brush="lower")
    terrain.paint_layer([(18, 52), (30, 48)], radius=14, layer="snow")
    terrain.paint_layer([(70, -72), (52, -60)], radius=16, layer="sand")
    terrain.paint_layer([(62, -5), (85, 5)], radius=24, layer="heath")
    terrain.paint_trees([(55, -12), (70, 5), (90, 0)], radius=20, density=0.8)
    terrain.paint_trees([(-85, 25), (-45, 35), (-10, 15)], radius=14, density=0.5)
    return terrain


def scenario(ui: Any) -> Iterator[None]:
    """Runs inside Blender."""
    import bpy
    from stonewright.operators.building.tool import configure_viewport
    from stonewright.panels import terrain, terrain_sculpt

    with ui.in_viewport():
        bpy.ops.screen.screen_full_area()
    yield from ui.redraw()
    sections = terrain.TerrainSection.__subclasses__()
    for panel in sections:
        panel.bl_options = {"DEFAULT_CLOSED"}
    parent = terrain.STONEWRIGHT_PT_terrain
    ui.unfold([parent, *sections], parent, terrain_sculpt.STONEWRIGHT_PT_terrain_sculpt)
    island, space = sculpted_island(), ui.area.spaces.active
    configure_viewport(space, island.size, 10)
    space.overlay.show_cursor = space.overlay.show_text = False
    yield from ui.push(bpy.ops.stonewright.start_sculpting)
    bpy.context.window_manager.stonewright_land.radius = 20
    yield from ui.look_at((18, -5, 5), distance=255, tilt=56, turn=0)
    yield from ui.open_sidebar()
    yield from ui.move((-25, -28, 14))
    yield from ui.screenshot(PICTURE.stem)


if __name__ == "__main__":
    from window import take_picture

    take_picture(__file__, TIMEOUT, PICTURE)
