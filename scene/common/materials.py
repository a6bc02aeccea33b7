"""Making Stonewright's materials: those that read a root's palette, and those a file shares."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import bpy
import numpy as np

from ...geometry.core import palette
from ...geometry.core.errors import StonewrightWarning
from ...geometry.core.patterns import Patterns
from ...shaders import golem, masonry, river, water
from ...shaders.marble import WHITE, build_marble
from ..store.materials import (
    TAGS,
    MaterialKind,
    MaterialMark,
    StoredPalette,
    can_mark,
    find_material,
    material_kind,
)
from ..store.migrations import FORMAT_VERSION, require_readable
from .compat import node_tree_of, nodes_of, set_light_sampling

BuildNodes = Callable[[bpy.types.NodeTree], None]

# Fields of `StoredPalette`.
IMAGE, MASONRY, GLASS, WATER, RIVER = "palette", "masonry", "glass", "water", "river"
_VIEWPORT_COLORS = {MASONRY: "wall_9", GLASS: "glass", WATER: "water", RIVER: "water"}


class PaletteMaterials:
    """The image and materials, by role, of the collection that shows a root or holds a kit."""

    def __init__(self, collection: bpy.types.Collection) -> None:
        self._collection = collection

    def __getitem__(self, role: str) -> Any:
        return getattr(self._stored, role) if StoredPalette.is_on(self._collection) else None

    @property
    def is_whole(self) -> bool:
        if not StoredPalette.is_on(self._collection):
            return False
        stored = self._stored
        return all((stored.palette, stored.masonry, stored.glass, stored.water or stored.is_bent))

    def is_shared(self, root: bpy.types.Object) -> bool:
        """Whether painting would also recolor another root, or something in another scene."""
        ours = self._blocks()
        others = (PaletteMaterials(c) for c in bpy.data.collections if c != self._collection)
        if any(each.library for each in ours) or any(ours & each._blocks() for each in others):
            return True
        afar = {s.material for obj in objects_in_other_scenes(root) for s in obj.material_slots}
        images = {node.image for each in afar if each for node in nodes_of(each, "TEX_IMAGE")}
        return bool(ours & (afar | images))

    def complete(self, name: str, patterns: Patterns, *, bent: bool = False) -> None:
        """Make whatever is missing, and warn of what was there before."""
        require_readable(stored := self._stored)
        was_complete = bool(stored.format_version)
        stored.format_version, stored.is_bent = FORMAT_VERSION, stored.is_bent or bent
        builders: dict[str, BuildNodes] = {
            MASONRY: partial(masonry.build_masonry, patterns=patterns, bent=stored.is_bent),
            GLASS: masonry.build_glass,
            WATER: water.build_water,
        }
        for role in (role for role in (IMAGE, *self._materials) if self[role] is None):
            if was_complete:
                what = f'The {role} {"image" if role == IMAGE else "material"} of "{name}"'
                message = f"{what} was deleted. The built-in one takes its place."
                warnings.warn(message, StonewrightWarning, stacklevel=2)
            title = f"{name} {role.title()}"
            if role == IMAGE:
                stored.palette = bpy.data.images.new(title, palette.WIDTH, palette.SHADES)
            else:
                kind = MaterialKind[role.upper()]
                setattr(stored, role, new_material(title, builders[role], kind, patterns=patterns))
        self._show_image(instead_of=None)

    def add_river(self, name: str) -> None:
        """Make the material of rivers, if it is missing."""
        if self[RIVER] is None:
            title = f"{name} River"
            self._stored.river = new_material(title, river.build_river, MaterialKind.WATER)
            self._show_image(instead_of=None)

    def detach(self) -> dict[bpy.types.Material, bpy.types.Material]:
        """Replace everything by a copy of its own. Gives the copy of each material."""
        originals = {role: self[role] for role in (IMAGE, *self._materials) if self[role]}
        for role, original in originals.items():
            setattr(self._stored, role, original.copy())
        self._show_image(instead_of=originals.pop(IMAGE, None))
        return {original: self[role] for role, original in originals.items()}

    def paint(self, colors: Mapping[str, Sequence[float]]) -> None:
        """Put a color for each role into the image, and pack it. No mesh is touched."""
        paint_image(self[IMAGE], colors)
        for role in self._materials:
            self[role].diffuse_color = (*np.power(colors[_VIEWPORT_COLORS[role]], 2.2), 1)

    def set_numbers(self, edge_length: float, glow: float) -> None:
        for role, number in ((MASONRY, edge_length), (WATER, edge_length), (GLASS, glow)):
            mark = MaterialMark.of(self[role]) if MaterialMark.is_on(self[role]) else None
            if mark and (socket := mark.number_socket()):
                socket.default_value = number
        set_light_sampling(self[GLASS], bool(glow))

    @property
    def _stored(self) -> StoredPalette:
        return StoredPalette.of(self._collection)

    @property
    def _materials(self) -> tuple[str, ...]:
        if self._stored.is_bent:
            return (MASONRY, GLASS)
        return (MASONRY, GLASS, WATER, RIVER) if self[RIVER] else (MASONRY, GLASS, WATER)

    def _blocks(self) -> set[Any]:
        return {self[role] for role in (IMAGE, MASONRY, GLASS, WATER, RIVER)} - {None}

    def _show_image(self, instead_of: bpy.types.Image | None) -> None:
        for material in filter(None, (self[role] for role in self._materials)):
            for node in nodes_of(material, "TEX_IMAGE"):
                if node.image == instead_of:
                    node.image = self[IMAGE]


def objects_in_other_scenes(root: bpy.types.Object) -> set[bpy.types.Object]:
    """The objects that are in some scene, and in none of a root's."""
    if len(bpy.data.scenes) == 1:
        return set()
    near = {obj for scene in root.users_scene or [bpy.context.scene] for obj in scene.objects}
    return {obj for scene in bpy.data.scenes for obj in scene.objects} - near


def has_colors(image: Any, colors: Mapping[str, Sequence[float]]) -> bool:
    """Whether an image is the packed palette of a color for each role."""
    if image.packed_file is None or tuple(image.size) != (palette.WIDTH, palette.SHADES):
        return False
    wanted = palette.pixels(colors).ravel()
    shown = np.empty_like(wanted)
    image.pixels.foreach_get(shown)
    return bool(np.abs(shown - wanted).max() <= 0.6 / 255)


def paint_image(image: Any, colors: Mapping[str, Sequence[float]]) -> None:
    """Make an image the packed palette of a color for each role."""
    if not has_colors(image, colors):
        if tuple(image.size) != (palette.WIDTH, palette.SHADES):
            image.scale(palette.WIDTH, palette.SHADES)
        image.pixels.foreach_set(palette.pixels(colors).ravel())
        image.update()
        image.pack()
        image.update_tag()


def new_material(
    name: str,
    build: BuildNodes,
    kind: MaterialKind,
    *,
    key: str = "",
    patterns: Patterns | None = None,
    unit: float = 0.0,
) -> bpy.types.Material:
    """A material with its `MaterialMark`, whose fields the last four arguments fill."""
    material: Any = _new_marked(name, build, kind, key)
    material.roughness = 0.9
    # The faint self-light is no light source; sampling it would only add noise.
    set_light_sampling(material, False)
    if not can_mark():
        return material
    mark, nodes = MaterialMark.of(material), material.node_tree.nodes
    mark.unit, mark.number_node = unit, next((n.name for n in nodes if n.type == "VALUE"), "")
    if patterns:
        mark.patterns.write(patterns)
    return material


def find_marble() -> bpy.types.Material | None:
    return find_material(MaterialKind.MARBLE)


def marble() -> bpy.types.Material:
    """The file's marble, made if there is none yet."""
    if not (material := find_marble()):
        material = _new_marked("Marble", build_marble, MaterialKind.MARBLE)
        material.diffuse_color = WHITE
    return material


def golem_material(name: str) -> bpy.types.Material:
    """The file's material for one of the golem's colors, made if there is none yet."""
    if not (material := find_material(MaterialKind.GOLEM, name)):
        build = partial(golem.build_golem, name=name)
        material = _new_marked(f"Golem {name}", build, MaterialKind.GOLEM, name)
        material.diffuse_color, material.roughness = golem.color_of(name), golem.ROUGHNESS
    return material


def _built(data: Any, name: str, build: BuildNodes) -> bpy.types.Material:
    material: bpy.types.Material = data.materials.new(name)
    build(node_tree_of(material))
    return material


def _new_marked(name: str, build: BuildNodes, kind: str, key: str = "") -> bpy.types.Material:
    material = _built(bpy.data, name, build)
    if can_mark():
        mark = MaterialMark.of(material)
        mark.format_version, mark.kind, mark.key = FORMAT_VERSION, kind, key
    else:
        material[TAGS[kind]] = True
    return material


def water_slots(mesh: bpy.types.Mesh) -> list[int]:
    """The slots of a mesh, evaluated or not, that hold the water of a town or a terrain."""
    kinds = (material and material_kind(material.original) for material in mesh.materials)
    return [slot for slot, kind in enumerate(kinds) if kind == MaterialKind.WATER]
