"""Product folders of the sample photos, and options that render them in a moment."""

import shutil
from pathlib import Path

SAMPLES = Path(__file__).parent.parent / "sample_assets"
PHOTOS = sorted(SAMPLES.glob("dress/*.jpg"))
TINY = ("--size", "90x160", "--music", "none", "--duration", "2")


def write_product(folder, *numbers, settings=None):
    """Its files are 1.jpg, 2.jpg and so on, whichever sample photos they hold."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, number in enumerate(numbers, 1):
        shutil.copy(PHOTOS[number], folder / f"{name}.jpg")
    if settings:
        (folder / "promovid.yaml").write_text(settings, encoding="utf-8")
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def words(plan):
    return {text.text for clip in plan.clips for text in clip.texts}
