"""What differs between kinds of kit. Towns and houses each register theirs."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from ...geometry.core.arrays import Floats
from ...geometry.core.patterns import Patterns
from ...geometry.kits.pieces import Designs, Gap, KitPiece
from ..store.root import RootSettings


class CompiledKit(Protocol):
    """A kit made ready for one kind of root to build with."""

    fingerprint: str


class KitKind(NamedTuple):
    pieces: Callable[[], Mapping[str, KitPiece]]
    compiled: Callable[[Designs], CompiledKit]
    gaps: Callable[[Designs], list[Gap]]
    unit: Callable[[RootSettings], float]  # the meters in a piece's unit, from a root's settings
    ground: Callable[[RootSettings], Floats]  # (n, 2) local points round what a root can build on
    # About how often a root would build each piece. It refuses designs that cannot build the root.
    copies: Callable[[RootSettings, Designs], Mapping[str, int]]
    patterns: Patterns  # of the kit's own materials
    shortages: Callable[[Designs], list[str]] = lambda _: []  # why some roots could not be built


KIT_KINDS: dict[str, KitKind] = {}  # by the kind of root that builds with the kit
