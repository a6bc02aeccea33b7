"""The water that a town stands in, and the wash along its shore."""

import numpy as np

from ..core.arrays import normalized
from ..core.mesh import PAINT_ATTRIBUTES, PALETTE_SLOT, Mesh
from ..core.palette import FOAM, WATER, paints_at, uvs_of
from ..core.sketch import Sketch
from ..grid import Grid

FOAM_RIM = 0.012  # the height of the foam's outer edge, in grid edges

_WASH_WIDTH = 0.5
_SIDES = 96
_POOL_MARGIN, _POOL_RIM = 1.0, 7.0  # grid edges from the shore
_SEA_MARGINS = (30.0, 150.0, 700.0, 3000.0)  # one vast face would be too imprecise near the town


def make_water(grid: Grid, *, endless: bool) -> Mesh:
    """Water at z = 0: a rounded pool that holds the grid, or a sea that reaches the horizon.

    A pool's rim sinks by a hair, which tells the water's material to melt into the backdrop.
    """
    angles = np.arange(_SIDES) * 2 * np.pi / _SIDES
    outward = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    shore = grid.vertices[grid.outer]
    farthest = shore[(shore @ outward.T).argmax(axis=0)]
    margins = np.array(
        [*_SEA_MARGINS[::-1], _POOL_MARGIN] if endless else [_POOL_RIM, _POOL_MARGIN]
    )
    rims = farthest + outward * grid.edge_length * margins[:, None, None]
    rims = np.pad(rims, ((0, 0), (0, 0), (0, 1)))
    rims[0, :, 2] = 0 if endless else -FOAM_RIM * grid.edge_length
    sketch = Sketch()
    sketch.loft(rims, WATER, caps=(None, WATER))
    return sketch.model()


def make_wash(model: Mesh, edge_length: float) -> Mesh:
    """A skirt of water that slopes from the rim of a model's foam down to z = 0.

    Its height tells the water's material how near the shore is. Where two skirts overlap, the one
    of the nearer shore lies on top. Each face has any further face attributes of its foam.
    """
    foam = np.flatnonzero((model.sizes == 4) & (model.slots == PALETTE_SLOT))
    foam = foam[paints_at(model.uvs.take(model.starts[foam], axis=0)) == FOAM]
    quads = model.points[model.corners[model.starts[foam, None] + np.arange(4)]]
    on_rim = np.abs(quads[..., 2] / edge_length - FOAM_RIM) < FOAM_RIM / 20
    face, first = np.nonzero(on_rim & np.roll(on_rim, -1, axis=1))
    rim, inland = (quads[face[:, None], (first[:, None] + two) % 4] for two in ([1, 0], [2, 3]))
    level = np.array([1, 1, 0])
    offshore = rim * level + normalized((rim - inland) * level) * _WASH_WIDTH * edge_length
    count = len(face)
    points = np.concatenate([rim, offshore[:, ::-1]], axis=1).reshape(-1, 3)
    uvs = uvs_of(np.full(4 * count, WATER))
    wash = Mesh.painted(points, np.arange(4 * count), np.full(count, 4), uvs)
    return wash.with_attributes(model.without(*PAINT_ATTRIBUTES).attributes_at(FACE=foam[face]))
