"""From a plan to geometry, in grid edges."""

import numpy as np

from ..core.arrays import Floats, Ints, lengths, normalized
from ..core.instancing import Copies
from ..core.mesh import Mesh
from . import mapping
from .compiled_kit import NONE, CompiledTownKit
from .cuts import with_cuts
from .plan import Prisms

_NOTCH_SIDES = np.array([-1, -1, 1, 1], np.float32)
_WELD_STEPS = 1 << 12  # points of modules are told apart to this share of a prism


def assemble_prisms(prisms: Prisms, kit: CompiledTownKit) -> Mesh:
    """Modules and trim, mapped onto their prisms, with holes cut for windows."""
    trim = assemble_pieces(prisms, *trims_of(prisms), kit).mesh
    return Mesh.join([assemble_shell(prisms, kit), trim])


def assemble_shell(prisms: Prisms, kit: CompiledTownKit) -> Mesh:
    """Modules alone, with holes cut for windows."""
    modules = prisms.pieces[:, 0]
    copies = assemble_pieces(prisms, np.arange(len(modules)), modules, kit)
    model = _notched(copies, kit.panels[modules], prisms.holes)
    if not prisms.cuts.any():
        return model
    middles = (prisms.layer[:, None] + (0, 1)) * kit.style.measures.layer_height
    return with_cuts(model, kit.pieces.face_counts[modules], prisms.cuts, middles)


def trims_of(prisms: Prisms) -> tuple[Ints, Ints]:
    """The prism and the piece of every trim."""
    prism, column = np.nonzero(prisms.pieces[:, 1:] != NONE)
    return prism, prisms.pieces[prism, column + 1]


def assemble_pieces(prisms: Prisms, prism: Ints, pieces: Ints, kit: CompiledTownKit) -> Copies:
    """Pieces of the kit, each mapped onto the prism that is listed with it."""
    copies = kit.pieces.copy(pieces, prisms.paints[prism])
    points = map_onto(copies.mesh.points, prism[copies.copy_of_point], prisms, kit)
    return copies._replace(mesh=copies.mesh.at(points))


def mapped_points(prisms: Prisms, prism: Ints, pieces: Ints, kit: CompiledTownKit) -> Floats:
    """The points of `assemble_pieces`, with no faces made."""
    of_point = np.repeat(prism, kit.pieces.point_counts[pieces])
    return map_onto(kit.pieces.points_of(pieces), of_point, prisms, kit)


def weld_keys(prisms: Prisms, kit: CompiledTownKit) -> Ints:
    """For each point of bare modules, a name that the prisms which share the point agree on.

    Unlike a distance, this needs no tolerance that depends on the grid.
    """
    copies = kit.bare_modules.copy(prisms.pieces[:, 0], prisms.paints)
    steps = np.round(copies.mesh.points * _WELD_STEPS).astype(np.int64)
    vertices = prisms.vertices[copies.copy_of_point].astype(np.int64)
    shares = np.where(steps[:, :3] == 0, 0, (vertices + 1) * (_WELD_STEPS << 8) + steps[:, :3])
    heights = steps[:, 3] + prisms.layer[copies.copy_of_point] * _WELD_STEPS
    return np.column_stack([np.sort(shares, axis=1), heights])


def map_onto(rows: Floats, prism_of_row: Ints, prisms: Prisms, kit: CompiledTownKit) -> Floats:
    """The points of rows of weights, each in its prism."""
    points = mapping.mapped(rows, prism_of_row, prisms.controls, prisms.lifts)
    points[:, 2] = (points[:, 2] + prisms.layer[prism_of_row]) * kit.style.measures.layer_height
    return points


def _notched(copies: Copies, panels: Ints, holes: Floats) -> Mesh:
    """Cut half of each window's hole into the edge of a wall panel, as four more corners."""
    model = copies.mesh
    copy, side = np.nonzero(holes[..., 0])
    first, second = (panels[copy, side] + copies.first_corners[copy, None]).T
    start, end = model.points[model.corners[first]], model.points[model.corners[second]]
    half_width, depth = holes[copy, side].T
    across = normalized(end - start) * half_width[:, None]
    notch = (start + end)[:, None] / 2 + across[:, None] * _NOTCH_SIDES[:, None]
    notch[:, 1:3, 2] += depth[:, None]

    span = lengths(end - start)
    shares = 0.5 + np.outer(half_width / span, _NOTCH_SIDES)[..., None]
    uvs = model.uvs[first, None] + (model.uvs[second] - model.uvs[first])[:, None] * shares
    places = np.repeat(first + 1, 4)
    faces = np.searchsorted(np.cumsum(model.sizes), first, side="right")
    # New corners go in after their panel's first. Taking rows is far quicker than inserting them.
    rows = np.insert(
        np.arange(len(model.corners)), places, len(model.corners) + np.arange(len(places))
    )
    corners = np.append(model.corners, len(model.points) + np.arange(len(places)))
    uvs = np.concatenate([model.uvs, uvs.reshape(-1, 2)], dtype=np.float32)
    return Mesh(
        np.concatenate([model.points, notch.reshape(-1, 3)], dtype=np.float32),
        corners[rows],
        model.sizes + 4 * np.bincount(faces, minlength=len(model.sizes)),
        model.attributes,
    ).with_values(uvs=uvs.take(rows, axis=0))
