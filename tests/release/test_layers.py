"""Imports between folders go one way, and no class name has two meanings."""

import ast
from collections import defaultdict
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest
from root_package import ROOT

LAYERS = ["geometry", "shaders", "scene", "demos", "operators", "panels", "cli"]
# A folder of geometry imports only those after it.
GEOMETRY = [
    "styles",
    "town",
    "house",
    "kits",
    "cells",
    "outlines",
    "boss",
    "ruins",
    "ride",
    "terrain",
    "grid",
    "maps",
    "lighting",
    "carve",
    "lsystem",
    "clouds",
    "look",
    "core",
]
# These import no folder of their layer but the ones named.
FOUNDATIONS = {"scene/store": set(), "scene/common": {"scene/store"}, "operators/common": set()}

SOURCES = {
    file.relative_to(ROOT): file.read_text(encoding="utf-8")
    for layer in LAYERS
    for file in sorted((ROOT / layer).rglob("*.py"))
}


def folder_of(parts):
    """The folder of a layer that holds a module. Each style counts as a folder of its own."""
    depth = 3 if parts[:2] == ("geometry", "styles") else 2
    return "/".join(parts[:depth]).removesuffix(".py")


@cache
def imports_of(path, source):
    """The folders that a file imports, from anywhere in it."""
    package, found = ".".join(["stonewright", *path.parent.parts]), set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = resolve_name("." * node.level + (node.module or ""), package)
            found |= {folder_of((*module.split(".")[1:], alias.name)) for alias in node.names}
    return found


def folder_imports(sources):
    imported = defaultdict(set)
    for path, source in sources.items():
        folder = folder_of(path.parts)
        imported[folder] |= imports_of(path, source) - {folder}
    return imported


def faults(sources):
    imported = folder_imports(sources)
    try:
        TopologicalSorter(imported).prepare()
    except CycleError as error:
        yield f"a cycle: {' <- '.join(error.args[1])}"
    for folder, others in imported.items():
        layer, name, *_ = [*folder.split("/"), ""]
        for other in sorted(others):
            other_layer, other_name, *_ = [*other.split("/"), ""]
            goes_up = layer == other_layer == "geometry" and (
                GEOMETRY.index(other_name) < GEOMETRY.index(name)
            )
            needs_a_feature = layer == other_layer and other not in FOUNDATIONS.get(folder, {other})
            if goes_up or needs_a_feature or (layer, other_name) == ("shaders", "styles"):
                yield f"{folder} imports {other}"


def test_imports_between_folders_go_one_way():
    assert not list(faults(SOURCES))


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("geometry/town/new.py", "from ..styles.harbor import HARBOR"),
        ("geometry/kits/new.py", "from .. import town"),
        ("shaders/new.py", "from ..geometry.styles.harbor import HARBOR"),
        ("scene/store/new.py", "from ..outlines import reading"),
        ("scene/building/new.py", "def later():\n    from ..town.api import Town"),
    ],
)
def test_a_wrong_import_is_noticed(path, source):
    assert list(faults(SOURCES | {Path(path): source}))


@pytest.mark.parametrize("layer", ["geometry", "scene"])
def test_every_file_is_in_a_features_folder(layer):
    assert [file.name for file in (ROOT / layer).glob("*.py")] == ["__init__.py"]


def test_no_class_name_has_two_meanings():
    homes = defaultdict(list)
    for path, source in SOURCES.items():
        for node in ast.parse(source).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(path.as_posix())
    assert not {name: paths for name, paths in homes.items() if len(paths) > 1}
