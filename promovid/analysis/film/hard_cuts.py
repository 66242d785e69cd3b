"""Cuts: frames that motion and lighting do not explain, and after which the picture stays new."""

from collections.abc import Iterator

import cv2
import numpy as np

from promovid.analysis.film.thumbnails import Change, Thumbnails
from promovid.arrays import Floats

# Only a step this large (of 255), and this far above its neighbours, is worth an optical flow.
MIN_STEP = 3
MIN_STEP_SHARE = 0.5  # of the picture's contrast
MIN_STEP_RATIO = 1.1
STEP_FLOOR = 0.3
# Neighbours on each side: three frames, or more where a high rate may repeat each picture.
NEIGHBOURS = 3
NEIGHBOUR_SECONDS = 0.13
MAX_NEIGHBOUR_SECONDS = 0.45
# Unrelated pictures have a likeness near 0.1 and a residual near 1.
MAX_LIKENESS = 0.35
MIN_RESIDUAL = 0.3
MIN_RESIDUAL_RATIO = 2.0
# In gunfire or fast action every residual is high, but only a cut loses the detail too.
BUSY_RESIDUAL = 0.7
BUSY_LIKENESS_DROP = 0.3
# A jump cut keeps part of the picture. It is told from motion by the calm around it.
JUMP_RESIDUAL = 0.15
JUMP_RATIO = 4.0
JUMP_LIKENESS = 0.7
# PySceneDetect's score for hue and saturation at which the same shapes are a new picture.
RECOLOURED_SCORE = 20
# A picture that is back within this time was only lit up or hidden.
FLASH_SECONDS = 0.22
MAX_RETURN_SHARE = 0.9  # of the step: frames that differ more are not worth an optical flow


def find_cuts(reel: Thumbnails) -> list[int]:
    """The frames that begin a shot."""
    large = reel.steps > np.maximum(MIN_STEP, JUMP_RESIDUAL * reel.contrast)
    return [index for index in np.flatnonzero(large).tolist() if _is_cut(reel, index)]


def is_abrupt(reel: Thumbnails, index: int) -> bool:
    """Whether the step to a frame dwarfs those round it."""
    return _step_ratio(reel, index, _rivals(reel, index)) > JUMP_RATIO


def _step_ratio(reel: Thumbnails, index: int, rivals: list[int]) -> float:
    return float(reel.steps[index] / (_runner_up(reel.steps[rivals]) + STEP_FLOOR))


def _is_cut(reel: Thumbnails, index: int) -> bool:
    rivals = _rivals(reel, index)
    step_ratio = _step_ratio(reel, index, rivals)
    is_jump = step_ratio > JUMP_RATIO
    is_large = reel.steps[index] > MIN_STEP_SHARE * reel.contrast[index - 1 : index + 1].mean()
    if not is_jump and not (is_large and step_ratio > MIN_STEP_RATIO):
        return False
    change = reel.change(index - 1, index)
    if change.likeness < MAX_LIKENESS and change.residual > MIN_RESIDUAL:
        return (is_jump or _stands_out(reel, change, rivals)) and not any(
            other.likeness > MAX_LIKENESS or other.residual < JUMP_RESIDUAL
            for other in _changes_across(reel, index)
        )
    return (
        is_jump
        and change.residual > JUMP_RESIDUAL
        and all(other.residual > change.residual / 2 for other in _changes_across(reel, index))
        and (change.likeness < JUMP_LIKENESS or _is_recoloured(reel, index))
    )


def _rivals(reel: Thumbnails, index: int) -> list[int]:
    """The neighbours with the largest steps."""
    close, limit = reel.around(index, NEIGHBOUR_SECONDS), reel.around(index, MAX_NEIGHBOUR_SECONDS)
    first = max(min(close.start, index - NEIGHBOURS), limit.start + 1)
    stop = min(max(close.stop, index + NEIGHBOURS + 1), limit.stop)
    near = (other for other in range(first, stop) if other != index)
    return sorted(near, key=reel.steps.item)[-NEIGHBOURS:]


def _stands_out(reel: Thumbnails, change: Change, rivals: list[int]) -> bool:
    residuals, likenesses = np.reshape([reel.change(i - 1, i) for i in rivals], (-1, 2)).T
    drop = 1 - _runner_up(1 - likenesses) - change.likeness
    return change.residual > MIN_RESIDUAL_RATIO * _runner_up(residuals) or (
        change.residual > BUSY_RESIDUAL and drop > BUSY_LIKENESS_DROP
    )


def _runner_up(values: Floats) -> float:
    """The level among neighbours. One may be another cut, and several may be repeated frames."""
    return float(np.sort(values)[-2:][0]) if len(values) else 0.0


def _changes_across(reel: Thumbnails, index: int) -> Iterator[Change]:
    """Changes over longer spans that hold this step. If one is slight, the step was a flash."""
    before = range(reel.around(index - 1, FLASH_SECONDS).start, index)
    after = range(index, reel.around(index, FLASH_SECONDS).stop)
    pairs = {(a, index) for a in before} | {(index - 1, b) for b in after}
    pairs |= set(zip(reversed(before), after, strict=False))
    for a, b in pairs - {(index - 1, index)}:
        difference = cv2.norm(reel.rgb[a], reel.rgb[b], cv2.NORM_L1) / reel.rgb[a].size
        if difference < MAX_RETURN_SHARE * reel.steps[index]:
            yield reel.change(a, b)


def _is_recoloured(reel: Thumbnails, index: int) -> bool:
    # Imported late: it takes 0.2 s, and few videos get here.
    from scenedetect import ContentDetector, FrameTimecode

    detector = ContentDetector(
        threshold=RECOLOURED_SCORE,
        min_scene_len=0,
        weights=ContentDetector.Components(delta_hue=1, delta_sat=1, delta_lum=0),
    )
    bgr = np.ascontiguousarray(reel.rgb[index - 1 : index + 1, ..., ::-1])
    detector.process_frame(FrameTimecode(0, 1.0), bgr[0])
    return bool(detector.process_frame(FrameTimecode(1, 1.0), bgr[1]))
