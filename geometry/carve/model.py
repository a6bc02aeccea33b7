"""A polygon mesh with all its attributes, as arrays laid out the way Blender stores them."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Floats, Ints, ranges


class Role(Enum):
    """What an attribute means, where a cut has to know."""

    PLAIN = auto()
    UV = auto()
    NORMAL = auto()
    SHAPE = auto()  # a second set of positions, such as a shape key


class Attribute(NamedTuple):
    domain: str  # POINT, EDGE, FACE or CORNER
    data_type: str
    values: NDArray[Any]
    role: Role = Role.PLAIN


@dataclass
class Model:
    points: Floats  # (vertices, 3)
    edges: Ints  # (edges, 2)
    corner_verts: Ints
    corner_edges: Ints  # the edge from each corner to the next
    starts: Ints  # each face's first corner
    attributes: dict[str, Attribute] = field(default_factory=dict)

    def count(self, domain: str) -> int:
        items = {
            "POINT": self.points,
            "EDGE": self.edges,
            "FACE": self.starts,
            "CORNER": self.corner_verts,
        }
        return len(items[domain])

    def sizes(self, faces: Ints | None = None) -> Ints:
        """The number of corners of some faces (None: of all)."""
        if faces is None:
            return np.diff(self.starts, append=len(self.corner_verts))
        following = self.starts.take(faces + 1, mode="clip")
        ends = np.where(faces + 1 < len(self.starts), following, len(self.corner_verts))
        return ends - self.starts[faces]

    def corners_of(self, faces: Ints) -> Ints:
        return ranges(self.starts[faces], self.sizes(faces))

    def require(self, name: str, domain: str, data_type: str, dtype: type) -> None:
        """Add an attribute of zeros, unless it is there."""
        if name not in self.attributes:
            zeros: NDArray[Any] = np.zeros(self.count(domain), dtype)
            self.attributes[name] = Attribute(domain, data_type, zeros)


class Lineage(NamedTuple):
    """Where the vertices of a new model came from, for data that is no attribute.

    Vertex `vertices[i]` is a blend of the old model's `sources[i]` by `weights[i]`. Every vertex
    that is not listed has kept its index.
    """

    vertices: Ints
    sources: Ints  # (n, 3)
    weights: Floats  # (n, 3)
