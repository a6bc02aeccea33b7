"""Remakes the pictures of docs/grid-algorithm.md.

python3 scripts/dev.py test tests/gui/test_grid_view.py
python3 scripts/dev.py python scripts/make_grid_pictures.py
"""

from pathlib import Path

import numpy as np
import stonewright as sw
from PIL import Image, ImageDraw

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "docs" / "images"
SCREENSHOT = ROOT / "out" / "gui" / "grid_view_deformation.png"
VIEWPORT = (0, 82, 1312, 904)  # left, top, right and bottom in the screenshot
IRREGULARITIES = (0.0, 0.5, 1.0)
PANEL = 420  # pixels
OVERSAMPLING = 3
METERS_ACROSS = 98
FILL, INK, WATER = "#f3e9d6", "#5b4636", "#8fc7cc"


def draw_irregularities() -> None:
    turns = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    radii = 42 + 5 * np.sin(3 * turns) + 4 * np.cos(2 * turns + 1)
    shore = np.column_stack([np.cos(turns), np.sin(turns)]) * radii[:, None]
    shore -= (shore.min(axis=0) + shore.max(axis=0)) / 2
    size = PANEL * OVERSAMPLING
    image = Image.new("RGB", (size * len(IRREGULARITIES), size), WATER)
    pen = ImageDraw.Draw(image)
    for column, irregularity in enumerate(IRREGULARITIES):
        grid = sw.make_grid(shore, irregularity=irregularity)
        pixels = (grid.vertices * (1, -1) / METERS_ACROSS + (column + 0.5, 0.5)) * size
        rings = [corners.ravel().tolist() for corners in pixels[grid.triangles[:, [0, 1, 2, 0]]]]
        for ring in rings:
            pen.polygon(ring, FILL)
        for ring in rings:
            pen.line(ring, INK, width=OVERSAMPLING)
    image.reduce(OVERSAMPLING).quantize(16).save(IMAGES / "grid-irregularity.png", optimize=True)


if __name__ == "__main__":
    draw_irregularities()
    Image.open(SCREENSHOT).convert("RGB").crop(VIEWPORT).save(IMAGES / "grid-debug-view.jpg")
