"""The rules that a town or a kit can turn off, as files store them."""

from typing import Any

from ...geometry.styles.harbor import HARBOR
from .schema import HasFields, field
from .updates import Setting, update

# Files store each rule as this bit, so a number is never changed or used again.
_BITS = {
    "GABLES": 0,
    "ROOFS": 1,
    "SOFT_CORNERS": 2,
    "TAPER": 3,
    "TERRACES": 4,
    "GARDENS": 5,
    "TRIM": 6,
    "BEACHES": 7,
    "OPENINGS": 8,
    "STILTS": 9,
    "LIFE": 10,
    "STAIRS": 11,
}
RULE_ITEMS = [
    (name, name.replace("_", " ").title(), description, 1 << _BITS[name])
    for name, description in HARBOR.switches.items()
]


def _switch(rule: str, label: str, description: str) -> Any:
    def turn(settings: "RuleSwitches", on: bool) -> None:
        rules = Setting(settings, "skipped_rules")
        rules.write(rules.read() - {rule} | (set() if on else {rule}))
        update(rules)

    return field(
        label, description, get=lambda settings: rule not in settings.skipped_rules, set=turn
    )


class RuleSwitches(HasFields):
    """A tick box such as `use_gables` for each rule, over the schema's own `skipped_rules`."""

    skipped_rules: set[str]
    MORE_FIELDS = {f"use_{item[0].lower()}": (bool, _switch(*item[:3])) for item in RULE_ITEMS}
