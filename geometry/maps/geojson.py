"""The polygons and lines of GeoJSON, in meters about their middle."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.errors import StonewrightError
from ..core.polylines import Polyline
from ..core.steps import Steps, between
from . import projections
from .frames import MapFrame, is_far
from .projections import DEGREES, UNKNOWN, WebMercator

SUFFIXES = (".geojson", ".json")
MAX_BYTES = 100_000_000
MAX_POINTS = 1_000_000
MAX_MEMBERS = 200_000  # features, geometries and rings
MAX_DEPTH = 50  # of collections within collections
MAX_LONGITUDES = 120.0  # no flat map of a wider part of the Earth keeps its shape
MAX_METERS = 1e9
# A shapely shape names no units. One wider than this is far likelier a plot than a continent.
_MAX_UNNAMED_DEGREES = 10.0

_EXPORT = "Export it again as GeoJSON."
_MEMBERS = {"FeatureCollection": "features", "GeometryCollection": "geometries"}
_OTHER_FORMATS = {"elements": "Overpass's own JSON", "geometryType": "Esri's JSON"}  # by a key
_KINDS = ("Polygon", "LineString", "LinearRing", "Point")
_TYPES = {
    name.lower(): name for name in ("Feature", *_MEMBERS, *_KINDS, *(f"Multi{k}" for k in _KINDS))
}


class MapShapes(NamedTuple):
    """Groups of (n, 2) points: a polygon's rim with its holes, or else one line."""

    groups: list[list[Floats]]
    are_polygons: bool
    frame: MapFrame | None  # None for plain meters near the origin, which stay where they are
    notes: tuple[str, ...]  # for the user

    def lines(self) -> list[Polyline]:
        """Every line and ring."""
        parts = [part for group in self.groups for part in group]
        repeats = [len(part) > 1 and bool((part[0] == part[-1]).all()) for part in parts]
        return [
            Polyline(part[:-1] if is_repeated else part, is_repeated or self.are_polygons)
            for part, is_repeated in zip(parts, repeats, strict=True)
        ]


def is_geojson(source: object) -> bool:
    """Whether a source is a GeoJSON file's path, a mapping, or has a `__geo_interface__`."""
    if isinstance(source, str | os.PathLike):
        return str(os.fspath(source)).lower().endswith(SUFFIXES)
    return isinstance(source, Mapping) or hasattr(source, "__geo_interface__")


def name_of(source: object) -> str:
    """A GeoJSON source as the subject of a message."""
    return source.name if isinstance(source, Path) else "The GeoJSON"


def read_geojson(source: Any, *, prefer_lines: bool = False) -> Steps[MapShapes]:
    """A source's polygons, or its lines if it has none. `prefer_lines` turns that round."""
    name = name_of(source)
    root = _load(source) if isinstance(source, Path) else _mapping(source)
    found = _Contents(name)
    yield from found.add(root)
    are_polygons = bool(found.polygons) and not (prefer_lines and found.lines)
    groups = found.polygons if are_polygons else [[line] for line in found.lines]
    if not groups:
        holds = "only points" if found.counts["point"] else "no shapes"
        raise StonewrightError(f"{name} holds {holds}. Give it a Polygon or a LineString.")
    del found.counts["polygon" if are_polygons else "line"]
    notes = [_left_out(found.counts, name)] if found.counts else []

    points = np.concatenate([part for group in groups for part in group])
    epsg, note = _system_of(points, found.crs or getattr(source, "crs", None), source)
    notes += [note] if note else []
    yield 1
    frame = None
    if epsg != UNKNOWN or is_far(points):
        points, frame = _centered(points, epsg, name)
    yield 1
    sizes = [len(part) for group in groups for part in group]
    parts = iter(np.split(points, np.cumsum(sizes)[:-1]))
    groups = [[next(parts) for _ in group] for group in groups]
    return MapShapes(groups, are_polygons, frame, tuple(notes))


def _load(path: Path) -> Any:
    try:
        if not path.is_file():
            raise StonewrightError(f"There is no file at {path}. Check the path of the GeoJSON.")
        if (size := path.stat().st_size) == 0:
            raise StonewrightError(f"{path.name} is empty. {_EXPORT}")
        if size > MAX_BYTES:
            raise _too_large(path.name, f"{MAX_BYTES:,} bytes")
        return json.loads(path.read_bytes(), strict=False)
    except StonewrightError:
        raise
    except OSError as error:
        cause = f"cannot be opened ({error.strerror}). Check its path and permissions."
    except UnicodeError:
        cause = "is not text in UTF-8, as GeoJSON must be. Save it again in UTF-8."
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        cause = f"is not JSON, or is damaged or cut off ({error.msg}: {place}). {_EXPORT}"
        if error.msg == "Extra data":
            cause = f"goes on after its first object ({place}). Save it as one FeatureCollection."
    except (RecursionError, ValueError):
        cause = f"is nested too deeply, or has a number that is too long. {_EXPORT}"
    raise StonewrightError(f"{path.name} {cause}")


def _mapping(member: Any) -> Any:
    return getattr(member, "__geo_interface__", member)


@dataclass
class _Contents:
    """All that is in a source, in the source's own coordinates."""

    name: str
    polygons: list[list[Floats]] = field(default_factory=list)
    lines: list[Floats] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)  # of each kind of shape
    crs: Any = None
    _members: int = 0
    _points: int = 0

    def add(self, member: Any, where: str = "", depth: int = 0) -> Steps[None]:
        """Add a collection, a feature or a geometry. `where` names its feature in messages."""
        self._count(depth=depth)
        member = _mapping(member)
        if isinstance(member, list) and depth == 0:
            member = {"type": "FeatureCollection", "features": member}
        kind = member.get("type") if isinstance(member, Mapping) else None
        if not isinstance(kind, str):
            for key, other in _OTHER_FORMATS.items():
                if isinstance(member, Mapping) and key in member:
                    raise self._fault(where, f"this is {other}, which is not GeoJSON")
            raise self._fault(where, f'{member!r:.40} has no "type", so it is not GeoJSON')
        kind = _TYPES.get(kind.strip().lower(), kind)
        if crs := member.get("crs"):
            if self.crs and _code_of(crs, self.name) != _code_of(self.crs, self.name):
                raise self._fault(where, "its coordinate system is not that of the rest")
            self.crs = crs
        if kind in _MEMBERS:
            members = self._list(member.get(_MEMBERS[kind]), where)
            for number, each in enumerate(members, 1):
                yield (share := (number - 1) / len(members))
                added = self.add(each, where or f", feature {number}", depth + 1)
                yield from between(share, number / len(members), added)
        elif kind == "Feature":
            if member.get("geometry") is not None:
                yield from self.add(member["geometry"], where, depth + 1)
        elif (single := kind.removeprefix("Multi")) in _KINDS:
            coordinates = self._list(member.get("coordinates"), where)
            for each in [coordinates] if single == kind else coordinates:
                self._add_shape(single, self._list(each, where), where)
        else:
            other = "TopoJSON" if kind == "Topology" else f'a "{kind:.40}"'
            raise self._fault(where, f"this is {other}, which is not GeoJSON")

    def _add_shape(self, kind: str, coordinates: list[Any], where: str) -> None:
        if not coordinates:
            return
        if kind == "Point":
            self._count()
            self.counts["point"] += 1
        elif kind == "Polygon":
            if rings := list(self._lines(coordinates, where)):
                self.polygons.append(rings)
                self.counts["polygon"] += 1
        else:
            self.lines += self._lines([coordinates], where)
            self.counts["line"] += 1

    def _lines(self, lines: list[Any], where: str) -> Iterator[Floats]:
        """The (n, 2) points of each line that has any, without their altitudes."""
        for line in lines:
            if not (positions := self._list(line, where)):
                continue
            self._count(points=len(positions))
            if (points := _numbers(positions)) is None:
                bad = next(each for each in positions if _numbers([each]) is None)
                raise self._fault(where, f"{bad!r:.40} is not a position of two finite numbers")
            yield points

    def _list(self, value: Any, where: str) -> list[Any]:
        if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
            return list(value)
        found = "nothing" if value is None else f"{value!r:.40}"
        raise self._fault(where, f"there is {found} where a list in [ ] should be")

    def _count(self, *, points: int = 0, depth: int = 0) -> None:
        self._members += 1
        self._points += points
        if self._members > MAX_MEMBERS:
            raise _too_large(self.name, f"{MAX_MEMBERS:,} features, shapes and rings")
        if self._points > MAX_POINTS:
            raise _too_large(self.name, f"{MAX_POINTS:,} points")
        if depth > MAX_DEPTH:
            raise _too_large(self.name, f"{MAX_DEPTH} collections within each other")

    def _fault(self, where: str, cause: str) -> StonewrightError:
        return StonewrightError(f"{self.name}{where}: {cause}. {_EXPORT}")


def _numbers(positions: list[Any]) -> Floats | None:
    try:
        points = np.array([position[:2] for position in positions], float)
    except (TypeError, ValueError, OverflowError, LookupError):
        return None
    return points if points.shape[1:] == (2,) and (np.abs(points) < MAX_METERS).all() else None


def _too_large(name: str, limit: str) -> StonewrightError:
    return StonewrightError(
        f"{name} passes the limit of {limit}. Export only the shapes you need, or simplify them."
    )


def _left_out(counts: Counter[str], name: str) -> str:
    listed = " and ".join(f"{count:,} {kind}{'s' * (count > 1)}" for kind, count in counts.items())
    return f"{name} also holds {listed}, which {'were' if counts.total() > 1 else 'was'} left out."


def _code_of(crs: Any, name: str) -> int:
    """The EPSG code in a `crs` member of the 2008 format, or in a name such as "EPSG:3857"."""
    if isinstance(crs, Mapping) and isinstance(about := crs.get("properties"), Mapping):
        crs = about.get("name") or about.get("code") or about.get("urn") or about.get("href")
    if re.search(r"CRS:?(84|83|27)", text := str(crs), re.IGNORECASE):
        return DEGREES
    if code := re.search(r"(?i)(?:^|(?:EPSG|ESRI)[:/]+(?:[0-9.]+[:/])??)([0-9]{4,6})\b", text):
        return int(code[1])
    raise StonewrightError(
        f"{name} is in the coordinate system {text!r:.60}, which has no EPSG code. "
        "Export it again in WGS 84 (EPSG:4326)."
    )


def _system_of(points: Floats, crs: Any, source: Any) -> tuple[int, str]:
    """The EPSG code of a source's points, and a note if that takes anything for granted."""
    name = name_of(source)
    epsg = _code_of(crs, name) if crs else DEGREES
    (east, north), size = np.abs(points).max(axis=0), np.ptp(points, axis=0)
    if not projections.is_known(epsg):
        if east <= 360 and north <= 90:
            return DEGREES, f"{name} is in EPSG:{epsg}, which was taken as degrees of WGS 84."
        return epsg, (
            f"{name} is in EPSG:{epsg}, whose units were taken as meters. If they are not, or to "
            "line it up with other maps, export it in WGS 84 (EPSG:4326)."
        )
    if not projections.is_in_degrees(epsg):
        return epsg, ""
    if east <= 90 < north <= 180 and size.max() < _MAX_UNNAMED_DEGREES:
        raise StonewrightError(
            f"{name} has a latitude of {north:g}, and none is over 90. Its positions seem to be "
            "the wrong way round: write the longitude first."
        )
    if east <= 360 and north <= 90:
        width = max(projections.longitude_range(points[:, 0])[1], size[1])
        if crs or isinstance(source, Path | Mapping) or width < _MAX_UNNAMED_DEGREES:
            return epsg, ""
    return UNKNOWN, f"{name} does not seem to be in degrees, so its units were taken as meters."


def _centered(points: Floats, epsg: int, name: str) -> tuple[Floats, MapFrame]:
    if isinstance(projections.PROJECTIONS.get(epsg), WebMercator):
        points, epsg = projections.converted(points, epsg, DEGREES), DEGREES
    if projections.is_in_degrees(epsg):
        epsg, width = DEGREES, projections.longitude_range(points[:, 0])[1]
        if width > MAX_LONGITUDES:
            raise StonewrightError(
                f"{name} spans {width:.0f} degrees of longitude, and the limit is "
                f"{MAX_LONGITUDES:g}. Export only the place that you need."
            )
    frame = MapFrame.around(points, epsg)
    return frame.from_map(points), frame
