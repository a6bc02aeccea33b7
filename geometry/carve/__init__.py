"""Local mesh booleans on arrays. `cuts` has the entry points."""

from .brush import Brush
from .cuts import Lump, Plan, Result, apply, plan_carve, plan_slice
from .graft import Interior
from .model import Attribute, Lineage, Model, Role
from .solid import Solid

__all__ = [
    "Attribute",
    "Brush",
    "Interior",
    "Lineage",
    "Lump",
    "Model",
    "Plan",
    "Result",
    "Role",
    "Solid",
    "apply",
    "plan_carve",
    "plan_slice",
]
