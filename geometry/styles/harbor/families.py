"""The props of Harbor that the artist can place."""

from ...town.props import Family, Seat

_WINDOWS = "window", "shuttered window", "flower window", "arched window", "slit window", "balcony"
_TREES = "tree", "blossom tree", "street tree", "cypress", "pine", "potted tree"
_FURNITURE = "bench", "barrels", "pot", "planter", "cat"

FAMILIES = {
    "Doors": Family(Seat.WALL_FOOT, ("door", "door with lantern", "shop door", "postern")),
    "Windows": Family(Seat.STOREY, _WINDOWS),
    "On walls": Family(
        Seat.WALL, ("clock", "attic window", "arms", "niche", "arrow slit", "lancet")
    ),
    "Hangings": Family(Seat.WALL, ("banner", "hanging ivy")),
    "Against walls": Family(Seat.WALL_FOOT, ("ivy", "wall fountain")),
    "Trees": Family(Seat.FLOOR, _TREES),
    "Gardens": Family(Seat.FLOOR, ("bush", "hedge", "flower bed", "vegetable bed", "boulder")),
    "Squares": Family(Seat.FLOOR, ("fountain", "statue", "well", "market stall")),
    "Shades": Family(Seat.FLOOR, ("parasol", "pergola")),
    "Furniture": Family(Seat.FLOOR, _FURNITURE),
    "Posts": Family(Seat.FLOOR, ("lamp", "bollards", "flagpole")),
    "Chimneys": Family(Seat.ROOF, ("chimney", "twin chimney", "gull")),
    "Finials": Family(Seat.ROOF, ("finial", "weathervane", "pennant", "cross")),
    "Boats": Family(Seat.WATER, ("rowing boat", "sailing boat")),
    "Stairs": Family(Seat.STEP, ("stairs",)),
    "Lines": Family(None, ("laundry", "bunting")),
    "Parapets": Family(None, ("parapet", "garden wall", "battlement")),
}
