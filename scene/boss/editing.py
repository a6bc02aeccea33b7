"""The half of `Boss` that edits its states, transitions and attacks."""

from collections.abc import Iterable, Mapping
from math import ceil

import bpy

from ...geometry.boss.machine import ANY, MAX_HITS, MAX_SECONDS, MAX_SPEED, Condition, Transition
from ...geometry.boss.presets import Behavior
from ...geometry.core.arrays import is_listing
from ...geometry.core.errors import StonewrightError
from ..common.arguments import in_range
from ..store.boss import BossAttack, BossSettings, BossState, BossTransition
from ..store.schema import Items
from ..store.wrapper import Root
from . import state_machine


class StateMachineEditor(Root):
    @property
    def settings(self) -> BossSettings:
        """What the sidebar shows, such as `interior` and `front`."""
        return BossSettings.of(self._root_settings.id_data)

    @property
    def states(self) -> Items[BossState]:
        """The states, by name or index. The boss starts in the first."""
        return self.settings.states

    @property
    def transitions(self) -> Items[BossTransition]:
        """The transitions in the order they are tried, with `source`, `target` and `conditions`."""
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
    ) -> BossState:
        """Add a state. `speed` and `warning` are for fights. In a final one the boss crumbles."""
        self._require_editable()
        if not isinstance(name, str) or not name or name in self.states:
            raise StonewrightError(
                f"A new state cannot be named {name!r:.60}. Give an unused name."
            )
        _check_action(action)
        speed = in_range(speed, "speed", 0, MAX_SPEED)
        warning = in_range(warning, "warning", 0, MAX_SECONDS)
        state = Behavior(name, "", speed, warning, bool(is_blind), bool(is_final))
        return state_machine.store_state(self.settings, state, action)

    def remove_state(self, name: str) -> None:
        """Remove a state and its transitions."""
        self._require_editable()
        names = self.states.keys()
        _check_among(name, names, "state")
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
    ) -> BossTransition:
        """Add a transition from `source` (None: any state), for when all its conditions hold.

        Healths are upper bounds. `hits` and `seconds` count from when the state was entered.
        """
        self._require_editable()
        lost = [lost] if isinstance(lost, str) else lost
        if not isinstance(part_health or {}, Mapping) or not is_listing(lost):
            raise StonewrightError("Give part_health as {part: share}, and lost as names of parts.")
        conditions = [
            Condition("PART_HEALTH", in_range(share, "part's health", 0, 1), str(part))
            for part, share in (part_health or {}).items()
        ]
        conditions += [Condition("LOST", 0, str(part)) for part in lost]
        if health is not None:
            conditions.append(Condition("HEALTH", in_range(health, "health", 0, 1)))
        if hits is not None:
            conditions.append(Condition("HITS", ceil(in_range(hits, "count of hits", 0, MAX_HITS))))
        if seconds is not None:
            conditions.append(Condition("SECONDS", in_range(seconds, "time", 0, MAX_SECONDS)))
        new = Transition(ANY if source is None else str(source), str(target), tuple(conditions))
        machine = state_machine.read_machine(self.settings)
        extended = machine._replace(transitions=(*machine.transitions, new))
        state_machine.checked(self.settings, extended)
        return state_machine.store_transition(self.settings, new)

    def add_attack(
        self,
        action: bpy.types.Action | None,
        *,
        part: str | None = None,
        is_last_resort: bool = False,
    ) -> BossAttack:
        """Add an attack for fights, which the boss can make for as long as it has `part`."""
        self._require_editable()
        _check_action(action)
        if part is not None:
            _check_among(part, self.settings.parts.keys(), "part")
        attack = self.settings.attacks.add()
        attack.action, attack.part, attack.is_last_resort = action, part or "", bool(is_last_resort)
        return attack


def _check_among(name: object, names: list[str], noun: str) -> None:
    if name not in names:
        raise StonewrightError(f"There is no {noun} {name!r:.60}. Use one of: {', '.join(names)}.")


def _check_action(action: object) -> None:
    if action is not None and not isinstance(action, bpy.types.Action):
        raise StonewrightError(f"{action!r:.60} is not an action. Give one from bpy.data.actions.")
