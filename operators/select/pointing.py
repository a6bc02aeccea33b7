"""From the mouse to places on a town's ground, for cells that follow it."""

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.core.arrays import Floats, lengths
from ...geometry.town.regions.joins import is_built
from ...scene.town.api import Town
from ...scene.town.stored import read_foundation, read_grid_cache, read_town_wobble
from ..common.viewport import ray_through, to_screen


class GroundPointer:
    """The streets, terrain and water of a town, as if it had no buildings. Places are in edges."""

    def __init__(self, town: Town) -> None:
        settings, table = town.settings, town.settings.cell_table.read()
        self._town, self._ground = town, table.take(~is_built(table.kinds))
        self._cache, self._wobble = read_grid_cache(settings), read_town_wobble(settings)
        self._foundation = read_foundation(settings)
        self.height = 0.0  # in meters, of the plane that stands in for the ground off the grid

    def place_under(self, context: bpy.types.Context, pixel: Vector) -> Floats | None:
        """Where a pixel shows the ground, or None if it shows the sky."""
        ray = ray_through(context, pixel).transformed(self._town.object.matrix_world.inverted())
        origin, direction = np.array(ray)
        hit = self._wobble.raycast(self._cache, self._ground, origin, direction, self._foundation)
        if hit:
            point = self._wobble.unbend((origin + direction * hit.distance)[None])[0]
            self.height = float(point[2])
        elif (point := ray.hit_plane((0, 0, self.height), (0, 0, 1))) is None:
            return None
        return np.array(point[:2]) / self._town.cell_size

    def pixel_of(self, context: bpy.types.Context, place: Floats, height: float) -> Vector | None:
        """The pixel that shows a place at a height in meters."""
        (point,) = self._wobble.bend(np.append(place * self._town.cell_size, height)[None])
        return to_screen(context, self._town.object.matrix_world @ Vector(point))

    def snapped(self, place: Floats) -> Floats:
        """The nearest vertex, or the place itself if it is off the grid."""
        xy = self._cache.adjacency.xy[:-1]
        distances = lengths(xy - place)
        return xy[distances.argmin()] if distances.min() < 1 else place
