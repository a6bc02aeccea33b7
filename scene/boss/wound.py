"""One cut into a boss, made in its pose, with what it costs each part."""

from typing import Any

import numpy as np

from ...geometry.boss import volumes
from ...geometry.boss.posing import PosedSolid, mesh_vertices, unpose
from ...geometry.boss.support import drop_unsupported
from ...geometry.carve import Brush, Plan, Solid, plan_carve
from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.triangles import gather
from ..carve.target import Cut, Target
from . import health
from .rig import bends, posed_points
from .settings import boss_settings

# A pose that moves no vertex further than this share of the mesh's size is the rest pose.
AT_REST = 1e-6


class Wound(Target):
    def __init__(self, obj: Any) -> None:
        super().__init__(obj, boss_settings(obj).interior)
        self._losses: Floats = np.zeros(len(boss_settings(obj).parts) + 1)
        self.parts: set[str] = set()  # that the cut touched

    def inflict(self, brush: Brush, brush_to_world: Floats) -> Cut:
        obj, settings = self._obj, boss_settings(self._obj)
        placed = brush.placed(np.linalg.solve(self._to_world, brush_to_world))
        is_known = settings.counts == health.counts_of(obj.data)
        is_untouched = is_known and not settings.hits
        cut = self._cut(lambda solid: self._plan(solid, placed, is_untouched))
        if cut.changed:
            if is_untouched:  # It may have been reshaped, or had its scale applied.
                settings.volume, settings.box = self._before
            left = settings.health * settings.volume - self._losses.sum()
            if cut.pieces or cut.warnings or not is_known:
                left = volumes.volume_of(self._solid)
            health.debit(obj, left, self._losses, severs=bool(cut.pieces))
            self.parts = {settings.parts[k].name for k in np.flatnonzero(self._losses[1:]).tolist()}
        return cut

    def _plan(self, solid: Solid, brush: Brush, is_untouched: bool) -> Plan | None:
        model: Any = self._model
        vertices = mesh_vertices(model, solid)
        posed = self._posed(solid, vertices)
        plan = plan_carve(posed, brush)
        if plan is None:
            return None
        drop_unsupported(posed, plan)
        if posed is not solid:
            unpose(plan, solid, posed, lambda points: bends(self._obj, vertices[points]))
        if is_untouched:
            box = [*model.points.min(axis=0), *model.points.max(axis=0)]
            self._before = volumes.volume_of(solid), box
        count, stored = len(self._losses), model.attributes.get(health.LABEL)
        labels = stored.values.take(vertices).clip(0, count - 1) if stored else vertices * 0
        self._solid, self._losses = solid, volumes.losses(solid, plan, labels, count)
        return plan

    def _posed(self, solid: Solid, vertices: Ints) -> Solid:
        points, rest = posed_points(self._obj), self._model.points
        if points is None or np.abs(points - rest).max() <= AT_REST * np.ptp(rest):
            return solid
        return PosedSolid(solid, gather(points, vertices))
