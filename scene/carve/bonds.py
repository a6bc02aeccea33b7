"""Bonds: the empties whose breakable constraints hold pieces to each other and to their floor."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...geometry.carve.contacts import Contact
from ..common import ownership

ITERATIONS = 60  # With Blender's 10, bonds give like rubber.


def add_bonds(
    world: Any, name: str, bodies: list[Any], contacts: list[Contact], forces: Sequence[float]
) -> list[bpy.types.Object]:
    """A bond for each contact of `bodies`, which breaks under its force.

    Their collection is only in the rigid body world, since they would fill the Outliner.
    """
    if not contacts:
        return []
    collection = bpy.data.collections.new(f"{name} Bonds")
    bonds = [bpy.data.objects.new(f"{name} Bond {row + 1}", None) for row in range(len(contacts))]
    for bond, contact in zip(bonds, contacts, strict=True):
        bond.location, bond.empty_display_size = contact.point.tolist(), np.sqrt(contact.area) / 4
        collection.objects.link(bond)
    constraints = world.constraints or bpy.data.collections.new("RigidBodyConstraints")
    constraints.children.link(collection)
    world.constraints = constraints  # This gives each of its objects a constraint.
    substep = substep_of(world)
    for bond, contact, force in zip(bonds, contacts, forces, strict=True):
        constraint: Any = bond.rigid_body_constraint
        constraint.object1, constraint.object2 = bodies[contact.first], bodies[contact.second]
        # Hulls that overlap would fly apart. They go on passing through each other after a break.
        constraint.disable_collisions = contact.overlaps
        constraint.use_breaking = constraint.use_override_solver_iterations = True
        constraint.breaking_threshold, constraint.solver_iterations = force * substep, ITERATIONS
    ownership.record(collection, *bonds)
    return bonds


def substep_of(world: Any) -> float:
    """The seconds that the simulation advances at a time."""
    render = world.id_data.render
    return render.fps_base / render.fps / world.substeps_per_frame


def discard_bonds(world: Any, pieces: set[bpy.types.Object]) -> None:
    """Delete our bonds among the pieces and to their floors, and those that have lost an end."""
    for collection in list(world.constraints.children) if world.constraints else ():
        bonds = ownership.recorded(collection)
        if stale := [bond for bond in bonds if _is_stale(bond.rigid_body_constraint, pieces)]:
            for kept in ownership.discard(collection, stale):
                if kept.rigid_body_constraint:
                    kept.rigid_body_constraint.enabled = False
            ownership.discard_empty(collection)


def _is_stale(constraint: Any, pieces: set[bpy.types.Object]) -> bool:
    ends = (constraint.object1, constraint.object2) if constraint else (None,)
    if not all(end and end.rigid_body for end in ends):
        return True
    return all(end in pieces or end.rigid_body.type == "PASSIVE" for end in ends)
