"""Where roads run, and at what height."""
