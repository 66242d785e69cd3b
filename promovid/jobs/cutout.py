"""A product's photos as transparent PNGs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Unpack

from PIL import Image

from promovid import progress
from promovid.analysis.picture.cutout import Cutout, find_cutout
from promovid.analysis.picture.items import find_subjects
from promovid.errors import InputError
from promovid.files.atomic import write_output
from promovid.files.names import folded
from promovid.formats.keywords import CutoutOptions
from promovid.formats.preset import gather
from promovid.formats.settings import check_use
from promovid.geometry import WHOLE
from promovid.jobs.guard import Guard
from promovid.jobs.product import list_product, read_product, worker_pool
from promovid.media.cutouts import Outline, read_cutout
from promovid.media.folder import VIDEOS
from promovid.media.provenance import photo_signature
from promovid.media.stills import read_still

CLEAR = (255, 255, 255, 0)  # a program that ignores transparency then shows a white backdrop
# Higher levels take several times as long, for a tenth less.
PNG_COMPRESSION = 3


@dataclass(frozen=True)
class CutoutFile:
    source: Path
    cutout: Path | None
    why: str


@dataclass(frozen=True)
class CutoutFiles:
    items: list[CutoutFile]


def cutout(
    source: Path | str, output: Path | str, *, force: bool = False, **options: Unpack[CutoutOptions]
) -> CutoutFiles:
    """Write into the folder `output` each photo whose product can be cut out cleanly."""
    source, output = Path(source), Path(output)
    check_use(options, "cutout")
    if output.is_file() or (output.suffix.lower() == ".png" and not output.is_dir()):
        raise InputError(f"{output}: is a file's name. Give -o a folder.")
    request = gather(source, "promo", options)
    listing = list_product(source, request.settings, optional=request.inherited_excludes)
    clips = {path: "a video" for path in listing.pictures if path.suffix.lower() in VIDEOS}
    photos = [path for path in listing.pictures if path not in clips]
    if not photos:
        raise InputError(f"{source}: only photos can be cut out. Give one, or a folder of them.")
    targets = _targets(photos, source if source.is_dir() else source.parent, output)
    Guard(listing.pictures, listing.passed_over, force=force).check(list(targets.values()))
    product = read_product(source, replace(listing, pictures=photos), request.settings)
    items = {item.source: item for item in product.items}  # an animated GIF has several
    subjects = find_subjects(product.items)

    files = []
    with worker_pool() as pool, progress.task("Cutting out", len(items)) as advance:
        verdicts = pool.map(lambda item: find_cutout(item, subjects[item]), items.values())
        # One at a time, as a large photo takes a gigabyte at its full size.
        for photo, found in zip(items, verdicts, strict=True):
            files.append(_written(photo, found, targets[photo], force=force))
            advance(1)
    passed_over = (clips | dict(product.passed_over)).items()
    return CutoutFiles([*files, *(CutoutFile(path, None, why) for path, why in passed_over)])


def _targets(photos: Sequence[Path], folder: Path, output: Path) -> dict[Path, Path]:
    """Subfolders are kept. `a.jpg` beside `a.png` gives `a-jpg.png` and `a-png.png`."""
    plain = {photo: output / photo.relative_to(folder).with_suffix(".png") for photo in photos}
    taken = Counter(folded(str(path)) for path in plain.values())
    targets = {}
    for photo, path in plain.items():
        if taken[folded(str(path))] > 1:
            stem = photo.name.replace(".", "-")
            names = (path.with_stem(f"{stem}-{n}" if n > 1 else stem) for n in count(1))
            path = next(name for name in names if not taken[folded(str(name))])
            taken[folded(str(path))] = 1
        targets[photo] = path
    return targets


def _written(source: Path, found: Cutout | str, target: Path, *, force: bool) -> CutoutFile:
    if isinstance(found, str):
        return CutoutFile(source, None, found)
    outline = Outline.parse(found.outline) if found.outline else None
    still = read_cutout(source, outline) if outline else read_still(source)
    part = Image.fromarray(still.rgb)
    part.putalpha(255 if still.alpha is None else Image.fromarray(still.alpha))
    visible = part.getchannel("A").point(lambda level: level and 255)
    image = Image.new("RGBA", (still.width, still.height), CLEAR)
    image.paste(part, (outline.region if outline else WHOLE).pixels(*image.size)[:2], visible)
    with write_output(target, replace=force) as partial:
        signature = photo_signature(cut_from=source.name)
        image.save(partial, "PNG", compress_level=PNG_COMPRESSION, **signature)
    why = "its outline is clear" if outline else "it is transparent already"
    return CutoutFile(source, target, why)
