"""Finds the tests that a second version of Blender, Python and numpy has to repeat.

A full run with --trace-into notes the lines of the extension that each test reaches. A run with
--repeat-from then takes tests that together reach all of them. A line counts anew after an undo,
an opened file and an append or link, since Blender has then replaced the data under it.

A test is always repeated if lines cannot tell what it depends on: if it renders, starts another
Python, did not pass, or is marked `gpu` or `every_version`.
"""

import json
import os
import sys
import time
from functools import cache
from pathlib import Path

import bpy
import pytest
from root_package import ROOT

_ALWAYS = ("gpu", "every_version")
_REPLACING_DATA = ("undo_post", "redo_post", "load_pre", "blend_import_pre")


def pytest_addoption(parser):
    parser.addoption("--trace-into", type=Path, help="a folder for the lines that each test runs")
    parser.addoption("--repeat-from", type=Path, help="run only what covers that folder's lines")


def pytest_configure(config):
    if folder := config.getoption("trace_into"):
        if not hasattr(sys, "monitoring"):
            raise pytest.UsageError("--trace-into needs Python 3.12 or newer. Use --bpy 5.2.")
        config.pluginmanager.register(Tracer(folder))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if folder := config.getoption("repeat_from"):
        lines = (line for path in folder.glob("*.jsonl") for line in path.read_text().splitlines())
        traces = {trace["test"]: trace for trace in map(json.loads, lines)}
        traces = {item.nodeid: traces[item.nodeid] for item in items if item.nodeid in traces}
        spared = traces.keys() - to_repeat(traces)
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid in spared])
        items[:] = [item for item in items if item.nodeid not in spared]


def to_repeat(traces):
    """The tests that must be repeated, and then those that reach the most new lines a second."""
    chosen = {test for test, trace in traces.items() if trace["is_always_repeated"]}
    new = {test: set(trace["lines"]) for test, trace in sorted(traces.items())}
    reached = set().union(*(new[test] for test in chosen))
    while new := {test: rest for test, lines in new.items() if (rest := lines - reached)}:
        best = max(new, key=lambda test: len(new[test]) / traces[test]["seconds"])
        chosen.add(best)
        reached = new[best]
    return chosen


class Tracer:
    """Writes a line of JSON for each test. Python reports a line of code once, until restarted."""

    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / f"{os.getpid()}.jsonl"
        self._lines, self._after, self._is_always_repeated = set(), "", False

    def pytest_sessionstart(self):
        tool, line = sys.monitoring.COVERAGE_ID, sys.monitoring.events.LINE
        sys.monitoring.use_tool_id(tool, "repeats")
        sys.monitoring.register_callback(tool, line, self._note_line)
        sys.monitoring.set_events(tool, line)
        sys.addaudithook(self._note_process)
        for event in (*_REPLACING_DATA, "render_init"):
            getattr(bpy.app.handlers, event).append(self._handler(event))

    def pytest_sessionfinish(self):
        sys.monitoring.set_events(sys.monitoring.COVERAGE_ID, 0)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self._lines = set()
        self._is_always_repeated = any(map(item.get_closest_marker, _ALWAYS))
        self._restart("")
        started = time.process_time()
        result = yield
        trace = {
            "test": item.nodeid,
            "seconds": time.process_time() - started + 0.01,
            "is_always_repeated": self._is_always_repeated,
            "lines": list(self._lines),
        }
        with self._path.open("a") as file:
            print(json.dumps(trace), file=file)
        return result

    def pytest_runtest_logreport(self, report):
        self._is_always_repeated |= not report.passed

    def _restart(self, after):
        self._after = after
        sys.monitoring.restart_events()

    def _note_line(self, code, number):
        if name := _source_name(code.co_filename):
            self._lines.add(f"{self._after}{name}:{number}")
        return sys.monitoring.DISABLE

    def _note_process(self, event, arguments):
        if event == "subprocess.Popen" and str(arguments[0]) == sys.executable:
            self._is_always_repeated = True

    def _handler(self, event):
        @bpy.app.handlers.persistent
        def note(subject, *_):
            if event == "render_init":
                self._is_always_repeated = True
            elif subject:  # A new, empty file has no path.
                self._restart(f"{event} ")

        return note


@cache
def _source_name(filename):
    """A file's path within the extension. None for tests, libraries and all else."""
    path = Path(filename)
    if path.is_relative_to(ROOT):
        top = path.relative_to(ROOT).parts[0]
        if top not in ("tests", "scripts", "docs") and not top.startswith("."):
            return path.relative_to(ROOT).as_posix()
    return None
