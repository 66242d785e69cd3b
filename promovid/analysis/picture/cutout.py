"""From a subject's coarse matte to an outline that can stand on any colour."""

from dataclasses import dataclass

import cv2
import numpy as np

from promovid.analysis.cache import cached
from promovid.analysis.picture.backdrop import mask_box, padded
from promovid.analysis.picture.items import Item, Subject
from promovid.analysis.picture.sample import ANALYSIS_PIXELS
from promovid.files.digest import file_key
from promovid.geometry import Box
from promovid.media.cutouts import MAX_SIDE, Outline, blurred, nearby, shrunk
from promovid.media.stills import read_still

VERSION = 1


@dataclass(frozen=True)
class Cutout:
    outline: str | None  # for a plan's picture; None if the photo is transparent already
    box: Box  # round all that is visible, as fractions of the source
    has_shadow: bool = False  # a transparent photo's own


@dataclass(frozen=True)
class _Verdict:
    cutout: Cutout | None
    doubt: str = ""


def find_cutout(item: Item, subject: Subject) -> Cutout | str:
    """The product alone; or why it cannot be had, in words for users."""
    if item.features.window:
        return "it is a video"
    if subject.doubt and not item.features.is_cutout:
        return subject.doubt
    key = (file_key(item.source), subject.matte.tobytes(), VERSION)
    verdict = cached(_Verdict, key, lambda: _Verdict(_cutout(item, subject)))
    return verdict.cutout or verdict.doubt


def _cutout(item: Item, subject: Subject) -> Cutout:
    if item.features.is_cutout:
        own = read_still(item.source, longest_side=ANALYSIS_PIXELS).alpha
        assert own is not None
        return Cutout(None, mask_box(own > 4), bool((own > 4).sum() > 1.1 * (own > 200).sum()))
    region = padded(mask_box(subject.matte > 127), 0.02)
    width, height = item.features.width, item.features.height
    scale = (MAX_SIDE - 4) / max(region.width * width, region.height * height)
    rgb = read_still(item.source, longest_side=int(scale * max(width, height)), region=region).rgb
    left, top, right, bottom = region.pixels(*subject.matte.shape[::-1])
    matte = cv2.resize(subject.matte[top:bottom, left:right], rgb.shape[1::-1]) > 127
    reach = max(round(2 * rgb.shape[1] / (right - left)), 3)
    inside, outside = shrunk(matte, reach), shrunk(~matte, reach)
    back = nearby(rgb, outside)
    gap = nearby(rgb, inside) - back
    share = ((rgb - back) * gap).sum(axis=2) / ((gap * gap).sum(axis=2) + 1)
    alpha = np.maximum(blurred(1.4 * share - 0.3, 0.7).clip(0, 1), inside) * (1 - outside)
    return Cutout(Outline.of(region, alpha).code, mask_box(alpha > 0.5).within(region))
