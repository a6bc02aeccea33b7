"""Building a town chunk by chunk."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ..cells.chunks import Chunk
from ..cells.table import Cells
from ..core.arrays import Floats, Ints
from ..core.hashing import row_hashes
from ..core.instancing import placements_at
from ..core.mesh import Mesh
from ..core.palette import LAWN, TINTS
from .assembly import assemble_prisms
from .cells import MAX_LAYERS
from .compiled_kit import CompiledTownKit
from .grid_cache import GridCache
from .meadow import BARE, Meadow, scatter_grass
from .options import TownOptions
from .plan import Plan
from .planner import TownPlanner

CHUNK_LAYERS = 8
CHUNKS_PER_PLOT = MAX_LAYERS // CHUNK_LAYERS + 1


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
        self.planner = TownPlanner(cache, cells, kit, options)

    def plots_in_use(self) -> Ints:
        return self.planner.plots_in_use()

    def plots_changed_since(self, before: Cells) -> Ints:
        return self.planner.plots_changed_since(before)

    def keys_on(self, plots: Ints) -> Iterator[str]:
        """The key of every chunk that these plots could have."""
        numbers = plots[:, None] * CHUNKS_PER_PLOT + np.arange(CHUNKS_PER_PLOT)
        return map(str, numbers.ravel().tolist())

    def chunks(self, plots: Ints) -> Iterator[tuple[int, Chunk]]:
        """Every chunk on these plots that shows anything, with the count of plots before it."""
        for plan in self.planner.plans(plots):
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
        return Plan.join(list(self.planner.all_plans()))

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

    def _build_rows(self, plan: Plan, prisms: Ints, props: Ints) -> ChunkGeometry:
        return self._build(plan.take(prisms, props))

    def _build(self, plan: Plan) -> ChunkGeometry:
        props, scale = plan.props, self.cache.grid.edge_length
        shell = assemble_prisms(plan.prisms, self.kit)
        mesh = Mesh.join([shell, self.kit.props.place(props.model, props.placements, props.paints)])
        meadow = self.meadow_on(shell)
        meadow = meadow._replace(positions=meadow.positions * scale, sizes=meadow.sizes * scale)
        return ChunkGeometry(self.in_meters(mesh), meadow)

    def meadow_on(self, shell: Mesh) -> Meadow:
        return scatter_grass(shell, self.options) if self.style.plants else BARE

    def in_meters(self, mesh: Mesh) -> Mesh:
        mesh = self.options.foundation.lowered(mesh, self.style.measures)
        return mesh.at(mesh.points * self.cache.grid.edge_length)

    def _chunk_numbers(self, vertices: Ints, layers: Ints) -> Ints:
        return self.cache.plots.of_vertex[vertices] * CHUNKS_PER_PLOT + layers // CHUNK_LAYERS
