"""Heightmaps as Blender images, which are packed into the file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeGuard

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from ...geometry.terrain import heightmaps
from ...geometry.terrain.image_files import is_cut_off, signed_white
from ..outlines.reading import user_path

RAW_SUFFIXES = (".raw", ".r16")
MAX_BYTES = 1_100_000_000
_SAVE_AGAIN = "Save or download it again, as PNG, TIFF, EXR, JPEG or BMP."


def is_path(source: object) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(source, str | os.PathLike)


@contextmanager
def heightmap_from(source: object) -> Iterator[bpy.types.Image | None]:
    """The image for whatever a user gave. If the block fails, the file is left as it was."""
    if source is None:
        yield None
    elif isinstance(source, bpy.types.Image):
        yield source
        _pack(source)
    else:
        image = _load(user_path(source)) if is_path(source) else _of_array(source)
        try:
            yield image
        except BaseException:
            bpy.data.images.remove(image)
            raise
        _pack(image)


def _pack(image: Any) -> None:
    is_in_file = image.packed_file or image.source == "GENERATED"
    if image.is_editable and (image.is_dirty or not is_in_file):
        try:
            image.pack()
        except RuntimeError:  # its file has gone since it was read, but its pixels are here
            image.pixels[0] = image.pixels[0]
            image.pack()


def read_levels(image: bpy.types.Image, *, terrain_rgb: bool) -> Floats:
    """An image's heights in 0..1, with row 0 at the bottom. The image is not changed."""
    name = f'"{image.name}"'
    # Blender would take a 16-bit or float file for sRGB, and convert its values as it reads it.
    is_srgb = image.is_float and not image.colorspace_settings.is_data
    if is_srgb and image.source == "FILE" and not image.is_dirty:
        copy = image.copy()
        try:
            _take_as_data(copy)
            pixels = _pixels(copy, name)
        finally:
            bpy.data.images.remove(copy)
    else:
        pixels = _pixels(image, name)
    if image.file_format == "TIFF" and (white := signed_white(_file_bytes(image))):
        pixels = np.round(pixels * np.float32(white))
    return heightmaps.levels_of(pixels[::-1], name, terrain_rgb=terrain_rgb)[::-1]


def _file_bytes(image: Any) -> bytes:
    if image.packed_file:
        return image.packed_file.data
    try:
        return Path(image.filepath_from_user()).read_bytes()
    except OSError:
        return b""


def _pixels(image: Any, name: str) -> Floats:
    width, height = image.size
    if not width * height:
        raise StonewrightError(f"{name} is missing, damaged or not an image. {_SAVE_AGAIN}")
    heightmaps.check_size(width, height, name)
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return pixels


def _load(path: Path) -> bpy.types.Image:
    try:
        if not path.is_file():
            raise StonewrightError(f"There is no file at {path}. Check the path of the heightmap.")
        if path.stat().st_size > MAX_BYTES:
            raise StonewrightError(
                f"{path.name} passes the limit of {MAX_BYTES:,} bytes. Scale it down."
            )
        data = path.read_bytes()
    except OSError as error:
        raise StonewrightError(
            f"{path} cannot be opened ({error.strerror}). Check its path and permissions."
        ) from None
    if path.suffix.lower() in RAW_SUFFIXES:
        return _of_array(heightmaps.from_raw(data, path.name), path.name)
    if is_cut_off(data):
        raise StonewrightError(f"{path.name} is cut off. {_SAVE_AGAIN}")
    image = bpy.data.images.load(str(path))
    _take_as_data(image)
    return image


def _of_array(values: object, name: str = "Heightmap") -> bpy.types.Image:
    given = np.atleast_3d(heightmaps.from_array(values))
    rows, columns, _ = given.shape
    pixels = np.ones((rows, columns, 4), np.float32)
    pixels[..., :3] = given[::-1, :, :3]
    image: Any = bpy.data.images.new(name, columns, rows, float_buffer=True, is_data=True)
    image.use_half_precision = False
    image.pixels.foreach_set(pixels.ravel())
    return image


def _take_as_data(image: Any) -> None:
    image.colorspace_settings.is_data = True
    image.alpha_mode = "CHANNEL_PACKED"
