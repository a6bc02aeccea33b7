"""One cut into a boss, made in its pose, with what it costs each part."""

import bpy
import numpy as np

from ...geometry.boss import volumes
from ...geometry.boss.posing import PosedSolid, mesh_vertices, unpose
from ...geometry.boss.support import drop_unsupported
from ...geometry.carve.brush import Brush
from ...geometry.carve.cuts import CutPlan, plan_carve
from ...geometry.carve.solid import Solid
from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.steps import Steps, finish
from ...geometry.core.triangles import gather
from ..carve.cut import Cut, ObjectCut
from ..store.boss import BossSettings
from . import health
from .rig import posed_points, skinning_matrices
from .whole_rig import drop_from_rig

# A pose that moves no vertex further than this share of the mesh's size is the rest pose.
AT_REST = 1e-6


class PosedCut(ObjectCut):
    def __init__(self, obj: bpy.types.Object) -> None:
        super().__init__(obj, BossSettings.of(obj).interior)
        self._losses: Floats = np.zeros(len(BossSettings.of(obj).parts) + 1)
        self.parts: set[str] = set()  # that the cut touched

    def carve_posed(self, brush: Brush, brush_to_world: Floats) -> Cut:
        obj, settings = self._obj, BossSettings.of(self._obj)
        placed = brush.placed(np.linalg.solve(self._to_world, brush_to_world))
        is_known = settings.is_measured(obj.data)
        is_untouched = is_known and not settings.hits
        write = finish(self._prepare(lambda solid: self._plan(solid, placed, is_untouched)))
        cut = write()
        if cut.changed:
            if is_untouched:  # It may have been reshaped, or had its scale applied.
                settings.volume, settings.box = self._before
            left = settings.health * settings.volume - self._losses.sum()
            if cut.pieces or cut.warnings or not is_known:
                left = volumes.volume_of(self._solid)
            health.record_loss(obj, left, self._losses, severs=bool(cut.pieces))
            self.parts = {settings.parts[k].name for k in np.flatnonzero(self._losses[1:]).tolist()}
        return cut

    def _plan(self, solid: Solid, brush: Brush, is_untouched: bool) -> Steps[CutPlan | None]:
        mesh = self._mesh
        assert mesh
        vertices = mesh_vertices(mesh, solid)
        posed = self._posed(solid, vertices)
        plan = yield from plan_carve.steps(posed, brush)
        if plan is None:
            return None
        is_joined = BossSettings.of(self._obj).is_joined
        if not is_joined:
            drop_unsupported(posed, plan)
        if posed is not solid:
            unpose(plan, solid, posed, lambda at: skinning_matrices(self._obj, vertices[at]))
        if is_joined:
            drop_from_rig(self._obj, mesh, solid, plan, vertices)
        if is_untouched:
            box = (*mesh.points.min(axis=0), *mesh.points.max(axis=0))
            self._before = volumes.volume_of(solid), box
        count, stored = len(self._losses), mesh.attributes.get(health.LABEL)
        labels = stored.values.take(vertices).clip(0, count - 1) if stored else vertices * 0
        self._solid, self._losses = solid, volumes.losses(solid, plan, labels, count)
        return plan

    def _posed(self, solid: Solid, vertices: Ints) -> Solid:
        points, rest = posed_points(self._obj), self._mesh.points
        if points is None or np.abs(points - rest).max() <= AT_REST * np.ptp(rest):
            return solid
        return PosedSolid(solid, gather(points, vertices))
