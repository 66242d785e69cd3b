"""Passages as an editor cuts them: by jumps between like bars, to a close that rings out."""

from dataclasses import replace

import numpy as np

from promovid.analysis.music.features import MusicFeatures
from promovid.analysis.music.seams import Seams
from promovid.arrays import Floats
from promovid.planning.rhythm.merit import LENGTH_COST
from promovid.planning.rhythm.passage import SAME_MARK_SECONDS, Close, Length, Passage
from promovid.planning.rhythm.routes import Jump, Routes, routes_to
from promovid.span import Span

# Priors, in the unit of a passage's merit.
# For a close that is not the track's own ending, and for one on the weakest of its downbeats.
STOP_COST, WEAK_STOP_COST = 1.2, 0.2
# For starting on a bar line within a section, and on a beat within a bar.
MID_SECTION_COST, OFF_BAR_START_COST = 0.2, 0.45
# For a tail that is twice or half as long as wanted, for each second that it is too long, and for
# falling short of this share of the least by all of it.
TAIL_COST, LONG_TAIL_COST, SHORT_TAIL_COST, ENOUGH_TAIL_SHARE = 0.25, 0.4, 4.0, 0.9
# A chord needs this long to be heard as the last.
MIN_TAIL_SECONDS = 0.4
# An own ending may leave this much silence, and a stop's echo lasts the second.
SILENCE_SECONDS, STOP_TAIL_SECONDS = 0.3, 1.8
# Of a long track's many starts, only so many are weighed, spread over it.
MAX_STARTS = 400


def edits(
    music: MusicFeatures, length: Length, tail: Span, music_start: float | None
) -> dict[Passage, float]:
    """The best for each start and kind of close, with the merit that its cuts lose.

    `tail` is the least and the most time that should follow the close.
    """
    if not (seams := music.seams):
        return {}
    if music_start is not None and music_start > seams.lines[-1]:
        return _after_the_end(music, length, tail, music_start)
    starts, start_costs = _starts(music, seams, music_start)
    lines, longest = seams.lines, length.wanted + length.reach
    accents = np.interp(lines, music.beats, music.beat_saliency) if seams.on_beats else 0 * lines
    closings = {False: (STOP_COST + WEAK_STOP_COST * (1 - accents), 0.0, STOP_TAIL_SECONDS)}
    if ending := music.ending:
        last = np.where(lines == lines[-1], 0, np.inf)
        closings[True] = last, ending.chord - lines[-1], ending.ring_seconds + SILENCE_SECONDS
    found = {}
    for is_own, (closing, last_seconds, ring) in closings.items():
        routes = routes_to(music, seams, closing, last_seconds, longest)
        tails = tail[0], float(np.clip(ring, *tail)), tail[1]
        for start, cost in zip(starts.tolist(), start_costs.tolist(), strict=True):
            if fitted := _fitted(routes, start, length, tails, is_own=is_own):
                found[fitted[0]] = cost + fitted[1]
    return found


def _after_the_end(
    music: MusicFeatures, length: Length, tail: Span, start: float
) -> dict[Passage, float]:
    """No jump is left, so too short a remainder is played out and the track begins again."""
    left = music.audible_end - start
    if not 0 < left < length.wanted:
        return {}
    frames = max(int(min(left, length.wanted / 2) * length.fps), 1)
    lead = float(frames / length.fps)
    limits = {
        name: getattr(length, name) - lead for name in ("seconds", "min_seconds", "max_seconds")
    }
    found = {}
    for rest, cost in edits(music, replace(length, **limits), tail, None).items():
        jumps = (Jump(at + lead, to) for at, to in (Jump(0, rest.start), *rest.jumps))
        close = rest.close and rest.close._replace(at=rest.close.at + lead)
        found[Passage(start, frames + rest.frames, length.fps, (*jumps,), close)] = cost
    return found


def _starts(music: MusicFeatures, seams: Seams, given: float | None) -> tuple[Floats, Floats]:
    """Bar lines and the first sound, and at a price the other beats, which make a length fit."""
    good = np.array([given]) if given is not None else seams.lines
    if given is None and music.audible_start < good[0] - SAME_MARK_SECONDS:
        good = np.r_[music.audible_start, good]
    others = np.setdiff1d(music.beats, good) if given is None and seams.on_beats else good[:0]
    step = -(-len(good) // MAX_STARTS)
    others = others if len(good) + len(others) <= MAX_STARTS else others[:0]
    starts, novelty = (
        np.r_[good[::step], others],
        np.interp(good[::step], seams.lines, seams.novelty),
    )
    costs = np.r_[MID_SECTION_COST * (1 - novelty), np.full(len(others), OFF_BAR_START_COST)]
    reachable = starts <= seams.lines[-1]
    return starts[reachable], costs[reachable]


def _fitted(
    routes: Routes, start: float, length: Length, tails: tuple[float, float, float], *, is_own: bool
) -> tuple[Passage, float] | None:
    """The cheapest route from `start` given the least, the wanted and the most of `tails`."""
    least, wanted, most = tails
    line = int(np.searchsorted(routes.lines, start))
    lead = float(routes.lines[line]) - start
    closes = lead + routes.seconds[:, line].astype(float)
    least_total = max(length.min_seconds, length.wanted - length.reach)
    most_total = min(length.max_seconds, length.wanted + length.reach)
    totals = np.clip(
        closes + wanted, *([length.wanted] * 2 if length.exact else (least_total, most_total))
    )
    tail = np.maximum(totals - closes, 1e-3)
    costs = routes.costs[:, line] + TAIL_COST * np.log2(tail / wanted) ** 2
    costs += LONG_TAIL_COST * np.maximum(tail - most, 0)
    costs += SHORT_TAIL_COST * np.maximum(ENOUGH_TAIL_SHARE - tail / least, 0)
    costs[(tail < min(MIN_TAIL_SECONDS, wanted)) | (closes < totals / 3)] = np.inf
    costs[tail > most + routes.bar_seconds] = np.inf  # there is room for another bar
    bars = int((costs + LENGTH_COST * np.abs(totals / length.wanted - 1)).argmin())
    if not np.isfinite(costs[bars]):
        return None
    jumps, frames = routes.jumps(bars, line, lead), length.frames(float(totals[bars]))
    close = Close(float(closes[bars]), is_own)
    return Passage(start, frames, length.fps, jumps, close), float(costs[bars])
