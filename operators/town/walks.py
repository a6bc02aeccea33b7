"""The overlay that shows which floors of the current town cannot be reached on foot.

A redraw only notices that the town has changed. A timer then works the graph out in short turns,
so that no click waits for it, and the last one is shown meanwhile.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import transformed
from ...geometry.core.jobs import Job
from ...scene.kits import kit_in_use
from ...scene.store.events import on
from ...scene.town.api import Town
from ...scene.town.stored import read_options, read_town_wobble
from ...shaders import overlay
from ..building.current import current_town
from ..common.base import Operator
from ..common.modal import is_running
from ..common.waiting import current_wait
from .walk_shapes import WalkShapes, walk_shapes

PAUSE_SECONDS = 0.1  # after an edit, in which the next one may come
TURN_SECONDS = 0.02


@dataclass
class _WalkState:
    """Nothing here refers to Blender's data, so it cannot go stale."""

    drawing: overlay.Overlay | None = None
    shapes: WalkShapes | None = None
    root: int | None = None  # the session_uid of the town that the shapes are of
    key: Hashable = None  # of the shapes, or of the job while there is one
    job: Job[WalkShapes] | None = None


_state = _WalkState()


class STONEWRIGHT_OT_show_unreachable(Operator):
    """Show where a person can walk, and mark the floors that are cut off from the largest part"""

    bl_label = "Show Unreachable"
    bl_options = set()

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        return None if is_shown() or current_town(context) else "Make or select a town first"

    def run(self, context: bpy.types.Context) -> None:
        if is_shown():
            _hide()
        else:
            _state.drawing = overlay.Overlay(_draw)
            _state.drawing.send_to_back()
            overlay.redraw_viewports()


def is_shown() -> bool:
    return _state.drawing is not None


def is_working() -> bool:
    return bpy.app.timers.is_registered(_tick)


def shapes_on_show(town: Town) -> WalkShapes | None:
    """The current town's shapes, which may be an edit behind. If so, new ones are asked for."""
    if not is_working() and (_state.job or _state.key != _key(town)):
        bpy.app.timers.register(_tick, first_interval=PAUSE_SECONDS)
    return _state.shapes if _state.root == town.object.session_uid else None


def shapes_of(town: Town) -> WalkShapes:
    graph = town.walk_graph()
    local = graph._replace(points=transformed(graph.points, np.linalg.inv(town.matrix)))
    return walk_shapes(local, town.cell_size)


def _key(town: Town) -> Hashable:
    """A key for all that a town's graph depends on, in its own space."""
    settings = town.settings
    return (
        town.object.session_uid,
        settings.town_grid.digest,
        settings.cell_table.read().checksum(),
        read_options(settings).key,
        read_town_wobble(settings),
        kit_in_use(settings).skipped_rules,
    )


def _tick() -> float | None:
    if is_running() or current_wait():
        return PAUSE_SECONDS
    if (town := current_town(bpy.context)) is None:
        return None
    if (key := _key(town)) != _state.key:
        _stop()
        # The town is found anew, since undo may replace its object between two turns.
        _state.key, _state.job = key, Job(lambda: shapes_of(current_town(bpy.context)))
    job, _state.job = _state.job, None  # One that raises is not tried again.
    if job is None:
        return None
    if not job.advance(TURN_SECONDS):
        _state.job = job
        return 0.0
    _state.shapes, _state.root = job.result, town.object.session_uid
    overlay.redraw_viewports()
    return None


def _draw(context: bpy.types.Context) -> None:
    space: Any = context.space_data
    town = current_town(context) if space.overlay.show_overlays else None
    if town and (shapes := shapes_on_show(town)):
        overlay.draw(shapes.through_walls, town.object.matrix_world)
        overlay.draw(shapes.in_sight, town.object.matrix_world, on_top=False)


def _stop() -> None:
    if _state.job:
        _state.job.close()
    _state.job = _state.key = None


@on("load_pre", "unregister")
def _hide(*_: object) -> None:
    _stop()
    if is_working():
        bpy.app.timers.unregister(_tick)
    if _state.drawing:
        _state.drawing.remove()
    _state.drawing = _state.shapes = _state.root = None
