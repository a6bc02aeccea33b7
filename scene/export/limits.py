"""What is too large for a format, refused before any work."""

from typing import Any

import numpy as np

from ...geometry.core.errors import StonewrightError
from ...geometry.core.tiles import FAR_SHARE, rows_by_tile
from ..building.api import building_of, is_building, whole_building
from ..building.whole import require_at_most
from ..common.chunks import Chunks
from ..common.meshes import triangle_count
from ..terrain import is_terrain
from ..terrain.display import GROUND
from ..town.api import Town
from .instanced import with_members
from .options import ExportOptions
from .scratch import ScratchData
from .sources import tile_size_in

# In triangles. A triangle takes up to 70 bytes of a .glb, which ends at 4 GB.
MAX_GLB, MAX_FBX, MAX_OBJ, MAX_PRINT = 60_000_000, 100_000_000, 100_000_000, 8_000_000
MAX_FUSED = 5_000_000  # in a print of several things, which all go through one Boolean
MAX_OWN_MESH = 8_400_000  # Blender's exporters take it whole. It is a terrain of 2,048 a side.
MAX_UNTILED = 3_000_000  # of ground that is cut along its layers, at 1.2 kB of memory each
MAX_TILES = 4096  # of one town or terrain
_LEFT_BY_INSTANCES = 0.55  # of a building's triangles


def require_room(sources: list[Any], options: ExportOptions) -> None:
    sources = with_members(sources)
    buildings = [whole_building(building_of(obj)) for obj in sources if is_building(obj)]
    for obj in (obj for obj in sources if obj.type == "MESH"):
        advice = "Export the town or house that it was made from, or separate it into parts"
        require_at_most(triangle_count(obj.data), MAX_OWN_MESH, f'"{obj.name}"', "a mesh", advice)
    for obj in filter(is_terrain, sources):
        if ground := Chunks(obj).part(GROUND):
            name, advice = f'"{obj.name}"', "Lower its Resolution to 2,048"
            require_at_most(triangle_count(ground.data), MAX_OWN_MESH, name, "an export", advice)
            if options.is_level and not options.tile_size:
                target, advice = "an engine's ground in one piece", "Turn Tiles on"
                require_at_most(triangle_count(ground.data), MAX_UNTILED, name, target, advice)
    for obj in sources:
        if (size := tile_size_in(obj, options)) and (count := _tile_count(obj, size)) > MAX_TILES:
            raise StonewrightError(
                f'"{obj.name}" would have {count:,} tiles, past the limit of {MAX_TILES:,}. '
                "Choose a larger tile size."
            )
    if options.format == ".stl":
        for whole in buildings:
            whole.require_at_most(MAX_PRINT, "a print", "Print a part of it", details=False)
    elif limit := {".glb": MAX_GLB, ".fbx": MAX_FBX, ".obj": MAX_OBJ}.get(options.format):
        triangles = sum(
            whole.triangles(details=options.details is not False) for whole in buildings
        )
        if options.tile_size:
            triangles *= 1 + FAR_SHARE * options.has_far_versions
        elif options.instances:
            triangles *= _LEFT_BY_INSTANCES
        if options.collision:
            triangles += sum(whole.triangles(details=False) for whole in buildings)
        advice = "Export .gltf, which has no limit, or turn Details off"
        require_at_most(triangles, limit, "This export", options.format, advice)


def require_room_in_obj(scratch: ScratchData) -> None:
    """OBJ has every copy in full."""
    triangles = sum(
        triangle_count(obj.data) * len(each.places) for obj, each in scratch.copies.items()
    )
    advice = "Export glTF or FBX, which hold each tree once, or turn Details off"
    require_at_most(triangles, MAX_OBJ, "This export", ".obj", advice)


def _tile_count(obj: Any, size: float) -> int:
    if not is_terrain(obj):
        town = Town(obj)
        return len(rows_by_tile(town.grid.vertices[[vertex for vertex, _ in town.cells]], size))
    ground = Chunks(obj).part(GROUND)
    return int(np.ceil(np.ptp(ground.bound_box, axis=0)[:2] / size).prod()) if ground else 0
