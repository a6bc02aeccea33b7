"""The clouds that renders see: a panorama of the march, packed into the file."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...geometry.clouds.march import Clouds, march, panorama_rays
from ...geometry.core.arrays import Floats
from ...geometry.core.steps import Steps, finish
from ...shaders.clouds import CloudPrograms
from ..common.compat import nodes_of
from ..common.ownership import delete_unused
from ..store.events import on
from ..store.look import LookSettings
from .lighting import write_sky

PANORAMA = (3072, 448)

_BAKED = "stonewright_baked"  # on the image: the `repr` of the clouds that it shows
_PAUSE = 0.4  # seconds without a change, after which a dragged slider has come to rest


def baked_image(world: Any) -> bpy.types.Image | None:
    images = (node.image for node in nodes_of(world, "TEX_IMAGE"))
    return next((image for image in images if image and _BAKED in image), None)


def is_baked(settings: LookSettings) -> bool:
    image, clouds = baked_image(settings.world), settings.read_clouds()
    if not clouds.coverage:
        return image is None
    return image is not None and image[_BAKED] == repr(clouds)


def prepare(world: Any, clouds: Clouds) -> Steps[None]:
    """Do the long part of baking some clouds beforehand, and change nothing."""
    image = world and baked_image(world)
    if clouds.coverage and not (image and image[_BAKED] == repr(clouds)):
        yield from _panorama(clouds)


def bake(settings: LookSettings) -> None:
    """Make the world's clouds follow the settings."""
    world: Any = settings.world
    if world is None or is_baked(settings):
        return
    old, clouds = baked_image(world), settings.read_clouds()
    # A new image each time, since undo does not bring back an image's pixels.
    image = _new_image(clouds) if clouds.coverage else None
    if old is not None and image is not None:
        for node in world.node_tree.nodes:
            if getattr(node, "image", None) == old:
                node.image = image
    else:
        write_sky(world, image, settings.sky_image)
    delete_unused(old)
    if image is not None:
        image.name = "Stonewright Clouds"


def rebuild_sky(settings: LookSettings) -> None:
    """Make the world follow the user's own sky image, and keep its clouds."""
    if world := settings.world:
        write_sky(world, baked_image(world), settings.sky_image)


@on("undo_post", "redo_post")
def bake_soon(*_: object) -> None:
    """In a window, wait for the settings to stop changing; the viewport shows them meanwhile."""
    cancel_bake()
    if bpy.app.background:
        bake_all()
    else:
        bpy.app.timers.register(_bake_when_idle, first_interval=_PAUSE)


@on("save_pre")
def bake_all(*_: object) -> None:
    for settings in map(LookSettings.of, bpy.data.scenes):
        if settings.world is not None and settings.world.is_editable:
            bake(settings)


@on("unregister")
def cancel_bake() -> None:
    if bpy.app.timers.is_registered(_bake_when_idle):
        bpy.app.timers.unregister(_bake_when_idle)


def _bake_when_idle() -> float | None:
    if bpy.app.is_job_running("RENDER"):
        return _PAUSE
    bake_all()
    return None


def _new_image(clouds: Clouds) -> bpy.types.Image:
    pixels = finish(_panorama(clouds))
    image: Any = bpy.data.images.new("Clouds", *PANORAMA, alpha=True, is_data=True)
    image.alpha_mode = "CHANNEL_PACKED"
    image.pixels.foreach_set(pixels.ravel() / np.float32(255))
    image.pack()
    image[_BAKED] = repr(clouds)
    return image


def _panorama(clouds: Clouds) -> Steps[NDArray[np.uint8]]:
    if not (kept := _kept(clouds)):
        kept.append(np.round((yield from _marched(clouds)) * 255).astype(np.uint8))
    return kept[0]


@lru_cache(maxsize=3)
def _kept(clouds: Clouds) -> list[NDArray[np.uint8]]:
    """The place for some clouds' panorama. Unlike a `Cache`, it outlasts opening another file."""
    return []


def _marched(clouds: Clouds) -> Steps[Floats]:
    # Without a window there may be no graphics driver, and asking for one crashes Blender.
    if not bpy.app.background:
        with suppress(Exception):  # drivers fail in their own ways, and the same clouds follow
            return CloudPrograms().panorama(clouds, PANORAMA)
    return (yield from march.steps(clouds, panorama_rays(*PANORAMA)))
