"""The steps from an outline to a finished mesh, in order."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..core.arrays import Ints
from ..core.plane import Points
from . import pruning, remeshing
from .editable_mesh import EditableMesh
from .lattice import lattice_in_box, lattice_on_land
from .quality import faults
from .relax import Boundary, curl_noise, polish, relax
from .shore import Shore

Show: TypeAlias = Callable[[str, Points, Ints], object]

# At full irregularity the lattice has this share too many vertices, for collapses to remove.
SURPLUS = 0.3
COLLAPSE_ROUNDS = 2
# At full irregularity, eddies push a vertex about this many edge lengths in an iteration.
STIR = 0.052
STIR_BY_ROUND = (1.0, 1.0, 1.0, 1.0, 0.5, 0.3)
ITERATIONS_PER_ROUND = 6
REPAIR_ROUNDS = 5


class Attempt:
    """One run through the steps. However it goes, the mesh that it leaves has no faults."""

    def __init__(
        self,
        shore: Shore,
        irregularity: float,
        scale: float,
        rng: np.random.Generator,
        show: Show | None = None,
    ) -> None:
        """`scale` is the edge length aimed for; below one, it fits more into a cramped outline."""
        self._shore, self._rng, self._scale, self._on_stage = shore, rng, scale, show
        # At low irregularity the rows mostly bend; at high, they break as well.
        surplus = SURPLUS * irregularity**1.5
        self.mesh = self._lay_lattice(scale / np.sqrt(1 + surplus))
        self._fit_to_outline()
        self._collapse_at_random(surplus / (1 + surplus))
        self._relax(STIR * np.sqrt(irregularity))
        self._repair()
        self.punctured = pruning.remove_faults(self.mesh)
        pruning.remove_unbuildable_islands(self.mesh)
        self._show("Finish")

    def _lay_lattice(self, side: float) -> EditableMesh:
        land, shift = self._shore.land, complex(*self._rng.random(2))
        points, triangles = lattice_on_land(land, side, shift)
        if self._on_stage:
            self._on_stage("Outline", points[:0], triangles[:0])
            self._on_stage("Lattice", *(lattice_in_box(land, side, shift) or (points, triangles)))
            self._on_stage("Trim", points, triangles)
        mesh = EditableMesh(points, triangles)
        pruning.remove_pinches(mesh)
        return mesh

    def _fit_to_outline(self) -> None:
        boundary = Boundary(self.mesh)
        boundary.snap_to_shore(self._shore)
        self._show("Snap to Edges")
        boundary.snap_to_corners(self._shore)
        self._show("Snap to Corners")
        remeshing.collapse_short_edges(self.mesh, outer_only=True)
        self._show("Collapse Outer Edges")

    def _collapse_at_random(self, share: float) -> None:
        inner = np.count_nonzero(self.mesh.fan_sizes()) - np.count_nonzero(self.mesh.outer())
        left = int(np.ceil(inner * share))
        for _ in range(COLLAPSE_ROUNDS):
            left -= remeshing.collapse_at_random(self.mesh, left, self._rng)
        self._show("Collapse at Random")
        remeshing.fill_pinholes(self.mesh)
        remeshing.fix_valences(self.mesh)
        self._show("Remove Problems")

    def _relax(self, stir: float) -> None:
        push = stir * curl_noise(self.mesh.points, int(self._rng.integers(2**32)))
        for strength in STIR_BY_ROUND:
            self._relax_round(push * strength)
            self._remesh()
        self._relax_round(push * STIR_BY_ROUND[-1])

    def _relax_round(self, push: Points) -> None:
        for _ in relax(self._snap(), self._scale, push, ITERATIONS_PER_ROUND):
            self._show("Relax")

    def _repair(self) -> None:
        self._snap()
        for _ in range(REPAIR_ROUNDS):
            polish(self.mesh)
            if len(faults(self.mesh.points, self.mesh.triangles, self.mesh.outer())) == 0:
                return
            self._remesh()

    def _snap(self) -> Boundary:
        boundary = Boundary(self.mesh)
        boundary.snap_to_shore(self._shore)
        boundary.snap_to_corners(self._shore)
        return boundary

    def _remesh(self) -> None:
        remeshing.flip_edges(self.mesh)
        remeshing.collapse_short_edges(self.mesh)
        remeshing.fill_pinholes(self.mesh)
        remeshing.split_long_edges(self.mesh)
        remeshing.fix_valences(self.mesh)
        self._show("Remove Deformed")

    def _show(self, name: str) -> None:
        if self._on_stage:
            self._on_stage(name, *self.mesh.compacted()[:2])
