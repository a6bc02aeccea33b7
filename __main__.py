"""`python -m stonewright` builds, renders and exports scenes without a window."""

import argparse

from .cli import demo, export, make
from .cli.console import own_console
from .geometry.core.memory import within_memory
from .registry import register


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m stonewright", description="Build, render and export without a window."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for command in (make, export, demo):
        command.add_command(commands)
    options = parser.parse_args()
    with own_console() as console:
        register()
        within_memory("this command", options.run)(options, console)


if __name__ == "__main__":
    main()
