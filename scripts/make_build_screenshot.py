"""Remake docs/images/build-tool.jpg, in the window that the GUI tests use.

python3 scripts/dev.py python scripts/make_build_screenshot.py
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
PICTURE = ROOT / "docs" / "images" / "build-tool.jpg"
TIMEOUT = 300
# The corners of a street, then the height and color of each house along it, in turn.
STREETS = [
    ([(-27, -8), (-27, 6), (-19, 19), (-8, 26)], [(1, 5), (2, 9), (2, 0), (1, 2), (3, 4), (2, 1)]),
    ([(6, 27), (18, 20), (26, 9), (28, -3)], [(3, 7), (2, 2), (2, 5), (3, 9), (1, 0), (2, 3)]),
    ([(-19, 3), (-15, 11)], [(1, 1), (1, 3)]),
    ([(13, 12), (19, 4)], [(1, 4), (1, 6)]),
]
TOWERS = [((-8, 26), 5, 9), ((6, 27), 4, 0), ((-19, -21), 3, 0), ((27, 8), 4, 2)]
BRIDGE = ([(-8, 26), (6, 27)], 3, 1)  # its ends, layer and color
QUAYS = [[(-20, -1), (-14, 10), (0, 17), (12, 10), (20, -2)], [(-27, -8), (-19, -21)]]
NEXT_CLICK = (22, -15, 0)


def vertices_along(grid: Any, corners: list[tuple[int, int]]) -> list[int]:
    points = np.concatenate([np.linspace(*ends, 20) for ends in pairwise(corners)])
    return list(dict.fromkeys(map(grid.nearest, points)))


def harbor_town(grid: Any) -> dict[tuple[int, int], int]:
    cells = {(vertex, 0): 0 for quay in QUAYS for vertex in vertices_along(grid, quay)}
    columns = [
        (vertex, *houses[index // 2 % len(houses)])
        for corners, houses in STREETS
        for index, vertex in enumerate(vertices_along(grid, corners))
    ]
    columns += [(grid.nearest(place), height, color) for place, height, color in TOWERS]
    ends, level, color = BRIDGE
    cells |= {(vertex, level): color for vertex in vertices_along(grid, ends)}
    for vertex, height, color in columns:
        cells |= {(vertex, layer): color for layer in range(height + 1)}
    return cells


def scenario(ui: Any) -> Iterator[None]:
    """Runs inside Blender."""
    import bpy
    import stonewright as sw

    with ui.in_viewport():
        bpy.ops.screen.screen_full_area()
    yield from ui.redraw()
    with ui.in_viewport():
        bpy.ops.stonewright.town_from_shape(shape="HARBOR", size=72)
        bpy.ops.stonewright.choose_color(color=2)
    town = sw.Town(bpy.data.objects["Town"])
    town.fill(harbor_town(town.grid))
    ui.area.spaces.active.overlay.show_cursor = False
    yield from ui.open_sidebar()
    yield from ui.look_at((6, 3, 1), distance=118, tilt=56, turn=8)
    ui.area.spaces.active.lens = 75
    yield from ui.redraw()
    yield from ui.move(NEXT_CLICK)
    yield from ui.screenshot(PICTURE.stem)


if __name__ == "__main__":
    from window import take_picture

    take_picture(__file__, TIMEOUT, PICTURE)
