"""An object's mesh and modifiers as they were, for Esc or a refusal to bring back."""

from collections.abc import Collection
from typing import Any

import bpy

from ..common.ownership import delete_temporary


class ObjectBackup:
    """It ends with `delete` or `restore`."""

    def __init__(self, obj: Any) -> None:
        self._obj, self._mesh, self._copy = obj, obj.data, obj.copy()
        self._copy.data = obj.data.copy()
        for collection in self._copy.users_collection:  # that of the rigid bodies
            collection.objects.unlink(self._copy)

    def delete(self) -> None:
        delete_temporary(self._copy, self._copy.data)

    def restore(self) -> None:
        obj, carved, whole, name = self._obj, self._obj.data, self._copy.data, self._mesh.name
        is_shared = carved != self._mesh  # so that the cuts went to a copy
        if is_shared:
            obj.data = self._mesh
        else:
            carved.user_remap(whole)
        self._restore_modifiers()
        delete_temporary(carved, self._copy, *[whole] * is_shared)
        obj.data.name = name

    @staticmethod
    def restore_all(backups: Collection["ObjectBackup"]) -> None:
        """Restore several objects, which may have shared a mesh."""
        for backup in backups:
            sharing = [each for each in backups if each._mesh == backup._mesh]
            backup.restore()
            for each in sharing:
                each._mesh = backup._obj.data

    def _restore_modifiers(self) -> None:
        obj, copy = self._obj, self._copy
        for index, old in enumerate(copy.modifiers):
            if old.name not in obj.modifiers:
                _copy_modifier(old, obj)
                obj.modifiers.move(obj.modifiers.find(old.name), index)
        for old in copy.animation_data.drivers if copy.animation_data else ():
            drivers = obj.animation_data_create().drivers
            if not drivers.find(old.data_path, index=old.array_index):
                drivers.from_existing(src_driver=old)
        copy.user_remap(obj)  # A modifier or a driver may name its own object.


def _copy_modifier(old: Any, obj: Any) -> None:
    if old.type != "HOOK":
        with bpy.context.temp_override(object=old.id_data, selected_objects=[obj]):
            bpy.ops.object.modifier_copy_to_selected(modifier=old.name)
        return
    hook = obj.modifiers.new(old.name, old.type)  # Blender's operator copies no hook.
    for prop in old.bl_rna.properties:
        if not prop.is_readonly:
            setattr(hook, prop.identifier, getattr(old, prop.identifier))
    hook.matrix_inverse = old.matrix_inverse
    hook.vertex_indices_set(old.vertex_indices[:])
