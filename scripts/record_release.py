"""Record what a release promises, beside its script in tests/promises/VERSION/.

python3 scripts/dev.py --bpy 4.5 python scripts/record_release.py VERSION

Use the oldest Blender that is supported, since it cannot be relied on to read a newer one's files.
"""

import json
import sys
import tempfile
from pathlib import Path

import bpy
import stonewright as sw

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from releases import PROMISES, facts, parts_of, public_names


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = PROMISES / sys.argv[1]
    sw.register()
    (folder / "names.txt").write_text("".join(f"{name}\n" for name in sorted(public_names())))
    for name, make in parts_of(folder.name).items():
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        with tempfile.TemporaryDirectory() as scratch:
            make(Path(scratch))
        bpy.data.texts.new("facts").from_string(json.dumps(facts()))
        bpy.ops.outliner.orphans_purge()
        bpy.context.preferences.filepaths.save_version = 0
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / f"{name}.blend"), compress=True)


if __name__ == "__main__":
    main()
