"""Puffs of dust over the viewport: discs shaded as balls that a light passes over and leaves."""

from functools import cache
from typing import Any

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ..geometry.core.arrays import Floats
from .programs import drawing, shader_info

_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)], np.float32)


def draw(centers: Floats, radii: Floats, ages: Floats, view: Matrix, projection: Matrix) -> None:
    """Draw balls at (n, 3) centers in world space, with (n,) radii and ages from 0 to 1."""
    if not len(ages):
        return
    seen = centers @ np.array(view)[:3, :3].T + np.array(view)[:3, 3]
    content: Any = {
        "ball": np.repeat(np.column_stack([seen, radii]), len(_CORNERS), axis=0).astype(np.float32),
        "age": np.repeat(ages, len(_CORNERS)).astype(np.float32),
        "corner": np.tile(_CORNERS, (len(ages), 1)),
    }
    shader = _shader()
    shader.bind()
    shader.uniform_float("projection", projection)
    with drawing(depth="LESS_EQUAL", write=True):
        batch_for_shader(shader, "TRIS", content).draw(shader)


def release() -> None:
    _shader.cache_clear()


@cache
def _shader() -> Any:
    info = shader_info("puff.vert", "puff.frag", {"spot": "VEC2", "life": "FLOAT"})
    info.push_constant("MAT4", "projection")
    for slot, (kind, name) in enumerate((("VEC4", "ball"), ("FLOAT", "age"), ("VEC2", "corner"))):
        info.vertex_in(slot, kind, name)
    return gpu.shader.create_from_info(info)
