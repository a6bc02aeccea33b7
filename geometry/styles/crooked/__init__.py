"""The built-in style of houses. A cell is one unit wide, and the piece's own is centered on 0."""

from ...house.style import HouseStyle
from ..harbor.patterns import PATTERNS
from . import roofs, structures, trims, walls

_MODULES = {"Walls": walls, "Roofs": roofs, "Edges and corners": trims, "Structures": structures}
_DOORS = {
    "hooded door": (0, 0.57, -0.5),
    "lantern door": (0, 0.57, -0.5),
    "winding stair": (0, 0.57, -0.42),
    "roof terrace with door": (0, -0.43, 0.72),
}
CROOKED = HouseStyle(
    {heading: module.PIECES for heading, module in _MODULES.items()}, PATTERNS, _DOORS
)
