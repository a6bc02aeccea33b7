"""`export`, which writes objects to a file."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from ...geometry.core.errors import StonewrightError
from ...geometry.core.steps import Steps, between
from ..carve.transforms import current_matrix
from ..common.progress import Progress, run_steps
from ..ruins.api import WATER_MARK
from ..store.wrapper import require_registered
from ..terrain import is_terrain
from .choosing import (
    NOTHING,
    exporting_from,
    is_bare_empty,
    listed_things,
    scene_to_export,
    sources_of,
)
from .copies import ObjectCopier
from .engines import GODOT, engine_named
from .fbx import write_fbx
from .files import atomic_write
from .gltf import write_gltf
from .godot.sidecars import write_sidecars
from .level.markers import add_markers
from .lighting import add_lightmap_uvs, add_occlusion
from .limits import require_room
from .obj import write_obj
from .options import ANIMATED, GLTF, PALETTE, VERTEX, ExportOptions, checked_option, destination
from .printing import print_of
from .scratch import ScratchData
from .space import convert_space, meters_per_unit
from .stl import write_stl

_WRITERS = {".glb": write_gltf, ".gltf": write_gltf, ".fbx": write_fbx, ".obj": write_obj}


def export(
    objects: Any,
    path: str | os.PathLike[str],
    *,
    colors: str | None = None,
    details: bool | None = None,
    instances: bool = False,
    collision: bool = False,
    water: bool = False,
    animation: bool = True,
    boss_parts: bool = False,
    center: bool = False,
    base: bool = False,
    size: float | None = None,
    engine: str | None = None,
    tile_size: float | None = None,
    markers: bool = False,
    occlusion: bool = False,
    lightmap_uvs: bool = False,
    progress: Progress | None = None,
) -> list[Path]:
    """Write .glb, .gltf, .fbx, .obj or .stl. Gives the files written, with `path` first.

    `objects` is a town, house, terrain, boss, object, collection or scene, or a list of them.

    colors: "vertex", to which glTF adds bricks and tiles, or "palette". None suits the engine.
    details: trim, props and trees. None leaves them out only of the STL of a town.
    instances: each prop, tuft and tree once. Without an engine, as glTF's GPU instances.
    collision: a plain, unseen mesh under each thing.
    water: the pool or sea round a town.
    animation: each character's clips, and what moves in the scene's frame range, in glTF and FBX.
    boss_parts: a boss as one mesh for each part, with capped stumps.
    center: move everything, so that the first object's origin is the file's.
    base: a base plate in STL, even under what is one piece without it. A terrain needs none.
    size: the longest side of an STL, in millimeters. None makes a unit a millimeter.
    engine: "godot", "unity" or "unreal", whose format a path without an extension gets.
    tile_size: the side in meters of the tiles that towns, terrains and forests are cut into.
    markers: empty nodes at spawn points, doors, lamps and squares, and along the road.
    occlusion: ambient occlusion in the vertex colors, in glTF and FBX.
    lightmap_uvs: a second UV map for an engine's light maps, in glTF and FBX.
    progress: called with the share of the work that is done.
    """
    require_registered()
    preset = engine_named(engine)
    target = destination(path, preset)
    suffix = target.suffix.lower()
    usual_colors = VERTEX if suffix in GLTF and preset.shows_vertex_colors else PALETTE
    things = listed_things(objects)
    scene = scene_to_export(things)
    options = ExportOptions(
        format=suffix,
        colors=usual_colors if colors is None else checked_option("colors", colors),
        details=None if details is None else bool(details),
        instances=bool(instances),
        collision=bool(collision),
        water=bool(water),
        animation=bool(animation) and suffix in ANIMATED,
        boss_parts=bool(boss_parts),
        base=bool(base),
        size=checked_option("size", size),
        engine=preset,
        tile_size=checked_option("tile_size", tile_size),
        markers=bool(markers),
        occlusion=bool(occlusion),
        lightmap_uvs=bool(lightmap_uvs),
        unit=meters_per_unit(scene),
    )
    with exporting_from(scene):
        sources = sources_of(things)
        if suffix == ".stl":
            sources = [obj for obj in sources if not is_bare_empty(obj)]
        if suffix == ".stl" or not water:
            sources = [obj for obj in sources if WATER_MARK not in obj] or sources
        written = run_steps(_export_steps(sources, target, options, center=bool(center)), progress)
    options.warn_of_losses()
    return written


def _export_steps(
    sources: list[Any], target: Path, options: ExportOptions, *, center: bool
) -> Steps[list[Path]]:
    with atomic_write(target) as (draft, written), ScratchData(draft) as scratch:
        require_room(sources, options)
        shift = np.eye(4)
        if center:
            shift[:3, 3] = -current_matrix(sources[0])[:3, 3]
        if options.format == ".stl":
            solid = yield from between(0, 0.9, print_of(sources, shift, scratch, options))
            _require_faces(solid, sources)
            assert solid
            yield from between(0.9, 1, write_stl(solid, draft))
        else:
            share = 0.6 if any(map(is_terrain, sources)) else 0.2  # Its colors are baked first.
            copier = ObjectCopier(scratch, options, shift)
            yield from between(0, share, copier.add_all(sources))
            _require_faces([obj for obj in scratch.collection.objects if _shows(obj)], sources)
            if options.occlusion:
                steps = add_occlusion(copier.roots, scratch, options)
                yield from between(share, share := share + 0.1, steps)
            if options.lightmap_uvs:
                steps = add_lightmap_uvs(copier.roots, scratch, options)
                yield from between(share, share := share + 0.05, steps)
            if options.markers:
                yield from between(
                    share, share, add_markers(sources, copier.roots, shift, scratch, options)
                )
            convert_space(scratch, options)
            yield from between(share, 1, _WRITERS[options.format](scratch, draft, options))
        if options.engine is GODOT:
            write_sidecars(draft, target)
    return written


def _shows(copy: Any) -> bool:
    return copy.type not in ("EMPTY", "ARMATURE")


def _require_faces(found: Any, sources: list[Any]) -> None:
    if not found:
        names = ", ".join(f'"{source.name}"' for source in sources[:3])
        raise StonewrightError(
            f"{NOTHING}: no faces in {names}. Build something first, or choose other objects."
        )
