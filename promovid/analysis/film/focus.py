"""Where the subject is at given moments of a film, for frames narrower than its picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from promovid import progress
from promovid.analysis import cache
from promovid.analysis.film.glance import PICTURE_SIDE, inside
from promovid.analysis.film.survey import Survey
from promovid.analysis.perception import PATCH_GRID, PERCEPTION_VERSION, look
from promovid.analysis.subject import locate_product
from promovid.arrays import Floats
from promovid.files.digest import file_digest
from promovid.media.sampling import Span, map_spans
from promovid.media.video import Frame, Video

VERSION = 2
BACKGROUND_WEIGHT = 0.1
# Below 1, which tames the few background patches on which attention piles up.
ATTENTION_POWER = 0.75


@dataclass(frozen=True)
class Focus:
    weights: Floats  # (16, 16) over the picture inside the bars; sums to 1


def find_focus(path: Path, survey: Survey, times: Sequence[float]) -> dict[float, Floats]:
    """A map of the subject for each time that has a frame."""
    common = (file_digest(path), VERSION, PERCEPTION_VERSION, survey.content)
    found = {time: cache.load(Focus, (common, time)) for time in times}
    missing = [time for time, focus in found.items() if focus is None]

    def examine(video: Video, span: Span, frames: Iterator[Frame]) -> Focus | None:
        advance(1)
        if (frame := next(frames, None)) is None:
            return None
        picture = video.convert.rgb(frame.image, video.size_within(PICTURE_SIDE))
        seen = look([inside(picture, survey.content)])[0]
        # The box holds the whole figure; attention gathers on its face.
        left, top, right, bottom = locate_product([seen])[0].pixels(PATCH_GRID, PATCH_GRID)
        weights = BACKGROUND_WEIGHT * seen.attention**ATTENTION_POWER
        weights[top:bottom, left:right] /= BACKGROUND_WEIGHT
        focus = Focus(weights / weights.sum())
        cache.store((common, span[0]), focus)
        return focus

    if missing:
        with progress.task("Following the subject", len(missing)) as advance:
            spans = [(time, time + 0.125) for time in missing]
            found |= zip(missing, map_spans(path, survey.index, spans, examine), strict=True)
    return {time: focus.weights for time, focus in found.items() if focus}
