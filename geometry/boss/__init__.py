"""A boss on arrays: its volumes, its mind, its debris, the duel, and the golem."""
