"""Counting and clearing the choices that the artist has made in a town."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from ...geometry.core.errors import StonewrightError
from ...geometry.town.choices import DetailState
from ..store.cache import Cache
from .details import awake_choices, state_key

if TYPE_CHECKING:
    from .api import Town


class ChoiceCounts(NamedTuple):
    """How many choices of each sort a town has. Each is counted once."""

    hidden: int
    pinned: int  # also the details that were rerolled or moved
    placed: int
    roofs: int  # columns
    asleep: int  # whose wall, floor or roof has gone


_SORTS = ChoiceCounts._fields


class _Sorted(NamedTuple):
    details: dict[str, list[int]]  # ids for each field of `ChoiceCounts`
    roofs: dict[str, list[int]]  # vertices likewise


_sorted: Cache[_Sorted] = Cache(4)  # since every redraw of the panel asks


def count_choices(town: Town) -> ChoiceCounts:
    details, roofs = _sorted_choices(town)
    return ChoiceCounts._make(len(details[each] + roofs[each]) for each in _SORTS)


def clear_choices(town: Town, which: Any) -> None:
    if which is not None and not (isinstance(which, str) and which.lower() in _SORTS):
        raise StonewrightError(f"The sort is {which!r:.60}. Give one of {', '.join(_SORTS)}.")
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
        choices = town.settings.choices.read()
        found = _Sorted({each: [] for each in _SORTS}, {each: [] for each in _SORTS})
        if not (choices.details or choices.roofs):
            return found
        awake = awake_choices(town)
        ids = set(awake.details.ids.tolist())
        for key, choice in choices.details.items():
            shown = "placed" if choice.state == DetailState.PLACED else "pinned"
            sort = "asleep" if key not in ids else "hidden" if choice.is_hidden else shown
            if choice.state != DetailState.VACATED:
                found.details[sort].append(key)
        for vertex in choices.roofs:
            found.roofs["roofs" if vertex in awake.roofs else "asleep"].append(vertex)
        return found

    return _sorted.get(state_key(town), sort)
