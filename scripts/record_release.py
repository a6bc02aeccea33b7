"""Record what a release promises, beside its scripts in tests/promises/VERSION/.

python3 scripts/dev.py --bpy 4.5 python scripts/record_release.py VERSION

Use the oldest Blender that is supported, since it cannot be relied on to read a newer one's files.
A .blend that exists is never written again. To record more about an earlier release, run this file
with the dev.py of a checkout of that release.
"""

import sys
import tempfile
import tomllib
from pathlib import Path

import bpy
import stonewright as sw

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from promises.facts import object_facts, order_facts, scene_facts
from promises.interface import interface
from promises.uses import bring_into, edit_facts, export_facts
from releases import PROMISES, parts_of, write_record


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    release = sys.argv[1]
    manifest = Path(sw.__file__).with_name("blender_manifest.toml").read_text(encoding="utf-8")
    if not f"{tomllib.loads(manifest)['version']}.".startswith(f"{release}."):
        sys.exit(f"This checkout is not release {release}. Use the dev.py of one that is.")
    sw.register()
    start_empty()
    write_record(release, "interface", interface())
    for part, make in parts_of(release).items():
        path = PROMISES / release / f"{part}.blend"
        with tempfile.TemporaryDirectory() as scratch:
            if not path.exists():
                start_empty()
                make(Path(scratch))
                bpy.ops.outliner.orphans_purge()
                bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True)
            write_record(release, part, facts_of(path, Path(scratch)))


def start_empty() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def facts_of(path: Path, scratch: Path) -> dict:
    """Each topic is read from the file as it was saved, since reading some of them changes it."""
    readers = {
        "objects": object_facts,
        "scene": lambda: scene_facts(bpy.context.scene),
        "order": order_facts,
        "edits": edit_facts,
        "export": lambda: export_facts(scratch),
    }
    found = {}
    for topic, read in readers.items():
        bpy.ops.wm.open_mainfile(filepath=str(path))
        found[topic] = read()
    start_empty()
    bring_into(bpy.context.scene, path, link=True)
    found["linked export"] = export_facts(scratch)
    return {f"{topic}/{name}": each for topic in found for name, each in found[topic].items()}


if __name__ == "__main__":
    main()
