"""Remake docs/images/export-*.jpg: real exports, drawn by three.js in headless Chromium.

python3 scripts/dev.py python scripts/make_export_pictures.py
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
import stonewright as sw
from devenv.npm import package
from PIL import Image
from stonewright.demos import world

SCRIPTS = Path(__file__).resolve().parent
IMAGES = SCRIPTS.parent / "docs" / "images"
TIMEOUT = 200
FLAGS = (
    *("--headless", "--no-first-run", "--disable-quic", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--enable-unsafe-swiftshader"),
)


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


def main() -> None:
    browser = shutil.which("chromium") or sys.exit("Install Chromium, and try again.")
    sw.register()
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


if __name__ == "__main__":
    main()
