"""The Detail tool: hiding, pinning, sliding and placing a town's props, and choosing its roofs."""
