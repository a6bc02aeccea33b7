"""What a boss walks on and its debris lands on."""

from typing import Any

import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ..core.arrays import Bools, Floats

UP, DOWN = Vector((0, 0, 1)), Vector((0, 0, -1))
# Anything steeper than this (the z of its normal) is a wall.
STEEPEST = 0.5
PAST = 0.01


class GroundCollider:
    """Some (n, 3, 3) triangles, and a level floor wherever none of them is underfoot."""

    def __init__(
        self, floor: float, corners: Floats | None = None, wet: Bools | None = None
    ) -> None:
        self.floor, self._wet = floor, wet
        corners = np.empty((0, 3, 3)) if corners is None else corners
        triangles = np.arange(3 * len(corners)).reshape(-1, 3)
        self._tree: Any = BVHTree.FromPolygons(corners.reshape(-1, 3).tolist(), triangles.tolist())

    def below(self, point: Vector, headroom: float) -> tuple[Any, Any]:
        """The point and normal of the ground, looking down from `headroom` above a point."""
        place, normal, *_ = self._tree.ray_cast(point + UP * headroom, DOWN)
        if place is None:
            return Vector((point.x, point.y, self.floor)), UP
        if normal.z < 0:  # The underside of a tree's crown, or else a floor that is inside out.
            lower = self._tree.ray_cast(place + DOWN * PAST * headroom, DOWN)
            place, normal = (place, normal) if lower[0] is None else lower[:2]
        normal = normal if normal.z > 0 else -normal
        return place, normal if normal.z >= STEEPEST else UP

    def is_water(self, place: Vector, headroom: float) -> bool:
        """Whether a place on the ground lies on one of the triangles that are `wet`."""
        index = self._tree.ray_cast(place + UP * headroom, DOWN)[2]
        return self._wet is not None and index is not None and bool(self._wet[index])

    def wall(self, point: Vector, way: Vector, reach: float) -> Any:
        """The normal of a wall within reach, facing the point; None if the way is clear."""
        _, normal, *_ = self._tree.ray_cast(point, way, reach)
        if normal is None or abs(normal.z) >= STEEPEST:
            return None
        return normal if normal.dot(way) < 0 else -normal
