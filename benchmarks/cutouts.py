"""Cut-outs of real photos, for judging by eye, and of composites whose alpha is known.

python -m benchmarks.cutouts PRODUCTS SHEETS [--scenes PHOTOS]

Each product's cut-outs are tiled on dark red and on cream. With a folder of scenes, they are also
pasted onto those and onto paper, with a simulated shadow or reflection,
and cut out again through the whole pipeline.
"""

import argparse
import random
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

import promovid
from benchmarks.mattes import SIDE, over, paper
from promovid.analysis.picture.masks import distance_to, grown, overlap, resized
from promovid.media.stills import read_still

DARK_RED, CREAM = (110, 12, 28), (240, 232, 205)
TILE, COLUMNS = 480, 4
CANVAS, PRODUCT_SIDE, VIEWS = (SIDE, SIDE), 640, 3
RIM_PIXELS = 3


class Errors(NamedTuple):
    iou: float
    edge: float  # pixels between the two outlines, on average
    halo: float  # levels by which the rim leans to the old backdrop, on dark red


def made_from(folder, output):
    items = promovid.cutout(folder, output, force=True).items
    return {item.source: item.cutout and Image.open(item.cutout) for item in items}


def on(colour, cutout):
    return Image.alpha_composite(Image.new("RGBA", cutout.size, colour), cutout).convert("RGB")


def save_sheet(cutouts, path):
    tiles = [
        on(colour, ImageOps.pad(cutout.crop(cutout.getbbox()), (TILE, TILE)))
        for cutout in cutouts
        for colour in (DARK_RED, CREAM)
    ]
    sheet = Image.new("RGB", (COLUMNS * TILE, -(-len(tiles) // COLUMNS) * TILE))
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index % COLUMNS * TILE, index // COLUMNS * TILE))
    sheet.save(path)


def placed(cutout):
    """On a clear canvas, without a baked shadow; None if it runs off its photo."""
    pixels = np.array(cutout)
    solid = pixels[..., 3] > 200
    if solid[[0, -1]].any() or solid[:, [0, -1]].any():
        return None
    pixels[~grown(solid, RIM_PIXELS)] = 0
    product = Image.fromarray(pixels)
    product = ImageOps.contain(product.crop(product.getbbox()), (PRODUCT_SIDE,) * 2)
    canvas = Image.new("RGBA", CANVAS)
    canvas.paste(product, tuple((np.subtract(CANVAS, product.size) // 2).tolist()))
    return canvas


def errors(found, truth, ground):
    mask, true = (np.asarray(image)[..., 3] > 127 for image in (found, truth))
    edge, true_edge = (each & grown(~each, 1) for each in (mask, true))
    apart = np.append(distance_to(true_edge)[edge], distance_to(edge)[true_edge])
    rim = grown(true_edge, RIM_PIXELS) & grown(edge, RIM_PIXELS)
    change = np.subtract(on(DARK_RED, found), on(DARK_RED, truth), dtype=float)[rim]
    toward = np.subtract(ground, DARK_RED, dtype=float)[rim]
    halo = (change * toward).sum(axis=1) / (np.linalg.norm(toward, axis=1) + 1) / 3**0.5
    return Errors(overlap(mask, true), float(apart.mean()), float(halo.clip(0).mean()))


def composite_errors(truths, grounds, folder):
    """None for each composite that gets no cut-out. A ground is a scene, or a kind of floor."""
    folder.mkdir(parents=True, exist_ok=True)
    pasted = {}
    for number, (truth, kind) in enumerate(zip(truths, grounds, strict=False)):
        rgb, alpha = np.asarray(truth)[..., :3], np.asarray(truth)[..., 3] / 255
        is_scene = isinstance(kind, Path)
        ground = resized(read_still(kind).rgb, rgb.shape) if is_scene else paper(rgb, alpha, kind)
        path = folder / f"{number}.jpg"
        Image.fromarray(np.uint8(over(ground, rgb, alpha))).save(path, quality=90)
        pasted[path] = truth, ground
    found = made_from(folder, folder / "cut")
    return [found.get(path) and errors(found[path], *known) for path, known in pasted.items()]


def report(name, results):
    passed = np.array([each for each in results if each])
    print(f"{name}: {len(passed)} of {len(results)} pass the gate")
    for field, values in zip(Errors._fields, passed.T, strict=False):
        worst = values.min() if field == "iou" else values.max()
        print(f"  {field}: median {np.median(values):.3f}, worst {worst:.3f}")
    print(f"  IoU of 0.95 or more: {sum(each.iou >= 0.95 for each in results if each)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("products", type=Path)
    parser.add_argument("sheets", type=Path)
    parser.add_argument("--scenes", type=Path)
    arguments = parser.parse_args()
    scenes = sorted(arguments.scenes.iterdir()) if arguments.scenes else []
    draw, results = random.Random(0), defaultdict(list)
    for product in sorted(filter(Path.is_dir, arguments.products.iterdir())):
        start = time.process_time()
        found = made_from(product, arguments.sheets / product.name)
        seconds, cutouts = time.process_time() - start, list(filter(None, found.values()))
        print(f"{product.name}: {len(cutouts)} of {len(found)} cut out, {seconds:.1f} CPU s")
        if cutouts:
            save_sheet(cutouts, arguments.sheets / f"{product.name}.png")
        if scenes and (truths := list(filter(None, map(placed, cutouts)))[:VIEWS]):
            floors = {kind: [kind] * VIEWS for kind in ("shadow", "reflection")}
            for name, each in {"scenes": draw.sample(scenes, VIEWS), **floors}.items():
                folder = arguments.sheets / name / product.name
                results[name] += composite_errors(truths, each, folder)
    for name, each in results.items():
        report(name, each)


if __name__ == "__main__":
    main()
