"""What the writers of the formats share: reading a batch, and the stand-in for a streamed mesh."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...geometry.core.arrays import Floats, Ints, owners
from ...geometry.core.hashing import row_hashes
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps, between
from ..common.meshes import read_attribute, read_tessellation, read_vectors, write_attribute
from ..common.model_meshes import Materials, read_model, write_model
from .look.materials import PAINT, reads_paint, write_paint
from .scratch import ScratchData

T = TypeVar("T")

Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], np.float32)
LIGHTMAP = "Stonewright Lightmap"  # the second UV map
IS_OCCLUDED = "stonewright_is_occluded"  # on a mesh that has colors under every material
_OF_A_MODEL = 0.002  # the work of a prop's model, where a building's is 1


class Batch(NamedTuple):
    """A finished mesh as arrays, with a row for each corner."""

    model: Mesh
    materials: list[Any]  # for the model's slots
    normals: Floats
    colors: Floats  # (c, 4), linear
    is_occluded: bool
    lightmap: Floats | None  # (c, 2)

    @staticmethod
    def read(mesh: Any) -> "Batch":
        model, materials = read_model(mesh), list(mesh.materials) or [None]
        is_painted = IS_OCCLUDED in mesh or any(map(reads_paint, materials))
        colors = read_attribute(mesh, PAINT) if is_painted else np.ones((1, 4), np.float32)
        normals = read_vectors(mesh.corner_normals, "vector")
        colors = np.broadcast_to(colors, (len(normals), 4))
        lightmap = read_attribute(mesh, LIGHTMAP) if LIGHTMAP in mesh.attributes else None
        return Batch(model, materials, normals, colors, IS_OCCLUDED in mesh, lightmap)


def batches_in(mesh: Any, stream: Iterator[float]) -> Iterator[tuple[float, Batch | None]]:
    """Each step of a stream, with its batch. A step may leave the mesh empty."""
    return ((share, Batch.read(mesh) if mesh.polygons else None) for share in stream)


def triangles_by_material(mesh: Any, batch: Batch) -> Iterator[tuple[Any, Ints]]:
    """Each material in use, with the (n, 3) corners of its triangles."""
    triangles, slots = read_tessellation(mesh), batch.model.slots[owners(batch.model.sizes - 2)]
    for slot in np.flatnonzero(np.bincount(slots)).tolist():
        yield batch.materials[slot], triangles.compress(slots == slot, axis=0)


def distinct_rows(*columns: NDArray[Any]) -> tuple[Ints, Ints]:
    """The first of each set of equal rows, in their order, and each row's place among those."""
    hashes = row_hashes(*(column + np.float32(0) for column in columns))  # so that -0 is 0
    _, firsts, places = np.unique(hashes, return_index=True, return_inverse=True)
    is_first = np.zeros(len(hashes), bool)
    is_first[firsts] = True
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[firsts][places]


def each_stream(
    scratch: ScratchData, spooled: Callable[[Any, Iterator[float]], Steps[T]]
) -> Steps[dict[Any, T]]:
    """What a function makes of each streamed mesh and its stream."""
    models = {obj.data for obj in scratch.copies}
    work = [_OF_A_MODEL if mesh in models else 1 for mesh in scratch.streams]
    ends, results = np.cumsum([0, *work]) / (sum(work) or 1), {}
    for done, (mesh, stream) in enumerate(scratch.streams.items()):
        results[mesh] = yield from between(ends[done], ends[done + 1], spooled(mesh, stream))
    return results


def make_stand_in(mesh: Any, materials: Materials, *, has_uvs: bool = True) -> None:
    """Give a mesh one triangle for each material, in their order, for an exporter to write."""
    count, has_lightmap = len(materials), LIGHTMAP in mesh.attributes
    points = np.tile(np.eye(3), (count, 1)) + np.arange(count).repeat(3)[:, None]
    corners, sizes, slots = np.arange(3 * count), np.full(count, 3), np.arange(count)
    write_model(mesh, Mesh.painted(points, corners, sizes, points[:, :2], slots=slots), materials)
    if not has_uvs:
        mesh.uv_layers.remove(mesh.uv_layers[0])
    if has_lightmap:
        write_attribute(mesh, LIGHTMAP, "FLOAT2", "CORNER", points[:, :2])
    if IS_OCCLUDED in mesh or any(map(reads_paint, materials)):
        write_paint(mesh, np.ones((3 * count, 4)))
