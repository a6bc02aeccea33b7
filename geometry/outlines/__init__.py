"""The outlines that grids fill: drawn, ready-made or read from an SVG."""
