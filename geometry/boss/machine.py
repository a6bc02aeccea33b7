"""A boss's state machine: which state follows which, and when."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from ..core.errors import StonewrightError

ANY = ""  # as a transition's source
# Blender stores the thresholds at single precision.
SLACK = 1e-6
MAX_HITS, MAX_SECONDS, MAX_SPEED = 1_000_000, 1e6, 10.0


class Status(NamedTuple):
    """What conditions look at. Hits and seconds count from when the state was entered."""

    health: float
    part_health: Mapping[str, float]
    lost: Collection[str]
    hits: int = 0
    seconds: float = 0.0


class Condition(NamedTuple):
    kind: str  # HEALTH, PART_HEALTH, LOST, HITS or SECONDS
    value: float = 0.0
    part: str = ""

    def holds(self, status: Status) -> bool:
        match self.kind:
            case "HEALTH":
                return status.health <= self.value * (1 + SLACK)
            case "PART_HEALTH":
                return status.part_health[self.part] <= self.value * (1 + SLACK)
            case "LOST":
                return self.part in status.lost
            case "HITS":
                return status.hits >= self.value
        return status.seconds >= self.value * (1 - SLACK)


class Transition(NamedTuple):
    source: str
    target: str
    conditions: tuple[Condition, ...]  # all must hold

    @property
    def waits(self) -> bool:
        """Whether it cannot be taken at the moment when its source is entered."""
        return any(c.kind in ("HITS", "SECONDS") and c.value > 0 for c in self.conditions)

    def __str__(self) -> str:
        return f"from {self.source or 'any state'} to {self.target or 'nowhere'}"


class StateMachine(NamedTuple):
    states: tuple[str, ...]
    final: frozenset[str]
    transitions: tuple[Transition, ...]

    def following(self, state: str, status: Status) -> str | None:
        """The state to change to now, if any.

        A state's own transitions are tried first, then those from any state, each in order. The
        first that holds decides, so one that names the present state keeps the boss in it.
        """
        for transition in self._leaving(state):
            if all(condition.holds(status) for condition in transition.conditions):
                stays = transition.source == ANY and transition.target == state
                return None if stays else transition.target
        return None

    def next_timeout(self, state: str, seconds: float) -> float | None:
        """The next time in a state at which a condition comes to hold."""
        times = [
            condition.value
            for transition in self._leaving(state)
            for condition in transition.conditions
            if condition.kind == "SECONDS" and condition.value * (1 - SLACK) > seconds
        ]
        return min(times, default=None)

    def _leaving(self, state: str) -> Iterator[Transition]:
        if state not in self.final:
            for source in (state, ANY):
                yield from (each for each in self.transitions if each.source == source)


@lru_cache(maxsize=8)
def check(machine: StateMachine, parts: tuple[str, ...]) -> None:
    """Refuse a machine that cannot run."""
    states = machine.states
    if not states:
        raise StonewrightError("The boss has no state. Add one.")
    if ANY in states or len(set(states)) < len(states):
        raise StonewrightError("A state has no name, or the name of another. Rename it.")
    for transition in machine.transitions:
        for name in (transition.source or transition.target, transition.target):
            if name not in states:
                raise StonewrightError(
                    f"The transition {transition} names a missing state, {name!r}. "
                    f"Add that state, or use one of: {', '.join(states)}."
                )
        for condition in transition.conditions:
            if condition.kind in ("PART_HEALTH", "LOST") and condition.part not in parts:
                raise StonewrightError(
                    f"The transition {transition} names an unknown part, {condition.part!r}. "
                    f"Use one of: {', '.join(parts)}."
                )
    if cycle := _cycle(machine):
        raise StonewrightError(
            f"The states {' > '.join(cycle)} would follow each other at once, for ever. "
            "Make one of their transitions wait for a hit or for some time."
        )


def _cycle(machine: StateMachine) -> list[str]:
    """States that could loop at once. Damage never heals, so its conditions can all hold."""
    instant = [t for t in machine.transitions if not t.waits and t.target not in machine.final]
    own = [t for t in instant if t.source != ANY and t.source not in machine.final]
    pulling = {t.target for t in instant if t.source == ANY}
    for transition in own:
        if transition.source in pulling:
            return [transition.source, transition.target, transition.source]
    order: TopologicalSorter[str] = TopologicalSorter()
    for transition in own:
        order.add(transition.target, transition.source)
    try:
        order.prepare()
    except CycleError as error:
        return error.args[1]
    return []
