"""Reading a grammar's text piece by piece, and saying where it went wrong."""

import re

from ..core.errors import StonewrightError

MAX_CHARACTERS = 100_000

# What typesetters and word processors put for the plain signs. One for one, so that columns hold.
_TYPESET = {
    "-": "\u2212\u2010\u2011\u2013\u2014",
    "→": "\u27f6\u21d2\u2794\u279d",
    "*": "\u2217\u00d7\u00b7",
    "^": "\u2227\u02c6",
    "'": "\u2019\u2018\u2032",
    "~": "\u223c\u02dc",
    "|": "\u2223",
    "\\": "\u2216",
    " ": "\ufeff\u200b\u00b0\u25e6",  # invisible marks, and degree signs
}
_PLAIN = str.maketrans({fancy: plain for plain, variants in _TYPESET.items() for fancy in variants})
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|#(?!define\b|ignore\b)[^\n]*", re.DOTALL)
_SPACE = re.compile(r"\s*")


class Scanner:
    """A cursor in a stretch of a text. Spaces between pieces are skipped."""

    def __init__(self, text: str, title: str, start: int = 0, end: int | None = None) -> None:
        self.text, self.title = text, title
        self.position, self.end = start, len(text) if end is None else end

    @classmethod
    def of(cls, text: str, title: str) -> "Scanner":
        """A scanner of a whole text, with plain signs and its comments blanked."""
        if len(text) > MAX_CHARACTERS:
            raise StonewrightError(
                f"{title}: {len(text):,} characters are too many. The limit is {MAX_CHARACTERS:,}."
            )
        plain = "\n".join(text.translate(_PLAIN).splitlines())

        def blanked(comment: re.Match[str]) -> str:
            if comment[0].startswith("/*") and not comment[0].endswith("*/"):
                raise cls(plain, title).error('This comment never ends. Add "*/".', comment.start())
            return re.sub(r".", " ", comment[0])

        return cls(_COMMENT.sub(blanked, plain), title)

    def part(self, start: int, end: int) -> "Scanner":
        return Scanner(self.text, self.title, start, end)

    @property
    def here(self) -> int:
        """Where the next piece starts."""
        spaces = _SPACE.match(self.text, self.position, self.end)
        return spaces.end() if spaces else self.end

    @property
    def is_done(self) -> bool:
        return self.here >= self.end

    def peek(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, self.here, self.end)

    def take(self, pattern: str) -> str:
        """The next piece if it fits a pattern, or else an empty string."""
        if not (found := self.peek(pattern)):
            return ""
        self.position = found.end()
        return found[0]

    def expect(self, pattern: str, wanted: str) -> str:
        if not (piece := self.take(pattern)):
            raise self._unexpected(wanted)
        return piece

    def expect_end(self, wanted: str = "the end of the line") -> None:
        if not self.is_done:
            raise self._unexpected(wanted)

    def _unexpected(self, wanted: str) -> StonewrightError:
        if self.is_done:
            return self.error(f"Something is missing. Add {wanted}.", self.position)
        return self.error(f'Found "{self.text[self.here]}" where {wanted} should be.')

    def error(self, message: str, at: int | None = None) -> StonewrightError:
        at = self.here if at is None else at
        line, column = self.text.count("\n", 0, at) + 1, at - self.text.rfind("\n", 0, at)
        return StonewrightError(f"{self.title}, line {line}, column {column}: {message}")
