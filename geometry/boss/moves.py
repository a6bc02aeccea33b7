"""The golem's moves. Each gives a pose for a phase from 0 to 1.

A pose turns bones by degrees about the golem's own axes: +X bows the chest and swings a limb
back, +Y leans to its left, and +Z turns to its left. LIFT moves the hips, in meters.
"""

from collections.abc import Callable
from functools import partial
from math import cos, pi, sin
from typing import NamedTuple

import numpy as np

from .duel import IMPACT

Pose = dict[str, tuple[float, float, float]]
LIFT = "lift"


class Move(NamedTuple):
    seconds: float
    pose: Callable[[float], Pose]


def _idle(phase: float) -> Pose:
    breath, glance = sin(4 * pi * phase), sin(2 * pi * phase)
    return {
        "Chest": (3 + 2 * breath, 0, 3 * glance),
        "Skull": (2 - 2 * breath, 5 * glance, 16 * glance),
        "Arm.L": (-4, -3 - 2 * breath, 0),
        "Arm.R": (-4, 3 + 2 * breath, 0),
        "Fist.L": (-14 - 3 * breath, 0, 0),
        "Fist.R": (-14 - 3 * breath, 0, 0),
    }


def _walk(phase: float, fury: float = 0.0) -> Pose:
    stride, sway = sin(2 * pi * phase), cos(2 * pi * phase)
    swing = (22 + 14 * fury) * stride
    return {
        LIFT: (0, 0, 0.14 + 0.16 * abs(stride)),
        "Hips": (0, 7 * sway, 7 * stride),
        "Chest": (7 + 10 * fury, -3 * sway, -15 * stride),
        "Skull": (-3 - 9 * fury, -4 * sway, 8 * stride),
        "Leg.L": (24 * stride, -7 * sway, 0),
        "Leg.R": (-24 * stride, -7 * sway, 0),
        "Arm.L": (-8 - swing, -6 - 14 * fury, 0),
        "Arm.R": (-8 + swing, 6 + 14 * fury, 0),
        "Fist.L": (-28 - 42 * fury - 10 * stride, 0, 0),
        "Fist.R": (-28 - 42 * fury + 10 * stride, 0, 0),
    }


def _limp(phase: float) -> Pose:
    """A hop on the right leg, with the left arm as a crutch."""
    hop, swing = max(sin(2 * pi * phase), 0), cos(2 * pi * phase)
    return {
        LIFT: (0.2, 0, 0.4 * hop + 0.1),
        "Hips": (0, 9 - 7 * hop, 0),
        "Chest": (12 + 5 * swing, 5, 8 * swing),
        "Skull": (-8, -12, -6 * swing),
        "Leg.R": (16 * swing, -12 + 7 * hop, 0),
        "Arm.L": (-22 - 18 * swing, -16, 0),
        "Arm.R": (-10 + 12 * swing, 35 + 22 * hop, 0),
        "Fist.R": (-45, 0, 0),
    }


def _crawl(phase: float) -> Pose:
    pull, lift = sin(2 * pi * phase), cos(2 * pi * phase)
    return {
        LIFT: (0, 1.6, -1.25),
        "Hips": (62, 0, 5 * pull),
        "Chest": (-6, 8 * pull, 6 * lift),
        "Skull": (-44, -6 * pull, 0),
        "Leg.L": (36, 0, 0),
        "Leg.R": (36, 0, 0),
        "Arm.L": (-98 - 24 * pull - 12 * max(lift, 0), -14, 0),
        "Arm.R": (-98 + 24 * pull - 12 * max(-lift, 0), 14, 0),
        "Fist.L": (-30 + 22 * pull, 0, 0),
        "Fist.R": (-30 - 22 * pull, 0, 0),
    }


def _flail(phase: float) -> Pose:
    slow, fast = 2 * pi * phase, 4 * pi * phase
    return _walk(2 * phase % 1) | {
        "Chest": (-4 + 7 * sin(fast), 9 * cos(slow), 38 * sin(slow)),
        "Arm.L": (-65 + 55 * sin(fast), -45 - 25 * cos(fast), 0),
        "Arm.R": (-65 - 55 * sin(fast + 1), 45 - 25 * cos(fast + 1), 0),
        "Fist.L": (-40 + 30 * cos(fast), 0, 0),
        "Fist.R": (-40 - 30 * cos(fast), 0, 0),
    }


def _tremble(phase: float) -> Pose:
    shake, rattle = sin(6 * pi * phase), sin(8 * pi * phase + 1)
    return {"Chest": (10 + 2 * rattle, 3 * shake, 2 * rattle), "Skull": (16, -5 * shake, 0)}


def _attack(raised: Pose, landed: Pose, phase: float) -> Pose:
    """An attack that rears up slowly, holds, and comes down at once."""
    times = (0, 0.55 * IMPACT, 0.86 * IMPACT, IMPACT, (1 + IMPACT) / 2, 1)
    up = np.interp(phase, times, (0, 0.92, 1, 0, 0, 0))
    down = np.interp(phase, times, (0, 0, 0, 1, 0.95, 0))
    return {
        bone: tuple(up * np.array(raised[bone]) + down * np.array(landed[bone])) for bone in raised
    }


def _slam(phase: float) -> Pose:
    raised = {"Chest": (-14, -10, 22), "Skull": (16, 6, -18), "Arm.L": (-150, -8, -14)}
    landed = {"Chest": (34, 12, -30), "Skull": (-24, -6, 22), "Arm.L": (-58, 6, 0)}
    return _attack({**raised, "Fist.L": (-50, 0, 0)}, {**landed, "Fist.L": (-6, 0, 0)}, phase)


def _topple(phase: float) -> Pose:
    raised: Pose = {"Chest": (-32, 0, 0), "Skull": (-14, 0, 0)}
    return _attack(raised, {"Chest": (78, 0, 0), "Skull": (10, 0, 0)}, phase)


def _mirrored(move: Callable[[float], Pose], phase: float) -> Pose:
    other = {"L": "R", "R": "L"}
    return {
        bone[:-1] + other.get(bone[-1], bone[-1]): (-x, y, z) if bone == LIFT else (x, -y, -z)
        for bone, (x, y, z) in move(phase).items()
    }


# These loop, and pose every bone.
GAITS = {
    "Idle": Move(5.0, _idle),
    "Walk": Move(1.5, _walk),
    "Charge": Move(1.0, partial(_walk, fury=1.0)),
    "Limp Left": Move(1.0, _limp),
    "Limp Right": Move(1.0, partial(_mirrored, _limp)),
    "Crawl": Move(1.5, _crawl),
    "Flail": Move(1.75, _flail),
}
# This loops too, and leaves the rest of the body as it was, upright or not.
TREMBLE = {"Tremble": Move(0.75, _tremble)}
# These play once, over a gait. Each has the part that it needs.
ATTACKS = {
    "Slam Right": ("right arm", Move(2.0, partial(_mirrored, _slam))),
    "Slam Left": ("left arm", Move(2.0, _slam)),
    "Topple": ("torso", Move(2.0, _topple)),
}
