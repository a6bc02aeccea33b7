"""Distances over a grid's edges."""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from typing import TypeAlias

Rings: TypeAlias = Sequence[Sequence[int]]


def steps_from(
    rings: Rings, starts: Iterable[int], within: Container[int], most: float = float("inf")
) -> dict[int, int]:
    """The number of edges to each vertex that can be reached in a few, nearest first."""
    front = sorted(starts)
    steps = dict.fromkeys(front, 0)
    for vertex in front:
        for neighbor in rings[vertex] if steps[vertex] < most else ():
            if neighbor not in steps and neighbor in within:
                steps[neighbor] = steps[vertex] + 1
                front.append(neighbor)
    return steps


def depths_of(rings: Rings, land: set[int]) -> dict[int, int]:
    """The number of edges from each vertex of some land to its outside."""
    shore = (v for v in land if not land.issuperset(rings[v]))
    return {v: steps + 1 for v, steps in steps_from(rings, shore, land).items()}


def parts_of(rings: Rings, vertices: Collection[int]) -> list[list[int]]:
    """The joined groups among some vertices, largest first."""
    left, parts = set(vertices), []
    for first in sorted(vertices):
        if first in left:
            parts.append(list(steps_from(rings, [first], left)))
            left.difference_update(parts[-1])
    return sorted(parts, key=len, reverse=True)


def cheapest_ways(
    rings: Rings, starts: Iterable[int], cost: Callable[[int], float | None]
) -> dict[int, int]:
    """The vertex before each on its cheapest way from a start, cheapest first. A start has itself.

    A vertex whose cost is None is closed.
    """
    before: dict[int, int] = {}
    queue = [(0.0, vertex, vertex) for vertex in sorted(starts)]
    while queue:
        total, vertex, last = heappop(queue)
        if vertex not in before:
            before[vertex] = last
            for neighbor in rings[vertex]:
                if neighbor not in before and (price := cost(neighbor)) is not None:
                    heappush(queue, (total + price, neighbor, vertex))
    return before


def way_back(before: dict[int, int], vertex: int) -> Iterator[int]:
    yield vertex
    while before[vertex] != vertex:
        yield (vertex := before[vertex])
