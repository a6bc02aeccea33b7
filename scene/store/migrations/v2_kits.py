"""Version 2 of kits and their parts: marks in named arrays, in place of JSON."""

import json
from typing import Any

import numpy as np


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
