"""Plain materials that every engine can show, in place of node trees that none can."""

from functools import cache
from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, owners, starts_of
from ...geometry.core.mesh import REST
from ...geometry.core.palette import linear, srgb
from ...geometry.core.patterns import BENT, STRAIGHT, Pattern
from ...shaders.masonry import LAMPLIGHT
from ...shaders.nodes import Tree
from ..common.compat import node_tree_of
from ..common.meshes import read_attribute, read_vectors, write_attribute
from ..common.model_meshes import UV_MAP, read_model, set_materials
from ..store.materials import MaterialKind, material_kind
from . import baking, patterns
from .options import GLTF, VERTEX, Options
from .palette_materials import PaletteMaterial, is_glossy, read_palette_material, texels
from .stage import Stage

PAINT = "Paint"  # the color attribute

_GLOSSY = len(Pattern)  # one more finish after the patterns
_GLOSSY_ROUGHNESS = 0.3
_SWATCH = 8  # pixels, so that neither filtering nor compression mixes two paints


class Wardrobe:
    """The materials of one export, each made once."""

    def __init__(self, stage: Stage, options: Options) -> None:
        self._stage = stage
        self._by_vertex = options.colors == VERTEX
        # Only glTF multiplies a texture by vertex colors.
        self._has_patterns = self._by_vertex and options.format in GLTF
        self._is_gltf = options.format in GLTF
        self._coat = cache(read_palette_material)
        self._made: dict[Any, Any] = {}

    def dress(self, mesh: Any) -> None:
        """Replace a mesh's materials, and give it the UVs and colors that the new ones read."""
        originals = list(mesh.materials) or [None]
        model = read_model(mesh)
        face_of = owners(model.sizes)
        slots, uvs = np.minimum(model.slots, len(originals) - 1), model.uvs
        colors, outfits = np.ones((len(uvs), 4), np.float32), np.zeros(len(slots), np.int64)
        materials: list[Any] = []

        def slot_of(material: Any) -> int:
            if material not in materials:
                materials.append(material)
            return materials.index(material)

        places = read_attribute(mesh, REST) if REST in mesh.attributes else None
        normals, has_coat = read_vectors(mesh.polygon_normals, "vector"), False
        for slot in np.unique(slots):
            faces, corners = np.flatnonzero(slots == slot), np.flatnonzero(slots[face_of] == slot)
            if (coat := self._coat(originals[slot])) is None:
                outfits[faces] = slot_of(self._plain(originals[slot], mesh))
                continue
            has_coat = True
            if coat.uv is not None:
                uvs[corners] = coat.uv
            columns = texels(uvs[starts_of(model.sizes)])[1]
            laid = (
                coat.patterns.by_column()[columns]
                * bool(coat.unit and self._has_patterns)
                * ~is_glossy(columns)
            )
            finishes = np.where(is_glossy(columns), _GLOSSY, laid)
            for finish in np.unique(finishes[faces]).tolist():
                outfits[faces[finishes[faces] == finish]] = slot_of(self._finish(coat, finish))
            if self._by_vertex:
                laid = laid[face_of[corners]]
                gain = np.where(laid, patterns.HEADROOM, 1)[:, None]
                colors[corners, :3] = np.minimum(
                    linear(coat.pixels)[texels(uvs[corners])] * gain, 1
                )
            if self._has_patterns and coat.unit:
                points = model.points / coat.unit if places is None else places
                at, facing = points[model.corners[corners]], normals[face_of[corners]]
                uvs[corners] = patterns.uvs(
                    coat.patterns, laid, at, facing, STRAIGHT if places is None else BENT
                )

        set_materials(mesh, materials if any(materials) else [])
        write_attribute(mesh, "material_index", "INT", "FACE", outfits)
        if has_coat:
            self._write(mesh, uvs, colors)

    def unseen(self) -> bpy.types.Material:
        """For collision meshes."""
        return self._material("Collision", (0.2, 0.8, 0.4), alpha=0.0)

    def _write(self, mesh: Any, uvs: Floats, colors: Floats) -> None:
        name = next((layer.name for layer in mesh.uv_layers if layer.active_render), UV_MAP)
        write_attribute(mesh, name, "FLOAT2", "CORNER", uvs)
        if self._by_vertex:
            write_attribute(mesh, PAINT, "BYTE_COLOR", "CORNER", colors)
            mesh.attributes.active_color_name = mesh.attributes.default_color_name = PAINT

    def _finish(self, coat: PaletteMaterial, finish: int) -> bpy.types.Material:
        is_glass = finish == _GLOSSY
        name = "Glossy" if is_glass else Pattern(finish).name.title()
        image = None
        if not self._by_vertex:
            name = "Palette Glossy" if is_glass else "Palette"
            image = self._image("palette", coat.pixels.repeat(_SWATCH, 0).repeat(_SWATCH, 1))
        elif finish and not is_glass:
            if (key := (finish, coat.patterns)) not in self._made:
                gray = srgb(patterns.draw(coat.patterns, Pattern(finish)))[..., None].repeat(
                    3, axis=2
                )
                self._made[key] = self._image(name, gray)
            image = self._made[key]
        return self._material(
            "Lit Glass" if is_glass and coat.glow else name,
            image=image,
            by_vertex=self._by_vertex,
            roughness=_GLOSSY_ROUGHNESS if is_glass else 1.0,
            glow=min(coat.glow, 1.0) * is_glass,
        )

    def _plain(self, original: Any, mesh: Any) -> Any:
        """What stands in for a material that reads no palette: most often, itself."""
        if original is None:
            return None
        if material_kind(original) == MaterialKind.GROUND:
            return self._material(original.name, image=baking.bake_ground(mesh, self._stage))
        if baking.is_procedural(original):
            color = original.diffuse_color[:3]
            return self._material(original.name, color, roughness=original.roughness)
        return original if self._is_gltf else self._unpacked(original)

    def _unpacked(self, original: Any) -> Any:
        """The OBJ and FBX exporters take along only images that are files."""

        def packed(material: Any) -> list[Any]:
            nodes = material.node_tree.nodes if material.node_tree else ()
            textures = [node for node in nodes if node.type == "TEX_IMAGE" and node.image]
            return [n for n in textures if n.image.packed_file or n.image.source == "GENERATED"]

        if packed(original) and original not in self._made:
            material = self._made[original] = self._stage.own(original.copy())
            self._stage.call(material, original.name)
            for node in packed(material):
                twin = self._stage.own(node.image.copy())
                twin.update()
                twin.pixels[0]  # loads it
                node.image = self._stage.saved(twin, node.image.name)
        return self._made.get(original, original)

    def _image(self, name: str, colors: Floats) -> bpy.types.Image:
        key = colors.astype(np.float32).tobytes()
        if key not in self._made:
            height, width, _ = colors.shape
            image: Any = self._stage.own(bpy.data.images.new(name, width, height))
            pixels = np.pad(colors, ((0, 0), (0, 0), (0, 1)), constant_values=1)
            image.pixels.foreach_set(pixels.astype(np.float32).ravel())
            self._made[key] = self._stage.saved(image, name)
        return self._made[key]

    def _material(
        self,
        name: str,
        color: tuple[float, ...] = (1.0, 1.0, 1.0),
        *,
        image: bpy.types.Image | None = None,
        by_vertex: bool = False,
        roughness: float = 1.0,
        glow: float = 0.0,
        alpha: float = 1.0,
    ) -> bpy.types.Material:
        if (key := (name, color, image, glow)) in self._made:
            return self._made[key]
        material: Any = self._stage.own(bpy.data.materials.new(name))
        self._stage.call(material, name)
        self._made[key] = material
        with Tree(node_tree_of(material)) as tree:
            base: Any = (*color, 1.0)
            if image:
                base = tree.add("ShaderNodeTexImage", image=image)["Color"]
            if by_vertex and self._is_gltf:
                paint = tree.add("ShaderNodeVertexColor", layer_name=PAINT)["Color"]
                inputs = {"Factor_Float": 1.0, "A_Color": base, "B_Color": paint}
                blend = {"data_type": "RGBA", "blend_type": "MULTIPLY"}
                base = (
                    tree.add("ShaderNodeMix", inputs, **blend)["Result_Color"] if image else paint
                )
            surface = tree.add(
                "ShaderNodeBsdfPrincipled",
                Base_Color=base,
                Roughness=roughness,
                Alpha=alpha,
                Emission_Color=LAMPLIGHT,
                Emission_Strength=glow,
            )
            tree.add("ShaderNodeOutputMaterial", Surface=surface.out)
        return material
