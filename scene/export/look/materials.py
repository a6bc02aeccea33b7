"""Plain materials that every engine can show, in place of node trees that none can."""

from functools import cache, lru_cache
from typing import Any

import bpy
import numpy as np

from ....geometry.core.arrays import Floats, Ints, owners, starts_of
from ....geometry.core.mesh import REST
from ....geometry.core.palette import FOAM, FRAME, SHADES, WATER, WOOD, linear, srgb
from ....geometry.core.patterns import BENT, HEADROOM, STRAIGHT, Pattern, Patterns
from ....geometry.core.seamless import box_projection
from ....geometry.core.steps import Steps
from ....geometry.terrain.rivers.foam import FALLING_WATER, WHITE_WATER
from ....shaders.golem import GRAIN, GRAIN_SCALE
from ....shaders.masonry import LAMPLIGHT, NIGHT_GLOW
from ....shaders.nodes import Tree
from ...common.compat import node_tree_of, nodes_of
from ...common.meshes import read_attribute, read_vectors, write_attribute
from ...common.model_meshes import UV_MAP, read_model, rendered_uv_map, set_materials, write_model
from ...look.api import daylight_of
from ...store.materials import MaterialKind, material_kind
from ..options import GLTF, VERTEX, ExportOptions
from ..scratch import ScratchData
from . import baking, culling, ground, textures
from .palette_materials import PaletteMaterial, is_glossy, read_palette_material, texels

PAINT = "Paint"  # the color attribute

_GLOSSY, _BIRCH = len(Pattern), len(Pattern) + 1  # more finishes after the patterns
_GLOSSY_ROUGHNESS, _WATER_ROUGHNESS = 0.3, 0.08
# For each material of a fall, the paint of its faces and its share of foam.
_FALLS = {"Falling Water": (FALLING_WATER, 0.22), "White Water": (WHITE_WATER, 1.0)}
_RIPPLE_STRENGTH = 0.5
_SWATCH = 8  # pixels, so that neither filtering nor compression mixes two paints
# How an image is stretched into furrows on a trunk, and into dashes on a birch.
_BARKS = {WOOD // SHADES: (3.0, 0.25), FRAME // SHADES: (0.7, 2.0)}
_STONES = (MaterialKind.MARBLE, MaterialKind.GOLEM)

# Properties of the materials that are made here. The second is "matte" or "water" in a level.
_READS, FINISH = "stonewright_reads", "stonewright_finish"


def reads_uvs(material: Any) -> bool:
    return material is not None and UV_MAP in material.get(_READS, UV_MAP)


def reads_paint(material: Any) -> bool:
    return material is not None and PAINT in material.get(_READS, "")


class ExportMaterials:
    """The materials of one export, each made once."""

    def __init__(self, scratch: ScratchData, options: ExportOptions) -> None:
        self._scratch = scratch
        self._by_vertex, self._is_gltf = options.colors == VERTEX, options.format in GLTF
        # Only glTF multiplies a texture by vertex colors.
        self._has_patterns = self._by_vertex and self._is_gltf
        self._is_level = options.is_level
        scene: Any = bpy.context.scene
        self._night_glow = daylight_of(scene).night * NIGHT_GLOW * options.is_level
        self._stand_in = cache(self._substitute)
        self._read, self._pattern_image = cache(read_palette_material), cache(self._draw_pattern)
        self._made: dict[Any, Any] = {}

    def bake(self, mesh: Any, *, has_overhangs: bool = False) -> Steps[None]:
        """Replace a terrain's material by images. It comes before `replace`.

        Outside a level that is one image from above, which would not fit overhangs.
        """
        if (self._is_level or has_overhangs) and (layers := ground.layers_of(mesh)):
            painted = yield from ground.paint_layers(
                mesh, layers, self._layer, by_vertex=self._has_patterns
            )
            write_model(mesh, painted.model, painted.materials)
            if any(map(reads_paint, painted.materials)):
                write_paint(mesh, painted.colors)
            return
        for slot, original in enumerate(mesh.materials):
            if original and material_kind(original) == MaterialKind.GROUND:
                image = yield from baking.bake_ground(mesh, original, self._scratch)
                mesh.materials[slot] = self._material(original.name, image=image)

    def replace(self, mesh: Any, *, has_sheets: bool = False, is_far: bool = False) -> None:
        """Replace a mesh's materials, and give it the UVs and colors that the new ones read.

        In a level, ours show only the fronts of faces, unless the mesh has an artist's sheets.
        """
        originals, is_culled = list(mesh.materials) or [None], self._is_level and not has_sheets
        if is_culled and any(map(self._read, originals)):
            culling.add_backs(mesh, culling.built_in_sheets(mesh))
        model = read_model(mesh)
        face_of, uvs = owners(model.sizes), model.uvs  # for each corner
        old_slots = np.minimum(model.slots, len(originals) - 1)  # for each face
        new_slots, colors = np.zeros(len(old_slots), np.int64), np.ones((len(uvs), 4), np.float32)
        slot_of: dict[Any, int] = {}

        def assign(faces: Ints, material: Any) -> None:
            new_slots[faces] = slot_of.setdefault(material, len(slot_of))

        def boxed(corners: Ints, points: Floats = model.points) -> Floats:
            return box_projection(points[model.corners[corners]], normals[face_of[corners]])

        rest = read_attribute(mesh, REST) if REST in mesh.attributes else None
        normals, has_palette, has_uvs = read_vectors(mesh.polygon_normals, "vector"), False, False
        for slot in np.unique(old_slots):
            is_in_slot = old_slots == slot
            faces, corners = np.flatnonzero(is_in_slot), np.flatnonzero(is_in_slot[face_of])
            if (source := self._read(originals[slot])) is None:
                assign(faces, self._stand_in(originals[slot]))
                if self._is_marble(originals[slot]):
                    uvs[corners], has_uvs = boxed(corners, _in_marble(mesh)), True
                continue
            if self._is_level and source.kind == MaterialKind.WATER:
                assign(faces, self._water(source))
                shades, columns = texels(uvs[model.starts[faces]])
                for name, (paint, foam) in _FALLS.items():
                    if len(falls := faces[columns * SHADES + shades == paint]):
                        assign(falls, self._material(name, _frothed(source, foam)))
                uvs[corners], has_uvs = boxed(corners) / textures.RIPPLE_SIZE, True
                continue
            has_palette, has_patterns = True, self._has_patterns and bool(source.unit)
            if source.uv is not None:
                uvs[corners] = source.uv
            columns = texels(uvs[starts_of(model.sizes)])[1]  # for each face
            shown = source.patterns.by_column()[columns] * has_patterns * ~is_glossy(columns)
            finishes = np.where(is_glossy(columns), _GLOSSY, shown)[faces]
            if self._has_leaves(source) and not is_far:  # Far trees are one draw call.
                finishes[columns[faces] == FRAME // SHADES] = _BIRCH
            for finish in np.unique(finishes).tolist():
                assign(faces[finishes == finish], self._finish(source, finish, is_culled))
            shown = shown[face_of[corners]]
            if self._by_vertex:
                plain = textures.LEAVES_HEADROOM if self._has_leaves(source) else 1
                gain = np.where(shown, HEADROOM, plain)[:, None]
                paints = linear(source.pixels)[texels(uvs[corners])]
                colors[corners, :3] = np.minimum(paints * gain, 1)
            if self._has_leaves(source):
                uvs[corners] = boxed(corners) / textures.LEAVES_SIZE
                for column, stretch in _BARKS.items():
                    uvs[corners[columns[face_of[corners]] == column]] *= stretch
            elif has_patterns:
                corners, shown = corners[shown > 0], shown[shown > 0]
                points = model.points / source.unit if rest is None else rest
                bearings = STRAIGHT if rest is None else BENT
                places, facing = points[model.corners[corners]], normals[face_of[corners]]
                uvs[corners] = source.patterns.uvs(shown, places, facing, bearings)

        set_materials(mesh, list(slot_of) if any(slot_of) else [])
        write_attribute(mesh, "material_index", "INT", "FACE", new_slots)
        if has_palette or has_uvs:
            write_attribute(mesh, rendered_uv_map(mesh) or UV_MAP, "FLOAT2", "CORNER", uvs)
        if has_palette and self._by_vertex:
            write_paint(mesh, colors)

    def collision(self) -> bpy.types.Material:
        return self._material("Collision", (0.2, 0.8, 0.4), alpha=0.0)

    def _has_leaves(self, source: PaletteMaterial) -> bool:
        return self._is_level and self._has_patterns and source.kind == MaterialKind.FOLIAGE

    def _is_marble(self, original: Any) -> bool:
        kind = self._is_level and original and material_kind(original)
        return kind in _STONES and baking.is_procedural(original)

    def _layer(self, name: str, picture: Any, by_vertex: bool) -> bpy.types.Material:
        image = (
            picture if isinstance(picture, bpy.types.Image) else self._image(name, picture, "JPEG")
        )
        return self._material(name, image=image, by_vertex=by_vertex, is_culled=True)

    def _water(self, source: PaletteMaterial) -> bpy.types.Material:
        color = _color_of(source, WATER)
        ripples: Any = self._image("Ripples", textures.ripples())
        ripples.colorspace_settings.is_data = True
        return self._material("Water", color, roughness=_WATER_ROUGHNESS, ripples=ripples)

    def _finish(self, source: PaletteMaterial, finish: int, is_culled: bool) -> bpy.types.Material:
        is_glass = finish == _GLOSSY
        name = {_GLOSSY: "Glossy", _BIRCH: "Birch"}.get(finish) or Pattern(finish).name.title()
        image = None
        if not self._by_vertex:
            name = "Palette Glossy" if is_glass else "Palette"
            image = self._image("palette", source.pixels.repeat(_SWATCH, 0).repeat(_SWATCH, 1))
        elif finish == _BIRCH:
            image = self._image(name, textures.birch_bark())
        elif self._has_leaves(source):
            name, image = "Foliage", self._image("Leaves", textures.leaves())
        elif finish and not is_glass:
            image = self._pattern_image(source.patterns, Pattern(finish))
        glow = source.glow + self._night_glow * (source.kind == MaterialKind.GLASS)
        return self._material(
            "Lit Glass" if is_glass and glow else name,
            image=image,
            by_vertex=self._by_vertex,
            roughness=_GLOSSY_ROUGHNESS if is_glass else 1.0,
            glow=min(glow, 1.0) * is_glass,
            is_culled=is_culled,
        )

    def _draw_pattern(self, patterns: Patterns, pattern: Pattern) -> bpy.types.Image:
        gray = _pattern_grays(patterns, pattern)
        return self._image(pattern.name.title(), gray[..., None].repeat(3, axis=2))

    def _substitute(self, original: Any) -> Any:
        """What stands in for a material that reads no palette: most often, itself."""
        if original is None:
            return None
        name, roughness = original.name, original.roughness
        if self._is_marble(original):
            image = self._image("Marble", textures.veined_marble(), "JPEG")
            return self._material(name, image=image, roughness=roughness, is_culled=True)
        if baking.is_procedural(original):
            color, is_culled = original.diffuse_color[:3], original.use_backface_culling
            return self._material(name, color, roughness=roughness, is_culled=is_culled)
        if self._is_level and material_kind(original) in _STONES:
            original = self._scratch.own(original.copy())
            self._scratch.request_name(original, name)
            original.use_backface_culling = True
        return original if self._is_gltf else self._unpacked(original)

    def _unpacked(self, original: Any) -> Any:
        """A material whose images are files, since OBJ and FBX take along no others."""

        def packed(material: Any) -> list[Any]:
            textures = [node for node in nodes_of(material, "TEX_IMAGE") if node.image]
            return [n for n in textures if n.image.packed_file or n.image.source == "GENERATED"]

        if packed(original) and original not in self._made:
            material = self._made[original] = self._scratch.own(original.copy())
            self._scratch.request_name(material, original.name)
            for node in packed(material):
                copy = self._scratch.own(node.image.copy())
                copy.update()
                copy.pixels[0]  # loads it
                node.image = self._scratch.save_image(copy, node.image.name)
        return self._made.get(original, original)

    def _image(self, name: str, colors: Floats, file_format: str = "PNG") -> bpy.types.Image:
        key = np.asarray(colors, np.float32).tobytes()
        if key not in self._made:
            height, width, _ = colors.shape
            image: Any = self._scratch.own(bpy.data.images.new(name, width, height))
            pixels = np.ones((height, width, 4), np.float32)
            pixels[..., :3] = colors
            image.pixels.foreach_set(pixels.ravel())
            self._made[key] = self._scratch.save_image(image, name, file_format)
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
        is_culled: bool = False,
        ripples: bpy.types.Image | None = None,
    ) -> bpy.types.Material:
        if (key := (name, color, image, glow, is_culled)) in self._made:
            return self._made[key]
        material: Any = self._scratch.own(bpy.data.materials.new(name))
        self._scratch.request_name(material, name)
        self._made[key] = material
        material[_READS] = f"{UV_MAP * bool(image or ripples)} {PAINT * by_vertex}"
        material.use_backface_culling = is_culled
        inputs: dict[str, Any] = {"Emission_Color": LAMPLIGHT, "Emission_Strength": glow}
        if self._is_level and roughness == alpha == 1:
            material[FINISH], inputs["Specular_IOR_Level"] = "matte", 0.0
        with Tree(node_tree_of(material)) as tree:
            base: Any = (*color, 1.0)
            if image:
                base = tree.add("ShaderNodeTexImage", image=image)["Color"]
            if by_vertex and self._is_gltf:
                paint = tree.add("ShaderNodeVertexColor", layer_name=PAINT)["Color"]
                base = tree.mix(1.0, base, paint, blend_type="MULTIPLY") if image else paint
            if ripples:
                slopes = tree.add("ShaderNodeTexImage", image=ripples)["Color"]
                bumps = tree.add("ShaderNodeNormalMap", Color=slopes, Strength=_RIPPLE_STRENGTH)
                material[FINISH], inputs["Normal"] = "water", bumps.out
            tree.output(tree.bsdf(Base_Color=base, Roughness=roughness, Alpha=alpha, **inputs))
        return material


def write_paint(mesh: Any, colors: Floats) -> None:
    write_attribute(mesh, PAINT, "FLOAT_COLOR", "CORNER", colors)
    mesh.attributes.active_color_name = mesh.attributes.default_color_name = PAINT


def _in_marble(mesh: Any) -> Floats:
    """Where a mesh's points lie among the marble's veins, in widths of their image."""
    name, scale = (GRAIN, GRAIN_SCALE) if GRAIN in mesh.attributes else ("position", 1)
    return read_attribute(mesh, name) * (scale / textures.MARBLE_SIZE)


@lru_cache(maxsize=len(Pattern))
def _pattern_grays(patterns: Patterns, pattern: Pattern) -> Floats:
    return srgb(patterns.image(pattern)).astype(np.float32)


def _frothed(source: PaletteMaterial, foam: float) -> tuple[float, ...]:
    """The color of water with a share of foam in it."""
    water, white = (np.array(_color_of(source, paint)) for paint in (FALLING_WATER, FOAM))
    return tuple((water + (white - water) * foam).tolist())


def _color_of(source: PaletteMaterial, paint: int) -> tuple[float, ...]:
    return tuple(linear(source.pixels[paint % SHADES, paint // SHADES]).tolist())
