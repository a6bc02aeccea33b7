"""Typed schemas: Blender properties declared as annotated fields, so that mypy sees them.

    class Lamp(Schema):
        power: float = field("Power", "How brightly it shines", default=1, min=0)
        path: Floats = array(float, 3)

A field's annotation chooses the kind of property. It is read when the class is made, so a module
with fields cannot import `annotations` from `__future__`.
"""

import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping
from types import UnionType
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeVar, get_args, get_origin

import bpy
import numpy as np
from bpy import props

from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ...geometry.core.jobs import at_once
from ...geometry.core.memory import within_memory
from .updates import Setting, Signal, update

T = TypeVar("T")

_SCALARS: dict[object, Callable[..., Any]] = {
    bool: props.BoolProperty,
    int: props.IntProperty,
    float: props.FloatProperty,
    str: props.StringProperty,
}

SCHEMAS: list[type["Schema"]] = []  # in the order of definition, so each follows its parts


class Items(Protocol[T]):
    """The annotation of a field that holds a list of schemas, each with a `name`."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...
    def __contains__(self, name: str) -> bool: ...
    def __getitem__(self, index_or_name: int | str) -> T: ...
    def get(self, name: str, default: T | None = None) -> T | None: ...
    def find(self, name: str) -> int: ...
    def keys(self) -> list[str]: ...
    def add(self) -> T: ...
    def move(self, source: int, target: int) -> None: ...
    def remove(self, index: int) -> None: ...
    def clear(self) -> None: ...


class _Field(NamedTuple):
    options: dict[str, Any]

    def as_property(self, name: str, annotation: Any) -> Any:
        options = self.options
        if isinstance(options.get("update"), Signal):
            options = options | {"update": lambda settings, _: update(Setting(settings, name))}
        elif "update" in options:
            options = options | {"update": _called_by_blender(name, options["update"])}
        if isinstance(annotation, UnionType):  # a pointer that may be None
            annotation = get_args(annotation)[0]
        if get_origin(annotation) is set:
            options = options | {"options": {"ENUM_FLAG", *options["options"]}}
        if "items" in options:
            return props.EnumProperty(**options)
        if annotation in _SCALARS:
            return _SCALARS[annotation](**options)
        if get_origin(annotation) is Items:
            return props.CollectionProperty(type=get_args(annotation)[0], **options)
        if hasattr(annotation, "bl_rna"):
            return props.PointerProperty(type=annotation, **options)
        if isinstance(annotation, str):
            raise TypeError(f"The annotation {annotation!r} of a field is text, not a type.")
        if int in get_args(annotation):
            return props.IntVectorProperty(**options)
        if "update" in options:
            options = options | {"update": _finite_first(name, options["update"])}
        return props.FloatVectorProperty(**options)


def _called_by_blender(name: str, update: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
    guarded = at_once()(within_memory(f"this change of {name}", update))
    return lambda owner, context: guarded(owner, context)  # Blender counts the arguments.


def _finite_first(name: str, update: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
    """A vector's update, guarded against `color[0] = nan`, which cannot be refused beforehand."""

    def guarded(owner: Any, context: Any) -> None:
        try:
            require_finite(owner.bl_rna.properties[name], getattr(owner, name))
        except StonewrightError as refusal:
            owner.property_unset(name)
            warnings.warn(f"{refusal} It has its default again.", StonewrightWarning, stacklevel=2)
        update(owner, context)

    return guarded


def field(name: str = "", description: str = "", **options: Any) -> Any:
    """A Blender property, with the options of `bpy.props`.

    It cannot be keyframed unless `options` says so: nothing may rebuild a mesh during a render.
    """
    label = {"name": name} if name else {}
    return _Field({"description": description, "options": set(), **label, **options})


def hidden(**options: Any) -> Any:
    """A field that only Stonewright reads and writes."""
    return field(options={"HIDDEN"}, **options)


class _Exact:
    """A value that is kept as an ID property, since no `bpy.props` type can hold it."""

    def __init__(
        self, read: Callable[[Any], Any], write: Callable[[Any], Any], missing: Any
    ) -> None:
        self._read, self._write, self._missing = read, write, missing

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name = name

    def __get__(self, group: Any, _owner: type) -> Any:
        if group is None:
            return self
        if (stored := group.get(self._name, self._missing)) is None:
            raise StonewrightError(
                f'"{group.id_data.name}" has lost its stored {self._name.replace("_", " ")}. '
                "Undo, or reopen the saved file."
            )
        return self._read(stored)

    def __set__(self, group: Any, value: Any) -> None:
        # Blender corrupts its memory when a buffer is assigned over an array of another length.
        if self._name in group:
            del group[self._name]  # `pop` would first turn it into a list
        group[self._name] = self._write(value)


def array(dtype: type, *row: int, optional: bool = False) -> Any:
    """An array of any length, whose rows have this shape. An optional one starts empty."""
    stored = float if np.issubdtype(dtype, np.floating) else np.int32
    return _Exact(
        lambda values: np.array(values).astype(dtype, copy=False).reshape(-1, *row),
        lambda values: np.ascontiguousarray(values, stored).ravel(),
        () if optional else None,
    )


def exact(kind: type) -> Any:
    """A `float` in double precision, a `str`, a `list` of those, or a `tuple` of integers."""
    return _Exact(kind, kind, kind())


def require_finite(prop: Any, value: Any) -> None:
    """Refuse NaN and infinity for a float property. Blender lets NaN through any range."""
    try:
        numbers = np.array(value, float)
    except (TypeError, ValueError, OverflowError):
        return  # Blender has its own words for what is no number.
    if not np.isfinite(numbers).all():
        raise StonewrightError(f"{prop.name} cannot be {numbers}. Give a finite number.")


class HasFields:
    """A base that turns fields into properties, for schemas and for operators."""

    # Fields that are made in a loop, each with its annotation.
    MORE_FIELDS: ClassVar[Mapping[str, tuple[object, Any]]]
    SIGNALS: ClassVar[Mapping[str, Signal[Any]]] = {}  # of the fields that have one, by name

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        annotations = inspect.get_annotations(cls)
        fields = {name: each for name, each in vars(cls).items() if isinstance(each, _Field)}
        for name, each in fields.items():
            annotations[name] = each.as_property(name, annotations[name])
            delattr(cls, name)
        for name, (annotation, each) in vars(cls).get("MORE_FIELDS", {}).items():
            annotations[name], fields[name] = each.as_property(name, annotation), each
        updates = {name: each.options.get("update") for name, each in fields.items()}
        signals = {name: each for name, each in updates.items() if isinstance(each, Signal)}
        cls.SIGNALS = {**cls.SIGNALS, **signals}
        cls.__annotations__ = annotations


class Schema(HasFields, bpy.types.PropertyGroup):
    """A group of fields. With `STORED_AS`, every data-block of a type has one under that name."""

    STORED_AS: ClassVar[tuple[Any, str] | None] = None
    id_data: Any  # the data-block that holds it

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        SCHEMAS.append(cls)

    def __setattr__(self, name: str, value: Any) -> None:
        if (prop := self.bl_rna.properties.get(name)) and prop.type == "FLOAT":
            require_finite(prop, value)
        if name in self.SIGNALS:
            Setting(self, name).assign(value)
        else:
            super().__setattr__(name, value)

    @classmethod
    def attach(cls) -> None:
        assert cls.STORED_AS
        setattr(*cls.STORED_AS, props.PointerProperty(type=cls))

    @classmethod
    def of(cls, owner: bpy.types.ID | None) -> Self:
        assert cls.STORED_AS
        return getattr(owner, cls.STORED_AS[1])

    @classmethod
    def is_on(cls, owner: object) -> bool:
        """Whether something is a data-block with this schema. Unlike `of`, it adds nothing."""
        assert cls.STORED_AS
        return isinstance(owner, cls.STORED_AS[0]) and owner.is_property_set(cls.STORED_AS[1])

    def set_quietly(self, **values: float | str | tuple[float, ...]) -> None:
        """Set numbers, text and colors without the update that each field would start."""
        for name, value in values.items():
            self.pop(name, None)
            self[name] = np.array(value, np.float32) if isinstance(value, tuple) else value


class Versioned(Schema):
    """The schema of a thing that can be appended alone, and so says which format it is in."""

    format_version: int = hidden()
