from dataclasses import replace
from itertools import product
from math import dist
from random import Random

import numpy as np
import pytest
from house_checks import assert_solved, random_cell
from stonewright import StonewrightError
from stonewright.geometry.cells.table import Cells
from stonewright.geometry.core.steps import finish
from stonewright.geometry.house import lattice
from stonewright.geometry.house.collapse import ANYWHERE, CollapseAttempt
from stonewright.geometry.house.layout import PieceLayout
from stonewright.geometry.house.rules import PieceRules
from stonewright.geometry.house.solver import Solver
from stonewright.geometry.styles.crooked import CROOKED


def table(cells):
    keys = np.sort(lattice.cell_keys(np.array(list(cells)).reshape(-1, 3)))
    return Cells.of(keys)


def listed(rules, layout):
    cells, poses, _ = rules.anchored(layout)
    rows = zip(lattice.cells_of(cells).tolist(), poses.tolist(), strict=True)
    return {(rules.names[pose // 4], tuple(cell), pose % 4) for cell, pose in rows}


def edited(rules, cells, layout, changes, seed=""):
    return finish(Solver(rules, table(cells), seed).after_edit(layout, table(changes).keys)).layout


def solved(rules, cells, seed=""):
    return edited(rules, cells, PieceLayout(), cells, seed)


def kit_piece(name):
    return next(piece for piece in CROOKED.pieces if piece.name == name)


def changed(original, name=None, weight=1.0, **marks):
    piece = kit_piece(original)
    return replace(piece, name=name or original, weight=weight, marks=piece.marks._replace(**marks))


def test_random_edits_keep_every_promise_and_use_most_pieces():
    rules, random = CROOKED.built_in.rules, Random(1)
    seen = set()
    for size, edits in ((3, 100), (9, 250)):
        cells, layout, before = set(), PieceLayout(), set()
        for turn in range(edits):
            cell = random_cell(random, size)
            cells ^= {cell}
            layout = edited(rules, cells, layout, [cell], str(turn))
            pieces = listed(rules, layout)
            assert all(dist(place, cell) <= 6 for _, place, _ in pieces ^ before)
            if turn % 10 == 0:
                assert_solved(cells, pieces, CROOKED.pieces)
            before = pieces
            seen |= {name for name, _, _ in pieces}
    visible = {piece.name for piece in CROOKED.pieces if len(piece.model.sizes)}
    assert len(visible & seen) >= 0.8 * len(visible) >= 30


@pytest.mark.parametrize("height", [0, 1])
def test_every_pattern_round_a_corner_is_solved(height):
    corners = list(product((0, 1), repeat=3))
    cells = {
        (4 * (pattern % 16) + x, 4 * (pattern // 16) + y, height + z)
        for pattern in range(256)
        for bit, (x, y, z) in enumerate(corners)
        if pattern >> bit & 1
    }
    rules = CROOKED.built_in.rules
    assert_solved(cells, listed(rules, solved(rules, cells)), CROOKED.pieces)


def test_one_cell_pieces_alone_solve_any_cells():
    """Which is why the solver cannot fail: nothing is ever in their way."""
    kit = [piece for piece in CROOKED.pieces if len(piece.marks.covers) == 1]
    random, rules = Random(2), PieceRules(kit)
    cells = {random_cell(random, 10) for _ in range(300)}
    assert_solved(cells, listed(rules, solved(rules, cells)), kit)


def test_long_pieces_cannot_carry_a_change_out_of_reach():
    def long(length):
        return changed(
            "low roof",
            name=f"long {length}",
            weight=10.0**length,
            filled=tuple((x, 0, 0) for x in range(length)),
            empty=tuple((x, 0, 1) for x in range(length)),
            covers=tuple((2 * x, 0, 1) for x in range(length)),
        )

    kit = [*CROOKED.pieces, long(5), long(6)]
    rules, random = PieceRules(kit), Random(3)
    cells = {(x, 0, 0) for x in range(30)}
    layout = solved(rules, cells)
    for turn in range(60):
        cell, before = (random.randrange(30), 0, 1), listed(rules, layout)
        cells ^= {cell}
        layout = edited(rules, cells, layout, [cell], str(turn))
        assert all(dist(place, cell) <= 6 for _, place, _ in listed(rules, layout) ^ before)
    assert_solved(cells, listed(rules, layout), kit)


def test_a_new_piece_evicts_an_old_one_that_still_fits():
    kit = [
        replace(piece, weight=1e9) if piece.name == "long roof" else piece
        for piece in CROOKED.pieces
    ]
    rules, cells = PieceRules(kit), {(0, 0, 0), (1, 0, 0)}
    layout = edited(rules, cells, solved(rules, {(0, 0, 0)}), [(1, 0, 0)])
    assert "long roof" in {name for name, _, _ in listed(rules, layout)}
    assert_solved(cells, listed(rules, layout), kit)


def test_the_gap_with_the_fewest_options_goes_first():
    rules, cells = CROOKED.built_in.rules, table([(0, 0, 0), (0, 0, 1)])
    gaps = np.unique(cells.keys[:, None] + lattice.AROUND)
    options = rules.options(cells, gaps[lattice.need_pieces(cells, gaps)])
    collapse = CollapseAttempt(rules, cells, PieceLayout(), Random(0), None)
    finish(collapse.run(dict.fromkeys(options, ANYWHERE)))
    cell, pose = collapse.placed[0]
    counts = [len(options[cell + step].options) for step in rules.cover_lists[pose]]
    assert min(counts) == min(len(fitting.options) for fitting in options.values())


def test_weights_set_how_often_a_piece_is_used():
    plain = [piece for piece in CROOKED.pieces if piece.weight == 0]
    wall = kit_piece("wall")
    rules = PieceRules([*plain, replace(wall, weight=1), replace(wall, name="thrice", weight=3)])
    names = [name for name, _, _ in listed(rules, solved(rules, {(0, 0, z) for z in range(200)}))]
    assert names.count("thrice") / 800 == pytest.approx(0.75, abs=0.05)


def test_a_kit_without_a_roof_names_the_cell_and_the_shape():
    rules = PieceRules([piece for piece in CROOKED.pieces if (0, 0, 1) not in piece.marks.covers])
    with pytest.raises(StonewrightError, match=r"no piece for the top face of cell \(4, 5, 0\)"):
        solved(rules, {(4, 5, 0)})


def test_a_kit_of_dominoes_gives_up_on_an_odd_row():
    roofless = [piece for piece in CROOKED.pieces if (0, 0, 1) not in piece.marks.covers]
    rules = PieceRules([*roofless, kit_piece("long roof")])
    assert listed(rules, solved(rules, {(x, 0, 0) for x in range(8)}))
    with pytest.raises(StonewrightError, match="no piece small enough for the top face"):
        solved(rules, {(x, 0, 0) for x in range(7)})


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"empty": ((0, 0, 0),)}, "both filled and empty"),
        ({"ground": ((1, 0, 0),)}, "in the ground"),
        ({"filled": ()}, "no filled cell"),
        ({"covers": ((0, 3, 0),)}, "covers no part"),
        ({"weight": float("nan")}, "weight"),
        ({"empty": ((0, 7, 0),)}, "more than 6 cells apart"),
    ],
)
def test_an_impossible_piece_is_refused_by_name(change, words):
    with pytest.raises(StonewrightError, match=f'"wall".*{words}'):
        PieceRules([changed("wall", **change)])
