"""What the Build tool is set to, and what the Select tool has selected."""

import bpy
import numpy as np

from ...geometry.core.arrays import Ints
from .schema import Schema, array, field

AUTOMATIC = "AUTOMATIC"
KIND_ITEMS = [
    (
        AUTOMATIC,
        "Automatic",
        "A street at the ground and a house above. A rampart or a hall grows where it is "
        "clicked. Painting changes only the color",
        "SHADERFX",
        0,
    ),
    ("HOUSE", "House", "Rooms with doors, windows and a roof", "HOME", 1),
    ("STREET", "Street", "Paving, with stairs to the next layer. Over a gap, a bridge", "GRID", 2),
    ("GARDEN", "Garden", "Lawn, beds and trees on a dry-stone terrace", "STRANDS", 3),
    ("ROCK", "Rock", "Bare crag to stand a town on", "MESH_ICOSPHERE", 4),
    ("RAMPART", "Rampart", "A town wall with battlements and towers", "IPO_CONSTANT", 5),
    ("HALL", "Hall", "A church or a market hall, with tall windows", "SPHERECURVE", 6),
]


class BuildSettings(Schema):
    STORED_AS = bpy.types.WindowManager, "stonewright_build"

    kind: str = field(
        "Kind", "What a click adds to a town, or paints a cell into", items=KIND_ITEMS
    )


class StoredSelection(Schema):
    """A town's selected cells. They are on its root, so that undo brings them back."""

    STORED_AS = bpy.types.Object, "stonewright_selection"

    cell_keys: Ints = array(np.int64, optional=True)  # of which some may have been emptied since
    bare: Ints = array(np.int64, optional=True)  # vertices, of which some may have cells by now
