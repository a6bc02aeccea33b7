"""An SVG's elements, checked for damage and size, and tidied for svgelements."""

import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ..core.errors import StonewrightError

MAX_BYTES = 100_000_000  # a picture that was traced over may be embedded
MAX_DEPTH = 200
# These two count a clone (<use>) as a full copy.
MAX_ELEMENTS = 50_000
MAX_PATH_CHARACTERS = 5_000_000

XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
ABSOLUTE_LENGTH = re.compile(r"\s*[\d.eE+-]+\s*(px|pt|pc|mm|cm|in)?\s*")
SAVE_AGAIN = "Save it again from your drawing program, as plain SVG."


def load(path: Path) -> Element:
    """The root element. It has a width and a height only if they give the page's shape."""
    root = _parse(path)
    if _tag(root) != "svg":
        raise StonewrightError(f"{path.name} holds <{_tag(root)}>, not an SVG. {SAVE_AGAIN}")
    by_link = {f"#{element.get('id')}": element for element in root.iter() if element.get("id")}
    originals = {use: by_link[_link(use)] for use in root.iter() if _link(use) in by_link}
    _check_size(root, originals, path.name)
    _tidy_page(root)
    for clone, original in originals.items():
        if _tag(original) == "symbol" and original.get("viewBox"):
            _frame_symbol(clone, original)
    for element in list(root.iter())[1:]:
        _tidy(element, root)
    return root


def _parse(path: Path) -> Element:
    try:
        if not path.is_file():
            raise StonewrightError(f"There is no file at {path}. Check the path of the SVG.")
        if (size := path.stat().st_size) == 0:
            raise StonewrightError(f"{path.name} is empty. {SAVE_AGAIN}")
        if size > MAX_BYTES:
            raise _too_large(path.name, f"{MAX_BYTES:,} bytes")
        return ElementTree.fromstring(path.read_bytes().lstrip())
    except OSError as error:
        raise StonewrightError(
            f"{path} cannot be opened ({error.strerror}). Check its path and permissions."
        ) from None
    except StonewrightError:
        raise
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise StonewrightError(
            f"{path.name} is not an SVG, or is damaged or cut off ({error}). {SAVE_AGAIN}"
        ) from None


def _check_size(root: Element, originals: dict[Element, Element], name: str) -> None:
    pending, elements, characters = [(root, 1)], 0, 0
    while pending:
        element, depth = pending.pop()
        elements += 1
        characters += len(element.get("d", "")) + len(element.get("points", ""))
        if depth > MAX_DEPTH:
            raise StonewrightError(
                f"{name} has groups nested more than {MAX_DEPTH} deep, or a clone of itself. "
                "Ungroup the shapes and unlink the clones."
            )
        if elements > MAX_ELEMENTS:
            raise _too_large(name, f"{MAX_ELEMENTS:,} elements")
        if characters > MAX_PATH_CHARACTERS:
            raise _too_large(name, f"{MAX_PATH_CHARACTERS:,} characters of path data")
        pending += [(child, depth + 1) for child in element]
        if element in originals:
            pending.append((originals[element], depth + 1))


def _too_large(name: str, limit: str) -> StonewrightError:
    return StonewrightError(
        f"{name} passes the limit of {limit}. Save only the shapes you need, or simplify them."
    )


def _tidy_page(root: Element) -> None:
    is_sized = all(ABSOLUTE_LENGTH.fullmatch(root.get(side, "")) for side in ("width", "height"))
    for name in ("x", "y") if is_sized else ("x", "y", "width", "height"):
        root.attrib.pop(name, None)


def _frame_symbol(clone: Element, symbol: Element) -> None:
    """Fit a symbol to its clone's box, just as a drawing within the drawing is."""
    inner = Element("use", href=_link(clone))
    view = {key: symbol.get(key, "") for key in ("viewBox", "preserveAspectRatio")}
    clone.tag, clone[:] = "svg", [inner]
    clone.attrib.update({key: value for key, value in view.items() if value})


def _tidy(element: Element, root: Element) -> None:
    """Rewrite what svgelements would get wrong in terms that it gets right."""
    match _tag(element):
        case "mask" | "marker":  # never drawn in place
            element.tag = "defs"
        case "symbol":  # drawn only through its clones
            group = Element("g", element.attrib)
            group.extend(element)
            element.tag, element.attrib, element[:] = "defs", {}, [group]
        case "svg":  # its box places its shapes, and is not theirs to inherit
            x, y = element.get("x", "0"), element.get("y", "0")
            shift = "" if element.get("viewBox") else f"translate({x} {y})"
            group = Element("g", x="0", y="0", transform=shift)
            group.extend(element)
            element.attrib = {"width": "100%", "height": "100%", **element.attrib}
            element[:] = [group]
        case "style":  # applies to what comes before it, too
            early = Element("style")
            early.text = element.text
            root.insert(0, early)
        case "path" if not element.get("d", "").strip() or element.get("d") == "none":
            element.tag = "defs"
        case "image" | "text":  # not shapes, and they can be large or odd
            element.tag, element.attrib, element[:] = "defs", {}, []


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _link(element: Element) -> str:
    """What a clone is a clone of, as in "#roof". Other elements give an empty text."""
    return element.get("href", element.get(XLINK_HREF, "")) if _tag(element) == "use" else ""
