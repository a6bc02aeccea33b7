"""One cut into a boss, with what it costs each part."""

import warnings
from typing import Any

import numpy as np

from ...geometry.boss import volumes
from ...geometry.boss.support import drop_unsupported
from ...geometry.carve.brush import Brush
from ...geometry.carve.carved_mesh import CarvedMesh
from ...geometry.carve.cuts import CutPlan, plan_carve
from ...geometry.carve.solid import Solid
from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.errors import StonewrightWarning
from ...geometry.core.steps import Steps, finish
from ...geometry.core.triangles import gather
from ..carve.cut import Cut
from ..carve.object_cut import ObjectCut
from ..store.boss import BossSettings
from . import health
from .whole_rig import drop_from_rig


def carve_boss(obj: Any, brush: Brush, brush_to_world: Floats) -> tuple[Cut, set[str]]:
    """Cut a boss and record its losses. Gives the cut, and the parts that it touched."""
    settings = BossSettings.of(obj)
    is_known, is_open = settings.is_measured(obj.data), False

    def plan_hit(solid: Solid) -> Steps[CutPlan | None]:
        nonlocal is_open
        if plan := (yield from plan_carve.steps(solid, target.placed(brush, brush_to_world))):
            _drop_loose(obj, carved, plan)
            is_open = plan.is_open
        return plan

    with ObjectCut(obj) as target:
        if kept := ", ".join(target.kept):
            target.kept = []  # A cut's own warning names an argument that a hit does not have.
            warnings.warn(
                f"'{obj.name}' is hit beneath its modifiers ({kept}), so the result may differ "
                'from what is seen. Apply them, or create the boss with modifiers="apply".',
                StonewrightWarning,
                stacklevel=4,
            )
        if not (carved := finish(target.open())):
            return Cut(), set()
        was_alive = carved.solid.alive.values.copy()
        cut = finish(target.prepare(plan_hit, settings.interior))()
        if not cut.changed:
            return cut, set()
        solid, labels = _at_rest(carved, len(settings.parts))
        removed = (was_alive & ~solid.alive.values[: len(was_alive)]).nonzero()[0]
        added = np.arange(len(was_alive), len(solid.alive.values))
        losses = volumes.losses(solid, removed, added, labels, len(settings.parts) + 1)
        if is_known and not settings.hits:  # It may have been reshaped, or had its scale applied.
            assert target.shape.mesh
            points = target.shape.mesh.points
            settings.volume = volumes.volume_of(
                solid, volumes.surface_of(solid, was_alive.nonzero()[0])
            )
            settings.box = (*points.min(axis=0), *points.max(axis=0))
        left = settings.health * settings.volume - losses.sum()
        if cut.pieces or is_open or not is_known:
            left = volumes.volume_of(solid)
    health.record_loss(obj, left, losses, severs=bool(cut.pieces))
    return cut, {settings.parts[k].name for k in losses[1:].nonzero()[0].tolist()}


def _drop_loose(obj: Any, carved: Any, plan: CutPlan) -> None:
    """Add to a plan's pieces what nothing holds any more."""
    if not BossSettings.of(obj).is_joined:
        drop_unsupported(carved.solid, plan)
        return
    mesh, vertices, patch = carved.mesh, carved.vertices(), plan.difference.patch
    posed, patch.points = patch.points, carved.at_rest(patch)  # Attachments are measured at rest.
    drop_from_rig(obj, mesh, carved.solid.at(gather(mesh.points, vertices)), plan, vertices)
    patch.points = posed


def _at_rest(carved: CarvedMesh, parts: int) -> tuple[Solid, Ints]:
    """The solid without its pose, and the label of each of its points."""
    mesh, vertices = carved.mesh, carved.vertices()
    stored = mesh.attributes.get(health.LABEL)
    labels = stored.values.take(vertices).clip(0, parts) if stored else vertices * 0
    return carved.solid.at(gather(mesh.points, vertices)), labels
