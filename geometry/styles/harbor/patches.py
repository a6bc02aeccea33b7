"""Which courtyards are gardens, and which small roofs are terraces."""

from ...cells.table import CellKind, Cells
from ...core.arrays import Ints
from ...core.hashing import hash01
from ...grid.adjacency import Adjacency
from ...town.cells import MAX_LAYERS
from ...town.options import TownOptions
from ...town.patches import CellPatch, small_patches
from .fronts import label_fronts

LARGEST_GARDEN = 40
LARGEST_TERRACE = 7
TERRACE, GARDEN = 1, 2

_TUCKED_IN = 0.3  # of a patch's border against taller walls, at which it is likely a terrace
_LARGEST_WING = 3
_TERRACE_CHANCES = {"leaning": 0.2, "low wing": 0.65, "tucked in": 0.55, "bridge": 0.5}


def label_patches(
    grid: Adjacency, cells: Cells, vertices: Ints, options: TownOptions
) -> dict[int, int]:
    """TERRACE or GARDEN for the keys of every such patch that includes one of the vertices.

    The empty cells in front of halls have labels too: see `fronts`.
    """
    patches = list(
        small_patches(
            grid, cells, vertices, largest_court=LARGEST_GARDEN, largest_roof=LARGEST_TERRACE
        )
    )
    names = [min(patch.vertices) * MAX_LAYERS + patch.layer for patch in patches]
    draws = hash01(options.seed, "terrace", names).tolist()
    return label_fronts(grid, cells, vertices) | {
        vertex * MAX_LAYERS + patch.layer: label
        for patch, draw in zip(patches, draws, strict=True)
        if (label := _label(patch, draw, options.skipped_rules))
        for vertex in patch.vertices
    }


def _label(patch: CellPatch, draw: float, skipped: frozenset[str]) -> int | None:
    if not patch.drops and "GARDENS" not in skipped:
        return GARDEN
    if not patch.is_roof or "TERRACES" in skipped:
        return None
    place = "tucked in" if patch.walls >= _TUCKED_IN * (patch.walls + patch.drops) else "leaning"
    on_the_ground = patch.under and CellKind.HOUSE not in patch.under
    if on_the_ground and 2 <= len(patch.vertices) <= _LARGEST_WING:
        place = "low wing"
    if patch.walls >= 2 and not patch.under:
        place = "bridge"
    return TERRACE if draw < _TERRACE_CHANCES[place] else None
