"""The road and the river that the panel shows, whose width and surface a new one takes."""

from typing import Any

from ...scene.terrain import Terrain
from ...scene.terrain.paths import River, Road, TerrainPath

RIVER_WIDTH = 6.0


def active_index(terrain: Terrain, kind: type[TerrainPath]) -> int:
    """A place in the list of roads or of rivers. It is -1 if that is empty."""
    return min(getattr(terrain.settings, f"active_{kind.NOUN}"), len(kind._items(terrain)) - 1)


def active_path(terrain: Terrain, kind: type[TerrainPath]) -> Any:
    return kind(terrain, index) if (index := active_index(terrain, kind)) >= 0 else None


def make_active(path: TerrainPath) -> None:
    setattr(path.terrain.settings, f"active_{path.NOUN}", path._index)


def next_road(terrain: Terrain) -> dict[str, Any]:
    """The width and the surface of a new road, as keyword arguments."""
    if road := active_path(terrain, Road):
        return {"width": road.width, "surface": road.surface}
    return {"width": terrain.settings.road_width, "surface": "cobbles"}


def next_river_width(terrain: Terrain) -> float:
    river = active_path(terrain, River)
    return river.width if river else RIVER_WIDTH
