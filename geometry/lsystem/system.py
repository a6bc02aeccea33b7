"""Rewriting: every module of a word is replaced at once, step after step."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import pairwise
from numbers import Integral, Real
from operator import and_
from random import Random
from typing import TypeAlias

from ..core.arrays import is_listing
from ..core.errors import StonewrightError
from ..core.steps import Steps, finish
from .constants import MAX_STEPS
from .expressions import Constants, error_message, value_of
from .notation import read_grammar
from .rules import Contexts, Module, Production, Signature, Template, evaluated, pruned
from .scanner import MAX_NOTES, Scanner
from .turtle import SHAPES, is_command

MAX_LENGTH = 500_000  # modules in a word
MAX_WORK = 4 * MAX_LENGTH  # modules in all the steps together

_RuleTable: TypeAlias = Mapping[Signature, list[Production]]


class LSystem:
    """A bracketed, parametric, stochastic and context-sensitive L-system.

    `rules` are strings such as "A(x) : x > 1 -> F(x)[+A(x/2)] : 0.5", or one string of lines.
    """

    def __init__(
        self, axiom: str, rules: str | Iterable[str], *, constants: Constants | None = None
    ) -> None:
        text = Scanner.of(_lines(rules, "rules"), "Rules")
        self._load(text, _numbers(constants), Scanner.of(_lines(axiom, "axiom"), "Axiom"))

    @classmethod
    def from_text(cls, text: str, *, title: str = "Rules") -> "LSystem":
        """A system from a whole grammar, with an "axiom:" line. Messages start with `title`."""
        system = cls.__new__(cls)
        system._load(Scanner.of(_lines(text, "rules"), title), {})
        return system

    def expand(self, steps: int, seed: int = 0) -> str:
        """The word after some steps. The same seed gives the same word."""
        return (" " if self._grammar.has_words else "").join(
            f"{symbol}({','.join(f'{each + 0.0:.12g}' for each in values)})" if values else symbol
            for symbol, values in self.derive(steps, seed)
        )

    def derive(self, steps: int, seed: int = 0) -> list[Module]:
        """The same word as (symbol, parameters) pairs."""
        return finish(self._derived(steps, seed))

    def _derived(self, steps: int, seed: int) -> Steps[list[Module]]:
        if not isinstance(steps, Integral) or not 0 <= steps <= MAX_STEPS:
            raise StonewrightError(
                f"The number of steps is {steps!r:.60}. Give a whole number from 0 to {MAX_STEPS}."
            )
        if not isinstance(seed, Integral):
            raise StonewrightError(f"The seed is {seed!r:.60}. Give a whole number.")
        self._check_growth(steps)
        rng, work = Random(f"{int(seed):x}"), 0
        try:
            word = evaluated(self._grammar.axiom, (), rng)
        except (ArithmeticError, ValueError) as fault:
            raise self._grammar.axiom_source.error(error_message(fault)) from None
        for step in range(1, steps + 1):
            word = self._rewritten(pruned(word) if self._cuts else word, self._rules, rng, step)
            work += len(word)
            _check_size(len(word), work, step)
            yield step / steps
        return word

    def to_draw(self, steps: int, seed: int = 0) -> Steps[list[Module]]:
        """The word as the turtle gets it, with a warning of symbols in it that do nothing."""
        word = pruned((yield from self._derived(steps, seed)))
        if self._interpretation:
            word = pruned(self._rewritten(word, self._interpretation, Random(int(seed)), steps))
        if idle := self._idle_symbols():
            message = f"These have no rule and draw nothing: {' '.join(idle):.200}"
            self._grammar.axiom_source.warn(message, is_placed=False)
        return word

    @property
    def is_stochastic(self) -> bool:
        """Whether another seed can give another word."""
        return self._calls_random or any(
            sum(bool(rule.weight or rule.is_certain) for rule in rules) > 1
            for rules in (*self._rules.values(), *self._interpretation.values())
        )

    def _load(self, text: Scanner, given: Constants, axiom: Scanner | None = None) -> None:
        self._grammar = grammar = read_grammar(text, given, axiom)
        self.constants = grammar.constants
        self._rules = _by_signature(grammar.rules)
        self._interpretation = _by_signature(grammar.interpretation)
        self._all_rules = rules = grammar.rules + grammar.interpretation
        self._words = [grammar.axiom, *(rule.successor for rule in rules)]
        self._cuts = any(symbol == "%" for word in self._words for symbol, _ in word)
        self._has_context = any(rule.has_context for rule in rules)
        texts = grammar.axiom_source.text, text.text
        self._calls_random = "random" in "".join(texts)
        # Two systems with the same fingerprint grow the same trees.
        self.fingerprint = repr((*texts, sorted(self.constants.items())))
        self._warn_of_unused_rules()

    def _warn_of_unused_rules(self) -> None:
        unreached = dict(_by_signature(self._all_rules))
        pending = list(_signature_counts(self._grammar.axiom))
        for signature in pending:
            for rule in unreached.pop(signature, ()):
                pending += _signature_counts(rule.successor)
        written = set(pending)
        unused = [rule for rule in self._all_rules if not written.issuperset(rule.signatures)]
        for rule in unused[:MAX_NOTES]:
            symbol, count = next(each for each in rule.signatures if each not in written)
            numbers = f"{count or 'no'} number{'s' * (count != 1)}"
            rule.source.warn(f'This rule never applies: "{symbol:.40}" with {numbers} never comes.')

    def _idle_symbols(self) -> list[str]:
        """The symbols that neither a rule nor the turtle reads."""
        read = {symbol for rule in self._all_rules for symbol, _ in rule.signatures}
        written = (
            symbol
            for word in self._words
            for (before, _), (symbol, _) in pairwise([("", ()), *word])
            if not (before == "~" and symbol[0] in SHAPES)
        )
        return [each for each in dict.fromkeys(written) if not (each in read or is_command(each))]

    def _check_growth(self, steps: int) -> None:
        """Refuse at once what is bound to grow too long, counting only what is sure to come."""
        if self._cuts:
            return
        certain = {
            signature: reduce(and_, (_signature_counts(rule.successor) for rule in rules))
            for signature, rules in self._rules.items()
            if all(rule.is_certain for rule in rules)
        }
        counts, work = _signature_counts(self._grammar.axiom), 0
        for step in range(1, steps + 1):
            before, counts = counts, Counter[Signature]()
            for parent, count in before.items():
                children = certain.get(parent, {}) if parent in self._rules else {parent: 1}
                for child, each in children.items():
                    counts[child] += count * each
            work += counts.total()
            _check_size(counts.total(), work, step)

    def _rewritten(
        self, word: Sequence[Module], table: _RuleTable, rng: Random, step: int
    ) -> list[Module]:
        contexts = Contexts(word, self._grammar.ignored) if self._has_context else None
        result: list[Module] = []
        for index, module in enumerate(word):
            if rules := table.get((module[0], len(module[1]))):
                result += _successor(module, index, rules, contexts, rng)
                _check_size(len(result), 0, step)
            else:
                result.append(module)
        return result


def _successor(
    module: Module, index: int, rules: list[Production], contexts: Contexts | None, rng: Random
) -> list[Module]:
    """What the first rule that fits makes of a module, or one drawn by weight."""
    choices: list[tuple[Production, Sequence[float]]] = []
    weights = []
    try:
        for rule in rules:
            values: Sequence[float] | None = module[1]
            if contexts and rule.has_context:
                values = contexts.values_for(rule, index)
            if values is None or (rule.condition and not value_of(rule.condition, values, rng)):
                continue
            if rule.weight or rule.is_certain:
                choices.append((rule, values))
                weights.append(max(value_of(rule.weight, values, rng), 0) if rule.weight else 1)
            elif not choices:
                return evaluated(rule.successor, values, rng)
        if not any(weights):
            return [module]
        rule, values = rng.choices(choices, weights)[0] if len(choices) > 1 else choices[0]
        return evaluated(rule.successor, values, rng)
    except (ArithmeticError, ValueError) as fault:
        raise rule.source.error(error_message(fault)) from None


def _by_signature(rules: list[Production]) -> _RuleTable:
    table = defaultdict(list)
    for rule in sorted(rules, key=lambda rule: not rule.has_context):
        table[rule.signature].append(rule)
    return table


def _signature_counts(word: Sequence[Template]) -> Counter[Signature]:
    return Counter((symbol, len(arguments)) for symbol, arguments in word)


def _check_size(length: int, work: int, step: int) -> None:
    if length > MAX_LENGTH or work > MAX_WORK:
        limit = f"{MAX_LENGTH:,} symbols" if length > MAX_LENGTH else f"{MAX_WORK:,} symbols in all"
        raise StonewrightError(
            f"These rules pass the limit of {limit} in step {step}. Use {step - 1} steps or "
            "fewer, or rules that branch less."
        )


def _lines(text: str | Iterable[str], what: str) -> str:
    is_list = is_listing(text) and not isinstance(text, Mapping)
    lines = list(text) if is_list else [text]
    if not all(isinstance(line, str) for line in lines):
        raise StonewrightError(
            f"Cannot read {text!r:.60} as the {what}. Give text, as in "
            'LSystem("F", ["F -> F[+F]F"]).'
        )
    return "\n".join(str(line).rstrip("\r\n") for line in lines)


def _numbers(constants: Constants | None) -> dict[str, float]:
    constants = {} if constants is None else constants
    with suppress(AttributeError, OverflowError):
        if all(
            isinstance(name, str) and isinstance(value, Real) and math.isfinite(value)
            for name, value in constants.items()
        ):
            return {name: float(value) for name, value in constants.items()}
    raise StonewrightError(
        f'The constants are {constants!r:.60}. Give names with finite numbers, as in {{"r": 0.9}}.'
    )
