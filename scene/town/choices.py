"""Counting and clearing the choices that the artist has made in a town."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...geometry.core.errors import StonewrightError
from ...geometry.town.choices import DetailState
from ..store.cache import Cache
from .details import chosen_details, state_key

if TYPE_CHECKING:
    from .api import Town


class ChoiceCounts(NamedTuple):
    """How many choices of each sort a town has. Each is counted once."""

    hidden: int
    pinned: int  # also the details that were rerolled or moved
    placed: int
    roofs: int  # columns
    asleep: int  # whose wall, floor or roof has gone


class _Sorted(NamedTuple):
    details: dict[str, list[int]]  # ids for each field of `ChoiceCounts`
    roofs: dict[str, list[int]]  # vertices likewise


_sorted: Cache[_Sorted] = Cache(4)  # since every redraw of the panel asks


def count_choices(town: Town) -> ChoiceCounts:
    details, roofs = _sorted_choices(town)
    return ChoiceCounts._make(
        len(details[each]) + len(roofs[each]) for each in ChoiceCounts._fields
    )


def clear_choices(town: Town, which: Any) -> None:
    if which is not None and not (isinstance(which, str) and which.lower() in ChoiceCounts._fields):
        raise StonewrightError(
            f"The sort is {which!r:.60}. Give one of {', '.join(ChoiceCounts._fields)}."
        )
    choices = town.settings.choices.read()
    if which is None:
        town._choose(replace(choices, details={}, roofs={}))
        return
    ids, vertices = (set(each[which.lower()]) for each in _sorted_choices(town))
    ids |= {choices.details[key].came_from for key in ids}
    roofs = {vertex: each for vertex, each in choices.roofs.items() if vertex not in vertices}
    town._choose(replace(choices.with_details({}, but=ids), roofs=roofs))


def _sorted_choices(town: Town) -> _Sorted:
    def sort() -> _Sorted:
        planner = town._planner()
        choices, sorts = planner.options.choices, ChoiceCounts._fields
        found = _Sorted({each: [] for each in sorts}, {each: [] for each in sorts})
        awake = {each.id: each for each in chosen_details(town)}
        for key, choice in choices.details.items():
            if choice.state != DetailState.VACATED:
                shown = "placed" if choice.state == DetailState.PLACED else "pinned"
                found.details[
                    "asleep" if key not in awake else "hidden" if choice.is_hidden else shown
                ].append(key)
        roofs = planner.roofs_at(np.array(sorted(choices.roofs), np.int64))
        for vertex, roof in choices.roofs.items():
            is_awake = vertex in roofs and roof.form in roofs[vertex].forms
            found.roofs["roofs" if is_awake else "asleep"].append(vertex)
        return found

    return _sorted.get(state_key(town), sort)
