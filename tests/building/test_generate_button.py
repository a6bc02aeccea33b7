"""The layouts of the Generate Town button."""

import bpy
import pytest
import stonewright as sw
from stonewright.geometry.town.layouts.towns import LAYOUTS
from stonewright.operators.town.generate import PRESETS


def test_the_button_offers_every_layout():
    assert set(PRESETS) == set(LAYOUTS)


@pytest.mark.parametrize(
    ("button", "call"),
    [
        ({"density": 0.5}, {"density": 0.5}),
        ({"preset": "HILL_TOWN"}, {"layout": "HILL_TOWN", "height": 3, "hill": None, "walls": 1}),
        (
            {"preset": "VILLAGE", "hill": 1, "height": 1},
            {"layout": "VILLAGE", "density": 0.35, "height": 1, "hill": 1},
        ),
    ],
)
def test_a_preset_fills_in_what_a_script_leaves_out(scene, button, call):
    town = sw.add_town("CIRCLE", size=56)
    town.generate(seed=2, **call)
    expected = dict(town.kinds)
    town.clear(expected)
    bpy.ops.stonewright.generate_town(seed=2, **button)
    assert town.kinds == expected
