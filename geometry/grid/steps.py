"""The steps from an outline to a finished mesh, in order."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from ..core.arrays import Floats, Ints
from ..core.plane import Points, to_xy
from ..core.steps import Steps, between
from . import pruning, remeshing
from .editable_mesh import EditableMesh
from .lattice import lattice_in_box, lattice_on_land
from .quality import IDEAL_AREA, IDEAL_NEIGHBORS, areas, faults, sides_of
from .relax import Boundary, curl_noise, polish, relax
from .shore import Shore

# At full irregularity the lattice has this share too many vertices, for collapses to remove.
SURPLUS = 0.3
COLLAPSE_ROUNDS = 2
# At full irregularity, eddies push a vertex about this many edge lengths in an iteration.
STIR = 0.052
STIR_BY_ROUND = (1.0, 1.0, 1.0, 1.0, 0.5, 0.3, 0.3)
ITERATIONS_PER_ROUND = 6
REPAIR_ROUNDS = 5
MIN_IRREGULAR_SHARE = 0.1  # of inner vertices that do not have six neighbors, at irregularity 1


@dataclass(frozen=True, eq=False)
class GridStage:
    """The grid as it stood after one step, or after one iteration of the step "Relax"."""

    name: str
    vertices: Floats  # (n, 2)
    triangles: Ints  # (m, 3)


class Attempt:
    """One run through the steps. However it goes, the triangles that it leaves have no faults."""

    def __init__(
        self, shore: Shore, irregularity: float, scale: float, rng: Generator, is_recorded: bool
    ) -> None:
        """`scale` is the edge length aimed for; below one, it fits more into a cramped outline."""
        self._shore, self._rng, self._scale, self._is_recorded = shore, rng, scale, is_recorded
        self._irregularity = irregularity
        self.stages: list[GridStage] = []

    def run(self) -> Steps[Self]:
        shore, irregularity, scale = self._shore, self._irregularity, self._scale
        # At low irregularity the rows mostly bend; at high, they break as well.
        surplus = SURPLUS * irregularity**1.5
        self._mesh = self._lay_lattice(scale / np.sqrt(1 + surplus))
        yield 0.05
        self._fit_to_outline()
        yield 0.1
        self._collapse_at_random(surplus / (1 + surplus))
        yield from between(0.2, 0.85, self._relax(STIR * np.sqrt(irregularity)))
        yield from between(0.85, 1, self._repair())
        is_punctured = pruning.remove_faults(self._mesh)
        pruning.remove_unbuildable_islands(self._mesh)
        self._record("Finish")
        self.points, self.triangles, self.outer = self._mesh.compacted()
        del self._mesh  # The best attempt is kept while others run.
        irregular = np.bincount(self.triangles.ravel())[~self.outer] != IDEAL_NEIGHBORS
        is_irregular = irregular.sum() >= MIN_IRREGULAR_SHARE * irregularity * len(irregular)
        self.is_sound = bool(len(self.triangles) and is_irregular and not is_punctured)
        area = float(areas(sides_of(self.points, self.triangles)).sum())
        self.area_error = abs(area - shore.land.area) / max(shore.land.area, IDEAL_AREA)
        return self

    def badness(self) -> tuple[bool, bool, float]:
        """A key that sorts the better of two attempts first."""
        return len(self.triangles) == 0, not self.is_sound, self.area_error

    def _lay_lattice(self, side: float) -> EditableMesh:
        land, shift = self._shore.land, complex(*self._rng.random(2))
        points, triangles = lattice_on_land(land, side, shift)
        if self._is_recorded:
            self._record("Outline", (points[:0], triangles[:0]))
            self._record("Lattice", lattice_in_box(land, side, shift) or (points, triangles))
            self._record("Trim", (points, triangles))
        mesh = EditableMesh(points, triangles)
        pruning.remove_pinches(mesh, np.flatnonzero(mesh.fan_sizes() < IDEAL_NEIGHBORS))
        return mesh

    def _fit_to_outline(self) -> None:
        boundary = Boundary(self._mesh)
        boundary.snap_to_shore(self._shore)
        self._record("Snap to Edges")
        boundary.snap_to_corners(self._shore)
        self._record("Snap to Corners")
        remeshing.collapse_short_edges(self._mesh, outer_only=True)
        self._record("Collapse Outer Edges")

    def _collapse_at_random(self, share: float) -> None:
        inner = np.count_nonzero(self._mesh.fan_sizes()) - np.count_nonzero(self._mesh.outer())
        left = int(np.ceil(inner * share))
        for _ in range(COLLAPSE_ROUNDS):
            left -= remeshing.collapse_at_random(self._mesh, left, self._rng)
        self._record("Collapse at Random")
        remeshing.fill_pinholes(self._mesh)
        remeshing.fix_valences(self._mesh)
        self._record("Remove Problems")

    def _relax(self, stir: float) -> Steps[None]:
        push = stir * curl_noise(self._mesh.points, int(self._rng.integers(2**32)))
        for number, strength in enumerate(STIR_BY_ROUND):
            yield (share := number / len(STIR_BY_ROUND))
            if number:
                self._remesh()
                yield share
            for _ in relax(self._snap(), self._scale, push * strength, ITERATIONS_PER_ROUND):
                self._record("Relax")
                yield share

    def _repair(self) -> Steps[None]:
        self._snap()
        for number in range(REPAIR_ROUNDS):
            yield number / REPAIR_ROUNDS
            polish(self._mesh)
            if len(faults(self._mesh.points, self._mesh.triangles, self._mesh.outer())) == 0:
                return
            self._remesh()

    def _snap(self) -> Boundary:
        boundary = Boundary(self._mesh)
        boundary.snap_to_shore(self._shore)
        boundary.snap_to_corners(self._shore)
        return boundary

    def _remesh(self) -> None:
        remeshing.remesh(self._mesh)
        self._record("Remove Deformed")

    def _record(self, name: str, shown: tuple[Points, Ints] | None = None) -> None:
        if self._is_recorded:
            points, triangles = shown or self._mesh.compacted()[:2]
            self.stages.append(GridStage(name, to_xy(self._shore.land.to_world(points)), triangles))
