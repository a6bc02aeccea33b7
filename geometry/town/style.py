"""What the engine asks of a style. Only its measures and patterns have no default."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from ..core.arrays import Ints
from ..core.mesh import Mesh
from ..core.patterns import Patterns
from ..core.sketch import Sketch
from .generator import GeneratorSettings
from .measures import MeasuredCase, Measures
from .modules import plain_module
from .placement import PlacementContext
from .props import Family, PropTable
from .site import Site
from .survey import LabelPatches

DrawTrim: TypeAlias = Callable[[Sketch, MeasuredCase], None]
ChooseTrims: TypeAlias = Callable[[PlacementContext[Any], Ints, Ints], Mapping[str, ArrayLike]]


class Rule(NamedTuple):
    """One step of planning. It may look `planner.REACH` edges from what it changes, no farther."""

    apply: Callable[[PlacementContext[Any]], None]
    switch: str | None = None  # the name under which a user turns it off


@dataclass(frozen=True, eq=False)
class Style:
    measures: Measures
    patterns: Patterns
    # A case's share of the shell, in barycentric coordinates and heights.
    module: Callable[[MeasuredCase], Mesh] = plain_module
    trims: Mapping[str, DrawTrim] = field(default_factory=dict)
    trim_colliders: Mapping[str, DrawTrim] = field(default_factory=dict)  # by the trim's name
    props: PropTable = field(default_factory=lambda: PropTable({}))
    plants: tuple[str, str] | None = None  # the props that are a lawn's grass and flowers

    families: Mapping[str, Family] = field(default_factory=dict)  # by their headings
    # The props that are doors, each with how far its threshold lies before its origin.
    doors: Mapping[str, float] = field(default_factory=dict)
    recess: str | None = None  # the prop that lines a sunk door's hole: x within 1, y to -1, z to 1
    site: type[Site] = Site  # the tables that the rules read, and the paints
    shape_rules: Sequence[Rule] = ()  # move walls and lift roofs
    prop_rules: Sequence[Rule] = ()  # run after those, and not at all for the bare shell
    # For prisms on these triangles and layers, where each trim is wanted. Unnamed ones always are.
    choose_trims: ChooseTrims = lambda *_: {}
    # A number for the key of each cell of a patch that the rules treat as a whole. The roofs
    # among them are terraces, which are flat and get stairs.
    label_patches: LabelPatches = lambda *_: {}
    switches: Mapping[str, str] = field(default_factory=dict)  # each with its description

    generator: GeneratorSettings = field(default_factory=GeneratorSettings)
