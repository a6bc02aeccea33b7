"""Ready-made landscapes: a terrain with a road and a forest, in a free place."""

from typing import Any

from ...geometry.core.errors import StonewrightError
from ..terrain import Terrain
from .placement import place, removed_on_refusal

_HILLS = {"height": 36, "contrast": 0.35, "detail": 2, "ledges": 0, "rim": 0.2, "snow_line": 1.5}
LANDSCAPES: dict[str, dict[str, Any]] = {
    "VALLEY": {"water": "LAKES"},
    "ISLAND": {"water": "SEA", "rim": -1, "contrast": 0.95},
    "HILLS": _HILLS,
}


def add_terrain(
    landscape: str = "VALLEY", *, road: bool = True, trees: bool = True, **settings: object
) -> Terrain:
    """A terrain at the 3D cursor, or beside what it would bury. `settings` overrule the preset."""
    if (preset := LANDSCAPES.get(str(landscape).upper())) is None:
        known = ", ".join(LANDSCAPES)
        raise StonewrightError(f"There is no landscape {landscape!r:.60}. Give one of {known}.")
    options: dict[str, Any] = {"spread": "ALL", **preset, **settings}
    terrain = Terrain.create(**options)
    with removed_on_refusal(terrain):
        if road:
            terrain.set_road(width=terrain.settings.road_width, seed=terrain.settings.seed)
        if trees:
            terrain.replant()
        return place(terrain)
