"""The list of props, and the space that the rules must find for each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....core.mesh import Mesh
from ....core.sketch import Sketch
from . import plants, roofs, streets, walls
from .walls import BALCONY_HOLE, SLIT_HOLE, WINDOW_HOLE, Hole

NO_HOLE = Hole(0, 0, 0)


class Prop(NamedTuple):
    draw: Callable[[Sketch], None]
    wall: float = 0.0  # the shortest facet that it fits on or against
    depth: float = 0.0  # how far it stands out from that facet
    room: float = 0.0  # the radius that it takes up when it stands free
    hole: Hole = NO_HOLE


# An artist's kit refers to props by these names.
PROPS = {
    "window": Prop(walls.window, wall=0.33, hole=WINDOW_HOLE),
    "slit window": Prop(walls.slit_window, wall=0.25, hole=SLIT_HOLE),
    "arched window": Prop(walls.arched_window, wall=0.33, hole=WINDOW_HOLE),
    "shuttered window": Prop(walls.shuttered_window, wall=0.44, depth=0.04, hole=WINDOW_HOLE),
    "flower window": Prop(walls.flower_window, wall=0.44, depth=0.06, hole=WINDOW_HOLE),
    "balcony": Prop(walls.balcony, wall=0.42, depth=0.125, hole=BALCONY_HOLE),
    "attic window": Prop(walls.attic_window),
    "clock": Prop(walls.clock, wall=0.34, depth=0.03),
    "windmill sails": Prop(walls.windmill_sails),
    "door": Prop(walls.door, wall=0.35, depth=0.14),
    "door with lantern": Prop(walls.door_with_lantern, wall=0.44, depth=0.14),
    "shop door": Prop(walls.shop_door, wall=0.44, depth=0.17),
    "chimney": Prop(roofs.chimney),
    "twin chimney": Prop(roofs.twin_chimney),
    "dormer": Prop(roofs.dormer),
    "gull": Prop(roofs.gull),
    "finial": Prop(roofs.finial),
    "weathervane": Prop(roofs.weathervane),
    "pennant": Prop(roofs.pennant),
    "lantern": Prop(roofs.lantern),
    "trestle": Prop(roofs.trestle),
    "stairs": Prop(streets.stairs, wall=0.42, depth=0.2),
    "spiral stairs": Prop(streets.spiral_stairs, wall=0.36, depth=0.2),
    "water steps": Prop(streets.water_steps, wall=0.42, depth=0.2),
    "ladder": Prop(streets.ladder, wall=0.25),
    "lamp": Prop(streets.lamp, wall=0.25),
    "bollards": Prop(streets.bollards, wall=0.36),
    "bench": Prop(streets.bench, wall=0.46, depth=0.13),
    "barrels": Prop(streets.barrels, wall=0.47, depth=0.13),
    "cat": Prop(streets.cat, wall=0.33, depth=0.1),
    "fountain": Prop(streets.fountain, room=0.31),
    "statue": Prop(streets.statue, room=0.2),
    "well": Prop(streets.well, room=0.19),
    "market stall": Prop(streets.market_stall, room=0.29),
    "parasol": Prop(streets.parasol, room=0.24),
    "pergola": Prop(plants.pergola, room=0.29),
    "laundry": Prop(streets.laundry),
    "bunting": Prop(streets.bunting),
    "rowing boat": Prop(streets.rowing_boat, wall=0.35, depth=0.25),
    "sailing boat": Prop(streets.sailing_boat, wall=0.35, depth=0.25),
    "tree": Prop(plants.tree, room=0.28),
    "blossom tree": Prop(plants.blossom_tree, room=0.28),
    "street tree": Prop(plants.street_tree, room=0.28),
    "cypress": Prop(plants.cypress, room=0.14),
    "potted tree": Prop(plants.potted_tree, room=0.15),
    "ivy": Prop(plants.ivy, wall=0.42, depth=0.05),
    "pot": Prop(plants.pot, wall=0.24, depth=0.16),
    "planter": Prop(plants.planter, wall=0.44, depth=0.13),
    "bush": Prop(plants.bush, wall=0.24, depth=0.16),
    "hedge": Prop(plants.hedge, wall=0.44, depth=0.16),
    "grass": Prop(plants.grass),
    "flower": Prop(plants.flower),
}
PROP_NAMES = tuple(PROPS)

# By index into PROP_NAMES. One more row, index -1, is for no prop at all.
WALL_NEEDED = np.array([*(prop.wall for prop in PROPS.values()), 0])
DEPTHS = np.array([*(prop.depth for prop in PROPS.values()), 0])
ROOM_NEEDED = np.array([*(prop.room for prop in PROPS.values()), 0])
HOLES = np.array([*(prop.hole for prop in PROPS.values()), NO_HOLE], np.float32)


def make_prop(name: str) -> Mesh:
    sketch = Sketch()
    PROPS[name].draw(sketch)
    return sketch.model()
