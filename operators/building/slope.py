"""How a drag of the Build tool goes over the slope that a town follows."""

import numpy as np

from ...geometry.cells.table import Cells
from ...geometry.town.cells import MAX_LAYERS
from ...scene.building.api import Cell
from ...scene.town.api import Town
from ...scene.town.stored import read_foundation, read_grid_cache, read_town_wobble
from ..common.viewport import Ray

_GROUND = ("street", "garden", "rock")


class SlopeDrag:
    """A drag keeps its height over the terrain, so that a street or a wall climbs the hill.

    One that begins on raised ground `is_level` instead, as a terrace or a bridge is.
    """

    def __init__(self, town: Town, first: Cell, kind: str | None) -> None:
        self._foundation = read_foundation(town.settings)
        self._cache, self._wobble = read_grid_cache(town.settings), read_town_wobble(town.settings)
        vertex, layer = first
        self._rise = layer - (level := self.level_at(vertex))
        height = max(float(self._foundation.heights_at(np.array(vertex))), 0)
        self._ground = height * town.layer_height  # under the first cell
        raised = [town.kinds.get((vertex, up + 1), kind) for up in range(level, layer)]
        self.is_level = any(each in _GROUND for each in raised)

    def level_at(self, vertex: int) -> int:
        """The layer of a street that lies on the terrain."""
        return int(self._foundation.levels_at(np.array(vertex)))

    def cell_under(self, ray: Ray, height: float) -> Cell | None:
        """Where a local ray meets the terrain, lifted to pass the first cell at some height."""
        origin, direction = np.array(ray)
        origin[2] -= height - self._ground
        hit = self._wobble.raycast(self._cache, Cells.of(), origin, direction, self._foundation)
        if hit is None or hit.adjacent is None:
            return None
        vertex, level = hit.adjacent
        return (vertex, level + self._rise) if 0 <= level + self._rise < MAX_LAYERS else None
