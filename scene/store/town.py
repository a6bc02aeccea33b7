"""What a town stores besides its cells: its grid, and what it stands on."""

import hashlib

import numpy as np

from ...geometry.core.arrays import Bools, Floats, Ints
from ...geometry.grid import Grid, Outline
from ...geometry.town.lane import Lane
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

    ground: Ints = array(np.uint8, optional=True)  # WATER, DRY or ROAD for each vertex
    footing: float = exact(float)
    road_points: Floats = array(float, 2, optional=True)  # of a road that crosses the grid
    road_width: float = exact(float)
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


class StoredLane(Schema):
    """The fields of a `Lane`. It is empty while no road has cleared anything."""

    vertices: tuple[int, ...] = exact(tuple)
    cleared: StoredCells = hidden()
    gates: StoredCells = hidden()

    @property
    def is_empty(self) -> bool:
        return not len(self.get("vertices", ()))

    def read(self) -> Lane:
        if self.is_empty:
            return Lane()
        return Lane(self.vertices, self.cleared.read(), self.gates.read())

    def write(self, lane: Lane) -> None:
        self.vertices = lane.vertices
        self.cleared.write(lane.cleared)
        self.gates.write(lane.gates)
