"""What the carving operators share: their targets, their settings and their debris."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import bpy
from mathutils import Vector

from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.jobs import as_steps
from ...geometry.core.steps import Steps, between
from ...scene.carve import Cut, carving, let_fall
from ...scene.carve.debris import CHIP_MARK, discard
from ...scene.common.progress import run_steps
from ...scene.store.carve import CarveSettings, interior_field, pieces_field
from ...scene.store.schema import Items, field
from ..common.base import Result, select_only
from ..common.controls import CANCEL_OR_RIGHT_CLICK
from ..common.keys import MODIFIERS
from ..common.modal import ModalOperator
from . import debug

Outcome = tuple[bpy.types.Object, Cut]
PlannedCut = tuple[bpy.types.Object, Callable[[], Cut]]

# Each stroke starts from the tools' settings, not from the last stroke's redo panel.
NOT_SAVED = {"SKIP_SAVE"}
HIDDEN = {"SKIP_SAVE", "HIDDEN"}

vector_field = partial(field, subtype="XYZ", options=NOT_SAVED)
distance_field = partial(field, subtype="DISTANCE", options=NOT_SAVED)


class CarveOperator(ModalOperator):
    """A tool whose stroke fills in its properties, so that the redo panel can replay it."""

    cancel_control = CANCEL_OR_RIGHT_CLICK
    ignored_modifiers = MODIFIERS
    ends_with_stopped_work = True
    from_settings: tuple[str, ...] = ("pieces",)
    in_redo_panel: tuple[str, ...] = ()

    targets: Items[bpy.types.PropertyGroup] = field(
        "Targets", "The objects to cut, by name; without any, the active object", options=HIDDEN
    )
    pieces: str = pieces_field(options=NOT_SAVED)
    interior: str = interior_field(options=NOT_SAVED)  # An operator can hold only its name.

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        layout.use_property_split = True
        for name in self.in_redo_panel:
            self.draw_setting(layout, name)
        layout.prop_search(self, "interior", bpy.data, "materials")

    def draw_setting(self, layout: Any, name: str) -> None:
        is_expanded = name in ("pieces", "chips")
        (layout.row() if is_expanded else layout).prop(self, name, expand=is_expanded)

    def adopt_settings(self, context: bpy.types.Context) -> None:
        settings = CarveSettings.of(context.scene)
        for name in self.from_settings:
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(settings, name))
        if settings.interior and not self.properties.is_property_set("interior"):
            self.interior = settings.interior.name

    def cut_options(self) -> dict[str, Any]:
        """The arguments that every tool gives its cuts."""
        material: Any = bpy.data.materials.get(self.interior)
        if self.interior and not material:
            raise StonewrightError(f"There is no material '{self.interior}'. Choose another.")
        return {"interior": material, "modifiers": "apply"}

    def target_objects(self, context: bpy.types.Context) -> list[bpy.types.Object]:
        found = [context.scene.objects.get(item.name) for item in self.targets] or [context.object]
        if not all(found):
            raise StonewrightError("There is nothing to cut. Select a mesh first.")
        return [obj for obj in dict.fromkeys(found) if obj]

    def collect(self, obj: bpy.types.Object, cut: Cut, lift: Vector | None = None) -> Outcome:
        """Deal with a cut's debris. Chips move by `lift`, since they would hide the mark."""
        debug.remember(cut)
        for chip in cut.chips:
            chip[CHIP_MARK] = True
            chip.matrix_world.translation += lift or Vector()
        if self.pieces == "DELETE":
            discard(cut.pieces)
            cut.pieces = []
        return obj, cut

    def drop(self, outcomes: list[Outcome], chips: str) -> None:
        """Let the debris fall that is set to."""
        falling: defaultdict[bpy.types.Object, list[bpy.types.Object]] = defaultdict(list)
        for obj, cut in outcomes:
            falling[obj] += cut.pieces * (self.pieces == "FALL") + cut.chips * (chips == "FALL")
        for obj, debris in falling.items():
            let_fall(debris, against=obj)

    def reporting(self, action: Callable[[], Result]) -> Result:
        def quietly() -> Result:
            warnings.simplefilter("ignore", StonewrightWarning)  # `conclude` sums them up.
            return action()

        return super().reporting(quietly)

    def conclude(self, outcomes: list[Outcome], chips: str = "KEEP") -> None:
        """Let debris fall, and make one report, since the status bar shows only the last."""
        with warnings.catch_warnings(record=True, action="always") as caught:
            self.drop(outcomes, chips)
        problems = _warnings_of(outcomes)
        problems += [str(each.message) for each in caught if each.category is StonewrightWarning]
        if not any(cut.changed for _, cut in outcomes):
            problems.append("The cut missed, and nothing has changed.")
        if sentences := _applied_in(outcomes) + problems:
            self.report({"WARNING" if problems else "INFO"}, " ".join(sentences))


def parts_of(outcomes: list[Outcome]) -> list[bpy.types.Object]:
    return [part for obj, cut in outcomes for part in (obj, *cut.pieces)]


def select_all(context: bpy.types.Context, objects: list[bpy.types.Object]) -> None:
    """Make some objects the whole selection, and the first of them active."""
    select_only(context, objects[0])
    for obj in objects:
        obj.select_set(True)


def make_cuts(planned: Sequence[PlannedCut]) -> list[Cut]:
    """Make all of some cuts, or none if one is refused or stopped."""
    return [planned[0][1]()] if len(planned) == 1 else run_steps(_carve_all(planned))


def _carve_all(planned: Sequence[PlannedCut]) -> Steps[list[Cut]]:
    """Make some cuts with one read and one write of each object."""
    objects = dict.fromkeys(obj for obj, _ in planned)
    with ExitStack() as blocks:

        def read(obj: bpy.types.Object) -> None:
            blocks.enter_context(carving(obj, modifiers="apply"))

        calls: list[Any] = [partial(read, obj) for obj in objects] + [cut for _, cut in planned]
        results = []
        for done, call in enumerate(calls):
            start, end = done / len(calls), (done + 1) / len(calls)
            results.append((yield from between(start, end, as_steps(call))))
            yield end
    return results[len(objects) :]


def _applied_in(outcomes: list[Outcome]) -> list[str]:
    """A sentence on the modifiers that were applied, if there were any."""
    names = [obj.name for obj, cut in outcomes if cut.applied]
    modifiers = ", ".join(dict.fromkeys(name for _, cut in outcomes for name in cut.applied))
    where = f"'{names[0]}'" if len(names) == 1 else f"{len(names)} meshes"
    return [f"Applied {modifiers} on {where}."] if names else []


def _warnings_of(outcomes: list[Outcome]) -> list[str]:
    """Each warning once, however many blows and meshes gave it."""
    alike: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for obj, cut in outcomes:
        for warning in cut.warnings:
            alike[warning.replace(f"'{obj.name}'", "")][warning] = None
    return [
        first.replace("' ", f"' (and {len(others)} more) ", 1) if others else first
        for first, *others in alike.values()
    ]
