"""Remake the pictures of docs/towns.md: three kinds of town, from far and from the street.

python3 scripts/dev.py python scripts/make_town_pictures.py [--draft] [--eevee]

Every view is kept in out/towns/. With either flag, the manual's pictures stay as they are.
"""

import sys
from math import radians
from pathlib import Path

import bpy  # isort: skip  (first: bpy provides mathutils)
import numpy as np
import stonewright as sw
from mathutils import Vector
from PIL import Image
from stonewright.demos import rendering
from stonewright.demos import town as town_demo
from stonewright.geometry.outlines.shapes import ready_made
from stonewright.scene.common.compat import EEVEE

ROOT = Path(__file__).resolve().parent.parent
IMAGES, VIEWS = ROOT / "docs" / "images", ROOT / "out" / "towns"
SAMPLES = ("clicks-far", "generated-street", "random-far")
EYE_HEIGHT = 2.2  # over the quay
# x, y, how many clicks there, and their color
CLICKS = [
    (-7, 0, 3, 0),
    (-3, 0, 3, 2),
    (1, 0, 4, 4),
    (5, 1, 2, 1),
    (-5, -3.5, 1, 0),
    (-1, -3.5, 1, 0),
    (3, -3.5, 1, 0),
    (7, -3, 1, 0),
    (11, -3, 3, 5),
    (-9, -3.5, 1, 0),
]


def generated() -> sw.Town:
    return town_demo.harbor()


def random() -> sw.Town:
    town, random = sea_town(52), np.random.default_rng(1)
    for vertex in np.flatnonzero(~town.grid.outer).tolist():
        storeys = random.integers(1, 6) if random.random() < 0.6 else 0
        layers = [layer for layer in range(storeys + 1) if not layer or random.random() < 0.9]
        town.fill([(vertex, layer) for layer in layers], int(random.integers(10)))
    return town


def clicks() -> sw.Town:
    town = sea_town(60)
    for x, y, count, color in CLICKS:
        for _ in range(count):
            town.add(town.raycast((x, y, 99), (0, 0, -1)).adjacent, color)
    return town


def sea_town(size: float) -> sw.Town:
    town = sw.Town.create(sw.make_grid(ready_made("CIRCLE", size)))
    town.settings.water = "SEA"
    return town


def add_street_camera(town: sw.Town) -> None:
    """Where a walker on the south side sees the most house fronts at a comfortable distance."""
    xy = town.grid.vertices
    eye = town.layer_height / 2 + EYE_HEIGHT
    headings = np.linspace(-0.5, 0.5, 15) + np.pi / 2

    def view_from(spot: np.ndarray) -> int:
        hits = [town.raycast((*spot, eye), (np.cos(a), np.sin(a), 0.1)) for a in headings]
        return sum(1 if hit.distance > 11 else -3 for hit in hits if hit and hit.distance < 24)

    spot = max([*xy, *(xy - (0, 10))], key=view_from)
    camera = rendering.add_camera(town_demo.skyline(town), lens=26)
    camera.location = Vector((*spot, eye))
    camera.rotation_euler = (radians(101), 0, 0)


def render_views(draft: bool, eevee: bool) -> None:
    for make in (generated, random, clicks):
        bpy.ops.wm.read_homefile(use_empty=True)
        town = make()
        rendering.add_daylight()
        for view in ("far",) if eevee else ("far", "street"):
            name = f"{make.__name__}-{view}"
            rendering.add_camera(town_demo.skyline(town)) if view == "far" else add_street_camera(
                town
            )
            rendering.prepare_render(draft=True)
            scene = bpy.context.scene
            if eevee:
                scene.render.engine, scene.eevee.taa_render_samples = EEVEE, 4
            scene.render.resolution_percentage = (
                225 if name == "generated-far" and not draft else 100
            )
            rendering.render(VIEWS / f"{name}{'-eevee' * eevee}.png")


def main() -> None:
    draft, eevee = "--draft" in sys.argv, "--eevee" in sys.argv
    sw.register()
    render_views(draft or eevee, eevee)
    if not (draft or eevee):
        hero, *samples = (
            Image.open(VIEWS / f"{name}.png").convert("RGB") for name in ("generated-far", *SAMPLES)
        )
        hero.save(IMAGES / "town-generated.jpg", quality=84)
        Image.fromarray(np.hstack(samples)).save(IMAGES / "town-samples.jpg", quality=84)


if __name__ == "__main__":
    main()
