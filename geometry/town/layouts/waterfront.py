"""The quays of a town that is laid out from its streets, with their canal and their pier."""

from ...cells.table import CellKind
from ..generator import Landmark
from .distances import cheapest_ways, parts_of, steps_from, way_back
from .draft import Draft, Stack

_LEAST_WITH_A_CANAL, _CANAL_LENGTH, _CANAL_DEPTH = 45, 10, 4.2


def dig_canal(draft: Draft) -> None:
    """Dig a canal from the harbor, behind its first quays, and out again."""
    land, places = draft.land, draft.places
    low = {each for each in land.diggable if draft.is_free(each)}
    mouths = draft.shuffled(low.intersection(land.front))
    if len(low) < _LEAST_WITH_A_CANAL or not mouths:
        return
    inland = steps_from(draft.rings, land.front, land.heights, 6)

    def cost(vertex: int) -> float | None:
        is_open = vertex in low and vertex in inland
        return 1 + (inland[vertex] + 1 - _CANAL_DEPTH) ** 2 if is_open else None

    for first in mouths[:8]:
        before = cheapest_ways(draft.rings, [first], cost)
        apart = {each: abs(places[each] - places[first]) for each in mouths if each in before}
        last = min(apart, key=lambda each: abs(apart[each] - _CANAL_LENGTH))
        canal = list(way_back(before, last))
        if sum(inland[each] >= 2 for each in canal) >= _CANAL_LENGTH // 2:
            # It is two cells wide, but for a place in the middle where a bridge can cross it.
            narrows = draft.beside(canal[len(canal) // 2 :][:1])
            seaward = (
                beside
                for vertex in canal
                for beside in draft.among(vertex, low - narrows)
                if 1 <= inland.get(beside, 0) < inland[vertex]
            )
            draft.canal.update(canal, seaward)
            return


def pave_quays(draft: Draft) -> list[list[int]]:
    """Pave the harbor's edge and the canal's banks, and give each stretch."""
    land = draft.land
    shore = land.front if land.sea or not land.is_terrain else []
    quays = {
        each
        for each in (*shore, *draft.beside(draft.canal))
        if draft.is_free(each) and not land.level(each)
    }
    stretches = [part for part in parts_of(draft.rings, quays) if len(part) > 2]
    for vertex in (each for stretch in stretches for each in stretch):
        draft.pave(vertex, 0)
    return stretches


def build_pier(draft: Draft, landmark: Landmark | None) -> None:
    """Build the longest pier that the harbor has room for, with a landmark at its end."""
    sea, piers = draft.land.sea, []
    for root in draft.shuffled(each for each in draft.land.front if draft.streets.get(each) == 0):
        for first in draft.among(root, sea):
            pier = [root, first]
            while len(pier) < 4 and (step := draft.ahead(*pier[-2:])) in sea:
                pier.append(step)
            if len(pier) > 2 and not draft.among(pier[-1], draft.land.heights):
                piers.append(pier[1:])
    if piers:
        *walk, end = max(
            piers,
            key=lambda pier: (
                len(pier),
                abs(draft.places[pier[0]].real - draft.places[draft.land.summit].real),
            ),
        )
        for vertex in (*walk, end):
            draft.pave(vertex, 0)
        if landmark:
            del draft.streets[end]
            draft.columns[end] = Stack(CellKind.HOUSE, 0, landmark.storeys, landmark.color)
