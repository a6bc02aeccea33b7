"""Building a town chunk by chunk, and finding which chunks an edit can reach."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ..cells.table import MAX_LAYERS, Cells
from ..core.arrays import Bools, Floats, Ints
from ..core.hashing import row_hashes
from ..core.mesh import Model
from ..core.palette import ACCENT, CLOTH, LAWN, ROOF, WALL
from ..grid import Grid
from ..grid.adjacency import Plots, Topology
from ..styles.harbor.props import PROP_NAMES
from .assembly import assemble_prisms, assemble_props, prop_matrices, weld_keys
from .compiled_kit import Catalogue
from .meadow import Meadow, sow
from .patches import flat_tops
from .picking import Shells
from .plan import Plan, Props, make_plan
from .site import Site
from .style import Style

REACH = 3  # no rule looks farther than this many edges from what it builds, patches apart
CHUNK_LAYERS = 8
CHUNKS_PER_PLOT = MAX_LAYERS // CHUNK_LAYERS + 1
_PLOTS_PER_BATCH = 32


class Land:
    """A grid with everything that is worked out once for it."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.topology = Topology.of(grid)
        self.plots = Plots(self.topology)

    @cached_property
    def rings(self) -> list[list[int]]:
        return [[n for n in ring if n >= 0] for ring in self.topology.ring.tolist()]

    @cached_property
    def shells(self) -> Shells:
        return Shells(self.grid, self.topology)


class Built(NamedTuple):
    """A chunk's geometry, in meters."""

    model: Model
    meadow: Meadow


class Chunk(NamedTuple):
    key: str  # a number: plot * CHUNKS_PER_PLOT + which layers
    fingerprint: str  # of its plan: equal fingerprints build equal geometry
    plots_before: int  # for showing progress
    build: Callable[[], Built]


class Builder:
    """One state of one town."""

    def __init__(self, land: Land, cells: Cells, style: Style, catalogue: Catalogue) -> None:
        self.land = land
        self.cells = cells
        self.style = style
        self.catalogue = catalogue
        self._table = cells.table(len(land.topology.ids))

    def plots_in_use(self) -> Ints:
        return self._plots_of(self.land.topology.around(self.cells.vertices, 1))

    def plots_changed_since(self, before: Cells) -> Ints:
        """The plots whose chunks may differ from what they were with the earlier cells."""
        topology, edited = self.land.topology, self.cells.vertices_unlike(before)
        near = topology.around(edited, 1)
        then, now = (
            flat_tops(self.land.rings, table, near, self.style).items()
            for table in (before.table(len(topology.ids)), self._table)
        )
        repaved = np.array([vertex for (vertex, _), _ in then ^ now], np.int64)
        return self._plots_of(topology.around(np.append(edited, repaved), REACH))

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
        topology = self.land.topology
        for first in range(0, len(plots), _PLOTS_PER_BATCH):
            owned = self.land.plots.vertices(plots[first : first + _PLOTS_PER_BATCH])
            vertices = topology.around(owned, REACH)
            flats = flat_tops(self.land.rings, self._table, vertices, self.style)
            site = Site(topology.part(vertices), self._table, flats, self.style)
            is_owned = np.zeros(len(vertices) + 1, bool)
            is_owned[np.searchsorted(vertices, owned)] = True
            yield make_plan(site, is_owned, self.catalogue, details=details)

    def shell(self) -> Model:
        """The bare modules, welded."""
        plans = list(self.plans(self._plots_or_any(), details=False))
        model = Model.join([assemble_prisms(plan.prisms, self.catalogue) for plan in plans])
        keys = np.concatenate([weld_keys(plan.prisms, self.catalogue) for plan in plans])
        return self._in_meters(model.welded(keys))

    def whole(self) -> Model:
        """Everything in one model, with the grass and flowers made real."""
        plans = self.plans(self._plots_or_any())
        return Model.join([self.realized(self._build(plan)) for plan in plans])

    def apart(self) -> tuple[Model, list[tuple[str, Model, Floats]]]:
        """The town without props or plants, and each of those with its copies' (n, 4, 4) places."""
        plans, scale = list(self.plans(self._plots_or_any())), self.land.grid.edge_length
        shell = Model.join([assemble_prisms(plan.prisms, self.catalogue) for plan in plans])
        props = Props._make(map(np.concatenate, zip(*(plan.props for plan in plans), strict=True)))
        looks = np.column_stack([props.kind, props.model, props.paints])
        copies: dict[int, tuple[str, Model, list[Floats]]] = {}
        for look in np.unique(looks, axis=0):
            model = self._in_meters(self.catalogue.props.stamp(look[1:2], look[None, 2:]).model)
            places = copies.setdefault(model.checksum(), (PROP_NAMES[look[0]], model, []))[2]
            places.append(props.placements[(looks == look).all(axis=1)])
        meadow = sow(shell, self.style)
        for index, name in enumerate(("grass", "flower")):
            if (chosen := meadow.flowers == index).any():
                copies[-1 - index] = (
                    name,
                    self._in_meters(self.plants[index]),
                    [_placements(meadow)[chosen]],
                )
        return self._in_meters(shell), [
            (name, model, prop_matrices(np.concatenate(places), scale))
            for name, model, places in copies.values()
        ]

    def realized(self, built: Built) -> Model:
        """A chunk in one model, with its grass and flowers."""
        model, meadow = built
        return Model.join([model, self._planted(meadow.flowers, _placements(meadow))])

    @cached_property
    def plants(self) -> list[Model]:
        """A tuft of grass and a flower, at the origin and in grid edges."""
        unmoved = np.array([[0.0, 0, 0, 0, 1, 1, 1, 1]])
        return [self._planted(np.array([flower]), unmoved) for flower in (False, True)]

    def _planted(self, flowers: Bools, placements: Floats) -> Model:
        kinds = np.where(flowers, PROP_NAMES.index("flower"), PROP_NAMES.index("grass"))
        models = self.catalogue.prop_choices.pick(kinds, np.zeros(len(kinds)))
        paints = np.tile((WALL, ROOF, ACCENT, CLOTH), (len(kinds), 1))
        return assemble_props(self.catalogue.props, models, placements, paints)

    def _build_part(self, plan: Plan, prisms: Ints, props: Ints) -> Built:
        return self._build(plan.take(prisms, props))

    def _build(self, plan: Plan) -> Built:
        props, scale = plan.props, self.land.grid.edge_length
        shell = assemble_prisms(plan.prisms, self.catalogue)
        things = assemble_props(self.catalogue.props, props.model, props.placements, props.paints)
        meadow = sow(shell, self.style)
        meadow = meadow._replace(positions=meadow.positions * scale, sizes=meadow.sizes * scale)
        return Built(self._in_meters(Model.join([shell, things])), meadow)

    def _in_meters(self, model: Model) -> Model:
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
    return np.column_stack(
        [meadow.positions, np.sin(-meadow.turns), np.cos(meadow.turns), *[meadow.sizes] * 3]
    )
