"""From format version 3 to 4: the one road of a terrain or a town becomes the first of a list."""

from typing import Any


def migrate_road(obj: Any) -> None:
    if obj.stonewright.get("kind") != "TERRAIN":
        return
    terrain = obj.stonewright_terrain
    width, size = terrain.get("road_width", 4.0), terrain.get("size", 500.0)
    road = {"name": "Road", "closed": 1}
    if routes := terrain.get("stored_routes"):
        line = routes[min(terrain.get("route", 1), len(routes)) - 1]["points"]
        terrain["drawn_roads"] = [road | {"line": line.to_list(), "width": width}]
    if (laid := terrain.pop("stored_road", None)) and laid.get("points"):
        columns = {name: list(laid[name]) for name in ("points", "bridged")}
        terrain["laid_roads"] = [road | columns | {"width": min(width, size / 5)}]


def migrate_town_road(obj: Any) -> None:
    foundation = obj.stonewright.get("foundation") or {}
    width, plan = foundation.pop("road_width", 0), list(foundation.pop("road_points", ()))
    if width and plan:
        pairs = zip(plan[::2], plan[1::2], strict=True)
        foundation["path_points"] = [each for x, y in pairs for each in (x, y, 0.0)]
        foundation["path_rows"] = [len(plan) / 2 - 1, width, 1.0, 0.0]
