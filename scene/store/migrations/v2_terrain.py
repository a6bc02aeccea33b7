"""Version 2 of terrains: named fields in place of packed numbers."""

from typing import Any

import numpy as np

from .raw import taken


def migrate(obj: Any) -> None:
    if obj.stonewright.get("kind") != "TERRAIN":
        return
    terrain = obj.stonewright_terrain
    if routes := terrain.pop("routes", None):
        terrain["stored_routes"] = [{"points": routes[key]} for key in sorted(routes, key=int)]
    if clearings := terrain.pop("clearings", None):
        terrain["stored_clearings"] = [_clearing(name, *each) for name, each in clearings.items()]
    if (road := taken(terrain, "road").get("road")) is not None:
        points, bridged = np.split(road.reshape(-1, 4), [3], axis=1)
        terrain["stored_road"] = {"points": points.ravel(), "bridged": np.int32(bridged.ravel())}
    if camera := obj.stonewright.pop("ride_camera", None):
        checksum = camera.get("stonewright_road", "")
        terrain["stored_ride"] = {"camera": camera, "road_checksum": checksum}


def _clearing(name: str, *packed: float) -> dict[str, Any]:
    radius, level, shoulder, fills, *outline = packed
    numbers = {"radius": radius, "level": level, "shoulder": shoulder}
    return numbers | {"name": name, "outline": outline, "fills": int(fills)}
