"""Groups a skeleton into a few plainly named parts, by its shape and with the help of its names."""

from math import pi
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints, lengths
from .skeleton import Skeleton, words_of

HEAD, TORSO, TAIL = "head", "torso", "tail"
_KINDS = ("arm", "wing", "leg")
_MEANINGS = {
    "arm": "arm upperarm lowerarm forearm hand elbow wrist",
    "wing": "wing",
    "leg": "leg upleg upperleg lowerleg foreleg hindleg thigh calf shin knee ankle foot paw hoof",
    HEAD: "head skull neck",
    TAIL: "tail",
    "shoulder": "shoulder clavicle collar collarbone",
    "trim": "cape cloak skirt coat robe dress scarf belt hair pony breast ear horn antenna antler",
}
_MEANING_OF = {word: meaning for meaning, words in _MEANINGS.items() for word in words.split()}
_SIDES = {"l": 1, "left": 1, "r": -1, "right": -1}

# In the skeleton's size: the least reach of a limb or tail that its names do not tell.
MIN_REACH = 0.15
LIMB_END = 0.25  # of a limb's reach
ON_THE_GROUND = 0.08  # of its height
# A bone lies to one side if the mean of its skin is this far out, of the root mean square.
TO_ONE_SIDE = 0.5
_QUARTER_TURN = np.array([[0.0, 1, 0], [-1, 0, 0], [0, 0, 1]])  # of row vectors, to the left


class Parts(NamedTuple):
    bones: dict[str, list[int]]  # of each part
    front: float  # the angle by which it faces away from the front that was assumed


class _Limb(NamedTuple):
    kind: str
    side: str
    bones: list[int]
    ahead: float  # how far forward its joint is


def find_parts(skeleton: Skeleton) -> Parts:
    """The parts of a skeleton that probably faces -Y."""
    turns = _turns_to_front(skeleton)
    figure = _Figure(skeleton, np.linalg.matrix_power(_QUARTER_TURN, turns % 4).T)
    return Parts(figure.parts(), turns * pi / 2)


def stumps(skeleton: Skeleton, parts: dict[str, list[int]], points: Floats, labels: Ints) -> Bools:
    """Whether each vertex is on a limb, and short of its end. `labels` counts the parts from 1."""
    found = np.zeros(len(points), bool)
    for label, (name, bones) in enumerate(parts.items(), 1):
        if bones and set(name.split()) & {*_KINDS}:
            reach = lengths(points[labels == label] - skeleton.bones.heads[bones[0]])
            found[labels == label] = reach < (1 - LIMB_END) * reach.max()
    return found


def side_of(name: str) -> int:
    """1 for a name that says left, -1 for right, and else 0. "r_toe.L" is a rear toe."""
    return next((_SIDES[word] for word in reversed(words_of(name)) if word in _SIDES), 0)


def _turns_to_front(skeleton: Skeleton) -> int:
    """How many quarter turns to the left lie between -Y and the skeleton's front."""
    used = [bone for bone in skeleton.used if skeleton.is_skinned[bone]] or skeleton.used
    centers = skeleton.centers[used] - skeleton.centers[used].mean(axis=0)
    sides = np.array([side_of(skeleton.bones.names[bone]) for bone in used])
    if sides.min() < 0 < sides.max():
        x, y, _ = sides @ centers
        return round(np.arctan2(y, x) / (pi / 2))

    def lopsidedness(axis: int) -> float:
        mirrored = centers * np.where(np.arange(3) == axis, -1, 1)
        return float(np.mean([lengths(centers - each).min() for each in mirrored]))

    if lopsidedness(0) <= 3 * lopsidedness(1) + 0.01 * skeleton.size:
        return 0
    # It stands sideways, and its head is at the end that is higher.
    return 1 if centers[centers[:, 2].argmax(), 0] > 0 else -1


class _Figure:
    """A skeleton in its own frame: X to its left, Y to its back, Z up, from the root's middle."""

    def __init__(self, skeleton: Skeleton, to_frame: Floats) -> None:
        self._skeleton, origin = skeleton, skeleton.centers[skeleton.root]
        self._points = (skeleton.skin.points - origin) @ to_frame
        self._centers = (skeleton.centers - origin) @ to_frame
        self._joints = (skeleton.bones.heads - origin) @ to_frame
        self._spread = np.sqrt(skeleton.mean_of(self._points[:, :1] ** 2)[:, 0])
        self._meanings = [
            {_MEANING_OF.get(word, "") for word in words_of(name)} for name in skeleton.bones.names
        ]

    def parts(self) -> dict[str, list[int]]:
        skeleton = self._skeleton
        head = self._named(HEAD, [])
        limbs = self._limbs(head)
        taken = [bone for limb in limbs for bone in limb.bones]
        tail = self._named(TAIL, head + taken)
        trunk = {bone for limb in limbs for bone in skeleton.lineage(limb.bones[0])[1:]}
        trunk = trunk or {skeleton.root}
        starts = {child for bone in trunk for child in skeleton.children[bone]}
        starts -= {*trunk, *taken, *tail, *head}
        ends = [skeleton.branch(bone) for bone in sorted(starts) if self._is_central(bone)]
        ends = [end for end in ends if self._is_own_shape(end) and not {*end} & {*head, *tail}]
        head = head or self._head_among(ends, limbs)
        tail = tail or self._tail_among([end for end in ends if not {*end} & {*head}], limbs)
        torso = sorted(set(skeleton.used) - {*head, *tail, *taken})
        parts = {HEAD: head, TORSO: torso, **_named_limbs(limbs), TAIL: tail}
        return {name: bones for name, bones in parts.items() if bones}

    def _named(self, meaning: str, taken: list[int]) -> list[int]:
        """The highest branch whose name has a meaning, if there is one."""
        skeleton = self._skeleton
        for bone in skeleton.branch(skeleton.root)[1:]:
            if meaning in self._meanings[bone] and bone not in taken:
                branch = skeleton.branch(bone)
                if not self._meanings_in(branch) & {*_KINDS} and "trim" not in self._meanings[bone]:
                    return branch
        return []

    def _limbs(self, head: list[int]) -> list[_Limb]:
        skeleton, branches = self._skeleton, []
        trunk = [skeleton.root]
        for bone in trunk:
            for child in skeleton.children[bone]:
                if child in head:
                    continue
                if self._is_central(child):
                    trunk.append(child)
                elif self._is_limb(branch := skeleton.branch(child)):
                    branches.append(branch)
        standing = [self._joints[each[0]] for each in branches if self._stands(each)]
        hip = max(standing, key=lambda joint: joint[1], default=None)
        limbs = [self._limb(branch, hip) for branch in branches]
        # A single bone beside a chain of its kind, such as one that twists, belongs to it.
        for single in [limb for limb in limbs if len(limb.bones) == 1]:
            chains = [limb for limb in limbs if limb[:2] == single[:2] and len(limb.bones) > 1]
            if chains:
                limbs.remove(single)
                min(chains, key=lambda limb: abs(limb.ahead - single.ahead)).bones.extend(
                    single.bones
                )
        return limbs

    def _is_central(self, bone: int) -> bool:
        meanings, children = self._meanings[bone], self._skeleton.children[bone]
        if "shoulder" in meanings and any(self._is_upper_arm(child) for child in children):
            return True
        if side_of(self._skeleton.bones.names[bone]) and meanings & {*_KINDS}:
            return False
        return bool(abs(self._centers[bone, 0]) <= TO_ONE_SIDE * self._spread[bone])

    def _is_upper_arm(self, bone: int) -> bool:
        words = set(words_of(self._skeleton.bones.names[bone]))
        return bool(words & {"arm", "upperarm"}) and not words & {"fore", "lower"}

    def _is_limb(self, branch: list[int]) -> bool:
        if self._meanings_in(branch) & {*_KINDS}:
            return True
        return self._is_own_shape(branch) and self._reach(branch) > MIN_REACH

    def _is_own_shape(self, branch: list[int]) -> bool:
        """Whether a branch is more than clothes, hair, or a prop on a bone of its own."""
        is_skinned = self._skeleton.is_skinned
        is_prop = len(branch) == 1 and is_skinned.any() and not is_skinned[branch[0]]
        return not is_prop and "trim" not in self._meanings[branch[0]]

    def _limb(self, branch: list[int], hip: Floats | None) -> _Limb:
        meanings, joint = self._meanings_in(branch), self._joints[branch[0]]
        kind = next((kind for kind in ("wing", "leg", "arm") if kind in meanings), None)
        if kind in (None, "arm") and self._stands(branch) and hip is not None:
            # Long arms may touch the ground too, but they hang from far above the hips.
            is_upright = joint[2] - hip[2] > max(hip[1] - joint[1], MIN_REACH * self._skeleton.size)
            kind = "arm" if is_upright else "leg"
        out = self._skeleton.areas[branch] @ self._centers[branch, 0]
        return _Limb(kind or "arm", "left" if out > 0 else "right", branch, -float(joint[1]))

    def _head_among(self, ends: list[list[int]], limbs: list[_Limb]) -> list[int]:
        """The end that lies farthest up and ahead."""
        skeleton = self._skeleton

        def prominence(end: list[int]) -> float:
            center = np.average(self._centers[end], axis=0, weights=skeleton.areas[end])
            return float(center[2] - center[1])

        head = max(ends, key=prominence, default=[])
        if not head or prominence(head) <= 0:
            return []
        if len(limbs) > 2 or any(limb.kind != "leg" for limb in limbs):
            return head
        last = head[0]  # Without shoulders, that end is the whole spine.
        while skeleton.children[last]:
            last = max(skeleton.children[last], key=lambda bone: skeleton.areas[bone])
        return [last]

    def _tail_among(self, ends: list[list[int]], limbs: list[_Limb]) -> list[int]:
        """An end that reaches back from the hips."""
        skeleton = self._skeleton
        legs = [limb for limb in limbs if limb.kind == "leg"]
        hind = min(legs, key=lambda limb: limb.ahead).bones[0] if legs else skeleton.root
        for end in ends:
            is_behind = self._centers[end[-1], 1] > self._joints[hind, 1]
            is_on_hips = skeleton.parents[end[0]] in skeleton.lineage(hind)
            if is_on_hips and is_behind and self._reach(end) > MIN_REACH:
                return end
        return []

    def _meanings_in(self, branch: list[int]) -> set[str]:
        return {meaning for bone in branch for meaning in self._meanings[bone]}

    def _skin_of(self, branch: list[int]) -> Floats:
        return self._points[np.isin(self._skeleton.skin.bones, branch)]

    def _reach(self, branch: list[int]) -> float:
        farthest = lengths(self._skin_of(branch) - self._joints[branch[0]]).max()
        return float(farthest) / self._skeleton.size

    def _stands(self, branch: list[int]) -> bool:
        skeleton = self._skeleton
        is_skin = skeleton.is_skinned[skeleton.skin.bones] | ~skeleton.is_skinned[branch].any()
        heights = self._points[is_skin, 2]
        lowest = self._points[is_skin & np.isin(skeleton.skin.bones, branch), 2].min()
        return bool(lowest - heights.min() <= ON_THE_GROUND * np.ptp(heights))


def _named_limbs(limbs: list[_Limb]) -> dict[str, list[int]]:
    named = {}
    for kind in _KINDS:
        for side in ("left", "right"):
            alike = [limb for limb in limbs if (limb.kind, limb.side) == (kind, side)]
            names = [f"{side} {kind} {number + 1}" for number in range(len(alike))]
            if len(alike) == 1:
                names = [f"{side} {kind}"]
            elif len(alike) == 2 and kind == "leg":
                names = [f"front {side} leg", f"hind {side} leg"]
            for name, limb in zip(names, sorted(alike, key=lambda limb: -limb.ahead), strict=True):
                named[name] = limb.bones
    return named
