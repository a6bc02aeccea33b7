"""RAW files are read as the user describes them, and are never guessed wrong in silence."""

import itertools

import bpy
import numpy as np
import pytest
import stonewright as sw
from heightmap_checks import HILL, VOIDS, create, is_close, levels, stretched
from stonewright.geometry.core.steps import finish
from stonewright.geometry.terrain.heightmaps.levels import heightmap_of
from stonewright.geometry.terrain.heightmaps.raw import RawLayout, read_raw
from stonewright.geometry.terrain.mountains import Mountains

CRAGS = finish(
    Mountains(seed=1, ranges=3.6, detail=4, contrast=0.6, ledges=0.7, rim=0.4).levels(129)
)
ROWS, COLUMNS = np.mgrid[:129, :129] / 128
GROUNDS = {
    "crags": CRAGS,
    "island": np.maximum(CRAGS - 0.3, 0),
    "waves": 0.5 + 0.4 * np.sin(7 * COLUMNS) * np.cos(5 * ROWS),
    "ramp": 0.3 * COLUMNS + 0.6 * ROWS,
}
TYPES = ["u1", "i1", "<u2", ">u2", "<i2", ">i2", "<f4", ">f4", "<i4"]


def stored_as(ground, dtype):
    """The numbers of a ground in 0..1, and the levels that they should give."""
    kind = np.dtype(dtype)
    if kind.kind == "f":
        return ground.astype(kind), ground
    if kind.kind == "u":
        white = np.iinfo(kind).max
        return np.round(ground * white).astype(kind), np.round(ground * white) / white
    meters = np.round((stretched(ground) - 0.3) * (100 if kind.itemsize == 1 else 3000))
    return meters.astype(kind), stretched(meters)


def read(path, **layout):
    return heightmap_of(read_raw(path, "It", RawLayout(**layout)), "It")


@pytest.mark.parametrize("dtype", TYPES)
def test_a_square_is_read_rightly_and_any_unusual_guess_is_told(tmp_path, dtype):
    for ground, side in itertools.product(GROUNDS.values(), (65, 64)):
        numbers, wanted = stored_as(ground[:side, :side], dtype)
        numbers.tofile(path := tmp_path / "ground.raw")
        found, reading = read(path)
        assert is_close(found, wanted, 1e-6)
        assert "u2" in dtype or f"{8 * numbers.itemsize}-bit" in reading.notes[0]
        assert dtype != "<u2" or not reading.notes


@pytest.mark.parametrize("dtype", TYPES)
def test_an_oblong_is_refused_until_its_width_is_given(tmp_path, dtype):
    shapes = (32, 128), (128, 32), (64, 128), (72, 50), (30, 41)
    for (name, ground), (rows, columns) in itertools.product(GROUNDS.items(), shapes):
        numbers, wanted = stored_as(ground[:rows, :columns], dtype)
        numbers.tofile(path := tmp_path / "ground.raw")
        with pytest.raises(sw.StonewrightError, match=f"no square.*like {columns} by {rows}"):
            read(path)
        assert is_close(read(path, width=columns).levels, wanted, 1e-6), name


def test_eight_bits_in_sixteen_and_black_and_white_are_not_mistaken(tmp_path):
    shades = np.round(CRAGS[:64, :64] * 255)
    for numbers in (shades * 257, shades * 256, (shades > 99) * 65535):
        numbers.astype("<u2").tofile(path := tmp_path / "ground.raw")
        assert is_close(read(path).levels, numbers / 65535, 1e-6)


def test_a_square_of_waves_that_repeat_is_no_strip(tmp_path):
    for period in (16, 31.4, 32):
        waves = 2 + np.sin(2 * np.pi * 128 * COLUMNS / period) + np.cos(18 * ROWS)
        (waves[:64, :64] * 16000).astype("<u2").tofile(path := tmp_path / "waves.raw")
        assert read(path).levels.shape == (64, 64)


@pytest.mark.parametrize("dtype", ["<i2", ">i2"])
def test_a_survey_above_the_sea_is_known_as_signed_by_its_voids(tmp_path, dtype):
    np.where(VOIDS, -32768, HILL).astype(dtype).tofile(path := tmp_path / "survey.raw")
    reading = read(path, width=41).reading
    assert reading.voids == VOIDS.sum() and reading.high == HILL[~VOIDS].max()


def test_what_is_given_is_never_overruled(tmp_path):
    noise = np.random.default_rng(0).integers(-999, 999, (16, 64))
    noise.astype(">i2").tofile(path := tmp_path / "noise.r32")
    found, reading = read(path, width=64, bits=16, signed=True, byte_order="big")
    assert is_close(found, stretched(noise), 1e-6) and not reading.notes
    assert "noise" in read(path, bits=16, signed=False, byte_order="little").reading.notes[0]


def test_floats_in_meters_with_voids(scene, tmp_path):
    meters = HILL[:, :33].astype("<f4")
    meters[5, 5:9] = np.nan, -9999, -3.4e38, np.nan
    meters.tofile(path := tmp_path / "ground.R32")
    terrain, notes = create(path, resolution=32)
    assert is_close(levels(terrain), stretched(HILL[:, :33]), 0.01)
    assert "4 samples" in notes and "was read as" not in notes


def test_the_layout_can_be_given_in_python_and_in_the_dialog(scene, tmp_path):
    (HILL - 700).astype(">i2").tofile(path := tmp_path / "ground.raw")
    layout = {"raw_width": 41, "raw_bits": 16, "raw_signed": True, "raw_byte_order": "big"}
    terrain, notes = create(path, **layout)
    assert is_close(levels(terrain), stretched(HILL), 1e-6) and not notes
    choices = {"raw_width": 41, "raw_bits": "16", "raw_sign": "SIGNED", "raw_byte_order": "BIG"}
    bpy.ops.stonewright.terrain_from_file(filepath=str(path), **choices)
    assert sw.Terrain(bpy.context.object).reading == terrain.reading
    for source, wrong, words in (
        (path, {"raw_width": 40}, "rows of 40"),
        (path, {"raw_width": 4.5}, "whole number"),
        (path, {"raw_bits": 12}, "8, 16 or 32"),
        (path, {"raw_signed": "yes"}, "True or False"),
        (path, {"raw_byte_order": "Mac"}, "little"),
        (HILL, {"raw_width": 41}, "RAW file"),
    ):
        with pytest.raises(sw.StonewrightError, match=words):
            terrain.change(heightmap=source, **wrong)


def test_the_sample_files(samples):
    hill = np.fromfile(samples / "faults" / "float.r32", "<f4").reshape(129, 129)
    for name in ("8bit.raw", "signed.raw", "float.r32"):
        found, reading = read(samples / "faults" / name)
        assert is_close(stretched(found), stretched(hill), 0.01)
        assert bool(reading.notes) == name.endswith(".raw")
    with pytest.raises(sw.StonewrightError, match="128 by 32"):
        read(samples / "faults" / "128x32.r16")
    assert not read(samples / "heightmaps" / "u16le_unity_513.raw").reading.notes


@pytest.mark.parametrize("side", [2, 3, 4, 6, 9, 16, 33, 48, 64])
def test_an_odd_square_of_16_bits_is_read_as_release_0_1_read_it(tmp_path, side):
    y, x = np.mgrid[:side, :side] / (side - 1)
    noise = np.random.default_rng(side).random((side, side))
    mesa = np.where(np.hypot(x - 0.5, y - 0.5) < 0.3, 0.9, 0) + 0.1 * CRAGS[:side, :side]
    checks = np.indices(x.shape).sum(axis=0) % 2 * 0.9
    counted = (x + side * y) / (side + 1)
    for ground in (noise, mesa, checks, x, y, x * y, (x > 0.5) * 0.8, counted):
        numbers, wanted = stored_as(ground, "<u2")
        numbers.tofile(path := tmp_path / "ground.raw")
        assert is_close(read(path).levels, wanted, 1e-6)


@pytest.mark.parametrize(("dtype", "most_bytes"), [("<u2", 2), ("<i2", 3), ("<f4", 4)])
def test_a_file_is_packed_exactly_and_small_and_can_be_seen(scene, tmp_path, dtype, most_bytes):
    numbers, wanted = stored_as(CRAGS, dtype)
    numbers.tofile(path := tmp_path / "ground.raw")
    terrain, _ = create(path, resolution=128)
    image = terrain.settings.heightmap
    assert image.packed_file.size < most_bytes * CRAGS.size
    assert is_close(levels(terrain), wanted, 1e-6)
    assert is_close(np.reshape(image.pixels[:], (129, 129, 4))[::-1, :, 0], wanted, 1e-6)
