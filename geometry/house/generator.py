"""The cells of a ready-made house: a narrow tower, wings half way up, and towers on those."""

from random import Random

from ..core.palette import BRIGHT_WALLS, WALL_COLORS
from ..kits.pieces import Triple

_DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_PALE = WALL_COLORS - 1  # the palest color, which parts the others


def generate_cells(seed: int, floors: int) -> dict[Triple, int]:
    """The color of each cell. The house stands on (0, 0, 0), and is `floors` tall."""
    random = Random(seed)
    main, second = random.sample(range(BRIGHT_WALLS), 2)
    wing_floor = min(max(floors // 2, 1), floors - 1)
    cells = {(0, 0, z): _PALE if (z - wing_floor) % 2 else main for z in range(floors)}
    wings = random.sample(_DIRECTIONS, random.choice((2, 2, 3))) if floors > 1 else []
    for index, (dx, dy) in enumerate(wings):
        floor = random.randint(max(wing_floor - 1, 1), wing_floor)
        color, length = (main, second)[index % 2], random.choice((1, 1, 2))
        for step in range(1, length + 1):
            cells[dx * step, dy * step, floor] = color
        # The wing's end becomes a tower, a leg, or both.
        is_tower, is_leg = random.random() < 0.55, length > 1 and random.random() < 0.6
        top = min(floor + is_tower * random.randint(1, length), max(floors - 2, floor))
        for z in range(0 if is_leg else floor, top + 1):
            cells[dx * length, dy * length, z] = color
    return cells
