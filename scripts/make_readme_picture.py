"""Make docs/sample.jpg from frames of a rendered sample: python -m scripts.make_readme_picture"""

import tempfile
from itertools import pairwise
from pathlib import Path

from PIL import Image

import promovid
from promovid.media.video import Video

ROOT = Path(__file__).parent.parent
TILE, GAP, COUNT = (270, 480), 8, 6


def main() -> None:
    samples = ROOT / "sample_assets"
    with tempfile.TemporaryDirectory() as folder:
        (made,) = promovid.make_promo(samples / "dress", folder, preset=samples / "brand.yaml")
        clips = list(pairwise(made.plan.cuts))
        shown = [clips[0], *clips[2:-1][-(COUNT - 2) :], clips[-1]]
        sheet = Image.new("RGB", (COUNT * (TILE[0] + GAP) - GAP, TILE[1]), "white")
        with Video(made.files.video) as video:
            for index, (start, end) in enumerate(shown):
                frame = next(video.frames(made.plan.seconds((start + end) // 2)))
                tile = Image.fromarray(video.convert.rgb(frame.image, TILE))
                sheet.paste(tile, (index * (TILE[0] + GAP), 0))
    sheet.save(ROOT / "docs" / "sample.jpg", quality=88)


if __name__ == "__main__":
    main()
