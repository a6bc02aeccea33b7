"""Where the user's own objects stand in a town."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, normalized
from ..core.instancing import matrices_of
from .builder import TownBuilder
from .choices import Mount
from .plan import Props
from .wobble import TownWobble

HALF_TURN = np.diag([-1.0, -1.0, 1.0, 1.0])  # An object's front is -y, and a prop's +y.
_SHORTEST_CHORD = 0.05  # in grid edges


class PlacedObject(NamedTuple):
    row: int  # of the props that it was found in
    id: int
    key: str
    matrix: Floats  # from the object, turned and scaled as it was placed, into the town's meters


def objects_among(props: Props, builder: TownBuilder, wobble: TownWobble) -> list[PlacedObject]:
    (rows,) = (props.prop == len(builder.style.props.names)).nonzero()
    if not len(rows):
        return []
    ids, unit = props.ids[rows].tolist(), builder.cache.grid.edge_length
    choices = [builder.options.choices.details[each] for each in ids]
    matrices = matrices_of(props.placements[rows], unit)
    if wobble:
        boxes = np.reshape([each.box for each in choices], (-1, 2, 3)) * unit
        sizes = np.maximum(np.ptp(boxes, axis=1), _SHORTEST_CHORD * unit)
        (hung,) = np.nonzero([each.pose.mount == Mount.WALL for each in choices])
        feet = boxes[:, 0, 2].copy()  # What stands follows the wobble with its foot.
        feet[hung] = 0
        matrices[:, 2, 3] += feet
        matrices = _following(matrices, sizes, hung, wobble)
        matrices[:, 2, 3] -= feet
    keys = (each.name for each in choices)
    return list(map(PlacedObject, rows.tolist(), ids, keys, matrices @ HALF_TURN))


def _following(matrices: Floats, sizes: Floats, hung: Ints, wobble: TownWobble) -> Floats:
    """Rigid transforms after a wobble. Floors stay level, so only what hangs on a wall leans."""
    origins = matrices[:, :3, 3]

    def chords(axis: int) -> Floats:
        half = matrices[:, :3, axis] * sizes[:, axis, None] / 2
        return normalized(wobble.bend(origins + half) - wobble.bend(origins - half))

    up = matrices[:, :3, 2].copy()
    up[hung] = chords(2)[hung]
    out = normalized(np.cross(up, chords(0)))
    bent = matrices.copy()
    bent[:, :3] = np.stack([np.cross(out, up), out, up, wobble.bend(origins)], axis=2)
    return bent
