"""The rules of extensions.blender.org and of Stonewright's layers, checked on the source."""

import ast
import re
import sys
import tomllib
from importlib.util import resolve_name

import pytest
from root_package import ROOT
from stonewright.scene.building.display import RELEASE

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
MANIFEST = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))
PACKAGES = PROJECT["tool"]["setuptools"]["packages"]

# A module imports only from its own layer and those before it.
LAYERS = ["geometry", "shaders", "scene", "demos", "operators", "panels", "cli"]
BLENDER = {"bpy", "bpy_extras", "bl_ui", "blf", "gpu", "gpu_extras", "aud", "idprop"}
EVERYWHERE = {"numpy", "mathutils", "bmesh", "OpenImageIO"}
EVERYWHERE |= {wheel.rpartition("/")[2].split("-")[0] for wheel in MANIFEST["wheels"]}
BANNED_MODULES = {"pickle", "marshal", "shelve", "ctypes", "subprocess"}
BANNED_MODULES |= {"threading", "_thread", "multiprocessing", "concurrent", "asyncio"}
BANNED_MODULES |= {"socket", "ssl", "http", "urllib"}
BANNED_MODULES |= {"tempfile"}  # `scratch_folder` says why
BANNED_NAMES = {"eval", "exec", "compile", "__import__", "sys.path", "sys.modules"}


def source_files():
    folders = [ROOT.joinpath(*package.split(".")[1:]) for package in PACKAGES]
    return sorted(file.relative_to(ROOT) for folder in folders for file in folder.glob("*.py"))


def imports(node, package):
    """The full names that a statement imports, and whether it is a relative import."""
    if isinstance(node, ast.Import):
        return [(alias.name, False) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        return [(f"{module}.{alias.name}", node.level > 0) for alias in node.names]
    return []


def may_import(layer, name, is_relative):
    top, second, *_ = [*name.split("."), ""]
    if is_relative:
        return layer not in LAYERS or second in LAYERS[: LAYERS.index(layer) + 1]
    allowed = sys.stdlib_module_names | EVERYWHERE | (set() if layer == "geometry" else BLENDER)
    return top in allowed - BANNED_MODULES and name not in BANNED_NAMES


def dotted_name(node):
    if isinstance(node, ast.Attribute):
        return f"{dotted_name(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def breaches(source, folders):
    layer = folders[0] if folders else None
    for node in ast.walk(ast.parse(source)):
        for name, is_relative in imports(node, ".".join(["stonewright", *folders])):
            if not may_import(layer, name, is_relative):
                yield f"line {node.lineno} imports {name}"
        if dotted_name(node) in BANNED_NAMES:
            yield f"line {node.lineno} uses {dotted_name(node)}"


def test_the_source_keeps_the_rules():
    found = [
        f"{file}: {breach}"
        for file in source_files()
        for breach in breaches((ROOT / file).read_bytes(), file.parent.parts)
    ]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("layer", "source"),
    [
        ("geometry", "import bpy"),
        ("geometry", "from ..scene import meshes"),
        ("scene", "from .. import operators"),
        ("scene", "from .. import Grid"),
        ("scene", "import stonewright.geometry"),
        ("scene", "import shapely"),
        ("panels", "from threading import Thread"),
        ("panels", "sys.path.append('.')"),
        ("panels", "eval('1')"),
    ],
)
def test_a_breach_is_noticed(layer, source):
    assert len(list(breaches(source, [layer]))) == 1


def test_only_the_rule_of_ownership_deletes_data():
    deleting = re.compile(r"\bdata\.\w+\.remove\b(?<!attributes.remove)|batch_remove|orphans_purge")
    files = [file for file in source_files() if deleting.search((ROOT / file).read_text("utf-8"))]
    assert [file.as_posix() for file in files] == ["scene/common/ownership.py"]


def test_the_listed_packages_match_the_tree():
    not_shipped = {"tests", "scripts", "docs", "build", "dist", "out"}
    tops = [path for path in ROOT.glob("[!.]*/") if path.name not in not_shipped]
    folders = {
        file.parent for top in tops if (top / "__init__.py").exists() for file in top.rglob("*.py")
    }
    found = [".".join(["stonewright", *folder.relative_to(ROOT).parts]) for folder in folders]
    assert sorted(PACKAGES) == sorted(["stonewright", *found])


def test_the_manifest_agrees_with_the_project():
    assert MANIFEST["version"] == PROJECT["project"]["version"] == RELEASE
    assert MANIFEST["license"] == [f"SPDX:{PROJECT['project']['license']}"]
    for wheel in MANIFEST["wheels"]:
        name, version = wheel.rpartition("/")[2].split("-")[:2]
        assert f"{name}=={version}" in PROJECT["dependency-groups"]["test"]
