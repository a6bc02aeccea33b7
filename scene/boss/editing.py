"""The half of `Boss` that edits its states, transitions and attacks."""

from collections.abc import Iterable, Mapping
from math import ceil
from typing import Any

import bpy

from ...geometry.boss.machine import ANY, Condition, Transition
from ...geometry.boss.minds import State
from ...geometry.core.errors import StonewrightError
from ..common.arguments import in_range
from ..store.migrations import require_readable
from ..store.root import RootSettings
from ..store.wrapper import Root
from . import mind
from .settings import MAX_HITS, MAX_SECONDS, MAX_SPEED, boss_settings


class Editable(Root):
    @property
    def settings(self) -> Any:
        """What the sidebar shows, such as `interior` and `front`."""
        require_readable(RootSettings.of(self.object))
        return boss_settings(self.object)

    @property
    def states(self) -> Any:
        """By name or index. The boss starts in the first."""
        return self.settings.states

    @property
    def transitions(self) -> Any:
        """In the order in which they are tried. Each has `source`, `target` and `conditions`."""
        return self.settings.transitions

    def add_state(
        self,
        name: str,
        *,
        action: bpy.types.Action | None = None,
        speed: float = 0.3,
        warning: float = 1.2,
        is_blind: bool = False,
        is_final: bool = False,
    ) -> Any:
        """`speed` and `warning` are for fights. In a final state the boss crumbles."""
        self._require_editable()
        if not isinstance(name, str) or not name or name in self.states:
            raise StonewrightError(
                f"A new state cannot be named {name!r:.60}. Give an unused name."
            )
        _check_action(action)
        speed = in_range(speed, "speed", 0, MAX_SPEED)
        warning = in_range(warning, "warning", 0, MAX_SECONDS)
        state = State(name, "", speed, warning, bool(is_blind), bool(is_final))
        return mind.store_state(self.settings, state, action)

    def remove_state(self, name: str) -> None:
        """Its transitions go with it."""
        self._require_editable()
        names = self.states.keys()
        if name not in names:
            raise StonewrightError(
                f"There is no state {name!r:.60}. Use one of: {', '.join(names)}."
            )
        if len(names) == 1:
            raise StonewrightError("A boss needs a state. Add another before removing this one.")
        self.states.remove(names.index(name))
        for index, each in reversed(list(enumerate(self.transitions))):
            if name in (each.source, each.target) and names.count(name) == 1:
                self.transitions.remove(index)

    def add_transition(
        self,
        source: str | None,
        target: str,
        *,
        health: float | None = None,
        part_health: Mapping[str, float] | None = None,
        lost: str | Iterable[str] = (),
        hits: int | None = None,
        seconds: float | None = None,
    ) -> Any:
        """From `source` (None: any state) to `target`, once all the given conditions hold.

        Healths are upper bounds. `hits` and `seconds` count from when the state was entered.
        """
        self._require_editable()
        if not isinstance(part_health or {}, Mapping) or not isinstance(lost, Iterable):
            raise StonewrightError("Give part_health as {part: share}, and lost as names of parts.")
        conditions = [
            Condition("PART_HEALTH", in_range(share, "part's health", 0, 1), str(part))
            for part, share in (part_health or {}).items()
        ]
        conditions += [
            Condition("LOST", 0, str(part)) for part in ([lost] if isinstance(lost, str) else lost)
        ]
        if health is not None:
            conditions.append(Condition("HEALTH", in_range(health, "health", 0, 1)))
        if hits is not None:
            conditions.append(Condition("HITS", ceil(in_range(hits, "count of hits", 0, MAX_HITS))))
        if seconds is not None:
            conditions.append(Condition("SECONDS", in_range(seconds, "time", 0, MAX_SECONDS)))
        new = Transition(ANY if source is None else str(source), str(target), tuple(conditions))
        machine = mind.read_machine(self.settings)
        mind.checked(self.settings, machine._replace(transitions=(*machine.transitions, new)))
        return mind.store_transition(self.settings, new)

    def add_attack(
        self,
        action: bpy.types.Action | None,
        *,
        part: str | None = None,
        is_last_resort: bool = False,
    ) -> Any:
        """An attack for fights, which the boss can make for as long as it has `part`."""
        self._require_editable()
        _check_action(action)
        parts = self.settings.parts.keys()
        if part is not None and part not in parts:
            raise StonewrightError(
                f"There is no part {part!r:.60}. Use one of: {', '.join(parts)}."
            )
        attack = self.settings.attacks.add()
        attack.action, attack.part, attack.is_last_resort = action, part or "", bool(is_last_resort)
        return attack


def _check_action(action: Any) -> None:
    if action is not None and not isinstance(action, bpy.types.Action):
        raise StonewrightError(f"{action!r:.60} is not an action. Give one from bpy.data.actions.")
