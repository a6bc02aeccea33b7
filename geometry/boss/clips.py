"""Which of a rig's clips suit a boss, by their names."""

from collections.abc import Iterable

from .parts import TORSO
from .skeleton import words_of

# A word counts by its beginning, so that "Walking" is a walk.
_WORDS = {
    "Idle": ("idle", "stand", "breath"),
    "Walk": ("walk",),
    "Run": ("run", "sprint", "charg", "gallop", "jog"),
    "Attack": ("attack", "punch", "kick", "slash", "swing", "swip", "bite", "stab", "smash"),
}
_UNFIT = ("back", "block", "strafe", "sit", "lie", "jump", "death", "die", "ranged", "pose", "up")
_STRIKES = {"leg": {"kick", "stomp"}, "head": {"bite", "head", "headbutt"}, "tail": {"tail"}}
_STAND_INS = {"Walk": "Run", "Run": "Walk"}


def fitting(names: Iterable[str], purpose: str) -> list[str]:
    """The names that suit "Idle", "Walk", "Run" or "Attack", plainest first."""

    def fits(name: str) -> bool:
        words = words_of(name)
        is_unfit = any(word in _UNFIT or word.startswith("backward") for word in words)
        return not is_unfit and any(word.startswith(_WORDS[purpose]) for word in words)

    return sorted(filter(fits, names), key=lambda name: (len(words_of(name)), name))


def gaits(names: list[str]) -> dict[str, str]:
    """The name of a clip for each of "Idle", "Walk" and "Run" that has one."""
    found = {
        gait: fitting(names, gait) or fitting(names, _STAND_INS.get(gait, gait))
        for gait in ("Idle", "Walk", "Run")
    }
    return {gait: choices[0] for gait, choices in found.items() if choices}


def striking_parts(name: str, parts: Iterable[str]) -> list[str]:
    """The parts that an attack may be made with: the arms, unless its name says otherwise."""
    words = set(words_of(name))
    kind = next((kind for kind, tells in _STRIKES.items() if words & tells), "arm")
    parts = [part for part in parts if part != TORSO]
    return [part for part in parts if kind in part.split()] or parts
