"""What an export adds for an engine's lighting: ambient occlusion, and UVs for light maps."""

from .lightmaps import add_lightmap_uvs
from .occlusion import add_occlusion

__all__ = ["add_lightmap_uvs", "add_occlusion"]
