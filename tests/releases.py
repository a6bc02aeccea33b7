"""The folders in tests/promises/, each with one release's scripts and the records made with it."""

import inspect
import json
import runpy
from pathlib import Path

PROMISES = Path(__file__).resolve().parent / "promises"
RELEASES = sorted(script.parent.name for script in PROMISES.glob("*/script.py"))

# The extension's notes to itself. A migration may change their form, so only their names are
# promised. What they mean is checked through the public API.
BOOKKEEPING = {"arrangement", "borrowed", "built_in", "counts", "digest", "format_version", "marks"}


def parts_of(release):
    """The functions of a release's scripts by name. Each makes the .blend of that name."""
    return {
        name: each
        for script in sorted((PROMISES / release).glob("*script.py"))
        for name, each in runpy.run_path(str(script)).items()
        if inspect.isfunction(each)
    }


def read_record(release, name):
    return json.loads((PROMISES / release / f"{name}.json").read_text(encoding="utf-8"))


def write_record(release, name, record):
    """Writes a flat dictionary as JSON, with one line for each key."""
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in sorted(record.items())]
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    (PROMISES / release / f"{name}.json").write_text(text, encoding="utf-8")
