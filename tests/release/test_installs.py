"""Stonewright as users get it: the zip in a clean profile, and the package from pip."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import bpy
import numpy as np
import pytest
from PIL import Image
from root_package import ROOT

TIMEOUT = 600
SMALL_DRAFT = ((160, 100), 4)  # pixels and samples; a full draft takes half a minute
NOT_SHIPPED = ("tests/", "scripts/", "docs/", "out/", "dist/", ".", "pyproject.toml")


def run(*command, folder, **variables):
    """Run a command that cannot see the checkout, with a Blender profile of its own."""
    profile = folder / "profile"
    profile.mkdir(exist_ok=True)
    environment = {**os.environ, "PYTHONPATH": "", "BLENDER_USER_RESOURCES": profile, **variables}
    done = subprocess.run(
        command,
        cwd=folder,
        env={name: str(value) for name, value in environment.items()},
        capture_output=True,
        text=True,
        timeout=TIMEOUT,
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def project_files():
    """What a commit of the working tree would hold."""
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("needs a git checkout")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    return {name for name in names if (ROOT / name).is_file()}


@pytest.fixture(scope="module")
def package_files(project_files):
    """The root's modules, and everything in its packages, whatever the kind of file."""
    packages = tuple(f"{file.parent.name}/" for file in ROOT.glob("*/__init__.py"))
    modules = {file.name for file in ROOT.glob("*.py")}
    return modules | {name for name in project_files if name.startswith(packages)}


@pytest.fixture(scope="module")
def repository(project_files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("any-name")
    for name in project_files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "Copy"]):
        run(*git, *step, folder=folder)
    return folder


@pytest.fixture(scope="module")
def sites(repository, tmp_path_factory):
    """The folders that pip installed into: from a wheel, and from a git URL."""
    pip, folder = [sys.executable, "-m", "pip"], tmp_path_factory.mktemp("pip")
    run(*pip, "wheel", "--no-deps", repository, folder=folder, PIP_COMPILE=0)
    sources = {"wheel": next(folder.glob("*.whl")), "git": f"git+{repository.as_uri()}"}
    for name, source in sources.items():
        run(*pip, "install", "--no-deps", "--target", name, source, folder=folder, PIP_COMPILE=0)
    return [folder / name for name in sources]


def contents(folder):
    files = [file for file in folder.rglob("*") if file.is_file() and file.suffix != ".pyc"]
    return {file.relative_to(folder).as_posix(): file.read_bytes().splitlines() for file in files}


def checksums(path):
    with zipfile.ZipFile(path) as archive:
        return {each.filename: each.CRC for each in archive.infolist() if not each.is_dir()}


def test_the_zip_holds_the_extension_and_no_development_files(extension_zip, package_files):
    with zipfile.ZipFile(extension_zip) as archive:
        names = {name for name in archive.namelist() if not name.endswith("/")}
    assert names >= package_files | {"LICENSE", "blender_manifest.toml"}
    assert not [name for name in names if name.startswith(NOT_SHIPPED) or name.endswith(".pyc")]


def test_blender_validates_the_zip_and_would_pack_the_same(extension_zip, tmp_path):
    scripts = Path(bpy.utils.system_resource("SCRIPTS"))
    tool = [sys.executable, scripts / "addons_core" / "bl_pkg" / "cli" / "blender_ext.py"]
    run(*tool, "validate", extension_zip, folder=tmp_path)
    run(*tool, "build", "--source-dir", ROOT, "--output-filepath", "peer.zip", folder=tmp_path)
    assert checksums(extension_zip) == checksums(tmp_path / "peer.zip")


def test_the_zip_is_built_with_no_packages_and_no_set_up(extension_zip, tmp_path):
    build = [sys.executable, "-S", ROOT / "scripts" / "dev.py", "build", "--out", "new/folder"]
    printed = run(*build, folder=tmp_path, STONEWRIGHT_DEV_DIR=tmp_path / "dev", PIP_NO_INDEX=1)
    assert checksums(printed.strip()) == checksums(extension_zip)
    assert not (tmp_path / "dev").exists()


def test_the_zip_works_in_a_clean_profile(extension_zip, tmp_path):
    script = Path(__file__).with_name("use_extension.py")
    assert "The extension works" in run(sys.executable, script, extension_zip, folder=tmp_path)


def test_pip_installs_the_same_from_a_wheel_and_from_git(sites, package_files):
    from_wheel, from_git = (contents(site / "stonewright") for site in sites)
    assert from_wheel.keys() == package_files
    assert from_git == from_wheel


def test_the_demo_runs_outside_the_checkout(sites, tmp_path):
    site = shutil.copytree(sites[0], tmp_path / "site")
    with (site / "stonewright/demos/rendering.py").open("a") as module:
        print(f"DRAFT = {SMALL_DRAFT}", file=module)
    demo = [sys.executable, "-m", "stonewright", "demo", "--out", "new/folder", "--draft"]
    printed = run(*demo, folder=tmp_path, PYTHONPATH=site, DISPLAY="", WAYLAND_DISPLAY="")
    steps = [re.fullmatch(r"\[ *[\d.]+ s\] (\w+).*|.*", line)[1] for line in printed.splitlines()]
    assert list(dict.fromkeys(steps)) == ["Building", "Rendering", "Wrote"] and len(steps) < 15
    assert (tmp_path / "new/folder/town.blend").stat().st_size
    with Image.open(tmp_path / "new/folder/town.png") as picture:
        assert picture.size == SMALL_DRAFT[0]
        assert np.asarray(picture.convert("L")).std() > 10, "the render is blank"
