"""The table of cells, against a dictionary."""

from dataclasses import replace

import numpy as np
import pytest
from stonewright.geometry.cells.table import CellKind, Cells
from stonewright.geometry.town.cells import CellArrays, keys_of, table_of


def as_dict(cells):
    return {
        key: (color, kind)
        for key, color, kind in zip(*(c.tolist() for c in cells.columns()), strict=True)
    }


def random_table(random):
    count = random.integers(12)
    keys = keys_of(
        random.integers(6, size=count), random.integers(random.integers(1, 7), size=count)
    )
    return Cells.of(keys, random.integers(2, size=count), random.integers(2, size=count))


@pytest.mark.parametrize("seed", range(5))
def test_edits_and_comparisons_agree_with_a_dictionary(seed):
    random, everywhere = np.random.default_rng(seed), np.arange(7 * 256)
    for _ in range(60):
        first, second = random_table(random), random_table(random)
        a, b = as_dict(first), as_dict(second)
        merged = first.with_rows(second)
        assert as_dict(merged) == a | b and (np.diff(merged.keys) > 0).all()
        assert as_dict(first.without(second.keys)) == {k: a[k] for k in a.keys() - b.keys()}
        assert as_dict(first.unlike(second)) == dict(a.items() - b.items())
        edited = replace(first, known_checksum=first.checksum()).edited(second, first.keys[::2])
        assert as_dict(edited) == dict(list(a.items())[1::2]) | b
        assert edited.checksum() == Cells(*edited.columns()).checksum()
        assert (edited.checksum() == first.checksum()) == (as_dict(edited) == a)
        assert set(everywhere[first.has(everywhere)].tolist()) == a.keys()
        changed = {key for key, _ in a.items() ^ b.items()}
        assert set(first.keys_changed_since(second).tolist()) == changed
        stored = replace(first, known_checksum=first.checksum())
        edited = stored.edited(second.unlike(first), first.without(second.keys).keys)
        assert set(edited.keys_changed_since(stored).tolist()) == changed
        assert not len(edited.keys_changed_since(second))


def test_a_cell_is_filled_whatever_its_color():
    cells = Cells.of([5, 9], [-1, 0])
    assert cells.has(np.array([5, 7, 9])).tolist() == [True, False, True]
    assert CellArrays.of(cells, np.array([0])).filled.sum() == 2


def test_a_new_town_cell_is_a_street_at_the_water_and_a_house_above():
    assert table_of({(3, 1): 2, (3, 0): 4}).kinds.tolist() == [CellKind.STREET, CellKind.HOUSE]
