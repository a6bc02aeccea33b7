"""The shaped ground, with all that shaped it."""

from collections.abc import Sequence
from typing import NamedTuple

from .clearings import Clearing
from .heightfield import Heightfield
from .paths.path import LaidRoad
from .rivers.waters import Waters


class Land(NamedTuple):
    ground: Heightfield
    waters: Waters
    roads: Sequence[LaidRoad]
    clearings: Sequence[Clearing]
