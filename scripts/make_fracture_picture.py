"""Remake docs/images/fracture.jpg: the patterns of a fracture, with the pieces moved apart.

python3 scripts/dev.py python scripts/make_fracture_picture.py [--draft]
"""

import sys
import tempfile
from math import cos, radians, sin
from pathlib import Path

import bpy
import numpy as np
import stonewright as sw
from mathutils import Vector
from PIL import Image
from stonewright.demos import rendering
from stonewright.scene.common.compat import node_tree_of

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "images" / "fracture.jpg"
SPACING, SPREAD, BEARING = 4.2, 0.35, radians(28)
PATTERNS = (
    {"count": 24},
    {"count": 90, "near": (0.5, -1, 0.9)},
    {"count": 70, "stretch": 5},
    {"count": 14, "roughness": 1},
)


def main() -> None:
    sw.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    paint = bpy.data.materials.new("Paint")
    node_tree_of(paint).nodes["Principled BSDF"].inputs["Base Color"].default_value = (
        0.04,
        0.2,
        0.3,
        1,
    )
    points = []
    for index, pattern in enumerate(PATTERNS):
        bpy.ops.mesh.primitive_cube_add()
        block = bpy.context.object
        block.data.materials.append(paint)
        for piece in (block, *sw.fracture(block, seed=1, **pattern).pieces):
            piece.location *= 1 + SPREAD
            piece.location.xy += SPACING * index * Vector((cos(BEARING), sin(BEARING)))
            points += [piece.location + vertex.co for vertex in piece.data.vertices]
    bpy.ops.mesh.primitive_plane_add(size=400, location=(0, 0, np.min(points, axis=0)[2]))
    rendering.add_daylight(hour=14)
    rendering.add_camera(points, bearing=BEARING, tilt=radians(24), lens=150, margin=1.04)
    rendering.prepare_render(draft=True)
    render = bpy.context.scene.render
    if "--draft" not in sys.argv:
        render.resolution_x, render.resolution_y = 1440, 900
    render.use_border = render.use_crop_to_border = True
    render.border_min_y, render.border_max_y = 0.27, 0.73
    with tempfile.TemporaryDirectory() as folder:
        rendering.render(path := Path(folder, "fracture.png"))
        Image.open(path).convert("RGB").save(PICTURE, quality=86)


if __name__ == "__main__":
    main()
