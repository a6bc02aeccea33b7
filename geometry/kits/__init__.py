"""What towns are built from: modules, trim and props, made by code or by an artist."""
