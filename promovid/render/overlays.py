"""Texts and logos, drawn once and then blended inside their own boxes only."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from promovid.arrays import Pixels
from promovid.formats.plan import Logo, Overlay, Plan, Text
from promovid.lettering import ALIGNMENTS, letter, plate
from promovid.media.stills import read_still
from promovid.render.canvas import Canvas, Rect, resized, yuv_planes

ENTER_SECONDS, LEAVE_SECONDS = 0.35, 0.2
RISE_SHARE = 0.025  # of the frame's shorter side
LOGO_PADDING = 0.16  # of the height of a logo's plate
PAPER_LEVELS = 20  # how far compression moves a logo's plain ground


class Sprite:
    def __init__(self, overlay: Text | Logo, plan: Plan, width: int, height: int) -> None:
        self.overlay: Overlay = overlay
        self._fps = float(plan.fps)
        box = Rect.of(overlay.box, width, height)
        if isinstance(overlay, Text):
            image = letter(overlay, box.size, min(width, height), plan.font)
        else:
            image = _logo(overlay.source, box.size, overlay.plate)
        rgba = np.asarray(image.crop((0, 0, (image.width + 1) & ~1, (image.height + 1) & ~1)))
        rows, columns = rgba.shape[:2]
        left = box.left + 2 * round(ALIGNMENTS[overlay.align] * (box.size[0] - columns) / 2)
        top = box.top + 2 * round(ALIGNMENTS[overlay.anchor] * (box.size[1] - rows) / 2)
        self._rect = Rect(left, top, left + columns, top + rows)
        # It rises only within its box, which the planner keeps clear and inside the safe area.
        self._rise = min(RISE_SHARE * min(width, height), box.bottom - self._rect.bottom)
        alpha = np.ascontiguousarray(rgba[..., 3])
        self._parts = []
        for plane, step in zip(
            yuv_planes(np.ascontiguousarray(rgba[..., :3])), (1, 2, 2), strict=True
        ):
            size = columns // step, rows // step
            ink = np.asarray(cv2.multiply(plane, alpha, scale=1 / 255), np.uint8)
            self._parts.append((resized(ink, size), 255 - resized(alpha, size)))

    def draw(self, canvas: Canvas, frame: int) -> None:
        overlay = self.overlay
        entered = min((frame - overlay.start_frame + 1) / (ENTER_SECONDS * self._fps), 1)
        entered = 1 if overlay.enter == "none" else 1 - (1 - entered) ** 3
        remaining = min((overlay.end_frame - frame) / (LEAVE_SECONDS * self._fps), 1)
        opacity = min(entered, 1 if overlay.leave == "none" else remaining)
        drop = 2 * int(self._rise * (1 - entered) / 2) if overlay.enter == "rise" else 0
        rect = self._rect._replace(top=self._rect.top + drop, bottom=self._rect.bottom + drop)
        for into, (ink, clear) in zip(rect.view(canvas.planes), self._parts, strict=True):
            under = cv2.multiply(into, clear, scale=1 / 255)
            if opacity == 1:
                cv2.add(under, ink, into)
            else:
                cv2.addWeighted(cv2.add(under, ink), opacity, into, 1 - opacity, 0, into)


def _logo(source: Path, box: tuple[int, int], plate_colour: str | None) -> Image.Image:
    still = read_still(source, longest_side=4 * max(box))
    image = Image.fromarray(still.rgb).convert("RGBA")
    if still.alpha is not None:
        image.putalpha(Image.fromarray(still.alpha))
        image = image.crop(image.getbbox())  # clear margins would make the logo look small
    else:
        image = image.crop(_printed_box(still.rgb))
    pad = round(LOGO_PADDING * min(box)) if plate_colour else 0
    scale = min((box[0] - 2 * pad) / image.width, (box[1] - 2 * pad) / image.height)
    size = max(int(image.width * scale), 1), max(int(image.height * scale), 1)
    image = image.resize(size, Image.Resampling.LANCZOS)
    if not plate_colour:
        return image
    under = plate((size[0] + 2 * pad, size[1] + 2 * pad), plate_colour, 1.2 * pad)
    under.alpha_composite(image, (pad, pad))
    return under


def _printed_box(rgb: Pixels) -> tuple[int, int, int, int]:
    """What differs from the corner's colour, with as much margin as a plate would have."""
    printed = np.abs(rgb.astype(np.int16) - rgb[0, 0]).max(axis=2) > PAPER_LEVELS
    left, top, width, height = cv2.boundingRect(printed.astype(np.uint8))
    rows, columns = printed.shape
    pad = round(LOGO_PADDING * min(width, height)) if width else max(rows, columns)
    right, bottom = min(left + width + pad, columns), min(top + height + pad, rows)
    return max(left - pad, 0), max(top - pad, 0), right, bottom
