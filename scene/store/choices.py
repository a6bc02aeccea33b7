"""The stored `Choices` of a town: three tables, each with an array for every column."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from ...geometry.core.arrays import Floats, Ints
from ...geometry.town.choices import (
    NO_CHOICES,
    Choices,
    DetailChoice,
    DetailState,
    Mount,
    Origin,
    Pose,
    RoofChoice,
    RoofForm,
)
from ...geometry.town.ids import IdParts
from .cache import Cache
from .schema import Schema, array, exact, hidden

_read: Cache[Choices] = Cache(16)  # by their keys


class StoredRoofs(Schema):
    forms: Ints = array(np.int64, optional=True)  # ANY stands for no roof
    ridges: Floats = array(float, optional=True)  # NaN for none

    def read(self) -> list[RoofChoice | None]:
        return [
            RoofChoice(RoofForm(form), None if np.isnan(ridge) else ridge) if form else None
            for form, ridge in zip(self.forms.tolist(), self.ridges.tolist(), strict=True)
        ]

    def write(self, roofs: list[RoofChoice | None]) -> None:
        self.forms = np.array([roof.form if roof else RoofForm.ANY for roof in roofs])
        self.ridges = np.array([roof and roof.ridge for roof in roofs], float)


class StoredPoses(Schema):
    mounts: Ints = array(np.int64, optional=True)
    slots: Ints = array(np.int64, optional=True)
    supports: Ints = array(np.int64, optional=True)
    offsets: Floats = array(float, 3, optional=True)
    facings: Floats = array(float, 2, optional=True)
    scales: Floats = array(float, 3, optional=True)

    def read(self) -> list[Pose]:
        vectors = (map(tuple, each.tolist()) for each in (self.offsets, self.facings, self.scales))
        numbers = map(Mount, self.mounts.tolist()), self.slots.tolist(), self.supports.tolist()
        return list(map(Pose, *numbers, *vectors))

    def write(self, poses: list[Pose]) -> None:
        columns = _columns(poses, len(Pose._fields))
        self.mounts, self.slots, self.supports, self.offsets, self.facings, self.scales = columns


class StoredDetails(Schema):
    ids: Ints = array(np.int64, 4, optional=True)  # as `IdParts`, since they pass 32 bits
    names: list[str] = exact(list)
    poses: StoredPoses = hidden()
    states: Ints = array(np.int64, optional=True)
    is_hidden: Ints = array(bool, optional=True)
    is_recessed: Ints = array(bool, optional=True)
    roofs: StoredRoofs = hidden()
    came_from: Ints = array(np.int64, 4, optional=True)
    boxes: Floats = array(float, 6, optional=True)  # NaN for a prop
    variants: Ints = array(np.int64, optional=True)
    seeds: Floats = array(float, optional=True)  # whole numbers that may pass 32 bits

    def read(self) -> dict[int, DetailChoice]:
        ids, came_from = (IdParts(*each.T).id.tolist() for each in (self.ids, self.came_from))
        boxes = [() if np.isnan(box[0]) else tuple(box) for box in self.boxes.tolist()]
        flags = self.is_hidden.tolist(), self.is_recessed.tolist()
        columns = self.names, self.poses.read(), map(DetailState, self.states.tolist()), *flags
        rows = map(
            DetailChoice,
            *columns,
            self.roofs.read(),
            came_from,
            boxes,
            self.variants.tolist(),
            self.seeds.astype(np.int64).tolist(),
        )
        return dict(zip(ids, rows, strict=True))

    def write(self, details: Mapping[int, DetailChoice]) -> None:
        rows = list(details.values())
        self.ids = np.array([IdParts.of(key) for key in details])
        self.names = [each.name for each in rows]
        self.poses.write([each.pose for each in rows])
        self.states = np.array([each.state for each in rows])
        self.is_hidden = np.array([each.is_hidden for each in rows])
        self.is_recessed = np.array([each.is_recessed for each in rows])
        self.roofs.write([each.roof for each in rows])
        self.came_from = np.array([IdParts.of(each.came_from) for each in rows])
        self.boxes = np.array([each.box or (np.nan,) * 6 for each in rows])
        self.variants = np.array([each.variant for each in rows])
        self.seeds = np.array([each.seed for each in rows])


class StoredOrigins(Schema):
    vertices: Ints = array(np.int64, optional=True)
    sources: Ints = array(np.int64, optional=True)
    degrees: Ints = array(np.int64, optional=True)
    layers: Ints = array(np.int64, optional=True)
    seeds: Floats = array(float, optional=True)  # whole numbers that may pass 32 bits
    slots: Ints = array(np.int64, optional=True)  # end to end
    slot_counts: Ints = array(np.int64, optional=True)
    stamps: Ints = array(np.int64, optional=True)
    roofs: StoredRoofs = hidden()
    tops: Ints = array(np.int64, optional=True)
    openings: Ints = array(np.int64, 3, optional=True)  # end to end
    opening_counts: Ints = array(np.int64, optional=True)

    def read(self) -> dict[int, Origin]:
        numbers = self.sources, self.degrees, self.layers, self.seeds.astype(np.int64)
        rows = map(
            Origin,
            *(each.tolist() for each in numbers),
            _parted(self.slots.tolist(), self.slot_counts),
            self.stamps.tolist(),
            self.roofs.read(),
            self.tops.tolist(),
            _parted(map(tuple, self.openings.tolist()), self.opening_counts),
        )
        return dict(zip(self.vertices.tolist(), rows, strict=True))

    def write(self, origins: Mapping[int, Origin]) -> None:
        rows = list(origins.values())
        self.vertices = np.array(list(origins))
        self.sources, self.degrees, self.layers, self.seeds = _columns(rows, 4)
        self.slots = np.array([slot for each in rows for slot in each.slots])
        self.slot_counts = np.array([len(each.slots) for each in rows])
        self.stamps = np.array([each.stamp for each in rows])
        self.roofs.write([each.roof for each in rows])
        self.tops = np.array([each.top for each in rows])
        self.openings = np.array([opening for each in rows for opening in each.openings])
        self.opening_counts = np.array([len(each.openings) for each in rows])


class StoredChoices(Schema):
    details: StoredDetails = hidden()
    roofed: Ints = array(np.int64, optional=True)  # the vertex of each of `roofs`
    roofs: StoredRoofs = hidden()
    origins: StoredOrigins = hidden()
    key: str = exact(str)  # empty while there are none

    def read(self) -> Choices:
        def load() -> Choices:
            roofs = dict(zip(self.roofed.tolist(), filter(None, self.roofs.read()), strict=True))
            return Choices(self.details.read(), roofs, self.origins.read())

        return _read.get(self.key, load) if self.key else NO_CHOICES

    def write(self, choices: Choices) -> None:
        if choices.key == self.key:
            return
        self.details.write(choices.details)
        self.roofed = np.array(list(choices.roofs))
        self.roofs.write(list(choices.roofs.values()))
        self.origins.write(choices.origins)
        self.key = choices.key
        _read.put(self.key, choices)


def _columns(rows: Sequence[Sequence[object]], count: int) -> list[np.ndarray]:
    return [np.array([row[index] for row in rows]) for index in range(count)]


def _parted(values: Iterable[Any], counts: Ints) -> list[tuple[Any, ...]]:
    rest = iter(values)
    return [tuple(islice(rest, count)) for count in counts.tolist()]
