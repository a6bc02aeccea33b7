"""Lanes along the contours, which fill the land that the main street leaves."""

from ...core.steps import Steps
from .distances import steps_from
from .draft import Draft
from .streets import StreetNetwork

_HALF_LENGTH, _SHORTEST = 7, 3  # cells
_MOST_FOR_A_LANE, _MOST_FOR_A_LOOP = 26.0, 12.0  # that a way to the network may cost


def lay_lanes(draft: Draft, network: StreetNetwork, spacing: int) -> Steps[None]:
    """Lay lanes outwards from the network, wherever a street is `spacing` edges away."""
    heights = draft.land.heights
    order = steps_from(draft.rings, network.joined, heights)
    seeds = sorted(draft.shuffled(order), key=lambda each: order[each] // 3)
    stranded: set[int] = set()  # round lanes that could not be joined
    for done, seed in enumerate(seeds):
        if seed in stranded or not draft.invites(seed):
            continue
        if not draft.streets.keys().isdisjoint(
            steps_from(draft.rings, [seed], heights, spacing - 1)
        ):
            continue
        layer = draft.land.level(seed)
        lane = _along_the_contour(draft, _along_the_contour(draft, [seed], layer)[::-1], layer)
        if len(lane) >= _SHORTEST and not _join(draft, network, lane, layer):
            stranded.update(steps_from(draft.rings, lane, heights, 2))
        yield done / len(seeds)


def _join(draft: Draft, network: StreetNetwork, lane: list[int], layer: int) -> bool:
    """Pave a lane if it can be joined to the network."""
    for vertex in lane:
        draft.pave(vertex, layer)
    if not network.lead_from(lane, _MOST_FOR_A_LANE):
        for vertex in lane:
            del draft.streets[vertex], draft.columns[vertex]
        return False
    # A way on from each end makes loops, so that few lanes are dead ends.
    for end in (lane[0], lane[-1]):
        near = steps_from(draft.rings, [end], draft.streets, _HALF_LENGTH)
        network.lead_from([end], _MOST_FOR_A_LOOP, avoiding=near)
    network.joined.update(lane)
    return True


def _along_the_contour(draft: Draft, lane: list[int], layer: int) -> list[int]:
    """A lane carried on from its last vertex, until it meets a street."""
    land = draft.land

    def cost(vertex: int) -> float:
        turn = 1 - draft.straightness(lane[-2], lane[-1], vertex) if len(lane) > 1 else 0
        is_crowded = any(draft.among(each, draft.streets) for each in draft.rings[vertex])
        off_the_contour = abs(land.heights[vertex] - layer)
        return off_the_contour + 0.7 * turn + 0.25 * is_crowded + draft.draws[vertex] / 5

    def is_open(vertex: int) -> bool:
        beside = draft.among(vertex, draft.streets)
        return (
            draft.invites(vertex)
            and land.suits(vertex, layer)
            and abs(land.heights[vertex] - layer) < 1
            and draft.among(vertex, lane) == lane[-1:]
            and all(draft.streets[each] == layer and each not in draft.stairs for each in beside)
        )

    for _ in range(_HALF_LENGTH):
        steps = [each for each in draft.rings[lane[-1]] if each not in lane and is_open(each)]
        if not steps or draft.among(lane[-1], draft.streets):
            break
        lane.append(min(steps, key=cost))
    return lane
