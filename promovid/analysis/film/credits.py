"""Where a film's story ends and its credits start, from a dozen looks at its tail."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

# A short film's credits can take a third of it.
TAIL_SHARE = 0.4
# How far back from the end to look, as shares of the film: a feature's credits take 3 to 8%.
LOOKS_BACK = (0.005, 0.02, 0.035, 0.05, 0.075, 0.1, 0.14, 0.18, 0.22, 0.27, 0.33, 0.39)
# A scene may follow the credits, but no longer than this share.
MAX_EPILOGUE_SHARE = 0.1
# This many looks in a row without credits are the story, not a scene amid the credits.
STORY_LOOKS = 2


def find_story_end(
    times: Sequence[float], is_credit: Callable[[float], bool], duration: float
) -> float:
    """Between the last of the rising `times` that is story and the first of the credits.

    A film that has type on all of its tail, such as burnt-in captions, has no credits to find.
    """
    if not times:
        return duration
    credit = cache(lambda place: is_credit(times[place]))
    nearest = (np.abs(np.array(times) - duration * (1 - back)).argmin() for back in LOOKS_BACK)
    earliest: int | None = None
    story: list[int] = []
    for place in dict.fromkeys(map(int, nearest)):
        if credit(place):
            earliest, story = place, []
            continue
        story.append(place)
        if earliest is None and times[place] < duration * (1 - MAX_EPILOGUE_SHARE):
            break
        if earliest is not None and len(story) == STORY_LOOKS:
            break
    if earliest is None or not story:
        return duration
    latest = story[0]
    while earliest - latest > 1:
        middle = (earliest + latest) // 2
        earliest, latest = (middle, latest) if credit(middle) else (earliest, middle)
    # The early end of the doubt, so that the spoiler guard errs on the safe side.
    return max(times[latest], times[earliest] - 0.02 * duration)
