"""Version 2 of the boss."""

from typing import Any


def migrate(obj: Any) -> None:
    pass
