"""Towns by marching prisms. Lengths here are in grid edges, and heights in a prism in layers."""
