import bpy
import stonewright as sw
from registry_checks import traces


def test_unregister_leaves_nothing_and_register_brings_it_back(scene):
    sw.unregister()
    sw.register()
    before = traces()
    assert all(found for kind, found in before.items() if kind not in ("timers", "keys"))
    for _ in range(2):
        sw.unregister()
        try:
            assert not {kind: found for kind, found in traces().items() if found}
        finally:
            sw.register()
        sw.register()
        assert traces() == before
    assert bpy.ops.stonewright.new_house() == {"FINISHED"}
