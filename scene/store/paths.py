"""The schemas of a terrain's roads and rivers: as they were drawn, and as they were last laid."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ...geometry.core.arrays import Bools, Floats
from ...geometry.terrain.paths.path import DrawnPath, LaidRoad
from ...geometry.terrain.rivers.river import LaidRiver
from .schema import Items, Schema, array, exact, field, hidden
from .updates import Signal

WIDTHS = (0.1, 200.0)
SURFACE_ITEMS = [
    ("COBBLES", "Cobbles", "Cobbles between curbs, with lamps", 0),
    ("DIRT", "Dirt", "A cart track of bare earth", 1),
    ("FOOTPATH", "Footpath", "A trodden way for walkers", 2),
]

path_changed: Signal["StoredDrawnPath"] = Signal()
_path = partial(field, update=path_changed)


class StoredDrawnPath(Schema):
    """The fields of a `DrawnPath`. Points are shares of the size, so that they follow that."""

    line: Floats = array(float, 2)
    controls: Floats = array(float, 2, optional=True)
    closed: bool = _path("Closed", "Join the road's two ends, to make a loop")
    width: float = _path(
        "Width",
        "The width between a road's edges, or between a river's banks",
        subtype="DISTANCE",
        default=4,
        min=WIDTHS[0],
        max=WIDTHS[1],
        step=10,
        precision=1,
    )
    surface: str = _path("Surface", "What the road is paved with", items=SURFACE_ITEMS)
    from_spring: bool = hidden()
    serial: int = hidden()
    head: float = hidden()

    def read(self) -> DrawnPath:
        return DrawnPath(*(getattr(self, name) for name in DrawnPath._fields))

    def write(self, path: DrawnPath) -> None:
        # Rounded, so that reading in meters and writing back moves no point.
        path = path._replace(line=path.line.round(12), controls=path.controls.round(12))
        for name, value in path._asdict().items():
            setattr(self, name, value)


class StoredLaidRoad(Schema):
    """The fields of a `LaidRoad`."""

    points: Floats = array(float, 3)
    width: float = exact(float)
    closed: bool = hidden()
    bridged: Bools = array(bool)
    surface: str = hidden(items=SURFACE_ITEMS)

    def read(self) -> LaidRoad:
        return LaidRoad(self.name, self.points, self.width, self.closed, self.bridged, self.surface)

    def write(self, road: LaidRoad) -> None:
        self.name, self.points, self.width = road.name, road.points, road.width
        self.closed, self.bridged, self.surface = road.closed, road.bridged, road.surface


class StoredLaidRiver(Schema):
    """The fields of a `LaidRiver`."""

    points: Floats = array(float, 3)
    width: float = exact(float)
    widths: Floats = array(float)
    banked: Bools = array(bool)
    outlet: int = hidden(default=-1)
    pools: Floats = array(float, 3, optional=True)
    quad: float = hidden()
    bars: Floats = array(float)

    def read(self) -> LaidRiver:
        shape = self.widths, self.banked, self.outlet, self.pools, self.quad, self.bars
        return LaidRiver(self.name, self.points, self.width, False, *shape)

    def write(self, river: LaidRiver) -> None:
        self.name, self.points, self.width = river.name, river.points, river.width
        self.widths, self.banked, self.outlet = river.widths, river.banked, river.outlet
        self.pools, self.quad, self.bars = river.pools, river.quad, river.bars


def write_paths(items: Items[Any], paths: Sequence[object]) -> None:
    """Write over the items that there are, since Blender may be changing a field of one."""
    while len(items) > len(paths):
        items.remove(len(items) - 1)
    for index, path in enumerate(paths):
        (items[index] if index < len(items) else items.add()).write(path)
