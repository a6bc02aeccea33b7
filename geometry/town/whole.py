"""A town as a whole, for converting and exporting it. Its meshes are in meters, and not bent."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.batches import Batches, joined, sample_of, triangles_in
from ..core.instancing import SCALE, matrices_of
from ..core.mesh import Mesh
from ..core.palette import TINTS
from ..core.steps import Steps, finish
from ..core.transforms import fit_transforms
from .assembly import assemble_prisms, weld_keys
from .builder import TownBuilder
from .plan import Plan, Prisms

ON_NO_FACE = -1

_PLOTS_AT_ONCE = 8
_PRISMS_IN_A_BATCH, _PRISMS_IN_A_SAMPLE = 800, 1500
_CLOSE_ENOUGH = 0.008  # in grid edges, which is less than a window's frame is wide


class PropCopies(NamedTuple):
    """A prop or a plant in one set of colors, wherever it stands."""

    name: str
    model: Mesh
    places: Floats  # (n, 4, 4)


class Standing(NamedTuple):
    """A row for each prop and plant."""

    prop: Ints
    model: Ints
    paints: Ints
    placements: Floats
    face: Ints  # that a plant grows on, or ON_NO_FACE

    @property
    def looks(self) -> Ints:
        """The (n, 6) prop, model and paints."""
        return np.column_stack([self.prop, self.model, self.paints])

    def take(self, rows: Ints) -> "Standing":
        return Standing._make(column[rows] for column in self)


def batches_of(builder: TownBuilder) -> Batches:
    """Everything, with the grass and flowers made real."""
    for share, plan in small_plans(builder):
        yield share, built(builder, plan)


def whole_of(builder: TownBuilder) -> Mesh:
    return finish(joined(batches_of(builder)))


def shell_steps(builder: TownBuilder) -> Steps[Mesh]:
    """The bare modules, welded."""
    keys = []

    def batches() -> Batches:
        for share, (prisms, _) in small_plans(builder, details=False):
            keys.append(weld_keys(prisms, builder.kit))
            yield share, builder.in_meters(assemble_prisms(prisms, builder.kit))

    mesh = yield from joined(batches())
    return mesh.welded(np.concatenate(keys))


def shell_of(builder: TownBuilder) -> Mesh:
    return finish(shell_steps(builder))


def estimate_triangles(builder: TownBuilder, *, details: bool) -> float:
    """About how many triangles a town has, from some prisms and props on a few of its plots."""
    if not len(builder.cells):
        return 0
    plots, weight = sample_of(builder.planner.plots_in_use())
    plan = Plan.join(list(builder.planner.plans(plots, details=details)))
    stride, random = len(plan.prisms.layer) // _PRISMS_IN_A_SAMPLE + 1, np.random.default_rng(0)
    some = plan.take(*(np.sort(random.permutation(len(table.layer))[::stride]) for table in plan))
    mesh = built(builder, some) if details else assemble_prisms(some.prisms, builder.kit)
    return weight * stride * triangles_in([mesh])


def apart(
    builder: TownBuilder, bend: Callable[[Floats], Floats] | None = None
) -> Steps[tuple[Batches, list[PropCopies]]]:
    """The props and plants that a transform takes close to their bent shape, and all the rest."""
    rest, looks, places = [], [], []
    for share, plan in small_plans(builder):
        standing = standing_of(builder, plan, assemble_prisms(plan.prisms, builder.kit))
        rows, matrices, unfit = fitted(builder, standing, bend)
        rest.append((share, plan.prisms, standing.take(unfit)))
        looks.append(standing.take(rows).looks)
        places.append(matrices)
        yield share
    copies = [each for each, _ in by_look(builder, np.vstack(looks), np.vstack(places))]
    return _without_copies(builder, rest), copies


def small_plans(builder: TownBuilder, *, details: bool = True) -> Iterator[tuple[float, Plan]]:
    """The town's plan in parts, each with the share that is done after it."""
    # An empty town still needs one plan, to give an empty mesh.
    plots = np.union1d(builder.planner.plots_in_use(), [0])
    for first in range(0, len(plots), _PLOTS_AT_ONCE):
        some = plots[first : first + _PLOTS_AT_ONCE]
        parts = cut(Plan.join(list(builder.planner.plans(some, details=details))))
        for done, part in enumerate(parts, 1):
            yield (first + len(some) * done / len(parts)) / len(plots), part


def cut(plan: Plan, most_prisms: int | None = None) -> list[Plan]:
    count = len(plan.prisms.layer) // (most_prisms or _PRISMS_IN_A_BATCH) + 1
    rows = (np.array_split(np.arange(len(table.layer)), count) for table in plan)
    return [plan.take(*each) for each in zip(*rows, strict=True)]


def built(builder: TownBuilder, plan: Plan) -> Mesh:
    fixed = assemble_prisms(plan.prisms, builder.kit)
    return _with_props(builder, fixed, standing_of(builder, plan, fixed))


def _with_props(builder: TownBuilder, fixed: Mesh, props: Standing) -> Mesh:
    placed = builder.kit.props.place(props.model, props.placements, props.paints)
    return builder.in_meters(Mesh.join([fixed, placed]))


def _without_copies(builder: TownBuilder, rest: list[tuple[float, Prisms, Standing]]) -> Batches:
    for share, prisms, props in rest:
        yield share, _with_props(builder, assemble_prisms(prisms, builder.kit), props)


def standing_of(builder: TownBuilder, plan: Plan, fixed: Mesh) -> Standing:
    """A plan's props, and the plants on the mesh of its prisms."""
    style, props, meadow = builder.style, plan.props, builder.meadow_on(fixed)
    kinds = np.array([style.props[name] for name in style.plants or ()], int)
    plants = kinds[meadow.flowers.astype(int)]
    return Standing(
        np.append(props.prop, plants),
        np.append(props.model, builder.kit.prop_choices.pick(plants, np.zeros(len(plants)))),
        np.vstack([props.paints, np.tile(TINTS, (len(plants), 1))]),
        np.vstack([props.placements, meadow.placements]),
        np.append(np.full(len(props.prop), ON_NO_FACE), meadow.faces),
    )


def fitted(
    builder: TownBuilder, props: Standing, bend: Callable[[Floats], Floats] | None
) -> tuple[Ints, Floats, Ints]:
    """The rows that a transform fits, their (n, 4, 4) transforms, and the rows that none does."""
    library, unit = builder.kit.props, builder.cache.grid.edge_length
    if not (bend or builder.options.foundation.footing):
        rows = np.arange(len(props.model))
        return rows, matrices_of(props.placements, unit), rows[:0]
    models, owner, _ = library.copy(props.model, props.paints)
    rows, copy_of_point = np.unique(owner, return_inverse=True)  # An artist's may be empty.
    if not len(rows):
        return rows, np.zeros((0, 4, 4)), rows
    scales = props.placements[:, SCALE]
    shown = builder.in_meters(library.place(props.model, props.placements, props.paints))
    points = models.points * scales[owner] * unit
    targets = bend(shown.points) if bend else shown.points
    matrices, misses = fit_transforms(points, targets, copy_of_point)
    matrices[:, :3, :3] *= scales[rows, None]
    fits = misses <= _CLOSE_ENOUGH * unit
    return rows[fits], matrices[fits], rows[~fits]


def by_look(builder: TownBuilder, looks: Ints, places: Floats) -> list[tuple[PropCopies, Ints]]:
    """Copies by their `Standing.looks`, with their rows. Paints that a model lacks do not count."""
    found: dict[int, tuple[str, Mesh, list[Ints]]] = {}
    library, slots = builder.kit.props, np.arange(looks.shape[1] - 2)
    for number in np.unique(looks[:, 1]):
        tints = library.copy(np.array([number]), slots[None]).mesh.tints
        looks[looks[:, 1] == number, 2:] *= np.isin(slots, tints)
    order = np.lexsort(looks.T[::-1])
    changes = np.flatnonzero(np.diff(looks[order], axis=0, prepend=-1).any(axis=1))
    for rows in np.split(order, changes)[1:]:
        look = looks[rows[0]]
        model = library.copy(look[1:2], look[None, 2:]).mesh
        if len(model.sizes):
            name = builder.style.props.names[look[0]]
            found.setdefault(model.checksum(), (name, model, []))[2].append(rows)
    unit = builder.cache.grid.edge_length
    joined_rows = ((name, model, np.concatenate(rows)) for name, model, rows in found.values())
    return [
        (PropCopies(name, model.at(model.points * unit), places[rows]), rows)
        for name, model, rows in joined_rows
    ]
