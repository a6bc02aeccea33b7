"""Version 2 of the terrain."""

from typing import Any


def migrate(obj: Any) -> None:
    pass
