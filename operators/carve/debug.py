"""The debug view: the hash cells that the last cut looked into, and its crossings."""

from contextlib import ExitStack
from itertools import combinations

import bpy

from ...scene.carve import Cut
from ...scene.store.carve import CarveSettings
from ...scene.store.events import on
from ...shaders import overlay

CELL_COLOR = (0.25, 0.7, 1.0, 0.55)
# A cell's corners are numbered by their bits, so an edge joins two that differ in one.
BOX_EDGES = [(a, b) for a, b in combinations(range(8), 2) if (a ^ b).bit_count() == 1]

_last: list[Cut] = []


def remember(cut: Cut) -> None:
    if cut.changed:
        _last[:] = [Cut(cells=cut.cells, segments=cut.segments)]


def summary() -> str:
    if not _last:
        return "No cut yet"
    return f"{len(_last[0].cells)} cells, {len(_last[0].segments)} crossings"


def _draw(context: bpy.types.Context) -> None:
    if _last and CarveSettings.of(context.scene).show_debug:
        (cut,) = _last
        cells = overlay.lines(cut.cells[:, BOX_EDGES].reshape(-1, 2, 3), CELL_COLOR, 1.0)
        crossings = overlay.points(cut.segments[:, 0], overlay.RED, 5.0)
        overlay.draw([cells, overlay.lines(cut.segments, overlay.GOLD), crossings])


@on("load_pre", "undo_post", "unregister")
def _forget(*_: object) -> None:
    _last.clear()


def register(undo: ExitStack) -> None:
    undo.callback(overlay.Overlay(_draw).remove)
