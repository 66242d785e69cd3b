"""The paper's visual materials: each photo, and each window of a clip, with its features."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

import cv2
import numpy as np

from promovid import cores
from promovid.analysis.cache import cached
from promovid.analysis.film import shots
from promovid.analysis.film.shots import SourceShot
from promovid.analysis.picture.backdrop import Backdrop, separate
from promovid.analysis.picture.bars import content_box
from promovid.analysis.picture.clips import Footage, Window, sample_footage
from promovid.analysis.picture.margins import inside_margins
from promovid.analysis.picture.perception import PATCH_GRID, PERCEPTION_VERSION, DinoFeatures
from promovid.analysis.picture.sample import ANALYSIS_PIXELS, Sample, sample_of
from promovid.analysis.picture.subject import detail_points, locate_product
from promovid.analysis.picture.swatches import Swatch, find_swatches
from promovid.arrays import Floats, Pixels
from promovid.files.digest import file_key
from promovid.geometry import WHOLE, Box
from promovid.media.stills import is_still, read_still

VERSION = (9, PERCEPTION_VERSION, shots.VERSION)
THUMBNAIL_PIXELS = 64
# The paper's "dynamic incentive": lively footage gains this share of what its aesthetics lack.
MOTION_BONUS = 0.3
DETAIL_POINTS = 4
# A clip's frames are each compared with this many of the product's photos.
PHOTOS_FOR_CLIPS = 4
# A clip's backdrop can be extended only if its colour drifts by less than this.
STEADY_LEVELS = 4
# A subject that moves between a window's samples goes on before and after them, by this share.
UNSAMPLED_TRAVEL = 0.75


@dataclass(frozen=True)
class ItemFeatures:
    """Scores run from 0 to 1. A window's are the maximum over its sampled frames."""

    width: int
    height: int
    content: Box  # inside baked-in bars and margins
    window: SourceShot | None  # None for a photo
    best_time: float
    aesthetics: float  # with `condition` and the bonus for motion
    arousal: float
    condition: float
    motion: float
    text: float
    detail: float
    person: float
    embedding: Floats
    meaning: Floats
    thumbnail: Pixels  # square, of the content
    backdrop: Backdrop | None
    is_cutout: bool

    @property
    def seconds(self) -> float:
        """How long it can be shown."""
        return self.window.end - self.window.start if self.window else math.inf


@dataclass(frozen=True, eq=False)
class Item:
    source: Path
    features: ItemFeatures


@dataclass(frozen=True)
class Subject:
    """The product in an item, and points for close-ups, as fractions of the source."""

    box: Box
    details: tuple[Box, ...]
    textures: tuple[Floats, ...]  # what DINOv2 sees round each of the details, of unit length
    matte: Pixels  # grey, over the whole source; with whoever wears it, if it is a garment
    doubt: str | None  # why the matte cannot be trusted as a cut-out, in words for users
    cut_sides: tuple[bool, bool, bool, bool]  # left, top, right, bottom: it runs off the content
    face: Box | None = None  # the head of whoever wears or holds it
    swatches: tuple[Swatch, ...] = ()  # its own colours, largest first
    track: tuple[tuple[float, Box], ...] = ()  # in a clip: source seconds, and its box then


@dataclass(frozen=True)
class _FileFeatures:
    each: tuple[ItemFeatures, ...]


@dataclass(frozen=True)
class _Subjects:
    each: tuple[Subject, ...]


def analyse_file(path: Path, spans: list[SourceShot] | None = None) -> list[Item]:
    """A photo's one item, or a clip's windows; `spans` chooses those."""

    def describe() -> _FileFeatures:
        footage = _footage(path, spans)
        return _FileFeatures(tuple(_features(footage, window) for window in footage.windows))

    found = cached(_FileFeatures, (file_key(path), VERSION, spans), describe)
    return [Item(path, features) for features in found.each]


def item_at(items: Sequence[Item], time: float) -> Item:
    """Of one file's items: the photo, or the window in which the time lies."""
    begun = [i for i in items if not i.features.window or i.features.window.start <= time + 0.001]
    return begun[-1] if begun else items[0]


def find_subjects(items: Sequence[Item]) -> dict[Item, Subject]:
    """The product is what recurs, so one product's items are looked at together."""
    items = sorted(
        set(items),
        key=lambda item: (item.source.name, item.features.best_time, file_key(item.source)),
    )
    key = [(file_key(item.source), item.features.window) for item in items]
    found = cached(_Subjects, (key, VERSION, 1), lambda: _Subjects(tuple(_subjects(items))))
    return dict(zip(items, found.each, strict=True))


def _footage(path: Path, spans: list[SourceShot] | None = None) -> Footage:
    """Kept apart from the features, which are small enough to hold for thousands of files."""

    def sampled() -> Footage:
        if not is_still(path):
            return sample_footage(path, spans)
        still = read_still(path, longest_side=ANALYSIS_PIXELS)
        content = _content(still.rgb) if still.alpha is None else WHOLE
        window = Window(0, 0, (0,), (sample_of(still, content),), 0)
        return Footage(still.width, still.height, content, (window,))

    return cached(Footage, (file_key(path), VERSION, spans), sampled)


def _content(photo: Pixels) -> Box:
    inside_bars = content_box([photo])
    return inside_margins(photo) if inside_bars == WHOLE else inside_bars


def _features(footage: Footage, window: Window) -> ItemFeatures:
    merits = [sample.models.aesthetics * sample.condition.factor for sample in window.samples]
    index = int(np.argmax(merits))
    best = window.samples[index]
    is_photo = window.end == 0
    size = (THUMBNAIL_PIXELS, THUMBNAIL_PIXELS)
    return ItemFeatures(
        width=footage.width,
        height=footage.height,
        content=footage.content,
        window=None if is_photo else SourceShot(window.start, window.end),
        best_time=window.times[index],
        aesthetics=merits[index]
        + MOTION_BONUS * window.motion * best.condition.factor * (1 - merits[index]),
        arousal=max(sample.models.arousal for sample in window.samples),
        condition=best.condition.factor,
        motion=window.motion,
        text=best.models.text,
        detail=best.models.detail,
        person=best.models.person,
        embedding=best.models.dino.embedding,
        meaning=best.models.meaning,
        thumbnail=np.asarray(cv2.resize(best.preview, size, interpolation=cv2.INTER_AREA)),
        backdrop=_steady_backdrop(window.samples),
        is_cutout=best.is_cutout,
    )


def _steady_backdrop(samples: Sequence[Sample]) -> Backdrop | None:
    """The backdrop that all the frames share, round everywhere that the subject goes."""
    found = [sample.backdrop for sample in samples if sample.backdrop]
    if len(found) < len(samples) or len({backdrop.cut_sides for backdrop in found}) > 1:
        return None
    if np.ptp([backdrop.colour for backdrop in found], axis=0).max() > STEADY_LEVELS:
        return None
    boxes = [backdrop.subject for backdrop in found]
    beyond = UNSAMPLED_TRAVEL * np.ptp(boxes, axis=0) * (-1, -1, 1, 1)
    swept = Box(*np.add(reduce(Box.union, boxes), beyond).tolist())
    return replace(found[0], subject=swept.intersection(WHOLE))


def _subjects(items: Sequence[Item]) -> list[Subject]:
    samples = {item: _samples(item) for item in items}
    photos = {item: samples[item][0].models.dino for item in items if not item.features.window}
    dinos = list(photos.values())
    is_scene = any(item.features.backdrop is None for item in photos)
    located = dict(zip(photos, locate_product(dinos), strict=True)) if is_scene else {}

    def subject(item: Item) -> Subject:
        features, own = item.features, samples[item]
        if features.backdrop:
            box = features.backdrop.subject
        elif features.window:  # not against its other frames, in which everything recurs
            others = dinos[:PHOTOS_FOR_CLIPS]
            box = reduce(Box.union, (locate_product([v.models.dino, *others])[0] for v in own))
        else:
            box = located[item]
        dino = own[0].models.dino
        points = [] if features.window else detail_points(own[0].preview, dino, box, DETAIL_POINTS)
        details = tuple(Box.around(x, y, 0, 0).within(features.content) for x, y in points)
        textures = tuple(_texture(dino, x, y) for x, y in points)
        preview, content = own[0].preview, features.content
        mask = np.zeros(preview.shape[:2], bool)
        left, top, right, bottom = box.pixels(*mask.shape[::-1])
        mask[top:bottom, left:right] = True
        if found := features.backdrop and separate(preview):
            mask &= found[1]
        rows, columns = mask.shape
        size = round(columns / content.width), round(rows / content.height)
        placed = np.array([[1, 0, content.left * size[0]], [0, 1, content.top * size[1]]])
        matte = np.asarray(cv2.warpAffine(mask.astype(np.uint8) * 255, placed, size))
        is_clean = features.backdrop and not features.window and features.detail < 0.5
        box = box.within(content)
        return Subject(
            box,
            details,
            textures,
            matte,
            None if is_clean else "its outline is not known",
            features.backdrop.cut_sides if features.backdrop else (False, False, False, False),
            swatches=find_swatches(preview[mask]),
            track=tuple((time, box) for time in features.window or ()),
        )

    with ThreadPoolExecutor(cores.available()) as pool:
        return list(pool.map(subject, items))


def _texture(dino: DinoFeatures, x: float, y: float) -> Floats:
    column, row = int(x * PATCH_GRID), int(y * PATCH_GRID)
    around = dino.patches[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
    mean = around.mean(axis=(0, 1), dtype=np.float32)
    return np.asarray(mean / np.linalg.norm(mean))


def _samples(item: Item) -> tuple[Sample, ...]:
    start = item.features.window.start if item.features.window else 0
    return next(w.samples for w in _footage(item.source).windows if w.start == start)
