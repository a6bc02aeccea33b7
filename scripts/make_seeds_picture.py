"""Remake docs/images/seeds.jpg, four worlds from the command line.

python3 scripts/dev.py python scripts/make_seeds_picture.py
"""

import subprocess
import sys
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
WIDTH, HEIGHT = 640, 400
WORLDS = {
    1: "",
    2: "--palette aegean --no-walls --hour 16.5",
    3: "--palette fjord --layout village --size 90",
    4: "--palette tuscany --layout castle --size 110",
}


def main() -> None:
    sheet, out = Image.new("RGB", (2 * WIDTH, 2 * HEIGHT)), ROOT / "out"
    for place, (seed, options) in enumerate(WORLDS.items()):
        words = f"-m stonewright make world --seed {seed} --write png --draft {options}".split()
        subprocess.run([sys.executable, *words, "--out", out], check=True)
        sheet.paste(Image.open(out / f"world-{seed}.png"), (place % 2 * WIDTH, place // 2 * HEIGHT))
    sheet.save(ROOT / "docs" / "images" / "seeds.jpg", quality=86)


if __name__ == "__main__":
    main()
