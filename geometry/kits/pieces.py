"""What any kind of kit is made of: named pieces that an artist can replace, and their limits.

Here a piece's points are x, y, z in its own frame, in units of the thing that it builds.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..core import palette
from ..core.arrays import Bools, Floats
from ..core.errors import StonewrightError
from ..core.mesh import GLOW_SLOT, PALETTE_SLOT, Mesh

Triple: TypeAlias = tuple[int, int, int]

COVERS = "covers"
MAX_FACES = 20_000  # in one piece
MAX_FACES_BUILT = 10_000_000  # by all the copies of an artist's pieces in one town
GUIDE_MARGIN = np.array([1.0, 1.0, 2.5])  # how far a piece may stand out of its guide, by axis

_DOT_RADIUS = 0.04
_DOT_SEGMENTS = 10


class Marks(NamedTuple):
    """Where a house's piece fits: steps from its own cell, in cells, but `covers` in half cells."""

    filled: tuple[Triple, ...]
    empty: tuple[Triple, ...]
    ground: tuple[Triple, ...]  # cells that must be below the ground
    covers: tuple[Triple, ...]

    @classmethod
    def of(cls, *lists: Iterable[Sequence[int]]) -> "Marks":
        """Marks that are sorted and distinct, so that equal ones compare equal."""
        return cls(*(tuple(sorted({(x, y, z) for x, y, z in steps})) for steps in lists))

    def toggled(self, kind: str, step: Triple) -> "Marks":
        """The marks with one set or taken off. A cell is only one of filled, empty and ground."""
        lists = {name: set(steps) for name, steps in self._asdict().items()}
        for name in () if kind == COVERS else lists.keys() - {kind, COVERS}:
            lists[name].discard(step)
        lists[kind] ^= {step}
        return Marks.of(*lists.values())


class KitPiece(NamedTuple):
    """A module or a prop, as it is laid out for the artist."""

    name: str
    is_module: bool
    group: str  # the heading that it stands under
    model: Mesh  # the built-in one
    wires: Floats  # (n, 2, 3): its guide
    turn: float = 0.0  # about z, so that it faces the artist
    marks: Marks | None = None  # of a house's piece

    @property
    def title(self) -> str:
        noun = "piece" if self.marks else "module" if self.is_module else "prop"
        return f'{noun} "{self.name}"'


class Design(NamedTuple):
    """One of the artist's variants of a piece."""

    model: Mesh | None  # None stands for the built-in one
    weight: float = 1.0
    marks: Marks | None = None  # likewise


Designs: TypeAlias = Mapping[str, Sequence[Design]]


class Gap(NamedTuple):
    """A side along which a variant of a module does not meet its neighbors."""

    module: str
    variant: int
    side: str
    neighbors: list[str]
    lines: Floats  # (n, 2, 3) in the module's frame: what is left open on either side


def fault_of(model: Mesh, piece: KitPiece) -> str | None:
    """Why a model cannot stand in for a piece, and the remedy; None if it can."""
    if len(model.sizes) == 0:
        return "has no faces. Model something, or reset it"
    if len(model.sizes) > MAX_FACES:
        return f"has {len(model.sizes):,} faces, past the limit of {MAX_FACES:,}. Decimate it"
    if not (np.isfinite(model.points).all() and np.isfinite(model.uvs).all()):
        return "has a position or a UV that is not a number. Delete that vertex, or reset it"
    if not np.ptp(model.points, axis=0).any():
        return "is scaled to nothing. Clear its scale"
    guide = np.concatenate([piece.wires.reshape(-1, 3), piece.model.points])
    beyond = np.maximum(guide.min(axis=0) - model.points, model.points - guide.max(axis=0))
    if piece.marks is None and (beyond > GUIDE_MARGIN).any():
        return "reaches far outside its guide. Move it back in, or scale it down"
    return None


def require_buildable(designs: Designs, copies: Mapping[str, int], where: str) -> None:
    """Refuse designs whose copies would fill the memory."""
    faces = {
        name: copies.get(name, 0)
        * sum(len(one.model.sizes) * one.weight for one in variants if one.model)
        / (sum(one.weight for one in variants) or 1)
        for name, variants in designs.items()
    }
    if (total := sum(faces.values())) > MAX_FACES_BUILT:
        heaviest = max(faces, key=faces.__getitem__)
        raise StonewrightError(
            f'The kit would give "{where}" about {total:,.0f} faces, past the limit of '
            f'{MAX_FACES_BUILT:,}. Decimate "{heaviest}", built {copies[heaviest]:,} times.'
        )


def in_wall_paint(model: Mesh, faces: Bools) -> Mesh:
    """The model with some faces in the color of their cell's walls, whatever they had before."""
    uvs = model.uvs.copy()
    uvs[np.repeat(faces, model.sizes)] = palette.uvs_of(palette.WALL)
    return model.with_values(uvs=uvs, slots=np.where(faces, PALETTE_SLOT, model.slots))


def palette_slots(paints: np.ndarray) -> np.ndarray:
    """Which of the two palette materials shows each paint."""
    return np.where(palette.material_of(paints) == palette.Material.GLASS, GLOW_SLOT, PALETTE_SLOT)


def wire_loop(points: Floats) -> Floats:
    """The (n, 2, 3) wires round a polygon."""
    return np.stack([points, np.roll(points, -1, axis=0)], axis=1)


def wire_dot(center: Floats) -> Floats:
    """A small ball of wires."""
    angles = np.arange(_DOT_SEGMENTS) * 2 * np.pi / _DOT_SEGMENTS
    across, up = np.cos(angles), np.sin(angles)
    rings = [
        np.stack([across * np.cos(turn), across * np.sin(turn), up], axis=1)
        for turn in angles[: _DOT_SEGMENTS // 2]
    ]
    return np.concatenate([wire_loop(center + ring * _DOT_RADIUS) for ring in rings])
