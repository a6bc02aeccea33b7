"""The making of a grid from an outline: the checks, and the best of a few attempts."""

from collections.abc import Callable

import numpy as np

from ..core.errors import StonewrightError
from ..core.plane import to_xy
from ..core.steps import Steps, stepwise
from ..maps.frames import DEGREES_ADVICE, looks_like_degrees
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


@stepwise
def build_grid(
    outline: Outline,
    *,
    edge_length: float,
    irregularity: float,
    seed: int,
    record: Callable[[GridStage], object] | None = None,
) -> Steps[Grid]:
    """Fill an outline with triangles. `record` is called with each stage on the way."""
    limits.check_settings(edge_length, irregularity, seed)
    edge_length, irregularity, seed = float(edge_length), float(irregularity), int(seed)
    limits.check_outline(outline, edge_length)
    yield 0
    land = ScaledOutline(outline, edge_length)
    limits.check_area(land.area * edge_length * edge_length, edge_length)
    yield 0
    shore = Shore(land)
    yield 0
    best = yield from best_attempt(shore, irregularity, seed, is_recorded=record is not None)
    if len(best.triangles) == 0:
        is_degrees = outline.frame is None and looks_like_degrees(np.concatenate(outline.rings))
        advice = DEGREES_ADVICE if is_degrees else "Use a shorter edge length, or a larger outline."
        raise StonewrightError(
            f"The outline is too small or thin for an edge length of {edge_length:g}: there is no "
            f"room inside it to build on. {advice}"
        )
    if record is not None:
        for stage in best.stages:
            record(stage)
    notes = outline.notes + describe_losses(shore, best.points, best.triangles, best.outer)
    mesh = to_xy(land.to_world(best.points)), best.triangles, best.outer
    return Grid(*mesh, edge_length, notes, outline, irregularity, seed)


def best_attempt(
    shore: Shore, irregularity: float, seed: int, *, is_recorded: bool = False
) -> Steps[Attempt]:
    rngs = (np.random.default_rng([seed % 2**64, number]) for number in range(len(SCALES)))
    attempts = (Attempt(shore, irregularity, scale, next(rngs), is_recorded) for scale in SCALES)
    limit = RETRY_TRIANGLES * IDEAL_AREA / max(shore.land.area, IDEAL_AREA)
    best = yield from next(attempts).run()
    for number in range(1, len(SCALES)):
        if best.is_sound and best.area_error < MAX_AREA_ERROR:
            break
        is_unsound = len(best.triangles) > 0 and not best.is_sound
        if number >= max(limit, MIN_ATTEMPTS_IF_UNSOUND if is_unsound else 0):
            break
        best = min(best, (yield from next(attempts).run()), key=Attempt.badness)
    return best
