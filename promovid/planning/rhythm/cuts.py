"""The cuts of a passage: the most salient beats at the wanted pace, by dynamic programming."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from promovid.analysis.music.features import MusicFeatures
from promovid.arrays import Floats, Ints
from promovid.planning.ranks import ranks
from promovid.planning.rhythm.passage import Passage

# Shorter than this, a shot is a flash.
MIN_SLOT_SECONDS = 0.35

# Costs and rewards are in units of saliency rank: the weakest beat is 0 and the strongest 1.
DOWNBEAT_REWARD = 0.5
# Ranks hide a crash that towers over the other beats: beyond this many times their median, a beat
# earns more, up to as much as a downbeat.
CRASH_RATIO = 1.5
# A shot twice or half as long as wanted costs about 2.
PACE_COST = 4.0
# A shot that neither divides a bar nor lasts whole bars.
ODD_LENGTH_COST = 0.3
# Where there is no beat for this long, other points stand in, at a price.
GAP_SECONDS = 2.5
STAND_IN_COST = 1.5
STAND_IN_SPACING_SECONDS = 0.25
# The title's cut matters most, but no accent is worth holding a card until it bores.
TITLE_ACCENT_WEIGHT = 3.0
MAX_TITLE_STRETCH = 1.6
# Rules outweigh all taste, but yield, in this order, where no timeline can keep them.
LONG_SLOT_COST, SHORT_LAST_COST, FLASH_COST = 1e3, 1e4, 1e5


@dataclass(frozen=True, kw_only=True)
class Pace:
    """How long shots should be, in seconds."""

    shot_seconds: Callable[[Floats], Floats]  # at these times since the passage began
    min_slots: int = 1
    max_slots: int | None = None
    max_first_seconds: float = math.inf
    min_last_seconds: float = 0
    title_seconds: float = 0  # if set, the last slot has about this length and lands on an accent


@dataclass(frozen=True)
class Points:
    """Where a cut may fall, with both ends of the passage."""

    times: Floats  # since the passage began
    frames: Ints
    rewards: Floats
    beat_seconds: float  # 0 unless the points are beats
    beats_per_bar: int


def cut_points(music: MusicFeatures | None, passage: Passage, *, on_beats: bool) -> Points:
    times: Floats = np.empty(0)
    rewards: Floats = np.empty(0)
    beat_seconds, beats_per_bar = 0.0, 4
    if music is not None:
        times, rewards = _ranked(music.peaks, music.peak_saliency, passage)
        if on_beats and music.tempo:
            peaks, peak_rewards = times, rewards
            times, rewards = _ranked(music.beats, music.beat_saliency, passage)
            bars = np.isin(times, music.bar_starts - passage.start)
            rewards += DOWNBEAT_REWARD * (bars - 0.5)
            times, rewards = _with_stand_ins(times, rewards, peaks, peak_rewards, passage)
            beat_seconds = 60 / music.tempo
            beats_per_bar = round(len(music.beats) / max(len(music.bar_starts), 1))
    grid = np.arange(0, passage.seconds, STAND_IN_SPACING_SECONDS)[1:]
    # With nothing else to choose from, a stand-in's price would only slow the pace.
    grid_rewards = np.full(len(grid), 0 if len(times) else STAND_IN_COST)
    times, rewards = _with_stand_ins(times, rewards, grid, grid_rewards, passage)
    frames, kept = np.unique(np.round(times * float(passage.fps)).astype(int), return_index=True)
    inner = (frames > 0) & (frames < passage.frames)
    return Points(
        times=np.r_[0, times[kept[inner]], passage.seconds],
        frames=np.r_[0, frames[inner], passage.frames],
        rewards=np.r_[0, rewards[kept[inner]], 0],
        beat_seconds=beat_seconds,
        beats_per_bar=beats_per_bar,
    )


def choose_cuts(points: Points, pace: Pace) -> Ints:
    """Indices into `points`, from its first to its last."""
    wanted = np.maximum(pace.shot_seconds(points.times), MIN_SLOT_SECONDS)
    cuts = _cheapest_path(points, pace, wanted, max_slots=None)
    found = len(cuts) - 1
    count = min(
        max(found, pace.min_slots), pace.max_slots or len(points.times), len(points.times) - 1
    )
    if count == found:
        return cuts
    return _cheapest_path(points, pace, wanted * found / count, max_slots=count)


def _ranked(times: Floats, saliency: Floats, passage: Passage) -> tuple[Floats, Floats]:
    """The marks inside the passage. A typical cut earns nothing, so rewards keep the pace."""
    inside = (times > passage.start) & (times < passage.end)
    heard = saliency[inside]
    usual = np.median(heard) + 1e-6 if len(heard) else 1.0
    crash = np.clip(heard / usual - CRASH_RATIO, 0, DOWNBEAT_REWARD)
    return times[inside] - passage.start, ranks(heard) - 0.75 + crash


def _with_stand_ins(
    times: Floats, rewards: Floats, others: Floats, other_rewards: Floats, passage: Passage
) -> tuple[Floats, Floats]:
    """Add those of `others` that lie in a long gap between `times`."""
    needed = np.zeros(len(others), bool)
    for left, right in pairwise(np.r_[0, times, passage.seconds]):
        if right - left > GAP_SECONDS or len(times) == 0:
            needed |= (others > left + 0.2) & (others < right - 0.2)
    merged = np.r_[times, others[needed]]
    order = np.argsort(merged)
    return merged[order], np.r_[rewards, other_rewards[needed] - STAND_IN_COST][order]


def _cheapest_path(points: Points, pace: Pace, wanted: Floats, *, max_slots: int | None) -> Ints:
    """`totals[point, n]` is the least cost of reaching a point in n slots (in any, if no limit)."""
    times = points.times
    step = 0 if max_slots is None else 1
    width = max_slots or 1
    totals = np.full((len(times), width + step), np.inf)
    totals[0, 0] = 0
    origins = np.zeros(totals.shape, np.int32)
    # How many shots of the wanted length fit before each point.
    shots = np.r_[0, np.cumsum(np.diff(times) * 2 / (wanted[1:] + wanted[:-1]))]
    longest = max(float(wanted.max()), pace.title_seconds, pace.min_last_seconds)
    reach = 3 * max(longest, float(times[-1]) / max_slots if max_slots else 0) + GAP_SECONDS
    for end in range(1, len(times)):
        first = min(int(np.searchsorted(times, times[end] - reach)), end - 1)
        costs = _slot_costs(points, pace, shots, np.arange(first, end), end)
        options = totals[first:end, :width] + costs[:, None]
        totals[end, step:] = options.min(axis=0)
        origins[end, step:] = first + options.argmin(axis=0)
    least = min(pace.min_slots, width) * step
    path, count = [len(times) - 1], least + int(totals[-1, least:].argmin())
    while path[-1] > 0:
        path.append(int(origins[path[-1], count]))
        count -= step
    return np.array(path[::-1])


def _slot_costs(points: Points, pace: Pace, shots: Floats, starts: Ints, end: int) -> Floats:
    """The cost of a slot from each of `starts` to `end`, with the reward of the cut opening it."""
    frame_seconds = points.times[-1] / points.frames[-1]
    seconds = (points.frames[end] - points.frames[starts]) * frame_seconds
    share, rewards = shots[end] - shots[starts], points.rewards[starts]
    costs = FLASH_COST * (seconds < MIN_SLOT_SECONDS)
    costs += LONG_SLOT_COST * ((starts == 0) & (seconds >= pace.max_first_seconds))
    if end == len(points.times) - 1:
        costs += SHORT_LAST_COST * (seconds < pace.min_last_seconds)
        if pace.title_seconds:
            share, rewards = seconds / pace.title_seconds, TITLE_ACCENT_WEIGHT * rewards
            costs += LONG_SLOT_COST * (share > MAX_TITLE_STRETCH)
            costs += SHORT_LAST_COST * 2 * (starts == 0)  # a title alone is no trailer
    if points.beat_seconds:
        beats = np.maximum(np.round(seconds / points.beat_seconds), 1)
        bar = points.beats_per_bar
        costs += ODD_LENGTH_COST * ((beats % bar != 0) & (bar % beats != 0))
    total: Floats = costs + PACE_COST * np.log(share) ** 2 - rewards
    return total
