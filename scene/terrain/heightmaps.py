"""A terrain's heightmap: its heights, its true size, and what the user is told about it."""

from ...geometry.core.errors import StonewrightError
from ...geometry.core.steps import Steps
from ...geometry.terrain.heightmaps.levels import Heightmap, Reading
from ..store.terrain import MAX_LENGTH, TerrainSettings
from .rasters import is_from_file, read_as_first_release, read_heightmap

_MIN_SIZE = 1


def heightmap_for(settings: TerrainSettings) -> Steps[Heightmap | None]:
    """The heights of a terrain's image; None if it is made from noise."""
    if (image := settings.heightmap) is None:
        return None
    if image == settings.first_release_heightmap:
        return read_as_first_release(image, terrain_rgb=settings.terrain_rgb)
    return (yield from read_heightmap(image, terrain_rgb=settings.terrain_rgb))


def take_true_size(settings: TerrainSettings, reading: Reading) -> None:
    """Set the size and the height to the survey's, as far as it gives them."""
    size, height, name = reading.true_size, reading.true_height, f'"{settings.heightmap.name}"'
    if settings.heightmap == settings.first_release_heightmap:
        raise StonewrightError(
            f"{name} is read as release 0.1 read it, with no size. Turn True Size off, then clear "
            "the heightmap and pick it again."
        )
    if size is None and height is None:
        raise StonewrightError(
            f"{name} does not say how large or how high its ground is. Turn True Size off, and set "
            "Size and Height."
        )
    for what, meters, least in (("size", size, _MIN_SIZE), ("height", height, 0)):
        if meters is not None and not least <= meters <= MAX_LENGTH:
            raise StonewrightError(
                f"The true {what} of {name} is {meters:,.2f} m, and a terrain's is from {least} to "
                f"{MAX_LENGTH:,.0f} m. Turn True Size off."
            )
        if meters is not None:
            setattr(settings, what, meters)


def store_reading(settings: TerrainSettings, reading: Reading | None) -> None:
    settings.property_unset("stored_reading")
    if reading:
        settings.stored_reading.write(reading)
    if settings.first_release_heightmap != settings.heightmap:
        settings.first_release_heightmap = None


def notes_on(settings: TerrainSettings) -> list[str]:
    """What a user should know about the heightmap. Each note goes on from its name."""
    if not (settings.heightmap and (reading := settings.stored_reading.read())):
        return []
    notes = list(reading.notes)
    if reading.low == reading.high and is_from_file(settings.heightmap):
        notes.append("has the same height everywhere, so the ground is flat.")
    if settings.true_size and None in (reading.true_size, reading.true_height):
        unknown = "Size" if reading.true_size is None else "Height"
        notes.append(f"does not give its true {unknown.lower()}, so {unknown} was left as it is.")
    return notes


def warnings_on(settings: TerrainSettings) -> list[str]:
    """The notes as sentences, after one about the voids."""
    notes, reading = notes_on(settings), settings.stored_reading.read()
    if settings.heightmap and reading and reading.voids:
        share = reading.voids / (reading.rows * reading.columns)
        count = f"{reading.voids:,} samples, or {share:.1%}"
        notes.insert(0, f"has voids with no data ({count}). They were filled from their rim.")
    return [f'"{settings.heightmap.name}" {note}' for note in notes]
