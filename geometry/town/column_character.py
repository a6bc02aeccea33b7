"""The character of one column, and how it is fitted to the walls of another vertex."""

from cmath import rect
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import count
from math import pi
from typing import NamedTuple

import numpy as np

from .cells import MAX_LAYERS
from .choices import BARE_WALL, DetailChoice, Mount, Origin, Pose, RoofChoice
from .ids import MIDDLE, STAIR_PARTS, IdParts, PropRole
from .measures import Measures
from .poses import COVERED, FILLED, has_wall, wall_bits
from .site import Site
from .slots import UNMATCHED, SlotFan

_AT_THE_FOOT = -0.4  # in layers from the middle of a storey
_SHARED_WALL, _NO_WALL = 4.0, 20.0  # what these count against a slot, as radians


class ColumnCharacter(NamedTuple):
    """It refers to no grid, so it can be taken to another town."""

    origin: Origin  # with the whole seed
    layers: list[int]  # of its cells
    fan: SlotFan
    roof: RoofChoice | None
    details: Mapping[int, DetailChoice]
    openings: Mapping[int, Mapping[int, int]]  # by layer and slot: what the rules put in its walls


class LandedColumn:
    """A character at a vertex of a site, some layers higher and turned."""

    def __init__(
        self, column: ColumnCharacter, site: Site, vertex: int, fan: SlotFan, rise: int, turn: float
    ) -> None:
        self._column, self._site, self._vertex = column, site, vertex
        self._row, self._rise, self._turn = int(site.row_of(vertex)), rise, turn
        self._hung = [
            (IdParts.of(key).layer, each.pose.slot)
            for key, each in column.details.items()
            if each.pose.mount == Mount.WALL
        ]
        self._sources = fan.matched(column.fan, [slot for _, slot in self._hung])
        is_matched = np.equal.outer(self._sources, range(len(column.fan.angles)))
        self._costs = fan.gaps_to(column.fan) - pi * is_matched  # (new slots, old slots)
        self._walls = cache(self._find_walls)

    def origin(self, seed: int) -> Origin:
        """Its origin in a town that has some seed."""
        old = self._column.origin
        spare = (each for each in count(old.degree) if each not in old.slots)
        slots = (next(spare) if each == UNMATCHED else old.slots[each] for each in self._sources)
        return old._replace(
            layers=old.layers + self._rise,
            seed=old.seed - seed,
            slots=tuple(slots),
            openings=tuple(self._openings()),
            roof=old.roof and self.turned(old.roof),
        )

    def turned(self, roof: RoofChoice) -> RoofChoice:
        return roof if roof.ridge is None else roof._replace(ridge=(roof.ridge + self._turn) % pi)

    def details(self, measures: Measures) -> Iterator[tuple[int, int, DetailChoice]]:
        """Each detail's old id, its new one, and its new choice."""
        taken = set()
        for key, choice in self._column.details.items():
            _, layer, side, role = IdParts.of(key)
            if not 0 <= layer + self._rise < MAX_LAYERS:
                continue
            if choice.pose.mount == Mount.STAIRS:
                side = self._slots_for(side // STAIR_PARTS)[0] * STAIR_PARTS
            elif side != MIDDLE and role != PropRole.PLACED:
                slots = [self._walls(layer).get(side), *self._slots_for(side)]
                free = (s for s in slots if s is not None and (layer, s, role) not in taken)
                side = next(free, side)
            taken.add((layer, side, role))
            pose = self._posed(choice.pose, layer, measures)
            choice = choice._replace(pose=pose, roof=choice.roof and self.turned(choice.roof))
            yield key, IdParts(self._vertex, layer + self._rise, side, role).id, choice

    def _openings(self) -> Iterator[tuple[int, int, int]]:
        """The rows of `Origin.openings`. A wall that the old place had covered has none."""
        for layer, codes in self._column.openings.items():
            sources = enumerate(self._sources.tolist())
            found = {slot: BARE_WALL for slot, old in sources if old in codes or old == UNMATCHED}
            found |= {new: codes[old] for old, new in self._walls(layer).items() if old in codes}
            yield from ((layer - self._column.origin.layers, *each) for each in found.items())

    def _find_walls(self, layer: int) -> dict[int, int]:
        """For each old slot in a layer that has anything on its wall, a new one of its own."""
        codes = self._column.openings.get(layer, {})
        wanted = [slot for slot, code in codes.items() if code != BARE_WALL]
        wanted = sorted({*wanted, *(slot for each, slot in self._hung if each == layer)})
        bits = [self._bits(layer, slot) for slot in range(len(self._costs))]
        costs = self._costs[:, np.array(wanted, np.int64) % self._costs.shape[1]]
        costs += _NO_WALL * ~np.array([[has_wall(each)] for each in bits])
        costs += _SHARED_WALL * np.outer(np.not_equal(bits, FILLED), np.isin(wanted, list(codes)))
        found: dict[int, int] = {}
        for new, old in zip(*np.unravel_index(costs.argsort(axis=None), costs.shape), strict=True):
            if wanted[old] not in found and new not in found.values():
                found[wanted[old]] = int(new)
        return found

    def _posed(self, pose: Pose, layer: int, measures: Measures) -> Pose:
        x, y, height = pose.offset
        if pose.mount != Mount.WALL:
            place, way = (complex(*each) * rect(1, self._turn) for each in ((x, y), pose.facing))
            offset = place.real, place.imag, height
            return pose._replace(offset=offset, facing=(way.real, way.imag))
        if height < _AT_THE_FOOT * measures.layer_height:  # A quay is higher than other floors.
            before, after = measures.flat_top(np.array([layer, layer + self._rise]) - 1).tolist()
            height += (after - before - self._rise) * measures.layer_height
        slot = self._walls(layer).get(pose.slot, self._slots_for(pose.slot)[0])
        support = self._bits(layer, slot) | pose.support & COVERED
        return pose._replace(slot=slot, support=support, offset=(x, y, height))

    def _bits(self, layer: int, slot: int) -> int:
        return wall_bits(self._site, self._row, layer + self._rise, slot)

    def _slots_for(self, slot: int) -> list[int]:
        """The slots by how well they stand in for an earlier one."""
        return np.argsort(self._costs[:, slot % self._costs.shape[1]], kind="stable").tolist()
