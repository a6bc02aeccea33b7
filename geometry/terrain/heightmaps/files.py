"""Which reader takes a file."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...core.errors import StonewrightError
from ...core.steps import Steps, stepwise
from .ascii_grid import is_ascii_grid, read_ascii_grid
from .geotiff import is_tiff, read_tiff
from .hgt import read_hgt
from .pictures import PICTURE_SUFFIXES, read_picture
from .raster import Raster
from .raw import RAW_SUFFIXES, RawLayout, read_raw

SUFFIXES = (*PICTURE_SUFFIXES, ".hgt", ".asc", *RAW_SUFFIXES)
MAX_BYTES = 1_100_000_000


def is_raw(path: Path) -> bool:
    return path.suffix.lower() in RAW_SUFFIXES


@stepwise
def read_grid_file(path: Path, layout: RawLayout) -> Steps[Raster | None]:
    """The raster of a RAW file, an .hgt or an .asc, which Blender cannot open. None for others."""
    with _opened(path) as start:
        if is_raw(path):
            return read_raw(path, path.name, layout)
        if path.suffix.lower() == ".hgt":
            return read_hgt(path, path.name)
        if path.suffix.lower() == ".asc" or is_ascii_grid(start):
            return (yield from read_ascii_grid(path, path.name))
    return None


def read_image_file(path: Path, name: str, scratch: Path) -> Raster | None:
    """The raster of a file that Blender would misread. None for an ordinary, whole picture."""
    with _opened(path) as start:
        if is_tiff(start):
            return read_tiff(path, name, scratch)
        with suppress(ImportError):  # A Linux distribution's Blender may lack OpenImageIO.
            return read_picture(path, name)
    return None


@contextmanager
def _opened(path: Path) -> Iterator[bytes]:
    """The first bytes of a file that can be read. The system's errors become refusals."""
    try:
        if not path.is_file():
            raise StonewrightError(f"There is no file at {path}. Check the path of the heightmap.")
        if path.stat().st_size > MAX_BYTES:
            raise StonewrightError(
                f"{path.name} passes the limit of {MAX_BYTES:,} bytes. Scale it down."
            )
        with path.open("rb") as file:
            start = file.read(64)
        if not start:
            raise StonewrightError(
                f"{path.name} is empty, so it is not an image or a survey. Save or download it "
                "again."
            )
        yield start
    except OSError as error:
        raise StonewrightError(
            f"{path} cannot be opened ({error.strerror}). Check its path and permissions."
        ) from None
