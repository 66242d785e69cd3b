"""The paper's visual materials: each photo, and each window of a clip, with its features."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from promovid import cores, progress
from promovid.analysis.cache import cached
from promovid.analysis.film import shots
from promovid.analysis.film.shots import SourceShot
from promovid.analysis.picture.backdrop import Backdrop
from promovid.analysis.picture.bars import content_box
from promovid.analysis.picture.clips import Footage, Window, sample_footage
from promovid.analysis.picture.details import DETAILS_VERSION
from promovid.analysis.picture.margins import inside_margins
from promovid.analysis.picture.perception import PERCEPTION_VERSION
from promovid.analysis.picture.sample import ANALYSIS_PIXELS, Sample, sample_of
from promovid.analysis.picture.subject import (
    MATTE_VERSION,
    Subject,
    exemplar_of,
    photo_subject,
    window_subject,
)
from promovid.arrays import Floats, Pixels
from promovid.files.digest import file_key
from promovid.geometry import WHOLE, Box
from promovid.media.stills import is_still, read_still

__all__ = ["Item", "ItemFeatures", "Subject", "analyse_file", "find_subjects", "item_at"]

VERSION = (10, PERCEPTION_VERSION, shots.VERSION)
THUMBNAIL_PIXELS = 64
# The paper's "dynamic incentive": lively footage gains this share of what its aesthetics lack.
MOTION_BONUS = 0.3
# A clip's backdrop can be extended only if its colour drifts by less than this.
STEADY_LEVELS = 4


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
    found = cached(
        _Subjects,
        (key, VERSION, MATTE_VERSION, DETAILS_VERSION),
        lambda: _Subjects(tuple(_subjects(items))),
    )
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
        is_cutout=best.alpha is not None,
    )


def _steady_backdrop(samples: Sequence[Sample]) -> Backdrop | None:
    """The backdrop that all the frames share."""
    found = [sample.backdrop for sample in samples if sample.backdrop]
    if len(found) < len(samples) or len({backdrop.cut_sides for backdrop in found}) > 1:
        return None
    if np.ptp([backdrop.colour for backdrop in found], axis=0).max() > STEADY_LEVELS:
        return None
    return found[0]


def _subjects(items: Sequence[Item]) -> list[Subject]:
    windows = {item: _window(item) for item in items}
    # Clips are no evidence: everything recurs in their frames.
    photos = {item: windows[item].samples[0] for item in items if not item.features.window}
    exemplars = {item: exemplar_of(sample) for item, sample in photos.items()}

    def subject(item: Item) -> Subject:
        path, features = item.source, item.features
        others = [
            exemplar for other, exemplar in exemplars.items() if exemplar and other is not item
        ]
        if item in photos:
            return photo_subject(path, features.content, photos[item], others)
        return window_subject(path, features.content, windows[item], features.best_time, others)

    found = []
    with (
        ThreadPoolExecutor(cores.available()) as pool,
        progress.task("Finding the product", len(items)) as advance,
    ):
        for each in pool.map(subject, items):
            found.append(each)
            advance(1)
    return found


def _window(item: Item) -> Window:
    start = item.features.window.start if item.features.window else 0
    return next(window for window in _footage(item.source).windows if window.start == start)
