"""Running out of memory as a refusal, which names the work and what to do."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from .errors import StonewrightError

Arguments = ParamSpec("Arguments")
T = TypeVar("T")


def within_memory(name: str, function: Callable[Arguments, T]) -> Callable[Arguments, T]:
    """A function that gives a `StonewrightError` in place of a `MemoryError`."""

    @wraps(function)
    def guarded(*arguments: Arguments.args, **options: Arguments.kwargs) -> T:
        try:
            return function(*arguments, **options)
        except MemoryError:
            pass  # Raised from here, the refusal would keep the failed work's arrays alive.
        raise StonewrightError(
            f"There is not enough memory for {name}. Save your file, then try a smaller size or "
            "less detail, or close other programs."
        )

    return guarded


def guard_names(namespace: dict[str, Any], names: list[str]) -> None:
    """Put a module's named functions `within_memory`, and the public members of its classes."""
    classes = set()
    for name in names:
        if inspect.isclass(namespace[name]):
            classes.update(namespace[name].__mro__)
        else:
            namespace[name] = within_memory(name, namespace[name])
    for cls in classes:
        if cls.__module__.startswith(f"{namespace['__name__']}."):
            for name, member in list(vars(cls).items()):
                is_public = not name.startswith("_") or name in ("__init__", "__exit__")
                if is_public and (guarded := _guarded(f"{cls.__name__}.{name}", member)):
                    setattr(cls, name, guarded)


def _guarded(name: str, member: Any) -> Any:
    if isinstance(member, property):
        getter, setter = (each and within_memory(name, each) for each in (member.fget, member.fset))
        return property(getter, setter, doc=member.__doc__)
    if isinstance(member, classmethod | staticmethod):
        return type(member)(within_memory(name, member.__func__))
    return within_memory(name, member) if inspect.isfunction(member) else None
