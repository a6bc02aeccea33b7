"""The built-in style of houses. A cell is one unit wide, and the piece's own is centered on 0."""

from ...house.style import HouseStyle
from ..harbor.patterns import PATTERNS
from . import roofs, structures, trims, walls

_MODULES = {"Walls": walls, "Roofs": roofs, "Edges and corners": trims, "Structures": structures}
CROOKED = HouseStyle({heading: module.PIECES for heading, module in _MODULES.items()}, PATTERNS)
