"""Version 2 of towns and houses: named fields in place of packed numbers and JSON."""

import json
from typing import Any

import numpy as np

from .raw import taken

_LAYERS, _STREET = 256, 1  # as they were in version 1 and 2


def migrate(obj: Any) -> None:
    root = obj.stonewright
    if "cells" not in root:
        return
    cells = taken(root, cell_keys="cells", colors="colors", order="order")
    is_quay = (cells["cell_keys"] % _LAYERS == 0) & (root["kind"] == "TOWN")
    root["cell_table"] = cells | {"kinds": np.where(is_quay, _STREET, 0).astype(np.int32)}
    if root["kind"] == "TOWN":
        root["town_grid"], root["foundation"] = _grid(root), _foundation(root)
    else:
        root["house_pieces"] = _pieces(root)


def _grid(root: Any) -> dict[str, Any]:
    grid = taken(root, "vertices", "triangles", "outer", seed="grid_seed", digest="grid_digest")
    packed = taken(root, "grid_numbers", "outline", "outline_sizes")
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
    foundation = taken(root, "ground", "footing", "way")
    if (way := foundation.pop("way", None)) is not None:
        foundation |= {"road_width": float(way[0]), "road_points": way[1:]}
    return foundation


def _pieces(root: Any) -> dict[str, Any]:
    pieces = taken(root, "assets", "rules", codes="pieces", solver_runs="turn", revision="edition")
    return pieces | {"names": json.loads(root.pop("piece_names", "[]"))}
