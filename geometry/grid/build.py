"""The making of a grid from an outline: the checks, and the best of a few attempts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.errors import StonewrightError
from ..core.plane import Points, to_xy
from . import limits
from .grid import Grid
from .losses import describe_losses
from .outline import Outline
from .quality import IDEAL_AREA, IDEAL_NEIGHBORS, areas, sides_of
from .shore import ScaledOutline, Shore
from .steps import Attempt

# Where the lattice happens to fall matters in a small or thin outline, so a poor grid is made
# again, with edges aimed at these shares of the edge length.
SCALES = (1.0, 1.0, 0.9, 0.9, 0.8, 0.8, 0.9, 0.8, 0.7, 1.0, 0.9, 0.8, 0.7, 1.0, 0.9, 0.8)
MAX_AREA_ERROR = 0.04
# Attempts stop at this many triangles in all, but a few are always made to get a sound one.
RETRY_TRIANGLES = 3000
MIN_ATTEMPTS_IF_UNSOUND = 3
MIN_IRREGULAR_SHARE = 0.1  # of inner vertices that do not have six neighbors, at irregularity 1


@dataclass(frozen=True, eq=False)
class GridStage:
    """The grid as it stood after one step, or after one iteration of the step "Relax"."""

    name: str
    vertices: Floats  # (n, 2)
    triangles: Ints  # (m, 3)


@dataclass(frozen=True, eq=False)
class _Candidate:
    """What one attempt gave. Lengths are in edges."""

    points: Points
    triangles: Ints
    outer: Bools
    sound: bool  # it has no hole of its own making, and is as irregular as was asked
    area_error: float
    stages: list[GridStage]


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
    best = _best_attempt(partial(_attempt, shore, irregularity, seed, record is not None), land)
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


def stages_of(grid: Grid) -> list[GridStage]:
    """The stages that a grid went through, by making it again. One with no outline has none."""
    stages: list[GridStage] = []
    if grid.outline:
        build_grid(
            grid.outline,
            edge_length=grid.edge_length,
            irregularity=grid.irregularity,
            seed=grid.seed,
            record=stages.append,
        )
    return stages


def _best_attempt(attempt: Callable[[int], _Candidate], land: ScaledOutline) -> _Candidate:
    affordable = RETRY_TRIANGLES * IDEAL_AREA / max(land.area, IDEAL_AREA)
    best = attempt(0)
    for number in range(1, len(SCALES)):
        if best.sound and best.area_error < MAX_AREA_ERROR:
            break
        owed = not best.sound and len(best.triangles) > 0 and number < MIN_ATTEMPTS_IF_UNSOUND
        if number >= affordable and not owed:
            break
        best = min(best, attempt(number), key=_badness)
    return best


def _badness(candidate: _Candidate) -> tuple[bool, bool, float]:
    return len(candidate.triangles) == 0, not candidate.sound, candidate.area_error


def _attempt(
    shore: Shore, irregularity: float, seed: int, recorded: bool, number: int
) -> _Candidate:
    stages: list[GridStage] = []

    def show(name: str, points: Points, triangles: Ints) -> None:
        stages.append(GridStage(name, to_xy(shore.land.to_world(points)), triangles))

    rng = np.random.default_rng([seed % 2**64, number])
    attempt = Attempt(shore, irregularity, SCALES[number], rng, show if recorded else None)
    points, triangles, outer = attempt.mesh.compacted()
    irregular = np.bincount(triangles.ravel())[~outer] != IDEAL_NEIGHBORS
    wanted = MIN_IRREGULAR_SHARE * irregularity * len(irregular)
    sound = len(triangles) > 0 and not attempt.punctured and irregular.sum() >= wanted
    area = float(areas(sides_of(points, triangles)).sum())
    error = abs(area - shore.land.area) / max(shore.land.area, IDEAL_AREA)
    return _Candidate(points, triangles, outer, bool(sound), error, stages)
