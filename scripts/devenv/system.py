"""The Linux packages that the bpy and gmsh wheels expect. Other systems need none."""

from __future__ import annotations

import ctypes
import importlib.util
import os
import shlex
import shutil
import sys

from . import SetupError, answer_of, say, succeeds

# Each library's package on Debian and on Arch. RPM systems look packages up by library.
LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libGLU.so.1": ("libglu1-mesa", "glu"),
    "libICE.so.6": ("libice6", "libice"),
    "libOpenGL.so.0": ("libopengl0", "libglvnd"),
    "libSM.so.6": ("libsm6", "libsm"),
    "libX11.so.6": ("libx11-6", "libx11"),
    "libXcursor.so.1": ("libxcursor1", "libxcursor"),
    "libXext.so.6": ("libxext6", "libxext"),
    "libXfixes.so.3": ("libxfixes3", "libxfixes"),
    "libXft.so.2": ("libxft2", "libxft"),
    "libXi.so.6": ("libxi6", "libxi"),
    "libXinerama.so.1": ("libxinerama1", "libxinerama"),
    "libXrender.so.1": ("libxrender1", "libxrender"),
    "libXt.so.6": ("libxt6", "libxt"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libgomp.so.1": ("libgomp1", "gcc-libs"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}


def ensure_libraries() -> None:
    missing = [name for name in LIBRARIES if sys.platform == "linux" and not _loads(name)]
    if missing:
        install(install_line(missing))


def install_line(libraries: list[str]) -> str:
    """The shell line that installs some of LIBRARIES on this system."""
    debian, arch = zip(*(LIBRARIES[name] for name in libraries))
    if importlib.util.find_spec("ensurepip") is None:  # needed next, so ask only once
        debian += ("python3-venv",)
    rpm = " ".join(shlex.quote(f"{name}()(64bit)") for name in libraries)
    lines = {
        "apt-get": apt_line(*debian),
        "dnf": f"dnf install -y {rpm}",
        "zypper": f"zypper install -y {rpm}",
        "pacman": f"pacman -S --needed --noconfirm {' '.join(sorted(set(arch)))}",
    }
    for manager, line in lines.items():
        if shutil.which(manager):
            return line
    raise SetupError(f"Install these libraries, then try again: {' '.join(libraries)}")


def apt_line(*packages: str) -> str:
    return f"apt-get update -q && apt-get install -qy --no-install-recommends {' '.join(packages)}"


def install(line: str) -> None:
    """Run a package manager's line if we have the rights. Otherwise leave it to the user."""
    is_root = os.geteuid() == 0
    if is_root or answer_of("sudo", "-n", "true") is not None:
        say(f"Installing system packages: {line}")
        if succeeds(*([] if is_root else ["sudo", "-n"]), "sh", "-c", line):
            return
    by_hand = line if is_root else "sudo " + line.replace("&& ", "&& sudo ")
    raise SetupError(f"System packages are missing. Run this, then try again:\n\n  {by_hand}\n")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
