"""Adds, removes and reorders a boss's states, transitions, conditions and attacks."""

from itertools import count
from typing import Any

import bpy

from ...geometry.core.errors import StonewrightError
from ...scene.boss import Boss
from ...scene.store.schema import field
from .base import BossOperator

KINDS = [
    (kind.upper(), kind.title(), f"The {kind}s")
    for kind in ("state", "transition", "condition", "attack")
]
CHANGES = {
    "ADD": "Add a new {}",
    "REMOVE": "Remove this {}",
    "UP": "Move this {} up the list",
    "DOWN": "Move this {} down the list",
}


class STONEWRIGHT_OT_edit_boss_list(BossOperator):
    """Change one of the boss's lists"""

    bl_label = "Edit Boss"
    bl_options = {"UNDO", "INTERNAL"}

    kind: str = field("List", "Which list", items=KINDS)
    change: str = field(
        "Change",
        "What to do with its chosen item",
        items=[(change, change.title(), tip.format("item")) for change, tip in CHANGES.items()],
    )
    condition: int = field("Condition", "Which one to remove")

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return CHANGES[properties.change].format(properties.kind.lower())

    def run(self, context: bpy.types.Context) -> None:
        boss = self.boss(context)
        if self.kind == "CONDITION":
            self._edit_conditions(boss)
            return
        noun = self.kind.lower()
        items, index = getattr(boss.settings, f"{noun}s"), getattr(boss.settings, f"{noun}_index")
        if self.change == "ADD":
            self._add(boss)
            index = len(items) - 1
        elif index >= len(items):
            raise StonewrightError(f"Choose a {noun} in the list first.")
        elif self.change != "REMOVE":
            place = min(max(index + (1 if self.change == "DOWN" else -1), 0), len(items) - 1)
            items.move(index, place)
            index = place
        elif self.kind == "STATE":
            boss.remove_state(items[index].name)
        else:
            items.remove(index)
        setattr(boss.settings, f"{noun}_index", min(index, len(items) - 1))
        if self.kind == "STATE" and not (boss.settings.hits or boss.settings.debris):
            boss.settings.state = boss.states[0].name

    def _add(self, boss: Boss) -> None:
        if self.kind == "STATE":
            names = (f"state {number}" for number in count(1))
            boss.add_state(next(name for name in names if name not in boss.states))
        elif self.kind == "ATTACK":
            boss.add_attack(None)
        else:
            chosen = boss.states[min(boss.settings.state_index, len(boss.states) - 1)]
            boss.add_transition(boss.state, chosen.name, hits=3)

    def _edit_conditions(self, boss: Boss) -> None:
        if boss.settings.transition_index >= len(boss.transitions):
            raise StonewrightError("Choose a transition in the list first.")
        conditions = boss.transitions[boss.settings.transition_index].conditions
        if self.change == "ADD":
            conditions.add().part = boss.settings.parts[0].name
        elif 0 <= self.condition < len(conditions):
            conditions.remove(self.condition)
