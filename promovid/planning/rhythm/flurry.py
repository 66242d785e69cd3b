"""The flurry at a trailer's climax: cuts on each beat, then on each half of one."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

# A shot that is shorter than this is a flash of action, and not a scene.
QUICK_SECONDS = 0.75
# A cut comes no sooner than the first after the last, and no sooner than the second for long.
HALF_BEAT_SECONDS, BEAT_SECONDS = 0.2, 0.36
# Without beats, the flurry keeps to a pulse of this length.
FREE_BEAT_SECONDS = 0.55
# More half beats in a row than a bar holds are a blur.
MAX_HALVES = 8
# The last shot is held for this long, over the stop before the title.
HOLD_SECONDS = 0.8
# The flurry takes at most this share of the time before the title.
MAX_TIME_SHARE = 0.3
# What is left of a shot before the flurry is at least this long, or joins the one before it.
MIN_REMNANT_SECONDS = 0.4


def with_flurry(
    cuts: Sequence[int], beats: Sequence[int], *, share: float, most: int | None, fps: float
) -> tuple[list[int], int]:
    """The cuts up to the title, with that `share` of quick shots, and the flurry's first frame.

    There are at `most` so many shots, which may leave room for a smaller share or for none.
    """
    title = cuts[-1]
    pulse = (
        beats or np.arange(title, 0, -FREE_BEAT_SECONDS * fps)[::-1].round().astype(int).tolist()
    )
    first, last = (1 - MAX_TIME_SHARE) * title, title - HOLD_SECONDS * fps
    pulse = [beat for beat in pulse if first <= beat <= last]
    best = list(cuts), title
    for count in range(2, 2 * len(pulse), 2):
        if quick_share(best[0], fps) >= share:
            break
        quick = _quickening(pulse, count, fps)
        recut = [*(cut for cut in cuts if cut <= quick[0] - MIN_REMNANT_SECONDS * fps), *quick]
        is_held = title - quick[-1] <= cuts[-1] - cuts[-2] + 2 * HOLD_SECONDS * fps
        if not is_held or recut[0] or len(recut) > (most or len(recut)):
            break
        if quick_share([*recut, title], fps) > quick_share(best[0], fps):
            best = [*recut, title], quick[0]
    return best


def quick_share(cuts: Sequence[int], fps: float) -> float:
    return float(np.mean(np.diff(cuts) < QUICK_SECONDS * fps))


def halves_of(beats: Sequence[int]) -> list[int]:
    return [(before + after) // 2 for before, after in pairwise(beats)]


def _quickening(pulse: Sequence[int], count: int, fps: float) -> list[int]:
    """The cuts of about `count` shots that end on the last beat, the later half in half beats."""
    cuts = [pulse[-1]]
    for beat in reversed(pulse[:-1]):
        shots, seconds = len(cuts) - 1, (cuts[0] - beat) / fps
        if shots >= count or seconds >= 2 * QUICK_SECONDS:
            break
        is_late = shots < min(count / 2, MAX_HALVES)
        if seconds >= (2 * HALF_BEAT_SECONDS if is_late else QUICK_SECONDS):
            cuts[:0] = beat, *halves_of([beat, cuts[0]])
        elif seconds >= (HALF_BEAT_SECONDS if is_late else BEAT_SECONDS):
            cuts.insert(0, beat)
    return cuts
