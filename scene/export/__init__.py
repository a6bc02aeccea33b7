"""Export: plain copies of what was built, written by Blender's own exporters."""

from .api import baked_fight, export, is_exportable
from .options import FORMATS

__all__ = ["FORMATS", "baked_fight", "export", "is_exportable"]
