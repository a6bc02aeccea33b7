"""Bosses: meshes that are carved away blow by blow, and behave by what is left of them."""

from .api import Boss
from .fight import Fight

__all__ = ["Boss", "Fight"]
