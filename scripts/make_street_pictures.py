"""Remake docs/images/hilltown-streets.jpg: the hill town as a walker sees it.

python3 scripts/dev.py python scripts/make_street_pictures.py
"""

from pathlib import Path

import bpy  # isort: skip  (first: bpy provides mathutils)
import numpy as np
import stonewright as sw
from mathutils import Vector
from PIL import Image
from stonewright.demos import hilltown, rendering

ROOT = Path(__file__).resolve().parent.parent
EYE, LENS, PERCENT_OF_DRAFT = 1.7, 17, 125
# The place of the floor that the eye stands on, and the point that it looks at.
VIEWS = [
    ((-20, -51, 11), (-20.5, -35, 16)),
    ((-22, -33, 14.7), (-22, -14, 23)),
    ((16, 1, 32.7), (9, 13, 38.5)),
    ((-34, -11, 25), (6, 12, 33)),
]


def main() -> None:
    sw.register()
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    hilltown.build()
    floors = sw.Town(bpy.data.objects["Hill Town"]).walk_graph().points
    rendering.prepare_render(draft=True)
    scene, pictures = bpy.context.scene, []
    scene.render.resolution_percentage = PERCENT_OF_DRAFT
    scene.camera.data.lens, scene.camera.data.clip_start = LENS, 0.1
    for place, target in VIEWS:
        eye = Vector(floors[np.linalg.norm(floors - place, axis=1).argmin()] + (0, 0, EYE))
        scene.camera.location = eye
        scene.camera.rotation_euler = (Vector(target) - eye).to_track_quat("-Z", "Y").to_euler()
        rendering.render(render := ROOT / "out" / "street.png")
        pictures.append(np.array(Image.open(render).convert("RGB")))
    sheet = np.vstack([np.hstack(pictures[:2]), np.hstack(pictures[2:])])
    Image.fromarray(sheet).save(ROOT / "docs" / "images" / "hilltown-streets.jpg", quality=86)


if __name__ == "__main__":
    main()
