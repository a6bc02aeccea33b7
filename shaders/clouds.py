"""Clouds on the GPU: a march into a small target, passes that blur and enlarge it, and the sky."""

from functools import cached_property
from math import ceil, cos, sin
from typing import Any, NamedTuple

import numpy as np
from mathutils import Matrix, Vector

from ..geometry.clouds import march, volume
from ..geometry.clouds.march import Clouds
from ..geometry.core.arrays import Floats
from ..geometry.look.daylight import Daylight
from . import sky
from .programs import RenderTarget, ScreenProgram, drawing, gpu_types, read_target

UPSAMPLES = 2
_OF_THE_HOUR = ("zenith", "horizon", "haze", "sheen", "sunlight", "cloud", "cloud_shade", "night")

Size = tuple[int, int]


class View(NamedTuple):
    """The rays of a picture: towards its lower left corner, and the steps to its far sides."""

    corner: Vector
    across: Vector
    upward: Vector

    @staticmethod
    def of(rotation: Matrix, projection: Matrix) -> "View":
        """The view of a camera, from its 3x3 rotation and its perspective projection."""
        (wide, _, shift_x, _), (_, high, shift_y, _) = projection[0][:], projection[1][:]
        corner = ((shift_x - 1) / wide, (shift_y - 1) / high, -1)
        rays = (corner, (2 / wide, 0, 0), (0, 2 / high, 0))
        return View._make(rotation @ Vector(ray) for ray in rays)

    def turned(self, angle: float) -> "View":
        return View._make(Matrix.Rotation(angle, 3, "Z") @ ray for ray in self)

    def highest(self) -> float:
        """The z of the highest ray, which is above 0 if the picture shows any sky."""
        return self.corner.z + max(self.across.z, 0) + max(self.upward.z, 0)


class CloudPrograms:
    """The shaders, each compiled when it is first needed, and the volume that was last used."""

    def __init__(self) -> None:
        self._volume: tuple[Any, Any] = (None, None)

    @cached_property
    def upsample(self) -> ScreenProgram:
        return ScreenProgram("cloud_upsample", ["pixel"])

    @cached_property
    def show_pass(self) -> ScreenProgram:
        return ScreenProgram("cloud_pass", [])

    @cached_property
    def _march(self) -> ScreenProgram:
        values = [*View._fields, "is_panorama", "layer", "medium"]
        sampler = ("FLOAT_3D", "volume")
        return ScreenProgram("cloud_march", values, sampler=sampler, constants=(volume, march))

    @cached_property
    def _sky(self) -> ScreenProgram:
        values = [*View._fields, *_OF_THE_HOUR, "sun", "ink", "softness"]
        return ScreenProgram("sky", values, constants=(sky,), library="sheen.glsl")

    @cached_property
    def _no_clouds(self) -> Any:
        return _texture((1, 1), "RGBA16F", np.zeros(4, np.float32))

    def march(self, clouds: Clouds, view: View | None) -> None:
        """Fill the bound target with `march` of a view, or of the panorama."""
        if self._volume[0] != (shape := (clouds.coverage, clouds.seed)):
            depths = clouds.volume()
            self._volume = shape, _texture(depths.shape[::-1], "R16F", depths)
        rays: Any = view._asdict() if view else dict.fromkeys(View._fields, 1)
        layer, voxels = clouds.layer(), self._volume[1]
        self._march.draw(voxels, **rays, is_panorama=not view, layer=layer[:4], medium=layer[4:])

    def panorama(self, clouds: Clouds, size: Size) -> Floats:
        target = RenderTarget(size)
        with target.bind(), drawing():
            self.march(clouds, None)
        return read_target(target)

    def paint_sky(
        self, view: View, light: Daylight, marched: Any, *, softness: float, ink: tuple[float, ...]
    ) -> None:
        """Paint the sky over the bound target. `marched` is a texture of clouds, or None."""
        bearing, level = light.sun_bearing, cos(light.sun_height)
        self._sky.draw(
            marched or self._no_clouds,
            **view._asdict(),
            **{name: getattr(light, name) for name in _OF_THE_HOUR},
            sun=(sin(bearing) * level, -cos(bearing) * level, sin(light.sun_height)),
            softness=softness,
            ink=ink,
        )


class CloudPasses:
    """The clouds of one viewport. They are marched again only when they would look different."""

    def __init__(self, programs: CloudPrograms, upsamples: int = UPSAMPLES) -> None:
        self.targets: list[RenderTarget] = []  # the march, then each pass at twice the size
        self.marches = 0
        self._programs, self._upsamples = programs, upsamples
        self._shown: tuple[Any, ...] = (None,)

    def update(self, clouds: Clouds, view: View, size: Size) -> None:
        if self._shown == (size, clouds, view):
            return
        if self._shown[0] != size:
            shares = (2**-k for k in range(self._upsamples, -1, -1))
            self.targets = [RenderTarget((ceil(size[0] * s), ceil(size[1] * s))) for s in shares]
        with self.targets[0].bind(), drawing():
            self._programs.march(clouds, view)
        for source, target in zip(self.targets, self.targets[1:], strict=False):
            with target.bind(), drawing():
                pixel = (1 / source.width, 1 / source.height)
                self._programs.upsample.draw(source.texture_color, pixel=pixel)
        self._shown = (size, clouds, view)
        self.marches += 1


def _texture(size: tuple[int, ...], kind: str, values: Floats) -> Any:
    flat = np.ascontiguousarray(values, np.float32).ravel()
    return gpu_types.GPUTexture(size, format=kind, data=gpu_types.Buffer("FLOAT", len(flat), flat))
