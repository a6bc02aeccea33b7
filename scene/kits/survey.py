"""Turning what stands in a kit into designs, and finding what is wrong with it."""

from collections import defaultdict
from math import isfinite
from typing import Any, NamedTuple

from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Mesh
from ...geometry.house.marks import Marks
from ...geometry.kits.pieces import Design, Gap, KitPiece, fault_of
from .reading import Slots, read_models
from .workbench import Workbench, is_untouched, part_of

_NEIGHBORS_NAMED = 2


class Problem(NamedTuple):
    """Something wrong with a kit. `side` and `neighbors` are set where a seam is open."""

    message: str
    piece: str = ""
    object: Any = None
    side: str = ""
    neighbors: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.message


class Survey:
    """A kit as it stands now. Pieces that are untouched, missing or unusable have no designs."""

    def __init__(self, bench: Workbench) -> None:
        bench.settle()
        self._bench = bench
        self._objects: dict[str, list[Any]] = defaultdict(list)
        self.problems: list[Problem] = []
        self.refusals: list[Problem] = []  # with which the kit cannot be applied
        slots = Slots()
        designs = defaultdict(list)
        variants = bench.variants()
        objects = [obj for objects in variants.values() for obj in objects]
        for obj, model in zip(objects, read_models(objects, slots), strict=True):
            piece = bench.pieces[part_of(obj).piece]
            design = self._design(obj, model, piece, variants[piece.name])
            if design.weight > 0 or piece.marks:
                designs[piece.name].append(design)
                self._objects[piece.name].append(obj)
        self.designs = {
            name: listed for name, listed in designs.items() if _differs(bench.pieces[name], listed)
        }
        self.materials = slots.materials if self.designs else []

    def gap_problem(self, gap: Gap) -> Problem:
        obj = self._objects[gap.module][gap.variant]
        named = [f'"{name}"' for name in gap.neighbors[:_NEIGHBORS_NAMED]]
        more = len(gap.neighbors) - len(named)
        neighbors = f"{', '.join(named)} or {more} more" if more else " or ".join(named)
        subject = _subject(obj, self._bench.pieces[gap.module])
        message = f"{subject} does not meet {neighbors} on its {gap.side}."
        return Problem(message, gap.module, obj, gap.side, tuple(gap.neighbors))

    def stray_problems(self) -> list[Problem]:
        """Models that will not be built, apart from those that a modifier uses."""
        tools = {
            getattr(modifier, setting.identifier)
            for objects in self._objects.values()
            for obj in objects
            for modifier in obj.modifiers
            for setting in modifier.bl_rna.properties
            if setting.type == "POINTER"
        }
        advice = "is not part of any module or prop. Join it to one, or move it out of the kit."
        strays = [obj for obj in self._bench.strays() if obj not in tools]
        return [Problem(f'"{obj.name}" {advice}', object=obj) for obj in strays]

    def _design(self, obj: Any, model: Mesh, piece: KitPiece, variants: list[Any]) -> Design:
        weight, fault = part_of(obj).weight, None
        own = None if is_untouched(obj, model) else model.at(model.points / self._bench.unit)
        if not isfinite(weight) or weight < 0:
            weight, fault = 1.0, f"has the weight {weight:g}. Give it one above zero"
        elif not (piece.marks or any(part_of(variant).weight for variant in variants)):
            fault = "has no variant with a weight above zero. Give it one"
        elif own and weight:
            fault = fault_of(own, piece)
        if fault is None:
            return self._marked(Design(own, weight), obj, piece)
        message = f"{_subject(obj, piece)} {fault}. Until then the built-in one takes its place."
        self.problems.append(Problem(message, piece.name, obj))
        return Design(None, weight)

    def _marked(self, design: Design, obj: Any, piece: KitPiece) -> Design:
        own = Marks.from_text(part_of(obj).marks)
        if piece.marks and design.weight:
            try:
                (own or piece.marks).piece(obj.name, design.model or piece.model).check()
            except StonewrightError as refusal:
                self.refusals.append(Problem(str(refusal), piece.name, obj))
        return design._replace(marks=own)


def _differs(piece: KitPiece, designs: list[Design]) -> bool:
    """A house's pieces compete with each other, so a weight alone makes a difference there."""
    return designs != [Design(None)] if piece.marks else any(one.model for one in designs)


def _subject(obj: Any, piece: KitPiece) -> str:
    return f"The {piece.title}" + ("" if obj.name == piece.name else f' (object "{obj.name}")')
