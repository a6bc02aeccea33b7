"""A town wall: its line is kept free while streets are laid, and then it is built round them."""

from cmath import phase
from math import ceil

from ...cells.table import CellKind
from .distances import parts_of, steps_from
from .draft import Column, Draft

_TOWERS_APART = 5.0  # edges
_TOWER_STOREYS = 2  # over the wall-walk
_ARCH = 2  # layers from a street to the cell over it
_SHORTEST_RUN = 2  # edges to each side of a wall's high point that stay at its height
_FEWEST_INSIDE = 7


def trace_wall(draft: Draft, radius: float) -> bool:
    """Keep a ring free round the summit, and tell whether there was room for one."""
    rings, land, center = draft.rings, draft.land, draft.places[draft.land.summit]
    dry = land.heights.keys() - draft.canal - (land.diggable if land.is_terrain else set())
    near = {v for v in dry if abs(draft.places[v] - center) < radius and dry.issuperset(rings[v])}
    core = {v for v in near if near.issuperset(rings[v])}
    # Shrunk and grown again, the town inside has no spurs.
    kernels = parts_of(rings, {v for v in core if core.issuperset(rings[v])})
    inside = set(steps_from(rings, kernels[0], core, 1)) if kernels else set()
    if len(inside) < _FEWEST_INSIDE:
        return False
    draft.inside = inside
    draft.wall = {each for vertex in inside for each in rings[vertex]} - inside
    return True


def build_wall(draft: Draft, color: int) -> None:
    land = draft.land

    def ground(vertex: int) -> int:
        if vertex in land.road:
            return max(ceil(land.road[vertex] - 0.05), 0)
        return draft.streets.get(vertex, land.level(vertex) if vertex in land.heights else 0)

    gates = {each for each in draft.wall if each in draft.streets or each in land.road}
    least = {
        vertex: max(
            ground(vertex) + (_ARCH if vertex in gates else 1),
            *(
                ground(n) + (1 if n in draft.inside else 2)
                for n in draft.rings[vertex]
                if n not in draft.wall
            ),
        )
        for vertex in draft.wall
    }
    runs = {v: steps_from(draft.rings, [v], draft.wall, _SHORTEST_RUN) for v in sorted(draft.wall)}
    tops = {vertex: max(least[each] for each in run) for vertex, run in runs.items()}
    for vertex, top in tops.items():
        if vertex in gates:
            draft.arches[vertex] = Column(CellKind.RAMPART, ground(vertex) + _ARCH, top, color)
        else:
            draft.columns[vertex] = Column(CellKind.RAMPART, land.level(vertex), top, color)

    outside = {n for vertex in draft.wall for n in draft.rings[vertex]} - draft.wall - draft.inside
    draft.low.update(outside)
    posts = {n for gate in gates for n in draft.among(gate, draft.wall)} - gates
    places = [
        each
        for each in sorted(outside)
        if draft.is_free(each) and not draft.among(each, draft.stairs)
    ]
    towers: list[int] = []
    for post in sorted(posts):
        beside = [v for v in draft.among(post, places) if not draft.among(v, towers)]
        gate = draft.places[draft.among(post, gates)[0]]
        towers += sorted(beside, key=lambda each: abs(draft.places[each] - gate))[:1]
    center = draft.places[land.summit]
    for vertex in sorted(places, key=lambda each: phase(draft.places[each] - center)):
        is_apart = all(
            abs(draft.places[vertex] - draft.places[each]) > _TOWERS_APART for each in towers
        )
        if is_apart and len(draft.among(vertex, draft.wall)) <= 2:
            towers.append(vertex)
    for vertex in towers:
        top = max(tops[each] for each in draft.among(vertex, draft.wall)) + _TOWER_STOREYS
        draft.columns[vertex] = Column(CellKind.RAMPART, land.level(vertex), top, color)
