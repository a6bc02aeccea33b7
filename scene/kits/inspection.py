"""Turning what stands in a kit into designs, and finding what is wrong with it."""

from collections import defaultdict
from math import isfinite
from typing import Any, NamedTuple

from bpy.types import Object

from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Mesh
from ...geometry.house.pieces import PieceType
from ...geometry.kits.pieces import Design, Gap, KitPiece, fault_of
from ..store.kits import KitPart
from ..store.migrations import require_readable
from .parts import KitParts, is_untouched
from .reading import MaterialSlots, read_models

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


class KitInspection:
    """A kit as it stands now. Pieces that are untouched, missing or unusable have no designs."""

    def __init__(self, parts: KitParts) -> None:
        parts.assign_guides()
        self._parts = parts
        self._objects: dict[str, list[Object]] = defaultdict(list)
        self.problems: list[Problem] = []
        self.refusals: list[Problem] = []  # with which the kit cannot be applied
        slots = MaterialSlots()
        designs = defaultdict(list)
        variants = parts.variants()
        objects = [obj for objects in variants.values() for obj in objects]
        for obj, model in zip(objects, read_models(objects, slots), strict=True):
            piece = parts.pieces[KitPart.of(obj).piece]
            design = self._design(obj, model, piece, variants[piece.name])
            if design.weight > 0 or piece.marks:
                designs[piece.name].append(design)
                self._objects[piece.name].append(obj)
        self.designs = {
            name: listed for name, listed in designs.items() if _differs(parts.pieces[name], listed)
        }
        self.materials = slots.materials if self.designs else []

    def gap_problem(self, gap: Gap) -> Problem:
        obj = self._objects[gap.module][gap.variant]
        named = [f'"{name}"' for name in gap.neighbors[:_NEIGHBORS_NAMED]]
        more = len(gap.neighbors) - len(named)
        neighbors = f"{', '.join(named)} or {more} more" if more else " or ".join(named)
        subject = _subject(obj, self._parts.pieces[gap.module])
        message = f"{subject} does not meet {neighbors} on its {gap.side}."
        return Problem(message, gap.module, obj, gap.side, tuple(gap.neighbors))

    def loose_model_problems(self) -> list[Problem]:
        """A problem for each model that will not be built, apart from those that modifiers use."""
        used = {
            getattr(modifier, setting.identifier)
            for objects in self._objects.values()
            for obj in objects
            for modifier in obj.modifiers
            for setting in modifier.bl_rna.properties
            if setting.type == "POINTER"
        }
        advice = "is not part of any module or prop. Join it to one, or move it out of the kit."
        unused = [obj for obj in self._parts.loose_models() if obj not in used]
        return [Problem(f'"{obj.name}" {advice}', object=obj) for obj in unused]

    def _design(self, obj: Object, model: Mesh, piece: KitPiece, variants: list[Object]) -> Design:
        require_readable(part := KitPart.of(obj))
        weight, fault = part.weight, None
        own = None if is_untouched(obj, model) else model.at(model.points / self._parts.unit)
        if not isfinite(weight) or weight < 0:
            weight, fault = 1.0, f"has the weight {weight:g}. Give it one above zero"
        elif not (piece.marks or any(KitPart.of(variant).weight for variant in variants)):
            fault = "has no variant with a weight above zero. Give it one"
        elif own and weight:
            fault = fault_of(own, piece)
        if fault is None:
            return self._marked(Design(own, weight), obj, piece)
        message = f"{_subject(obj, piece)} {fault}. Until then the built-in one takes its place."
        self.problems.append(Problem(message, piece.name, obj))
        return Design(None, weight)

    def _marked(self, design: Design, obj: Object, piece: KitPiece) -> Design:
        own = KitPart.of(obj).read_marks()
        if piece.marks and design.weight:
            try:
                PieceType(obj.name, design.model or piece.model, own or piece.marks).check()
            except StonewrightError as refusal:
                self.refusals.append(Problem(str(refusal), piece.name, obj))
        return design._replace(marks=own)


def _differs(piece: KitPiece, designs: list[Design]) -> bool:
    """Whether designs differ from the built-in piece. In a house, even a weight counts."""
    return designs != [Design(None)] if piece.marks else any(one.model for one in designs)


def _subject(obj: Object, piece: KitPiece) -> str:
    return f"The {piece.title}" + ("" if obj.name == piece.name else f' (object "{obj.name}")')
