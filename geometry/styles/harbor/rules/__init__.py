"""The rules that place props. Each kind of spot has one rule, so props cannot collide."""
