"""The joints through which one skinned mesh shows every stage of a fight.

An engine cannot key visibility, so a face is hidden by shrinking its joints. If its corners have
equal weights, a joint under each of their bones shrinks it to a point. Any other face would be left
stretched between its bones. It needs a copy of them, which shrinks as a whole and must be keyed for
as long as it is shown. So that few copies are keyed at a time, they last for aligned blocks of 1,
2, 4 and so on stages, and such a face is stored for each block in its life.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints
from ..core.mesh import Attribute, Mesh
from ..core.steps import Steps
from .stages import BIRTH, DEATH, WEIGHTS, joined, part_of

RIG = -1  # as a bone: the rig itself, which is the parent of its root bones
WEIGHT_DIGITS = 4

Weights = tuple[tuple[int, float], ...]


class Joint(NamedTuple):
    """A joint that rests where a bone does."""

    bone: int
    stages: range  # in which it is shown
    is_leaf: bool  # whether it hangs under the bone, and is not a copy of it
    parent: int | None  # its index among the joints


def skinned(mesh: Mesh, parents: Sequence[int]) -> Steps[tuple[Mesh, list[Joint]]]:
    """A mesh with lifetimes and weights on bones, weighted to joints. Parents come first."""
    whole, joints = range(int(mesh[DEATH].max())), list[Joint]()

    @cache
    def joint_for(bone: int, stages: range, is_leaf: bool) -> int:
        if is_leaf or bone == RIG:
            parent = None if stages == whole else joint_for(bone, whole, False)
        else:
            parent = joint_for(parents[bone], stages, False)
        joints.append(Joint(bone, stages, is_leaf, parent))
        return len(joints) - 1

    for bone in range(RIG, len(parents)):
        joint_for(bone, whole, False)
    kinds: dict[Weights, int] = {}
    of_points = np.array([kinds.setdefault(_shares(each), len(kinds)) for each in mesh[WEIGHTS]])
    shares, groups, parts = list(kinds), _groups(mesh, of_points[mesh.corners], whole), []
    for (stages, is_leaf), faces in groups.items():
        part, points = part_of(mesh, np.concatenate(faces))
        used, inverse = np.unique(of_points[points], return_inverse=True)
        weights = np.empty(len(used), object)
        for row, kind in enumerate(used.tolist()):
            weights[row] = [(joint_for(b, stages, is_leaf), w) for b, w in shares[kind]]
        parts.append(part.with_attributes({WEIGHTS: Attribute("POINT", "", weights[inverse])}))
        yield len(parts) / len(groups)
    return joined(parts).without(BIRTH, DEATH), joints


def blocks(stages: range, whole: range) -> Iterator[range]:
    """The fewest aligned blocks that make up some stages. The last may end with the fight."""
    top = 1 << (whole.stop - 1).bit_length()
    start, stop = stages.start, top if stages.stop == whole.stop else stages.stop
    while start < stages.stop:
        size = min(start & -start or top, 1 << (stop - start).bit_length() - 1)
        yield range(start, min(start + size, stages.stop))
        start += size


def _groups(mesh: Mesh, kinds: Ints, whole: range) -> dict[tuple[range, bool], list[Ints]]:
    """The faces for each run of stages and kind of joint. `kinds` numbers corners' weights."""
    is_rigid = np.minimum.reduceat(kinds, mesh.starts) == np.maximum.reduceat(kinds, mesh.starts)
    rows = np.column_stack([mesh[BIRTH], mesh[DEATH], is_rigid])
    order = np.lexsort(rows.T)
    groups = defaultdict[tuple[range, bool], list[Ints]](list)
    for faces in np.split(order, np.flatnonzero(np.diff(rows[order], axis=0).any(axis=1)) + 1):
        birth, death, is_leaf = rows[faces[0]].tolist()
        life = range(birth, death)
        for stages in [life] if is_leaf else blocks(life, whole):
            groups[stages, bool(is_leaf) and stages != whole].append(faces)
    return groups


def _shares(pairs: Sequence[tuple[int, float]]) -> Weights:
    """Weights that add up to 1. A point that has none stays with the rig."""
    total = sum(weight for _, weight in pairs) or 1
    shares = ((bone, round(weight / total, WEIGHT_DIGITS)) for bone, weight in sorted(pairs))
    return tuple(each for each in shares if each[1]) or ((RIG, 1.0),)
