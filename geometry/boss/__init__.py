"""A boss on arrays: its volumes, its states, its debris, the duel, and the golem."""
