"""Building a town chunk by chunk, and finding which chunks an edit can reach."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ..cells.chunks import Chunk
from ..cells.table import Cells
from ..core.arrays import Floats, Ints
from ..core.hashing import row_hashes
from ..core.instancing import matrices_of, placements_at
from ..core.mesh import Mesh
from ..core.palette import LAWN, TINTS
from .assembly import assemble_prisms, weld_keys
from .cells import MAX_LAYERS, Cell, CellArrays
from .compiled_kit import CompiledTownKit
from .grid_cache import GridCache
from .meadow import BARE, Meadow, scatter_grass
from .options import TownOptions
from .plan import Plan, make_plan

REACH = 3  # no rule looks farther than this many edges from what it builds, patches apart
CHUNK_LAYERS = 8
CHUNKS_PER_PLOT = MAX_LAYERS // CHUNK_LAYERS + 1
_PLOTS_PER_BATCH = 32


class ChunkGeometry(NamedTuple):
    """A chunk's geometry, in meters."""

    model: Mesh
    meadow: Meadow


class TownBuilder:
    """Plans and builds one state of one town, in the style that its kit was compiled for."""

    def __init__(
        self, cache: GridCache, cells: Cells, kit: CompiledTownKit, options: TownOptions
    ) -> None:
        self.cache, self.cells, self.kit, self.options = cache, cells, kit, options
        self.style = kit.style
        self._arrays = CellArrays.of(cells, len(cache.adjacency.ids))

    def plots_in_use(self) -> Ints:
        return self._plots_near(self.cells.keys // MAX_LAYERS, 1)

    def plots_changed_since(self, before: Cells) -> Ints:
        """The plots whose chunks may differ from what they were with the earlier cells."""
        arrays = CellArrays.of(before, len(self.cache.adjacency.ids))
        edited = self._arrays.vertices_unlike(arrays)
        near = self.cache.adjacency.around(edited, 1)
        then, now = (self._patches(each, near).items() for each in (arrays, self._arrays))
        relabeled = np.array([vertex for (vertex, _), _ in then ^ now], np.int64)
        return self._plots_near(np.append(edited, relabeled), REACH)

    def keys_on(self, plots: Ints) -> Iterator[str]:
        """The key of every chunk that these plots could have."""
        numbers = plots[:, None] * CHUNKS_PER_PLOT + np.arange(CHUNKS_PER_PLOT)
        return map(str, numbers.ravel().tolist())

    def chunks(self, plots: Ints) -> Iterator[tuple[int, Chunk]]:
        """Every chunk on these plots that shows anything, with the count of plots before it."""
        for plan in self._plans(plots):
            prisms, props = plan
            numbers = (
                self._chunk_numbers(prisms.vertices[:, 0], prisms.layer),
                self._chunk_numbers(props.vertex, props.layer),
            )
            hashes = (
                row_hashes(*prisms[1:]),
                row_hashes(props.model, props.placements, props.paints),
            )
            grassy = (prisms.paints == LAWN).any(axis=1) | self.kit.always_grassy[
                prisms.pieces[:, 0]
            ]
            for number in np.unique(np.concatenate(numbers)).tolist():
                rows = [np.flatnonzero(of_rows == number) for of_rows in numbers]
                fingerprint = "-".join(f"{h[r].sum():x}" for h, r in zip(hashes, rows, strict=True))
                fingerprint += f" {self.options.foundation.footing}"
                if grassy[rows[0]].any():
                    fingerprint += f" {self.options.key}"
                done = int(np.searchsorted(plots, number // CHUNKS_PER_PLOT))
                yield done, Chunk(str(number), fingerprint, partial(self._build_rows, plan, *rows))

    def plan(self) -> Plan:
        """The whole town's prisms and props. No mesh is built for it."""
        return Plan.join(list(self._all_plans()))

    def shell(self) -> Mesh:
        """The bare modules, welded."""
        prisms = [plan.prisms for plan in self._all_plans(details=False)]
        mesh = Mesh.join([assemble_prisms(each, self.kit) for each in prisms])
        keys = np.concatenate([weld_keys(each, self.kit) for each in prisms])
        return self._in_meters(mesh.welded(keys))

    def whole(self) -> Mesh:
        """Everything in one mesh, with the grass and flowers made real."""
        return Mesh.join([self.realized(self._build(plan)) for plan in self._all_plans()])

    def apart(self) -> tuple[Mesh, list[tuple[str, Mesh, Floats]]]:
        """The town without props or plants, and each of those with its copies' (n, 4, 4) places."""
        plans = list(self._all_plans())
        shell = Mesh.join([assemble_prisms(plan.prisms, self.kit) for plan in plans])
        props = Plan.join(plans).props
        looks = np.column_stack([props.prop, props.model, props.paints])
        copies: dict[int, tuple[str, Mesh, list[Floats]]] = {}
        for look in np.unique(looks, axis=0):
            model = self._in_meters(self.kit.props.copy(look[1:2], look[None, 2:]).mesh)
            name = self.style.props.names[look[0]]
            places = copies.setdefault(model.checksum(), (name, model, []))[2]
            places.append(props.placements[(looks == look).all(axis=1)])
        meadow = self._meadow_on(shell)
        for index, name in enumerate(self.style.plants or ()):
            if (chosen := meadow.flowers == index).any():
                plant = self._in_meters(self.plants[index])
                copies[-1 - index] = name, plant, [meadow.placements[chosen]]
        return self._in_meters(shell), [
            (name, model, matrices_of(np.concatenate(places), self.cache.grid.edge_length))
            for name, model, places in copies.values()
        ]

    def realized(self, chunk: ChunkGeometry) -> Mesh:
        """A chunk in one mesh, with its grass and flowers."""
        mesh, meadow = chunk
        return Mesh.join([mesh, self._planted(meadow.flowers.astype(int), meadow.placements)])

    @cached_property
    def plants(self) -> list[Mesh]:
        """A tuft of grass and a flower, at the origin and in grid edges."""
        return [
            self._planted(np.array([plant]), placements_at(np.zeros((1, 3)))) for plant in (0, 1)
        ]

    def _planted(self, plants: Ints, placements: Floats) -> Mesh:
        props = np.array([self.style.props[name] for name in self.style.plants or ()], int)[plants]
        models = self.kit.prop_choices.pick(props, np.zeros(len(props)))
        return self.kit.props.place(models, placements, np.tile(TINTS, (len(props), 1)))

    def _all_plans(self, *, details: bool = True) -> Iterator[Plan]:
        # An empty town still needs one plan, to give an empty mesh.
        return self._plans(np.union1d(self.plots_in_use(), [0]), details=details)

    def _plans(self, plots: Ints, *, details: bool = True) -> Iterator[Plan]:
        """Plans for these plots, a batch at a time so that the tables stay small."""
        adjacency = self.cache.adjacency
        for first in range(0, len(plots), _PLOTS_PER_BATCH):
            owned = self.cache.plots.vertices(plots[first : first + _PLOTS_PER_BATCH])
            vertices = adjacency.around(owned, REACH)
            patches = self._patches(self._arrays, vertices)
            site = self.style.site(adjacency.part(vertices), self._arrays, patches, self.options)
            is_owned = np.zeros(len(vertices) + 1, bool)
            is_owned[np.searchsorted(vertices, owned)] = True
            yield make_plan(site, is_owned, self.kit, details=details)

    def _patches(self, arrays: CellArrays, vertices: Ints) -> Mapping[Cell, int]:
        return self.style.label_patches(self.cache, arrays, vertices, self.options)

    def _build_rows(self, plan: Plan, prisms: Ints, props: Ints) -> ChunkGeometry:
        return self._build(plan.take(prisms, props))

    def _build(self, plan: Plan) -> ChunkGeometry:
        props, scale = plan.props, self.cache.grid.edge_length
        shell = assemble_prisms(plan.prisms, self.kit)
        mesh = Mesh.join([shell, self.kit.props.place(props.model, props.placements, props.paints)])
        meadow = self._meadow_on(shell)
        meadow = meadow._replace(positions=meadow.positions * scale, sizes=meadow.sizes * scale)
        return ChunkGeometry(self._in_meters(mesh), meadow)

    def _meadow_on(self, shell: Mesh) -> Meadow:
        return scatter_grass(shell, self.options) if self.style.plants else BARE

    def _in_meters(self, mesh: Mesh) -> Mesh:
        mesh = self.options.foundation.lowered(mesh, self.style.measures)
        return mesh.at(mesh.points * self.cache.grid.edge_length)

    def _chunk_numbers(self, vertices: Ints, layers: Ints) -> Ints:
        return self.cache.plots.of_vertex[vertices] * CHUNKS_PER_PLOT + layers // CHUNK_LAYERS

    def _plots_near(self, vertices: Ints, edges: int) -> Ints:
        return np.unique(self.cache.plots.of_vertex[self.cache.adjacency.around(vertices, edges)])
