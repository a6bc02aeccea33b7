"""Harbor's rules. Each kind of place has one rule for its props, so props cannot collide."""
