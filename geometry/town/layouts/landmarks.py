"""The hall on its square, the keep, and lone towers."""

from collections.abc import Iterator
from itertools import pairwise

from ...cells.table import CellKind
from ..generator import Landmark
from .distances import steps_from
from .draft import Draft, Stack

_SEARCH = 4  # edges from the wanted place, within which a landmark looks for room
_LANDMARKS_APART = 7.0
_CHURCH, _CHAPEL = (3, 6), (2, 4)  # the storeys of the nave and of the belfry
_KEEP_STOREYS, _TURRET_STOREYS = 4, 1


def build_keep(draft: Draft, near: int, color: int) -> list[int]:
    """Build a keep with turrets, and give the streets of its yard. It may find no room."""
    for center in steps_from(draft.rings, [near], draft.land.heights, _SEARCH):
        ring = draft.rings[center]
        is_inside = not draft.wall or center in draft.inside
        if is_inside and all(map(draft.is_free, (center, *ring))):
            base = _level_for(draft, [center, *ring])
            turrets = ring[: len(ring) // 2 * 2 : 2]
            for vertex in (center, *ring):
                top = base + _KEEP_STOREYS + _TURRET_STOREYS * (vertex in turrets)
                draft.columns[vertex] = Stack(
                    CellKind.RAMPART, base, top + (vertex == ring[0]), color
                )
            yard = [each for each in sorted(draft.beside([center, *ring])) if draft.is_free(each)]
            draft.low.update(yard)
            level = (each for each in yard if _is_flush(draft, each, base))
            return _pave_square(
                draft, sorted(level, key=draft.land.heights.__getitem__)[:7], base, yard
            )
    return []


def build_hall(draft: Draft, near: int, length: int, color: int) -> list[int]:
    """Build a hall with a belfry, side on to the slope, and give the streets of its square."""
    heights = draft.land.heights
    found = [
        (_unfitness(draft, row, aisle) + 0.25 * steps + 2 * draft.draws[start], row, aisle)
        for start, steps in steps_from(draft.rings, [near], heights, _SEARCH).items()
        for row, aisle in _naves(draft, start, length)
        if not draft.wall or draft.inside.issuperset(row + aisle)
    ]
    if not found:
        return build_hall(draft, near, length - 1, color) if length > 3 else []
    _, row, aisle = min(found)
    nave = row + aisle
    base = _level_for(draft, nave)
    for vertex in nave:
        storeys = (_CHURCH if aisle else _CHAPEL)[vertex == row[0]]
        draft.columns[vertex] = Stack(CellKind.HALL, base, base + storeys, color)
    around = [each for each in sorted(draft.beside(nave)) if draft.is_free(each)]
    draft.low.update(around)
    # The square lies before the belfry, and on the side that looks down the slope.
    middle = sum(draft.places[each] for each in nave) / len(nave)
    center = (middle + draft.places[row[0]]) / 2 + 2 * draft.downhill
    room = [each for each in {*around, *draft.beside(around)} if _is_flush(draft, each, base)]
    room.sort(key=lambda each: (abs(draft.places[each] - center), each))
    square = _pave_square(draft, room[: 2 * length + 3], base, around)
    draft.forecourt = draft.beside(nave).intersection(square)
    draft.ceilings.update(dict.fromkeys(steps_from(draft.rings, square, heights, 2), base + 1))
    return square


def _naves(draft: Draft, start: int, length: int) -> Iterator[tuple[list[int], list[int]]]:
    """Straight rows that start at a vertex, each with the row beside it if it is long enough."""
    for second in draft.rings[start] if draft.is_free(start) else ():
        row = [start, second]
        while len(row) < length and (step := draft.ahead(*row[-2:])) is not None:
            row.append(step)
        if len(row) < length or not all(map(draft.is_free, row)):
            continue
        for way in (1, -1):
            rings = ((draft.rings[here], there) for here, there in pairwise(row))
            aisle = [ring[(ring.index(there) + way) % len(ring)] for ring, there in rings]
            is_row = all(second in draft.rings[first] for first, second in pairwise(aisle))
            if is_row and all(map(draft.is_free, aisle)):
                yield row, aisle if length > 3 else []


def _unfitness(draft: Draft, row: list[int], aisle: list[int]) -> float:
    nave, places, land = row + aisle, draft.places, draft.land
    crookedness = sum(1 - draft.straightness(*row[i : i + 3]) for i in range(len(row) - 2))
    levels = [land.level(each) for each in nave]
    cramped = sum(not draft.is_free(each) or each in draft.low for each in draft.beside(nave))
    view = (places[row[-1]] - places[row[0]]) / draft.downhill
    end_on = abs(view.real) / abs(view)
    return 12 * crookedness + 0.7 * (max(levels) - min(levels)) + 0.6 * cramped + 4 * end_on


def _level_for(draft: Draft, vertices: list[int]) -> int:
    """The layer of level ground for a building, dug in as far as the land allows."""
    land = draft.land
    return max(min(map(land.level, vertices)), *(land.lowest[each] for each in vertices))


def _is_flush(draft: Draft, vertex: int, layer: int) -> bool:
    """Whether a vertex could be paved in a layer, on the side of any wall that the summit is on."""
    land, is_outside = draft.land, draft.wall and vertex not in draft.inside
    return (
        draft.is_free(vertex)
        and not is_outside
        and land.lowest[vertex] <= layer <= land.level(vertex) + 2
    )


def _pave_square(draft: Draft, vertices: list[int], layer: int, doors: list[int]) -> list[int]:
    """Pave those of some vertices that are joined to the first of them that is among `doors`."""
    square = list(
        steps_from(draft.rings, [each for each in vertices if each in doors][:1], vertices)
    )
    for vertex in square:
        draft.pave(vertex, layer)
    return square


def build_lone_tower(draft: Draft, landmark: Landmark | None) -> None:
    """Build a landmark where the town ends: outside any wall, high up, and far from others."""
    heights, summit = draft.land.heights, draft.land.summit
    others = [each for each, stack in draft.columns.items() if stack.kind == CellKind.HOUSE]

    def has_room(vertex: int) -> bool:
        built = [n for n in draft.among(vertex, draft.columns) if n not in draft.streets]
        is_open = not (built or draft.among(vertex, draft.stairs) or vertex in draft.inside)
        is_apart = all(draft.distance(vertex, each) > _LANDMARKS_APART for each in others)
        return draft.is_free(vertex) and is_open and is_apart

    places = [each for each in sorted(draft.beside(draft.streets)) if has_room(each)]
    if landmark and places:
        vertex = max(places, key=lambda each: draft.distance(each, summit) + 2 * heights[each])
        streets = (draft.streets[each] for each in draft.among(vertex, draft.streets))
        base = max(*map(draft.land.level, (vertex, *draft.among(vertex, heights))), *streets)
        top = base + landmark.storeys
        draft.columns[vertex] = Stack(CellKind.HOUSE, base, top, landmark.color)
        draft.low.update(draft.rings[vertex])
