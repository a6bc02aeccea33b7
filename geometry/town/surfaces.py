"""Casting rays at a town's walls, roofs and props as they are drawn. Rays are in its meters."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, lengths, owners
from ..core.instancing import SCALE, matrices_of
from ..core.mesh import Mesh
from ..core.rays import box_spans, first_face
from ..terrain.clearings import LAND_OVER_WATER
from .assembly import assemble_pieces
from .builder import TownBuilder
from .cells import MAX_LAYERS, Cell, cells_of, keys_of
from .details import DetailTable
from .foundation import WATER
from .plan import Prisms
from .plots import Plots
from .wobble import TownWobble

_OVERHANG, _TALLEST = 1.0, 3.5  # in grid edges: how far things reach beyond their cells
_OFF_THE_GRID = 1.5  # in grid edges from an inner vertex, within which land and water count
_SMALL = 1.0  # in grid edges: what is no larger is hit anywhere in its box
_MOST_PLOTS = 200  # that are kept planned
_PADDING = 0.015  # round a box


class TownHit(NamedTuple):
    """Where a ray meets the shell, or else the land or the water."""

    distance: float
    point: Floats  # before any wobble, in grid edges
    normal: Floats
    vertices: Ints  # of the prism; on land and water, only the nearest
    layer: int  # the prism's lower one, or that of a street there
    is_shell: bool = True


class _PlotSurface(NamedTuple):
    prisms: Prisms
    shell: Mesh  # without holes
    prism_of_face: Ints
    details: DetailTable
    to_own: Floats  # (n, 4, 4), from the town's meters into each prop's axes


class TownSurfaces:
    """One state of a town. Each plot is planned when a ray first comes near it."""

    def __init__(self, builder: TownBuilder, wobble: TownWobble) -> None:
        self.builder, self.wobble = builder, wobble
        self._unit, plots = builder.cache.grid.edge_length, builder.cache.plots
        self._planned: dict[int, _PlotSurface] = {}
        self._plots = builder.plots_in_use()
        tops = builder.options.foundation.levels_at(np.arange(len(plots.of_vertex) + 1))
        np.maximum.at(tops, *np.divmod(builder.cells.keys, MAX_LAYERS))
        highest = np.zeros(len(plots.centers))  # of the layers on each plot and beside it
        np.maximum.at(highest, plots.of_vertex, tops[builder.cache.adjacency.ring[:-1]].max(axis=1))
        np.maximum.at(highest, plots.of_vertex, tops[:-1])
        reach = Plots.RADIUS / np.sqrt(2) + _OVERHANG + bool(wobble) * wobble.wobble.scale
        self._boxes = np.full((len(self._plots), 2, 3), -1.0)
        self._boxes[..., :2] = plots.centers[self._plots, None] + [[-reach], [reach]]
        self._boxes[:, 1, 2] = highest[self._plots] * builder.style.measures.layer_height + _TALLEST

    def inherit(self, earlier: "TownSurfaces") -> None:
        """Keep the plots of an earlier state that no edit has reached."""
        if earlier._planned:
            stale = set(self.builder.planner.plots_unlike(earlier.builder.planner).tolist())
            self._planned = {k: each for k, each in earlier._planned.items() if k not in stale}

    def shown(self, mesh: Mesh) -> Mesh:
        """A mesh in grid edges as it is drawn."""
        mesh = self.builder.in_meters(mesh)
        return mesh.at(self.wobble.bend(mesh.points))

    def surface_at(self, origin: Floats, direction: Floats) -> TownHit | None:
        """The first wall, roof, floor, land or water that a ray meets. Props do not stop it."""
        hit = self._ground_at(origin, direction)
        for entry, plot in self._along(origin, direction):
            if hit and entry > hit.distance:
                break
            distance, face, normal = first_face(origin, direction, self._surface(plot).shell)
            if distance < (hit.distance if hit else np.inf):
                prisms, _, prism_of_face, *_ = self._surface(plot)
                point = self.wobble.unbend((origin + distance * direction)[None])[0] / self._unit
                prism = prism_of_face[face]
                hit = TownHit(
                    distance, point, normal, prisms.vertices[prism], int(prisms.layer[prism])
                )
        return hit

    def cell_of(self, hit: TownHit) -> Cell | None:
        """The filled cell that a hit is nearest to."""
        layers = np.minimum([hit.layer, hit.layer + 1], MAX_LAYERS - 1)
        keys = keys_of(hit.vertices[:, None], layers)
        cells = cells_of(keys[self.builder.cells.has(keys)])
        if not (hit.is_shell and len(cells)):
            return None
        heights = cells[:, 1] * self.builder.style.measures.layer_height
        middles = np.column_stack([self.builder.cache.adjacency.xy[cells[:, 0]], heights])
        # What faces up is the top of a lower cell, even beside a taller one.
        gaps = np.linalg.norm(middles - hit.point, axis=1)
        gaps += 2 * hit.normal[2] * (cells[:, 1] - hit.layer)
        vertex, layer = cells[gaps.argmin()].tolist()
        return vertex, layer

    def detail_at(
        self, origin: Floats, direction: Floats, *, exact: bool = False
    ) -> DetailTable | None:
        """The parts of the detail that a ray meets before any surface.

        Unless `exact`, a ray that slips past a small prop but through its box meets it too.
        """
        surface = self.surface_at(origin, direction)
        reach = surface.distance + _PADDING * self._unit if surface else np.inf
        hits: list[tuple[bool, float, int, int]] = []
        for entry, plot in self._along(origin, direction):
            if entry > reach:
                break
            details, to_own = self._surface(plot)[3:]
            starts, ways = to_own[:, :3] @ np.append(origin, 1), to_own[:, :3, :3] @ direction
            entries, _ = box_spans(
                starts[:, None], ways[:, None], details.boxes + [[-_PADDING], [_PADDING]]
            )
            for row in np.flatnonzero(entries < reach).tolist():
                props = details.take(np.array([row])).props
                mesh = self.builder.kit.props.place(props.model, props.placements, props.paints)
                distance = first_face(origin, direction, self.shown(mesh))[0]
                size = np.ptp(details.boxes[row], axis=0) * props.placements[0, SCALE]
                # A window's glass lies behind the wall, which has no holes here.
                if np.isfinite(distance) and (distance < reach or size.max() < _SMALL):
                    hits.append((False, distance, plot, int(details.ids[row])))
                elif not exact and (size.max() < _SMALL or not len(mesh.sizes)):
                    hits.append((bool(len(mesh.sizes)), entries[row], plot, int(details.ids[row])))
        if not hits:
            return None
        *_, plot, key = min(hits)
        return self._surface(plot).details.parts_of(key)

    def _along(self, origin: Floats, direction: Floats) -> Iterator[tuple[float, int]]:
        """The plots that a ray comes near, each with the distance at which it does, in order."""
        entries, _ = box_spans(origin, direction, self._boxes * self._unit)
        for row in np.argsort(entries)[: np.isfinite(entries).sum()].tolist():
            yield entries[row], int(self._plots[row])

    def _surface(self, plot: int) -> _PlotSurface:
        if plot not in self._planned:
            if len(self._planned) >= _MOST_PLOTS:
                del self._planned[next(iter(self._planned))]
            planner, kit = self.builder.planner, self.builder.kit
            ((prisms, props),) = planner.plans(np.array([plot]))
            modules, details = prisms.pieces[:, 0], DetailTable.of(props, planner)
            shell = assemble_pieces(prisms, np.arange(len(modules)), modules, kit).mesh
            matrices = self.matrices_of(details.props.placements)
            matrices[:, :3, :3] *= self._unit
            faces = owners(kit.pieces.face_counts[modules])
            self._planned[plot] = _PlotSurface(
                prisms, self.shown(shell), faces, details, np.linalg.pinv(matrices)
            )
        return self._planned[plot]

    def matrices_of(self, placements: Floats) -> Floats:
        """The (n, 4, 4) transforms of models in meters. Only their origins follow the wobble."""
        matrices = matrices_of(placements, self._unit)
        matrices[:, :3, 3] = self.wobble.bend(matrices[:, :3, 3])
        return matrices

    def _ground_at(self, origin: Floats, direction: Floats) -> TownHit | None:
        """Where a ray first comes down on the water or the land of the grid."""
        shells, foundation = self.builder.cache.shells, self.builder.options.foundation
        layer_height = self._unit * self.builder.style.measures.layer_height
        grid, heights = self.builder.cache.grid, np.array([0, LAND_OVER_WATER * self._unit])
        to_water, *to_land = ((heights - origin[2]) / min(direction[2], -1e-30)).tolist()
        if foundation.levels:
            distances, goes_in = shells.terrain_crossings(
                origin, direction, layer_height, foundation
            )
            to_land = distances[goes_in].tolist()
        for distance in sorted(each for each in (to_water, *to_land) if 0 <= each < 1e12):
            point = origin + distance * direction
            vertices = np.array([grid.nearest(point[:2].tolist())])
            is_near = lengths(grid.vertices[vertices[0]] - point[:2]) < _OFF_THE_GRID * self._unit
            if is_near and (foundation.ground_at(vertices)[0] == WATER) == (distance == to_water):
                level, up = int(foundation.levels_at(vertices)[0]), np.array([0.0, 0.0, 1.0])
                return TownHit(distance, point / self._unit, up, vertices, level, False)
        return None
