"""Overruling the form of a town's roofs, and the way that their ridges run."""

from __future__ import annotations

from dataclasses import replace
from math import pi
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...geometry.core.arrays import Ints
from ...geometry.core.errors import StonewrightError
from ...geometry.town.cells import MAX_LAYERS
from ...geometry.town.choices import RoofChoice, RoofForm
from ...geometry.town.planner import TownPlanner
from ...geometry.town.site import SiteRoof
from ..common import arguments

if TYPE_CHECKING:
    from .api import Town


FORMS = tuple(form.name.lower() for form in RoofForm if form)
_SAME_WAY = 0.4  # radians within which two ridges look alike


class Roof(NamedTuple):
    """The roof on top of a column."""

    form: str
    ridge: float | None  # the angle at which it runs in the grid's plane, if it has gables
    forms: tuple[str, ...]  # that it can take
    chosen: bool  # whether the artist has overruled it


def roof_at(town: Town, cell: Any) -> Roof | None:
    planner = town._planner()
    for vertex, roof in planner.roofs_at(_vertices_of(town, [cell])).items():
        forms = tuple(each.name.lower() for each in roof.forms)
        is_chosen = vertex in planner.options.choices.roofs
        return Roof(roof.form.name.lower(), roof.ridge, forms, is_chosen)
    return None


def set_roof(town: Town, cells: Any, form: Any, ridge: Any) -> None:
    planner, vertices = town._planner(), _vertices_of(town, cells)
    choices = planner.options.choices
    if form is None and ridge is None:
        cleared = set(vertices.tolist())
        kept = {vertex: each for vertex, each in choices.roofs.items() if vertex not in cleared}
        town._choose(replace(choices, roofs=kept))
        return
    chosen = RoofChoice(_form("gable" if form is None else form))
    if ridge is not None:
        if chosen.form != RoofForm.GABLE:
            raise StonewrightError(f"A {form} roof has no ridge to turn. Give it a gable.")
        chosen = chosen._replace(ridge=arguments.in_range(ridge, "ridge", -np.inf, np.inf) % pi)
    roofs = _require_roofs(planner, vertices)
    able = [vertex for vertex, roof in roofs.items() if chosen.form in roof.forms]
    if not able:
        forms = ", ".join(each.name.lower() for each in next(iter(roofs.values())).forms)
        needs = "" if chosen.form <= RoofForm.FLAT else " That needs a tower that stands alone."
        raise StonewrightError(
            f"This roof cannot be a {chosen.form.name.lower()}.{needs} It can be: {forms}."
        )
    choices = replace(choices, roofs={**choices.roofs, **dict.fromkeys(able, chosen)})
    if ridge is not None and not any(_faces(each, chosen.ridge) for each in roofs.values()):
        raise StonewrightError(
            "No gable has room to face that way. Give another ridge, or use turn_ridge."
        )
    town._choose(choices)


def turn_ridge(town: Town, cells: Any) -> None:
    roofs = _require_roofs(town._planner(), _vertices_of(town, cells))
    gabled = [roof for roof in roofs.values() if roof.ridges]
    if not gabled:
        raise StonewrightError("This roof has no room for a gable, so it has no ridge to turn.")
    known = np.exp(2j * np.array([roof.ridge for roof in gabled if roof.ridge is not None]))
    now = float(np.angle(known.sum())) / 2
    turns = np.array([each - now for roof in gabled for each in roof.ridges]) % pi
    other = turns[np.minimum(turns, pi - turns) > _SAME_WAY * bool(len(known))]
    if not len(other):
        raise StonewrightError("This roof has room for a gable in only one direction.")
    # A row turns square to itself and back. A house that stands alone goes round.
    step = other.min() if len(gabled) == 1 else other[np.abs(other - pi / 2).argmin()]
    set_roof(town, cells, None, now + step)


def _faces(roof: SiteRoof, ridge: Any) -> bool:
    return any(abs(np.cos(each - ridge)) > np.cos(1.5 * _SAME_WAY) for each in roof.ridges)


def _require_roofs(planner: TownPlanner, vertices: Ints) -> dict[int, SiteRoof]:
    if roofs := planner.roofs_at(vertices):
        return roofs
    raise StonewrightError(
        "There is no roof over those cells. Give those of a house, a hall or a tower."
    )


def _vertices_of(town: Town, cells: Any) -> Ints:
    return np.unique(town._keys_of(cells) // MAX_LAYERS)


def _form(name: Any) -> RoofForm:
    if not (isinstance(name, str) and name.lower() in FORMS):
        raise StonewrightError(f"The roof is {name!r:.60}. Give one of {', '.join(FORMS)}.")
    return RoofForm[name.upper()]
