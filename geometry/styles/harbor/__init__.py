"""Harbor: bright houses under tiled gables, on stone quays."""
