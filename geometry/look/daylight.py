"""The colors and the sun of every hour: a few painted moments, and straight blends between."""

from math import radians
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.palette import Color, linear

NOON = 12.0
HOURS = 24.0


class Daylight(NamedTuple):
    """One moment. Colors are linear. At night the moon takes the sun's place."""

    zenith: Color
    horizon: Color  # the sky just above the haze
    haze: Color
    sheen: Color  # of water that is seen at a slant
    deep: Color  # the backdrop below the horizon
    ambient: Color  # the sky's light
    sunlight: Color
    cloud: Color
    cloud_shade: Color
    night: float  # 0..1: brings out the stars and lights the windows
    sun_height: float
    sun_bearing: float  # anticlockwise from the south, seen from above


def _moment(colors: str, sun: float, night: float, height: float, bearing: float) -> Daylight:
    """A moment from sRGB codes in the order of the fields, the sun's strength, and degrees."""
    values = linear(np.array([list(bytes.fromhex(code)) for code in colors.split()]) / 255)
    values[Daylight._fields.index("sunlight")] *= sun
    return Daylight._make([*map(tuple, values.tolist()), night, radians(height), radians(bearing)])


#         zenith horiz. haze   sheen  deep   ambient sun   cloud  shade
_NIGHT = "0A1233 1F3563 2A4468 1B3555 0C1F38 44579C 9DB8FF 4E6298 1E2C54"
_DAWN = "6F8FCB FBCDB4 E8CBC0 9FA9BC 3C6C80 C6C0DE FFC59A FFE6D2 B3A3C4"
_DAY = "4F9FDC B4DDE8 C2DEDE A8CDCC 33828C DCE2F6 FFF1D6 FFFDF6 A3BCDE"
_GOLDEN = "5A96CF DDDCC8 DEDCC4 B2C4BA 2E7078 DADAE6 FFDDA8 FFF3DA B4B6CF"
_SUNSET = "55599F FFAE78 F8B48C BC8CA0 37506E C2A8CE FFA860 FFD2A0 96709F"
_DUSK = "232A66 B0688A 8E6490 453F74 1C2C50 7672AC FF7A5C C98A9A 54497E"

# Twice a day, while its strength is 0, the light moves between the sun's place and the moon's.
MOMENTS: dict[float, Daylight] = {
    0.0: _moment(_NIGHT, 0.55, 1.0, 38, -10),
    4.0: _moment(_NIGHT, 0.45, 1.0, 16, -60),
    4.8: _moment(_NIGHT, 0.0, 1.0, 12, -70),
    5.3: _moment(_DUSK, 0.0, 0.8, 1, 112),
    6.3: _moment(_DAWN, 2.4, 0.15, 9, 100),
    8.0: _moment(_DAY, 2.6, 0.0, 26, 70),
    NOON: _moment(_DAY, 2.75, 0.0, 40, 0),
    14.5: _moment(_DAY, 2.75, 0.0, 34, -8),
    16.5: _moment(_GOLDEN, 2.8, 0.0, 22, -14),
    18.0: _moment(_SUNSET, 4.0, 0.25, 10, -20),
    19.2: _moment(_DUSK, 0.0, 0.85, 0, -26),
    19.7: _moment(_NIGHT, 0.0, 1.0, 12, 110),
    21.0: _moment(_NIGHT, 0.55, 1.0, 24, 85),
    HOURS: _moment(_NIGHT, 0.55, 1.0, 38, -10),
}


def moment_values(field: str) -> Floats:
    """One field of every moment, as (moments, channels)."""
    return np.array([np.atleast_1d(getattr(moment, field)) for moment in MOMENTS.values()])


def daylight_at(hour: float) -> Daylight:
    def blend(field: str) -> tuple[float, ...] | float:
        values = [float(np.interp(hour, list(MOMENTS), each)) for each in moment_values(field).T]
        return values[0] if len(values) == 1 else tuple(values)

    return Daylight._make(map(blend, Daylight._fields))
