"""The state machines that bosses start with."""

from collections.abc import Sequence
from typing import NamedTuple

from .machine import ANY, Condition, Transition


class Behavior(NamedTuple):
    """What a boss does in one state."""

    name: str
    action: str = ""  # one of the golem's moves, or a kind of clip
    speed: float = 0.0  # boss heights a second
    warning: float = 0.0  # seconds before a blow lands; zero for no attacks
    is_blind: bool = False
    is_final: bool = False


class StateMachinePreset(NamedTuple):
    states: tuple[Behavior, ...]
    transitions: tuple[Transition, ...]


def _when(source: str, target: str, *conditions: tuple[str, float] | str) -> Transition:
    """A transition. Among its conditions, a bare name is a part that has been lost."""
    each = (Condition("LOST", part=c) if isinstance(c, str) else Condition(*c) for c in conditions)
    return Transition(source, target, tuple(each))


_WAKING = (_when("idle", "fighting", ("HITS", 1)), _when("idle", "fighting", ("SECONDS", 3)))

DEFAULT = StateMachinePreset(
    (
        Behavior("idle", "Idle"),
        Behavior("fighting", "Walk", speed=0.3, warning=1.3),
        Behavior("enraged", "Run", speed=0.5, warning=0.9),
        Behavior("crumbling", "Walk", speed=0.1, warning=1.6),
        Behavior("defeated", is_final=True),
    ),
    (
        *_WAKING,
        _when("fighting", "enraged", ("HEALTH", 0.6)),
        _when(ANY, "crumbling", ("HEALTH", 0.25)),
        _when("crumbling", "defeated", ("HEALTH", 0.1)),
        _when("crumbling", "defeated", ("SECONDS", 4)),
    ),
)


def for_parts(parts: Sequence[str]) -> StateMachinePreset:
    """The default, with states for a lost head and a lost leg if there are such parts."""
    legs = [part for part in parts if "leg" in part.split()]
    heads = [part for part in parts if part == "head"]
    states = [Behavior("limping", "Walk", 0.18, 1.2)] * bool(legs)
    states += [Behavior("flailing", "Run", 0.45, 0.9, is_blind=True)] * bool(heads)
    transitions = [_when(ANY, "flailing", head) for head in heads]
    transitions += [_when(ANY, "limping", leg) for leg in legs]
    return StateMachinePreset(
        (*DEFAULT.states[:-2], *states, *DEFAULT.states[-2:]), (*DEFAULT.transitions, *transitions)
    )


GOLEM = StateMachinePreset(
    (
        Behavior("idle", "Idle"),
        Behavior("fighting", "Walk", 0.28, 1.4),
        Behavior("enraged", "Charge", 0.5, 0.9),
        Behavior("one-armed", "Charge", 0.42, 1.0),
        Behavior("limping left", "Limp Left", 0.26, 1.1),
        Behavior("limping right", "Limp Right", 0.26, 1.1),
        Behavior("crawling", "Crawl", 0.2, 1.2),
        Behavior("flailing", "Flail", 0.45, 0.8, is_blind=True),
        Behavior("crumbling", "Tremble"),
        Behavior("defeated", is_final=True),
    ),
    (
        *_WAKING,
        _when(ANY, "crumbling", ("HEALTH", 0.25)),
        _when(ANY, "crawling", "left leg", "right leg"),
        _when(ANY, "flailing", "head"),
        _when(ANY, "limping left", "left leg"),
        _when(ANY, "limping right", "right leg"),
        _when(ANY, "one-armed", "left arm"),
        _when(ANY, "one-armed", "right arm"),
        _when(ANY, "enraged", ("HEALTH", 0.85)),
        _when("crumbling", "defeated", ("HEALTH", 0.12)),
        _when("crumbling", "defeated", ("SECONDS", 2.5)),
    ),
)
