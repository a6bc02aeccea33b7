"""Version 2 of the look: named fields for what Remove Look restores, in place of JSON."""

import json
from typing import Any

from .raw import taken

_VALUE_FIELDS = {bool: "switch", float: "number", str: "choice"}
_HIDDEN = "stonewright_hidden"


def migrate_scene(scene: Any) -> None:
    look = scene.stonewright_look
    if values := json.loads(look.pop("borrowed", "") or "{}"):
        look["user_values"] = [
            {"name": name, _VALUE_FIELDS[type(value)]: value} for name, value in values.items()
        ]


def is_hidden_sun(obj: Any) -> bool:
    return _HIDDEN in obj


def migrate_sun(obj: Any) -> None:
    sun = obj.stonewright_hidden_sun
    sun["hide_viewport"], sun["hide_render"] = map(bool, taken(obj, _HIDDEN)[_HIDDEN])
