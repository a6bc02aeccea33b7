"""Heights from a file that Blender cannot open, as a small TIFF that it can show and paint."""

import io
import zlib

import numpy as np

from ...core.arrays import Floats
from ...core.steps import Steps, map_steps
from .geotiff import opened_tiff
from .raster import white_of

_SOFTWARE = "Stonewright"
_WHITE = np.float32(65535)
_STRIP = 64  # rows


def packed(levels: Floats) -> Steps[bytes]:
    """A file that holds (rows, columns) heights in 0..1 exactly, in 16 bits if those suffice."""
    import tifffile

    whole = np.round(levels * _WHITE).astype(np.uint16)
    is_whole = np.array_equal(whole / _WHITE, levels)
    values = np.diff(whole, prepend=np.uint16(0)) if is_whole else levels  # TIFF's predictor
    strips = np.split(values, range(_STRIP, len(values), _STRIP))
    data = yield from map_steps(lambda strip: zlib.compress(strip.tobytes(), 1), strips)
    layout = {"shape": values.shape, "dtype": values.dtype, "rowsperstrip": _STRIP}
    coding = {"compression": "zlib", "predictor": is_whole}
    tifffile.imwrite(file := io.BytesIO(), iter(data), software=_SOFTWARE, **layout, **coding)
    return file.getvalue()


def unpacked(data: bytes, name: str) -> Floats | None:
    """The heights in a TIFF. None if it is not from `packed`."""
    with opened_tiff(io.BytesIO(data), name) as tiff:
        if tiff.pages.first.software != _SOFTWARE:
            return None
        values = tiff.asarray()
    return values / np.float32(white_of(values.dtype))
