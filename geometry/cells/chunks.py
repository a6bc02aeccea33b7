"""A building is shown as chunks: small meshes that are rebuilt only when they would differ."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Chunk(NamedTuple):
    key: str  # a whole number that says where the chunk is
    fingerprint: str  # chunks with equal fingerprints build equal geometry
    build: Callable[[], Any]
