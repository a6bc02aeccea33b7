"""Fitting a flight along a wall, where it leaves the lane beside it open."""

from itertools import pairwise

from .columns import GridColumns
from .stairs import EXIT, PARAPET, SUNK, StairForm, Stairs, seen_from, unit

_WIDTH, _LANDING = 0.365, 0.4  # A battlement hangs over a part of the width.
_LANE = 0.32  # that is left beside the flight, and in front of its foot
_MOST_CROOKED = 0.2  # a wall, for each edge of the flight's run


def along_a_wall(
    columns: GridColumns, vertex: int, upper: int, run: float, way: int
) -> Stairs | None:
    """A flight down from a landing at `upper`, with the wall on its right if `way` is 1."""
    places, layer, upper_layer = columns.places, columns.top(vertex), columns.top(upper)
    back, opened = _third(columns, vertex, upper, -way)
    if not columns.is_clear(back, layer) or columns.is_floor(upper, layer):
        return None
    crossings, covered = [(back, upper), (vertex, upper)], [opened]
    origin = (places[back] + places[upper]) / 2
    wall = [origin, (places[vertex] + places[upper]) / 2]
    while abs(wall[-1] - origin) < _LANDING + run - 0.15:
        floor, solid = crossings[-1]
        third, triangle = _third(columns, floor, solid, way)
        if columns.is_clear(third, layer):
            floor = third
        elif upper_layer in columns[third] and not columns.is_tower(third):
            if columns.is_floor(third, layer):  # A gate.
                return None
            solid = third
        else:
            return None
        if (floor, solid) in crossings or len(crossings) > 3 * run + 2:
            return None
        crossings.append((floor, solid))
        covered.append(triangle)
        wall.append((places[floor] + places[solid]) / 2)

    down = unit(wall[-1] - origin)
    out = [way * seen_from(point, origin, down).imag for point in wall]
    clear = max(out)
    inner, outer, crooked = min(out) - SUNK, clear + _WIDTH, clear - min(out)
    start = max(seen_from(wall[1], origin, down).real, _LANDING)
    lane = list(dict.fromkeys(floor for floor, _ in crossings))
    if len(lane) > 1.45 * run + 1.9 or crooked > _MOST_CROOKED * run or abs(out[1]) > _LANDING / 2:
        return None
    for floor in lane:
        for beside in columns.rings[floor]:
            if (floor, beside) not in crossings and not columns.is_floor(beside, layer):
                seen = seen_from(columns.wall_between(floor, beside), origin, down)
                is_abreast = start - _LANDING - _LANE / 2 < seen.real < start + run + _LANE
                if is_abreast and _WIDTH / 3 < way * seen.imag < outer + PARAPET + _LANE:
                    return None

    top, aside = origin + start * down, 1j * way * down
    corner = top - _LANDING * down
    fence = [top + outer * aside, corner + outer * aside, corner, origin]
    return Stairs(
        vertex,
        layer,
        upper,
        upper_layer,
        foot=lane[-1],
        form=StairForm.ALONG_A_WALL,
        fit=1 - crooked,
        top=top,
        exit=(origin + wall[1]) / 2 - EXIT * aside,
        down=down,
        run=run,
        sides=(inner, outer) if way > 0 else (-outer, -inner),
        guarded=(way < 0, way > 0),
        landing=(_LANDING, clear, outer) if way > 0 else (_LANDING, -outer, -clear),
        fences=tuple(pairwise(fence[::way])),
        opened=(opened,),
        covered=tuple(covered),
        taken=tuple(lane),
    )


def _third(columns: GridColumns, hub: int, tip: int, way: int) -> tuple[int, tuple[int, int]]:
    """The neighbor of `hub` that follows `tip`, and their triangle as a vertex and a slot."""
    ring = columns.rings[hub]
    slot = ring.index(tip)
    return ring[(slot + way) % len(ring)], (hub, (slot + min(way, 0)) % len(ring))
