"""Reading the raw ID properties of an older format."""

from typing import Any

import numpy as np


def taken(group: Any, *names: str, **old_names: str) -> dict[str, Any]:
    """Remove values from a group, and give those that it had under their new names."""
    values = {}
    for new, old in ({name: name for name in names} | old_names).items():
        if old in group:
            value = group[old]
            values[new] = np.array(value) if hasattr(value, "typecode") else value
            del group[old]
    return values
