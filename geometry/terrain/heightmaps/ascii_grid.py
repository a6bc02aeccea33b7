"""Esri's ASCII grids (.asc), with the coordinate system of a .prj file beside them."""

import math
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from ...core.arrays import Floats
from ...core.errors import StonewrightError
from ...core.steps import Steps
from .georeference import FOOT, Georeference, looks_like_degrees
from .raster import (
    DEGREES_NOTE,
    FEET,
    FEET_NOTE,
    METERS,
    NO_CELL_SIZE_NOTE,
    Header,
    Raster,
    check_size,
)

_KEYS = {"ncols", "nrows", "cellsize", "dx", "dy", "nodata_value"}
_KEYS |= {"xllcorner", "yllcorner", "xllcenter", "yllcenter"}
_START = re.compile(rb"\W*(ncols|nrows)\s", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_PIECE = 1 << 20  # characters of a line that are split at once
_MAX_PRJ = 100_000

Line = tuple[int, list[str]]  # a line's number and its words


def is_ascii_grid(start: bytes) -> bool:
    return bool(_START.match(start))


def read_ascii_grid(path: Path, name: str) -> Steps[Raster]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = _lines(iter(lambda: file.readline(_PIECE), ""))
        fields, first = _fields(lines, name)
        shape = _shape(fields, name)
        heights = yield from _heights(chain([first], lines), shape, name)
    return Raster(heights, _header(fields, shape, _projection(path)))


def _lines(pieces: Iterator[str]) -> Iterator[Line]:
    """The lines that are not blank. A very long one comes in parts, with no word broken."""
    number, rest = 1, ""
    for piece in chain(pieces, "\n"):
        words = (rest + piece).replace("\N{MINUS SIGN}", "-").replace("\x1a", " ").split()
        rest = words.pop()[:_PIECE] if words and not piece[-1].isspace() else ""
        if words:
            yield number, words
        number += piece[-1] == "\n"


def _fields(lines: Iterator[Line], name: str) -> tuple[dict[str, float], Line]:
    """The numbers of the header by their keys, and the first line after it."""
    fields: dict[str, float] = {}
    for number, words in lines:
        if (key := words[0].lower()) in _KEYS:
            if len(words) != 2:
                raise StonewrightError(f'{name}, line {number}: give one number after "{key}".')
            fields[key] = _number(words[1].replace(",", "."), number, name)
        elif fields:
            return fields, (number, words)
        elif "\0" in "".join(words):
            raise StonewrightError(f"{name} is UTF-16 or is not text. Save it as UTF-8 or ASCII.")
        else:
            raise StonewrightError(
                f'{name}, line {number}: "{" ".join(words):.30}" is unsupported. An Esri ASCII '
                'grid starts with a header such as "ncols 100", with spaces between its words.'
            )
    return fields, (0, [])


def _shape(fields: dict[str, float], name: str) -> tuple[int, int]:
    for key in ("ncols", "nrows"):
        if not fields.get(key, math.nan).is_integer():
            raise StonewrightError(
                f'{name} has no whole number for "{key}" above its heights. Export it again as an '
                "Esri ASCII grid."
            )
    rows, columns = int(fields["nrows"]), int(fields["ncols"])
    check_size(columns, rows, name)
    return rows, columns


def _heights(lines: Iterator[Line], shape: tuple[int, int], name: str) -> Steps[Floats]:
    heights, count = np.empty(math.prod(shape)), 0
    promise = f"the {shape[1]:,} by {shape[0]:,} heights that its header promises"
    unclear, has_decimal_commas = "", False
    for number, words in lines:
        if count + len(words) > len(heights):
            raise StonewrightError(f"{name}, line {number}: there is more than {promise}.")
        try:
            heights[count : count + len(words)] = np.array(words, float)
        except ValueError:
            for place, word in enumerate(words, count):
                heights[place] = _number(word, number, name)
                if _THOUSANDS.fullmatch(word):
                    unclear = unclear or f'line {number}: the comma in "{word}"'
                elif "," in word:
                    has_decimal_commas = True
        count += len(words)
        yield count / len(heights)
    if count < len(heights):
        raise StonewrightError(
            f"{name} is cut off: it has {count:,} of {promise}. Save or download it again."
        )
    if unclear and not has_decimal_commas:
        raise StonewrightError(
            f"{name}, {unclear} may mark decimals or thousands. Save it with decimal points."
        )
    return heights.reshape(shape)


def _number(word: str, line: int, name: str) -> float:
    try:
        return float(word.replace(",", "."))
    except ValueError:
        raise StonewrightError(
            f'{name}, line {line}: "{word:.30}" is not a number. Write plain numbers, such as '
            "1234.5, with spaces between them."
        ) from None


def _projection(path: Path) -> str:
    """The text of the .prj file beside a grid, in capitals; empty if there is none."""
    for sidecar in map(path.with_suffix, (".prj", ".PRJ")):
        if sidecar.is_file():
            with sidecar.open(encoding="utf-8-sig", errors="replace") as file:
                return file.read(_MAX_PRJ).upper().strip()
    return ""


def _header(fields: dict[str, float], shape: tuple[int, int], projection: str) -> Header:
    no_data = fields.get("nodata_value", math.nan)
    x_step, y_step = (fields.get(key, fields.get("cellsize", 0)) for key in ("dx", "dy"))
    left = fields.get("xllcenter", fields.get("xllcorner", 0) + x_step / 2)
    bottom = fields.get("yllcenter", fields.get("yllcorner", 0) + y_step / 2)
    transform = (x_step, 0, left), (0, -y_step, bottom + (shape[0] - 1) * y_step)
    notes: tuple[str, ...] = ()
    if projection:
        is_degrees = "GEOG" in projection and not re.search(r"PROJC(R?)S", projection)
    elif is_degrees := looks_like_degrees(transform) and max(abs(left), abs(bottom)) > x_step:
        notes = (DEGREES_NOTE,)
    unit = 1.0 if is_degrees else _unit(projection)
    place = Georeference.of_grid(transform, shape, is_degrees, epsg=_epsg(projection), unit=unit)
    if place is None:
        notes = (NO_CELL_SIZE_NOTE,)
    if z_unit := re.search(r"ZUNITS\s+(FEET|METERS)", projection):  # in ArcInfo's old form
        kind, scale = (FEET, FOOT) if z_unit[1] == "FEET" else (METERS, 1.0)
        return Header(kind, scale, no_data=no_data, georeference=place, notes=notes)
    if not math.isclose(unit, FOOT, rel_tol=1e-4):
        return Header(METERS, no_data=no_data, georeference=place, notes=notes)
    notes += (FEET_NOTE,)
    return Header(FEET, unit, no_data=no_data, georeference=place, notes=notes)


def _unit(projection: str) -> float:
    """Meters in a projected system's unit, which is the last one before any vertical system."""
    units = re.findall(r'UNIT\["[^"]*",\s*(\d*\.?\d+)', projection.partition("VERT")[0])
    if units:
        return float(units[-1]) or 1.0
    return FOOT if re.search(r"\bUNITS\s+FEET", projection) else 1.0


def _epsg(projection: str) -> int:
    if code := re.search(r'\["EPSG",\s*"?(\d{4,6})"?\]\]$', projection):
        return int(code[1])
    if zone := re.match(r'PROJCS\["WGS.{0,12}UTM.ZONE.(\d\d?)([NS])', projection):
        return (32600 if zone[2] == "N" else 32700) + int(zone[1])
    if "MERCATOR_AUXILIARY_SPHERE" in projection:
        return 3857
    return 4326 if projection.startswith('GEOGCS["GCS_WGS_1984"') else 0
