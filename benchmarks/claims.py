"""Place the selling points of claims.yaml, and count those on a photo that shows them.

python -m benchmarks.claims PRODUCTS SHEET.jpg [--alone] [--only NAME ...]

The sheet shows each point that was found, for judging by eye: its photo, and the close-up. A
callout's ring is green.
"""

import argparse
from collections import Counter
from pathlib import Path

import yaml
from PIL import Image, ImageDraw, ImageOps

from promovid.analysis.picture.items import analyse_file, find_subjects
from promovid.geometry import WHOLE, Box
from promovid.jobs.product import place_claims
from promovid.media.folder import list_folder
from promovid.media.stills import read_still
from promovid.planning.promo.casting import Choices, cast_items
from promovid.planning.promo.sights import close_up_pixels

UNPINNED = Choices(None, None, (), {}, {})
TILE, COLUMNS = 220, 4


def labels():
    return yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))


def products(folder):
    return {
        product.name: [i for path in list_folder(product).pictures for i in analyse_file(path)]
        for product in sorted(folder.iterdir())
        if product.is_dir()
    }


def tile(placement, subject):
    features = placement.item.features
    photo = Image.fromarray(read_still(placement.item.source, longest_side=900).on((200,) * 3))
    side = close_up_pixels(placement.item, subject)
    crop = Box.around(*placement.point, side / features.width, side / features.height)
    close_up = photo.crop(crop.moved_into(WHOLE).pixels(*photo.size))
    x, y = placement.point[0] * photo.width, placement.point[1] * photo.height
    ring = "lime" if placement.is_pinpointed else "red"
    ImageDraw.Draw(photo).circle((x, y), side * photo.width / features.width / 12, None, ring, 6)
    both = Image.new("RGB", (2 * TILE, TILE))
    whole = photo.crop(subject.box.scaled(1.2).pixels(*photo.size))
    for left, picture in ((0, whole), (TILE, close_up)):
        both.paste(ImageOps.pad(picture, (TILE, TILE)), (left, 0))
    ImageDraw.Draw(both).text((4, 2), placement.text, font_size=17, stroke_width=2, stroke_fill=0)
    return both


def outcome(placement, product):
    right = product["shown"].get(placement.text)
    if right is None:
        kind = "hidden" if placement.text in product["hidden"] else "unseen"
        return kind, "point" if placement.point else "placed" if placement.item else "free"
    if not placement.item:
        return "shown", "free, and any photo is right" if right == [""] else "free"
    return "shown", "right" if any(n in placement.item.source.stem for n in right) else "wrong"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("products", type=Path)
    parser.add_argument("sheet", type=Path)
    parser.add_argument("--only", nargs="*")
    parser.add_argument("--alone", action="store_true", help="give one point at a time")
    given = parser.parse_args()
    folders, counts, tiles = products(given.products), Counter(), []
    for name, product in labels().items():
        if name not in (given.only or folders):
            continue
        items = cast_items(folders[name], UNPINNED).items
        subjects = find_subjects(items)
        # The others apart, as no seller would give so many points.
        shown, others = [*product["shown"]], [*product["hidden"], *product["unseen"]]
        for points in [[point] for point in shown] if given.alone else [shown, others]:
            for placement in place_claims(points, items, subjects):
                kind, result = outcome(placement, product)
                counts["held out" if product.get("held_out") else "tuning", kind, result] += 1
                if (kind, result) in (("shown", "wrong"), ("shown", "free"), ("unseen", "placed")):
                    where = placement.item and placement.item.source.name
                    print(f"{name}: {placement.text}: {result} ({where})")
                if placement.point:
                    tiles.append(tile(placement, subjects[placement.item]))
    for key, count in sorted(counts.items()):
        print(*key, count, sep=": ")
    sheet = Image.new("RGB", (2 * TILE * COLUMNS, TILE * (len(tiles) // COLUMNS + 1)))
    for number, picture in enumerate(tiles):
        sheet.paste(picture, (number % COLUMNS * 2 * TILE, number // COLUMNS * TILE))
    sheet.save(given.sheet)


if __name__ == "__main__":
    main()
