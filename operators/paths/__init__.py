"""Roads and rivers in the viewport: drawing them, finding them and dragging their points."""
