"""The stages of a grid's making, which the viewport plays back."""

from ...geometry.core.steps import Steps, stepwise
from ...geometry.grid import Grid, GridStage, Outline, build_grid
from ..store.cache import Cache

MAX_KEPT_TRIANGLES = 30_000

_stages: Cache[list[GridStage]] = Cache(1)  # by the grid's vertices


@stepwise
def build_recorded(
    outline: Outline, edge_length: float, irregularity: float, seed: int
) -> Steps[tuple[Grid, list[GridStage]]]:
    """A grid and its stages. Those of a small one are kept, so that playing them costs nothing."""
    stages: list[GridStage] = []
    grid = yield from build_grid.steps(
        outline, edge_length=edge_length, irregularity=irregularity, seed=seed, record=stages.append
    )
    if len(grid.triangles) <= MAX_KEPT_TRIANGLES:
        _stages.put(grid.vertices.tobytes(), stages)
    return grid, stages


def stages_of(grid: Grid) -> list[GridStage]:
    """The stages that a grid went through. One that has grown, or has no outline, has none."""
    if (kept := _stages.pop(grid.vertices.tobytes())) or grid.new_land or not grid.outline:
        return kept or []
    return build_recorded(grid.outline, grid.edge_length, grid.irregularity, grid.seed)[1]
