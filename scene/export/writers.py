"""The calls of Blender's exporters."""

from pathlib import Path
from typing import Any

import bpy

from ...geometry.core.errors import StonewrightError
from .options import GLTF, ExportOptions

_STL_HEADER, _STL_TRIANGLE = 84, 50  # bytes


def write(collection: Any, path: Path, options: ExportOptions) -> None:
    common = {"filepath": str(path), "collection": collection.name}
    is_animated = any(obj.animation_data for obj in collection.objects)
    try:
        if options.format in GLTF:
            result = _gltf(common, options, is_animated)
        elif options.format == ".fbx":
            result = _fbx(common, is_animated)
        elif options.format == ".obj":
            result = bpy.ops.wm.obj_export(
                **common, path_mode="COPY", export_triangulated_mesh=True
            )
        else:
            result = bpy.ops.wm.stl_export(**common)
    except AttributeError:
        raise StonewrightError(
            f"Blender's {options.format} exporter is off. Enable it in Preferences > Add-ons."
        ) from None
    except RuntimeError as fault:
        cause = [line for line in str(fault).splitlines() if line and "Location:" not in line][-1]
        raise StonewrightError(f'Blender could not write "{path.name}": {cause}') from fault
    if result != {"FINISHED"} or not path.is_file() or not _is_whole(path, collection):
        raise StonewrightError(
            f'Blender could not write all of "{path.name}". Check that the disk has room.'
        )


def _gltf(common: dict[str, Any], options: ExportOptions, is_animated: bool) -> Any:
    return bpy.ops.export_scene.gltf(
        **common,
        export_format="GLB" if options.format == ".glb" else "GLTF_SEPARATE",
        use_active_scene=True,
        export_cameras=True,
        export_all_vertex_colors=False,
        export_gpu_instances=options.instances,
        export_current_frame=True,
        export_animations=is_animated,
        export_animation_mode="ACTIVE_ACTIONS",
        export_force_sampling=False,
    )


def _fbx(common: dict[str, Any], is_animated: bool) -> Any:
    return bpy.ops.export_scene.fbx(
        **common,
        apply_scale_options="FBX_SCALE_ALL",
        path_mode="COPY",
        embed_textures=True,
        bake_anim=is_animated,
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
        bake_anim_simplify_factor=0.0,
    )


def _is_whole(path: Path, collection: Any) -> bool:
    """Whether a file has every triangle. The STL and OBJ exporters do not notice a full disk."""
    if path.suffix not in (".stl", ".obj"):
        return True
    triangles = sum(len(obj.data.loop_triangles) for obj in collection.objects if obj.data)
    if path.suffix == ".stl":
        return path.stat().st_size == _STL_HEADER + _STL_TRIANGLE * triangles
    with path.open("rb") as lines:
        faces = sum(line.startswith(b"f ") and line.endswith(b"\n") for line in lines)
    return faces == triangles and all(file.stat().st_size for file in path.parent.glob("*.mtl"))
