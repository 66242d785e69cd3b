"""Beats and bars. The tracker is Ellis's dynamic programme (2007) with a period that varies."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from promovid.analysis.music.onsets import (
    CURVE_RATE,
    Hearing,
    Samples,
    attack_time,
    highest_near,
    levelled,
    smooth,
)
from promovid.analysis.music.tempo import TEMPI, best_path, find_pulse
from promovid.arrays import Flags, Floats, Ints

# The price of a gap that differs from the period, in standard deviations of the onset curve.
TIGHTNESS = 120.0
# What bass onsets add to the rest. More would draw the beat to syncopated bass lines.
BASS_PULL = 0.15
MIN_BEATS = 4
# An onset under this share of its neighbours' is no event; one within this share is the same event.
EMPTY_SHARE = 0.05
ALIKE_SHARE = 0.15
# A chain that slips to the off-beat gains or loses half a beat, give or take a share, in two bars.
SLIP_BEATS = 8
SLIP_TOLERANCE = 0.3
# A struck note raises the loudness by this share. Steady noise of any colour stays below it.
STRUCK_RISE = 0.15
TROUGH_SECONDS = 0.15
# A weaker onset is the shimmer of a chord that is dying away.
STRUCK_ONSET = 0.03
# Compressed music leaves the loudness no room to rise. Noise has no onset as strong as this.
STRONG_ONSET = 0.2
# Legato playing strikes nothing, but repeats at least this clearly, which noise never does.
LEGATO_CLARITY = 0.15
# A pulse is felt through a short rest, and for two bars under a held note.
MAX_SILENT_BEATS = 1
MAX_UNSTRUCK_BEATS = 8

# Music is steady where half the beats of four bars are this close to an even spacing.
STEADY_BEATS = 17
STEADY_SECONDS = 0.015
# A tempo that drifts by more than this share bends too far from a line.
STEADY_DRIFT = 0.015
# A beat further from its place than this share of the period belongs to another tempo.
STRAY_SHARE = 0.15

# Beside a change of chord, bass is a weaker sign of a downbeat, as it marks the third beat too.
# An accent only breaks ties: in most songs the sharpest is the snare's, on the second and fourth.
BASS_WEIGHT, ACCENT_WEIGHT = 0.7, 0.1
# The price of a bar of another length, in standard deviations of the downbeat evidence.
ODD_BAR_COST = 7.0
# Most music is in four; three must fit this much better, per downbeat (a prior).
TRIPLE_TIME_MARGIN = 0.3


def track_beats(
    samples: Samples, hearing: Hearing, audible: Flags, *, bpm: float | None = None
) -> Floats:
    """Beat times in seconds: none in silence or steady noise, and none at all without a pulse.

    `bpm` replaces the tempo estimate, and with it the test for a pulse.
    """
    pulse = find_pulse(hearing.onsets, hearing.bass_onsets, bpm=bpm)
    if pulse is None:
        return np.empty(0)
    strength = _strength(hearing)
    periods = _at(pulse.periods, np.arange(len(hearing.onsets)) / CURVE_RATE)
    times: Floats = _best_chain(strength, periods) / CURVE_RATE
    if not bpm and (scale := _period_correction(times, hearing)) != 1:
        periods *= scale
        times = _best_chain(strength, periods) / CURVE_RATE
    times = _on_the_beat(times, hearing, periods)
    sounding = highest_near(audible.astype(np.float32), times, before=0, after=0.05) > 0
    keep = _bridge(sounding, MAX_SILENT_BEATS)
    if not bpm:
        struck = _struck(times, hearing)
        legato = (_at(pulse.clarity, times) > LEGATO_CLARITY) & _bridge(struck, len(times))
        keep &= _bridge(struck | legato, MAX_UNSTRUCK_BEATS)
    runs = [times[run] for run in _runs(keep) if run.stop - run.start >= MIN_BEATS]
    timed = [_steadied(np.array([attack_time(samples, time) for time in run])) for run in runs]
    return np.concatenate([np.empty(0), *timed])


def find_bar_starts(beats: Floats, hearing: Hearing, accents: Floats) -> Floats:
    """The beats that begin a bar: where bass, a change of harmony and an accent recur."""
    if len(beats) == 0:
        return beats
    evidence = (
        _contrast(_chord_change(beats, hearing))
        + BASS_WEIGHT * _contrast(_bass_at(beats, hearing))
        + ACCENT_WEIGHT * _contrast(accents)
    )
    four, three = (_downbeats(evidence, beats_per_bar) for beats_per_bar in (4, 3))
    lead = (evidence[three].sum() * 3 - evidence[four].sum() * 4) / len(beats)
    return beats[three if lead > TRIPLE_TIME_MARGIN else four]


def _strength(hearing: Hearing) -> Floats:
    scale = hearing.onsets.std() / (hearing.bass_onsets.std() + 1e-9)
    return np.asarray(hearing.onsets + BASS_PULL * scale * hearing.bass_onsets, np.float32)


def _best_chain(onsets: Floats, periods: Floats) -> Ints:
    """The frames that collect most onset strength while keeping to the local period."""
    total = levelled(smooth(onsets, seconds=0.012), seconds=2).astype(float)
    previous = np.full(len(total), -1)
    start = 0
    while start < len(total):
        period = periods[start]
        gaps = np.arange(round(period / 2), round(period * 2))
        frames = np.arange(start, min(start + gaps[0], len(total)))  # none can follow another
        origins = frames[:, None] - gaps
        options = np.where(origins < 0, 0, total.take(origins, mode="clip"))
        options -= TIGHTNESS * np.log(gaps / period) ** 2
        total[frames] += options.max(axis=1)
        previous[frames] = frames - gaps[options.argmax(axis=1)]
        start += len(frames)
    last_beat_from = max(len(total) - round(periods[-1]), 0)
    chain = [last_beat_from + int(total[last_beat_from:].argmax())]
    while previous[chain[-1]] >= 0:
        chain.append(previous[chain[-1]])
    return np.array(chain[::-1])


def _period_correction(times: Floats, hearing: Hearing) -> float:
    """2 if every other beat is empty, 1/2 if the same hit lies midway between all, else 1.

    There the sound leaves no doubt, so it overrules the preference for a moderate tempo.
    """
    if len(times) < 2 * MIN_BEATS:
        return 1
    gaps = np.diff(times)

    def heard(curve: Floats, phase: float) -> Floats:
        return highest_near(curve, times[:-1] + phase * gaps, before=0.03, after=0.05)

    onsets = heard(hearing.onsets, 0)
    weaker, stronger = np.sort([onsets[1:], onsets[:-1]], axis=0)
    if np.mean(weaker < EMPTY_SHARE * stronger) > 0.8:
        return 2
    curves = (hearing.onsets, hearing.loudness, hearing.bass)
    # The lower quartile leaves out accented downbeats.
    levels = [[np.quantile(heard(c, phase), 0.25) for c in curves] for phase in (0, 0.5)]
    alike = np.allclose(levels[1], levels[0], rtol=ALIKE_SHARE, atol=0)
    return 0.5 if alike and 120 / np.median(gaps) <= TEMPI[-1] else 1


def _on_the_beat(times: Floats, hearing: Hearing, periods: Floats) -> Floats:
    """Track again if the chain has followed loud off-beats, throughout or for a section."""
    if len(times) <= 2 * SLIP_BEATS:
        return times
    halves = _half_beats(times, hearing.onsets)
    beats = max(halves[::2], halves[1::2], key=lambda beats: _beat_evidence(beats, hearing))
    if np.isin(times, beats).all():
        return times
    count = np.interp(np.arange(len(periods)) / CURVE_RATE, beats, np.arange(len(beats)))
    return _best_chain(_strength(hearing) * np.cos(np.pi * count) ** 2, periods) / CURVE_RATE


def _half_beats(times: Floats, onsets: Floats) -> Floats:
    """Beats and off-beats in turn, counted through each slip from one to the other."""
    counts, trusted = 2 * np.arange(len(times)), np.ones(len(times), bool)
    for first, extra in _slips(times, onsets):
        trusted[first + 1 : first + SLIP_BEATS] = False
        counts[first + SLIP_BEATS :] += extra
    return np.interp(np.arange(counts[-1] + 1), counts[trusted], times[trusted])


def _slips(times: Floats, onsets: Floats) -> Iterator[tuple[int, int]]:
    """Where the chain starts to gain (-1) or lose (1) half a beat on music that keeps its pace."""
    spans = times[SLIP_BEATS:] - times[:-SLIP_BEATS]
    around = sliding_window_view(np.pad(spans, 2 * SLIP_BEATS, "reflect"), 4 * SLIP_BEATS + 1)
    extra = 2 * SLIP_BEATS * (spans / np.median(around, axis=1) - 1)
    steady = np.pad(np.abs(extra) < SLIP_TOLERANCE, SLIP_BEATS)
    for run in _runs(np.abs(np.abs(extra) - 1) < SLIP_TOLERANCE):
        first = (run.start + run.stop) // 2
        chain, sign = times[first : first + SLIP_BEATS + 1], round(extra[first])
        steady_either_side = steady[first] and steady[first + 2 * SLIP_BEATS]
        if steady_either_side and _keeps_pace(chain, sign, onsets):
            yield first, sign


def _keeps_pace(chain: Floats, extra: int, onsets: Floats) -> bool:
    """Whether evenly spaced half beats, `extra` more than the chain's own, meet more onsets."""
    own = np.interp(np.arange(2 * len(chain) - 1) / 2, np.arange(len(chain)), chain)
    even = np.linspace(chain[0], chain[-1], len(own) + extra)
    return bool(_onsets_at(even, onsets).mean() > _onsets_at(own, onsets).mean())


def _beat_evidence(times: Floats, hearing: Hearing) -> float:
    """Off-beats may be struck harder than beats, but seldom bring the bass and new chords too."""
    cues = (
        _onsets_at(times, hearing.onsets),
        _bass_at(times, hearing),
        _chord_change(times, hearing),
    )
    return float(np.prod([cue.mean() for cue in cues]))


def _onsets_at(times: Floats, onsets: Floats) -> Floats:
    return highest_near(onsets, times, before=0.02, after=0.02)


def _bass_at(times: Floats, hearing: Hearing) -> Floats:
    return highest_near(hearing.bass, times, before=0.02, after=0.08)


def _struck(times: Floats, hearing: Hearing) -> Flags:
    loudness = smooth(hearing.loudness, seconds=0.02)
    trough = -highest_near(-loudness, times, before=TROUGH_SECONDS, after=0)
    rises = trough < (1 - STRUCK_RISE) * highest_near(loudness, times, before=0, after=0.12)
    onsets = _onsets_at(times, hearing.onsets)
    struck: Flags = (rises & (onsets > STRUCK_ONSET)) | (onsets > STRONG_ONSET)
    if len(times) > 1 and times[0] < TROUGH_SECONDS:
        struck[0] = struck[1]  # any sound begins with its file, so only the next beat can tell
    return struck


def _runs(flags: Flags) -> list[slice]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2)]


def _steadied(beats: Floats) -> Floats:
    """Put beats on the straight line through their neighbours, where most lie on one.

    An attack is sometimes another instrument's, or there is none. The line is a median, which
    such strays do not move, and music whose tempo wanders keeps its own timing.
    """
    span = min(STEADY_BEATS, len(beats))
    windows, half = sliding_window_view(beats, span), span // 2
    periods = np.median(windows[:, half:] - windows[:, :-half], axis=1, keepdims=True) / half
    origins = windows - periods * np.arange(span)
    origin = np.median(origins, axis=1, keepdims=True)
    steady = np.median(np.abs(origins - origin), axis=1) < STEADY_SECONDS
    steady &= _tempo_drift(windows) < STEADY_DRIFT
    index = np.arange(len(beats))
    window = np.clip(index - half, 0, len(windows) - 1)
    line = origin[window, 0] + periods[window, 0] * (index - window)
    near = np.abs(line - beats) < STRAY_SHARE * periods[window, 0]
    return np.where(steady[window] & near, np.maximum(line, 0), beats)


def _tempo_drift(windows: Floats) -> Floats:
    """By what share the period differs between the two halves of each row of beats."""
    lag = max(windows.shape[1] // 4, 1)
    spans = np.array_split(windows[:, lag:] - windows[:, :-lag], 2, axis=1)
    early, late = (np.median(half, axis=1) for half in spans)
    drift: Floats = np.abs(late / early - 1)
    return drift


def _at(each_second: Floats, times: Floats) -> Floats:
    return np.interp(times, np.arange(len(each_second)), each_second)


def _bridge(flags: Flags, longest: int) -> Flags:
    """Set every run of up to `longest` unset flags that lies between two set ones."""
    bridged = flags.copy()
    for left, right in pairwise(np.flatnonzero(flags)):
        if right - left - 1 <= longest:
            bridged[left:right] = True
    return bridged


def _chord_change(beats: Floats, hearing: Hearing) -> Floats:
    """The cosine distance between the pitch classes before and after each beat."""
    frames = np.minimum(np.round(beats * CURVE_RATE).astype(int), len(hearing.chroma) - 1)
    chords = np.add.reduceat(hearing.chroma, frames)
    chords -= chords.mean(axis=1, keepdims=True)
    chords /= np.linalg.norm(chords, axis=1, keepdims=True) + 1e-12
    change = 1 - (chords[1:] * chords[:-1]).sum(axis=1)
    return np.concatenate([[change.max()], change])


def _contrast(values: Floats) -> Floats:
    """Each value against its neighbours, in standard deviations. Mere rounding counts little."""
    local = np.convolve(np.pad(values, 6, mode="reflect"), np.ones(13) / 13, "valid")
    contrast: Floats = (values - local) / ((values - local).std() + 0.05 * values.mean() + 1e-3)
    return contrast


def _downbeats(evidence: Floats, beats_per_bar: int) -> Flags:
    places = np.arange(beats_per_bar)
    costs = np.where(places[:, None] == (places + 1) % beats_per_bar, 0, ODD_BAR_COST)
    first: Flags = best_path(np.outer(evidence, places == 0), costs) == 0
    return first
