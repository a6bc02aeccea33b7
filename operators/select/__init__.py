"""The Select tool: choosing cells of a town, and moving, copying and repainting them."""
