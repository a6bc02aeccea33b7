"""What a cut has to know about a mesh's attributes, and how it blends them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Floats, Ints, normalized
from ..core.mesh import Attribute
from ..core.triangles import gather

# These are carried as attributes, under names that none of Blender's can have.
SHAPE_KEY = "\0shape key "  # before the name of a second set of positions
UNPACKED_NORMALS = "\0normals"  # the vectors that packed custom normals stand for


class VertexBlends(NamedTuple):
    """Where the vertices of a new mesh came from, for data that is no attribute.

    Vertex `vertices[i]` is a blend of the old mesh's `sources[i]` by `weights[i]`. Every vertex
    that is not listed has kept its index.
    """

    vertices: Ints  # (n,)
    sources: Ints  # (n, 3)
    weights: Floats  # (n, 3)


def interpolated(attribute: Attribute, sources: Ints, weights: Floats) -> NDArray[Any]:
    """A blend of (n, 3) sources. Values other than real numbers come from the nearest one."""
    values = attribute.values
    if values.dtype.kind != "f":
        return values[sources[np.arange(len(sources)), weights.argmax(axis=1)]]
    mixed = np.einsum("nk,nk...->n...", weights, gather(values, sources))
    return normalized(mixed) if attribute.data_type == "QUATERNION" else mixed
