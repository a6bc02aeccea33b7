"""From the text of a grammar to its axiom, constants and rules."""

import re
from collections import ChainMap
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from .expressions import NAME, NUMBER, Constants, error_message, read_expression, value_of
from .rules import Production, Signature, Template
from .scanner import Scanner
from .turtle import COLOR_NAMES

_SYMBOL = r"[^\s(),:<>=*→](?:_[^\W_])?"  # one character, with a subscript if need be: F, F_l
_ARROW = re.compile(r"->|→")
_AXIOM_LABEL = r"(?i:axiom|omega|ω|w)\s*:"
_RULE_LABEL = r"p_?[0-9]+\s*:"
_ALIASES = {"n": "steps", "δ": "angle", "delta": "angle"}  # as under the book's figures


class Grammar(NamedTuple):
    axiom: Scanner | None  # not read yet
    constants: dict[str, float]
    ignored: frozenset[str]
    rules: list[Production]


def read_grammar(text: Scanner, given: Constants, *, has_axiom: bool) -> Grammar:
    """A text's grammar. `given` constants overrule its own, which overrule the colors."""
    own: dict[str, float] = {}
    constants = ChainMap(dict(given), own, dict(COLOR_NAMES))
    axiom, ignored, rule_lines = None, set(), []
    for line in _statements(text):
        if line.take(r"#ignore\s*:?"):
            ignored |= set(re.findall(_SYMBOL, line.text[line.position : line.end]))
        elif _arrow_in(line):
            rule_lines.append(line)
        elif line.peek(rf"#define|{NAME}\s*="):
            _read_constants(line, constants, own)
        elif has_axiom and axiom is None and (line.take(_AXIOM_LABEL) or not rule_lines):
            axiom = line
        else:
            raise line.error('This rule has no arrow. Write it like "F -> F[+F]F".')
    rules = [_read_rule(line, constants) for line in rule_lines]
    return Grammar(axiom, {**own, **given}, frozenset(ignored), rules)


def read_axiom(scanner: Scanner, constants: Constants) -> tuple[Template, ...]:
    if scanner.is_done:
        raise scanner.error('The axiom is empty. Give the symbols to start from, such as "F".')
    word = _read_word(scanner, (), constants)
    scanner.expect_end("a symbol")
    return word


def _statements(text: Scanner) -> list[Scanner]:
    """The lines. One that is indented under a rule and has no arrow carries that rule on."""
    statements: list[Scanner] = []
    margin, is_rule = 0, False
    for found in re.finditer(r"(?m)^([^\S\n]*)\S.*", text.text):
        line = text.part(*found.span())
        if is_rule and len(found[1]) > margin and not _arrow_in(line):
            statements[-1].end = line.end
        else:
            statements.append(line)
            margin, is_rule = len(found[1]), bool(_arrow_in(line))
    return statements


def _arrow_in(line: Scanner) -> tuple[int, int] | None:
    """The span of a line's arrow, which may have a long shaft: "-->"."""
    if not (arrows := list(_ARROW.finditer(line.text, line.position, line.end))):
        return None
    start, end = arrows[-1].span()  # the last, since a context can look like one: "F<->F"
    head = line.text[line.position : start]
    return (start - 1 if head.endswith("-") and head[:-1].strip() else start), end


def _read_constants(line: Scanner, known: Constants, own: dict[str, float]) -> None:
    """Read a line such as `#define r 0.9` or `n = 5, δ = 25`."""
    line.take("#define")
    while True:
        start = line.here
        name = line.expect(NAME, "a name")
        if line.take("=") and len(name) == 1 and name.isupper() and not _starts_number(line, known):
            raise line.error(f'A rule needs an arrow. Write "{name} -> ..." instead.', start)
        expression = read_expression(line, (), known)
        try:
            own[name] = value_of(expression, (), Random(0))
        except (ArithmeticError, ValueError) as fault:
            raise line.error(error_message(fault), start) from None
        if name in _ALIASES:
            own.setdefault(_ALIASES[name], own[name])
        if not line.take(","):
            return line.expect_end()


def _starts_number(line: Scanner, known: Constants) -> bool:
    name = line.peek(NAME)
    return name[0] in known if name else bool(line.peek(r"[-+(]*[0-9.]"))


def _read_rule(line: Scanner, constants: Constants) -> Production:
    line.take(_RULE_LABEL)
    arrow = _arrow_in(line)
    assert arrow is not None
    head, body = line.part(line.here, arrow[0]), line.part(arrow[1], line.end)
    names: list[str] = []
    left: tuple[Signature, ...] = ()
    if head.peek(r"[^:]*<"):
        left = _read_context(head, names)
        head.expect("<", '"<"')
    signature = _read_signature(head, names)
    right = _read_context(head, names) if head.take(">") else ()
    condition = weight = None
    if head.take(":") and not head.take(r"\*"):
        condition = read_expression(head, names, constants)
    if head.peek(rf"\(?\s*(?=[0-9]*\.){NUMBER}"):  # a probability, where the book prints it
        weight = read_expression(head, names, constants)
    head.expect_end("the arrow (a rule replaces one symbol)")
    successor = () if body.take(r"(?:\*|ε)(?=\s*(?::|$))") else _read_word(body, names, constants)
    if weight is None and body.take(":"):
        weight = read_expression(body, names, constants)
    body.expect_end("a symbol")
    return Production(signature, left, right, condition, successor, weight, line)


def _read_context(scanner: Scanner, names: list[str]) -> tuple[Signature, ...]:
    if scanner.take(r"\*"):
        return ()
    signatures = [_read_signature(scanner, names)]
    while scanner.peek(_SYMBOL):
        signatures.append(_read_signature(scanner, names))
    return tuple(signatures)


def _read_signature(scanner: Scanner, names: list[str]) -> Signature:
    """A symbol with the names of its parameters, which are added to `names`."""
    if scanner.peek(r"[][]"):
        raise scanner.error("A bracket cannot stand before the arrow. Remove it.")
    symbol, before = scanner.expect(_SYMBOL, "a symbol"), len(names)
    if scanner.take(rf"\((?!\s*{NUMBER}\s*\))"):
        while len(names) == before or scanner.take(","):
            start = scanner.here
            name = scanner.expect(NAME, "a parameter's name")
            if name in names:
                raise scanner.error(f'Two parameters are called "{name}". Rename one.', start)
            names.append(name)
        scanner.expect(r"\)", '"," or ")"')
    return symbol, len(names) - before


def _read_word(
    scanner: Scanner, names: Sequence[str], constants: Constants
) -> tuple[Template, ...]:
    word, opened = [], []
    while symbol := scanner.take(_SYMBOL):
        at = scanner.position - 1
        if symbol == "[":
            opened.append(at)
        elif symbol == "]" and not opened:
            raise scanner.error('This "]" closes no branch. Remove it, or add a "[".', at)
        elif symbol == "]":
            opened.pop()
        arguments = []
        if scanner.take(r"\("):
            arguments.append(read_expression(scanner, names, constants))
            while scanner.take(","):
                arguments.append(read_expression(scanner, names, constants))
            scanner.expect(r"\)", '"," or ")"')
        word.append((symbol, tuple(arguments)))
    if opened and (scanner.is_done or scanner.peek(":")):
        raise scanner.error('This branch is never closed. Add a "]".', opened[-1])
    return tuple(word)
