"""What the artist has decided over a town's rules: details, roofs and the origins of copies."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from .ids import NO_ID, IdParts

BARE_WALL = 1  # among the codes of props


class RoofForm(IntEnum):
    """Files store these numbers, as they do those of the other enumerations here."""

    ANY = 0  # The rules decide.
    GABLE = 1
    HIP = 2
    FLAT = 3
    CONE = 4
    SPIRE = 5
    LIGHTHOUSE = 6
    WINDMILL = 7


class RoofChoice(NamedTuple):
    """The roof on top of a column."""

    form: RoofForm
    ridge: float | None = None  # the angle at which it runs, in the grid's plane


class Mount(IntEnum):
    """What a detail's place is measured from."""

    WALL = 0  # the middle of a facet, with +y out of it
    CELL = 1  # a vertex, on its cell's top if that is open
    STAIRS = 2  # nothing: the engine fits them


class Pose(NamedTuple):
    """A detail's place on its mount, in grid edges. The id gives the vertex and the layer."""

    mount: Mount
    slot: int = 0  # of a wall's triangle
    support: int = 0  # bits for the cells that it needs. With any others, it sleeps.
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)
    facing: tuple[float, ...] = (0.0, 1.0)
    scale: tuple[float, ...] = (1.0, 1.0, 1.0)


class DetailState(IntEnum):
    PINNED = 0  # where a rule put it
    MOVED = 1  # from there
    PLACED = 2
    VACATED = 3  # It was moved to another cell, where it has another id.


class DetailChoice(NamedTuple):
    """A detail that stands in place of whatever the rules give the same id."""

    name: str  # of a prop, or the key of a user's object
    pose: Pose
    state: DetailState = DetailState.PINNED
    is_hidden: bool = False
    is_recessed: bool = False  # whether its hole is cut into the wall
    roof: RoofChoice | None = None  # that it stands on, and holds against a new seed
    came_from: int = NO_ID  # the id that it has vacated
    box: tuple[float, ...] = ()  # the low and the high corner of a user's object
    variant: int = 0  # of its prop in an artist's kit
    seed: int = 0  # the town's when it was chosen, which gives its colors

    @property
    def is_shown(self) -> bool:
        return not self.is_hidden and self.state != DetailState.VACATED


class Origin(NamedTuple):
    """Where a moved or copied column was first built, which decides its random draws."""

    vertex: int
    degree: int  # of that vertex
    layers: int  # by which it has risen
    seed: int  # to add to the town's
    slots: tuple[int, ...]  # for each of its own, the one there
    # What the rules had built when it was last taken up, which holds while its stamp is the same.
    stamp: int = 0
    roof: RoofChoice | None = None
    top: int = 0  # the layer there of that roof
    openings: tuple[tuple[int, ...], ...] = ()  # the layer there, its own slot, and a prop's code


@dataclass(frozen=True, eq=False)
class Choices:
    details: Mapping[int, DetailChoice] = field(default_factory=dict)  # by id
    roofs: Mapping[int, RoofChoice] = field(default_factory=dict)  # by vertex, like `origins`
    origins: Mapping[int, Origin] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.details) + len(self.roofs) + len(self.origins)

    @cached_property
    def key(self) -> str:
        """A key that is equal for equal choices, and empty for none."""
        tables = [sorted(each.items()) for each in (self.details, self.roofs, self.origins)]
        return blake2b(json.dumps(tables).encode(), digest_size=12).hexdigest() if self else ""

    @cached_property
    def ids_at(self) -> Mapping[int, list[int]]:
        """The ids of the details at each vertex that has any."""
        found = defaultdict(list)
        for each in sorted(self.details):
            found[IdParts.of(each).vertex].append(each)
        return dict(found)

    @cached_property
    def stairs(self) -> Mapping[int, DetailChoice]:
        return {key: each for key, each in self.details.items() if each.pose.mount == Mount.STAIRS}

    @cached_property
    def held_roofs(self) -> Mapping[int, RoofChoice]:
        """The roofs that were chosen, and those that details stand on."""
        held = {
            IdParts.of(key).vertex: each.roof
            for key, each in sorted(self.details.items())
            if each.roof and each.is_shown
        }
        return held | dict(self.roofs)

    def with_details(self, details: Mapping[int, DetailChoice], but: Iterable[int] = ()) -> Choices:
        """The choices without those of some ids, and then with more."""
        dropped = set(but)
        kept = {key: each for key, each in self.details.items() if key not in dropped}
        return replace(self, details=kept | dict(details))

    def relinked(self) -> Choices:
        """The choices once moved details have lost the places that they vacated, or the reverse."""
        vacated = {key for key, each in self.details.items() if each.state == DetailState.VACATED}
        homes, changed = {each.came_from for each in self.details.values()}, {}
        for key, each in self.details.items():
            if key in vacated and key not in homes:
                changed[key] = each._replace(state=DetailState.PINNED, is_hidden=True)
            elif each.came_from != NO_ID and each.came_from not in vacated:
                changed[key] = each._replace(came_from=NO_ID)
        return self.with_details(changed)

    def vertices_unlike(self, other: Choices) -> list[int]:
        """The vertices at which two sets of choices differ."""
        if other is self:
            return []
        vertices = [
            IdParts.of(key).vertex for key, _ in self.details.items() ^ other.details.items()
        ]
        vertices += [vertex for vertex, _ in self.roofs.items() ^ other.roofs.items()]
        return vertices + [vertex for vertex, _ in self.origins.items() ^ other.origins.items()]


NO_CHOICES = Choices()
