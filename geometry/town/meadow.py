"""Grass and flowers: a jittered grid of points on each triangle that can grow them."""

from typing import NamedTuple

import numpy as np

from ..core import palette
from ..core.arrays import Bools, Floats, Ints, lengths, owners, ranges, starts_of
from ..core.hashing import hash01, row_hashes
from ..core.instancing import placements_at
from ..core.mesh import Mesh
from .compiled_kit import TOPS
from .options import TownOptions

_SPACING = 0.085  # between tufts at a density of 1, in grid edges
_JITTER = 0.9  # of a square of the grid
_SIZES = (0.7, 1.3)


class Meadow(NamedTuple):
    """A row for each plant, which is a flower or else a tuft of grass."""

    positions: Floats
    turns: Floats
    sizes: Floats
    flowers: Bools
    faces: Ints  # that they grow on

    @property
    def placements(self) -> Floats:
        return placements_at(self.positions, self.turns, self.sizes)


BARE = Meadow(np.zeros((0, 3)), np.zeros(0), np.zeros(0), np.zeros(0, bool), np.zeros(0, int))


def scatter_grass(model: Mesh, options: TownOptions) -> Meadow:
    """Plants on lawns, and on the marked faces that are not paved over."""
    triangles, faces = _grassy_triangles(model)
    if len(triangles) == 0:
        return BARE
    origins, sides = triangles[:, 0], triangles[:, 1:] - triangles[:, :1]
    areas = lengths(np.cross(sides[:, 0], sides[:, 1]))  # of the parallelogram that the grid spans
    wanted = areas * options.grass_density / _SPACING**2
    across = np.ceil(np.sqrt(wanted)).astype(np.int64)

    triangle, square = owners(across**2), ranges(np.zeros_like(across), across**2)
    names = row_hashes(np.round(triangles, 2))[triangle] + square.astype(np.uint64)
    draws = hash01(
        options.seed, "meadow", names[:, None] * np.uint64(8) + np.arange(6, dtype=np.uint64)
    )
    squares = np.stack(np.divmod(square, across[triangle]), axis=1)
    shares = (squares + 0.5 + _JITTER * (draws[:, :2] - 0.5)) / across[triangle, None]
    # A whole number of squares is a little too many; thinning makes the density exact.
    grows = (shares.sum(axis=1) < 1) & (draws[:, 2] * across[triangle] ** 2 < wanted[triangle])
    triangle, shares, draws = triangle[grows], shares[grows], draws[grows]
    return Meadow(
        positions=origins[triangle] + np.einsum("ns,nsd->nd", shares, sides[triangle]),
        turns=draws[:, 3] * 2 * np.pi,
        sizes=np.interp(draws[:, 4], (0, 1), _SIZES),
        flowers=draws[:, 5] < options.flower_share,
        faces=faces[triangle],
    )


def _grassy_triangles(model: Mesh) -> tuple[Floats, Ints]:
    """The (n, 3, 3) triangles that can grow plants, and their faces."""
    marked = np.flatnonzero(model.grassy | (model.tints >= TOPS))
    paints = model.paints(marked)
    is_stone = (paints == palette.PAVING) | (paints == palette.ROCK)
    marked = marked[(paints == palette.LAWN) | model.grassy[marked] & ~is_stone]
    starts, counts = starts_of(model.sizes)[marked], model.sizes[marked] - 2
    second = ranges(starts + 1, counts)
    corners = np.stack([np.repeat(starts, counts), second, second + 1], 1)
    return model.points[model.corners[corners]], np.repeat(marked, counts)
