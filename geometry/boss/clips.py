"""Which of a rig's clips suit a boss, by their names."""

from collections.abc import Iterable

from .skeleton import words_of

# A word counts by its beginning, so that "Walking" is a walk.
_WORDS = {
    "Idle": ("idle", "stand", "breath"),
    "Walk": ("walk",),
    "Run": ("run", "sprint", "charg", "gallop", "jog"),
    "Attack": ("attack", "punch", "kick", "slash", "swing", "swip", "bite", "stab", "smash"),
}
_UNFIT = ("back", "strafe", "sit", "lie", "jump", "death", "die", "ranged", "pose", "up")
_STAND_INS = {"Walk": "Run", "Run": "Walk"}


def fitting(names: Iterable[str], purpose: str) -> list[str]:
    """The names that suit "Idle", "Walk", "Run" or "Attack", plainest first."""

    def fits(name: str) -> bool:
        words = words_of(name)
        is_unfit = any(word in _UNFIT or word.startswith("backward") for word in words)
        return not is_unfit and any(word.startswith(_WORDS[purpose]) for word in words)

    return sorted(filter(fits, names), key=lambda name: len(words_of(name)))


def gaits(names: list[str]) -> dict[str, str]:
    """The name of a clip for each of "Idle", "Walk" and "Run" that has one."""
    found = {
        gait: fitting(names, gait) or fitting(names, _STAND_INS.get(gait, gait))
        for gait in ("Idle", "Walk", "Run")
    }
    return {gait: choices[0] for gait, choices in found.items() if choices}
