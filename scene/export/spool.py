"""Bytes that wait on the disk, since a large export does not fit in memory."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from ...geometry.core.errors import StonewrightError
from ...geometry.core.steps import Steps

_BLOCK = 1 << 24
_MOST_ADDRESSED = 1 << 32


class Spool:
    """A scratch file that only grows."""

    def __init__(self, path: Path) -> None:
        self.path, self._size = path, 0
        path.touch()

    def __len__(self) -> int:
        return self._size

    def append(self, data: bytes) -> int:
        """Add bytes, and give the offset at which they begin."""
        with self.path.open("ab") as file:
            self._size += file.write(data)
        return self._size - len(data)

    def blocks(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            yield from iter(partial(file.read, _BLOCK), b"")


def write_parts(path: Path, parts: Iterable[bytes | Spool], size: int) -> Steps[None]:
    """Write a file of about `size` bytes, in a format whose offsets have 32 bits."""
    if size >= _MOST_ADDRESSED:
        raise StonewrightError(
            f'"{path.name}" would have {size / 1e9:.1f} GB, and a {path.suffix} file ends at 4.2. '
            "Export .gltf, or fewer things at once."
        )
    done = reported = 0
    with path.open("wb") as file:
        for part in parts:
            for block in part.blocks() if isinstance(part, Spool) else [part]:
                done += file.write(block)
                if done - reported > _BLOCK // 8:
                    yield min((reported := done) / size, 1)
