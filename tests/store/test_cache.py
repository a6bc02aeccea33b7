import bpy
from stonewright.scene.store.cache import Cache


def test_the_value_that_was_used_longest_ago_is_dropped():
    cache, made = Cache(2), []
    for key in "abacab":
        assert cache.get(key, lambda key=key: made.append(key) or key.upper()) == key.upper()
    assert made == ["a", "b", "c", "b"]


def test_opening_a_file_drops_every_value():
    cache = Cache(2)
    cache.put("a", 1)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    assert cache.pop("a") is None
