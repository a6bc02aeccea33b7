"""A house kit made ready for building: its rules, and a model for each pose."""

from collections.abc import Sequence

import numpy as np

from ..core import palette
from ..core.arrays import Floats, Ints, normalized, owners, starts_of
from ..core.instancing import MeshLibrary
from ..core.mesh import UNTINTED, Mesh
from .lattice import steps, turned
from .layout import Placed
from .pieces import PieceType
from .rules import ROTATIONS, PieceRules

COLOR_CELLS = 4  # the most cells that give one piece their colors
_SLACK = 1e-3  # cells, for the rounding of single precision far from the origin
_CLOTH_STEP = 5  # from a wall's color to its cloth's, half way round the palette


class CompiledHouseKit:
    """Rules and models, in tables with a row for each pose."""

    def __init__(self, pieces: Sequence[PieceType]) -> None:
        self.rules = PieceRules(pieces)
        models, color_steps = [], []
        self._normals: list[Floats] = []
        for piece in pieces:
            model, cells = _tinted(piece)
            upright = _corner_normals(model)
            for turn in range(ROTATIONS):
                models.append(model.at(turned(model.points, turn).astype(np.float32)))
                self._normals.append(np.array(turned(upright, turn).T, np.float32, order="C"))
                color_steps.append(2 * steps(turned(cells, turn)))
        self.meshes = MeshLibrary(models)
        self._color_steps = np.array(color_steps)
        self.point_counts = np.array([len(model.points) for model in models])
        self.face_counts = np.array([len(model.sizes) for model in models])
        # (poses, 2, 3): the lowest and highest cell that a model touches, and that it enters.
        self.bounds = np.array([_bounds(model, _SLACK) for model in models])
        self.inner_bounds = np.array([_bounds(model, -_SLACK) for model in models])
        # (2, 3): from a cell, the box of asset cells that holds the anchor of any piece it affects.
        extents = np.concatenate([self.inner_bounds + [[-1], [1]], self.rules.hulls])
        self.reach = np.stack([-2 * extents.max(axis=(0, 1)) - 1, 1 - 2 * extents.min(axis=(0, 1))])
        self.fingerprint = f"{self.rules.fingerprint}-{self.meshes.checksum():x}"

    def visible(self, placed: Placed) -> Placed:
        return placed.take(self.face_counts[placed.poses] > 0)

    def color_cells(self, placed: Placed) -> Ints:
        """The (n, COLOR_CELLS) keys of the cells that give each piece their colors."""
        return placed.cells[:, None] + self._color_steps[placed.poses]

    def normals(self, poses: Ints) -> Floats:
        """The (3, c) normals at the corners of these poses' models, end to end."""
        return np.concatenate([self._normals[pose] for pose in poses.tolist()], axis=1)


def paints_for(colors: Ints) -> Ints:
    """A row of tints for each piece, from the (n, COLOR_CELLS) wall colors of its cells."""
    hues = (
        colors,
        colors % palette.ROOF_COLORS,
        (colors + colors // palette.ACCENT_COLORS) % palette.ACCENT_COLORS,
        (colors + _CLOTH_STEP) % palette.BRIGHT_WALLS,
    )
    paints = [palette.hue_of(first, hue) for first, hue in zip(palette.TINTS, hues, strict=True)]
    return np.stack(paints, axis=2).reshape(len(colors), COLOR_CELLS * len(palette.TINTS))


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


def _corner_normals(model: Mesh) -> Floats:
    if not len(model.sizes):
        return np.zeros((0, 3))
    places, face = model.points[model.corners], owners(model.sizes)
    areas = np.add.reduceat(np.cross(places, places[model.next_corners()]), starts_of(model.sizes))
    flat, smooth = normalized(areas.astype(float))[face], model.smooth[face]
    shared = np.zeros(model.points.shape)
    np.add.at(shared, model.corners[smooth], flat[smooth])
    return np.where(smooth[:, None], normalized(shared)[model.corners], flat)


def _bounds(model: Mesh, slack: float) -> Ints:
    points = model.points if len(model.points) else np.zeros((1, 3))
    ends = [points.min(axis=0) + 0.5 - slack, points.max(axis=0) + 0.5 + slack]
    return np.floor(ends).astype(int)
