"""A root's own palette image and the materials that read it."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import bpy
import numpy as np

from ...geometry.core import palette
from ...geometry.core.errors import StonewrightWarning
from ...shaders import masonry, water
from .compat import node_tree_of

IMAGE, MASONRY, GLASS, WATER = "palette", "masonry", "glass", "water"
_MATERIALS: dict[str, tuple[Callable[[bpy.types.NodeTree], None], str]] = {
    MASONRY: (masonry.build_masonry, "wall_9"),
    GLASS: (masonry.build_glass, "glass"),
    WATER: (water.build_water, "water"),
}
_BENT = "bent"  # marks the collection of a house, which has no water
_BENT_MATERIALS: dict[str, tuple[Callable[[bpy.types.NodeTree], None], str]] = {
    MASONRY: (partial(masonry.build_masonry, bent=True), _MATERIALS[MASONRY][1]),
    GLASS: _MATERIALS[GLASS],
}


class PaletteMaterials:
    """The data-blocks are kept as properties of the collection that shows the root."""

    def __init__(self, collection: bpy.types.Collection) -> None:
        self._collection: Any = collection

    def __getitem__(self, role: str) -> Any:
        return self._collection.get(role)

    @property
    def is_whole(self) -> bool:
        return all(self[role] is not None for role in (IMAGE, *self._materials))

    def complete(self, name: str, *, bent: bool = False) -> None:
        """Make whatever is missing, and warn of what was there before."""
        if bent:
            self._collection[_BENT] = True
        for role in (IMAGE, *self._materials):
            if self[role] is not None:
                continue
            if role in self._collection:
                message = f'The {role} {"image" if role == IMAGE else "material"} of "{name}"'
                warnings.warn(
                    f"{message} was deleted. The built-in one takes its place.",
                    StonewrightWarning,
                    stacklevel=2,
                )
            block_name = f"{name} {role.title()}"
            self._collection[role] = (
                bpy.data.images.new(block_name, palette.WIDTH, palette.SHADES)
                if role == IMAGE
                else new_material(block_name, self._materials[role][0])
            )
        self._show_image(instead_of=None)

    def detach(self) -> dict[bpy.types.Material, bpy.types.Material]:
        """Replace everything by a copy of its own. Gives the copy of each material."""
        originals = {
            role: self[role] for role in (IMAGE, *self._materials) if self[role] is not None
        }
        for role, original in originals.items():
            self._collection[role] = original.copy()
        self._show_image(instead_of=originals.pop(IMAGE, None))
        return {original: self[role] for role, original in originals.items()}

    def paint(self, colors: Mapping[str, Sequence[float]]) -> None:
        """Put a color for each role into the image, and pack it. No mesh is touched."""
        paint_image(self[IMAGE], colors)
        for role, (_, color) in self._materials.items():
            self[role].diffuse_color = (*np.power(colors[color], 2.2), 1)

    def set_numbers(self, edge_length: float, glow: float) -> None:
        for role, number in ((MASONRY, edge_length), (WATER, edge_length), (GLASS, glow)):
            for node in self._nodes(role, masonry.NUMBER_NODE)[:1]:
                node.outputs[0].default_value = number
        self[GLASS].cycles.emission_sampling = "AUTO" if glow else "NONE"

    @property
    def _materials(self) -> Mapping[str, tuple[Callable[[bpy.types.NodeTree], None], str]]:
        return _BENT_MATERIALS if _BENT in self._collection else _MATERIALS

    def _show_image(self, instead_of: bpy.types.Image | None) -> None:
        for role in self._materials:
            for node in self._nodes(role, "ShaderNodeTexImage"):
                if node.image == instead_of:
                    node.image = self[IMAGE]

    def _nodes(self, role: str, kind: str) -> list[Any]:
        tree = self[role] and self[role].node_tree
        return [node for node in tree.nodes if node.bl_idname == kind] if tree else []


def paint_image(image: Any, colors: Mapping[str, Sequence[float]]) -> None:
    """Make an image the packed palette of a color for each role."""
    wanted = palette.pixels(colors).ravel()
    if tuple(image.size) != (palette.WIDTH, palette.SHADES):
        image.scale(palette.WIDTH, palette.SHADES)
    shown = np.empty_like(wanted)
    image.pixels.foreach_get(shown)
    if image.packed_file is None or np.abs(shown - wanted).max() > 0.6 / 255:
        image.pixels.foreach_set(wanted)
        image.update()
        image.pack()
        image.update_tag()


def new_material(name: str, build: Callable[[bpy.types.NodeTree], None]) -> bpy.types.Material:
    material: Any = bpy.data.materials.new(name)
    build(node_tree_of(material))
    material.roughness = 0.9
    # The faint self-light is no light source; sampling it would only add noise.
    material.cycles.emission_sampling = "NONE"
    return material
