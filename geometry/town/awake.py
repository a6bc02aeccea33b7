"""Which of a town's choices have their wall, floor or roof. The others sleep."""

from typing import NamedTuple

import numpy as np

from .details import DetailTable
from .plan import Props
from .planner import TownPlanner


class AwakeChoices(NamedTuple):
    planner: TownPlanner  # of the state that they were found for
    details: DetailTable  # a row for each, the hidden ones too
    roofs: set[int]  # vertices

    @staticmethod
    def of(planner: TownPlanner, earlier: "AwakeChoices | None") -> "AwakeChoices":
        """The choices that are awake. After an `earlier` state, only the edits are looked at."""
        choices, plot_of = planner.options.choices, planner.cache.plots.of_vertex
        is_stale = np.ones(len(plot_of), bool)
        if earlier:
            is_stale = np.isin(plot_of, planner.plots_unlike(earlier.planner))
        detailed, roofed = (np.fromiter(each, np.int64) for each in (choices.ids_at, choices.roofs))
        detailed, roofed = np.sort(detailed[is_stale[detailed]]), np.sort(roofed[is_stale[roofed]])
        hidden = {key: each for key, each in choices.details.items() if each.is_hidden}
        shown = {key: each._replace(is_hidden=False) for key, each in hidden.items()}
        table = DetailTable.at(planner.with_choices(choices.with_details(shown)), detailed).whole()
        table = table.take(np.flatnonzero(np.isin(table.ids, list(choices.details))))
        found = planner.roofs_at(roofed).items()
        roofs = {vertex for vertex, roof in found if choices.roofs[vertex].form in roof.forms}
        if earlier:
            kept = earlier.details.take(np.flatnonzero(~is_stale[earlier.details.props.vertex]))
            props = Props._make(map(np.concatenate, zip(kept.props, table.props, strict=True)))
            table = DetailTable(props, props.ids, np.concatenate([kept.boxes, table.boxes]))
            roofs |= {vertex for vertex in earlier.roofs if not is_stale[vertex]}
        return AwakeChoices(planner, table, roofs)
