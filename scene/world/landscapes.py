"""Ready-made landscapes: a terrain with a road and a forest, in a free place."""

from functools import partial
from typing import Any

from ...geometry.core.errors import StonewrightError
from ...geometry.core.jobs import as_steps
from ...geometry.core.steps import Steps, between
from ..common.ownership import deleted_on_failure
from ..common.progress import long_work
from ..terrain import Terrain
from .placement import place

_HILLS = {"height": 36, "contrast": 0.35, "detail": 2, "ledges": 0, "rim": 0.2, "snow_line": 1.5}
LANDSCAPES: dict[str, dict[str, Any]] = {
    "VALLEY": {"water": "LAKES"},
    "ISLAND": {"water": "SEA", "rim": -1, "contrast": 0.95},
    "HILLS": _HILLS,
}


@long_work
def add_terrain(
    landscape: str = "VALLEY", *, road: bool = True, trees: bool = True, **settings: object
) -> Steps[Terrain]:
    """A terrain at the 3D cursor, or beside what it would bury. `settings` overrule the preset."""
    if (preset := LANDSCAPES.get(str(landscape).upper())) is None:
        known = ", ".join(LANDSCAPES)
        raise StonewrightError(f"There is no landscape {landscape!r:.60}. Give one of {known}.")
    options: dict[str, Any] = {"spread": "ALL", **preset, **settings}
    with deleted_on_failure():
        terrain = yield from between(0, 0.2, as_steps(partial(Terrain.create, **options)))
        if road:
            width, seed = terrain.settings.road_width, terrain.settings.seed
            yield from between(0.2, 0.7, as_steps(lambda: terrain.set_road(width=width, seed=seed)))
        if trees:
            yield from between(0.7, 1, as_steps(terrain.replant))
        return place(terrain)
