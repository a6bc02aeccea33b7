"""Wrapping a root object that may be a town or a house."""

from typing import Any

from .buildings import Building
from .house import House
from .storage import kind_of
from .town import Town

_WRAPPERS: dict[str, type[Building]] = {Town.KIND: Town, House.KIND: House}


def is_building(obj: object) -> bool:
    return kind_of(obj) in _WRAPPERS


def building_of(root: Any) -> Building:
    return _WRAPPERS[kind_of(root)](root)
