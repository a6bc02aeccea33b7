"""Tiny scenes and tiny renders, for the tests of the look."""

import tempfile
from math import radians
from pathlib import Path

import bpy
import numpy as np
import stonewright as sw
from PIL import Image

SQUARE = [(-12, -12), (12, -12), (12, 12), (-12, 12)]


def add_camera(scene, location=(0, -30, 16), tilt=25, lens=50):
    """It looks north, and down by `tilt` degrees."""
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    camera.location, camera.rotation_euler = location, (radians(90 - tilt), 0, 0)
    camera.data.lens, camera.data.clip_end = lens, 50_000
    scene.collection.objects.link(camera)
    scene.camera = camera
    return camera


def add_tower(storeys=2):
    """A white tower in the middle of the sea."""
    town = sw.Town.create(sw.make_grid(SQUARE, irregularity=0))
    town.settings.water = "SEA"
    town.fill([(town.grid.nearest((0, 0)), layer) for layer in range(storeys + 1)], color=9)
    return town


def render(scene, size=(64, 40), engine="CYCLES", samples=4):
    """The picture as (rows from the top, columns, RGB) in 0..1."""
    scene.render.engine = engine
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.dither_intensity = 0
    scene.cycles.samples = scene.eevee.taa_render_samples = samples
    scene.cycles.use_denoising = False
    bpy.ops.render.render(scene=scene.name)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "render.png")
        bpy.data.images["Render Result"].save_render(str(path), scene=scene)
        return np.asarray(Image.open(path).convert("RGB")) / 255


def ink(scene, **options):
    """How much ink each pixel of the outline-only picture has, in 0..1."""
    sw.apply_look(scene, outlines="only").settings.paper_color = (1, 1, 1)
    return 1 - render(scene, **options)[..., 1]


def is_viewer(block):
    return getattr(block, "type", "") in {"RENDER_RESULT", "COMPOSITING"}


def data_counts():
    kinds = ("objects", "lights", "worlds", "node_groups", "images", "materials", "actions")
    return {kind: sum(not is_viewer(block) for block in getattr(bpy.data, kind)) for kind in kinds}
