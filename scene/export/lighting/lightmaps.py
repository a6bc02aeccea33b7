"""A second UV map for each mesh, on which an engine can bake its light."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ....geometry.core.arrays import Floats, starts_of
from ....geometry.core.errors import StonewrightError
from ....geometry.core.steps import Steps
from ....geometry.lighting.charts import Charts, charts_of
from ....geometry.lighting.packing import MAX_CHARTS, packed
from ...carve.mesh_data import read_mesh, write_mesh
from ...common.meshes import read_tessellation, write_attribute
from ...common.model_meshes import UV_MAP, read_model, set_materials
from ..options import ExportOptions
from ..scratch import ScratchData
from ..streams import LIGHTMAP
from .shown import ShownMesh, scale_of, shown_meshes

_TEXEL = 0.2  # meters


def add_lightmap_uvs(
    roots: dict[Any, Any], scratch: ScratchData, options: ExportOptions
) -> Steps[None]:
    """A mesh that has a second UV map of the user's keeps that one."""
    meshes = shown_meshes(roots, scratch, options.unit)
    for done, shown in enumerate(meshes):
        if stream := scratch.streams.get(shown.mesh):
            scratch.streams[shown.mesh] = _unwrapped(shown, stream, scratch)
        elif len(shown.mesh.uv_layers) < 2:
            yield done / len(meshes)
            _write(shown.mesh, next(_uvs(shown, [_charts(shown, 0, scratch)], scratch)))


def _unwrapped(shown: ShownMesh, stream: Iterator[float], scratch: ScratchData) -> Iterator[float]:
    """The same batches with their UVs. All are held until the last has been cut into charts."""
    mesh, batches, charts = shown.mesh, [], list[Charts]()
    for share in stream:
        batches.append((share, read_mesh(mesh), list(mesh.materials)))
        charts.append(_charts(shown, sum(len(each.sizes) for each in charts), scratch))
        mesh.clear_geometry()  # which a writer skips
        yield share / 2
    for (share, batch, materials), uvs in zip(batches, _uvs(shown, charts, scratch), strict=False):
        set_materials(mesh, materials)
        write_mesh(mesh, batch)
        _write(mesh, uvs)
        yield (1 + share) / 2


def _charts(shown: ShownMesh, earlier: int, scratch: ScratchData) -> Charts:
    charts = charts_of(read_model(shown.mesh), read_tessellation(shown.mesh))
    if earlier + len(charts.sizes) > MAX_CHARTS:
        raise StonewrightError(
            f'"{scratch.name_of(shown.mesh)}" has more than {MAX_CHARTS:,} flat patches, which one '
            "light map cannot hold. Export it in tiles, or turn Details off."
        )
    return charts


def _uvs(shown: ShownMesh, charts: list[Charts], scratch: ScratchData) -> Iterator[Floats]:
    """The UVs of each batch. The light map's size goes into the extras of the mesh's objects."""
    sizes = [each.sizes for each in charts]
    atlas = packed(np.concatenate(sizes), _TEXEL / scale_of(shown.places))
    for obj in shown.objects:
        scratch.extras.setdefault(obj, {})["lightmap_size"] = atlas.side
    yield from map(atlas.uvs, charts, starts_of(np.array([len(each) for each in sizes])))


def _write(mesh: Any, uvs: Floats) -> None:
    if not mesh.uv_layers:
        write_attribute(mesh, UV_MAP, "FLOAT2", "CORNER", np.zeros_like(uvs))
    write_attribute(mesh, LIGHTMAP, "FLOAT2", "CORNER", uvs)
