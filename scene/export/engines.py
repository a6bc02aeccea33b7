"""What each game engine expects of a file."""

from dataclasses import dataclass
from typing import Any

from ...geometry.core.errors import StonewrightError


@dataclass(frozen=True)
class Engine:
    name: str  # as `export` takes it, and empty without a preset
    formats: tuple[str, ...]  # that it imports, the best first
    forward: tuple[int, int] = (0, 1)  # Blender's x and y of the way that its nodes face
    shows_vertex_colors: bool = True  # with the materials that it makes on import


ANY_ENGINE = Engine("", (".glb", ".gltf", ".fbx", ".obj", ".stl"))
GODOT = Engine("godot", (".glb", ".gltf"))
UNITY = Engine("unity", (".fbx", ".glb", ".gltf"), forward=(0, -1), shows_vertex_colors=False)
UNREAL = Engine("unreal", (".fbx", ".glb", ".gltf"), forward=(1, 0), shows_vertex_colors=False)
ENGINES = (GODOT, UNITY, UNREAL)


def engine_named(name: Any) -> Engine:
    if name is None:
        return ANY_ENGINE
    for engine in ENGINES:
        if isinstance(name, str) and name.lower() == engine.name:
            return engine
    raise StonewrightError(f'The engine is "godot", "unity" or "unreal", not {name!r:.60}.')
