"""A terrain's roads and bridges as meshes: to be seen, to be walked on, and to be printed."""

from collections.abc import Callable, Iterator

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.mesh import Mesh
from ...core.palette import PAVING
from ...core.polylines import thinned
from ...core.windings import windings
from ..land import Land
from . import bridges, footbridges, tracks
from .bars import road_bars
from .bridge_spans import spans_of
from .cobbles import CURB, Paving, surface_of
from .edges import corner_radius, edges_of, scale_of
from .roadside import GUARD, Roadside

# A collider's (offset, height) from the edge: a shoulder in road widths, and a wall in the scale.
_SHOULDER = np.array([(0, 0), (CURB, 0), (CURB + 0.15, -0.08)])
_WALL = np.array([(0, -0.02), (0, GUARD), (bridges.WALL, GUARD), (bridges.WALL, -0.02)])
_TOLERANCE = np.array([0.03, 0.03, 0.003])  # of a collider's edge, in road widths


class RoadMeshes:
    """For land with at least one road. `prop` gives the grass, flower, hedge and lamp by name."""

    def __init__(self, land: Land) -> None:
        self._land, self._edges = land, edges_of(land.roads, corner_radius(land))
        self._scales = scale_of(self._edges.widths, land.ground)

    def surfaces(self, prop: Callable[[str], Mesh]) -> Iterator[Mesh]:
        """The roads and their bridges. Where they meet, cobbles run through."""
        land, edges = self._land, self._edges
        cobbled = [road for road in land.roads if road.surface == "COBBLES"]
        has_earth, paved = len(cobbled) < len(land.roads), []
        if cobbled:
            paving = Paving(land, edges_of(cobbled, edges.radius) if has_earth else edges, edges)
            paved = paving.border
            yield from paving.meshes(cobbled)
        if has_earth:
            yield from tracks.earth(land, edges, paved)
        is_timber = edges.surfaces == "FOOTPATH"
        for run in edges.runs(edges.on_bridge & ~is_timber):
            yield bridges.parapet(edges, run, self._scales)
        for run in edges.runs(edges.on_bridge & is_timber):
            yield from footbridges.railing(edges, run, self._scales)
        for road in land.roads:
            if road.surface != "COBBLES":
                yield from tracks.track_details(road, land, edges, prop)
            for span in spans_of(road, land):
                if road.surface == "FOOTPATH":
                    yield footbridges.trestles(span, land.ground)
                else:
                    yield from bridges.stone_bridge(span, land, edges, prop("lamp"))

    def roadsides(self) -> Iterator[Roadside]:
        return (Roadside(road, self._land, self._edges) for road in self._land.roads)

    def colliders(self) -> Iterator[Mesh]:
        """One flat surface in long faces, with shoulders on land and walls on bridges."""
        edges, on_bridge = self._edges, self._edges.on_bridge
        is_kept = np.zeros(len(edges.points), bool)
        for flags, profile, units in (
            (~on_bridge, _SHOULDER, edges.widths),
            (on_bridge, _WALL, self._scales),
        ):
            for run in map(self._thinned, edges.runs(flags)):
                is_kept[run] = True
                yield Mesh.sheet(edges.sections(run, profile, units), PAVING)
        rings: list[Floats] = [edges.points[ring[is_kept[ring]]] for ring in edges.rings]
        cover = windings([rings])
        yield surface_of(cover, cover.counts[0] > 0, np.full(len(cover.triangles), PAVING))
        for road in (each for each in self._land.roads if each.surface != "FOOTPATH"):
            for span in spans_of(road, self._land):
                yield from bridges.bridge_collider(span, self._land)

    def solids(self) -> Iterator[Mesh]:
        """Closed bodies that overlap. Timber is too thin to print, so every bridge has arches."""
        yield from road_bars(self._land.roads)
        for road in self._land.roads:
            for span in spans_of(road, self._land):
                yield from bridges.solid_bridge(span, self._land, self._edges)

    def _thinned(self, run: Ints) -> Ints:
        points = self._edges.points[run] / _TOLERANCE / self._edges.widths[run].min()
        return run[thinned(points, np.unique(np.linspace(0, len(run) - 1, 3).astype(int)))]
