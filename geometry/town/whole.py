"""A town as a whole, for converting and exporting it."""

import numpy as np

from ..core.arrays import Floats
from ..core.instancing import matrices_of
from ..core.mesh import Mesh
from .assembly import assemble_prisms, weld_keys
from .builder import TownBuilder
from .plan import Plan


def shell_of(builder: TownBuilder) -> Mesh:
    """The bare modules, welded."""
    prisms = [plan.prisms for plan in builder.planner.all_plans(details=False)]
    mesh = Mesh.join([assemble_prisms(each, builder.kit) for each in prisms])
    keys = np.concatenate([weld_keys(each, builder.kit) for each in prisms])
    return builder.in_meters(mesh.welded(keys))


def whole_of(builder: TownBuilder) -> Mesh:
    """Everything in one mesh, with the grass and flowers made real."""
    meshes = [
        builder.realized(chunk.build())
        for _, chunk in builder.chunks(builder.planner.plots_in_use())
    ]
    return Mesh.join(meshes) if meshes else shell_of(builder)


def apart(builder: TownBuilder) -> tuple[Mesh, list[tuple[str, Mesh, Floats]]]:
    """The town without props or plants, and each of those with its copies' (n, 4, 4) places."""
    plans, kit, style = list(builder.planner.all_plans()), builder.kit, builder.style
    shell = Mesh.join([assemble_prisms(plan.prisms, kit) for plan in plans])
    props = Plan.join(plans).props
    looks = np.column_stack([props.prop, props.model, props.paints])
    copies: dict[int, tuple[str, Mesh, list[Floats]]] = {}
    for look in np.unique(looks, axis=0):
        model = builder.in_meters(kit.props.copy(look[1:2], look[None, 2:]).mesh)
        name = style.props.names[look[0]]
        places = copies.setdefault(model.checksum(), (name, model, []))[2]
        places.append(props.placements[(looks == look).all(axis=1)])
    meadow = builder.meadow_on(shell)
    for index, name in enumerate(style.plants or ()):
        if (chosen := meadow.flowers == index).any():
            plant = builder.in_meters(builder.plants[index])
            copies[-1 - index] = name, plant, [meadow.placements[chosen]]
    return builder.in_meters(shell), [
        (name, model, matrices_of(np.concatenate(places), builder.cache.grid.edge_length))
        for name, model, places in copies.values()
    ]
