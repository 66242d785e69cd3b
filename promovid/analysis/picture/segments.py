"""Objects in a picture, as SAM outlines them when it is shown roughly where they are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from promovid.analysis.picture.backdrop import mask_box
from promovid.analysis.picture.evidence import core_of, likely_regions, salience
from promovid.analysis.picture.masks import depth, grown, overlap, resized, tidied
from promovid.analysis.picture.perception import DinoFeatures, squash
from promovid.arrays import Flags, Floats, Pixels
from promovid.geometry import Box
from promovid.models import infer
from promovid.models.registry import SAM_CELLS, SAM_DECODER, SAM_ENCODER, SAM_PIXELS

INSIDE, TOP_LEFT, BOTTOM_RIGHT = 1, 2, 3
POINTS = 4
MAX_CANDIDATES = 24
SAME_OBJECT = 0.9  # IoU
SURE_LOGIT = 2.5  # more than nine chances in ten
CONTEXT = 1.25  # SAM is shown this much round a product, or it may outline the ground instead
NEARLY = 0.88  # a thin part makes SAM this much less confident, though it is right


@dataclass(frozen=True, eq=False)
class Segment:
    logits: Floats  # (SAM_CELLS, SAM_CELLS) over the whole picture; positive inside
    expected_iou: float  # by SAM's own estimate

    @property
    def mask(self) -> Flags:
        return self.logits > 0

    @property
    def stability(self) -> float:
        """How little of it depends on where the logits are cut (Kirillov et al. 2023)."""
        return overlap(self.logits > 1, self.logits > -1)

    @property
    def confidence(self) -> float:
        return self.expected_iou * self.stability


@dataclass(frozen=True)
class Candidates:
    """What the product could be. They depend on one picture alone, so they can be cached."""

    each: tuple[Segment, ...]


class Segmenter:
    """Encodes a picture once. Each question then costs a twentieth of that."""

    def __init__(self, picture: Pixels) -> None:
        features = infer(SAM_ENCODER, pixels=squash(picture, SAM_PIXELS))
        self._features = dict(zip(("fine", "middle", "coarse"), features, strict=True))

    def ask(
        self, inside: Floats, box: Box | None = None, hint: Floats | None = None
    ) -> list[Segment]:
        """Four readings of what holds the (x, y) points and fills the box."""
        points, kinds = inside, [INSIDE] * len(inside)
        if box:
            points, kinds = np.vstack([inside, box[:2], box[2:]]), [*kinds, TOP_LEFT, BOTTOM_RIGHT]
        logits, ious = infer(
            SAM_DECODER,
            points=points.astype(np.float32),
            kinds=np.array(kinds, np.int64),
            hint=np.asarray(np.zeros((SAM_CELLS,) * 2) if hint is None else hint, np.float32),
            **self._features,
        )
        return [Segment(own, float(iou)) for own, iou in zip(logits, ious, strict=True)]

    def outline(self, rough: Flags, extents: Sequence[Box] = ()) -> Segment:
        """The object that is most like a rough mask of it, with any thin parts within `extents`."""
        cover, points = resized(rough, (SAM_CELLS, SAM_CELLS)), _deep_points(rough)

        def merit(segment: Segment) -> float:
            return segment.confidence * overlap(segment.mask, cover)

        def within(box: Box) -> Segment:
            best = max(self.ask(points, box) + self.ask(points[:0], box), key=merit)
            # Once only: further rounds confirm their own mistakes, and hide SAM's doubts.
            return max(self.ask(points, box, best.logits), key=merit)

        found = [within(box) for box in (mask_box(rough), *extents)]
        # Of readings that are nearly as good, the one that reaches furthest has the strap.
        good = [each for each in found if merit(each) >= NEARLY * max(map(merit, found))]
        return max(
            good, key=lambda each: merit(each) * grown(tidied(each.mask), SAM_CELLS // 10).sum()
        )


def find_candidates(picture: Pixels, dino: DinoFeatures) -> Candidates:
    """The objects at whatever draws DINOv2's attention or looks to it like one thing."""
    segmenter = Segmenter(picture)

    def readings() -> Iterator[Segment]:
        for region in [core_of(salience(dino)), *likely_regions(dino)]:
            points = _deep_points(region)
            yield from segmenter.ask(points)
            yield from segmenter.ask(points, mask_box(region))

    kept: list[Segment] = []
    for segment in sorted(readings(), key=lambda each: -each.confidence):
        is_new = all(overlap(segment.mask, other.mask) < SAME_OBJECT for other in kept)
        if is_new and segment.mask.any() and len(kept) < MAX_CANDIDATES:
            kept.append(segment)
    return Candidates(tuple(Segment(s.logits.astype(np.float16), s.expected_iou) for s in kept))


def with_context(box: Box, shape: tuple[int, ...]) -> tuple[int, int, int, int]:
    """What to show SAM of a picture of that shape, in pixels. It may reach outside."""
    left, top, right, bottom = box.scaled(CONTEXT).pixels(shape[1], shape[0])
    return left - 2, top - 2, right + 2, bottom + 2


def _deep_points(mask: Flags) -> Floats:
    """Points (x, y) well inside a mask and far from each other, as fractions of the picture."""
    worth = np.sqrt(cv2.blur(depth(mask), (3, 3))) * mask
    rows, columns = np.indices(mask.shape)
    points, apart = [], np.full(mask.shape, np.inf)
    for _ in range(min(POINTS, max(int(mask.sum()) // POINTS, 1))):
        row, column = divmod(
            int((worth**2 * np.minimum(apart, mask.sum() ** 0.5)).argmax()), mask.shape[1]
        )
        points.append((column + 0.5, row + 0.5))
        apart = np.minimum(apart, np.hypot(rows - row, columns - column))
    return np.asarray(np.divide(points, mask.shape[::-1]))
