"""Remake docs/images/export-occlusion.jpg: a town in Godot, without occlusion and with it.

python3 scripts/dev.py python scripts/make_occlusion_picture.py
"""

import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
import stonewright as sw
from PIL import Image
from stonewright.demos import hilltown

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from godot.engine import COMPATIBILITY, Project  # noqa: E402

VIEWS = [((5, -62, 30), (0, -10, 18), 32), ((-20, -51, 12.7), (-20.5, -35, 16), 17)]


def pictures(folder: Path, *, occlusion: bool) -> np.ndarray:
    sw.export_godot_project(bpy.context.scene, folder, occlusion=occlusion)
    project = Project(folder)
    project.import_files()
    views = [
        {"eye": eye, "target": target, "lens": lens, "path": f"{folder}/{number}.png"}
        for number, (eye, target, lens) in enumerate(VIEWS)
    ]
    scenes = ["res://level/level.glb", "res://level/sky.tscn"]
    question = {"size": (704, 440), "is_smooth": True, "scenes": scenes, "views": views}
    project.run("pictures.gd", question, renderer=COMPATIBILITY)
    return np.vstack([Image.open(view["path"]).convert("RGB") for view in views])


def main() -> None:
    sw.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    hilltown.build()
    with tempfile.TemporaryDirectory() as folder:
        both = [pictures(Path(folder, str(each)), occlusion=each) for each in (False, True)]
    Image.fromarray(np.hstack(both)).save(ROOT / "docs/images/export-occlusion.jpg", quality=84)


if __name__ == "__main__":
    main()
