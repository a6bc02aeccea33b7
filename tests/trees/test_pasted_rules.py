"""Rules as people paste them from books and other programs. Nothing is ignored in silence."""

import contextlib
import time
import warnings

import bpy
import numpy as np
import pytest
import stonewright as sw
from stonewright.geometry.core.steps import finish
from stonewright.geometry.lsystem import SPECIES, grow_tree

pytestmark = pytest.mark.filterwarnings("error::stonewright.StonewrightWarning")

PLAIN = "steps = 2\nangle = 30\naxiom: X\nX -> F[+X][-X]FX\nF -> FF\n"
WORD = "FF[+F[+X][-X]FX][-F[+X][-X]FX]FFF[+X][-X]FX"
RULES = "\naxiom: F\nF -> F[+F]F"
LAYOUTS = {
    "capitals": "Steps = 2\nANGLE = 30\nAxiom: X\nX -> F[+X][-X]FX\nF -> FF",
    "book": "n=2,δ=30◦\nω : X\np₁ : X →F[+X][−X]FX\np₂ : F →FF",  # noqa: RUF001
    "wikipedia": """variables : X F
        constants : + - [ ]
        start  : X
        rules  : (X → F[+X][-X]FX), (F → FF)
        angle  : 30°
        iterations : 2""".replace("  " * 4, ""),
    "l-py": """
        module X
        Axiom: X
        angle = 30
        derivation length: 2
        production:
        X :
            produce F[+X][-X]FX
        F --> FF
        endlsystem""",
    "houdini": "Generations 2\nAngle 30\nPremise X\nRule 1 X=F[+X][-X]FX\nRule 2: F=FF",
    "cpfg": "#define STEPS 2\n#DEFINE angle 30\nLsystem: 1\nderivation length: STEPS\n"
    "Axiom: X\nX --> F[+X][-X]FX\nF --> FF\nendlsystem",
    "equals": "axiom = X\nX = F[+X][-X]FX\nF = FF\nangle = 30 degrees\nIterations = 2",
    "one line": "axiom: X; X -> F[+X][-X]FX; F -> FF; n = 2; angle = 30;",
    "list": "// Weed\nn = 2 // few\nangle: 30\nRules:\n  1. X => F[+X][-X]FX,\n  2. F => FF\nw: X",
    "carriage returns": PLAIN.replace("\n", "\r"),
}


def notes_of(action):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = action()
    return result, " ".join(str(each.message) for each in caught)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_system(layout):
    system = sw.LSystem.from_text(LAYOUTS[layout])
    assert (system.constants["steps"], system.constants["angle"]) == (2, 30)
    assert system.expand(2) == WORD


@pytest.mark.parametrize("name", ["Steps", "iterations", "N", "n", "derivation_length"])
def test_other_names_for_steps_grow_the_same_tree(name):
    expected = grow_tree(sw.LSystem.from_text("steps = 2" + RULES)).points
    written = sw.LSystem.from_text(f"{name} = 2{RULES}")
    given = sw.LSystem("F", ["steps = 5", "F -> F[+F]F"], constants={name: 2})
    assert all(np.array_equal(grow_tree(each).points, expected) for each in (written, given))


@pytest.mark.parametrize(
    ("lines", "setting", "value", "note"),
    [
        ("#define delta 40", "angle", 40, 'line 1, column 9: "delta" sets the angle to 40'),
        ("#define delta 0.1\nF -> F(delta)", "angle", None, "does not set the angle"),
        ("#define n 3\nF -> F(n)", "steps", 3, '"n" sets the steps to 3'),
        ("itertions = 3", "steps", None, '"itertions" does nothing.*Is "steps" meant'),
        ("Step Size: 0.1", "steps", None, '"Step Size" does nothing'),
        ("iterations = 5\nsteps = 3", "steps", 3, '"iterations" is left out'),
        ("steps = 5\nsteps = 3", "steps", 3, "3 replaces 5"),
        ("steps = 2.7", "steps", 2.7, "rounded to 3"),
        ("F(x) -> F(x)F", "steps", None, 'never applies.*"F" with 1 number'),
        ("b < F -> FF", "steps", None, 'never applies.*"b" with no numbers'),
        ("F -> F#F", "steps", None, "starts a comment"),
    ],
)
def test_what_may_not_be_meant_gets_a_note(lines, setting, value, note):
    with pytest.warns(sw.StonewrightWarning, match=note):
        system = sw.LSystem.from_text(lines + RULES)
    assert system.constants.get(setting) == value


def test_symbols_that_do_nothing_are_named_when_a_tree_grows():
    system = sw.LSystem("FFFA", ['A=!"[B]////[B]T~P', "B=&FFFJA"])
    with pytest.warns(sw.StonewrightWarning, match='draw nothing: " T J$'):
        grow_tree(system)


@pytest.mark.parametrize("name", SPECIES)
def test_built_in_species_need_no_note(name):
    assert finish(sw.LSystem.from_text(SPECIES[name]).to_draw(2))


def test_words_are_symbols_and_their_letters_do_not_move_the_turtle():
    words = "axiom: Apex(1)\nApex(x) -> Stem[+Apex(x/2) leaf][-Apex(x)]\nStem -> F fork\nfork -> F"
    letters = "axiom: A(1)\nA(x) -> S[+A(x/2)][-A(x)]\nS -> F K\nK -> F"
    system = sw.LSystem.from_text(words)
    assert system.expand(1) == "Stem [ + Apex(0.5) leaf ] [ - Apex(1) ]"
    tree, note = notes_of(lambda: grow_tree(system))
    assert np.array_equal(tree.points, grow_tree(sw.LSystem.from_text(letters)).points)
    assert note.endswith("draw nothing: leaf")


def test_words_in_contexts_and_beside_longer_words():
    rules = ["#consider: bud budding", "budding < bud -> budding", "budding -> bud"]
    assert sw.LSystem("budding+bud F bud", rules).expand(1) == "bud + budding F bud"


def test_subscripts_that_pasting_flattened_still_draw():
    flat = sw.LSystem("Fl", ["Fl -> Fl+Fr+", "Fr -> -Fl-Fr"])
    marked = sw.LSystem("F_l", ["F_l -> F_l+F_r+", "F_r -> -F_l-F_r"])
    assert np.array_equal(grow_tree(flat).points, grow_tree(marked).points)


def test_houdinis_conditions_and_chances():
    system = sw.LSystem("A(2)", ["r = 0.5", "A(i):i>=1=F(r)A(i-1)", "A(i):i==0=B:1", "B=-F"])
    assert system.expand(4) == "F(0.5)F(0.5)-F"
    assert sw.LSystem("a", ["a = ab", "b = a"]).expand(3) == "abaab"
    assert sw.LSystem("0", ["1=11", "0=1[0]0"]).expand(2) == "11[1[0]0]1[0]0"


def test_a_continued_rule_may_end_in_a_weight_or_hold_a_comparison():
    assert sw.LSystem("A(1)", "A(x) -> F\n  G(x == 1)\n  FX : 0.5").expand(1) == "FG(1)FX"


def test_interpretation_rules_apply_only_to_the_drawing():
    text = "Axiom: A\nproduction:\nA --> I[+A]\ninterpretation:\nI --> F(2)"
    system = sw.LSystem.from_text(text)
    assert system.expand(2) == "I[+I[+A]]"
    assert finish(system.to_draw(2)) == sw.LSystem("A", "A -> F(2)[+A]").derive(2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("from math import pi", "Python"),
        ("context().turtle.setAngleIncrement(30)", "Python"),
        ("A(x):\n  if x > 1:\n    produce F", 'only one "produce"'),
        ("A(x):\n  produce F\n  produce G", 'only one "produce"'),
        ("decomposition:", "groups"),
        ("angle = 22,5", "comma"),
        ("A -> F : 0,5", "comma"),
        ("A -> F[#(2)F]", 'widths with "!"'),
        ("My first tree", 'remark after "#"'),
        ("F: F[+F]F", "arrow in place of this colon"),
        ("X: X+YF+", "arrow in place of this colon"),
        ("steps: many", '"many" is neither'),
        ("ratio = q * 2", '"q" is neither'),
        ("steps = many", '"many" is neither'),
    ],
)
def test_what_cannot_be_read_is_named(line, cause):
    with pytest.raises(sw.StonewrightError, match=f"line 1, .*{cause}"):
        sw.LSystem.from_text(line + RULES)


def test_a_second_axiom_is_refused():
    with pytest.raises(sw.StonewrightError, match="second axiom"):
        sw.LSystem("F", "axiom: G")


@pytest.mark.parametrize(
    ("start", "piece"), [("", ","), ("", "a:"), ("F -> ", ";"), ("r = 1", " ")]
)
@pytest.mark.filterwarnings("ignore::stonewright.StonewrightWarning")
def test_the_longest_text_is_read_or_refused_quickly(start, piece):
    began = time.process_time()
    with contextlib.suppress(sw.StonewrightError):
        sw.LSystem("F", start + piece * (60_000 // len(piece)) + "x")
    assert time.process_time() - began < 3


def test_a_file_whose_lines_end_in_cr_is_read_though_blender_joins_them(scene, tmp_path):
    path = tmp_path / "weed.txt"
    path.write_bytes(PLAIN.replace("\n", "\r").encode())
    text = bpy.data.texts.load(str(path))
    expected = sw.add_tree(sw.LSystem.from_text(PLAIN))
    assert len(sw.add_tree(text).data.vertices) == len(expected.data.vertices)
    path.unlink()
    with pytest.raises(sw.StonewrightError, match="lines end in CR"):
        sw.add_tree(text)


def test_a_file_in_utf_16_is_refused_by_name(scene, tmp_path):
    (tmp_path / "weed.txt").write_text(PLAIN, encoding="utf-16")
    with pytest.raises(sw.StonewrightError, match="UTF-16"):
        sw.add_tree(bpy.data.texts.load(str(tmp_path / "weed.txt")))
