"""Everything that a town shows while it grows.

Lifetimes are found on the rows of its plans, so a prism or a prop is built once, however many
steps it lasts.
"""

from collections.abc import Callable, Iterator

import numpy as np

from ..cells.lifetimes import BIRTH, DEATH, Lifetimes, with_lifetimes, without_repeats
from ..cells.table import Cells
from ..core.arrays import Floats, Ints
from ..core.batches import Batches
from ..core.hashing import Hashes, row_hashes
from ..core.mesh import Mesh
from ..core.steps import Steps
from .assembly import assemble_prisms, trims_of
from .builder import TownBuilder
from .objects import PlacedObject, objects_among
from .plan import Plan, Prisms
from .planner import TownPlanner
from .water import make_wash
from .wobble import TownWobble

_ROWS_A_BATCH = 2000


class TownGrowth:
    """A town's `Growth`. `water_slot` is the material of its wash, if it has any.

    `mesh_of` gives the faces of an object of the user's.
    """

    def __init__(
        self,
        builder: TownBuilder,
        wobble: TownWobble,
        water_slot: int | None,
        mesh_of: Callable[[PlacedObject], Mesh | None],
    ) -> None:
        self._mesh_of = mesh_of
        self._builder, self._wobble, self._water_slot = builder, wobble, water_slot
        self._prisms, self._props = Lifetimes(), Lifetimes()  # in a group for each plot
        self._plans: list[Plan] = []  # of the rows, as they were met
        self._later: Cells | None = None

    def rewind(self, cells: Cells, step: int) -> Steps[None]:
        builder, later, self._later = self._builder, self._later, cells
        planner = TownPlanner(builder.cache, cells, builder.kit, builder.options)
        plots = planner.plots_in_use() if later is None else planner.plots_changed_since(later)
        plans = []
        for plan in planner.plans(plots):
            plans.append(plan)
            yield 0
        prisms, props = plan = Plan.join(plans)
        prism_hashes = row_hashes(*prisms[1:])
        prop_hashes = row_hashes(props.model, props.placements, props.paints)
        new_prisms = self._new_rows(self._prisms, prism_hashes, prisms.vertices[:, 0], plots, step)
        new_props = self._new_rows(self._props, prop_hashes, props.vertex, plots, step)
        self._plans.append(plan.take(new_prisms, new_props))

    def batches(self) -> Batches:
        prisms, props = Plan.join(self._plans)
        self._plans.clear()
        # The rows of one prism come together, since they have many faces in common.
        by_place = np.lexsort((prisms.layer, *prisms.vertices.T[::-1]))
        rows, steps = len(by_place) + len(props.model), self._prisms.steps()
        for first in range(0, len(by_place), _ROWS_A_BATCH):
            batch = by_place[first : first + _ROWS_A_BATCH]
            for mesh in self._shells(Prisms._make(each[batch] for each in prisms), steps[:, batch]):
                yield first / rows, mesh
        steps = self._props.steps()
        for first in range(0, len(props.model), _ROWS_A_BATCH):
            part = slice(first, first + _ROWS_A_BATCH)
            mesh = self._placed(
                props.model[part], props.placements[part], props.paints[part], steps[:, part]
            )
            yield (len(by_place) + first) / rows, self._bent(mesh)
        for placed in objects_among(props, self._builder, self._wobble):
            if model := self._mesh_of(placed):
                yield 1, with_lifetimes(model, *steps[:, placed.row])

    def _new_rows(
        self, lifetimes: Lifetimes, hashes: Hashes, vertices: Ints, plots: Ints, step: int
    ) -> Ints:
        """The rows that are met for the first time. Each has a vertex on one of the plots."""
        of_rows = self._builder.cache.plots.of_vertex[vertices]
        order = np.argsort(of_rows, kind="stable")
        groups = np.split(order, np.searchsorted(of_rows[order], plots[1:]))
        return np.concatenate(
            [
                rows[lifetimes.rewind(plot, hashes[rows], step)]
                for plot, rows in zip(plots.tolist(), groups, strict=True)
            ]
        )

    def _shells(self, prisms: Prisms, steps: Ints) -> Iterator[Mesh]:
        """The prisms, their plants and their wash. `steps` are the (2, n) births and deaths."""
        builder, kit = self._builder, self._builder.kit
        prism, trims = trims_of(prisms)
        counts = kit.pieces.face_counts[np.append(prisms.pieces[:, 0], trims)]
        of_faces = np.hstack([steps, steps[:, prism]]).repeat(counts, axis=1)
        shell = without_repeats(with_lifetimes(assemble_prisms(prisms, kit), *of_faces))
        yield self._bent(shell)
        yield self._planted(shell)
        if self._water_slot is not None:
            wash = make_wash(builder.in_meters(shell), builder.cache.grid.edge_length)
            yield wash.with_values(slots=np.full(len(wash.sizes), self._water_slot))

    def _placed(self, models: Ints, placements: Floats, paints: Ints, steps: Ints) -> Mesh:
        library = self._builder.kit.props
        mesh = library.place(models, placements, paints)
        return with_lifetimes(mesh, *steps.repeat(library.face_counts[models], axis=1))

    def _planted(self, shell: Mesh) -> Mesh:
        builder = self._builder
        meadow, scale = builder.meadow_on(shell), builder.cache.grid.edge_length
        positions = self._wobble.bend(meadow.positions * scale)
        meadow = meadow._replace(positions=positions, sizes=meadow.sizes * scale)
        plants = builder.plants_at(meadow.flowers.astype(int), meadow.placements)
        steps = np.array([shell[BIRTH], shell[DEATH]])[:, meadow.faces]
        return self._placed(plants.models, plants.placements, plants.paints, steps)

    def _bent(self, mesh: Mesh) -> Mesh:
        mesh = self._builder.in_meters(mesh)
        return mesh.at(self._wobble.bend(mesh.points))
