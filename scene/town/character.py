"""What goes with a town's cells when they are moved, copied, raised or lowered."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...geometry.core.arrays import Ints
from ...geometry.town import character as engine
from ...geometry.town.character import Character, Targets
from ...geometry.town.choices import Choices
from .objects import carry_objects

if TYPE_CHECKING:
    from .api import Town


def character_of(town: Town, keys: Ints) -> Character:
    """The random draws, roofs and details of some filled cells, as plain data."""
    return engine.character_of(town._planner(), keys)


def carried(
    town: Town, character: Character, targets: Targets, turn: float, vacated: Ints | None = None
) -> Choices:
    """A town's choices once a character has landed in it. A move has `vacated` some keys."""
    planner, targets = town._planner(), {v: each for v, each in targets.items() if v in character}
    if vacated is not None:
        planner = engine.without_cells(planner, vacated)
    carry_objects(town, [each.name for v in targets for each in character[v].details.values()])
    return engine.landed(planner, character, targets, turn)


def with_storey(town: Town, tops: Ints, step: int) -> Choices:
    """A town's choices once the roofs of some cells are a storey higher (1) or lower (-1)."""
    return engine.with_tops_shifted(town.settings.choices.read(), np.asarray(tops), step)
