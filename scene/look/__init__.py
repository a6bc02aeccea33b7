"""The look: sky, sun, clouds and outlines for a whole scene."""

from .api import Look, apply_look, has_look, remove_look

__all__ = ["Look", "apply_look", "has_look", "remove_look"]
