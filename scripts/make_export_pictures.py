"""Remake docs/images/export-*.jpg: real exports, drawn by other programs.

python3 scripts/dev.py python scripts/make_export_pictures.py [browser] [godot]

`browser` needs Chromium, in which three.js draws. `godot` needs Godot, as its tests do.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from queue import Queue

import bpy
import numpy as np
import stonewright as sw
from devenv.npm import package
from mathutils import Vector
from PIL import Image, ImageDraw
from stonewright.demos import hilltown, rendering, world

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from godot.engine import COMPATIBILITY, Project

SCRIPTS = Path(__file__).resolve().parent
IMAGES = SCRIPTS.parent / "docs" / "images"
TIMEOUT = 200
FLAGS = (
    *("--headless", "--no-first-run", "--disable-quic", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--enable-unsafe-swiftshader"),
)
PERCENT_OF_DRAFT = 110
# The eye, the point that it looks at, and the lens: on the road, in a street and from the sea.
VIEWS = [
    ((-85, -12, 13.2), (-40, -20, 15), 20),
    ((-20, -51, 12.7), (-20.5, -35, 16), 17),
    ((-62, -128, 26), (-4, -30, 19), 30),
]


def export_both(site: Path) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    world.build()
    sw.export(bpy.context.scene.objects, site / "world.glb", instances=True)
    house = sw.House.create(seed=3)
    house.generate(floors=4)
    sw.export(house, site / "house.stl")


class Handler(SimpleHTTPRequestHandler):
    pictures: Queue[bytes] = Queue()

    def do_POST(self) -> None:
        self.pictures.put(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(204)
        self.end_headers()


def photograph(browser: str, address: str, name: str) -> None:
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        flags = [*FLAGS, *["--no-sandbox"] * is_root, f"--user-data-dir={folder}"]
        with subprocess.Popen([browser, *flags, address]) as process:
            try:
                picture = Image.open(BytesIO(Handler.pictures.get(timeout=TIMEOUT)))
            finally:
                process.terminate()
    picture.convert("RGB").save(IMAGES / f"{name}.jpg", quality=80)


def in_a_browser() -> None:
    browser = shutil.which("chromium") or sys.exit("Install Chromium, and try again.")
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder)
        export_both(site)
        shutil.copy(SCRIPTS / "view_export.html", site)
        (site / "three").symlink_to(package("three"))
        handler = partial(Handler, directory=folder)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            page = f"http://127.0.0.1:{server.server_port}/view_export.html"
            photograph(browser, f"{page}?file=world.glb", "export-browser")
            photograph(browser, f"{page}?file=house.stl", "export-print")
            server.shutdown()


def in_godot() -> None:
    """The hill town in Cycles on the left, and its Godot project on the right."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    hilltown.build()
    rendering.prepare_render(draft=True)
    scene = bpy.context.scene
    scene.render.resolution_percentage, scene.camera.data.clip_start = PERCENT_OF_DRAFT, 0.1
    size = [side * PERCENT_OF_DRAFT // 100 for side in rendering.DRAFT[0]]
    with tempfile.TemporaryDirectory() as folder:
        sw.export_godot_project(scene, folder)
        project = Project(Path(folder))
        project.import_files()
        views = [
            {"eye": eye, "target": target, "lens": lens, "path": f"{folder}/{number}.png"}
            for number, (eye, target, lens) in enumerate(VIEWS)
        ]
        scenes = ["res://level/level.glb", "res://level/sky.tscn"]
        question = {"size": size, "is_smooth": True, "scenes": scenes, "views": views}
        project.run("pictures.gd", question, renderer=COMPATIBILITY)
        rows = []
        for view, (eye, target, lens) in zip(views, VIEWS, strict=True):
            way, scene.camera.location = Vector(target) - Vector(eye), eye
            scene.camera.rotation_euler = way.to_track_quat("-Z", "Y").to_euler()
            scene.camera.data.lens = lens
            rendering.render(render := Path(folder, "render.png"))
            rows.append(np.hstack([labeled(render, "Blender"), labeled(view["path"], "Godot")]))
    Image.fromarray(np.vstack(rows)).save(IMAGES / "export-godot.jpg", quality=84)


def labeled(path: Path | str, text: str) -> np.ndarray:
    picture = Image.open(path).convert("RGB")
    ImageDraw.Draw(picture).text((12, 8), text, font_size=20, stroke_width=2, stroke_fill="#234")
    return np.array(picture)


if __name__ == "__main__":
    sw.register()
    jobs = {"browser": in_a_browser, "godot": in_godot}
    for name in sys.argv[1:] or jobs:
        jobs[name]()
