"""Remake the picture of docs/kinds.md: every kind of cell on one island.

python3 scripts/dev.py python scripts/make_kinds_picture.py [--draft]

The picture is kept in out/towns/. With the flag, the manual's stays as it is.
"""

import sys
from collections.abc import Iterable
from itertools import pairwise
from math import radians
from pathlib import Path

import bpy  # isort: skip  (first: bpy provides mathutils)
import numpy as np
import stonewright as sw
from PIL import Image
from stonewright.demos import rendering
from stonewright.demos.town import skyline
from stonewright.geometry.outlines.shapes import ready_made

ROOT = Path(__file__).resolve().parent.parent
RED, YELLOW, BLUE, WHITE = 0, 2, 5, 9
CASTLE = np.array([-20, 8])
SPIRE = (15, 20, 45)  # its tip, which must be in the picture
TOWERS = [(-30, 0), (-10, 0), (-10, 17), (-30, 17)]
HOUSES = [(2, -20, 2, YELLOW), (6, -20, 1, RED), (-3, -20, 2, BLUE), (31, -13, 2, WHITE)]


def island() -> sw.Town:
    town = sw.Town.create(sw.make_grid(ready_made("CIRCLE", 88), irregularity=0.2))
    town.settings.water = "SEA"
    grid = town.grid
    x, y = grid.vertices.T

    def fill(vertices: Iterable[int], kind: str, low: int, high: int, color: int = RED) -> None:
        cells = [(int(v), k) for v in vertices if not grid.outer[v] for k in range(low, high + 1)]
        town.fill(cells, color, kind=kind)

    def beside(vertex: int) -> set[int]:
        return set(grid.triangles[(grid.triangles == vertex).any(axis=1)].ravel().tolist())

    def line(start: tuple[float, float], end: tuple[float, float]) -> list[int]:
        """Neighbors from one place to another, one cell wide."""
        found, last = [grid.nearest(start)], grid.nearest(end)
        distances = np.hypot(*(grid.vertices - grid.vertices[last]).T)
        while found[-1] != last:
            found.append(min(beside(found[-1]), key=lambda vertex: distances[vertex]))
        return found

    reach = np.hypot(*(grid.vertices - CASTLE).T)
    for radius, height in ((25, 0), (22.5, 1), (20, 2)):
        fill(np.flatnonzero(reach < radius), "rock", 0, height)
    fill(np.flatnonzero((abs(x + 20) < 10) & (y > 0) & (y < 17)), "street", 3, 3)
    for start, end in pairwise([*TOWERS, TOWERS[0]]):
        fill(line(start, end), "street", 0, 3)
        fill(line(start, end), "rampart", 4, 5)
    fill(map(grid.nearest, TOWERS), "rampart", 4, 7)
    gate = line(*TOWERS[:2])[2]
    fill(beside(gate), "street", 3, 3)
    fill([gate], "street", 4, 4)
    fill(beside(grid.nearest((-20, 12))), "rampart", 4, 7, BLUE)
    fill([grid.nearest((-20, 12))], "rampart", 8, 9, BLUE)

    fill(np.flatnonzero((x > -8) & (y > -27) & (y < -15)), "street", 0, 0)
    fill(np.flatnonzero((x > 5) & (y >= -15) & (y < 24)), "street", 0, 1)
    fill(np.flatnonzero((x > 7) & (y > -1) & (y < 24)), "street", 2, 2)
    fill(np.flatnonzero((x > 22) & (y > -10) & (y <= -1)), "garden", 1, 1)
    row = line((17, 7), (24, 20))
    aisle = [max(beside(a) & beside(b), key=lambda v: y[v] - x[v]) for a, b in pairwise(row)]
    fill(row + aisle, "hall", 3, 5)
    fill([max(beside(aisle[2]), key=lambda v: y[v] - x[v])], "hall", 3, 8)
    fill(line((-21, -3), (-19, -7)) + line((-19, -7), (-4, -6)), "street", 3, 3)
    fill(line((-4, -6), (8, 1)), "street", 3, 3)
    for *xy, storeys, color in HOUSES:
        vertex = grid.nearest(xy)
        ground = max(layer for each, layer in town.cells if each == vertex)
        fill([vertex], "house", ground + 1, ground + storeys, color)
    return town


def main() -> None:
    draft, path = "--draft" in sys.argv, ROOT / "out" / "towns" / "kinds.png"
    sw.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    town = island()
    rendering.add_daylight()
    points = np.vstack([skyline(town), SPIRE])
    rendering.add_camera(points, bearing=radians(-14), tilt=radians(21), margin=1.04)
    rendering.prepare_render(draft=True)
    bpy.context.scene.render.resolution_percentage = 150 if draft else 225
    rendering.render(path)
    if not draft:
        Image.open(path).convert("RGB").save(ROOT / "docs" / "images" / "kinds.jpg", quality=84)


if __name__ == "__main__":
    main()
