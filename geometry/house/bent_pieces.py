"""Pieces that are bent, and not yet joined."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.mesh import CORNER_EDGES, EDGES, NORMALS, REST, Attribute, Mesh
from .compiled_kit import CompiledHouseKit, hues_for
from .layout import Placed

PIECE = "piece"  # a face attribute: the anchor of the piece that the face belongs to
CHUNK_ONLY = PIECE, EDGES, CORNER_EDGES  # attributes that meshes made from chunks leave out


class BentPieces(NamedTuple):
    """All that is slow to make of a mesh, in a third of its memory."""

    kit: CompiledHouseKit
    placed: Placed
    colors: Ints  # (pieces, COLOR_CELLS)
    points: Floats  # (n, 3), of the pieces end to end
    normals: Floats  # (c, 3), at their corners

    def mesh(self) -> Mesh:
        kit, placed = self.kit, self.placed
        model = kit.meshes.joined(placed.poses, hues_for(self.colors))
        anchors = kit.rules.anchors(placed).astype(np.int32)
        attributes = {
            REST: Attribute("POINT", "FLOAT_VECTOR", kit.in_place(model.points, placed)),
            NORMALS: Attribute("CORNER", "FLOAT_VECTOR", self.normals),
            PIECE: Attribute("FACE", "INT", anchors.repeat(kit.meshes.face_counts[placed.poses])),
        }
        return model.at(self.points).with_attributes(attributes)
