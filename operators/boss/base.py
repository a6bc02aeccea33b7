"""Which boss the buttons act on."""

from typing import Any

import bpy

from ...geometry.core.errors import StonewrightError
from ...scene.boss import Boss
from ...scene.boss.rig import check_rig, rig_of
from ...scene.carve.checks import check_target
from ...scene.store.boss import BossSettings, JoinedRig, is_boss
from ...scene.store.migrations import require_readable
from ...scene.store.root import RootSettings
from ..common.base import Operator


def boss_object(context: bpy.types.Context) -> Any:
    """The active boss, the one whose rig is active, or else the scene's newest, if any."""
    active = context.active_object
    if is_boss(active):
        return active
    bosses = [obj for obj in context.scene.objects if is_boss(obj)]
    rigged = [obj for obj in bosses if active and rig_of(obj) == active]
    return max(rigged or bosses, key=lambda obj: obj.session_uid, default=None)


def joined_rig(context: bpy.types.Context) -> Any:
    """The armature, active or of the present boss, whose meshes are hidden for a boss."""
    obj = boss_object(context)
    rigs: Any = (context.active_object, obj and BossSettings.of(obj).is_joined and rig_of(obj))
    return next((rig for rig in rigs if JoinedRig.is_on(rig) and rig.is_editable), None)


def is_fighting(context: bpy.types.Context) -> bool:
    return "STONEWRIGHT_OT_fight" in context.window.modal_operators


def why_locked(obj: bpy.types.Object, modifiers: str = "keep") -> str | None:
    try:
        require_readable(RootSettings.of(obj))
        check_target(obj, modifiers)
        check_rig(obj)
    except StonewrightError as refusal:
        return str(refusal)
    return None


class BossOperator(Operator):
    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        obj = boss_object(context)
        if obj is None:
            return "Add the golem, or make a boss of a mesh first"
        return super().disabled_reason(context) or why_locked(obj)

    def boss(self, context: bpy.types.Context) -> Boss:
        return Boss(boss_object(context))
