"""Which windows of a film are worth decoding, judged from its survey alone."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from promovid.analysis.film.survey import Survey
from promovid.arrays import Floats
from promovid.span import Span, free_parts, overlaps

WINDOW_SECONDS = 4.5
MIN_WINDOW_SECONDS = 0.7
# Most slots are short, so in a long film every other window is too.
LONG_FILM_SECONDS, SHORT_WINDOW_SECONDS = 1200, 2.5
# Each window costs about one call of the image models. A minute's trailer uses some 33 shots.
WINDOWS_A_SECOND, MIN_WINDOWS = 1.1, 36
ACTION_WINDOW_SECONDS, ACTION_SPACING_SECONDS = 1.2, 4.0
# Logos and opening credits gather in this share of a film.
PROLOGUE_SHARE = 0.025

# In units of merit, of which a sound picture has about 1.
UNSEEN_COST = 0.3
RUN_UP_COST_A_SECOND = 0.03
PROLOGUE_COST = 0.6
CROWDING_COST = 0.5
# For a window that is talk throughout, whose mouths could not be shown.
TALK_COST = 1.5
# Dialogue returns to the same few set-ups, and the rules allow one take of each.
SAME_SET_UP, SAME_SET_UP_COST = 0.8, 1.0


def window_count(seconds: float, variants: int) -> int:
    return round(max(WINDOWS_A_SECOND * seconds, MIN_WINDOWS) * min(1 + (variants - 1) / 3, 2))


def shortlist(
    survey: Survey,
    *,
    count: int,
    barred: Sequence[Span] = (),
    talk: Sequence[Span] = (),
    seconds: float = WINDOW_SECONDS,
    shots: Sequence[Span] | None = None,
) -> list[Span]:
    """The best `count` windows from across the story, in order of time.

    The ranking ignores `count` and `barred`, so that other trailers of the film share its windows.
    Where the `shots` are not known, the key frames that look like cuts stand in for them.
    """
    edges = [0.0, *survey.scene_keys, survey.duration]
    windows = _tiles(survey, list(pairwise(edges)) if shots is None else shots, seconds)
    if not windows:
        return []
    starts = np.array(windows)[:, 0]
    merits = _merits(survey, windows) - TALK_COST * _talk_shares(windows, talk)
    layouts = _layouts(survey, starts)
    repeats = np.zeros(len(windows), bool)
    nearest = np.full(len(windows), math.inf)
    chosen: list[Span] = []
    for rank in range(len(windows)):
        spacing = survey.story_end / (rank + 1)
        crowding = np.clip(1 - nearest / spacing, 0, 1)
        best = int(np.argmax(merits - CROWDING_COST * crowding - SAME_SET_UP_COST * repeats))
        repeats |= layouts @ layouts[best] > SAME_SET_UP
        start, end = windows[best]
        merits[best], nearest = -math.inf, np.minimum(nearest, abs(starts - start))
        if rank % 2 and survey.duration > LONG_FILM_SECONDS:
            end = min(end, start + seconds * SHORT_WINDOW_SECONDS / WINDOW_SECONDS)
        if longest_free((start, end), barred) >= MIN_WINDOW_SECONDS:
            chosen.append((start, round(end, 6)))
        if len(chosen) == count:
            break
    return sorted(chosen)


def action_windows(survey: Survey, *, count: int, barred: Sequence[Span]) -> list[Span]:
    """Short windows where the encoder spent most, each from a key frame so as to decode little."""
    starts = np.union1d(survey.index.keys, survey.spikes)
    ends = starts + ACTION_WINDOW_SECONDS
    run_ups = np.array([start - survey.index.key_before(start) for start in starts])
    merits = np.log(_rates(survey, starts, ends) + 1) - RUN_UP_COST_A_SECOND * run_ups
    merits -= 2 * PROLOGUE_COST * (starts < PROLOGUE_SHARE * survey.duration)
    spacing = max(ACTION_SPACING_SECONDS, survey.story_end / (5 * count or 1))
    chosen: list[Span] = []
    for place in np.argsort(-merits, kind="stable").tolist():
        if len(chosen) == count:
            break
        window = round(float(starts[place]), 6), round(float(ends[place]), 6)
        is_apart = all(abs(window[0] - start) >= spacing for start, _ in chosen)
        if is_apart and not any(overlaps(window, span) for span in barred):
            chosen.append(window)
    return sorted(chosen)


def _tiles(survey: Survey, shots: Sequence[Span], seconds: float) -> list[Span]:
    """Windows that cover the story without overlap. They start at cuts and probes if they can."""
    probes = np.array([probe.time for probe in survey.probes])
    windows = []
    for start, end in ((start, min(end, survey.story_end)) for start, end in shots):
        starts = [start]
        for time in probes[(probes > start) & (probes < end - seconds / 2)]:
            starts += [time] if time >= starts[-1] + seconds - 0.5 else []
        for first, last in pairwise([*starts, end]):
            marks = [first, *np.arange(first, last - MIN_WINDOW_SECONDS, seconds)[1:], last]
            windows += [(round(float(a), 6), round(float(b), 6)) for a, b in pairwise(marks)]
    return [(start, end) for start, end in windows if end - start >= MIN_WINDOW_SECONDS]


def longest_free(span: Span, barred: Sequence[Span]) -> float:
    return max((end - start for start, end in free_parts(span, barred)), default=0)


def _talk_shares(windows: Sequence[Span], talk: Sequence[Span]) -> Floats:
    edges = np.r_[0, np.ravel(talk)]
    spoken = np.r_[0, np.cumsum(np.diff(edges) * (np.arange(len(edges) - 1) % 2))]
    starts, ends = np.array(windows).T
    within = np.interp(ends, edges, spoken) - np.interp(starts, edges, spoken)
    return np.asarray(within / (ends - starts))


def _merits(survey: Survey, windows: Sequence[Span]) -> Floats:
    """A sound picture, room before the next likely cut, movement, and little to decode first."""
    starts, ends = np.array(windows).T
    times = np.array([probe.time for probe in survey.probes] or [0.0])
    looks = np.array([_picture_merit(survey, place) for place in range(len(survey.probes))] or [0])
    latest = np.maximum(np.searchsorted(times, starts + 0.01) - 1, 0)
    seen = abs(times[latest] - starts) < 0.01
    merits = np.where(seen, looks[latest], (looks[latest] + np.median(looks)) / 2 - UNSEEN_COST)
    cut = np.r_[survey.spikes, math.inf][np.searchsorted(survey.spikes, starts + 0.2)]
    merits += 0.5 * np.minimum((np.minimum(cut, ends) - starts) / 3, 1)
    merits += 0.4 * _activity(survey, starts, ends)
    merits -= RUN_UP_COST_A_SECOND * np.minimum(
        [s - survey.index.key_before(s) for s in starts], 20
    )
    return np.asarray(merits - PROLOGUE_COST * (starts < PROLOGUE_SHARE * survey.duration))


def _layouts(survey: Survey, starts: Floats) -> Floats:
    """Of the probe at each window's start; zero where there is none."""
    known = {round(probe.time, 2): probe.condition.layout for probe in survey.probes}
    unknown = 0 * next(iter(known.values()), np.zeros(1, np.float32))
    return np.array([known.get(round(start, 2), unknown) for start in starts.tolist()])


def _picture_merit(survey: Survey, place: int) -> float:
    seen = survey.probes[place].condition
    if seen.blank or seen.lines:
        return -0.5
    return 0.4 * seen.sharpness + 0.3 * seen.exposure + 0.3 * min(seen.contrast / 50, 1)


def _activity(survey: Survey, starts: Floats, ends: Floats) -> Floats:
    """0 where the encoder spent least after the first frame (a still), 1 from the median up."""
    rates = _rates(survey, starts, ends)
    return np.asarray(np.minimum(rates / max(float(np.median(rates)), 1), 1))


def _rates(survey: Survey, starts: Floats, ends: Floats) -> Floats:
    """The bytes a second after each window's first frame."""
    spent = np.r_[0, np.cumsum(survey.index.sizes, dtype=float)]
    first, last = (np.searchsorted(survey.index.times, edge) for edge in (starts + 0.01, ends))
    return np.asarray((spent[last] - spent[first]) / (ends - starts))
