"""A boss's state machine and parts as plain data, in the form that the manual gives."""

from collections.abc import Mapping
from typing import Any

from ....geometry.boss.duel import IMPACT
from ....geometry.boss.machine import Condition
from ...boss import Boss
from ...boss.health import feet_and_height
from ...boss.state_machine import checked

VERSION = 1  # of the form. Keys may be added without a new one.


def boss_extras(obj: Any, clips: Mapping[Any, str], unit: float) -> dict[str, Any]:
    """`clips` has the name of each action that is in the file, and `unit` is in meters."""
    boss, height = Boss(obj), feet_and_height(obj)[1]
    settings, machine = boss.settings, checked(boss.settings)
    states = {
        state.name: {
            "clip": clips.get(state.action),
            "speed": _number(state.speed * height * unit),
            "warning": _number(state.warning),
            "blind": state.is_blind,
            "final": state.is_final,
        }
        for state in settings.states
    }
    transitions = [
        {
            "from": each.source or None,
            "to": each.target,
            "when": [*map(_condition, each.conditions)],
        }
        for each in machine.transitions
    ]
    attacks = [
        {
            "clip": clips.get(attack.action),
            "part": attack.part or None,
            "impact": IMPACT,
            "last_resort": attack.is_last_resort,
        }
        for attack in settings.attacks
    ]
    health, lost = boss.part_health, boss.lost_parts
    parts = {
        part.name: {
            "share": _number(part.share),
            "health": _number(health[part.name]),
            "lost": part.name in lost,
        }
        for part in settings.parts
    }
    return {
        "stonewright": "boss",
        "version": VERSION,
        "health": _number(boss.health),
        "start": machine.states[0],
        "state": boss.state,
        "states": states,
        "transitions": transitions,
        "attacks": attacks,
        "parts": parts,
    }


def _condition(condition: Condition) -> dict[str, Any]:
    kind, value, part = condition
    terms: dict[str, dict[str, Any]] = {
        "HEALTH": {"at_most": _number(value)},
        "PART_HEALTH": {"part": part, "at_most": _number(value)},
        "LOST": {"part": part},
        "HITS": {"at_least": int(value)},
        "SECONDS": {"at_least": _number(value)},
    }
    return {"kind": kind.lower()} | terms[kind]


def _number(value: float) -> float:
    """A number without the noise that its 32 bits add."""
    return float(f"{value:.6g}")
