"""What holds for the walk graph of any town."""

import numpy as np
from stonewright.operators.town.walks import shapes_of


def check_walks(town):
    graph, kinds = town.walk_graph(), dict(town.kinds)
    assert np.isfinite(graph.points).all()
    assert len(graph.points) == len(graph.parts) == len(graph.cells)
    assert (np.diff(np.bincount(graph.parts)) <= 0).all(), "the parts are not in order of size"
    lowest = np.arange(len(graph.points))  # in the end, the lowest point that each is joined to
    while (lowest[graph.edges[:, 0]] != lowest[graph.edges[:, 1]]).any():
        np.minimum.at(lowest, graph.edges, lowest[graph.edges[:, ::-1]])
    assert len(set(zip(lowest, graph.parts, strict=True))) == len(set(lowest))
    assert len(set(lowest)) == len(set(graph.parts)), "a part is not all joined"

    floors = set(map(tuple, graph.cells.tolist()))
    for (vertex, layer), kind in kinds.items():
        if kind in ("street", "garden") and (vertex, layer + 1) not in kinds:
            assert (vertex, layer) in floors, f"the open {kind} {vertex, layer} has no point"
    assert "rock" not in {kinds.get(cell) for cell in floors}
    assert sum(tally.floors for tally in shapes_of(town).tallies.values()) == len(floors)
