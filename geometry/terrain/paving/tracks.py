"""Dirt roads and footpaths: one surface of bare earth, with what wheels and feet leave on it."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ...core.arrays import Bools, Floats, Ints, smoothstep
from ...core.hashing import hash01
from ...core.instancing import SCALE, place_copies, placements_at
from ...core.mesh import Mesh
from ...core.noise import perlin
from ...core.palette import LAWN, ROCK, SAND, WOOD
from ...core.sketch import Sketch
from ...core.windings import windings
from ..land import Land
from ..paths.lines import runs_where, with_return
from ..paths.path import LaidRoad
from .bridge_spans import spans_of
from .cobbles import surface_of
from .edges import RoadEdges, faded, noise_along, scale_of, sides_of_road
from .footbridges import planks

_EARTH = SAND - 2
# What is painted on the earth. Each covers those before it.
_MARKS = {
    "trodden": SAND - 1,
    "deck": SAND - 3,
    "joint": WOOD - 2,
    "roadway": _EARTH,
    "rut": SAND - 3,
    "grass": LAWN + 1,
}
# In road widths.
_GAUGE, _RUT, _GRASS, _TRODDEN = 0.22, 0.055, 0.11, 0.22  # from the middle of each to its side
_SHOULDER = 0.14
# In a road's scale.
_STRIDE, _TREAD = 0.22, 0.17
_MOST_STEPS = 7  # in a flight
_STEEP = 0.22  # the grade from which a footpath has steps


def earth(land: Land, edges: RoadEdges, paved: Sequence[Floats]) -> Iterator[Mesh]:
    """All within the edges of the roads, but for what the rings of `paved` hold."""
    marks: dict[str, list[Floats]] = {name: [] for name in _MARKS}
    for road in (each for each in land.roads if each.surface != "COBBLES"):
        for name, rings in _marks(road, land, edges):
            marks[name] += rings
    cover = windings([paved, [edges.points[ring] for ring in edges.rings], *marks.values()])
    is_paved, is_road, *is_marked = cover.counts != 0
    paints = np.select(is_marked[::-1], list(_MARKS.values())[::-1], _EARTH)
    yield surface_of(cover, is_road & ~is_paved, paints, smooth=True)

    is_earth = edges.surfaces != "COBBLES"
    # A corner may leave the curb before its middle, from which it belongs to the lesser road.
    rows = cover.sources[cover.triangles[is_road & ~is_paved]] - sum(map(len, paved))
    is_earth[rows[(rows >= 0) & (rows < len(is_earth))]] = True
    for run in edges.runs((is_earth | is_earth[edges.following]) & ~edges.on_bridge):
        yield _shoulder(land, edges, run)


def track_details(
    road: LaidRoad, land: Land, edges: RoadEdges, prop: Callable[[str], Mesh]
) -> Iterator[Mesh]:
    """A dirt road's pebbles and tufts, or a footpath's stepping stones and steps."""
    scale, is_open = (
        float(scale_of(road.width, land.ground)),
        _is_alone(road, edges) & ~road.bridged,
    )
    for town in (each for each in land.clearings if each.is_town):
        is_open &= town.distances(road.points[:, :2]) > road.width
    right, left = sides_of_road(road)
    middle = _beside(road, (left - right) / 2)

    def strewn(model: Mesh, rows: Ints, spread: Floats | float, size: Floats | float) -> Mesh:
        across, turn, grown = (
            hash01(draw, "strewn", np.arange(len(rows)) + rows) for draw in range(3)
        )
        places = middle[rows]
        places[:, :2] += ((2 * across - 1) * spread)[:, None] * road.lefts[rows]
        return place_copies(model, placements_at(places, turn * 7, size * (0.75 + 0.45 * grown)))

    pebbles = np.flatnonzero(is_open & (noise_along(road, 1.5, 7) > 0.15))
    yield strewn(_stone(0.6), pebbles, 0.42 * road.width, 0.02 * scale)
    if road.surface == "DIRT":
        grass = _grass_widths(road, edges) * is_open
        tufts = np.flatnonzero(grass > 0.04 * road.width)
        yield strewn(prop("grass"), tufts, 0.7 * grass[tufts], 0.6 * scale)
        return
    grades = np.abs(np.gradient(road.points[:, 2])) / road.spacing
    is_stony = is_open & (noise_along(road, 7, 8) > -0.05) & (grades < _STEEP / 2)
    stride, size = (
        int(np.ceil(_STRIDE * scale / road.spacing)),
        min(0.075 * scale, 0.3 * road.width),
    )
    yield strewn(_stone(0.14), np.flatnonzero(is_stony[::stride]) * stride, 0.1 * road.width, size)
    yield _steps(road, middle, is_open & (grades > _STEEP), scale)


def _steps(road: LaidRoad, middle: Floats, is_steep: Bools, scale: float) -> Mesh:
    """Short flights of stone slabs, with bare path between them."""
    stride, flights = _TREAD * scale / road.spacing, [np.zeros(0)]
    for run in runs_where(is_steep, closed=False):
        first = run[0] + stride
        while first < run[-1] - 3 * stride:
            count, gap, *treads = hash01(0, "flight", int(first) * 16 + np.arange(_MOST_STEPS + 2))
            treads = treads[: 3 + int(count * (_MOST_STEPS - 2))]
            flight = first + stride * np.cumsum(0.8 + 0.45 * np.array(treads))
            flights.append(flight[flight < run[-1]])
            first = flight[-1] + stride * (7 + 20 * gap)
    stations = np.concatenate(flights)
    rows = stations.astype(int)
    askew, aside, length = (hash01(draw, "step", rows) - 0.5 for draw in range(3))
    ahead = middle[rows + 1] - middle[rows]
    places = middle[rows] + (stations - rows)[:, None] * ahead
    places[:, :2] += 0.16 * road.width * aside[:, None] * road.lefts[rows]
    placements = placements_at(places, np.arctan2(ahead[:, 1], ahead[:, 0]) + 0.3 * askew)
    # A slab is level, and its upper edge lies in the path.
    rises = np.abs(ahead[:, 2]) * stride
    halves = 0.62 * _TREAD * scale, road.width * (0.4 + 0.16 * length)
    placements[:, SCALE] = np.column_stack(np.broadcast_arrays(*halves, rises))
    return place_copies(_slab(), placements)


def _slab() -> Mesh:
    outline = np.array(
        [(1, -0.7), (0.9, 0.8), (0.3, 1), (-0.8, 0.9), (-1, 0.1), (-0.85, -0.9), (0.4, -1)]
    )
    rings = [
        np.c_[outline * size, np.full(len(outline), z)]
        for size, z in ((1, -1), (1, 0.4), (0.9, 0.6))
    ]
    sketch = Sketch()
    sketch.loft(rings, np.array([[ROCK], [ROCK + 2]]), caps=(None, ROCK + 2))
    return sketch.model()


def _marks(road: LaidRoad, land: Land, edges: RoadEdges) -> Iterator[tuple[str, list[Floats]]]:
    width, (right, left) = road.width, sides_of_road(road)
    is_end = np.zeros(len(right), bool)
    is_end[[0, -1]] = not road.closed
    if road.surface == "FOOTPATH":
        worn = _TRODDEN * width * (1 + 0.9 * noise_along(road, 1.1, 3))
        yield "trodden", _ribbons(road, (left - right) / 2, worn * faded(road, is_end, 2))
        for span in spans_of(road, land):
            deck, *joints = planks(span, edges.radius)
            yield from (("deck", [deck]), ("joint", joints))
        return
    yield "roadway", _ribbons(road, 0 * left, 0.499 * width * road.bridged)
    sway = 0.05 * width * noise_along(road, 3, 3)
    for side in (1, -1):
        worn = _RUT * width * (1 + 1.5 * noise_along(road, 1.3, 5 + side)) * faded(road, is_end, 1)
        yield "rut", _ribbons(road, sway + side * _GAUGE * width, worn)
    yield (
        "grass",
        _ribbons(road, sway + 0.03 * width * noise_along(road, 0.5, 9), _grass_widths(road, edges)),
    )


def _grass_widths(road: LaidRoad, edges: RoadEdges) -> Floats:
    """Half the width of the grass between the ruts. Junctions and bridges have none."""
    patches = smoothstep(noise_along(road, 2.6, 5), -0.5, -0.1)
    growth = patches * (1 + 0.6 * noise_along(road, 0.4, 6))
    is_bare = road.bridged | ~_is_alone(road, edges)
    return _GRASS * road.width * (growth * faded(road, is_bare, 1.0) - 0.1)


def _is_alone(road: LaidRoad, edges: RoadEdges) -> Bools:
    """The points at which a road has both its edges, and does not end."""
    right, left = sides_of_road(road)
    room = np.minimum(*(edges.clearance(_beside(road, each)) for each in (-right, left)))
    room[[0, -1]] -= road.width * (not road.closed)
    return room > -0.05 * road.width


def _beside(road: LaidRoad, offsets: Floats) -> Floats:
    return road.points + np.pad(road.lefts * offsets[:, None], ((0, 0), (0, 1)))


def _ribbons(road: LaidRoad, offsets: Floats, halves: Floats) -> list[Floats]:
    """The rings round a stripe along a road, which is broken where it has no width."""
    right, left = _beside(road, offsets - halves), _beside(road, offsets + halves)
    is_wide = halves > 0.002 * road.width
    runs = runs_where(is_wide, closed=road.closed)
    runs = [with_return(run, closed=road.closed and len(run) == len(halves)) for run in runs]
    return [np.vstack([right[run], left[run[::-1]]]) for run in runs if len(run) > 1]


def _shoulder(land: Land, edges: RoadEdges, run: Ints) -> Mesh:
    """A gentle slope from the edge into the ground, which it meets along a ragged line."""
    rows = edges.sections(run, np.array([(0, 0), (_SHOULDER, 0)]), edges.widths)
    xy, widths = rows[:, 1, :2], edges.widths[run]
    depths = (0.011 + 0.016 * perlin(xy / widths[:, None] * 2.3, seed=4)).clip(0.002) * widths
    rows[:, 1, 2] = np.minimum(land.ground.height_at(xy), rows[:, 1, 2]) - depths
    sheet = Mesh.sheet(rows, _EARTH)
    return sheet.with_values(smooth=~sheet.smooth)


def _stone(height: float) -> Mesh:
    sketch = Sketch()
    sketch.lathe([(1.1, -0.2), (0.88, height)], ROCK + 2, sides=6)
    stone = sketch.model()
    dents = 0.8 + 0.4 * hash01(0, "stone", np.arange(len(stone.points)) % 6)
    return stone.at(stone.points * np.column_stack([1.15 * dents, 0.9 * dents, dents**0]))
