"""Building a town chunk by chunk, and finding which chunks an edit can reach."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ..cells.table import Cells
from ..core.arrays import Bools, Floats, Ints
from ..core.hashing import row_hashes
from ..core.instancing import matrices_of, placements_at
from ..core.mesh import Mesh
from ..core.palette import ACCENT, CLOTH, LAWN, ROOF, WALL
from ..grid import Grid
from ..grid.adjacency import Adjacency, Plots
from ..styles.harbor.props import PROP_NAMES
from .assembly import assemble_prisms, weld_keys
from .cells import MAX_LAYERS, CellArrays
from .compiled_kit import CompiledTownKit
from .meadow import Meadow, scatter_grass
from .patches import flat_tops
from .picking import Shells
from .plan import Plan, Props, make_plan
from .site import Site
from .style import Style

REACH = 3  # no rule looks farther than this many edges from what it builds, patches apart
CHUNK_LAYERS = 8
CHUNKS_PER_PLOT = MAX_LAYERS // CHUNK_LAYERS + 1
_PLOTS_PER_BATCH = 32


class GridCache:
    """A grid with everything that is worked out once for it."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.adjacency = Adjacency.of(grid)
        self.plots = Plots(self.adjacency)

    @cached_property
    def rings(self) -> list[list[int]]:
        return [[n for n in ring if n >= 0] for ring in self.adjacency.ring.tolist()]

    @cached_property
    def shells(self) -> Shells:
        return Shells(self.grid, self.adjacency)


class ChunkGeometry(NamedTuple):
    """A chunk's geometry, in meters."""

    model: Mesh
    meadow: Meadow


class Chunk(NamedTuple):
    key: str  # a number: plot * CHUNKS_PER_PLOT + which layers
    fingerprint: str  # of its plan: equal fingerprints build equal geometry
    plots_before: int  # for showing progress
    build: Callable[[], ChunkGeometry]


class TownBuilder:
    """One state of one town."""

    def __init__(
        self, land: GridCache, cells: Cells, style: Style, catalogue: CompiledTownKit
    ) -> None:
        self.land = land
        self.cells = cells
        self.style = style
        self.catalogue = catalogue
        self._table = CellArrays.of(cells, len(land.adjacency.ids))

    def plots_in_use(self) -> Ints:
        return self._plots_of(self.land.adjacency.around(self.cells.keys // MAX_LAYERS, 1))

    def plots_changed_since(self, before: Cells) -> Ints:
        """The plots whose chunks may differ from what they were with the earlier cells."""
        adjacency, edited = (
            self.land.adjacency,
            np.append(self.cells.unlike(before).keys, before.unlike(self.cells).keys) // MAX_LAYERS,
        )
        near = adjacency.around(edited, 1)
        then, now = (
            flat_tops(self.land.rings, table, near, self.style).items()
            for table in (CellArrays.of(before, len(adjacency.ids)).filled, self._table.filled)
        )
        repaved = np.array([vertex for (vertex, _), _ in then ^ now], np.int64)
        return self._plots_of(adjacency.around(np.append(edited, repaved), REACH))

    def keys_on(self, plots: Ints) -> Iterator[str]:
        """The key of every chunk that these plots could have."""
        numbers = plots[:, None] * CHUNKS_PER_PLOT + np.arange(CHUNKS_PER_PLOT)
        return map(str, numbers.ravel().tolist())

    def chunks(self, plots: Ints) -> Iterator[Chunk]:
        """Every chunk on these plots that has something in it."""
        for plan in self.plans(plots):
            prisms, props = plan
            numbers = self._numbers(prisms.vertices[:, 0], prisms.layer), self._numbers(*props[:2])
            hashes = row_hashes(*prisms[1:]), row_hashes(*props[3:])
            fertile = (prisms.paints == LAWN).any(axis=1) | self.catalogue.wild[prisms.pieces[:, 0]]
            for number in np.unique(np.concatenate(numbers)).tolist():
                rows = [np.flatnonzero(of_rows == number) for of_rows in numbers]
                fingerprint = "-".join(f"{h[r].sum():x}" for h, r in zip(hashes, rows, strict=True))
                fingerprint += f" {self.style.ground.footing}"
                if fertile[rows[0]].any():
                    fingerprint += f" {self.style.text}"
                done = int(np.searchsorted(plots, number // CHUNKS_PER_PLOT))
                yield Chunk(str(number), fingerprint, done, partial(self._build_part, plan, *rows))

    def plans(self, plots: Ints, *, details: bool = True) -> Iterator[Plan]:
        """Plans for these plots, a batch at a time so that the tables stay small."""
        adjacency = self.land.adjacency
        for first in range(0, len(plots), _PLOTS_PER_BATCH):
            owned = self.land.plots.vertices(plots[first : first + _PLOTS_PER_BATCH])
            vertices = adjacency.around(owned, REACH)
            flats = flat_tops(self.land.rings, self._table.filled, vertices, self.style)
            site = Site(adjacency.part(vertices), self._table, flats, self.style)
            is_owned = np.zeros(len(vertices) + 1, bool)
            is_owned[np.searchsorted(vertices, owned)] = True
            yield make_plan(site, is_owned, self.catalogue, details=details)

    def shell(self) -> Mesh:
        """The bare modules, welded."""
        plans = list(self.plans(self._plots_or_any(), details=False))
        model = Mesh.join([assemble_prisms(plan.prisms, self.catalogue) for plan in plans])
        keys = np.concatenate([weld_keys(plan.prisms, self.catalogue) for plan in plans])
        return self._in_meters(model.welded(keys))

    def whole(self) -> Mesh:
        """Everything in one model, with the grass and flowers made real."""
        plans = self.plans(self._plots_or_any())
        return Mesh.join([self.realized(self._build(plan)) for plan in plans])

    def apart(self) -> tuple[Mesh, list[tuple[str, Mesh, Floats]]]:
        """The town without props or plants, and each of those with its copies' (n, 4, 4) places."""
        plans, scale = list(self.plans(self._plots_or_any())), self.land.grid.edge_length
        shell = Mesh.join([assemble_prisms(plan.prisms, self.catalogue) for plan in plans])
        props = Props._make(map(np.concatenate, zip(*(plan.props for plan in plans), strict=True)))
        looks = np.column_stack([props.kind, props.model, props.paints])
        copies: dict[int, tuple[str, Mesh, list[Floats]]] = {}
        for look in np.unique(looks, axis=0):
            model = self._in_meters(self.catalogue.props.copy(look[1:2], look[None, 2:]).mesh)
            places = copies.setdefault(model.checksum(), (PROP_NAMES[look[0]], model, []))[2]
            places.append(props.placements[(looks == look).all(axis=1)])
        meadow = scatter_grass(shell, self.style)
        for index, name in enumerate(("grass", "flower")):
            if (chosen := meadow.flowers == index).any():
                copies[-1 - index] = (
                    name,
                    self._in_meters(self.plants[index]),
                    [_placements(meadow)[chosen]],
                )
        return self._in_meters(shell), [
            (name, model, matrices_of(np.concatenate(places), scale))
            for name, model, places in copies.values()
        ]

    def realized(self, built: ChunkGeometry) -> Mesh:
        """A chunk in one model, with its grass and flowers."""
        model, meadow = built
        return Mesh.join([model, self._planted(meadow.flowers, _placements(meadow))])

    @cached_property
    def plants(self) -> list[Mesh]:
        """A tuft of grass and a flower, at the origin and in grid edges."""
        unmoved = np.array([[0.0, 0, 0, 0, 1, 1, 1, 1]])
        return [self._planted(np.array([flower]), unmoved) for flower in (False, True)]

    def _planted(self, flowers: Bools, placements: Floats) -> Mesh:
        kinds = np.where(flowers, PROP_NAMES.index("flower"), PROP_NAMES.index("grass"))
        models = self.catalogue.prop_choices.pick(kinds, np.zeros(len(kinds)))
        paints = np.tile((WALL, ROOF, ACCENT, CLOTH), (len(kinds), 1))
        return self.catalogue.props.place(models, placements, paints)

    def _build_part(self, plan: Plan, prisms: Ints, props: Ints) -> ChunkGeometry:
        return self._build(plan.take(prisms, props))

    def _build(self, plan: Plan) -> ChunkGeometry:
        props, scale = plan.props, self.land.grid.edge_length
        shell = assemble_prisms(plan.prisms, self.catalogue)
        things = self.catalogue.props.place(props.model, props.placements, props.paints)
        meadow = scatter_grass(shell, self.style)
        meadow = meadow._replace(positions=meadow.positions * scale, sizes=meadow.sizes * scale)
        return ChunkGeometry(self._in_meters(Mesh.join([shell, things])), meadow)

    def _in_meters(self, model: Mesh) -> Mesh:
        model = self.style.ground.founded(model)
        return model.at(model.points * self.land.grid.edge_length)

    def _numbers(self, vertices: Ints, layers: Ints) -> Ints:
        return self.land.plots.of_vertex[vertices] * CHUNKS_PER_PLOT + layers // CHUNK_LAYERS

    def _plots_of(self, vertices: Ints) -> Ints:
        return np.unique(self.land.plots.of_vertex[vertices])

    def _plots_or_any(self) -> Ints:
        """An empty town still needs one plan, to give an empty model."""
        return np.union1d(self.plots_in_use(), [0])


def _placements(meadow: Meadow) -> Floats:
    return placements_at(meadow.positions, meadow.turns, meadow.sizes)
