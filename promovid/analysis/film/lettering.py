"""Lines of type laid over a picture, which the image models miss when there is a scene behind."""

import cv2
import numpy as np

from promovid.analysis.picture.perception import chance
from promovid.arrays import Floats, Ints, Pixels
from promovid.geometry import Box

# Strokes are thinner than this share of the picture's width, and this much lighter or darker
# than what lies around them.
STROKE_SHARE = 1 / 40
STROKE_CONTRAST = 70
MIN_LETTER_PIXELS = 5
MAX_LETTER_SHARE = 0.25
# Fewer marks in a row than this are as likely teeth or windows.
MIN_LETTERS = 6
# Foliage breaks into more marks than a page of credits has; only the largest are compared.
MAX_MARKS = 600
# A caption over a scene can seem this likely to be part of it, and must not pass for a sign.
MIN_SIGN_CHANCE = 0.85


def is_in_scene(meaning: Floats) -> bool:
    """Whether any type in a picture is on a sign or a thing, or is only a texture."""
    return chance(meaning, "sign") > MIN_SIGN_CHANCE


def lines_of_type(luma: Pixels) -> list[Box]:
    """The rows of letter-like marks that stand on a level baseline, as fractions of the picture."""
    side = round(STROKE_SHARE * max(luma.shape)) | 1
    kernel = np.ones((side, side), np.uint8)
    strokes = (cv2.morphologyEx(luma, op, kernel) for op in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT))
    masks = (np.asarray(plane > STROKE_CONTRAST, np.uint8) for plane in strokes)
    whole = Box(0, 0, *luma.shape[::-1])
    return [row.relative_to(whole) for row in max((_rows(_letters(m)) for m in masks), key=len)]


def _letters(mask: Pixels) -> Ints:
    """Left, top, width, height and area of each mark that is shaped like a letter or a word."""
    marks = np.asarray(cv2.connectedComponentsWithStats(mask)[2][1:], np.int32)
    _, _, width, height, area = marks.T
    sized = (height >= MIN_LETTER_PIXELS) & (height <= MAX_LETTER_SHARE * len(mask))
    marks = marks[sized & (width <= 6 * height) & (area >= 0.25 * width * height)]
    return np.asarray(marks[np.argsort(-marks[:, 4], kind="stable")[:MAX_MARKS]])


def _rows(marks: Ints) -> list[Box]:
    left, top, width, height, _ = marks[np.argsort(marks[:, 0], kind="stable")].T
    bottom, gap = top + height, left[None] - (left + width)[:, None]
    taller, shorter = np.maximum.outer(height, height), np.minimum.outer(height, height)
    follows = np.triu((gap >= -1) & (gap <= 1.2 * taller) & (taller <= 1.6 * shorter), 1)
    follows &= abs(bottom[None] - bottom[:, None]) <= np.maximum(0.06 * taller, 1)
    unused, rows = np.ones(len(marks), bool), []
    for first in np.flatnonzero(follows.any(axis=1)):
        row = [first]
        while unused[first] and (after := np.flatnonzero(follows[row[-1]] & unused)).size:
            row.append(after[0])
        unused[row] = False
        if _is_type(width[row], height[row], bottom[row]):
            edges = left[row].min(), top[row].min(), (left + width)[row].max(), bottom[row].max()
            rows.append(Box(*map(int, edges)))
    return rows


def _is_type(widths: Ints, heights: Ints, bottoms: Ints) -> bool:
    """Small letters run together, so a wide mark counts as several. A fence's are all thin."""
    letters = np.maximum(np.round(widths / (0.8 * heights)), 1).sum()
    level = np.ptp(bottoms) <= max(0.1 * np.median(heights), 1)
    broad = np.median(widths / heights) >= 0.5
    return bool(len(widths) >= 4 and letters >= MIN_LETTERS and level and broad)
