"""What a town stores besides its cells: its grid, and what it stands on."""

import hashlib
from collections.abc import Sequence

import numpy as np

from ...geometry.core.arrays import Bools, Floats, Ints
from ...geometry.grid import Grid, Outline
from ...geometry.town.bridge import TownBridge
from ...geometry.town.lane import Lane
from ...geometry.town.paths import PathRole, TownPath
from .cells import StoredCells
from .schema import Schema, array, exact, hidden


class StoredGrid(Schema):
    vertices: Floats = array(float, 2)
    triangles: Ints = array(np.int64, 3)
    outer: Bools = array(bool)
    edge_length: float = exact(float)
    irregularity: float = exact(float)
    seed: str = hidden()  # as text, since it may not fit 32 bits
    # The outline's rings end to end: first those of the land, then the holes.
    ring_points: Floats = array(float, 2, optional=True)
    ring_sizes: Ints = array(np.int64, optional=True)
    land_rings: int = hidden()
    new_land: tuple[int, ...] = exact(tuple)
    digest: str = hidden()  # of the mesh and what it was made from

    def read(self) -> Grid:
        arrays = self.vertices, self.triangles, self.outer
        for each in arrays:
            each.flags.writeable = False
        outline = None
        if self.land_rings:
            rings = tuple(np.split(self.ring_points, np.cumsum(self.ring_sizes)[:-1]))
            outline = Outline(rings[: self.land_rings], rings[self.land_rings :])
        return Grid(
            *arrays, self.edge_length, (), outline, self.irregularity, int(self.seed), self.new_land
        )

    def write(self, grid: Grid) -> None:
        self.vertices, self.triangles, self.outer = grid.vertices, grid.triangles, grid.outer
        self.edge_length, self.irregularity = grid.edge_length, grid.irregularity
        self.seed, self.new_land, self.land_rings = str(grid.seed), grid.new_land, 0
        if grid.outline is not None:
            rings = (*grid.outline.rings, *grid.outline.holes)
            self.ring_points = np.concatenate(rings)
            self.ring_sizes = np.array([len(ring) for ring in rings])
            self.land_rings = len(grid.outline.rings)
        numbers = self.edge_length, self.irregularity, self.seed, self.land_rings
        digest = hashlib.blake2b(str(numbers).encode(), digest_size=16)
        for each in (self.vertices, self.triangles, self.outer, self.ring_points, self.ring_sizes):
            digest.update(each.tobytes())
        self.digest = digest.hexdigest()


class StoredFoundation(Schema):
    """How a town meets a terrain. It is empty for a town in open water."""

    ground: Ints = array(np.uint8, optional=True)  # WATER, DRY, ROAD or the like for each vertex
    footing: float = exact(float)
    # The roads and rivers that cross the grid: their points end to end, and a row for each.
    path_points: Floats = array(float, 3, optional=True)
    path_rows: Floats = array(float, 4, optional=True)  # its last point, width, closed and role
    # For a town that follows a slope, as in `Foundation`.
    heights: Floats = array(np.float32, optional=True)
    levels: Ints = array(np.uint8, optional=True)
    paved: Ints = array(np.int64, optional=True)  # the vertices where the road is a street

    @property
    def follows(self) -> bool:
        return len(self.get("levels", ())) > 0

    @property
    def is_empty(self) -> bool:
        return not len(self.get("ground", ()))

    def read_paths(self) -> list[TownPath]:
        rows = self.path_rows
        lines = np.split(self.path_points, rows[:, 0].astype(np.int64) + 1)
        return [
            TownPath(line, width, bool(closed), PathRole(int(role)))
            for line, (_, width, closed, role) in zip(lines, rows.tolist(), strict=False)
        ]

    def write_paths(self, paths: Sequence[TownPath]) -> None:
        lasts = np.cumsum([len(each.points) for each in paths]) - 1
        self.path_points = np.concatenate([np.zeros((0, 3)), *(each.points for each in paths)])
        self.path_rows = np.array([(n, *each[1:]) for n, each in zip(lasts, paths, strict=True)])


class StoredLane(Schema):
    """The fields of a `Lane`. It is empty while no road or river has cleared anything."""

    vertices: tuple[int, ...] = exact(tuple)
    cleared: StoredCells = hidden()
    gates: StoredCells = hidden()
    bridge_cells: Ints = array(np.int64, 4, optional=True)
    bridge_ends: Floats = array(float, 4, optional=True)
    avenues: Ints = array(np.int64, optional=True)

    @property
    def is_empty(self) -> bool:
        return not len(self.get("vertices", ()))

    def read(self) -> Lane:
        if self.is_empty:
            return Lane()
        cells = self.cleared.read(), self.gates.read()
        return Lane(self.vertices, *cells, self.read_bridges(), tuple(self.avenues.tolist()))

    def read_bridges(self) -> tuple[TownBridge, ...]:
        rows = zip(self.bridge_cells.tolist(), self.bridge_ends.view(complex).tolist(), strict=True)
        return tuple(TownBridge(*cells, *ends) for cells, ends in rows)

    def write(self, lane: Lane) -> None:
        self.vertices = lane.vertices
        self.cleared.write(lane.cleared)
        self.gates.write(lane.gates)
        self.bridge_cells = np.array([each[:4] for each in lane.bridges])
        self.bridge_ends = np.array([each[4:] for each in lane.bridges], complex).view(float)
        self.avenues = np.array(lane.avenues)
