"""Reading the heights of a Blender image: from its pixels or, for a survey, from its file."""

import zlib
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from ...geometry.core.steps import Steps, between
from ...geometry.terrain.heightmaps.files import MAX_BYTES, read_image_file
from ...geometry.terrain.heightmaps.geotiff import is_tiff, signed_white
from ...geometry.terrain.heightmaps.levels import Heightmap, first_release_heightmap, heightmap_of
from ...geometry.terrain.heightmaps.packing import unpacked
from ...geometry.terrain.heightmaps.pictures import SAVE_AGAIN, is_exr
from ...geometry.terrain.heightmaps.raster import PICTURE, Header, Raster, check_size
from ..common.ownership import delete_temporary
from ..common.paths import scratch_folder
from ..store.cache import Cache
from ..store.heightmaps import StoredHeader

_surveys: Cache[Heightmap | None] = Cache(2)  # by their files' bytes; None for a picture
_pictures: Cache[Heightmap] = Cache(1)  # by their pixels


def read_heightmap(image: bpy.types.Image, *, terrain_rgb: bool) -> Steps[Heightmap]:
    """An image's heights. The image is not changed."""
    name = f'"{image.name}"'

    def of_file() -> Steps[Heightmap | None]:
        yield 0
        if stored and is_tiff(data) and (levels := unpacked(data, name)) is not None:
            raster: Raster | None = Raster(levels, stored.read(levels.shape) or Header())
        else:
            raster = _survey(image, data, name)
        yield 0
        return raster and (yield from heightmap_of.steps(raster, name, terrain_rgb=terrain_rgb))

    data = b"" if image.is_dirty else _file_bytes(image)
    stored = StoredHeader.of(image) if StoredHeader.is_on(image) else None
    # A packed picture proved whole before it was packed.
    is_worth_reading = is_tiff(data) or is_exr(data) or (data and not image.packed_file)
    file_key = _digest(data), repr(stored and stored.read(stored.shape)), terrain_rgb
    if is_worth_reading and (survey := (yield from _surveys.get_in_steps(file_key, of_file()))):
        return survey
    pixels = _pixels(image, name)
    yield 0.1
    header = (stored and stored.read(pixels.shape[:2])) or painted_header(image) or Header()
    raster = Raster(pixels[::-1], header)
    key = _digest(pixels.data), pixels.shape, repr(header), terrain_rgb
    reading = heightmap_of.steps(raster, name, terrain_rgb=terrain_rgb)
    return (yield from _pictures.get_in_steps(key, between(0.1, 1, reading)))


def read_as_first_release(image: bpy.types.Image, *, terrain_rgb: bool) -> Heightmap:
    """An image's heights as release 0.1 read them, which knew nothing of a survey but its sign."""
    name = f'"{image.name}"'
    pixels = _pixels(image, name)
    if is_tiff(data := _file_bytes(image)) and (white := signed_white(data, name)):
        pixels = np.round(pixels * np.float32(white))
    read = partial(first_release_heightmap, pixels[::-1], name, terrain_rgb=terrain_rgb)
    return _pictures.get((_digest(pixels.data), pixels.shape, terrain_rgb), read)


def painted_header(image: Any) -> Header | None:
    """For a survey's TIFF that has been painted on, what Blender's pixels mean."""
    data = _file_bytes(image) if image.is_dirty else b""
    if not (is_tiff(data) and (raster := _survey(image, data, f'"{image.name}"'))):
        return None
    header, dtype = raster.header, raster.values.dtype
    white = 1 if header.unit == PICTURE or dtype.kind == "f" else int(np.iinfo(dtype).max)
    return header._replace(scale=header.scale * white, no_data=header.no_data / white)


def is_from_file(image: bpy.types.Image) -> bool:
    return bool(image.filepath) or StoredHeader.is_on(image)


def take_as_data(image: Any) -> None:
    image.colorspace_settings.is_data = True
    image.alpha_mode = "CHANNEL_PACKED"


def _digest(data: bytes | memoryview) -> tuple[int, int]:
    return len(data), zlib.crc32(data)


def _file_bytes(image: Any) -> bytes:
    """The file behind an image; empty if there is none to read."""
    if image.source != "FILE":
        return b""
    if image.packed_file:
        return image.packed_file.data
    try:
        with Path(image.filepath_from_user()).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError:
        return b""


def _survey(image: Any, data: bytes, name: str) -> Raster | None:
    if not find_spec("OpenImageIO"):  # which the `bpy` module keeps off Python's path
        bpy.utils.expose_bundled_modules()
    try:
        with scratch_folder(Path(bpy.app.tempdir)) as scratch:
            path = Path(image.filepath_from_user())
            if image.packed_file:  # OpenImageIO reads only files.
                path = scratch / ("packed.exr" if is_exr(data) else "packed.tif")
                path.write_bytes(data)
            return read_image_file(path, name, scratch)
    except OSError as error:
        raise StonewrightError(
            f"{name} cannot be unpacked into {bpy.app.tempdir} ({error.strerror}). Make room "
            "there, or choose another temporary folder in Blender's preferences."
        ) from None


def _pixels(image: Any, name: str) -> Floats:
    """The (rows, columns, channels) pixels as they are stored, with row 0 at the bottom."""
    # Blender would take a 16-bit or float file for sRGB, and convert its values as it reads it.
    is_srgb = image.is_float and not image.colorspace_settings.is_data
    if is_srgb and image.source == "FILE" and not image.is_dirty:
        copy = image.copy()
        try:
            take_as_data(copy)
            return _loaded_pixels(copy, name)
        finally:
            delete_temporary(copy)
    return _loaded_pixels(image, name)


def _loaded_pixels(image: Any, name: str) -> Floats:
    width, height = image.size
    if not width * height:
        raise StonewrightError(f"{name} is missing, damaged or not an image. {SAVE_AGAIN}")
    check_size(width, height, name)
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return pixels
