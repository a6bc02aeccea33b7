"""What an export was asked for."""

from dataclasses import dataclass

from ...geometry.core.errors import StonewrightError

FORMATS = (".glb", ".gltf", ".fbx", ".obj", ".stl")
GLTF = (".glb", ".gltf")
ANIMATED = (*GLTF, ".fbx")
VERTEX, PALETTE = "vertex", "palette"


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
    center: bool
    base: bool
    size: float | None

    def __post_init__(self) -> None:
        if self.colors not in (VERTEX, PALETTE):
            raise StonewrightError(f'Colors are "vertex" or "palette", not {self.colors!r:.60}.')
        if self.colors == VERTEX and self.format == ".obj":
            raise StonewrightError(
                "OBJ cannot hold a vertex color for each face. Use the palette, or export glTF."
            )
        if self.instances and self.format not in GLTF:
            raise StonewrightError("Only glTF holds instances. Export .glb, or turn instances off.")
        if self.size is not None and self.format != ".stl":
            raise StonewrightError("Only a print has a size. Export .stl, or leave the size out.")
        if self.collision and self.format == ".stl":
            raise StonewrightError("STL holds one mesh. Export .glb, or turn collision off.")
