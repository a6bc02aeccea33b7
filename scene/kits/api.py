"""An artist's kit, as scripts and buttons see it."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches
from math import isfinite
from numbers import Real
from typing import Any

import bpy
import numpy as np

from ...geometry.core import palette
from ...geometry.core.errors import StonewrightError
from ...geometry.house.marks import Marks
from ...geometry.kits.pieces import require_buildable
from ...geometry.kits.seams import gap_marks
from ...geometry.town.style import RULES
from ..common import arguments
from ..common.materials import PaletteMaterials
from ..store.root import RootSettings
from ..store.wrapper import Root, kind_of, require_registered
from . import faces as face_edits
from .families import FAMILIES
from .in_use import warn_of
from .placing import free_place, show_in_scene
from .snapshot import (
    KIT_FORMAT_VERSION,
    kit_kind,
    kit_settings,
    lost_materials,
    read_snapshot,
    write_snapshot,
)
from .survey import Problem, Survey
from .workbench import VARIANT, Workbench, marks_of, part_of


class Kit:
    """Wraps a kit's collection. A piece is a module or a prop, and is known by its name."""

    def __init__(self, collection: bpy.types.Collection) -> None:
        require_registered()
        try:
            if kit_kind(collection) not in FAMILIES:
                name = getattr(collection, "name", collection)
                raise StonewrightError(
                    f'"{name!s:.60}" is not a kit. Pass the collection of one, or use Kit.create.'
                )
        except ReferenceError:
            raise StonewrightError("That kit was deleted. Undo, or create a new one.") from None
        self._uid = collection.session_uid
        if (version := self.settings.format_version) > KIT_FORMAT_VERSION:
            raise StonewrightError(
                f'The kit "{collection.name}" was saved by a newer Stonewright (format version '
                f"{version}; this one reads up to {KIT_FORMAT_VERSION}). Update the extension."
            )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Kit) and other._uid == self._uid

    def __hash__(self) -> int:
        return self._uid

    @classmethod
    def create(cls, town: Root, *, name: str | None = None) -> Kit:
        """Lay out the built-in pieces beside a town or house, which then builds with them."""
        if not isinstance(town, Root) or town.KIND not in FAMILIES:
            raise StonewrightError(
                f"A kit is made for a town or a house, not for {town!r:.60}. Pass one of those."
            )
        town._require_editable()
        collection = bpy.data.collections.new(str(name or f"{town.object.name} Kit"))
        collection.hide_render, collection.color_tag = True, "COLOR_02"
        settings = kit_settings(collection)
        settings.kind, settings.format_version = town.KIND, KIT_FORMAT_VERSION
        settings.unit = FAMILIES[town.KIND].unit(town._root_settings)
        settings.origin = free_place(town.object, settings.unit)
        kit = cls(collection)
        town._root_settings.kit = collection
        kit.edit()
        return kit

    @property
    def collection(self) -> bpy.types.Collection:
        # Undo replaces Python's references to collections, but their session ids stay.
        for collection in bpy.data.collections:
            if collection.session_uid == self._uid:
                return collection
        raise StonewrightError(
            "This kit was deleted, or another file was opened. Wrap its collection again."
        )

    @property
    def settings(self) -> Any:
        """The property group that the sidebar shows."""
        return kit_settings(self.collection)

    @property
    def modules(self) -> dict[str, list[bpy.types.Object]]:
        """The objects of each module's variants, the original first."""
        return self._variants(is_module=True)

    @property
    def props(self) -> dict[str, list[bpy.types.Object]]:
        """The objects of each prop's variants, the original first."""
        return self._variants(is_module=False)

    @property
    def changed(self) -> list[str]:
        """The pieces that were not the built-in ones when the kit was last applied."""
        return list(dict.fromkeys(design.name for design in self.settings.designs))

    @property
    def skipped_rules(self) -> frozenset[str]:
        """The rules that are off in every town that uses the kit. Setting them acts at once."""
        return frozenset(self.settings.skipped_rules)

    @skipped_rules.setter
    def skipped_rules(self, rules: Iterable[str]) -> None:
        self._bench()
        listed = list(rules) if isinstance(rules, Iterable) and not isinstance(rules, str) else None
        if listed is None or not all(isinstance(rule, str) and rule in RULES for rule in listed):
            raise StonewrightError(
                f"{rules!r:.60} is not a set of rules. Choose from: {', '.join(RULES)}."
            )
        self.settings.skipped_rules = set(listed)

    def edit(self) -> None:
        """Show the kit in the scene, with any piece that it lacks laid out as built in."""
        bench, paintwork = self._bench(), PaletteMaterials(self.collection)
        paintwork.complete(self.collection.name)
        for root in users_of(self.collection)[:1]:
            colors = RootSettings.of(root).palette
            paintwork.paint({role: getattr(colors, role)[:] for role in palette.ROLES})
            paintwork.set_numbers(bench.unit, 0)
        bench.lay_out()
        bench.restore_materials()
        show_in_scene(self.collection)

    def apply(self) -> None:
        """Take a snapshot of the kit as it stands, and rebuild every town that uses it.

        A piece that cannot be used gets a `StonewrightWarning`, and the built-in one in its place.
        Marks that contradict each other, or cannot fill one of the kit's houses, are refused.
        """
        bench = self._bench()
        survey = Survey(bench)
        for refusal in survey.refusals:
            raise StonewrightError(refusal.message)
        for root in users_of(self.collection) if survey.designs else ():
            copies = FAMILIES[kind_of(root)].copies(RootSettings.of(root), survey.designs)
            require_buildable(survey.designs, copies, root.name)
        problems = [*map(Problem, lost_materials(self.collection)), *survey.problems]
        write_snapshot(self.settings, survey.designs, survey.materials)
        self._list(problems)
        bench.show_gaps([])
        refresh_users(self.collection)
        warn_of(map(str, problems))

    def check(self) -> list[Problem]:
        """What is wrong with the kit as it stands, applied or not. Open seams are marked in red."""
        bench = self._bench()
        survey = Survey(bench)
        family = FAMILIES[self.settings.kind]
        gaps = family.gaps(survey.designs)
        open_seams = [survey.gap_problem(gap) for gap in gaps]
        bench.show_gaps(
            [
                (seam.object, gap_marks(gap.lines))
                for seam, gap in zip(open_seams, gaps, strict=True)
            ]
        )
        lost = map(Problem, lost_materials(self.collection))
        unfit = survey.refusals or map(Problem, family.shortages(survey.designs))
        problems = [*lost, *unfit, *survey.problems, *open_seams, *survey.stray_problems()]
        self._list(problems)
        return problems

    def add_variant(
        self, piece: str | bpy.types.Object, *, weight: float = 1.0
    ) -> bpy.types.Object:
        """A copy of a piece, or of one of its variants, in a guide of its own above the others."""
        bench, weight = self._bench(), _weight(weight)
        bench.lay_out()
        variant = bench.add_variant(self._variant(piece))
        part_of(variant).weight = weight
        return variant

    def weight(self, variant: str | bpy.types.Object) -> float:
        return part_of(self._variant(variant)).weight

    def set_weight(self, variant: str | bpy.types.Object, weight: float) -> None:
        """How often a variant is built, beside the others of its piece. At 0 it never is."""
        self._bench()
        part_of(self._variant(variant)).weight = _weight(weight)

    def marks(self, variant: str | bpy.types.Object) -> Marks:
        """Where a house's piece fits, and what it covers."""
        if marks := marks_of(self._variant(variant), self.settings.kind):
            return marks
        raise StonewrightError("Only the pieces of a house have marks. Use a house's kit.")

    def set_marks(self, variant: str | bpy.types.Object, **steps: Iterable[Any]) -> None:
        """Replace any of `filled`, `empty`, `ground` and `covers`. Houses follow on `apply`."""
        obj, pieces = self._variant(variant), self._bench().pieces
        if unknown := steps.keys() - set(Marks._fields):
            raise StonewrightError(f'"{min(unknown)}" is no mark. Use {", ".join(Marks._fields)}.')
        given = {kind: arguments.steps(listed) for kind, listed in steps.items()}
        marks = Marks.of(*(self.marks(obj)._asdict() | given).values())
        part_of(obj).marks = "" if marks == pieces[part_of(obj).piece].marks else marks.text

    def reset(self, piece: str | bpy.types.Object) -> bpy.types.Object:
        """Replace all of a piece's variants by the built-in one. Towns follow on `apply`."""
        bench = self._bench()
        name = self._name(piece) if isinstance(piece, str) else part_of(self._variant(piece)).piece
        if any(obj.mode != "OBJECT" for obj in bench.variants()[name]):
            raise StonewrightError(f'"{name}" is being edited. Switch to Object Mode to reset it.')
        bench.reset(name)
        return self._variant(name)

    def mark_grass(
        self,
        variant: str | bpy.types.Object,
        faces: Iterable[int] | None = None,
        *,
        grows: bool = True,
    ) -> None:
        """Say whether grass and flowers grow on some faces of a module. None stands for all."""
        obj = self._variant(variant)
        piece = self._bench().pieces[part_of(obj).piece]
        if piece.marks or not piece.is_module:
            raise StonewrightError(
                f"Grass does not grow on the {piece.title}. Mark a town's module."
            )
        face_edits.mark_grass(obj, faces, bool(grows))

    def paint(
        self, variant: str | bpy.types.Object, color: str, faces: Iterable[int] | None = None
    ) -> None:
        """Give some faces a color of the town's palette, such as "wall" or "gold"."""
        face_edits.paint(self._variant(variant), faces, color, self._bench().materials())

    def _bench(self) -> Workbench:
        """For a change, which a linked kit refuses."""
        collection = self.collection
        if not collection.is_editable or collection.override_library:
            raise StonewrightError(
                f'The kit "{collection.name}" is linked from another file. Append it to edit it.'
            )
        return Workbench(collection)

    def _variants(self, *, is_module: bool) -> dict[str, list[bpy.types.Object]]:
        bench = Workbench(self.collection)
        variants = bench.variants().items()
        return {
            name: found for name, found in variants if bench.pieces[name].is_module == is_module
        }

    def _name(self, name: str) -> str:
        pieces = FAMILIES[self.settings.kind].pieces()
        if name not in pieces:
            guess = "".join(f' Is "{close}" meant?' for close in get_close_matches(name, pieces, 1))
            raise StonewrightError(
                f"{name!r:.60} is no module or prop.{guess} kit.modules and kit.props list them."
            )
        return name

    def _variant(self, variant: Any) -> Any:
        """An object of the kit, or the first variant of a named piece."""
        bench = Workbench(self.collection)
        if isinstance(variant, str):
            for obj in bench.variants()[self._name(variant)]:
                return obj
            raise StonewrightError(f'"{variant}" was deleted from the kit. Reset it first.')
        if variant not in bench.objects(VARIANT):
            raise StonewrightError(
                f'{variant!r:.60} is not in the kit "{self.collection.name}". Pass the name of a '
                "module or a prop, or one of its objects."
            )
        return variant

    def _list(self, problems: list[Problem]) -> None:
        """For the sidebar."""
        listed = self.settings.problems
        listed.clear()
        for problem in problems:
            line = listed.add()
            line.message, line.name = problem.message, getattr(problem.object, "name", "")


def kit_of(settings: Any) -> Kit | None:
    """The kit that a root's settings name."""
    return Kit(settings.kit) if kit_kind(settings.kit) == settings.kind else None


def give_kit(settings: Any, kit: Kit | bpy.types.Collection | None) -> None:
    collection = None if kit is None else (kit if isinstance(kit, Kit) else Kit(kit)).collection
    if collection is not None and kit_kind(collection) != settings.kind:
        raise StonewrightError(
            f'"{collection.name}" is a kit for a {kit_kind(collection).lower()}. Choose another.'
        )
    designs = read_snapshot(kit_settings(collection)) if collection else {}
    if designs:
        FAMILIES[settings.kind].copies(settings, designs)  # which refuses before anything changes
    settings.kit = collection


def users_of(collection: bpy.types.Collection) -> list[bpy.types.Object]:
    """The roots that build with a kit."""
    return [
        obj for obj in bpy.data.objects if kind_of(obj) and RootSettings.of(obj).kit == collection
    ]


def refresh_users(collection: bpy.types.Collection) -> None:
    for root in users_of(collection):
        if root.is_editable and not root.override_library:
            RootSettings.of(root).kit = collection  # whose update rebuilds any kind of root


def _weight(value: Any) -> float:
    if not isinstance(value, Real) or not isfinite(value) or value < 0:
        raise StonewrightError(f"The weight is {value!r:.60}. Give a number from 0 up.")
    return min(float(value), float(np.finfo(np.float32).max))
