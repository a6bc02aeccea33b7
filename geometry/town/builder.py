"""Building a town chunk by chunk."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ..cells.chunks import Chunk
from ..cells.table import Cells
from ..core.arrays import Floats, Ints
from ..core.hashing import row_hashes
from ..core.instancing import CopyTable, placements_at
from ..core.mesh import Mesh
from ..core.palette import LAWN, TINTS
from ..core.sketch import Sketch
from .assembly import assemble_pieces, assemble_shell, mapped_points, trims_of
from .cells import MAX_LAYERS
from .choices import Choices
from .chunk import ChunkGeometry
from .compiled_kit import NONE, PRISM_PAINTS, CompiledTownKit
from .grid_cache import GridCache
from .meadow import BARE, Meadow, scatter_grass
from .options import TownOptions
from .plan import Plan, Prisms
from .planner import TownPlanner
from .water import make_wash

CHUNK_LAYERS = 8
CHUNKS_PER_PLOT = MAX_LAYERS // CHUNK_LAYERS + 1
_AT_ORIGIN = placements_at(np.zeros((1, 3))).astype(np.float32)
_NO_WASH = Sketch().model()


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

    def plots_changed_since(self, before: Cells, choices: Choices | None = None) -> Ints:
        return self.planner.plots_changed_since(before, choices)

    def keys_on(self, plots: Ints) -> Iterator[str]:
        """The key of every chunk that these plots could have."""
        firsts = self.cache.plots.numbers[plots, None] * CHUNKS_PER_PLOT
        return map(str, (firsts + np.arange(CHUNKS_PER_PLOT)).ravel().tolist())

    def plot_of(self, chunk_number: int) -> int:
        return self.cache.plots.numbered(chunk_number // CHUNKS_PER_PLOT)

    def chunks(
        self, plots: Ints, on_plan: Callable[[Plan], object] = lambda _: None
    ) -> Iterator[tuple[int, Chunk]]:
        """Every chunk on these plots that shows anything, with the count of plots before it."""
        for plan in self.planner.plans(plots):
            on_plan(plan)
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
            for number in sorted(np.unique(np.concatenate(numbers)).tolist(), key=self.plot_of):
                rows = [np.flatnonzero(of_rows == number) for of_rows in numbers]
                fingerprint = "-".join(f"{h[r].sum():x}" for h, r in zip(hashes, rows, strict=True))
                fingerprint += f" {self.options.foundation.footing}"
                if grassy[rows[0]].any():
                    options = self.options
                    fingerprint += f" {options.seed} {options.grass_density} {options.flower_share}"
                done = int(np.searchsorted(plots, self.plot_of(number)))
                yield done, Chunk(str(number), fingerprint, partial(self._build_rows, plan, *rows))

    def plan(self) -> Plan:
        """The whole town's prisms and props. No mesh is built for it."""
        return Plan.join(list(self.planner.all_plans()))

    def plants_at(self, plants: Ints, placements: Floats) -> CopyTable:
        """Copies of grass for each 0, and of a flower for each 1."""
        props = np.array([self.style.props[name] for name in self.style.plants or ()], int)
        models = self.kit.prop_choices.pick(props, np.zeros(len(props)))[plants]
        return self._placed(models, placements, np.array([TINTS]))

    def _placed(self, models: Ints, placements: Floats, tints: Ints) -> CopyTable:
        """Copies of props, with as many paints as a prism has."""
        paints = np.zeros((len(models), PRISM_PAINTS), np.int64)
        paints[:, : len(TINTS)] = tints
        return CopyTable(models, placements.astype(np.float32), paints)

    def _build_rows(self, plan: Plan, prisms: Ints, props: Ints) -> ChunkGeometry:
        return self._build(plan.take(prisms, props))

    def _build(self, plan: Plan) -> ChunkGeometry:
        (prisms, props), kit, scale = plan, self.kit, self.cache.grid.edge_length
        shell = assemble_shell(prisms, kit)
        prism, pieces = trims_of(prisms)
        trim = CopyTable(
            kit.shared_of_piece[pieces],
            np.tile(_AT_ORIGIN, (len(pieces), 1)),
            prisms.paints[prism, :PRISM_PAINTS],
            mapped_points(prisms, prism, pieces, kit),
        )
        details = CopyTable.join([trim, self._placed(props.model, props.placements, props.paints)])
        meadow = self.meadow_on(shell)
        plants = self.plants_at(meadow.flowers.astype(int), meadow.placements)
        chunk = ChunkGeometry(
            shell.at(shell.points * scale),
            details.scaled(scale),
            plants.scaled(scale),
            self._wash(prisms),
            kit.shared,
        )
        foundation = self.options.foundation
        lower = partial(foundation.lowered_points, measures=self.style.measures, unit=scale)
        return chunk.deformed(lower) if foundation.footing else chunk

    def _wash(self, prisms: Prisms) -> Mesh:
        prism, column = np.nonzero(self.kit.has_foam[prisms.pieces] & (prisms.pieces != NONE))
        if not len(prism):
            return _NO_WASH
        shore = assemble_pieces(prisms, prism, prisms.pieces[prism, column], self.kit).mesh
        return make_wash(self.in_meters(shore), self.cache.grid.edge_length)

    def meadow_on(self, shell: Mesh) -> Meadow:
        return scatter_grass(shell, self.options) if self.style.plants else BARE

    def in_meters(self, mesh: Mesh) -> Mesh:
        mesh = self.options.foundation.lowered(mesh, self.style.measures)
        return mesh.at(mesh.points * self.cache.grid.edge_length)

    def _chunk_numbers(self, vertices: Ints, layers: Ints) -> Ints:
        plots = self.cache.plots
        return plots.numbers[plots.of_vertex[vertices]] * CHUNKS_PER_PLOT + layers // CHUNK_LAYERS
