"""Version 2 of the boss: named numbers in place of a text, and of a mark on its chips' mesh."""

from typing import Any


def migrate(obj: Any) -> None:
    if obj.stonewright.get("kind") != "BOSS":
        return
    boss = obj.stonewright_boss
    if counts := boss.pop("counts", ""):
        boss["vertex_count"], boss["corner_count"] = map(int, counts.split())
    if chip := boss.get("chip"):
        boss["chips_reused"] = chip.get("stonewright_turn", -1) + 1
