"""The meshes of an export that light falls on, and where they stand."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from ....geometry.core.arrays import Floats
from ...boss.rig import ancestry
from ...ruins.api import WATER_MARK
from ..scratch import ScratchData, world_of


class ShownMesh(NamedTuple):
    mesh: Any
    objects: list[Any]  # the copies that show it
    source: Any  # the user's object that the first of them is a part of
    places: Floats  # (n, 4, 4), in the file, but in meters


def shown_meshes(roots: dict[Any, Any], scratch: ScratchData, unit: float) -> list[ShownMesh]:
    """All but colliders and water. `roots` has the copy of each of the user's objects."""
    sources, users = {copy: source for source, copy in roots.items()}, defaultdict(list)
    sources |= {copy: thing.source for copy, thing in scratch.things.items()}
    for obj in scratch.collection.objects:
        if obj.type == "MESH" and scratch.extras.get(obj, {}).get("stonewright") != "collision":
            users[obj.data].append(obj)
    found, to_meters = [], np.diag([unit, unit, unit, 1])
    for mesh, objects in users.items():
        source = next((sources[each] for each in ancestry(objects[0]) if each in sources), None)
        is_water = objects[0] not in sources and scratch.name_of(mesh).endswith(" Water")
        if not (is_water or (source and WATER_MARK in source)):
            places = to_meters @ np.concatenate([_places(obj, scratch) for obj in objects])
            found.append(ShownMesh(mesh, objects, source, places))
    return found


def scale_of(places: Floats) -> float:
    """How much (n, 4, 4) places enlarge a mesh, on average."""
    return max(float(np.cbrt(np.abs(np.linalg.det(places))).mean()), 1e-9)


def _places(obj: Any, scratch: ScratchData) -> Floats:
    if not (copies := scratch.copies.get(obj)):
        return world_of(obj)[None]
    worlds = {parent: world_of(parent) for parent in set(copies.parents)}
    return np.array([worlds[parent] for parent in copies.parents]) @ copies.places
