"""Where a kit and its pieces stand, and the guides and labels that are drawn round them."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.kits.pieces import KitPiece
from ..common.meshes import read_triangles, write_polygons
from ..common.ownership import delete_temporary
from ..store.kits import KitSettings, kit_kind
from ..store.root import RootSettings
from ..store.wrapper import kind_of
from .kinds import KIT_KINDS

_LABEL_SIZE, _HEADING_SIZE = 0.14, 0.42
_CLEARANCE = 6.0  # units from a root's edge to its kit, which leaves room for a pool
_ABOVE_WATER = 0.6  # units, so that a sea does not hide the modules' undersides


class _Block(NamedTuple):
    """Rows of pieces under headings. Lengths are in a piece's units."""

    left: float
    columns: int
    across: float
    row: float  # deep enough that a piece does not hide the label of the one behind
    label_ahead: float
    text_scale: float = 1.0


_MODULES = _Block(left=0.0, columns=7, across=2.0, row=2.7, label_ahead=0.65)
_PROPS = _Block(left=15.0, columns=6, across=1.35, row=1.6, label_ahead=0.6)
_HOUSE = _Block(left=0.0, columns=17, across=3.1, row=4.8, label_ahead=1.35, text_scale=2.0)
HOUSE_STOREY = 4.0  # from a variant of a house's piece up to the next


class Label(NamedTuple):
    words: str
    x: float
    y: float
    size: float
    is_heading: bool = False


def arrange(pieces: Iterable[KitPiece]) -> tuple[dict[str, tuple[float, ...]], list[Label]]:
    """Each piece's place, with modules on the left, props on the right, and rows towards -y."""
    places: dict[str, tuple[float, ...]] = {}
    labels, depths = [], dict.fromkeys((_MODULES, _PROPS, _HOUSE), 0.0)
    for (heading, block), members in groupby(pieces, lambda piece: (piece.group, _block(piece))):
        small, large = _LABEL_SIZE * block.text_scale, _HEADING_SIZE * block.text_scale
        y = depths[block]
        labels.append(Label(heading, block.left - block.across / 3, y, large, is_heading=True))
        y += block.label_ahead
        for index, piece in enumerate(members):
            if index % block.columns == 0:
                y -= block.row
            x = block.left + index % block.columns * block.across
            places[piece.name] = tuple(np.add((x, y, 0), _lift(piece)).tolist())
            labels.append(Label(piece.name, x, y - block.label_ahead, small))
        depths[block] = y - block.label_ahead - 2 * large
    return places, labels


def _block(piece: KitPiece) -> _Block:
    return _HOUSE if piece.marks else _MODULES if piece.is_module else _PROPS


def _lift(piece: KitPiece) -> tuple[float, float, float]:
    """The step that centers a house's piece over its label, and stands it on its lowest point."""
    if piece.marks is None:
        return 0.0, 0.0, 0.0
    points = np.vstack([piece.model.points, piece.wires[:, 0]])
    low, high = points.min(axis=0).round(1), points.max(axis=0).round(1)
    return (low[0] + high[0]) / 2, high[1] - 0.5, -low[2]  # It is turned to face the artist.


def free_place(root: bpy.types.Object, unit: float) -> tuple[float, float, float]:
    """A world point east of the root, of all others in its scene, and of their kits."""
    bpy.context.view_layer.update()
    scene = bpy.context.scene
    roots = {root, *(obj for obj in scene.objects if kind_of(obj) in KIT_KINDS)}
    ends = [footprint(obj)[:, 0].max() for obj in roots]
    for collection in scene.collection.children_recursive:
        if kind := KIT_KINDS.get(kit_kind(collection)):
            kit = KitSettings.of(collection)
            last = max(x for x, _, _ in arrange(kind.pieces().values())[0].values())
            ends.append(kit.origin[0] + (last + _MODULES.across) * kit.unit)
    _, north, height = footprint(root).max(axis=0)
    return max(ends) + _CLEARANCE * unit, north, height + _ABOVE_WATER * unit


def footprint(root: bpy.types.Object) -> Floats:
    """The (n, 3) world points round the ground that a root can build on."""
    matrix = np.array(root.matrix_world)
    return KIT_KINDS[kind_of(root)].ground(RootSettings.of(root)) @ matrix[:3, :2].T + matrix[:3, 3]


def write_wires(mesh: bpy.types.Mesh, wires: Floats) -> None:
    """Replace a mesh's content by (n, 2, 3) lines."""
    mesh.clear_geometry()
    ends = np.arange(2 * len(wires)).reshape(-1, 2)
    mesh.from_pydata(wires.reshape(-1, 3).tolist(), ends.tolist(), [])


def write_labels(mesh: bpy.types.Mesh, labels: Iterable[Label], unit: float) -> None:
    """Write all labels into one mesh, since every object in a scene slows each click a little."""
    triangles = _label_triangles(tuple(labels)) * unit
    corners = np.arange(3 * len(triangles))
    write_polygons(mesh, triangles.reshape(-1, 3), corners, np.full(len(triangles), 3))


@lru_cache(maxsize=4)  # Kits of one kind have the same labels.
def _label_triangles(labels: tuple[Label, ...]) -> Floats:
    text: Any = bpy.data.curves.new("Label", "FONT")
    obj = bpy.data.objects.new("Label", text)
    text.resolution_u, parts = 2, []
    for words, x, y, size, is_heading in labels:
        text.body, text.size = words, size
        text.align_x = "LEFT" if is_heading else "CENTER"
        points, triangles = read_triangles(obj.to_mesh())
        parts.append(points[triangles] + (x, y, 0))
    delete_temporary(obj, text)
    return np.concatenate(parts)
