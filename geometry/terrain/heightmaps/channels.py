"""Which of a picture's channels hold its heights, and which of its pixels are clear."""

import numpy as np

from ...core.arrays import Bools, Floats
from ...core.errors import StonewrightError
from ...core.steps import Steps

_COLORS = ("red", "green", "blue")
_TINT = 0.04  # by which a gray pixel's channels may differ, as in a JPEG
_TINTED_SHARE = 0.001
_BYTES = np.array([65536.0, 256.0, 1.0])
_TERRARIUM = 2**22  # a Terrarium tile's codes are above this, and a Terrain-RGB tile's far below


def opaque(pixels: Floats) -> Bools:
    """Where (rows, columns, channels) pixels are not clear. An alpha that is no mask is ignored."""
    if pixels.shape[2] == 4:
        alpha = pixels[..., 3]
        if alpha.any() and not np.array_equal(alpha, pixels[..., 0]):
            return alpha != 0
    return np.ones(pixels.shape[:2], bool)


def height_channel(pixels: Floats, known: Bools, name: str) -> Steps[tuple[Floats, str]]:
    """The (rows, columns) heights, and the name of their channel unless the picture is gray."""
    if pixels.shape[2] == 1:
        return pixels[..., 0], ""
    colors = [pixels[..., channel] for channel in range(3)]
    lows = [float(np.min(each, where=known, initial=np.inf)) for each in colors]
    highs = [float(np.max(each, where=known, initial=-np.inf)) for each in colors]
    yield 0.5
    varying = [channel for channel in range(3) if lows[channel] < highs[channel]]
    blank = [channel for channel in range(3) if lows[channel] == highs[channel] in (0, 1)]
    if len(varying) == 1 and len(blank) == 2:
        return colors[varying[0]], _COLORS[varying[0]]
    if not varying and pixels.shape[2] == 4 and np.ptp(pixels[..., 3][known]):
        return pixels[..., 3], "alpha"
    red, green, blue = (each[known] for each in colors)
    tint = np.maximum(np.abs(red - green), np.abs(blue - green))
    if np.mean(tint > _TINT * max(1, abs(lows[0]), abs(highs[0]))) > _TINTED_SHARE:
        raise StonewrightError(
            f"{name} is in color, and a heightmap is gray. Convert it to grayscale, or keep only "
            "its red, green or blue channel. For a map tile, turn on Terrain-RGB "
            "(terrain_rgb=True)."
        )
    return colors[0], ""


def tile_codes(pixels: Floats) -> Floats:
    """The whole number in the three bytes of each of a map tile's pixels."""
    return np.round(pixels[..., :3] * 255.0) @ _BYTES


def tile_heights(pixels: Floats, known: Bools) -> Floats:
    """Meters, from a Terrain-RGB or a Terrarium tile. Black is no height, and gives NaN."""
    codes = tile_codes(pixels)
    is_terrarium = np.median(codes[known]) > _TERRARIUM
    meters = codes / 256 - 32768 if is_terrarium else codes / 10 - 10000
    return np.where(codes == 0, np.nan, meters).astype(np.float32)
