"""Export: plain copies of what was built, written by Blender's own exporters."""

from .api import export
from .choosing import is_exportable, objects_in_sight
from .options import FORMATS

__all__ = ["FORMATS", "export", "is_exportable", "objects_in_sight"]
