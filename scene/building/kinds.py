"""Wrapping a root object that may be a town or a house."""

from typing import Any

from ..house.api import House
from ..store.roots import kind_of
from ..town.api import Town
from .api import Building

_WRAPPERS: dict[str, type[Building]] = {Town.KIND: Town, House.KIND: House}


def is_building(obj: object) -> bool:
    return kind_of(obj) in _WRAPPERS


def building_of(root: Any) -> Building:
    return _WRAPPERS[kind_of(root)](root)
