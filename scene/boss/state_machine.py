"""A boss's state machine between its stored form and the one that runs, and who listens to it."""

import sys
from collections.abc import Callable, Mapping

import bpy

from ...geometry.boss import machine
from ...geometry.boss.machine import Condition, StateMachine, Status, Transition
from ...geometry.boss.presets import Behavior, StateMachinePreset
from ...geometry.core.errors import StonewrightError
from ..store.boss import BossCondition, BossSettings, BossState, BossTransition
from ..store.cache import Cache

Listener = Callable[[str, str], object]

# The field that holds each kind of condition's number.
FIELDS = {"HEALTH": "share", "PART_HEALTH": "share", "HITS": "hits", "SECONDS": "seconds"}
BEHAVIOR = ("speed", "warning", "is_blind", "is_final")
MAX_ITEMS = 1000

# By session id. No boss's listeners are ever dropped, until another file is opened.
_listeners: Cache[list[Listener]] = Cache(sys.maxsize)


def read_machine(settings: BossSettings) -> StateMachine:
    return StateMachine(
        tuple(state.name for state in settings.states),
        frozenset(state.name for state in settings.states if state.is_final),
        tuple(map(_transition, settings.transitions)),
    )


def _transition(stored: BossTransition) -> Transition:
    return Transition(stored.source, stored.target, tuple(map(_condition, stored.conditions)))


def _condition(stored: BossCondition) -> Condition:
    kind = stored.kind
    return Condition(kind, getattr(stored, FIELDS[kind]) if kind in FIELDS else 0, stored.part)


def checked(settings: BossSettings, candidate: StateMachine | None = None) -> StateMachine:
    """The boss's machine, or one meant to replace it, if it can run."""
    candidate = candidate or read_machine(settings)
    if max(len(candidate.states), len(candidate.transitions)) > MAX_ITEMS:
        raise StonewrightError(f"A boss has at most {MAX_ITEMS} states, and as many transitions.")
    machine.check(candidate, tuple(settings.parts.keys()))
    return candidate


def behavior_of(stored: BossState) -> Behavior:
    return Behavior(stored.name, "", *(getattr(stored, field) for field in BEHAVIOR))


def status_of(settings: BossSettings, fps: float) -> Status:
    return Status(
        settings.health,
        {part.name: part.health for part in settings.parts},
        {part.name for part in settings.parts if part.is_lost},
        settings.hits - settings.hits_on_entry,
        (settings.clock - settings.clock_on_entry) / fps,
    )


def write_preset(
    settings: BossSettings, preset: StateMachinePreset, actions: Mapping[str, bpy.types.Action]
) -> None:
    settings.states.clear()
    settings.transitions.clear()
    for state in preset.states:
        store_state(settings, state, actions.get(state.action))
    for transition in preset.transitions:
        store_transition(settings, transition)


def store_state(
    settings: BossSettings, state: Behavior, action: bpy.types.Action | None
) -> BossState:
    stored = settings.states.add()
    stored.name, stored.action = state.name, action
    for field in BEHAVIOR:
        setattr(stored, field, getattr(state, field))
    return stored


def store_transition(settings: BossSettings, transition: Transition) -> BossTransition:
    stored = settings.transitions.add()
    stored.source, stored.target = transition.source, transition.target
    for condition in transition.conditions:
        each = stored.conditions.add()
        each.kind, each.part = condition.kind, condition.part
        if condition.kind in FIELDS:
            value = condition.value
            setattr(each, FIELDS[condition.kind], int(value) if condition.kind == "HITS" else value)
    return stored


def listen(obj: bpy.types.Object, listener: Listener) -> Callable[[], None]:
    listeners = _listeners.get(obj.session_uid, list)
    listeners.append(listener)

    def stop() -> None:
        if listener in listeners:
            listeners.remove(listener)

    return stop


def notify(obj: bpy.types.Object, changes: list[tuple[str, str]]) -> None:
    listeners = list(_listeners.get(obj.session_uid, list))
    for old, new in changes:
        for listener in listeners:
            listener(old, new)
