"""Which building each cell, face and prop of a town belongs to."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..cells.sorted_rows import find
from ..cells.table import NO_KIND, CellKind
from ..core.arrays import Bools, Floats, Ints, lengths, ranges, starts_of
from ..core.instancing import POSITION
from ..core.mesh import UNTINTED
from ..core.triangles import renumbered, totals
from . import mapping
from .assembly import trims_of
from .builder import TownBuilder
from .cases import ABOVE, BELOW, CASES
from .cells import MAX_LAYERS, ROOFED_KINDS, CellArrays, keys_of
from .compiled_kit import CENTERS, NONE, TOPS, UPPER_WALLS
from .plan import Prisms, Props
from .regions.joins import is_built, label_buildings

_COLUMNS = np.array([case.columns for case in CASES])
_SLACK = 1e-4
_ON_A_WALL = 0.42  # the barycentric weight of its solid corners, which is 0.5 on the wall itself


class BuildingOwners:
    """A town's buildings, numbered from 0: the joined cells of one color and kind.

    Ground has no color, so its joined cells of one kind count as one building. One more number,
    the last, is for the props that stand by no cell.
    """

    def __init__(self, builder: TownBuilder) -> None:
        self._builder, cells = builder, builder.cells
        alike = replace(cells, colors=cells.colors * is_built(cells.kinds))
        firsts, numbers = renumbered(label_buildings(builder.cache.adjacency, alike), len(cells))
        self._firsts = cells.take(firsts)
        self.kinds = np.append(self._firsts.kinds, NO_KIND)
        self._keys, rows, is_house = _shown_cells(builder)
        self._numbers = numbers[rows]
        self._storeys = (
            np.append(cells.keys, self._keys[is_house]),
            np.append(numbers, self._numbers[is_house]),
        )

    def names(self) -> list[str]:
        """Each building's kind and first vertex, which no edit elsewhere changes."""
        names, seen = [], Counter[str]()
        for kind, key in zip(self._firsts.kinds.tolist(), self._firsts.keys.tolist(), strict=True):
            seen[name := f"{CellKind(kind).name.title()} {key // MAX_LAYERS:03}"] += 1
            names.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
        return [*names, "Loose Props"]

    def feet(self) -> Floats:
        """The (n, 3) middle of each building's lowest floor, in grid edges."""
        measures, (keys, numbers) = self._builder.style.measures, self._storeys
        vertices, layers = np.divmod(keys, MAX_LAYERS)
        lowest = np.full(len(self._firsts), MAX_LAYERS)
        np.minimum.at(lowest, numbers, layers)
        (rows,) = (layers == lowest[numbers]).nonzero()
        xy = totals(numbers[rows], self._builder.cache.adjacency.xy_of(vertices[rows]))
        heights = np.where(lowest, measures.flat_top(lowest - 1) * measures.layer_height, 0)
        feet = np.column_stack([xy / np.bincount(numbers[rows])[:, None], heights])
        return np.vstack([feet, np.zeros(3)])

    def of_faces(self, prisms: Prisms) -> Ints:
        """The building of each face that `assemble_prisms` gives."""
        kit, (trimmed, trims) = self._builder.kit, trims_of(prisms)
        pieces, counts = np.append(prisms.pieces[:, 0], trims), kit.pieces.face_counts
        prism = np.append(np.arange(len(prisms.layer)), trimmed).repeat(counts[pieces])
        faces = ranges(starts_of(counts)[pieces], counts[pieces])
        centers, tints = self._face_centers[faces], kit.pieces.joined.tints[faces]
        columns = _COLUMNS[kit.case_of_module[prisms.pieces[prism, 0]]]
        measures = self._builder.style.measures
        floors = np.where(prisms.layer[prism], measures.eave, measures.quay)

        lower = self._numbers_at(keys_of(prisms.vertices, prisms.layer[:, None]))[prism]
        upper = self._numbers_at(keys_of(prisms.vertices, prisms.layer[:, None] + 1))[prism]
        # Eaves and flashing stay with their roof, even where they touch a higher wall.
        is_roof = (columns == BELOW) & np.isin(self.kinds[lower], ROOFED_KINDS)
        is_roof &= self._is_top_trim[pieces].repeat(counts[pieces])[:, None]
        is_upper = _is_upper(centers, columns, floors) & ~is_roof.any(axis=1)
        is_upper = np.where(tints == UNTINTED, is_upper, (tints >= UPPER_WALLS) & (tints < TOPS))
        is_filled = columns & np.where(is_upper, ABOVE, BELOW)[:, None] != 0
        # A top goes to an open cell, and where two kinds meet, to one that has its paint.
        paints = prisms.paints[prism, np.maximum(tints, 0), None]
        has_paint = (tints >= CENTERS)[:, None] & (prisms.paints[prism, TOPS:CENTERS] == paints)
        is_on_top = (columns == BELOW) & (centers[:, 3:] >= floors[:, None] - _SLACK)
        nearness = centers[:, :3] + 2 * is_on_top + 2 * has_paint + 4 * is_roof + 16 * is_filled
        is_wall = (tints != UNTINTED) & (tints < TOPS)
        corners = np.where(is_wall, tints % 3, nearness.argmax(axis=1))
        return np.where(is_upper[:, None], upper, lower)[np.arange(len(corners)), corners]

    def of_props(self, props: Props) -> Ints:
        """The building of each prop's cell or, if that is empty, of the nearest one beside it."""
        grid, height = self._builder.cache.adjacency, self._builder.style.measures.layer_height
        rows, is_filled = find(self._keys, keys_of(props.vertex, props.layer))
        vertex, layer = props.vertex[~is_filled], props.layer[~is_filled]
        around = np.tile(np.vstack([vertex, grid.ring_of(vertex)]), (3, 1))
        layers = layer + np.repeat([0, -1, 1], len(around) // 3)[:, None]
        near, is_near = find(self._keys, keys_of(around, layers))
        centers = np.dstack([grid.xy_of(around), layers * height])
        distances = lengths(centers - props.placements[~is_filled, POSITION])
        nearest = np.where(is_near, distances, np.inf).argmin(axis=0)
        numbers, found = self._numbers[rows], self._numbers[near[nearest, np.arange(len(vertex))]]
        numbers[~is_filled] = np.where(is_near.any(axis=0), found, len(self._firsts))
        return numbers

    def _numbers_at(self, keys: Ints) -> Ints:
        """The buildings of filled cells. An empty one gets any."""
        return self._numbers[find(self._keys, keys)[0]]

    @cached_property
    def _is_top_trim(self) -> Bools:
        """Whether each of the kit's pieces is a trim that only prisms with an open top have."""
        kit = self._builder.kit
        only_on_tops = (kit.trims[(_COLUMNS != BELOW).all(axis=1)] == NONE).all(axis=0)
        return np.isin(np.arange(len(kit.pieces.face_counts)), kit.trims[:, only_on_tops])

    @cached_property
    def _face_centers(self) -> Floats:
        """The barycentric coordinates and the height of each face of the kit's pieces."""
        pieces = self._builder.kit.pieces.joined
        points = mapping.unmoved(pieces.points)[pieces.corners]
        return np.add.reduceat(points, pieces.starts) / pieces.sizes[:, None]


def _shown_cells(builder: TownBuilder) -> tuple[Ints, Ints, Bools]:
    """The keys of the cells with their footings on a slope, and the row that each belongs to.

    The last array tells which are storeys by which a house goes on down to the ground.
    """
    cells, foundation = builder.cells, builder.options.foundation
    if not foundation.levels:
        return cells.keys, np.arange(len(cells)), np.zeros(len(cells), bool)
    grid = builder.cache.adjacency.part(np.unique(cells.keys // MAX_LAYERS))
    footed = foundation.footed(CellArrays.of(cells, grid.ids), grid)
    vertices, layers = footed.filled.nonzero()
    keys, kinds = keys_of(grid.ids[vertices], layers), footed.kinds[vertices, layers]
    rows = cells.keys.searchsorted(keys)  # the lowest cell at or above each
    is_added = (kinds == CellKind.HOUSE) & (cells.kinds_at(keys) != CellKind.HOUSE)
    return keys, rows + (is_added & (cells.kinds[rows] != CellKind.HOUSE)), is_added


def _is_upper(centers: Floats, columns: Ints, floors: Floats) -> Bools:
    """Whether faces are nearer to their prism's upper cells. Where both touch, height decides."""
    lower, upper = (
        np.where((columns & side).any(axis=1), (centers[:, :3] * (columns & side != 0)).sum(1), -9)
        for side in (BELOW, ABOVE)
    )
    lead = np.minimum(upper, _ON_A_WALL) - np.minimum(lower, _ON_A_WALL)
    return np.where(lead == 0, centers[:, 3] > floors, lead > 0)
