"""Finds the Blender application, and has it play scenarios. driver.py is the other end."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

from gui.setups import DEFAULT, NO_PIXELS, VULKAN
from root_package import ROOT

DRIVER = Path(__file__).with_name("driver.py")
START_TIMEOUT = 600  # a launcher may have to install Blender first
QUIT_TIMEOUT = 20
POLL_INTERVAL = 0.05
TRACEBACK = "Traceback (most recent call last)"
USUAL_PLACES = (
    ("/Applications", "Blender*.app/Contents/MacOS/Blender"),
    ("~/Applications", "Blender*.app/Contents/MacOS/Blender"),
    ("C:/Program Files/Blender Foundation", "Blender*/blender.exe"),
    ("C:/Program Files (x86)/Steam/steamapps/common", "Blender/blender.exe"),
    ("/opt", "blender*/blender"),
    ("~", "blender*/blender"),
)


def find_blender():
    """The executable in STONEWRIGHT_BLENDER, on PATH or in a usual place; else None."""
    if chosen := os.environ.get("STONEWRIGHT_BLENDER") or shutil.which("blender"):
        return chosen
    for folder, pattern in USUAL_PLACES:
        if found := [path for path in Path(folder).expanduser().glob(pattern) if path.is_file()]:
            return str(max(found))
    return None


class Application:
    """One Blender window that is kept between scenarios, and replaced if it hangs or crashes."""

    def __init__(self, blender, archive, folder, size):
        self.blender, self.archive, self.folder, self.size = blender, archive, folder, size
        self.process = None
        self.log = None
        self.start_failure = None
        self.uses_vulkan, self.has_pixels = False, True

    def play(self, file, name, timeout, setup=DEFAULT, has_pixels=True):
        """Run a scenario. Gives why it failed (None if it passed) and what Blender printed."""
        graphics = (setup == VULKAN, has_pixels)
        if graphics != (self.uses_vulkan, self.has_pixels):
            self.stop()
            (self.uses_vulkan, self.has_pixels), self.start_failure = graphics, None
        if self.process is None and not self.start_failure:
            failure, output = self._start()
            if failure:
                self.stop()
                self.start_failure = f"Stonewright did not start in Blender. {failure}", output
        if self.start_failure:
            return self.start_failure
        self._send({"file": str(file), "name": name, "setup": setup})
        return self._outcome(timeout)

    def stop(self):
        if self.process is not None:
            self._send(None)
            try:
                self.process.wait(QUIT_TIMEOUT)
            finally:
                self._kill()

    def _start(self):
        profile = self.folder / "profile"
        shutil.rmtree(profile, ignore_errors=True)
        profile.mkdir()
        (self.folder / "job.json").unlink(missing_ok=True)
        window = ["--window-geometry", "0", "0", *map(str, self.size)]
        backend = ["--gpu-backend", "vulkan"] if self.uses_vulkan else []
        options = ["--factory-startup", "--enable-event-simulate", *backend, *window]
        log = self.folder / "blender.log"
        # Two versions of Mesa that share a shader cache, as bpy's and this one may, can crash.
        folders = {"BLENDER_USER_RESOURCES": profile, "MESA_SHADER_CACHE_DIR": self.folder}
        variables = {name: str(path) for name, path in folders.items()}
        variables["GALLIVM_PERF"] = "nopt"  # Optimizing a shader takes Mesa longer than it saves.
        if not self.has_pixels:
            variables[NO_PIXELS] = "1"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [self.blender, *options, "--python", DRIVER, "--", self.archive, self.folder],
                cwd=ROOT,
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        self.log = log.open(encoding="utf-8", errors="replace")
        return self._outcome(START_TIMEOUT)

    def _send(self, job):
        draft = self.folder / "job.part"
        draft.write_text(json.dumps(job))
        draft.replace(self.folder / "job.json")

    def _outcome(self, timeout):
        done = self.folder / "done"
        deadline = time.monotonic() + timeout
        while not done.exists() and self.process.poll() is None and time.monotonic() < deadline:
            time.sleep(POLL_INTERVAL)
        output = self.log.read()
        if done.exists():
            done.unlink()
            return (output[output.index(TRACEBACK) :] if TRACEBACK in output else None), output
        code = self.process.poll()
        self._kill()
        if code is None:
            return f"Blender did not finish within {timeout} s.", output
        return f"Blender ended with exit code {code}.", output

    def _kill(self):
        self.process.kill()
        self.process.wait()
        self.log.close()
        self.process = None
