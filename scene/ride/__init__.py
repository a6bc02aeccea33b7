"""The ride round a terrain's road: its baked camera, the dog's bark, and its video."""
