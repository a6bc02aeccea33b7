"""Finding the places to which the artist can move stairs, or at which new ones fit."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints
from ...core.errors import StonewrightError
from ..choices import DetailChoice, Mount, Pose, RoofChoice, RoofForm
from ..ids import IdParts
from ..planner import TownPlanner
from ..site import Site
from ..stairs import Stairs
from ..surfaces import TownHit

_SEARCHED = 2  # edges round a place
_NEAR = 0.9  # grid edges from a click to the stairs that it asks for


class _Candidate(NamedTuple):
    id: int
    stairs: Stairs
    choice: DetailChoice
    is_built: bool


def stairs_choice(site: Site, upper: int) -> DetailChoice:
    """The choice for stairs to a site's vertex. They keep a terrace flat."""
    is_terrace = (site.terrace & site.under_sky)[upper].any()
    return DetailChoice(
        "stairs", Pose(Mount.STAIRS), roof=RoofChoice(RoofForm.FLAT) if is_terrace else None
    )


def stairs_near(planner: TownPlanner, hit: TownHit, moved: int) -> tuple[int, DetailChoice]:
    """The stairs that fit nearest to a hit. Only those with the id `moved` may be there already."""
    point = complex(*hit.point[:2])
    found = [
        (each.stairs.distance_to(point) + abs(each.stairs.top - point) / 4, each.id, each.choice)
        for each in _candidates(planner, hit.vertices)
        if (each.id == moved or not each.is_built) and each.stairs.distance_to(point) < _NEAR
    ]
    if not found:
        raise StonewrightError(
            "No stairs fit there. They need a free floor, with another beside it one layer higher, "
            "or a wall-walk."
        )
    return min(found)[1:]


def next_stairs(planner: TownPlanner, key: int) -> tuple[int, DetailChoice]:
    """Other stairs nearby that start from the same layer."""
    upper, layer, *_ = IdParts.of(key)
    found = sorted(
        (each.id < key, each.id, each.choice)
        for each in _candidates(planner, np.array([upper]))
        if each.stairs.layer + 1 == layer and not each.is_built
    )
    if not found:
        raise StonewrightError("No other stairs fit near these. Make more room beside the wall.")
    return found[0][1:]


def _candidates(planner: TownPlanner, vertices: Ints) -> Iterator[_Candidate]:
    uppers = planner.cache.adjacency.around(vertices, _SEARCHED)
    site, _ = planner.site_of(uppers)
    search, built = planner.stair_search(), {site.stairs.id_of(each) for each in site.stairs}
    for upper, row in zip(uppers.tolist(), site.row_of(uppers), strict=True):
        choice = stairs_choice(site, row)
        for vertex in planner.cache.rings[upper]:
            if stairs := search.chosen(vertex, upper, choice.roof is not None):
                yield _Candidate(key := search.id_of(stairs), stairs, choice, key in built)
