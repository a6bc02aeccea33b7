"""From format version 1 to 2: named fields in place of packed numbers, JSON and loose tags."""

import json
from typing import Any

import numpy as np

_LAYERS, _STREET = 256, 1  # as they were in version 1 and 2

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

_VALUE_FIELDS = {bool: "switch", float: "number", str: "choice"}
_HIDDEN = "stonewright_hidden"


def migrate_building(obj: Any) -> None:
    root = obj.stonewright
    if "cells" not in root:
        return
    cells = _taken(root, cell_keys="cells", colors="colors", order="order")
    is_quay = (cells["cell_keys"] % _LAYERS == 0) & (root["kind"] == "TOWN")
    root["cell_table"] = cells | {"kinds": np.where(is_quay, _STREET, 0).astype(np.int32)}
    if root["kind"] == "TOWN":
        root["town_grid"], root["foundation"] = _grid(root), _foundation(root)
    else:
        root["house_pieces"] = _pieces(root)


def _grid(root: Any) -> dict[str, Any]:
    grid = _taken(root, "vertices", "triangles", "outer", seed="grid_seed", digest="grid_digest")
    packed = _taken(root, "grid_numbers", "outline", "outline_sizes")
    if "grid_numbers" in packed:
        grid["edge_length"], grid["irregularity"] = packed["grid_numbers"].tolist()
    if "outline" in packed:
        sizes = packed["outline_sizes"]
        grid |= {
            "ring_points": packed["outline"],
            "land_rings": int(sizes[0]),
            "ring_sizes": sizes[1:],
        }
    return grid


def _foundation(root: Any) -> dict[str, Any]:
    foundation = _taken(root, "ground", "footing", "way")
    if (way := foundation.pop("way", None)) is not None:
        foundation |= {"road_width": float(way[0]), "road_points": way[1:]}
    return foundation


def _pieces(root: Any) -> dict[str, Any]:
    pieces = _taken(root, "assets", "rules", codes="pieces", solver_runs="turn", revision="edition")
    return pieces | {"names": json.loads(root.pop("piece_names", "[]"))}


def migrate_kit(collection: Any) -> None:
    for design in collection.stonewright_kit.designs:
        design["has_model"] = "points" in design
        _unpack_marks(design)


def migrate_part(obj: Any) -> None:
    _unpack_marks(obj.stonewright_part)


def is_part(obj: Any) -> bool:
    return obj.is_property_set("stonewright_part") and "role" in obj.stonewright_part


def _unpack_marks(group: Any) -> None:
    if text := group.pop("marks", ""):
        group["has_marks"] = True
        kinds = "filled", "empty", "ground", "covers"
        for kind, steps in zip(kinds, json.loads(text), strict=True):
            group[kind] = np.array(steps, np.int32).ravel()


def migrate_terrain(obj: Any) -> None:
    if obj.stonewright.get("kind") != "TERRAIN":
        return
    terrain = obj.stonewright_terrain
    if routes := terrain.pop("routes", None):
        terrain["stored_routes"] = [{"points": routes[key]} for key in sorted(routes, key=int)]
    if clearings := terrain.pop("clearings", None):
        terrain["stored_clearings"] = [_clearing(name, *each) for name, each in clearings.items()]
    if (road := _taken(terrain, "road").get("road")) is not None:
        points, bridged = np.split(road.reshape(-1, 4), [3], axis=1)
        terrain["stored_road"] = {"points": points.ravel(), "bridged": np.int32(bridged.ravel())}
    if camera := obj.stonewright.pop("ride_camera", None):
        checksum = camera.get("stonewright_road", "")
        terrain["stored_ride"] = {"camera": camera, "road_checksum": checksum}


def _clearing(name: str, *packed: float) -> dict[str, Any]:
    radius, level, shoulder, fills, *outline = packed
    numbers = {"radius": radius, "level": level, "shoulder": shoulder}
    return numbers | {"name": name, "outline": outline, "fills": int(fills)}


def migrate_boss(obj: Any) -> None:
    if obj.stonewright.get("kind") != "BOSS":
        return
    boss = obj.stonewright_boss
    if counts := boss.pop("counts", ""):
        boss["vertex_count"], boss["corner_count"] = map(int, counts.split())
    if chip := boss.get("chip"):
        boss["chips_reused"] = chip.get("stonewright_turn", -1) + 1


def has_palette(collection: Any) -> bool:
    return all(name in collection for name in ("palette", "masonry", "glass"))


def migrate_palette(collection: Any) -> None:
    values = _taken(collection, "palette", "masonry", "glass", "water", is_bent="bent")
    for name, value in values.items():
        collection.stonewright_palette[name] = value
    # Here their roles say what the materials are, however the user has changed their nodes.
    for role in ("masonry", "glass", "water"):
        if material := values.get(role):
            nodes = material.node_tree.nodes if material.node_tree else ()
            number = next((node.name for node in nodes if node.type == "VALUE"), "")
            mark = {"kind": role.upper(), "number_node": number, "patterns": _PATTERNS}
            _write_mark(material, mark | {"format_version": 2})


def is_our_material(material: Any) -> bool:
    return bool(_mark(material))


def migrate_material(material: Any) -> None:
    _write_mark(material, _mark(material))


def _write_mark(material: Any, mark: dict[str, Any]) -> None:
    for name, value in mark.items():
        material.stonewright_mark[name] = value
    _taken(material, *_TAGS)


def _mark(material: Any) -> dict[str, Any]:
    """The fields of a material's mark. A user's own material has none."""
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


def migrate_look(scene: Any) -> None:
    look = scene.stonewright_look
    if values := json.loads(look.pop("borrowed", "") or "{}"):
        look["user_values"] = [
            {"name": name, _VALUE_FIELDS[type(value)]: value} for name, value in values.items()
        ]


def is_hidden_sun(obj: Any) -> bool:
    return _HIDDEN in obj


def migrate_sun(obj: Any) -> None:
    sun = obj.stonewright_hidden_sun
    sun["hide_viewport"], sun["hide_render"] = map(bool, _taken(obj, _HIDDEN)[_HIDDEN])


def _taken(group: Any, *names: str, **old_names: str) -> dict[str, Any]:
    """Remove values from a group, and give those that it had under their new names."""
    values = {}
    for new, old in ({name: name for name in names} | old_names).items():
        if old in group:
            value = group[old]
            values[new] = np.array(value) if hasattr(value, "typecode") else value
            del group[old]
    return values
