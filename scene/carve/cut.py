"""What a cut gives back, and the marks by which its results are known."""

import re
from dataclasses import dataclass, field

import bpy
import numpy as np

from ...geometry.core.arrays import Floats

INTERIOR = "stonewright_interior"  # an object's property: what it is made of, if not of marble
LOOSE_SUFFIX = re.compile(r" (Piece|Chip)(\.\d+)?$")


@dataclass
class Cut:
    """What a cut did. A miss leaves every field as it is here, but may have warnings."""

    pieces: list[bpy.types.Object] = field(default_factory=list)
    """New objects that this cut set loose, largest first."""
    chips: list[bpy.types.Object] = field(default_factory=list)
    """What was cut out, when chips were asked for."""
    removed_volume: float = 0.0
    """The volume that was cut out, in world units."""
    changed: bool = False
    warnings: list[str] = field(default_factory=list)
    """Messages if the cut crossed a hole, or if modifiers draw another shape than it cut."""
    used_solver: bool = False
    """Whether Blender's solver had to untangle the brush."""
    cells: Floats = field(default_factory=lambda: np.empty((0, 8, 3)), repr=False)
    """The corners of the hash grid's cells that the cut looked into, in world space."""
    segments: Floats = field(default_factory=lambda: np.empty((0, 2, 3)), repr=False)
    """The rim from crossing to crossing, in world space."""
    applied: list[str] = field(default_factory=list)
    """The names of the modifiers that were applied for this cut."""
