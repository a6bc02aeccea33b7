"""Hiding, pinning, rerolling, sliding and placing a town's details."""

from __future__ import annotations

from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...geometry.core.arrays import transformed
from ...geometry.core.errors import StonewrightError
from ...geometry.town.choices import Choices, DetailChoice, DetailState, Mount, Pose
from ...geometry.town.objects import HALF_TURN
from ...geometry.town.overruling import actions
from ..common import arguments
from .details import Detail, detail_under, surfaces_of
from .objects import keep_object, object_box, object_key

if TYPE_CHECKING:
    from .api import Town


class DetailEdit(NamedTuple):
    """A change that has been worked out, and not yet made."""

    choices: Choices
    detail: Detail  # as it will be
    obj: Any = None  # the user's, which the town has to keep

    def apply(self, town: Town) -> Detail:
        town._require_editable()
        if self.obj:
            keep_object(town, self.obj)
        town._choose(self.choices)
        return self.detail


def keep(town: Town, detail: Any, *, is_hidden: bool) -> None:
    """Pin a detail, or hide it."""
    town._choose(actions.kept(town._planner(), _id_of(town, detail), is_hidden=is_hidden))


def restore(town: Town, detail: Any) -> None:
    town._choose(actions.restored(town.settings.choices.read(), _id_of(town, detail)))


def rerolling(town: Town, detail: Any) -> DetailEdit:
    choices, key = actions.rerolled(town._planner(), _id_of(town, detail))
    return DetailEdit(choices, detail_under(town, choices, key))


def sliding(town: Town, detail: Any, origin: Any, direction: Any, turn: Any) -> DetailEdit:
    key, label = _id_of(town, detail), f"The {getattr(detail, 'name', 'detail')}"
    ray = town._local_ray(origin, direction)
    choices, key = actions.slid(surfaces_of(town), key, label, ray, _angle(turn))
    return DetailEdit(choices, detail_under(town, choices, key))


def placing(town: Town, thing: Any, origin: Any, direction: Any, turn: Any) -> DetailEdit:
    """The edit that puts a prop, given by its name, or a user's object where a ray lands."""
    obj = None if isinstance(thing, str) else thing
    name = _prop_name(town, thing) if isinstance(thing, str) else object_key(town, obj)
    choice = DetailChoice(name, Pose(Mount.CELL), DetailState.PLACED)
    if obj:
        box = np.sort(transformed(object_box(obj), HALF_TURN), axis=0) / town.cell_size
        choice = choice._replace(box=tuple(box.ravel().tolist()))
    label, ray = f'"{obj.name}"' if obj else f"The {name}", town._local_ray(origin, direction)
    choices, key = actions.placed(surfaces_of(town), choice, label, ray, _angle(turn))
    return DetailEdit(choices, detail_under(town, choices, key, obj and obj.name), obj)


def _angle(turn: Any) -> float:
    return arguments.in_range(turn, "turn", -np.inf, np.inf)


def _prop_name(town: Town, name: str) -> str:
    names = [each for family in town.prop_names.values() for each in family]
    if (wanted := " ".join(name.lower().replace("_", " ").split())) not in names:
        raise StonewrightError(
            f"There is no prop {name!r:.60} to place. Give an object, or one of: "
            f"{', '.join(names)}."
        )
    return wanted


def _id_of(town: Town, detail: Any) -> int:
    if not isinstance(key := detail.id if isinstance(detail, Detail) else detail, Integral):
        raise StonewrightError(
            f"{detail!r:.60} is not a detail. Take one from town.details or town.detail_at."
        )
    return actions.current_id(town.settings.choices.read(), int(key))
