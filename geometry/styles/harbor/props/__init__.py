"""Harbor's props, and the space that the rules must find for each."""

from ....core.mesh import Mesh
from ....town.colliders import post
from ....town.props import Prop, PropTable
from . import plants, roofs, streets, walls
from .bridges import BRIDGES
from .gardens import GARDENS
from .halls import HALLS
from .parapets import PARAPETS
from .ramparts import RAMPARTS
from .retaining import RETAINING
from .rock import ROCKS
from .stairs import STAIRS
from .walls import BALCONY_HOLE, DOOR_HOLE, SLIT_HOLE, WINDOW_HOLE

# An artist's kit refers to props by these names.
_ON_WALLS = {
    "window": Prop(walls.window, wall=0.33, hole=WINDOW_HOLE),
    "slit window": Prop(walls.slit_window, wall=0.25, hole=SLIT_HOLE),
    "arched window": Prop(walls.arched_window, wall=0.33, hole=WINDOW_HOLE),
    "shuttered window": Prop(walls.shuttered_window, wall=0.44, depth=0.04, hole=WINDOW_HOLE),
    "flower window": Prop(walls.flower_window, wall=0.44, depth=0.06, hole=WINDOW_HOLE),
    "balcony": Prop(walls.balcony, wall=0.42, depth=0.125, hole=BALCONY_HOLE),
    "attic window": Prop(walls.attic_window),
    "clock": Prop(walls.clock, wall=0.34, depth=0.03),
    "windmill sails": Prop(walls.windmill_sails),
    "door": Prop(walls.door, wall=0.35, depth=0.14, hole=DOOR_HOLE),
    "door with lantern": Prop(walls.door_with_lantern, wall=0.44, depth=0.14, hole=DOOR_HOLE),
    "shop door": Prop(walls.shop_door, wall=0.44, depth=0.17, hole=DOOR_HOLE),
    "porch": Prop(walls.porch),
    "recess": Prop(walls.recess),
}
_ON_ROOFS = {
    "chimney": Prop(roofs.chimney),
    "twin chimney": Prop(roofs.twin_chimney),
    "dormer": Prop(roofs.dormer),
    "gull": Prop(roofs.gull),
    "finial": Prop(roofs.finial),
    "weathervane": Prop(roofs.weathervane),
    "pennant": Prop(roofs.pennant),
    "lantern": Prop(roofs.lantern),
    "trestle": Prop(roofs.trestle, collider=roofs.trestle_collider),
}
_IN_THE_STREETS = {
    "ladder": Prop(streets.ladder, wall=0.25),
    "lamp": Prop(streets.lamp, wall=0.25),
    "bollards": Prop(streets.bollards, wall=0.36),
    "bench": Prop(streets.bench, wall=0.46, depth=0.13),
    "barrels": Prop(streets.barrels, wall=0.47, depth=0.13),
    "cat": Prop(streets.cat, wall=0.33, depth=0.1),
    "fountain": Prop(streets.fountain, room=0.31, collider=post(0.3)),
    "statue": Prop(streets.statue, room=0.2, collider=post(0.14)),
    "well": Prop(streets.well, room=0.19, collider=post(0.13)),
    "market stall": Prop(streets.market_stall, room=0.29, collider=post(0.21)),
    "parasol": Prop(streets.parasol, room=0.24),
    "pergola": Prop(plants.pergola, room=0.29),
    "laundry": Prop(streets.laundry),
    "bunting": Prop(streets.bunting),
    "rowing boat": Prop(streets.rowing_boat, wall=0.35, depth=0.25),
    "sailing boat": Prop(streets.sailing_boat, wall=0.35, depth=0.25),
}
_PLANTS = {
    "tree": Prop(plants.tree, room=0.28, collider=post(0.05)),
    "blossom tree": Prop(plants.blossom_tree, room=0.28, collider=post(0.05)),
    "street tree": Prop(plants.street_tree, room=0.28, collider=post(0.05)),
    "cypress": Prop(plants.cypress, room=0.14, collider=post(0.09)),
    "potted tree": Prop(plants.potted_tree, room=0.15, collider=post(0.09)),
    "ivy": Prop(plants.ivy, wall=0.42, depth=0.05),
    "pot": Prop(plants.pot, wall=0.24, depth=0.16),
    "planter": Prop(plants.planter, wall=0.44, depth=0.13),
    "bush": Prop(plants.bush, wall=0.24, depth=0.16),
    "hedge": Prop(plants.hedge, wall=0.44, depth=0.16),
    "grass": Prop(plants.grass),
    "flower": Prop(plants.flower),
}
PROPS = PropTable(
    {
        "Props on walls": _ON_WALLS,
        "Props on roofs": _ON_ROOFS,
        "Props in the streets": _IN_THE_STREETS,
        "Stairs and parapets": STAIRS | PARAPETS,
        "Plants": _PLANTS,
        "Halls": HALLS,
        "Ramparts": RAMPARTS,
        "Rock": ROCKS,
        "Gardens": GARDENS,
        "Retaining walls and bridges": RETAINING | BRIDGES,
    }
)


def make_prop(name: str) -> Mesh:
    return PROPS.by_name[name].model()
