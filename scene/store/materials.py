"""What is stored about our materials: the mark on each, and which ones a collection uses."""

from enum import StrEnum
from typing import Any

import bpy

from ...geometry.core.patterns import Flagstones, Patterns, RunningBond
from .schema import Schema, Versioned, exact, hidden


class MaterialKind(StrEnum):
    MASONRY = "MASONRY"
    GLASS = "GLASS"
    WATER = "WATER"
    FOLIAGE = "FOLIAGE"
    RUIN_PLASTER = "RUIN_PLASTER"
    RUIN_STONE = "RUIN_STONE"
    GROUND = "GROUND"
    MARBLE = "MARBLE"
    GOLEM = "GOLEM"


class StoredBond(Schema):
    materials: tuple[int, ...] = exact(tuple)
    length: float = exact(float)
    height: float = exact(float)
    shift: float = exact(float)
    variety: float = exact(float)
    bed_width: float = exact(float)
    bed_edge: float = exact(float)
    bed_shade: float = exact(float)
    head_width: float = exact(float)
    head_edge: float = exact(float)
    head_shade: float = exact(float)


class StoredFlagstones(Schema):
    paints: tuple[int, ...] = exact(tuple)
    size: float = exact(float)
    irregularity: float = exact(float)
    variety: float = exact(float)
    joint_width: float = exact(float)
    joint_edge: float = exact(float)
    joint_shade: float = exact(float)


class StoredPatterns(Schema):
    """The numbers that a material's nodes were built from, so that export needs no style."""

    bricks: StoredBond = hidden()
    tiles: StoredBond = hidden()
    flagstones: StoredFlagstones = hidden()

    def read(self) -> Patterns:
        def values(stored: Schema, kind: Any) -> Any:
            return kind(*(getattr(stored, name) for name in kind._fields))

        bonds = values(self.bricks, RunningBond), values(self.tiles, RunningBond)
        return Patterns(*bonds, values(self.flagstones, Flagstones))

    def write(self, patterns: Patterns) -> None:
        for part, pattern in patterns._asdict().items():
            for name, value in pattern._asdict().items():
                setattr(getattr(self, part), name, value)


class MaterialMark(Versioned):
    """What a material is. A user's copy keeps the mark, and so exports as the original does."""

    STORED_AS = bpy.types.Material, "stonewright_mark"

    kind: str = hidden()  # a `MaterialKind`
    key: str = hidden()  # tells apart the materials of one kind that a file shares
    patterns: StoredPatterns = hidden()
    unit: float = exact(float)  # the width of a cell, where it is built into the nodes
    number_node: str = hidden()  # the name of the Value node with the unit, or with glass's glow

    def number_socket(self) -> bpy.types.NodeSocketFloat | None:
        """The output of the number node, which a user may have set by hand, or deleted."""
        tree = self.id_data.node_tree
        node = tree.nodes.get(self.number_node) if tree else None
        return node.outputs[0] if node and node.type == "VALUE" else None


class StoredPalette(Versioned):
    """A root's or a kit's palette image and its materials. One that was deleted is None."""

    STORED_AS = bpy.types.Collection, "stonewright_palette"

    palette: bpy.types.Image | None = hidden()
    masonry: bpy.types.Material | None = hidden()
    glass: bpy.types.Material | None = hidden()
    water: bpy.types.Material | None = hidden()
    river: bpy.types.Material | None = hidden()  # only once a terrain has had a river
    is_bent: bool = hidden()  # as a house is, which has no water


# Carving and trees work before `register()`. Their materials then get a tag, which is migrated.
TAGS: dict[str, str] = {
    MaterialKind.MARBLE: "stonewright_marble",
    MaterialKind.FOLIAGE: "stonewright_tree",
}


def can_mark() -> bool:
    return hasattr(bpy.types.Material, "stonewright_mark")


def material_kind(material: Any) -> str:
    """The `MaterialKind` of one of our materials; empty for anything else."""
    return MaterialMark.of(material).kind if MaterialMark.is_on(material) else ""


def find_material(kind: MaterialKind, key: str = "") -> bpy.types.Material | None:
    """The file's own material of a kind, whatever it has been renamed to."""
    if not can_mark():
        tagged = (each for each in bpy.data.materials if each.get(TAGS[kind]) and not each.library)
        return next(tagged, None)
    ours = (each for each in bpy.data.materials if material_kind(each) == kind and not each.library)
    return next((each for each in ours if MaterialMark.of(each).key == key), None)
