"""The boss's schema under its earlier names."""

from ..store.boss import BossSettings, is_boss

__all__ = ["boss_settings", "is_boss"]

boss_settings = BossSettings.of
