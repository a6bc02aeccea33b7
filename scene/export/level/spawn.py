"""Where a player starts: the first of some likely places that has room to stand."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ....geometry.cells.table import CellKind
from ....geometry.core.arrays import Floats, lengths, normalized, transformed
from ....geometry.core.markers import NORTH, Marker
from ....geometry.core.polylines import kd_tree, nearest_in
from ....geometry.core.steps import Steps, between
from ....geometry.town.walks import WalkGraph
from ...boss.rig import ancestry
from ...building.api import building_of, is_building
from ...carve.transforms import world_matrix
from ...common.chunks import Chunks
from ...common.surroundings import triangles_around
from ...store.wrapper import kind_of
from ...terrain import Terrain, is_terrain
from ...terrain.display import GROUND
from ...terrain.paths import Road
from ...town.api import Town
from ..instanced import members_of

_TRIED = 32  # places of each sort
# In meters: a person, with a margin for colliders that are plainer than what shows.
_RADIUS, _HEIGHTS, _STEP = 0.6, (0.9, 1.5), 0.6
_EYE, _VIEW = 1.6, 5.0  # the height of the eyes, and how far nothing should be before them
_LEVEL = 0.85  # the least upward share of a floor's normal
_SMALLEST = 0.5  # meters across a thing that could be in the way
_LEAST_FLOOR = 2.5  # meters from the middle to a corner, below which things are not stood on
_BEFORE_A_GATE = 4.0  # cells
_FROM_THE_MIDDLE = 1.5  # cells, since a fountain may stand there


def find_spawn(markers: dict[Any, list[Marker]]) -> Steps[Marker]:
    """The spawn point for some things, which come with their markers. All is in world space."""
    sources = [obj for obj in markers if obj.type != "CAMERA"] or list(markers)
    terrains = [Terrain(obj) for obj in sources if is_terrain(obj)]
    choices: list[list[Marker]] = []
    for town in (Town(obj) for obj in sources if kind_of(obj) == Town.KIND):
        graph = yield from between(0, 0.5, town._walk_graph())
        roads = (road for terrain in terrains for road in terrain.roads)
        choices += [_before_gates(town, graph, markers[town.object], each) for each in roads]
        choices.append(_in_streets(town, graph, markers[town.object]))
        if any(choices):
            break
    choices += [_before_doors(obj, markers[obj]) for obj in sources if kind_of(obj) == "HOUSE"]
    choices += [places for terrain in terrains for places in _on_terrain(terrain)]
    for places in filter(None, choices):
        yield 0.5
        room = _StandingRoom(sources, places[:_TRIED])
        if standing := list(filter(None, map(room.standing, places[:_TRIED]))):
            return next(filter(room.has_view, standing), standing[0])
    return _round_about(sources)


class _StandingRoom:
    """What the exported things show near some places."""

    def __init__(self, sources: list[Any], places: list[Marker]) -> None:
        points, wanted = np.array([each.position for each in places]), set(sources)

        def is_exported(instance: Any) -> bool:
            owner = instance.parent if instance.is_instance else instance.object
            return not wanted.isdisjoint(ancestry(owner.original))

        box = np.array([points.min(axis=0) - _VIEW, points.max(axis=0) + _VIEW])
        corners, self._is_wet = triangles_around(box, _SMALLEST, is_exported)
        triangles = np.arange(corners.size // 3).reshape(-1, 3)
        tree: Any = BVHTree
        self._tree = tree.FromPolygons(corners.reshape(-1, 3).tolist(), triangles.tolist())

    def standing(self, place: Marker, drop: float = _STEP) -> Marker | None:
        """A place brought down to its floor. None in a solid, in water, on a steep or cramped spot.

        With nothing under it at all it stays, since a game brings a floor of its own.
        """
        feet, up = Vector(place.position.tolist()), Vector((0, 0, 1))
        floor, normal, face, depth = self._tree.ray_cast(feet + _STEP * up, -up)
        if floor is not None:
            if self._is_wet[face] or abs(normal.z) < _LEVEL or depth > _STEP + drop:
                return None
            feet = floor
        _, normal, face, _ = self._tree.ray_cast(feet + _STEP * up, up)
        if face is not None and (self._is_wet[face] or normal.z > 0):
            return None
        if any(self._tree.find_nearest(feet + z * up, _RADIUS)[0] is not None for z in _HEIGHTS):
            return None
        return replace(place, position=np.array(feet))

    def has_view(self, place: Marker) -> bool:
        """Whether it is under the sky, with nothing close before the eyes."""
        eye, angle = place.position + (0, 0, _EYE), np.arctan2(*place.facing[::-1])
        ways = [(np.cos(each), np.sin(each), 0) for each in angle + np.linspace(-0.4, 0.4, 25)]
        return all(self._tree.ray_cast(eye, way, _VIEW)[0] is None for way in [*ways, (0, 0, 1)])

    def has_floor(self, place: Marker) -> bool:
        return self._tree.ray_cast(place.position + (0, 0, _STEP), (0, 0, -1))[0] is not None


def _before_gates(town: Town, graph: WalkGraph, markers: list[Marker], way: Road) -> list[Marker]:
    """Places on a road outside a town, if it leads into the streets. Each faces the way in."""
    road, cell = way.points, _cell_size(town)
    if not len(streets := graph.points[graph.parts == 0]):
        return []
    nearest, gaps = nearest_in(kd_tree(streets), road[:, :2])
    if not ((gaps < 0.7 * cell) & (abs(streets[nearest, 2] - road[:, 2]) < 0.1 * cell)).any():
        return []
    built = transformed(town.cell_centers(town.cells), town.matrix)
    is_inside = nearest_in(kd_tree(built), road[:, :2])[1] < 1.5 * cell
    around = np.pad(is_inside, 1, "wrap" if way.closed else "edge")
    ends = np.flatnonzero(is_inside & ~(around[:-2] & around[2:]))
    gates = np.reshape([each.position for each in markers if each.kind == "gate"], (-1, 3))
    if not len(ends):
        return []
    end = ends[lengths(road[ends, None] - gates).min(axis=1, initial=1e9).argmin()]
    cells = np.linspace(0.5, 2 * _BEFORE_A_GATE, _TRIED)
    steps = cells[np.argsort(abs(cells - _BEFORE_A_GATE))] * cell / lengths(road[1] - road[0])
    rows = end + (-1 if around[end + 2] else 1) * np.ceil(steps).astype(int)
    rows = rows % len(road) if way.closed else rows[(rows >= 0) & (rows < len(road))]
    return [_facing(road[row], road[end]) for row in rows[~is_inside[rows]]]


def _in_streets(town: Town, graph: WalkGraph, markers: list[Marker]) -> list[Marker]:
    """The floors near the largest square, or the middle. Each faces along a way into the town."""
    is_main = graph.parts == 0
    if not is_main.any():
        return []
    tree = kd_tree(graph.points)
    squares = [each for each in markers if each.kind == "square"]
    squares = [each for each in squares if is_main[tree.find((*each.position[:2], 0))[1]]]
    largest = max(squares, key=lambda each: each.width, default=None)
    goal = largest.position if largest else graph.points[is_main].mean(axis=0)
    distances = lengths(graph.points - goal)
    misfit = abs(distances - _FROM_THE_MIDDLE * _cell_size(town))
    order = np.lexsort((misfit, graph.kinds != CellKind.STREET))
    places, middle = [], transformed(town.cell_centers(town.cells), town.matrix).mean(axis=0)
    for row in order[is_main[order]][:_TRIED]:
        ways = graph.edges[(graph.edges == row).any(axis=1)].ravel()
        turns = normalized((graph.points[ways] - graph.points[row])[:, :2])
        inward = dict(zip(ways, turns @ (middle - graph.points[row])[:2], strict=True))
        ahead = max(ways[ways != row], key=inward.__getitem__, default=row)
        places.append(_facing(graph.points[row], graph.points[ahead]))
    return places


def _before_doors(house: Any, markers: list[Marker]) -> list[Marker]:
    doors = [each for each in markers if each.kind == "door" and each.facts["cell"][2] == 0]
    cell = _cell_size(building_of(house))
    return [
        _facing(door.position + np.append(door.facing, 0) * cells * cell, door.position)
        for cells in (3, 2, 1)
        for door in doors
    ]


def _on_terrain(terrain: Terrain) -> Iterator[list[Marker]]:
    """Places along each road, and then level, dry ones from the middle outward."""
    for road in (each.points for each in terrain.roads):
        for rows in np.array_split(np.arange(len(road) - 1), 4):
            rows = rows[:: max(len(rows) // _TRIED, 1)]
            yield [_facing(road[row], road[row + 1]) for row in rows]
    ground, waters = terrain.ground, terrain.settings.read_waters()
    shares = np.linspace(-0.9, 0.9, 61)
    xy = np.stack(np.meshgrid(shares, shares), axis=-1).reshape(-1, 2) * ground.half
    points = np.column_stack([xy, ground.height_at(xy)])
    is_dry = points[:, 2] > waters.surface_at(xy) + _STEP
    order = np.lexsort((lengths(xy), ground.slope_at(xy) > 0.3, ~is_dry))[:_TRIED]
    yield [
        _facing(each, terrain.matrix[:3, 3]) for each in transformed(points[order], terrain.matrix)
    ]


def _round_about(sources: list[Any]) -> Marker:
    """A place on top of things that faces their middle, or else one beside them all."""
    boxes = [_corners_of(obj, world_matrix(obj)) for obj in sources]
    low, high = np.vstack(boxes).min(axis=0), np.vstack(boxes).max(axis=0)
    middle = np.median([box.mean(axis=0) for box in boxes], axis=0)
    angles = np.arange(8) * np.pi / 4
    ways = np.column_stack([np.sin(angles), -np.cos(angles), 0 * angles])
    reach = lengths((high - low)[:2]) / 2
    radii = np.minimum(reach * np.array([0.5, 0.3, 0.65, 0.15]), (8, 4, 16, 2))
    top = np.append(middle[:2], high[2])
    places = [_facing(top + radius * way, middle) for radius in radii for way in ways]
    room = _StandingRoom(sources, places)
    standing = (room.standing(each, np.inf) for each in filter(room.has_floor, places))
    if reach > _LEAST_FLOOR and (found := list(filter(None, standing))):
        return min(found, key=lambda place: (place.position[2] - low[2]) // _HEIGHTS[-1])
    before = low[1] - max(high[2] - low[2], 4 * _RADIUS)
    return _facing(np.array([middle[0], before, low[2]]), middle)


def _corners_of(obj: Any, matrix: Floats) -> Floats:
    """Points in the world that reach as far as an object does, if it has a matrix."""
    points = np.array(obj.bound_box)
    if is_building(obj) and (building := building_of(obj)).cells:
        centers, half = building.cell_centers(building.cells), building.cell_size / 2
        points = np.vstack([centers - half, centers + half])
    elif is_terrain(obj) and (ground := Chunks(obj).part(GROUND)):
        points = np.array(ground.bound_box)
    elif members := members_of(obj):
        points = np.vstack([_corners_of(*each) for each in members.items()])
    return transformed(points, matrix)


def _cell_size(building: Any) -> float:
    return building.cell_size * float(lengths(building.matrix[:3, 0]))


def _facing(position: Floats, target: Floats) -> Marker:
    way = (target - position)[:2]
    return Marker("spawn", "", position, normalized(way) if way.any() else NORTH)
