"""Make the manual's pictures of the looks from sample_assets: python -m scripts.make_samples"""

from pathlib import Path

import numpy as np
from PIL import Image

import promovid
from promovid.render.compositor import pictures_at

ROOT = Path(__file__).parent.parent
SAMPLES, DOCS = ROOT / "sample_assets", ROOT / "docs"
OFFER = {"old_price": "$110.00", "code": "MEADOW"}
LOOKS = {"bold": {}, "editorial": {}, "studio": {}, "sale": OFFER, "social": {}}
SECONDS, FRAME_STEP = 12, 3
TILE, GAP, STILLS = (144, 256), 4, 6


def tiles(plan, frames):
    """Drawn larger and reduced, which keeps the type's colour sharp."""
    pictures = pictures_at(plan, frames, short_side=3 * TILE[0])
    small = (
        Image.fromarray(picture).resize(TILE, Image.Resampling.LANCZOS) for picture in pictures
    )
    return [np.pad(tile, ((GAP, GAP), (GAP, GAP), (0, 0)), constant_values=255) for tile in small]


def main() -> None:
    words = {
        "title": "The Meadow Dress",
        "points": ["A skirt that swings", "Belted at the waist", "In two colours"],
        "price": "$79.00",
        "cta": "Shop now",
    }
    plans = [
        promovid.make_plans(SAMPLES / "dress", look=look, duration=SECONDS, **words, **more)[0]
        for look, more in LOOKS.items()
    ]
    frames = list(range(0, plans[0].frames, FRAME_STEP))
    columns = [tiles(plan, frames) for plan in plans]
    first, *rest = (Image.fromarray(np.hstack(row)) for row in zip(*columns, strict=True))
    milliseconds = round(1000 * plans[0].seconds(FRAME_STEP))
    small = {"quality": 45, "method": 6, "minimize_size": True}
    first.save(
        DOCS / "sample.webp", save_all=True, append_images=rest, duration=milliseconds, **small
    )
    lates = ([end - 8 for end in plan.cuts[2:]] for plan in plans)
    shown = ([0, *late[: STILLS - 2], late[-1]] for late in lates)
    rows = [np.hstack(tiles(plan, own)) for plan, own in zip(plans, shown, strict=True)]
    Image.fromarray(np.vstack(rows)).save(DOCS / "looks.jpg", quality=85)


if __name__ == "__main__":
    main()
