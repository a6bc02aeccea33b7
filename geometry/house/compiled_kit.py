"""A house kit made ready for building: its rules, and a model for each pose."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ..core import palette
from ..core.arrays import Floats, Ints, starts_of
from ..core.hashing import checksum_of
from ..core.mesh import UNTINTED, Mesh
from .lattice import cells_of, steps, turned
from .layout import Placed
from .pieces import PieceType
from .pose_meshes import PoseMeshes
from .rules import ROTATIONS, PieceRules

COLOR_CELLS = 4  # the most cells that give one piece their colors
_SLACK = 1e-3  # cells, for the rounding of single precision far from the origin
_CLOTH_STEP = 5  # from a wall's color to its cloth's, half way round the palette


class CompiledHouseKit:
    """Rules and models, in tables with a row for each pose."""

    def __init__(self, pieces: Sequence[PieceType]) -> None:
        self.rules = PieceRules(pieces)
        models, color_cells = zip(*map(_tinted, pieces), strict=True)
        self.meshes = PoseMeshes(models)
        self._color_steps = np.array(
            [2 * steps(turned(cells, turn)) for cells in color_cells for turn in range(ROTATIONS)]
        )
        # (poses, 2, 3): the lowest and highest cell that a model touches, and that it enters.
        ends = np.array([_ends(points) for points in self.meshes.points]) + 0.5
        self.bounds = np.floor(ends + [[-_SLACK], [_SLACK]]).astype(int)
        self.inner_bounds = np.floor(ends + [[_SLACK], [-_SLACK]]).astype(int)
        # (2, 3): from a cell, the box of asset cells that holds the anchor of any piece it affects.
        extents = np.concatenate([self.inner_bounds + [[-1], [1]], self.rules.hulls])
        self.reach = np.stack([-2 * extents.max(axis=(0, 1)) - 1, 1 - 2 * extents.min(axis=(0, 1))])
        checksums = np.array([model.checksum() for model in models], np.int64)
        self.fingerprint = f"{self.rules.fingerprint}-{checksum_of([checksums]):x}"

    def visible(self, placed: Placed) -> Placed:
        return placed.take(self.meshes.face_counts[placed.poses] > 0)

    def in_place(self, points: Floats, placed: Placed) -> Floats:
        """The points of pieces' models, moved to the pieces' cells."""
        centers = (cells_of(placed.cells) + 0.5).astype(np.float32)
        return points + centers.repeat(self.meshes.point_counts[placed.poses], axis=0)

    def color_cells(self, placed: Placed) -> Ints:
        """The (n, COLOR_CELLS) keys of the cells that give each piece their colors."""
        return placed.cells[:, None] + self._color_steps[placed.poses]


def hues_for(colors: Ints) -> Floats:
    """The u of each tint of each piece, from the (n, COLOR_CELLS) wall colors of its cells."""
    return _hues().take(colors, axis=0).reshape(len(colors), -1)


@cache
def _hues() -> Floats:
    """The (wall colors, tints) table of u."""
    colors = np.arange(palette.HUES)
    hues = (
        colors,
        colors % palette.ROOF_COLORS,
        (colors + colors // palette.ACCENT_COLORS) % palette.ACCENT_COLORS,
        (colors + _CLOTH_STEP) % palette.BRIGHT_WALLS,
    )
    paints = [palette.hue_of(first, hue) for first, hue in zip(palette.TINTS, hues, strict=True)]
    return palette.uvs_of(np.stack(paints, axis=1))[..., 0]


def _tinted(piece: PieceType) -> tuple[Mesh, Ints]:
    """Walls and roofs take the nearest filled cell's color; all else follows the piece's first."""
    model = piece.model
    cells = np.array(sorted(piece.marks.filled, key=lambda cell: np.abs(cell).sum()))
    cells = cells[np.minimum(np.arange(COLOR_CELLS), len(cells) - 1)]
    if not len(model.sizes):
        return model, cells
    centers = np.add.reduceat(model.points[model.corners], starts_of(model.sizes))
    offsets = (centers / model.sizes[:, None])[:, None] - cells
    nearest = np.linalg.norm(offsets, axis=2).argmin(axis=1)
    matches = model.paints()[:, None] == palette.TINTS
    is_local = np.isin(model.paints(), (palette.WALL, palette.ROOF))
    tints = matches.argmax(axis=1) + nearest * len(palette.TINTS) * is_local
    return model.with_values(tints=np.where(matches.any(axis=1), tints, UNTINTED)), cells


def _ends(points: Floats) -> Floats:
    return np.array([points.min(axis=0), points.max(axis=0)]) if len(points) else np.zeros((2, 3))
