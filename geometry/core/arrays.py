"""Array types, and the index arithmetic of ragged arrays (many lists stored end to end)."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def scalar_of(value: Any) -> Any:
    """The number in an array of no dimensions. Anything else stays as it is."""
    return value[()] if isinstance(value, np.ndarray) and not value.ndim else value


def is_listing(value: Any) -> bool:
    """Whether a value has items to go through. Text and an array of no dimensions count as one."""
    return isinstance(scalar_of(value), Iterable) and not isinstance(value, str)


def starts_of(sizes: Ints) -> Ints:
    """The index at which each list begins: [2, 3, 1] gives [0, 2, 5]."""
    return sizes.cumsum() - sizes


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """All of range(start, start + size), end to end."""
    offsets = (starts - starts_of(sizes)).repeat(sizes)
    return offsets + np.arange(len(offsets))


def owners(sizes: Ints) -> Ints:
    """The list that each item belongs to: [2, 0, 1] gives [0, 0, 2]."""
    return np.arange(len(sizes)).repeat(sizes)


def cross_2d(a: Floats, b: Floats) -> Floats:
    """The z of the cross product of (..., 2) vectors: positive when b is to the left of a."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def dot_2d(a: Floats, b: Floats) -> Floats:
    """The dot product of (..., 2) vectors."""
    products = a * b
    return products[..., 0] + products[..., 1]


def to_the_right(vectors: Floats) -> Floats:
    """(..., 2) vectors turned clockwise by a right angle."""
    turned = np.empty_like(vectors)
    turned[..., 0], turned[..., 1] = vectors[..., 1], -vectors[..., 0]
    return turned


def lengths(vectors: Floats) -> Floats:
    """The length of (..., d) vectors."""
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def normalized(vectors: Floats) -> Floats:
    """(..., d) vectors scaled to length one. Zero vectors stay zero."""
    return vectors / np.maximum(lengths(vectors), 1e-300)[..., None]


def smoothstep(values: Floats, low: float, high: float) -> Floats:
    """A share easing from 0 to 1 as values go from `low` to `high`, which may be the smaller."""
    share = np.clip((values - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def determinant(matrix: Floats) -> float:
    """The determinant of the upper left 3 by 3, without the cost of a call to `np.linalg`."""
    (a, b, c), (d, e, f), (g, h, i) = matrix[:3, :3].tolist()
    return float(a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g))


def transformed(points: Floats, matrix: Floats) -> Floats:
    """The (..., 3) points that a 4 by 4 matrix takes these to."""
    return points @ matrix[:3, :3].T + matrix[:3, 3]
