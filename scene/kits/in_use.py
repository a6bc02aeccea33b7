"""The kit that a root builds with. Every click asks, so the answer is nearly free."""

from collections.abc import Iterable
from typing import Any, Generic, NamedTuple, TypeVar
from warnings import warn

import bpy
import numpy as np

from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.mesh import FIRST_ARTIST_SLOT
from ...geometry.kits.pieces import Design, in_wall_paint
from ..store.cache import Cache
from ..store.kits import KitSettings, kit_kind
from ..store.migrations import require_readable
from ..store.root import RootSettings
from .kinds import KIT_KINDS, CompiledKit

K = TypeVar("K", bound=CompiledKit)

_compiled_kits: Cache[CompiledKit] = Cache(4)  # by their snapshots' digests


class KitInUse(NamedTuple, Generic[K]):
    compiled: K
    warnings: tuple[str, ...]
    materials: tuple[bpy.types.Material | None, ...] = ()  # the artist's; None if deleted
    skipped_rules: frozenset[str] = frozenset()

    @property
    def fingerprint(self) -> str:
        """Text that changes when a plan would build something else, or needs a new warning."""
        names = [material and material.name_full for material in self.materials]
        return f"{self.compiled.fingerprint} {names} {len(self.warnings)}"

    def materials_or(self, stand_in: bpy.types.Material) -> list[bpy.types.Material]:
        return [material or stand_in for material in self.materials]

    def warn(self) -> None:
        warn_of(self.warnings)


def warn_of(messages: Iterable[str]) -> None:
    for message in messages:
        warn(message, StonewrightWarning, stacklevel=3)


def kit_in_use(settings: RootSettings) -> KitInUse[Any]:
    """The root's own kit as it was last applied, or else the built-in one."""
    if settings.kit is None or _why_unusable(settings):
        return KitInUse(KIT_KINDS[settings.kind].compiled({}), kit_warnings(settings))
    kit = KitSettings.of(settings.kit)
    materials = tuple(stored.material for stored in kit.materials)
    lost = [FIRST_ARTIST_SLOT + index for index, found in enumerate(materials) if found is None]
    result = _compiled_kits.get((kit.kind, kit.digest, *lost), lambda: _compile(kit, lost))
    warnings = kit_warnings(settings) if lost else ()
    return KitInUse(result, warnings, materials, frozenset(kit.skipped_rules))


def kit_warnings(settings: RootSettings) -> tuple[str, ...]:
    """A message for each part of its kit that a root has to do without."""
    if reason := _why_unusable(settings):
        return (f'"{settings.id_data.name}" builds with the built-in kit, since {reason}.',)
    return tuple(KitSettings.of(settings.kit).lost_materials()) if settings.kit else ()


def _why_unusable(settings: RootSettings) -> str | None:
    if (kit := settings.kit) is None:
        name = settings.kit_name
        return f'its kit "{name}" was deleted. Undo, or choose another kit' if name else None
    if kit_kind(kit) != settings.kind:
        return f'"{kit.name}" is no kit for a {settings.kind.lower()}. Choose another kit'
    try:
        require_readable(KitSettings.of(kit))
    except StonewrightError:
        return f'its kit "{kit.name}" was saved by a newer Stonewright. Update the extension'
    return None


def _compile(kit: KitSettings, lost_slots: list[int]) -> CompiledKit:
    def repainted(design: Design) -> Design:
        model = design.model
        model = model and in_wall_paint(model, np.isin(model.slots, lost_slots))
        return design._replace(model=model)

    designs = {name: list(map(repainted, each)) for name, each in kit.read_snapshot().items()}
    return KIT_KINDS[kit.kind].compiled(designs)
