"""Build the extension's zip with Blender's own packer, and validate it."""

import argparse
import subprocess
import sys
import tomllib
from pathlib import Path

import bpy

ROOT = Path(__file__).resolve().parent.parent
MANIFEST = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))


def build(folder: Path) -> Path:
    """Write the zip into a folder and return its path."""
    for wheel in MANIFEST["wheels"]:
        fetch(ROOT / wheel)
    folder.mkdir(parents=True, exist_ok=True)
    archive = folder / f"{MANIFEST['id']}-{MANIFEST['version']}.zip"
    extension_command("build", "--source-dir", ROOT, "--output-filepath", archive)
    extension_command("validate", archive)
    return archive


def fetch(wheel: Path) -> None:
    """Download a wheel that the manifest names, unless it is there already."""
    if not wheel.exists():
        name, version = wheel.name.split("-")[:2]
        download = ["download", "--quiet", "--disable-pip-version-check", "--only-binary=:all:"]
        what = ["--no-deps", "--dest", str(wheel.parent), f"{name}=={version}"]
        subprocess.run([sys.executable, "-m", "pip", *download, *what], check=True)


def extension_command(*arguments: str | Path) -> None:
    """What `blender --command extension` runs, which the bpy module ships as a plain script."""
    scripts = Path(bpy.utils.system_resource("SCRIPTS"))
    tool = scripts / "addons_core" / "bl_pkg" / "cli" / "blender_ext.py"
    subprocess.run([sys.executable, tool, *arguments], check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="the folder to write to")
    print(build(parser.parse_args().out.resolve()))
