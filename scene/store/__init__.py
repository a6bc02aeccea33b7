"""What a file holds: a typed schema for each stored thing, the migrations, and the cache."""
