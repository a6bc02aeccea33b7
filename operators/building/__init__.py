"""The Build tool: what the mouse points at, strokes, the preview, and the toolbar entry."""
