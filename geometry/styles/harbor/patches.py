"""Which courtyards are gardens, and which small roofs are terraces."""

from ...cells.table import CellKind, Cells
from ...core.arrays import Ints
from ...core.hashing import hash01
from ...grid.adjacency import Adjacency
from ...town.cells import MAX_LAYERS
from ...town.choices import RoofForm
from ...town.columns import Columns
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
    labels = label_fronts(grid, cells, vertices)
    for patch, draw in zip(patches, _draws(patches, options), strict=True):
        if label := _label(patch, draw, options.skipped_rules):
            free = (each for each in patch.vertices if not _is_pitched(patch, each, options))
            labels.update((vertex * MAX_LAYERS + patch.layer, label) for vertex in free)
    if options.choices:
        seeds = [*vertices.tolist(), *(each for patch in patches for each in patch.vertices)]
        labels = dict.fromkeys(_chosen_terraces(grid, cells, seeds, options), TERRACE) | labels
    return labels


def _chosen_terraces(
    grid: Adjacency, cells: Cells, seeds: list[int], options: TownOptions
) -> list[int]:
    """The keys of the roofs that the artist has made flat at some vertices, and joined to those."""
    columns, seen, keys = Columns(cells), set(), []
    chosen = options.choices.held_roofs, options.choices.origins
    while seeds:
        if (vertex := seeds.pop()) in seen or not any(vertex in each for each in chosen):
            continue
        seen.add(vertex)
        roof = options.roof_at(vertex, top := columns.top(vertex))
        if roof and roof.form == RoofForm.FLAT and columns[vertex].get(top) == CellKind.HOUSE:
            keys.append(vertex * MAX_LAYERS + top)
            seeds += grid.ring[vertex].tolist()
    return keys


def _is_pitched(patch: CellPatch, vertex: int, options: TownOptions) -> bool:
    """Whether a cell of a patch keeps a roof that is not flat."""
    roof = options.roof_at(vertex, patch.layer) if patch.is_roof else None
    return roof is not None and roof.form != RoofForm.FLAT


def _draws(patches: list[CellPatch], options: TownOptions) -> list[float]:
    """A draw for each patch, which goes with it when it is moved."""
    origins, names, seeds = options.choices.origins, [], []
    for patch in patches:
        vertex, rise, seed = min(
            (found.vertex, found.layers, found.seed)
            if (found := origins.get(each))
            else (each, 0, 0)
            for each in patch.vertices
        )
        names.append(vertex * MAX_LAYERS + patch.layer - rise)
        seeds.append(seed)
    draws = {seed: hash01(options.seed + seed, "terrace", names).tolist() for seed in set(seeds)}
    return [draws[seed][index] for index, seed in enumerate(seeds)]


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
