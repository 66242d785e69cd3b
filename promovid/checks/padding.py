"""Finding bars of any kind in a finished video: black, coloured or blurred.

An upright product before a plain or unfocused backdrop also lies between two smooth strips. But it
ends before the frame does, its outline wavers or shades in, and it moves with the camera.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike

from promovid.analysis.picture.bars import MAX_BAR_LEVEL, MIN_WINDOW_SHARE, content_box
from promovid.arrays import Flags, Floats, Pixels

MIN_BAR_SHARE, MAX_BAR_SHARE = 0.025, 0.42
# An edge is a step of this many levels, and this many times any step just outside it.
EDGE_LEVELS, EDGE_CONTRAST = 4, 3
# A picture may match its bar along part of an edge, but hardly along both edges at one place.
MIN_EDGE_SHARE, MIN_JOINT_SHARE = 0.4, 0.99
# Shadows match black bars more often.
MIN_JOINT_SHARE_ON_BLACK = 0.95
# A picture starts at once, with this share of its contrast to the bar. A rounded side shades in.
MIN_ABRUPTNESS = 0.65
# A bar has under this much fine detail, in levels: a blur has none, where a photo has grain.
MAX_BAR_DETAIL = 1.0
MAX_FLAT_SPREAD = 3.0
# A caption or a logo may cover the rest of a bar.
CLEAR_SHARE = 0.85
# Scaling smears an edge over a few lines, and compression leaves faint echoes of it further out.
SOFT_LINES, ECHO_LINES = 2, 5
# Editors centre a picture only to an even pixel.
OFF_CENTRE_LINES = 2
# A blurred fill is mostly an enlarged copy of the picture, with a blur of about one of these
# shares of the frame.
COPY_BLURS, MIN_COPY_CORRELATION = (0.015, 0.04), 0.9
COPY_PIXELS = 64
# Padding a picture both ways leaves it about the frame's shape: its two shares differ this little.
MAX_WINDOW_SKEW = 0.08
# A window has a gap where its rim has less than this share of its usual contrast, and no more
# levels than compression's echoes.
MIN_RIM_CONTRAST, ECHO_LEVELS = 0.25, 12
# Words beside a window stand out by this many levels, in at least this share of a margin.
INK_LEVELS, MIN_INK_SHARE = 64, 0.01


class Bars(NamedTuple):
    kind: str
    place: tuple[int, ...]
    """Equal in frames whose bars have not moved. Empty where one frame is proof of bars."""


class _Edges(NamedTuple):
    """Straight edges at about the same depth from the top and the bottom."""

    depth: int
    joint_share: float
    """Of the width, along which at least one of them shows."""


def barred_frames(pictures: Iterable[Pixels]) -> Counter[str]:
    """For each kind of bars, how many pictures have them in a place where another does too."""
    places = Counter(filter(None, map(find_bars, pictures)))
    return Counter(bars.kind for bars in places.elements() if places[bars] > 1)


def find_bars(picture: Pixels) -> Bars | None:
    levels = picture.astype(np.float32)
    views = levels, np.ascontiguousarray(levels.swapaxes(0, 1))
    edges = [_straight_edges(view) for view in views]
    is_windowbox = _is_windowbox(levels, *edges)
    if bars := _black_bars(picture, is_windowbox=is_windowbox):
        return bars
    for axis, (view, pair) in enumerate(zip(views, edges, strict=True)):
        if pair and (kind := _smooth_kind(_outside(view, pair.depth))):
            is_whole = pair.joint_share >= MIN_JOINT_SHARE
            may_be_fill = kind == "blurred" and (is_whole or is_windowbox or not all(edges))
            if may_be_fill and _is_copy(view, pair.depth):
                return Bars(kind, ())
            is_whole |= is_windowbox and kind == "coloured"
            if is_whole and all(_is_abrupt(side, pair.depth) for side in (view, view[::-1])):
                return Bars(kind, (axis, pair.depth))
    return None


def _black_bars(picture: Pixels, *, is_windowbox: bool) -> Bars | None:
    content = content_box([picture])
    if content.area >= 1 - MIN_BAR_SHARE:
        return None
    left, top, right, bottom = place = content.pixels(picture.shape[1], picture.shape[0])
    if max(content.width, content.height) < 1:
        return Bars("black", place) if is_windowbox else None
    view, first, end = picture[:, left:right], top, bottom
    if content.width < content.height:
        view, first, end = picture[top:bottom].swapaxes(0, 1), left, right
    lines = np.clip(
        [[first, end - 1], [first - ECHO_LINES, end - 1 + ECHO_LINES]], 0, len(view) - 1
    )
    inside, outside = view[lines].max(axis=3).astype(int)
    # A glow on a dark ground is lit too, but comes out of the dark a little at a time.
    is_lit = inside >= np.median(view[0]) + EDGE_LEVELS
    edged = (is_lit & (inside - outside >= EDGE_LEVELS)).any(axis=0)
    return Bars("black", place) if edged.mean() >= MIN_JOINT_SHARE_ON_BLACK else None


def _is_windowbox(levels: Floats, rows: _Edges | None, columns: _Edges | None) -> bool:
    """Bars on all four sides. A window that is rounded, divided or has words by it is a layout."""
    if not (rows and columns):
        return False
    height, width = levels.shape[:2]
    least, most = sorted((1 - 2 * rows.depth / height, 1 - 2 * columns.depth / width))
    is_black = np.median(levels[0]) <= MAX_BAR_LEVEL
    if least < MIN_WINDOW_SHARE or (most - least > MAX_WINDOW_SKEW and not is_black):
        return False
    views = levels, levels.swapaxes(0, 1)
    depths = rows.depth, columns.depth
    gaps = _gaps(views[0], *depths), _gaps(views[1], *depths[::-1])
    is_rounded = all(gap[[0, -1]].all() for gap, _ in gaps)
    if is_rounded or any(gutter[ECHO_LINES:-ECHO_LINES].any() for _, gutter in gaps):
        return False
    strips = *_outside(views[0], rows.depth), *_outside(views[1], columns.depth)
    inked = (np.abs(strip - np.median(strip, axis=(0, 1))) > INK_LEVELS for strip in strips)
    return all(ink.any(axis=2).mean() < MIN_INK_SHARE for ink in inked)


def _gaps(picture: Floats, depth: int, margin: int) -> tuple[Flags, Flags]:
    """Where ground shows in a window's first and last rows; and where it runs between them too."""
    columns = picture[:, margin + 1 : -margin - 1]
    contrast = np.abs(columns[[depth, -depth - 1]] - columns[[0, -1]]).max(axis=(0, 2))
    gaps = contrast <= min(MIN_RIM_CONTRAST * float(np.median(contrast)), ECHO_LEVELS)
    return gaps, gaps & (np.abs(np.diff(columns, axis=0)).max(axis=(0, 2)) <= ECHO_LEVELS)


def _straight_edges(picture: Floats) -> _Edges | None:
    """The outermost pair, at the depth where it is clearest."""
    top, bottom = _steps(picture), _steps(picture[::-1])
    near = range(-OFF_CENTRE_LINES, OFF_CENTRE_LINES + 1)
    rows = np.clip(np.add.outer(np.arange(len(bottom)), near), 0, len(bottom) - 1)
    clearest = rows[np.arange(len(rows)), bottom.mean(axis=1)[rows].argmax(axis=1)]
    shares = np.minimum(top.mean(axis=1), bottom[clearest].mean(axis=1))
    shares[: max(round(MIN_BAR_SHARE * len(picture)), SOFT_LINES + OFF_CENTRE_LINES + 1)] = 0
    found = np.flatnonzero(shares >= MIN_EDGE_SHARE)
    if not len(found):
        return None
    row = int(found[0] + shares[found[0] :][: ECHO_LINES + 1].argmax())
    joint = top[row] | bottom[clearest[row]]
    return _Edges(min(row, int(clearest[row])), float(joint.mean()))


def _steps(picture: Floats) -> Flags:
    """Where each row from the top differs suddenly from the smooth rows above it."""
    rows = picture[: round(MAX_BAR_SHARE * len(picture)) + SOFT_LINES]
    padded = np.pad(rows, ((2 * SOFT_LINES, 0), (0, 0), (0, 0)), "edge")
    change = np.abs(padded[SOFT_LINES:] - padded[:-SOFT_LINES]).max(axis=2)
    step, before = change[SOFT_LINES:], change[:-SOFT_LINES]
    return np.asarray(step > np.maximum(EDGE_LEVELS, EDGE_CONTRAST * before))


def _is_abrupt(picture: Floats, depth: int) -> bool:
    across = picture[depth - SOFT_LINES - 1 : depth + OFF_CENTRE_LINES + SOFT_LINES + 1]
    contrast = np.abs(across - across[0]).max(axis=2).mean(axis=1)
    steepest = (contrast[SOFT_LINES:] - contrast[:-SOFT_LINES]).max()
    return bool(steepest >= MIN_ABRUPTNESS * contrast.max())


def _outside(picture: Floats, depth: int) -> tuple[Floats, Floats]:
    return picture[: depth - SOFT_LINES], picture[SOFT_LINES - depth :]


def _smooth_kind(bars: tuple[Floats, Floats]) -> str | None:
    if all(_mostly(bar - np.median(bar, axis=(0, 1))) <= MAX_FLAT_SPREAD for bar in bars):
        return "coloured"
    if all(_mostly(bar - cv2.blur(bar, (3, 3))) <= MAX_BAR_DETAIL for bar in bars):
        return "blurred"
    return None


def _mostly(offsets: Floats) -> float:
    return float(np.quantile(np.abs(offsets), CLEAR_SHARE))


def _is_copy(picture: Floats, depth: int) -> bool:
    """Whether the bars show the picture between them, enlarged or stretched to cover the frame."""
    height, width = picture.shape[:2]
    inside, margin = picture[depth:-depth], width * depth // height
    scale = COPY_PIXELS / max(height, width)
    size = max(round(width * scale), 1), max(round(height * scale), 2)
    small, *copies = (
        cv2.resize(part, size, interpolation=cv2.INTER_AREA)
        for part in (picture, inside[:, margin : width - margin], inside)
    )
    lines = max(int(depth * scale), 1)
    rows = np.r_[:lines, -lines:0]
    blurs = (
        cv2.GaussianBlur(c, (0, 0), share * COPY_PIXELS) for c in copies for share in COPY_BLURS
    )
    return any(_correlation(small[rows], blur[rows]) >= MIN_COPY_CORRELATION for blur in blurs)


def _correlation(first: MatLike, second: MatLike) -> float:
    a, b = (part - part.mean(axis=(0, 1)) for part in (first, second))
    return float(np.vdot(a, b) / max(float(np.linalg.norm(a) * np.linalg.norm(b)), 1e-6))
