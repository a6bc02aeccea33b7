"""Version 2 of materials: a mark in place of tags, and a schema for a collection's palette."""

from typing import Any

from .raw import taken

_LABELS = ("Edge Length", "Glow")  # of the Value node in masonry and water, and in glass

# Version 1 had one set of patterns.
_BOND = {"shift": 0.43, "bed_width": 0.006, "bed_edge": 0.0096}
_BOND |= {"head_width": 0.0036, "head_edge": 0.006, "head_shade": 0.86}
_BRICKS = {"materials": [0, 6], "length": 0.19, "height": 0.1125, "variety": 0.1, "bed_shade": 0.8}
_TILES = {"materials": [1], "length": 0.11, "height": 0.09, "variety": 0.16, "bed_shade": 0.58}
_FLAGSTONES = {"paints": [781], "size": 0.135, "irregularity": 0.62, "variety": 0.13}
_FLAGSTONES |= {"joint_width": 0.02, "joint_edge": 0.06, "joint_shade": 0.76}
_PATTERNS = {"bricks": _BOND | _BRICKS, "tiles": _BOND | _TILES, "flagstones": _FLAGSTONES}

_TAGS = [f"stonewright_{name}" for name in ("ruin", "tree", "layers", "marble", "paint")]


def has_palette(collection: Any) -> bool:
    return all(name in collection for name in ("palette", "masonry", "glass"))


def migrate_palette(collection: Any) -> None:
    values = taken(collection, "palette", "masonry", "glass", "water", is_bent="bent")
    for name, value in values.items():
        collection.stonewright_palette[name] = value


def is_ours(material: Any) -> bool:
    return bool(_mark(material))


def migrate_material(material: Any) -> None:
    for name, value in _mark(material).items():
        material.stonewright_mark[name] = value
    taken(material, *_TAGS)


def _mark(material: Any) -> dict[str, Any]:
    """Empty for a user's own material."""
    nodes = material.node_tree.nodes if material.node_tree else ()
    unit, is_foliage, layers, is_marble, paint = map(material.get, _TAGS)
    if unit is not None:
        reads_uvs = any(n.type == "TEX_IMAGE" and not n.inputs[0].is_linked for n in nodes)
        kind = "RUIN_PLASTER" if reads_uvs else "RUIN_STONE"
        return {"kind": kind, "unit": unit, "patterns": _PATTERNS}
    if is_foliage or is_marble:
        return {"kind": "FOLIAGE" if is_foliage else "MARBLE"}
    if layers or paint:
        return {"kind": "GROUND" if layers else "GOLEM", "key": layers or paint}
    # The palette's materials had no tag, but each has a labeled number and reads the daylight.
    number = next((n for n in nodes if n.type == "VALUE" and n.label in _LABELS), None)
    attributes = {n.attribute_name for n in nodes if n.type == "ATTRIBUTE"} if number else set()
    is_water = "stonewright_ambient" in attributes
    if not (number and (is_water or "stonewright_night" in attributes)):
        return {}
    kind = "GLASS" if number.label == "Glow" else "WATER" if is_water else "MASONRY"
    return {"kind": kind, "number_node": number.name, "patterns": _PATTERNS}
