"""Terrains: ground from a heightmap or noise, with roads, water and a forest."""

from .api import Terrain, is_terrain

__all__ = ["Terrain", "is_terrain"]
