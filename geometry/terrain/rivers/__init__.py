"""Where rivers run, at what height, and their water."""
