"""All that is measured on one picture: a photo, or one frame of a clip."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from promovid.analysis.picture.backdrop import (
    WORKING_PIXELS,
    Backdrop,
    find_backdrop,
    mask_box,
    shrink,
    without_specks,
)
from promovid.analysis.picture.condition import Condition, measure_condition
from promovid.analysis.picture.masks import holes, steepness
from promovid.analysis.picture.perception import ModelFeatures, perceive
from promovid.arrays import Pixels
from promovid.geometry import Box
from promovid.media.stills import Still

ANALYSIS_PIXELS = 768
# The models see a cut-out on white or, if it is light itself, on this grey.
GREY, WHITE = (190, 190, 190), (255, 255, 255)
LIGHT_LEVEL = 190
VISIBLE_ALPHA, SOLID_ALPHA = 24, 200
EDGE_ALPHA = 40  # a soft shadow's alpha changes by less than this within three pixels
# With less clear area than this, the transparency only rounds a photo's corners.
MIN_CLEAR_SHARE = 0.08
MIN_CUT_SHARE = 0.15
# A cut-out that reaches this far was trimmed to its outline.
TRIMMED_AREA = 0.97
UNCUT = (False, False, False, False)
PERSON = 0.5  # the chance above which a picture shows a model
TEXT_PANEL = 0.5  # likewise, a panel of text
SURE_DETAIL, LIKELY_DETAIL = 0.85, 0.55  # and a part of a product
CUT_DETAIL = 0.7  # enough, if the product also runs out of the picture


@dataclass(frozen=True)
class Sample:
    """Boxes are fractions of `preview`, which shows the picture without its bars."""

    preview: Pixels
    models: ModelFeatures
    condition: Condition
    backdrop: Backdrop | None
    alpha: Pixels | None  # a transparent picture's own, without its soft shadow


def sample_of(still: Still, content: Box) -> Sample:
    left, top, right, bottom = content.pixels(*still.rgb.shape[1::-1])
    alpha = _own_alpha(still)
    backdrop = None if alpha is None else _behind(still, alpha)
    picture = still.on(backdrop.colour if backdrop else WHITE)[top:bottom, left:right]
    size = round(still.width * content.width), round(still.height * content.height)
    preview = shrink(picture, WORKING_PIXELS)
    (perception,) = perceive([picture])
    is_trimmed = alpha is not None and mask_box(alpha > VISIBLE_ALPHA).area > TRIMMED_AREA
    if backdrop and is_trimmed and perception.person < PERSON:
        backdrop = replace(backdrop, cut_sides=UNCUT)  # a flat sole is no cut; a waist is
    return Sample(
        preview=preview,
        models=perception,
        condition=measure_condition(np.ascontiguousarray(picture), source_size=size),
        backdrop=backdrop or find_backdrop(preview),
        alpha=alpha,
    )


def _opaque_colour(still: Still) -> tuple[int, int, int]:
    """The mean colour of what is not transparent."""
    mask = (
        None if still.alpha is None else (still.alpha >= min(SOLID_ALPHA, int(still.alpha.max())))
    )
    red, green, blue, *_ = cv2.mean(still.rgb, None if mask is None else mask.astype(np.uint8))
    return round(red), round(green), round(blue)


def _own_alpha(still: Still) -> Pixels | None:
    if still.alpha is None or not 0 < (still.alpha > VISIBLE_ALPHA).mean() < 1 - MIN_CLEAR_SHARE:
        return None
    alpha = shrink(still.alpha, WORKING_PIXELS)
    outlined = without_specks((alpha >= SOLID_ALPHA) | (steepness(alpha) > EDGE_ALPHA))
    return alpha * (outlined | holes(outlined)) if outlined.any() else alpha


def _behind(still: Still, alpha: Pixels) -> Backdrop:
    visible = alpha > VISIBLE_ALPHA
    edges = (visible[:, 0], visible[0], visible[:, -1], visible[-1])
    left, top, right, bottom = cuts = [bool(edge.mean() > MIN_CUT_SHARE) for edge in edges]
    # A cut-out that meets three or four edges was only trimmed tight.
    sides = (left, top, right, bottom) if sum(cuts) <= 2 else UNCUT
    colour = GREY if min(_opaque_colour(still)) > LIGHT_LEVEL else WHITE
    return Backdrop(colour, sides)
