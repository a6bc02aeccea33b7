"""The making of a grid from an outline: the checks, and the best of a few attempts."""

from collections.abc import Callable

import numpy as np

from ..core.errors import StonewrightError
from ..core.plane import to_xy
from . import limits
from .grid import Grid
from .losses import describe_losses
from .outline import Outline
from .quality import IDEAL_AREA
from .shore import ScaledOutline, Shore
from .steps import Attempt, GridStage

# Where the lattice happens to fall matters in a small or thin outline, so a poor grid is made
# again, with edges aimed at these shares of the edge length.
SCALES = (1.0, 1.0, 0.9, 0.9, 0.8, 0.8, 0.9, 0.8, 0.7, 1.0, 0.9, 0.8, 0.7, 1.0, 0.9, 0.8)
MAX_AREA_ERROR = 0.04
# Attempts stop at this many triangles in all, but a few are always made to get a sound one.
RETRY_TRIANGLES = 3000
MIN_ATTEMPTS_IF_UNSOUND = 3


def build_grid(
    outline: Outline,
    *,
    edge_length: float,
    irregularity: float,
    seed: int,
    record: Callable[[GridStage], object] | None = None,
) -> Grid:
    """Fill an outline with triangles. `record` is called with each stage on the way."""
    limits.check_settings(edge_length, irregularity, seed)
    edge_length, irregularity, seed = float(edge_length), float(irregularity), int(seed)
    limits.check_outline(outline, edge_length)
    land = ScaledOutline(outline, edge_length)
    limits.check_area(land.area * edge_length * edge_length, edge_length)
    shore = Shore(land)

    def attempt(number: int) -> Attempt:
        rng = np.random.default_rng([seed % 2**64, number])
        return Attempt(shore, irregularity, SCALES[number], rng, is_recorded=record is not None)

    best = _best_attempt(attempt, land)
    if len(best.triangles) == 0:
        raise StonewrightError(
            f"The outline is too small or thin for an edge length of {edge_length:g}: there is no "
            "room inside it to build on. Use a shorter edge length, or a larger outline."
        )
    if record is not None:
        for stage in best.stages:
            record(stage)
    notes = describe_losses(shore, best.points, best.triangles, best.outer)
    vertices = to_xy(land.to_world(best.points))
    return Grid(
        vertices, best.triangles, best.outer, edge_length, notes, outline, irregularity, seed
    )


def _best_attempt(attempt: Callable[[int], Attempt], land: ScaledOutline) -> Attempt:
    affordable = RETRY_TRIANGLES * IDEAL_AREA / max(land.area, IDEAL_AREA)
    best = attempt(0)
    for number in range(1, len(SCALES)):
        if best.is_sound and best.area_error < MAX_AREA_ERROR:
            break
        owed = not best.is_sound and len(best.triangles) > 0 and number < MIN_ATTEMPTS_IF_UNSOUND
        if number >= affordable and not owed:
            break
        best = min(best, attempt(number), key=Attempt.badness)
    return best
