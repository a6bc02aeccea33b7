"""Tries a cut with one nudge after another, until its patch passes the checks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from ..core.arrays import Ints
from ..core.errors import StonewrightError
from ..core.steps import Steps, between
from .brush import Brush
from .crossings import TieError
from .patch import CutPatch
from .pinches import pinched_sides, without_pinches
from .region import Region
from .section import Section, find_section
from .solid import Solid
from .stitch import MIN_HEIGHT, Stitcher

MAX_NUDGES = 8
# After this many nudges, a closed patch is taken even if four faces meet at one of its edges.
NUDGES_BEFORE_PINCH = 3


@dataclass
class CutAttempt:
    """A patch for one side of a section, with the checks that it has to pass."""

    stitcher: Stitcher
    patch: CutPatch

    @property
    def section(self) -> Section:
        return self.stitcher.section

    def only_touches(self, region: Region, seed: int) -> bool:
        """Whether it counts as a miss, given the region and the nudge that it began with."""
        return False

    def is_closed(self) -> bool:
        raise NotImplementedError

    def pinches(self) -> Ints:
        """The `pinched_sides` in and around the patch."""
        raise NotImplementedError


T = TypeVar("T", bound=CutAttempt)


def first_clean(
    solid: Solid, brush: Brush, make: Callable[[Stitcher, CutPatch], T], *, inner: bool, advice: str
) -> Steps[T | None]:
    """The first attempt that is clean, or else the least pinched; None for a miss."""
    region = Region.around(solid, brush)
    candidates: list[tuple[int, T]] = []

    def was_pinched() -> bool:
        return len(pinched_sides(region.triangles[region.bounding])) > 0

    for seed in range(MAX_NUDGES):
        yield 0.15
        try:
            section = yield from between(0.15, 0.8, find_section(solid, region, brush, seed))
            if section.misses:
                return None
            stitcher = Stitcher(solid, section)
            for merge, join in ((True, True), (True, False), (False, False)):
                attempt = make(stitcher, stitcher.patch(inner=inner, merge=merge, join=join))
                yield 0.9
                if join and attempt.only_touches(region, seed):
                    return None
                if not attempt.is_closed():
                    continue
                if not len(pinches := attempt.pinches()):
                    return attempt
                # Splitting the pinches of a leaf with two sides would open it.
                if inner or not was_pinched():
                    split = without_pinches(
                        solid, attempt.patch, pinches, MIN_HEIGHT * region.nudge
                    )
                    if split and not len((parted := replace(attempt, patch=split)).pinches()):
                        return parted
                candidates.append((len(pinches), attempt))
        except TieError:
            continue
        if candidates and (seed + 1 >= NUDGES_BEFORE_PINCH or was_pinched()):
            break
    if not candidates:
        raise StonewrightError(
            f"This cut cannot be made cleanly, so the mesh is unchanged. {advice}, or "
            "tidy the mesh there with Mesh > Clean Up > Merge by Distance."
        )
    best = min(candidates, key=lambda candidate: candidate[0])[1]
    return replace(best, patch=best.patch.without_folds())
