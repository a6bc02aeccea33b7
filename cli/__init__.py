"""The command line, `python -m stonewright`. Each command has a module with `add_command`."""
