"""The outline of the ground that some roads cover together, with its corners rounded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from mathutils.kdtree import KDTree
from numpy.typing import ArrayLike

from ...core.arrays import Bools, Floats, Ints, dot_2d, owners, ranges, starts_of
from ...core.mesh import Mesh
from ...core.noise import perlin
from ...core.polylines import kd_tree, loops_of, nearest_in
from ...core.sketch import Sketch
from ...core.triangles import boundary
from ...core.windings import windings
from ..heightfield import Heightfield
from ..land import Land
from ..paths.lines import blurred, runs_where, widened, with_return
from ..paths.path import LaidRoad

_CORNER = 0.33  # the radius of a junction's corners, in the least scale
_OVERHANG = 0.15  # the most that is built out from an edge, in road widths
_TURN = np.radians(18)  # the most from one point of a corner to the next
_LIFE_SIZE, _LIFE_SHARE = 3.0, 0.04  # the least scale: in meters, and at most of the ground's size
# In road widths: how far a surface's middle strays, and how far each of its edges does.
_WANDER = {"COBBLES": (0.0, 0.0), "DIRT": (0.0, 0.1), "FOOTPATH": (0.2, 0.17)}


def scale_of(width: ArrayLike, ground: Heightfield) -> Floats:
    """The unit of what stands by a road. It is the width, unless that would make toys of them."""
    return np.maximum(width, min(_LIFE_SIZE, _LIFE_SHARE * ground.size))


def corner_radius(land: Land) -> float:
    """One radius for all roads, or a wide one's corner would cut into a narrow one."""
    widest = max(road.width for road in land.roads)
    return max(_CORNER * float(scale_of(0, land.ground)), _OVERHANG * widest)


def noise_along(road: LaidRoad, wavelength: float, seed: int) -> Floats:
    """Noise in -1..1 at a road's points. `wavelength` is in its widths."""
    return perlin(road.points[:, :2] / (wavelength * road.width) + 0.37, seed=seed)


def faded(road: LaidRoad, flags: Bools, widths: float) -> Floats:
    """A share that is 0 at the flagged points of a road, and 1 from some widths away."""
    reach = widths * road.width / road.spacing / 2
    near = widened(flags, int(np.ceil(reach)), closed=road.closed)
    return np.clip(1 - 1.2 * blurred(near * 1.0, reach / 2, closed=road.closed), 0, 1) * ~flags


def sides_of_road(road: LaidRoad) -> Floats:
    """The (2, n) distances from a road's center line to its right edge and to its left."""
    sway, ragged = _WANDER[road.surface]
    if not ragged:
        return np.full((2, len(road.points)), road.width / 2)
    middle = sway * noise_along(road, 3.5, 0) * np.array([[-1], [1]])
    edges = [noise_along(road, 1.6, side) + 0.5 * noise_along(road, 0.5, side) for side in (1, 2)]
    strays = middle + ragged * (np.array(edges) - 0.45)
    return road.width * (0.5 + strays * faded(road, road.bridged, 2))


@dataclass(frozen=True, eq=False)
class RoadEdges:
    """Rings of points, end to end, with the roads to their left. Each point belongs to a road."""

    rings: Sequence[Ints]
    radius: float  # of the corners
    points: Floats  # (n, 3), as high as the center line
    outwards: Floats  # (n, 2)
    widths: Floats
    surfaces: np.ndarray
    bridged: Bools
    at_ends: Bools  # round the end of an open road
    keys: Ints  # for random choices; they do not depend on other roads

    @cached_property
    def following(self) -> Ints:
        """The index of the next point round each one's ring."""
        return np.concatenate([np.zeros(0, int), *(np.roll(ring, -1) for ring in self.rings)])

    @property
    def on_bridge(self) -> Bools:
        """Whether the edge from each point to the next is that of a bridge."""
        return self.bridged & self.bridged[self.following]

    def runs(self, flags: Bools) -> Iterator[Ints]:
        """The points along each run of flagged edges. A whole ring ends with its first again."""
        for ring in self.rings:
            for run in runs_where(flags[ring]):
                yield ring[np.append(run, (run[-1] + 1) % len(ring))]

    def sections(self, rows: Ints, profile: Floats, units: Floats) -> Floats:
        """The (rows, k, 3) places of (k, 2) offsets and heights, with a unit for every point."""
        offsets = units[rows, None, None] * profile
        outwards = offsets[..., :1] * self.outwards[rows, None]
        return self.points[rows, None] + np.dstack([outwards, offsets[..., 1]])

    def bar(self, run: Ints, profile: Floats, units: Floats, paints: ArrayLike) -> Mesh:
        """A clockwise profile along a run, closed at its ends. `paints` are for its sides."""
        rows, ends = self.sections(run, with_return(profile), units), Sketch()
        if run[0] != run[-1]:
            for end in (rows[0, :0:-1], rows[-1, 1:]):
                ends.face(end, np.ravel(paints)[0])
        return Mesh.join([Mesh.sheet(rows, paints), ends.model()])

    def clearance(self, places: Floats) -> Floats:
        """How far (n, 2) or (n, 3) places are outside the roads. It is negative on one."""
        if not self.rings:
            return np.full(len(places), np.inf)
        rows, _ = nearest_in(self._tree, places[:, :2])
        return dot_2d(places[:, :2] - self.points[rows, :2], self.outwards[rows])

    @cached_property
    def _tree(self) -> KDTree:
        return kd_tree(self.points)


def edges_of(roads: Sequence[LaidRoad], radius: float) -> RoadEdges:
    """The roads are widened, united and narrowed again, which leaves an arc in every corner."""
    strokes = [_stroke(road, radius) for road in roads]
    wide, angles, stations, is_left = map(np.concatenate, zip(*strokes, strict=True))
    owner = owners(np.array([len(stroke[0]) for stroke in strokes]))
    united = windings([[stroke[0] for stroke in strokes]])
    border = boundary(united.triangles[united.counts[0] > 0])
    loops = [united.sources[loop] for loop in loops_of(border)]
    loops = [loop[loop >= 0] for loop in loops if (loop >= 0).sum() > 2]
    here = np.concatenate([np.zeros(0, int), *loops])
    there = np.concatenate([here[:0], *(np.roll(loop, -1) for loop in loops)])

    # Only a corner turns far, and always to the right.
    turns = (angles[there] - angles[here] - np.pi / 2) % (2 * np.pi) - 1.5 * np.pi
    counts = np.maximum(np.round(np.abs(turns) / _TURN), 1).astype(int)
    steps, pair = ranges(0 * counts, counts), owners(counts)
    here, there, shares = here[pair], there[pair], steps / counts[pair]
    outwards = _directions(angles[here] + shares * turns[pair])
    points = wide[here] + shares[:, None] * (wide[there] - wide[here])
    points[:, :2] -= radius * outwards

    nearer = np.where(shares > 0.5, there, here)
    owner, stations = owner[nearer], stations[nearer]
    rows = starts_of(np.array([len(road.points) for road in roads]))[owner] + stations
    lasts = np.array([-1 if road.closed else len(road.points) - 1 for road in roads])[owner]
    ends = counts.cumsum()[np.cumsum([len(loop) for loop in loops], dtype=int) - 1]
    return RoadEdges(
        rings=np.split(np.arange(len(points)), ends)[:-1],
        radius=radius,
        points=points,
        outwards=outwards,
        widths=np.array([road.width for road in roads])[owner],
        surfaces=np.array([road.surface for road in roads])[owner],
        bridged=np.concatenate([road.bridged for road in roads])[rows],
        at_ends=(lasts > 0) & ((stations == 0) | (stations == lasts)),
        keys=2 * stations + ~is_left[nearer] + 7 * steps,
    )


def _stroke(road: LaidRoad, margin: float) -> tuple[Floats, Floats, Ints, Bools]:
    """A ring up a widened road's right side and down its left, with round bends and ends.

    The results are its (n, 3) points, the angle that each faces, its station and its side.
    """
    there = with_return(np.arange(len(road.points)), closed=road.closed)
    stations, ends = np.append(there, there[-2:0:-1]), [0, len(there) - 1]
    is_left = np.arange(len(stations)) >= len(there)
    x, y, _ = (road.points[np.roll(stations, -1)] - road.points[stations]).T
    before = np.roll(after := np.arctan2(-x, y), 1)
    turns = (after - before + np.pi) % (2 * np.pi) - np.pi
    turns[ends] = np.pi
    counts = np.where(np.abs(turns) > _TURN, np.ceil(np.abs(turns) / _TURN) + 1, 1).astype(int)
    rows = owners(counts)
    steps, lasts = ranges(0 * counts, counts), counts[rows] - 1
    shares = np.where(lasts > 0, steps / np.maximum(lasts, 1), 0.5)
    angles = before[rows] + shares * turns[rows]
    leftness = np.select([rows == ends[0], rows == ends[1]], [1 - shares, shares], is_left[rows])
    right, left = sides_of_road(road)[:, stations[rows]]
    reach = right + leftness * (left - right) + margin
    points = road.points[stations[rows]]
    points[:, :2] += reach[:, None] * _directions(angles)
    return points, angles, stations[rows], leftness > 0.5


def _directions(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])
