"""Runs scenarios in a real Blender window, with the extension installed from its zip.

In this folder, a test that is a generator is a scenario. It starts in an empty file, and Blender
handles events and redraws at each `yield`:

    import bpy
    import stonewright as sw


    def test_a_click_builds(ui):
        town = sw.Town.create(sw.make_grid([(-20, -20), (20, -20), (20, 20), (-20, 20)]))
        yield from ui.look_at((0, 0, 0), distance=60)
        yield from ui.pick_tool("stonewright.build")
        yield from ui.click((0, 0, 0))
        yield from ui.screenshot("first_click")  # out/gui/first_click.png
        assert len(town.cells) == 1

`ui` is a `User` (user.py). Blender imports the test's file too, so it cannot use pytest, fixtures
or other development packages. Any traceback that Blender prints fails the scenario, and so does
running longer than the file's `TIMEOUT` in seconds. All scenarios share one Blender process.

`@under(DEFAULT, INDUSTRY)`, from setups.py, plays a scenario under other preferences too.
`@needs_pixels` is for one that reads a screenshot or selects with a click: CI fills no other's.
"""

import inspect
import os
import sys

import pytest
from gui.application import Application, find_blender
from gui.setups import DEFAULT, VULKAN

DEFAULT_TIMEOUT = 240
WINDOW_SIZE = (960, 600)  # Without a graphics card, a redraw's time goes with its pixels.
_GRAPHICS = pytest.StashKey()


@pytest.fixture(scope="session")
def application(request, tmp_path_factory):
    blender = find_blender()
    if blender is None:
        pytest.skip("Blender was not found: set STONEWRIGHT_BLENDER to its executable")
    archive = request.getfixturevalue("extension_zip")
    application = Application(blender, archive, tmp_path_factory.mktemp("gui"), WINDOW_SIZE)
    yield application
    application.stop()


def pytest_pycollect_makeitem(collector, name, obj):
    if not (name.startswith("test_") and inspect.isgeneratorfunction(obj)):
        return None

    is_whole_run = os.environ.get("CI") or collector.config.getoption("claims")
    has_pixels = hasattr(obj, "needs_pixels") or not is_whole_run
    setups = getattr(obj, "setups", [DEFAULT])
    return [_scenario(collector, name, setup, has_pixels) for setup in setups]


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.stash.get(_GRAPHICS, ()))  # since a change restarts Blender


def _scenario(collector, name, setup, has_pixels):
    @pytest.mark.gui
    @pytest.mark.skipif(setup == VULKAN and sys.platform == "darwin", reason="macOS has no Vulkan")
    def run(application):
        timeout = getattr(collector.module, "TIMEOUT", DEFAULT_TIMEOUT)
        failure, output = application.play(collector.path, name, timeout, setup, has_pixels)
        print(output)
        if failure:
            pytest.fail(failure, pytrace=False)

    label = name if setup == DEFAULT else f"{name}[{setup}]"
    item = pytest.Function.from_parent(collector, name=label, callobj=run)
    item.stash[_GRAPHICS] = (setup == VULKAN, has_pixels)
    return item
