"""What it costs to print a ruin and a world, and whether manifold3d finds one solid.

Run it with `python3 scripts/dev.py bench print`. `--picture` remakes docs/images/printing.jpg.
"""

import sys
import tempfile
import time
from math import radians
from pathlib import Path
from typing import Any

import bpy
import manifold3d
import numpy as np
import stonewright as sw
import trimesh
from peers import peak_megabytes, result
from PIL import Image
from stonewright.demos import hilltown, rendering, world
from stonewright.geometry.outlines.shapes import ready_made

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "images" / "printing.jpg"


def ruin() -> Any:
    town = sw.Town.create(sw.make_grid(ready_made("CIRCLE", 56, seed=1), seed=1), seed=1)
    town.generate(density=0.7, height=3)
    return sw.make_ruin(town, seed=1)


def hill_town() -> Any:
    hilltown.build()
    return bpy.context.scene


def harbor() -> Any:
    world.build()
    return bpy.context.scene


def measure(make: Any, details: bool | None, path: Path) -> str:
    bpy.ops.wm.read_homefile(use_empty=True)
    objects, moments = make(), [time.process_time()]
    sw.export(
        objects,
        path,
        size=150,
        details=details,
        progress=lambda _: moments.append(time.process_time()),
    )
    peak, mesh = peak_megabytes(), trimesh.load_mesh(path)
    arrays = np.array(mesh.vertices, np.float32), np.array(mesh.faces, np.uint32)
    bodies = len(manifold3d.Manifold(manifold3d.Mesh(*arrays)).decompose())
    seconds = f"{moments[-1] - moments[0]:.1f} | {np.diff(moments).max():.1f}"
    return f"{seconds} | {peak / 1000:.1f} | {len(mesh.faces):,} | {mesh.is_watertight} | {bodies}"


def rendered(make: Any, path: Path, middle: tuple[float, float], reach: float) -> Image.Image:
    """A picture of what lies within some millimeters of a place on a print."""
    bpy.ops.wm.read_homefile(use_empty=True)
    sw.export(make(), path, size=150)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.stl_import(filepath=str(path))
    material = bpy.data.materials.new("Resin")
    material.node_tree.nodes["Principled BSDF"].inputs[0].default_value = (0.4, 0.37, 0.33, 1)
    bpy.context.object.data.materials.append(material)
    points = trimesh.load_mesh(path).vertices
    points = points[np.linalg.norm(points[:, :2] - middle, axis=1) < reach]
    settings = rendering.add_daylight(hour=14.5, sun_bearing=radians(-70)).settings
    settings.outlines, settings.haze_amount = "OFF", 0.0
    rendering.add_camera(points, bearing=radians(15), tilt=radians(30))
    rendering.prepare_render(draft=True)
    bpy.context.scene.render.resolution_percentage = 120
    rendering.render(path.with_suffix(".png"))
    return Image.open(path.with_suffix(".png")).convert("RGB")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "print.stl")
        if "--picture" in sys.argv:
            sw.register()
            both = [rendered(ruin, path, (0, 0), 150), rendered(harbor, path, (-2, -32), 20)]
            Image.fromarray(np.hstack(both)).save(PICTURE, quality=84)
            return
        print(
            "| Print | Details | Seconds | Longest step | Peak, GB | Triangles | Closed | Bodies |"
        )
        print("|---" * 8 + "|")
        for make, details in ((ruin, None), (hill_town, None), (hill_town, True)):
            print(f"| {make.__name__} | {details} | {result(measure, make, details, path)} |")


if __name__ == "__main__":
    main()
