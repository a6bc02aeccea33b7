"""Heightmaps as Blender images, which are packed into the file."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, TypeGuard

import bpy
import numpy as np

from ...geometry.core.errors import StonewrightError
from ...geometry.core.steps import Steps, between
from ...geometry.terrain.heightmaps.files import is_raw, read_grid_file
from ...geometry.terrain.heightmaps.levels import as_raster, heightmap_of
from ...geometry.terrain.heightmaps.packing import packed
from ...geometry.terrain.heightmaps.raster import from_array
from ...geometry.terrain.heightmaps.raw import RawLayout
from ..common.ownership import delete_temporary
from ..outlines.reading import user_path
from ..store.heightmaps import StoredHeader
from .rasters import painted_header, take_as_data


def is_path(source: object) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(source, str | os.PathLike)


def heightmap_from(source: object, layout: RawLayout) -> Steps[AbstractContextManager[Any]]:
    """A block that has the image for whatever a user gave, if any."""
    layout.check()
    if layout != RawLayout() and not (is_path(source) and is_raw(user_path(source))):
        raise StonewrightError(
            "raw_width, raw_bits, raw_signed and raw_byte_order describe a RAW file. Give them "
            "with the path of a .raw, .r16 or .r32 file."
        )
    if source is None:
        return nullcontext()
    if isinstance(source, bpy.types.Image):
        return _packed_afterwards(source, is_new=False)
    image = (yield from _load(user_path(source), layout)) if is_path(source) else _of_array(source)
    return _packed_afterwards(image, is_new=True)


@contextmanager
def _packed_afterwards(image: bpy.types.Image, *, is_new: bool) -> Iterator[bpy.types.Image]:
    """Pack an image after a block. If that fails, the file is left as it was."""
    try:
        yield image
    except BaseException:
        if is_new:
            delete_temporary(image)
        raise
    _pack(image)


def _pack(image: Any) -> None:
    is_in_file = image.packed_file or image.source == "GENERATED"
    if image.is_editable and (image.is_dirty or not is_in_file):
        if header := painted_header(image):  # Packing paint drops the tags of a survey's file.
            StoredHeader.of(image).write(header, image.size[:][::-1])
        try:
            image.pack()
        except RuntimeError:  # its file has gone since it was read, but its pixels are here
            image.pixels[0] = image.pixels[0]
            image.pack()


def _load(path: Path, layout: RawLayout) -> Steps[bpy.types.Image]:
    if grid := (yield from between(0, 0.4, read_grid_file.steps(path, layout))):
        yield 0.4
        heightmap = yield from between(0.4, 0.5, heightmap_of.steps(grid, path.name))
        raster = as_raster(heightmap, grid.header.notes)
        data = yield from between(0.5, 1, packed(raster.values))
        image: Any = bpy.data.images.new(path.name, 1, 1)
        image.pack(data=data, data_len=len(data))
        image.source, image.use_half_precision = "FILE", False
        StoredHeader.of(image).write(raster.header, raster.values.shape)
    else:
        image = bpy.data.images.load(str(path))
        image.source = "FILE"  # and not a movie, as Blender takes a GIF to be
    take_as_data(image)
    return image


def _of_array(values: object) -> bpy.types.Image:
    given = np.atleast_3d(from_array(values).values)[::-1]
    rows, columns, channels = given.shape
    pixels = np.ones((rows, columns, 4), np.float32)
    pixels[..., : max(channels, 3)] = given
    kind = {"alpha": channels == 4, "float_buffer": True, "is_data": True}
    image: Any = bpy.data.images.new("Heightmap", columns, rows, **kind)
    image.use_half_precision = False
    image.pixels.foreach_set(pixels.ravel())
    return image
