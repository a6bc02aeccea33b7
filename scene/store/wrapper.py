"""Root objects: each thing that a user makes keeps its whole state on one object."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import wraps
from typing import Any, TypeVar, cast

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from .migrations import FORMAT_VERSION, require_readable
from .root import RootSettings

Method = TypeVar("Method", bound=Callable[..., Any])


def require_registered() -> None:
    if not hasattr(bpy.types.Object, "stonewright"):
        raise StonewrightError("Stonewright is not registered. Call stonewright.register() first.")


def kind_of(obj: Any) -> str:
    """The kind of a root object, such as "TOWN". It is empty for anything else."""
    return RootSettings.of(obj).kind if RootSettings.is_on(obj) else ""


def make_root(obj: bpy.types.Object, kind: str) -> None:
    settings = RootSettings.of(obj)
    settings.kind, settings.format_version = kind, FORMAT_VERSION


def new_root(kind: str, name: str) -> bpy.types.Object:
    """An empty that instances a collection, in no scene yet."""
    require_registered()
    root = bpy.data.objects.new(name, None)
    root.instance_type = "COLLECTION"
    make_root(root, kind)
    return root


def collection_in_use() -> bpy.types.Collection:
    """The collection that new things go into: the active one, unless it is from another file."""
    collection = bpy.context.collection
    if collection is None or not collection.is_editable or collection.override_library:
        return bpy.context.scene.collection
    return collection


def link_to_scene(obj: bpy.types.Object) -> None:
    collection_in_use().objects.link(obj)


def scene_of(obj: bpy.types.Object) -> bpy.types.Scene:
    """An object's own scene: the present one, unless the object is only in others."""
    scene: Any = bpy.context.scene
    if len(bpy.data.scenes) == 1 or scene.objects.get(obj.name) == obj:
        return scene
    return next(iter(obj.users_scene), scene)


def in_own_scene(obj: bpy.types.Object) -> AbstractContextManager[None]:
    """Make an object's own scene the context's, so that working on it changes no other."""
    return in_scene(scene_of(obj))


@contextmanager
def in_scene(scene: bpy.types.Scene) -> Iterator[None]:
    if scene == bpy.context.scene:
        yield
        return
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        yield


def acts_in_own_scene(method: Method) -> Method:
    """Run a method of a `Root` in the scene of its object."""

    @wraps(method)
    def run(self: "Root", *arguments: Any, **options: Any) -> Any:
        with in_own_scene(self.object):
            return method(self, *arguments, **options)

    return cast(Method, run)


def world_matrix(obj: bpy.types.Object) -> Floats:
    if obj.parent is None and not obj.constraints:
        return np.array(obj.matrix_basis, float)
    bpy.context.view_layer.update()
    return np.array(obj.matrix_world, float)


class Root:
    """A wrapper round a root object. It holds nothing else, so it cannot go stale."""

    KIND = ""

    def __init__(self, obj: bpy.types.Object) -> None:
        noun = self.KIND.lower()
        require_registered()
        try:
            if kind_of(obj) != self.KIND:
                name = getattr(obj, "name", obj)
                raise StonewrightError(
                    f'"{name!s:.60}" is not a {noun}. Pass a {noun}\'s object, or create one.'
                )
        except ReferenceError:
            raise StonewrightError(f"That {noun} was deleted. Undo, or create a new one.") from None
        require_readable(RootSettings.of(obj))
        self._object, self._uid = obj, obj.session_uid

    @property
    def object(self) -> bpy.types.Object:
        """The root object."""
        try:
            self._object.name  # noqa: B018
        except ReferenceError:
            # Undo replaces Python's references to objects, but their session ids stay.
            found = [obj for obj in bpy.data.objects if obj.session_uid == self._uid]
            if not found:
                raise StonewrightError(
                    f"This {self.KIND.lower()} was deleted, or another file was opened. "
                    f"Wrap its object again with {type(self).__name__}(obj)."
                ) from None
            self._object = found[0]
        return self._object

    @property
    def _root_settings(self) -> RootSettings:
        settings = RootSettings.of(self.object)
        require_readable(settings)
        return settings

    def _require_editable(self) -> None:
        obj = self.object
        if not obj.is_editable or obj.override_library:
            raise StonewrightError(
                f'"{obj.name}" is linked from another file. Make it local to edit it.'
            )

    @property
    def matrix(self) -> Floats:
        """The matrix from local to world space, even if it was set on the line before."""
        return world_matrix(self.object)

    def _inverse_matrix(self) -> Floats:
        try:
            return np.linalg.inv(self.matrix)
        except np.linalg.LinAlgError:
            raise StonewrightError(
                f'"{self.object.name}" is scaled to nothing along one axis. Give it a scale.'
            ) from None
