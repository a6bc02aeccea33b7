"""Terrains: ground from a heightmap or noise, with a road, water and a forest."""

from .api import Terrain, is_terrain

__all__ = ["Terrain", "is_terrain"]
