"""The ripples and puffs that answer a click, played by a timer and kept out of the file."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import bpy
import numpy as np

from ...geometry.cells.puffs import Burst, burst
from ...geometry.core.arrays import Floats, transformed
from ...scene.building import ripples
from ...scene.building.api import Building, Cell, building_of, is_building
from ...scene.store.effects import EffectSettings
from ...scene.store.events import on
from ...scene.world.visible import why_locked
from ...shaders import overlay, puffs
from ...shaders.ripple_nodes import RINGS, SECONDS

RATE = 60  # frames a second
LONGEST_STEP = 0.12  # seconds; a slow viewport plays an effect slowly instead of skipping it
MOST_PUFFING = 24  # cells of one edit


@dataclass
class _Effect:
    root: int  # a session_uid, which stays good through undo
    center: Floats | None  # of the ring, if there is one
    burst: Burst | None  # in world space
    age: float = 0.0


_effects: list[_Effect] = []
_overlays: list[overlay.Overlay] = []
_last_tick = [0.0]


def draw_switches(layout: bpy.types.UILayout) -> None:
    row = layout.row(align=True)
    for name in ("ripples", "puffs"):
        row.prop(EffectSettings.of(bpy.context.scene), name, toggle=True)


def play(building: Building, cells: Sequence[Cell], *, removed: bool = False) -> None:
    """Answer an edit of some cells. Without a window there is nothing to show."""
    if bpy.app.background:
        return
    root, switches = building.object.session_uid, EffectSettings.of(bpy.context.scene)
    # In a drag, a new ring waits until the oldest can run out before it is needed again.
    ages = [effect.age for effect in _effects if effect.center is not None]
    is_rippling = switches.ripples and len(ages) < RINGS and min(ages, default=1) >= 0.5 / RINGS
    center = building.cell_centers(cells[-1:])[0] if is_rippling else None
    dust = _dust(building, cells[:MOST_PUFFING]) if removed and switches.puffs else None
    if center is None and dust is None:
        return
    _effects.append(_Effect(root, center, dust))
    if not bpy.app.timers.is_registered(_tick):
        _last_tick[0] = time.monotonic()
        _overlays.append(overlay.Overlay(_draw))
        bpy.app.timers.register(_tick)


def is_playing() -> bool:
    return bool(_effects)


def _dust(building: Building, cells: Sequence[Cell]) -> Burst:
    prisms = [building.cell_prism(cell) for cell in cells]
    centers = np.array([(*plan.mean(axis=0), (low + high) / 2) for plan, low, high in prisms])
    straight = burst(centers, building.cell_size, hash(cells[0]) % 2**31)
    scale = building.object.matrix_world.median_scale
    starts, ends = (transformed(building.bend(points), building.matrix) for points in straight[:2])
    return Burst(starts, ends, straight.radii * scale, straight.lives)


def _tick() -> float | None:
    now = time.monotonic()
    step, _last_tick[0] = min(now - _last_tick[0], LONGEST_STEP), now
    rippled = _rings().keys()
    if _effects:
        overlay.redraw_viewports()
    for effect in _effects:
        effect.age += step / SECONDS
    _effects[:] = [effect for effect in _effects if effect.age < 1]
    if bpy.app.is_job_running("RENDER"):  # which reads the chunks' modifiers from another thread
        return 1 / RATE
    if not _effects:
        _clear()
        return None
    rings = _rings()
    if rippled - rings.keys():
        ripples.remove_all()
    for obj in bpy.context.scene.objects:
        if obj.session_uid in rings and is_building(obj) and not why_locked(obj):
            ripples.show(building_of(obj), rings[obj.session_uid])
    return 1 / RATE


def _rings() -> dict[int, list[ripples.Ring]]:
    rings: dict[int, list[ripples.Ring]] = {}
    for effect in _effects:
        if effect.center is not None:
            rings.setdefault(effect.root, []).append(ripples.Ring(effect.center, effect.age))
    return rings


def _draw(context: bpy.types.Context) -> None:
    view = context.region_data
    for effect in _effects:
        if effect.burst:
            puffs.draw(*effect.burst.at(effect.age), view.view_matrix, view.window_matrix)


def _clear() -> None:
    _effects.clear()
    while _overlays:
        _overlays.pop().remove()
    ripples.remove_all()


# Before undo, since it keeps a chunk that no step changed, modifier and all, but frees a node group
# that no step holds. After it, since a step or an autosave taken in mid-ripple holds the modifiers.
@on("save_pre", "load_pre", "undo_pre", "redo_pre", "load_post", "undo_post", "redo_post")
def _stop(*_: object) -> None:
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)
    _clear()


@on("unregister")
def _release() -> None:
    if _overlays:
        _stop()
    puffs.release()
