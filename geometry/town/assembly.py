"""From a plan to geometry, in grid edges."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Ints, lengths, normalized
from ..core.mesh import Model, Shelf, Stamped
from . import mapping
from .cases import LAYER_HEIGHT
from .compiled_kit import NONE, Catalogue
from .placement import FACING, POSITION, SCALE
from .plan import Prisms

_NOTCH_SIDES = np.array([-1, -1, 1, 1], np.float32)
_WELD_STEPS = 1 << 12  # points of modules are told apart to this share of a prism


def assemble_prisms(prisms: Prisms, catalogue: Catalogue) -> Model:
    """Modules and trim, mapped onto their prisms, with holes cut for windows."""
    prism, column = np.nonzero(prisms.pieces != NONE)
    pieces = prisms.pieces[prism, column]
    stamped = catalogue.pieces.stamp(pieces, prisms.paints[prism])
    of_point = prism[stamped.copy_of_point]
    points = mapping.mapped(stamped.model.points, of_point, prisms.controls, prisms.lifts)
    points[:, 2] = (points[:, 2] + prisms.layer[of_point]) * LAYER_HEIGHT
    holes = prisms.holes[prism] * (column == 0)[:, None, None]
    return _notched(
        stamped._replace(model=stamped.model.at(points)), catalogue.panels[pieces], holes
    )


def weld_keys(prisms: Prisms, catalogue: Catalogue) -> Ints:
    """For each point of bare modules, a name that the prisms which share the point agree on.

    Unlike a distance, this needs no tolerance that depends on the grid.
    """
    stamped = catalogue.bare_modules.stamp(prisms.pieces[:, 0], prisms.paints)
    steps = np.round(stamped.model.points * _WELD_STEPS).astype(np.int64)
    vertices = prisms.vertices[stamped.copy_of_point].astype(np.int64)
    shares = np.where(steps[:, :3] == 0, 0, (vertices + 1) * (_WELD_STEPS << 8) + steps[:, :3])
    heights = steps[:, 3] + prisms.layer[stamped.copy_of_point] * _WELD_STEPS
    return np.column_stack([np.sort(shares, axis=1), heights])


def assemble_props(shelf: Shelf, models: Ints, placements: Floats, paints: Ints) -> Model:
    """Props scaled, turned so that their +y looks the way they face, and moved into place."""
    stamped = shelf.stamp(models, paints)
    place = placements.take(stamped.copy_of_point, axis=0)
    x, y, z = (stamped.model.points * place[:, SCALE]).T
    east, north = place[:, FACING].T
    points = np.stack([x * north + y * east, y * north - x * east, z], axis=1)
    return stamped.model.at(points + place[:, POSITION])


def prop_matrices(placements: Floats, edge_length: float) -> Floats:
    """The (n, 4, 4) transforms that `assemble_props` applies, for models in meters."""
    matrices, (east, north) = np.tile(np.eye(4), (len(placements), 1, 1)), placements[:, FACING].T
    matrices[:, :2, :2] = np.array([[north, east], [-east, north]]).transpose(2, 0, 1)
    matrices[:, :3, :3] *= placements[:, None, SCALE]
    matrices[:, :3, 3] = placements[:, POSITION] * edge_length
    return matrices


def _notched(stamped: Stamped, panels: Ints, holes: Floats) -> Model:
    """Cut half of each window's hole into the edge of a wall panel, as four more corners."""
    model = stamped.model
    copy, side = np.nonzero(holes[..., 0])
    first, second = (panels[copy, side] + stamped.first_corners[copy, None]).T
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
    return replace(
        model,
        points=np.concatenate([model.points, notch.reshape(-1, 3)], dtype=np.float32),
        corners=np.insert(model.corners, places, len(model.points) + np.arange(len(places))),
        uvs=np.insert(model.uvs, places, uvs.reshape(-1, 2), axis=0),
        sizes=model.sizes + 4 * np.bincount(faces, minlength=len(model.sizes)),
    )
