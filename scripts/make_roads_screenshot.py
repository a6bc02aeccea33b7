"""Remake docs/images/road-tools.jpg, in the window that the GUI tests use.

python3 scripts/dev.py python scripts/make_roads_screenshot.py
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PICTURE = ROOT / "docs" / "images" / "road-tools.jpg"
TIMEOUT = 600
PLOT = [(-26, -22), (24, -26), (28, 22), (-22, 26)]
TOWNS = [(-105, -45), (105, 45)]
RIVER, FARM = [(-25, 95), (-25, 35), (-10, -20), (-30, -75), (-20, -165)], (80, -85)


def scenario(ui: Any) -> Iterator[None]:
    """Runs inside Blender."""
    import bpy
    import numpy as np
    import stonewright as sw
    from stonewright.panels import terrain as panels
    from stonewright.registry import _classes, _modules

    terrain = sw.add_terrain("HILLS", road=False, size=340, height=26, tree_count=350, seed=1)
    towns = [sw.Town.create(sw.make_grid(PLOT)) for _ in TOWNS]
    for seed, (town, place) in enumerate(zip(towns, TOWNS, strict=True)):
        town.object.location = (*place, 0)
        terrain.settle(town)
        town.generate(seed=seed)
    terrain.add_river(RIVER)
    (road,) = terrain.find_road(*towns)
    (lane,) = terrain.find_road(towns[0], FARM, width=3, surface="dirt")
    road.name, lane.name = "High Road", "Farm Lane"
    bpy.context.view_layer.objects.active = terrain.object

    every = [each for each in _classes(_modules()) if issubclass(each, bpy.types.Panel)]
    for panel in every:
        panel.bl_options = set() if panel.bl_label == "Roads and Rivers" else {"DEFAULT_CLOSED"}
    ui.unfold(
        sorted(every, key=lambda each: hasattr(each, "bl_parent_id")), panels.STONEWRIGHT_PT_terrain
    )
    with ui.in_viewport():
        bpy.ops.screen.screen_full_area()
    yield from ui.redraw()
    ui.draw_plainly()
    space = ui.area.spaces.active
    space.clip_start, space.clip_end, space.overlay.show_cursor = 2, 5000, False
    space.overlay.show_floor = space.overlay.show_axis_x = space.overlay.show_axis_y = False
    yield from ui.look_at((32, -20, 0), distance=310, tilt=46, turn=0)
    yield from ui.open_sidebar()
    yield from ui.push(bpy.ops.stonewright.start_editing_paths)
    points = road.control_points
    grip = points[np.linalg.norm(points - lane.control_points[0], axis=1).argsort()[1]]
    yield from ui.move(grip)
    yield from ui.event("LEFTMOUSE", "PRESS")
    yield from ui.move(ui.beside(grip, 30, 25))
    space.shading.type, space.shading.color_type = "SOLID", "TEXTURE"
    yield from ui.screenshot(PICTURE.stem)


if __name__ == "__main__":
    from window import take_picture

    take_picture(__file__, TIMEOUT, PICTURE)
