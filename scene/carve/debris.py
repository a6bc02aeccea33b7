"""What a cut has just set loose."""

from collections.abc import Sequence

import bpy

from ..common.ownership import delete_temporary

# Tools look through the chips that they made, unless a chip is selected.
CHIP_MARK = "stonewright_chip"
# On a boss's debris: "piece", "chip", "dust", "mason" or "stage". None of them is ground.
ROLE = "stonewright_debris"


def discard(objects: Sequence[bpy.types.Object]) -> None:
    """Delete what a cut has just set loose, with its meshes."""
    delete_temporary(*objects, *(obj.data for obj in objects))
