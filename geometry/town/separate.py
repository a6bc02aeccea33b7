"""A town as a mesh for each building, and copies of its props. All is in meters, and bent."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints
from ..core.batches import part_of
from ..core.mesh import Mesh
from ..core.steps import Steps
from .assembly import assemble_prisms
from .builder import TownBuilder
from .ids import PropRole
from .objects import PlacedObject, objects_among
from .owners import BuildingOwners
from .plan import Plan
from .whole import ON_NO_FACE, PropCopies, by_look, fitted, standing_of
from .wobble import TownWobble


class SeparateTown(NamedTuple):
    """Meshes in batches, by the number of their building."""

    bodies: dict[int, list[Mesh]]  # with the props that are no copies
    plants: dict[int, list[Mesh]]  # the grass and the flowers, which are too many for objects
    copies: list[tuple[PropCopies, Ints]]  # each with the building of every copy
    objects: list[tuple[PlacedObject, int]]  # of the user's, each with its building


def separate(
    builder: TownBuilder,
    owners: BuildingOwners,
    plans: list[tuple[float, Plan]],
    wobble: TownWobble,
    *,
    plants: bool,
    copies: bool,
) -> Steps[SeparateTown]:
    """Build plans by building. With `copies`, the props that a transform fits are left out."""
    town, library = SeparateTown(defaultdict(list), defaultdict(list), [], []), builder.kit.props
    looks, places, buildings, bend = [], [], [], wobble.bend if wobble else None

    def add(meshes: dict[int, list[Mesh]], mesh: Mesh, of_face: Ints) -> None:
        mesh = builder.in_meters(mesh)
        for number, part in _split(mesh.at(wobble.bend(mesh.points)), of_face):
            meshes[number].append(part)

    for share, plan in plans:
        fixed, of_face = assemble_prisms(plan.prisms, builder.kit), owners.of_faces(plan.prisms)
        add(town.bodies, fixed, of_face)
        standing = standing_of(builder, plan, fixed)
        is_plant = standing.face != ON_NO_FACE
        of_row = np.append(owners.of_props(plan.props), of_face[standing.face[is_plant]])
        placed = objects_among(plan.props, builder, wobble)
        town.objects.extend((each, int(of_row[each.row])) for each in placed)
        (joined,) = (~is_plant).nonzero()
        if copies:
            (free,) = (plan.props.role != PropRole.RECESS).nonzero()  # A recess is part of a wall.
            rows, matrices, _ = fitted(builder, standing.take(free), bend)
            looks.append(standing.take(free[rows]).looks)
            places.append(matrices)
            buildings.append(of_row[free[rows]])
            joined = np.delete(joined, free[rows])
        for meshes, rows in (
            (town.bodies, joined),
            (town.plants, (is_plant & plants).nonzero()[0]),
        ):
            some = standing.take(rows)
            mesh = library.place(some.model, some.placements, some.paints)
            add(meshes, mesh, of_row[rows].repeat(library.face_counts[some.model]))
        yield share
    if copies:
        of_copy = np.concatenate(buildings)
        found = by_look(builder, np.vstack(looks), np.vstack(places))
        town.copies.extend((each, of_copy[rows]) for each, rows in found)
    return town


def _split(mesh: Mesh, of_face: Ints) -> Iterator[tuple[int, Mesh]]:
    order = np.argsort(of_face, kind="stable")
    numbers, firsts = np.unique(of_face[order], return_index=True)
    for number, faces in zip(numbers.tolist(), np.split(order, firsts)[1:], strict=True):
        yield number, part_of(mesh, faces)
