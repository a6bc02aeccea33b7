"""Solid mode's water: the town is drawn again upside down, and that picture laid on the water."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import gpu
import numpy as np
from mathutils import Matrix, Vector

from ..geometry.core.arrays import Floats, Ints
from ..geometry.look.daylight import Daylight
from ..geometry.town import water as water_mesh
from . import sky, water
from .programs import Program, RenderTarget, drawing, gpu_state

_COLUMNS = ("x_axis", "y_axis", "z_axis", "origin")
_OF_THE_HOUR = ("ambient", "deep", "sheen", "haze")
_UPSIDE_DOWN = Matrix.Diagonal((1, 1, -1, 1))
_NEARER = Matrix.Translation((0, 0, -1e-6))  # than Blender's own water, in clip space


class TownBatches(NamedTuple):
    """One town, ready to draw."""

    buildings: Sequence[Any]  # batches
    waters: Sequence[Any]
    palette: Any  # an image
    color: Sequence[float]  # of the water, linear
    edge_length: float


class Mirror:
    def __init__(self) -> None:
        layout: Any = {
            "inputs": {"place": "VEC3", "paint": "VEC2"},
            "passed": {"local": "VEC3", "texel": "VEC2", "clip": "VEC4"},
        }
        self._town = Program("town", "mirrored", [*_COLUMNS, "eye"], **layout)
        values = [*_COLUMNS, *_OF_THE_HOUR, "eye", "color", "edge_length", "seconds"]
        shared: Any = {"constants": (water_mesh, sky, water), "library": "sheen.glsl"}
        self._water = Program("town", "water", values, **shared, **layout)
        self._target = RenderTarget((1, 1))

    def batch(self, places: Floats, uvs: Floats, triangles: Ints) -> Any:
        return self._town.batch({"place": places, "paint": uvs}, triangles.astype(np.int32))

    def draw(self, town: TownBatches, to_screen: Matrix, light: Daylight, seconds: float) -> None:
        """Draw a town's water. `to_screen` takes the town's own space to clip space."""
        width, height = (max(side // 2, 1) for side in gpu_state.viewport_get()[2:])
        if (width, height) != (self._target.width, self._target.height):
            self._target = RenderTarget((width, height))
        palette = gpu.texture.from_image(town.palette)
        with self._target.bind(), drawing(depth="LESS_EQUAL", write=True):
            gpu_state.active_framebuffer_get().clear(color=(0, 0, 0, 0), depth=1.0)
            self._town.run(town.buildings, palette, **_viewpoint(to_screen @ _UPSIDE_DOWN))
        with drawing(blend="ALPHA_PREMULT", depth="LESS_EQUAL"):
            self._water.run(
                town.waters,
                self._target.texture_color,
                **_viewpoint(_NEARER @ to_screen),
                **{name: getattr(light, name) for name in _OF_THE_HOUR},
                color=town.color,
                edge_length=town.edge_length,
                seconds=seconds,
            )


def _viewpoint(to_screen: Matrix) -> dict[str, Any]:
    """The matrix by columns, and the eye: a point, or a direction in an orthographic view."""
    eye = to_screen.inverted_safe() @ Vector((0, 0, -1, 0))
    return dict(zip(_COLUMNS, np.array(to_screen).T, strict=True)) | {"eye": eye}
