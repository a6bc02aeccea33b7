"""`export`, which writes objects to a file."""

import os
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import is_listing
from ...geometry.core.errors import StonewrightError
from ...geometry.core.steps import Steps, between
from ..boss import Boss
from ..boss.whole_rig import hidden_meshes
from ..carve.transforms import current_matrix
from ..common import arguments
from ..common.evaluated import WITH_SURFACE
from ..common.progress import Progress, run_steps
from ..ruins.api import WATER_MARK, is_ruin
from ..store.boss import BossSettings
from ..store.migrations import require_readable
from ..store.root import RootSettings
from ..store.wrapper import Root, kind_of, require_registered
from ..terrain import is_terrain
from .copies import ObjectCopier
from .fbx import write_fbx
from .files import atomic_write
from .gltf import write_gltf
from .limits import require_room
from .obj import write_obj
from .options import ANIMATED, GLTF, PALETTE, VERTEX, ExportOptions, destination
from .printing import solids_of
from .scratch import ScratchData
from .stl import write_stl

MIN_PRINT, MAX_PRINT = 0.01, 100_000.0
_NOTHING = "There is nothing to export"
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
    center: bool = False,
    base: bool = False,
    size: float | None = None,
    progress: Progress | None = None,
) -> list[Path]:
    """Write .glb, .gltf, .fbx, .obj or .stl. Gives the files written, with `path` first.

    `objects` is a town, house, terrain, boss, object or collection, or a list of them.

    colors: "vertex", to which glTF adds bricks and tiles, or "palette". None is vertex for glTF.
    details: trim, props and trees. None leaves them out only of the STL of a town.
    instances: props, grass and trees as glTF's GPU instances.
    collision: a plain, unseen mesh under each thing.
    water: the pool or sea round a town.
    animation: what moves in the scene's frame range, in glTF and FBX.
    center: move everything, so that the first object's origin is the file's.
    base: a base plate in STL, even under a building that is one piece without it.
    size: the longest side of an STL, in millimeters. None makes a meter a millimeter.
    progress: called with the share of the work that is done.
    """
    require_registered()
    target, sources = destination(path), _sources(objects)
    suffix = target.suffix.lower()
    options = ExportOptions(
        format=suffix,
        colors=(VERTEX if suffix in GLTF else PALETTE) if colors is None else colors,
        details=None if details is None else bool(details),
        instances=bool(instances),
        collision=bool(collision),
        water=bool(water),
        animation=bool(animation) and suffix in ANIMATED,
        base=bool(base),
        size=None if size is None else arguments.in_range(size, "size", MIN_PRINT, MAX_PRINT),
    )
    if suffix == ".stl" or not water:
        sources = [obj for obj in sources if WATER_MARK not in obj] or sources
    return run_steps(_export_steps(sources, target, options, center=bool(center)), progress)


def _export_steps(
    sources: list[Any], target: Path, options: ExportOptions, *, center: bool
) -> Steps[list[Path]]:
    with atomic_write(target) as (draft, written), ScratchData(draft) as scratch:
        require_room(sources, options)
        shift = np.eye(4)
        if center:
            shift[:3, 3] = -current_matrix(sources[0])[:3, 3]
        if options.format == ".stl":
            solids = yield from between(0, 0.9, solids_of(sources, shift, scratch, options))
            _require_faces(solids, sources)
            yield from between(0.9, 1, write_stl(solids, draft, options.size))
        else:
            share = 0.6 if any(map(is_terrain, sources)) else 0.2  # Its colors are baked first.
            yield from between(0, share, ObjectCopier(scratch, options, shift).add_all(sources))
            _require_faces(scratch.collection.objects, sources)
            yield from between(share, 1, _WRITERS[options.format](scratch, draft, options))
    return written


def _require_faces(found: Any, sources: list[Any]) -> None:
    if not found:
        names = ", ".join(f'"{source.name}"' for source in sources[:3])
        raise StonewrightError(
            f"{_NOTHING}: no faces in {names}. Build something first, or choose other objects."
        )


def is_exportable(obj: Any) -> bool:
    return bool(kind_of(obj)) or obj.type in {*WITH_SURFACE, "CAMERA"} or obj.is_instancer


def baked_fight(obj: Any) -> bpy.types.Collection | None:
    """The collection that stands in for a boss; None for anything else."""
    bake = kind_of(obj) == Boss.KIND and BossSettings.of(obj).bake
    return bake if bake and not bake.hide_render else None


def _sources(things: Any) -> list[Any]:
    if bpy.context.mode != "OBJECT":
        raise StonewrightError("An object is being edited. Switch to Object Mode to export.")
    is_list = is_listing(things) or isinstance(things, bpy.types.bpy_prop_collection)
    found: list[Any] = []
    try:
        for thing in things if is_list else [things]:
            if isinstance(thing, bpy.types.Collection):
                joined = {each for obj in thing.all_objects for each in hidden_meshes(obj)}
                found += [obj for obj in thing.all_objects if obj not in joined]
            elif isinstance(thing, Root | bpy.types.Object):
                found.append(thing.object if isinstance(thing, Root) else thing)
            else:
                raise StonewrightError(
                    f"{thing!r:.60} cannot be exported. Pass towns, houses, terrains or objects."
                )
        shown = dict.fromkeys(each for obj in found for each in _shown_by(obj))
        sources = [obj for obj in shown if is_exportable(obj)]
    except ReferenceError:
        raise StonewrightError("One of the objects was deleted. Pass ones that exist.") from None
    if not sources:
        raise StonewrightError(f"{_NOTHING}. Pass a town, a house, a terrain, a mesh or a camera.")
    for root in filter(kind_of, sources):
        require_readable(RootSettings.of(root))
    return sources


def _shown_by(obj: Any) -> list[Any]:
    """What is exported for an object: a boss's baked fight or debris, and a ruin's water."""
    if fight := baked_fight(obj):
        return list(fight.all_objects)
    if kind_of(obj) == Boss.KIND:
        return [obj, *Boss(obj).debris]
    children = obj.children if is_ruin(obj) else ()
    return [obj, *(child for child in children if WATER_MARK in child)]
