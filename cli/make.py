"""The command `make`, which builds a town or a world for each seed, and writes it."""

import re
from argparse import ArgumentTypeError, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from ..demos import rendering
from ..demos.seeded import BUILDERS, SIZES, SceneRecipe
from ..geometry.core.errors import StonewrightError
from ..geometry.core.palette_presets import PRESETS
from ..geometry.town.layouts.towns import LAYOUTS
from ..scene.common.arguments import MAX_SEED
from ..scene.common.paths import created_folder
from ..scene.export import FORMATS
from ..scene.export.engines import GODOT, engine_named
from ..scene.export.options import options_for
from .console import Console
from .export import export_scene
from .export_flags import add_export_flags, export_keywords, flag_of
from .files import full_path, render_picture, save_file, start_file

_BLEND, _PICTURE, _PROJECT = "blend", "png", "godot"
_EXPORTS = (*(suffix[1:] for suffix in FORMATS), _PROJECT)


def add_command(commands: Any) -> None:
    summary = "build a town or a world from a seed, and save, render or export it"
    parser = commands.add_parser("make", help=summary, description=summary)
    add = parser.add_argument
    add("kind", choices=BUILDERS, help="a town on an island, or one on a coast with a road")
    add("--out", type=full_path, required=True, help="folder for files named KIND-SEED")
    add("--seed", type=_seeds, default="0", help="a number, or a range such as 1-20 (default: 0)")
    add(
        "--write",
        nargs="+",
        choices=(_BLEND, _PICTURE, *_EXPORTS),
        default=[_BLEND, _PICTURE],
        metavar="FORMAT",
        help=f"any of blend, png, {', '.join(_EXPORTS)} for a project (default: blend png)",
    )
    add("--draft", action="store_true", help="a small, quick picture")

    add = parser.add_argument_group("options of the town").add_argument
    add("--size", type=float, help="its length, from {:g} to {:g} meters".format(*SIZES))
    add("--layout", type=str.upper, choices=LAYOUTS, help="how it is laid out")
    add("--hill", type=int, help="the layers that its ground rises (default: to suit the size)")
    add("--walls", action=BooleanOptionalAction, help="a rampart (default: round a hill town)")
    add("--palette", type=str.upper, choices=PRESETS, help="its colors")
    add("--hour", type=float, help="the time of day, from 0 to 24")
    add_export_flags(parser)
    parser.set_defaults(run=run, **SceneRecipe()._asdict())


def run(options: Namespace, console: Console) -> None:
    recipe = SceneRecipe(*(getattr(options, name) for name in SceneRecipe._fields)).checked()
    outputs = _outputs(options.write, export_keywords(options))
    with created_folder(options.out):
        for seed in options.seed:
            start_file()
            console.say(f"Building the {options.kind} of seed {seed}")
            BUILDERS[options.kind](seed, recipe)
            rendering.prepare_render(draft=options.draft)
            _write(options.out / f"{options.kind}-{seed}", outputs, console)


def _outputs(kinds: list[str], given: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The kinds of output in order, each with the options of an export that it takes.

    The picture comes last, since it takes longest and an export may be refused.
    """
    taken = {_BLEND: {}, **{kind: _taken_by(kind, given) for kind in _EXPORTS}, _PICTURE: {}}
    for name in given:
        takers = [kind for kind in taken if name in taken[kind]]
        if not set(takers) & set(kinds):
            raise StonewrightError(
                f"{flag_of(name)} needs an export that takes it. "
                f"Leave it out, or add to --write: {' or '.join(takers)}."
            )
    return {kind: keywords for kind, keywords in taken.items() if kind in kinds}


def _taken_by(kind: str, given: dict[str, Any]) -> dict[str, Any]:
    if kind != _PROJECT:
        return options_for(f".{kind}", given)
    taken = options_for(GODOT.formats[0], given)
    if engine_named(taken.get("engine")) is not GODOT:
        taken.pop("engine", None)
    return taken


def _write(stem: Path, outputs: dict[str, dict[str, Any]], console: Console) -> None:
    for kind, keywords in outputs.items():
        path = stem if kind == _PROJECT else stem.with_suffix(f".{kind}")
        if kind in _EXPORTS:
            export_scene(path, keywords, console, as_project=kind == _PROJECT)
            continue
        if kind == _BLEND:
            save_file(path)
        else:
            render_picture(path, console)
        console.say(f"Wrote {path}")


def _seeds(text: str) -> range:
    found = re.fullmatch(r"(\d{1,10})(?:-(\d{1,10}))?", text)
    seeds = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not seeds or seeds[-1] > MAX_SEED:
        raise ArgumentTypeError(f"give a number from 0 to {MAX_SEED}, or a range such as 1-20")
    return seeds
