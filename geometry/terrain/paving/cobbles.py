"""Cobbled roads: one surface between curbs, however they meet. Lengths are in road widths."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...core import palette
from ...core.arrays import Bools, Floats, Ints, smoothstep
from ...core.hashing import hash01
from ...core.mesh import Mesh
from ...core.triangles import renumbered
from ...core.windings import WoundTriangles, windings
from ..land import Land
from ..paths.path import LaidRoad
from .edges import RoadEdges

CURB = 0.07  # its width

_GUTTER, _CURB_TOP, _CURB_FOOT = -0.01, 0.012, -0.2  # heights over the center line
_OVER_GROUND = 0.003


class Paving:
    """`own` is the outline of the cobbled roads, and `edges` that of all roads."""

    def __init__(self, land: Land, own: RoadEdges, edges: RoadEdges) -> None:
        self._edges, every = own, np.arange(len(own.points))
        profile = [(0, _GUTTER), (0, _CURB_TOP), (CURB, _CURB_TOP), (CURB, _CURB_FOOT)]
        self._curbs = curbs = own.sections(every, np.array(profile), own.widths)
        # The bed of a narrower road lies higher than this one's.
        ground = land.ground.height_at(curbs[:, 0, :2]) + _OVER_GROUND * own.widths
        curbs[:, 0, 2] = np.clip(ground, curbs[:, 0, 2], own.points[:, 2])
        # A curb is flush where a lesser road comes in, and where the road ends in a town.
        self._flush: Floats = np.zeros(len(every))
        if edges is not own:
            self._flush = smoothstep(-edges.clearance(own.points) / own.widths, 0.005, 0.03)
        ends = np.flatnonzero(own.at_ends & ~own.bridged)
        for town in (each for each in land.clearings if each.is_town):
            self._flush[ends[town.distances(own.points[ends, :2]) < own.widths[ends]]] = 1
        curbs[:, 1:3, 2] += self._flush[:, None] * (curbs[:, :1, 2] - curbs[:, 1:3, 2])

    @property
    def border(self) -> list[Floats]:
        """The (n, 3) rings round the curbs, at the height of the gutter."""
        points = np.column_stack([self._curbs[:, 2, :2], self._curbs[:, 0, 2]])
        return [points[ring] for ring in self._edges.rings]

    def meshes(self, roads: Sequence[LaidRoad]) -> Iterator[Mesh]:
        """The cobbles, which rise to each center line, and the curbs."""
        edges, crowns = self._edges, np.concatenate([road.points for road in roads])
        cover = windings([[self._curbs[ring, 0] for ring in edges.rings]], crowns)
        yield surface_of(cover, cover.counts[0] > 0, np.full(len(cover.triangles), palette.PAVING))
        paints = palette.ASHLAR + (hash01(0, "curb", edges.keys) * 3).astype(int) - 2
        is_flush = np.maximum(self._flush, self._flush[edges.following]) > 0
        for run in edges.runs(~edges.on_bridge | is_flush):
            yield Mesh.sheet(self._curbs[run], paints[run[:-1], None])


def surface_of(cover: WoundTriangles, kept: Bools, paints: Ints, *, smooth: bool = False) -> Mesh:
    """Some of the triangles between rings. `paints` are for all of them."""
    used, corners = renumbered(cover.triangles[kept].ravel(), len(cover.points))
    uvs = palette.uvs_of(paints[kept].repeat(3))
    return Mesh.painted(cover.points[used], corners, np.full(kept.sum(), 3), uvs, smooth=smooth)
