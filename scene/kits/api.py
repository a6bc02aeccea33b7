"""An artist's kit, as scripts and buttons see it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from difflib import get_close_matches
from math import isfinite
from numbers import Real
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...geometry.core.arrays import is_listing
from ...geometry.core.errors import StonewrightError
from ...geometry.core.jobs import as_steps, at_once
from ...geometry.core.steps import Steps
from ...geometry.house.pieces import REACH
from ...geometry.kits.pieces import Marks, require_buildable
from ...geometry.kits.seams import gap_bars
from ..common import arguments
from ..common.materials import PaletteMaterials
from ..common.progress import long_work
from ..store.kits import KitPart, KitSettings, kit_kind, rules_changed
from ..store.migrations import FORMAT_VERSION, require_readable
from ..store.root import RootSettings
from ..store.rules import RULE_ITEMS
from ..store.updates import Setting
from ..store.wrapper import Root, in_own_scene, kind_of, require_registered, scene_of
from . import faces as face_edits
from .in_use import warn_of
from .inspection import KitInspection, Problem
from .kinds import KIT_KINDS
from .layout import free_place
from .parts import VARIANT, KitParts, marks_of


class Kit:
    """Wraps a kit's collection. A piece is a module or a prop, and is known by its name."""

    def __init__(self, collection: bpy.types.Collection) -> None:
        require_registered()
        try:
            if kit_kind(collection) not in KIT_KINDS:
                name = getattr(collection, "name", collection)
                raise StonewrightError(
                    f'"{name!s:.60}" is not a kit. Pass the collection of one, or use Kit.create.'
                )
        except ReferenceError:
            raise StonewrightError("That kit was deleted. Undo, or create a new one.") from None
        self._uid = collection.session_uid
        require_readable(KitSettings.of(collection))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Kit) and other._uid == self._uid

    def __hash__(self) -> int:
        return self._uid

    @classmethod
    def create(cls, town: Root, *, name: str | None = None) -> Kit:
        """Lay out the built-in pieces beside a town or house, which then builds with them."""
        if not isinstance(town, Root) or town.KIND not in KIT_KINDS:
            raise StonewrightError(
                f"A kit is made for a town or a house, not for {town!r:.60}. Pass one of those."
            )
        town._require_editable()
        collection = bpy.data.collections.new(str(name or f"{town.object.name} Kit"))
        collection.hide_render, collection.color_tag = True, "COLOR_02"
        settings = KitSettings.of(collection)
        settings.kind, settings.format_version = town.KIND, FORMAT_VERSION
        settings.unit = KIT_KINDS[town.KIND].unit(town._root_settings)
        with in_own_scene(town.object):
            settings.origin = free_place(town.object, settings.unit)
        kit = cls(collection)
        with at_once():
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
    def settings(self) -> KitSettings:
        """The property group that the sidebar shows."""
        return KitSettings.of(self.collection)

    @property
    def modules(self) -> dict[str, list[Object]]:
        """The objects of each module's variants, the original first."""
        return self._variants(is_module=True)

    @property
    def props(self) -> dict[str, list[Object]]:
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
        self._require_editable()
        known = [name for name, *_ in RULE_ITEMS]
        listed = list(rules) if is_listing(rules) else None
        if listed is None or not all(isinstance(rule, str) and rule in known for rule in listed):
            raise StonewrightError(
                f"{rules!r:.60} is not a set of rules. Choose from: {', '.join(known)}."
            )
        self.settings.skipped_rules = set(listed)

    def edit(self) -> None:
        """Show the kit in the scene, with any piece that it lacks laid out as built in."""
        parts, materials = self._parts(), PaletteMaterials(self.collection)
        materials.complete(self.collection.name, KIT_KINDS[self.settings.kind].patterns)
        for root in users_of(self.collection)[:1]:
            materials.paint(RootSettings.of(root).palette.colors())
            materials.set_numbers(parts.unit, 0)
        parts.lay_out()
        parts.restore_materials()
        users = users_of(self.collection)
        is_elsewhere = users and all(scene_of(root) != bpy.context.scene for root in users)
        with in_own_scene(users[0]) if is_elsewhere else nullcontext():
            parts.show_in_scene()

    @long_work
    def apply(self) -> Steps[None]:
        """Take a snapshot of the kit as it stands, and rebuild every town that uses it.

        A piece that cannot be used gets a `StonewrightWarning`, and the built-in one in its place.
        Marks that contradict each other, or cannot fill one of the kit's houses, are refused.
        """
        parts = self._parts()
        inspection = KitInspection(parts)
        for refusal in inspection.refusals:
            raise StonewrightError(refusal.message)
        for root in users_of(self.collection) if inspection.designs else ():
            copies = KIT_KINDS[kind_of(root)].copies(RootSettings.of(root), inspection.designs)
            require_buildable(inspection.designs, copies, root.name)
        problems = [*map(Problem, self.settings.lost_materials()), *inspection.problems]
        with self.settings.snapshot_on_trial(inspection.designs, inspection.materials):
            yield from as_steps(lambda: _refresh_users(self.settings))
        self._store_problems(problems)
        parts.show_gaps([])
        warn_of(map(str, problems))

    def check(self) -> list[Problem]:
        """What is wrong with the kit as it stands, applied or not. Open seams are marked in red."""
        parts, kind = self._parts(), KIT_KINDS[self.settings.kind]
        inspection = KitInspection(parts)
        gaps = [(inspection.gap_problem(gap), gap.lines) for gap in kind.gaps(inspection.designs)]
        parts.show_gaps([(problem.object, gap_bars(lines)) for problem, lines in gaps])
        lost = map(Problem, self.settings.lost_materials())
        blocking = inspection.refusals or map(Problem, kind.shortages(inspection.designs))
        problems = [*lost, *blocking, *inspection.problems, *(problem for problem, _ in gaps)]
        problems += inspection.loose_model_problems()
        self._store_problems(problems)
        return problems

    def add_variant(self, piece: str | Object, *, weight: float = 1.0) -> Object:
        """A copy of a piece, or of one of its variants, in a guide of its own above the others."""
        parts, weight = self._parts(), _weight(weight)
        parts.lay_out()
        variant = parts.add_variant(self._variant(piece))
        KitPart.of(variant).weight = weight
        return variant

    def weight(self, variant: str | Object) -> float:
        return KitPart.of(self._variant(variant)).weight

    def set_weight(self, variant: str | Object, weight: float) -> None:
        """Set how often a variant is built, beside the others of its piece. At 0 it never is."""
        self._require_editable()
        KitPart.of(self._variant(variant)).weight = _weight(weight)

    def marks(self, variant: str | Object) -> Marks:
        """Where a house's piece fits, and what it covers."""
        if marks := marks_of(self._variant(variant), self.settings.kind):
            return marks
        raise StonewrightError("Only the pieces of a house have marks. Use a house's kit.")

    def set_marks(self, variant: str | Object, **steps: Iterable[Sequence[int]]) -> None:
        """Replace any of `filled`, `empty`, `ground` and `covers`. Houses follow on `apply`."""
        part, pieces = KitPart.of(self._variant(variant)), self._parts().pieces
        if unknown := steps.keys() - set(Marks._fields):
            raise StonewrightError(f'"{min(unknown)}" is no mark. Use {", ".join(Marks._fields)}.')
        given = {kind: _checked_steps(listed) for kind, listed in steps.items()}
        marks = Marks.of(*(self.marks(variant)._asdict() | given).values())
        part.write_marks(None if marks == pieces[part.piece].marks else marks)

    def reset(self, piece: str | Object) -> Object:
        """Replace all of a piece's variants by the built-in one. Towns follow on `apply`.

        The artist's own models go to a hidden collection, and an edited mesh stays in the file.
        """
        parts, name = self._parts(), self._name(piece)
        if any(obj.mode != "OBJECT" for obj in parts.variants()[name]):
            raise StonewrightError(f'"{name}" is being edited. Switch to Object Mode to reset it.')
        parts.reset(name)
        return self._variant(name)

    def mark_grass(
        self, variant: str | Object, faces: Iterable[int] | None = None, *, grows: bool = True
    ) -> None:
        """Say whether grass and flowers grow on some faces of a module. None stands for all."""
        obj = self._variant(variant)
        piece = self._parts().pieces[KitPart.of(obj).piece]
        if piece.marks or not piece.is_module:
            raise StonewrightError(
                f"Grass does not grow on the {piece.title}. Mark a town's module."
            )
        face_edits.mark_grass(obj, faces, bool(grows))

    def paint(self, variant: str | Object, color: str, faces: Iterable[int] | None = None) -> None:
        """Give some faces a color of the town's palette, such as "wall" or "gold"."""
        face_edits.paint(self._variant(variant), faces, color, self._parts().materials())

    def _require_editable(self) -> None:
        collection = self.collection
        if not collection.is_editable or collection.override_library:
            raise StonewrightError(
                f'The kit "{collection.name}" is linked from another file. Append it to edit it.'
            )

    def _parts(self) -> KitParts:
        """The kit's objects, in order to change them."""
        self._require_editable()
        return KitParts(self.collection)

    def _variants(self, *, is_module: bool) -> dict[str, list[Object]]:
        parts = KitParts(self.collection)
        variants, pieces = parts.variants().items(), parts.pieces
        return {name: found for name, found in variants if pieces[name].is_module == is_module}

    def _name(self, name: str | Object) -> str:
        """The name of a piece, given by name or by one of its variants."""
        if not isinstance(name, str):
            return KitPart.of(self._variant(name)).piece
        pieces = KIT_KINDS[self.settings.kind].pieces()
        if name not in pieces:
            guess = "".join(f' Is "{close}" meant?' for close in get_close_matches(name, pieces, 1))
            raise StonewrightError(
                f"{name!r:.60} is no module or prop.{guess} kit.modules and kit.props list them."
            )
        return name

    def _variant(self, variant: str | Object) -> Object:
        """An object of the kit, or the first variant of a named piece."""
        parts = KitParts(self.collection)
        if isinstance(variant, str):
            for obj in parts.variants()[self._name(variant)]:
                return obj
            raise StonewrightError(f'"{variant}" was deleted from the kit. Reset it first.')
        if variant not in parts.objects(VARIANT):
            raise StonewrightError(
                f'{variant!r:.60} is not in the kit "{self.collection.name}". Pass the name of a '
                "module or a prop, or one of its objects."
            )
        return variant

    def _store_problems(self, problems: list[Problem]) -> None:
        listed = self.settings.problems
        listed.clear()
        for problem in problems:
            line = listed.add()
            line.message, line.name = problem.message, getattr(problem.object, "name", "")


def kit_of(settings: RootSettings) -> Kit | None:
    """The kit that a root's settings name."""
    return Kit(settings.kit) if settings.kit and kit_kind(settings.kit) == settings.kind else None


def set_kit(settings: RootSettings, kit: Kit | bpy.types.Collection | None) -> None:
    collection = None if kit is None else (kit if isinstance(kit, Kit) else Kit(kit)).collection
    if collection is not None and kit_kind(collection) != settings.kind:
        raise StonewrightError(
            f'"{collection.name}" is a kit for a {kit_kind(collection).lower()}. Choose another.'
        )
    designs = KitSettings.of(collection).read_snapshot() if collection else {}
    if designs:
        KIT_KINDS[settings.kind].copies(settings, designs)  # which refuses before anything changes
    settings.kit = collection


def users_of(kit: bpy.types.Collection) -> list[Object]:
    """The roots that build with a kit."""
    return [obj for obj in filter(kind_of, bpy.data.objects) if RootSettings.of(obj).kit == kit]


@rules_changed.connect
def _refresh_users(kit: KitSettings) -> None:
    for root in users_of(kit.id_data):
        if root.is_editable and not root.override_library:
            Setting(RootSettings.of(root), "kit").send()  # which rebuilds any kind of root


def _weight(value: object) -> float:
    if not isinstance(value, Real) or not isfinite(value) or value < 0:
        raise StonewrightError(f"The weight is {value!r:.60}. Give a number from 0 up.")
    return min(float(value), float(np.finfo(np.float32).max))


def _checked_steps(offsets: Any) -> list[Any]:
    """The (x, y, z) marks of a piece, counted from its own cell."""
    rows = arguments.cell_rows(offsets, ("x", "y", "z"), "house")
    if np.abs(rows).max(initial=0) > 2 * REACH:
        raise StonewrightError(
            f"A mark is more than {2 * REACH} steps from the piece's cell. Count from (0, 0, 0)."
        )
    return rows.tolist()
