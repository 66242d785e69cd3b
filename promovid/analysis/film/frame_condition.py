"""What a frame shows to measures that need no model."""

from dataclasses import dataclass

import cv2
import numpy as np

from promovid.analysis.film.lettering import lines_of_type
from promovid.analysis.picture.condition import measure_condition
from promovid.arrays import Floats, Pixels
from promovid.geometry import Box

# Small credits are still letters at this width.
PICTURE_SIDE = 640
# A night scene has highlights above this level, and any scene varies by this much.
MIN_HIGHLIGHT, MIN_CONTRAST = 40, 7
LAYOUT_SIZE = (16, 9)


@dataclass(frozen=True)
class FrameCondition:
    blank: bool  # black, white or one flat colour
    sharpness: float  # 0 to 1
    exposure: float  # 0 to 1
    contrast: float  # the standard deviation of luma, in levels
    lines: int  # of type
    layout: Floats  # of unit length: the product of two is near 1 for one camera set-up


def frame_condition(picture: Pixels) -> FrameCondition:
    luma = np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), np.uint8)
    quality = measure_condition(picture, source_size=(luma.shape[1], luma.shape[0]))
    cells = cv2.resize(picture, LAYOUT_SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)
    layout = (cells - cells.mean(axis=(0, 1))).ravel()
    return FrameCondition(
        blank=is_blank(picture),
        sharpness=quality.sharpness,
        exposure=quality.exposure,
        contrast=float(cv2.meanStdDev(luma)[1][0, 0]),
        lines=len(lines_of_type(luma)),
        layout=layout / max(float(np.linalg.norm(layout)), 1e-6),
    )


def is_blank(picture: Pixels) -> bool:
    spread = float(cv2.meanStdDev(picture)[1].max())
    return spread < MIN_CONTRAST or int(picture.max()) < MIN_HIGHLIGHT


def inside(picture: Pixels, content: Box) -> Pixels:
    left, top, right, bottom = content.pixels(picture.shape[1], picture.shape[0])
    return np.ascontiguousarray(picture[top:bottom, left:right])
