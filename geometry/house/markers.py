"""A house's doors and lamps, as markers."""

from collections.abc import Mapping

import numpy as np

from ..core.markers import NORTH, Marker, lights_in
from . import lattice
from .compiled_kit import CompiledHouseKit
from .layout import PieceLayout
from .rules import ROTATIONS

_SIDES = "north", "west", "south", "east"  # that a piece faces in each rotation


def house_markers(
    kit: CompiledHouseKit, layout: PieceLayout, doors: Mapping[str, tuple[float, float, float]]
) -> list[Marker]:
    """In cells, before any bending. `doors` has the threshold of each piece that has one."""
    placed, markers = kit.visible(kit.rules.anchored(layout)), []
    for pose in np.unique(placed.poses).tolist():
        piece, turn = kit.rules.pieces[pose // ROTATIONS], pose % ROTATIONS
        name = piece.name.partition(" (")[0]  # which an artist's variants share
        spots = {"door": doors[name]} if name in doors else {}
        if len(lights := lights_in(piece.model)):
            spots["lamp"] = lights.mean(axis=0)
        facing = lattice.turned([*NORTH, 0], turn)[0, :2]
        for cell in lattice.cells_of(placed.cells[placed.poses == pose]).tolist() if spots else ():
            key = "{}_{}_{}_{}".format(*cell, _SIDES[turn])
            for kind, spot in spots.items():
                position = lattice.turned(spot, turn)[0] + cell + 0.5
                facts = {"cell": cell, "prop": name} | ({"kind": "house"} if kind == "door" else {})
                markers.append(Marker(kind, key, position, facing, facts=facts))
    return markers
