"""Plant other products' photos in each product's folder, and count what casting leaves out.

python -m benchmarks.strays PRODUCTS [--only NAME ...]

Each photo is planted alone, and each other product's first two and first three photos together.
"""

import argparse
from collections import Counter
from functools import partial
from pathlib import Path

from benchmarks.claims import UNPINNED, labels, products
from promovid.analysis.picture.wording import text_meaning
from promovid.planning.promo.casting import cast_items
from promovid.planning.promo.strays import GRAPHICS, STRAY

# What lies in these folders and is not the product's own.
FOREIGN = {"lifestyle.mp4", "25ffa37c.jpg", "31afd5f5.jpg", "3238d76f.jpg", "7e487bec.jpg"}


def left_out(items, title):
    dropped = cast_items(items, UNPINNED, title and partial(text_meaning, title)).dropped
    return {item for item, why in dropped.items() if why in (STRAY, *GRAPHICS)}


def own(items):
    return [item for item in items if item.source.name not in FOREIGN]


def measure(hosts, folders, titles):
    found, total, missed = Counter(), Counter(), Counter()

    def count(row, items, out):
        found[row] += len(out.intersection(items))
        total[row] += len(items)

    for name in hosts:
        items, title = folders[name], titles.get(name)
        out = left_out(items, title)
        count("own photos, in their folder", own(items), out)
        count("foreign files that were there", set(items) - set(own(items)), out)
        missed.update(f"{name} loses {item.source.name}" for item in out.intersection(own(items)))
        for other in sorted(folders.keys() - {name}):
            photos = own(folders[other])
            several = [photos[:size] for size in (2, 3) if len(photos) >= size]
            for planted in [*([photo] for photo in photos), *several]:
                out = left_out([*items, *planted], title)
                count(f"strays, {len(planted)} at a time", planted, out)
                count("own photos, beside strays", own(items), out)
                if len(planted) == 1 and planted[0] not in out:
                    missed[f"{name} keeps {other}"] += 1
    for row in sorted(total):
        if total[row]:
            print(f"  {row}: {found[row]} of {total[row]} ({found[row] / total[row]:.1%})")
    print("  most often:", ", ".join(f"{what} ({n})" for what, n in missed.most_common(10)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("products", type=Path)
    parser.add_argument("--only", nargs="*", help="the folders to plant in")
    given = parser.parse_args()
    folders = products(given.products)
    titles = {name: product["title"] for name, product in labels().items()}
    for heading, used in (("Without a title", {}), ("With a title", titles)):
        print(f"{heading}, left out:")
        measure(given.only or folders, folders, used)


if __name__ == "__main__":
    main()
