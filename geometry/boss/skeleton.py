"""The bones of a rig that move something, as one tree without its controls."""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints, lengths
from ..core.triangles import dot, totals

NO_BONE = -1
# Rigify has up to three bones for a joint, and hangs those that deform on the others.
_LAYER = re.compile(r"^(DEF|ORG|MCH)[-_]")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


class Bones(NamedTuple):
    """A rig at rest, in a space whose Z is up."""

    names: list[str]
    parents: list[int]  # or NO_BONE
    heads: Floats  # (bones, 3)
    tails: Floats


class Skin(NamedTuple):
    """The vertices on a rig, in the space of its `Bones`."""

    points: Floats  # (n, 3)
    areas: Floats  # (n,), of the surface around each
    bones: Ints  # (n,), that weighs most on each, or NO_BONE
    props: Ints  # (n,), the number of its prop, from 1; 0 on a skinned mesh


def words_of(name: str) -> list[str]:
    """The words in a name, in lower case: "mixamorig:LeftUpLeg" has left, up and leg."""
    return [word.lower() for word in _WORD.findall(re.split(r"[:|]", name)[-1])]


class Skeleton:
    """Bones keep their numbers. Those that move no vertex are nobody's parent or child."""

    def __init__(self, bones: Bones, skin: Skin) -> None:
        """At least one vertex must have a bone. Those without go with the root."""
        self.bones, count = bones, len(bones.names)
        weighted = skin.bones != NO_BONE
        self.is_skinned: Bools = np.isin(np.arange(count), skin.bones[skin.props == 0])
        # What a bone carries says nothing of its shape, unless it has nothing else.
        own = weighted & ((skin.props == 0) | ~self.is_skinned[skin.bones])
        self.skin = Skin(*(column[own] for column in skin))
        self.size = float(np.ptp(self.skin.points, axis=0).max())
        self.areas = np.bincount(self.skin.bones, self.skin.areas + 1e-30, count)
        self.centers = self.mean_of(self.skin.points)
        self.used: list[int] = np.flatnonzero(self.areas).tolist()
        self._twins = {_LAYER.sub("", bones.names[bone]): bone for bone in self.used}
        self.parents = dict.fromkeys(self.used, NO_BONE)
        for bone in self.used:
            self.parents[bone] = self._used_ancestor(bone)
        self.root = self._join_trees()
        self.vertex_bones: Ints = np.where(weighted, skin.bones, self.root)

    def mean_of(self, values: Floats) -> Floats:
        """The mean of (n, k) values over each bone's share of `skin`."""
        sums = np.zeros((len(self.areas), values.shape[1]))
        found = totals(self.skin.bones, values * (self.skin.areas[:, None] + 1e-30))
        sums[: len(found)] = found
        return sums / np.maximum(self.areas, 1e-300)[:, None]

    @cached_property
    def children(self) -> dict[int, list[int]]:
        children: dict[int, list[int]] = {bone: [] for bone in self.used}
        for bone in self.used:
            if bone != self.root:
                children[self.parents[bone]].append(bone)
        return children

    def branch(self, bone: int) -> list[int]:
        """A bone and all below it, parents first."""
        found = [bone]
        for each in found:
            found += self.children[each]
        return found

    def lineage(self, bone: int) -> list[int]:
        """A bone and all above it, nearest first."""
        found = [bone]
        while self.parents[found[-1]] != NO_BONE:
            found.append(self.parents[found[-1]])
        return found

    def _used_ancestor(self, bone: int) -> int:
        names, above = self.bones.names, bone
        while above != NO_BONE:
            used = above if above != bone and above in self.parents else None
            used = self._twins.get(_LAYER.sub("", names[above])) if used is None else used
            if used is not None and bone not in self.lineage(used):
                return used
            above = self.bones.parents[above]
        return NO_BONE

    def _join_trees(self) -> int:
        """Hang each loose tree, such as a prop's control, on the nearest bone. Gives the root."""
        trees: dict[int, list[int]] = {}
        for bone in self.used:
            trees.setdefault(self.lineage(bone)[-1], []).append(bone)
        heads, spans = self.bones.heads, self.bones.tails - self.bones.heads
        middle = np.average(self.centers, axis=0, weights=self.areas)

        def centrality(top: int) -> tuple[bool, float]:
            members = trees[top]
            center = np.average(self.centers[members], axis=0, weights=self.areas[members])
            return bool(self.is_skinned[members].any()), -float(lengths(center - middle))

        root = joining = max(trees, key=centrality)
        gaps, nearest = np.full(len(heads), np.inf), np.full(len(heads), root)
        while True:
            for bone in trees.pop(joining):
                offsets, span = heads - heads[bone], spans[bone]
                along = (offsets @ span / max(float(dot(span, span)), 1e-300)).clip(0, 1)
                distances = lengths(offsets - along[:, None] * span)
                nearest[distances < gaps] = bone
                gaps = np.minimum(gaps, distances)
            if not trees:
                return root
            joining = min(trees, key=lambda top: (not self.is_skinned[top], gaps[top]))
            self.parents[joining] = int(nearest[joining])
