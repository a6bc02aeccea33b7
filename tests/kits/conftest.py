import warnings

import bpy
import pytest
import stonewright as sw
from kit_checks import small_town


@pytest.fixture(autouse=True)
def no_unexpected_warnings():
    with warnings.catch_warnings():
        warnings.simplefilter("error", sw.StonewrightWarning)
        yield


@pytest.fixture
def town(scene):
    return small_town()


@pytest.fixture
def kit(town):
    return sw.Kit.create(town)


@pytest.fixture
def copper(scene):
    return bpy.data.materials.new("Copper")
