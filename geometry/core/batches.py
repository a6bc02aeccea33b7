"""A mesh that is too large to work on at once, as a series of small ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .arrays import Ints
from .mesh import CORNER_EDGES, EDGES, Mesh
from .steps import Steps

Batches: TypeAlias = Iterator[tuple[float, Mesh]]  # each with the share that is done after it

BATCH_CORNERS = 150_000
_SAMPLE = 24


def joined(batches: Batches) -> Steps[Mesh]:
    """One mesh of at least one batch, in little more memory than it takes itself."""
    buffers: defaultdict[str, bytearray] = defaultdict(bytearray)
    points = edges = 0
    for share, mesh in batches:
        columns = {"points": mesh.points, "corners": mesh.corners + points, "sizes": mesh.sizes}
        columns |= {name: mesh[name] for name in mesh.attributes}
        if EDGES in columns:
            columns |= {EDGES: mesh.edges + points, CORNER_EDGES: mesh.corner_edges + edges}
            edges += len(mesh.edges)
        columns = {name: _in_32_bits(values) for name, values in columns.items()}
        for name, values in columns.items():
            buffers[name] += values.tobytes()
        points += len(mesh.points)
        yield share
    arrays = {
        name: np.frombuffer(buffers[name], last.dtype).reshape(-1, *last.shape[1:])
        for name, last in columns.items()
    }
    whole = Mesh(arrays.pop("points"), arrays.pop("corners"), arrays.pop("sizes"), mesh.attributes)
    return whole.with_values(**arrays)


def split(mesh: Mesh) -> Batches:
    """A mesh's faces in batches, each with the points that it uses."""
    firsts = np.searchsorted(mesh.starts, range(0, len(mesh.corners), BATCH_CORNERS))
    for first, end in pairwise(np.union1d(firsts, len(mesh.sizes)).tolist()):
        yield end / len(mesh.sizes), part_of(mesh, np.arange(first, end))


def part_of(mesh: Mesh, faces: Ints) -> Mesh:
    """Some of a mesh's faces, with the points that they use."""
    corners = mesh.corners_of(faces)
    points, renumbered = np.unique(mesh.corners[corners], return_inverse=True)
    attributes = mesh.attributes_at(POINT=points, CORNER=corners, FACE=faces)
    return Mesh(mesh.points[points], renumbered, mesh.sizes[faces], attributes)


def sample_of(places: Ints) -> tuple[Ints, float]:
    """A few of some plots or chunks, in order, and how many of them each stands for."""
    chosen = np.random.default_rng(0).permutation(places)[:_SAMPLE]
    return np.sort(chosen), len(places) / max(len(chosen), 1)


def triangles_in(meshes: Sequence[Mesh]) -> int:
    return sum(len(mesh.corners) - 2 * len(mesh.sizes) for mesh in meshes)


def _in_32_bits(values: NDArray[Any]) -> NDArray[Any]:
    return values.astype({"f": np.float32, "b": bool}.get(values.dtype.kind, np.int32), copy=False)
