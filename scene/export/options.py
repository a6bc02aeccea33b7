"""The arguments of an export, and their checks."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ..common import arguments
from ..common.paths import output_path
from .engines import ANY_ENGINE, Engine, engine_named

FORMATS = ANY_ENGINE.formats
GLTF = (".glb", ".gltf")
ANIMATED = (*GLTF, ".fbx")
VERTEX, PALETTE = "vertex", "palette"

_RANGES = {"size": (0.01, 100_000.0), "tile_size": (4.0, 100_000.0)}
# The formats that have an option. All have those that are not listed.
_FORMATS_WITH = {
    "instances": GLTF,
    **dict.fromkeys(("engine", "colors", "animation"), ANIMATED),
    **dict.fromkeys(("markers", "occlusion", "lightmap_uvs"), ANIMATED),
    **dict.fromkeys(("collision", "tile_size", "boss_parts", "water"), (*ANIMATED, ".obj")),
    **dict.fromkeys(("size", "base"), (".stl",)),
}


@dataclass(frozen=True)
class ExportOptions:
    """The arguments of `export`, which documents them."""

    format: str
    colors: str
    details: bool | None
    instances: bool
    collision: bool
    water: bool
    animation: bool
    boss_parts: bool
    base: bool
    size: float | None
    engine: Engine
    tile_size: float | None
    markers: bool
    occlusion: bool
    lightmap_uvs: bool
    unit: float  # the meters in one of the scene's units

    @property
    def has_far_versions(self) -> bool:
        return self.tile_size is not None and self.format != ".obj"

    @property
    def has_gpu_instances(self) -> bool:
        """An engine's preset gives nodes that share a mesh instead, which all three read."""
        return self.instances and self.engine is ANY_ENGINE

    def warn_of_losses(self) -> None:
        """Warn of what the format lacks, and without a preset of what an engine drops."""
        if self.base and self.format != ".stl":
            message = "Only a print has a base plate, so this file has none."
            warnings.warn(message, StonewrightWarning, stacklevel=2)
        if self.engine is not ANY_ENGINE:
            return
        losses = {
            "Godot leaves out GPU instances, so trees and props would vanish": self.instances,
            "The materials of Unity and Unreal ignore vertex colors, so a town would be white": (
                self.format == ".fbx" and self.colors == VERTEX
            ),
            "Unity and Unreal take these collision meshes for ordinary ones": (
                self.collision and self.format not in GLTF
            ),
        }
        for loss in filter(losses.get, losses):
            message = f"{loss}. If the file is for a game engine, choose its preset."
            warnings.warn(message, StonewrightWarning, stacklevel=2)

    @property
    def is_level(self) -> bool:
        """Whether it gets the materials for a game. Other exports keep those of release 0.1."""
        return bool(self.engine.name or self.tile_size)

    def __post_init__(self) -> None:
        if self.colors == VERTEX and self.format == ".obj":
            raise StonewrightError(
                "OBJ cannot hold a vertex color for each face. Use the palette, or export glTF."
            )
        if self.has_gpu_instances and not has_option(self.format, "instances"):
            raise StonewrightError("Only glTF holds instances. Export .glb, or turn instances off.")
        if self.size is not None and not has_option(self.format, "size"):
            raise StonewrightError("Only a print has a size. Export .stl, or leave the size out.")
        for name in ("occlusion", "lightmap_uvs"):
            if getattr(self, name) and not has_option(self.format, name):
                raise StonewrightError(
                    f"Only glTF and FBX hold {name}. Export .glb, or turn it off."
                )
        if self.markers and not has_option(self.format, "markers"):
            raise StonewrightError("Only glTF and FBX hold markers. Export .glb, or turn them off.")
        for name in ("collision", "tile_size", "boss_parts"):
            if getattr(self, name) and not has_option(self.format, name):
                raise StonewrightError(f"STL holds one mesh. Export .glb, or turn {name} off.")


def has_option(suffix: str, name: str) -> bool:
    return suffix in _FORMATS_WITH.get(name, FORMATS)


def options_for(suffix: str, options: dict[str, Any]) -> dict[str, Any]:
    """The keywords of `export` that a format takes, out of some. A bad value is refused."""
    for name, value in options.items():
        checked_option(name, value)
    takes = {name: has_option(suffix, name) for name in options}
    if "engine" in options:
        takes["engine"] = suffix in engine_named(options["engine"]).formats
        takes["instances"] = takes["engine"] or has_option(suffix, "instances")
    if suffix == ".obj":
        takes["colors"] = options.get("colors") == PALETTE
    return {name: value for name, value in options.items() if takes[name]}


def checked_option(name: str, value: Any) -> Any:
    """The value of a keyword of `export`, unless it is wrong in every format."""
    if value is None:
        return None
    if name == "colors" and not (isinstance(value, str) and value in (VERTEX, PALETTE)):
        raise StonewrightError(f'Colors are "vertex" or "palette", not {value!r:.60}.')
    return arguments.in_range(value, name, *_RANGES[name]) if name in _RANGES else value


def destination(path: Any, engine: Engine) -> Path:
    """The absolute path of an export, whose extension names a format."""
    target = output_path(path, "town.glb")
    is_bare = not target.suffix[1:].isalpha()  # as "town" and "town.v2" are
    if engine.name and is_bare and not os.path.isdir(target):  # noqa: PTH112 (no raise)
        return target.with_name(target.name + engine.formats[0])
    if target.suffix.lower() in FORMATS and target.suffix.lower() not in engine.formats:
        raise StonewrightError(
            f"The preset for {engine.name.title()} writes {', '.join(engine.formats)}, not "
            f"{target.suffix}. End the name with {engine.formats[0]}, or choose no engine."
        )
    if target.suffix.lower() not in FORMATS:
        fault = f"the unknown extension {target.suffix}" if target.suffix else "no extension"
        endings = ", ".join(engine.formats)
        raise StonewrightError(f'"{target.name}" has {fault}. End it with {endings}.')
    return target
