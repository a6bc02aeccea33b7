"""The command `demo`, which builds and renders an example."""

from argparse import Namespace
from typing import Any

from ..demos import DEMOS, rendering
from ..scene.common.paths import created_folder
from .console import Console
from .files import full_path, render_picture, save_file, start_file


def add_command(commands: Any) -> None:
    parser = commands.add_parser("demo", help="build an example scene and render it")
    parser.add_argument("name", nargs="?", choices=DEMOS, default=next(iter(DEMOS)))
    parser.add_argument(
        "--out", type=full_path, required=True, help="folder for NAME.blend and NAME.png"
    )
    parser.add_argument("--draft", action="store_true", help="a small, quick picture")
    parser.set_defaults(run=run)


def run(options: Namespace, console: Console) -> None:
    blend, picture = (options.out / f"{options.name}.{suffix}" for suffix in ("blend", "png"))
    with created_folder(options.out):
        start_file()
        console.say(f"Building the {options.name}")
        DEMOS[options.name]()
        rendering.prepare_render(draft=options.draft)
        save_file(blend)
        render_picture(picture, console)
    console.say(f"Wrote {blend} and {picture}")
