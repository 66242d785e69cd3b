"""Whether a track ends on a final chord, rather than fading out or breaking off."""

from dataclasses import dataclass

import cv2
import numpy as np

from promovid.analysis.music.onsets import (
    CURVE_RATE,
    LOUDNESS_EXPONENT,
    Hearing,
    Samples,
    attack_time,
    highest_near,
    smooth,
)
from promovid.arrays import Floats, Ints

# A chord has this share of the strength of the track's notes, and lies this near their level.
CHORD_ONSET_SHARE, CHORD_DB = 0.3, -14.0
# Applause and a quiet coda are this much weaker and softer than the last seconds of the music.
AFTERMATH_ONSET_SHARE, AFTERMATH_DB, AFTERMATH_SECONDS = 0.5, -9.0, 6.0
# This long after the last beat, a chord must be near the track's loudest notes.
LATE_SECONDS, LATE_CHORD_DB = 0.15, -3.0
# Notes are the onsets that stand out in a stretch this long.
NOTE_SECONDS = 0.25
# In a fade, the last loud note is this much softer than the music between these times before it,
# and notes with this share of the strength of those before still follow it.
FADE_DB, FADE_SECONDS, FADE_ONSET_SHARE, STRONGEST_FRAMES = -4.0, (2.5, 8.0), 0.14, 8
# An excerpt stops this soon after its last note, or before it has sunk this far.
BROKEN_OFF_SECONDS, BROKEN_OFF_DB = 0.9, -20.0
# A chord has rung out once it has sunk this far, or when something else rises by this much.
RUNG_OUT_DB, NEW_SOUND_DB = -30.0, 4.0
MIN_RING_SECONDS = 0.3
# What follows this soon, and is this much softer, belongs to the chord.
ROLL_SECONDS, ROLL_DB = 0.5, -2.0


@dataclass(frozen=True)
class Ending:
    chord: float
    """When the final chord is struck."""
    ring_seconds: float


def find_ending(samples: Samples, hearing: Hearing, beats: Floats) -> Ending | None:
    times, onsets = np.arange(len(hearing.onsets)) / CURVE_RATE, hearing.onsets
    level = level_db(smooth(hearing.loudness, seconds=0.05))
    peaks = np.flatnonzero((onsets[1:-1] > onsets[:-2]) & (onsets[1:-1] >= onsets[2:])) + 1
    reach = NOTE_SECONDS / 2
    notes = peaks[onsets[peaks] >= highest_near(onsets, times[peaks], before=reach, after=reach)]
    if not len(notes):
        return None
    heights = highest_near(level, times[notes], before=0, after=NOTE_SECONDS)
    is_loud = heights >= np.quantile(heights, 0.6) + CHORD_DB
    is_struck = onsets[notes] >= CHORD_ONSET_SHARE * np.quantile(onsets[notes[is_loud]], 0.75)
    strongest, loudest = (_recent_highest(curve)[notes] for curve in (onsets, level))
    is_aftermath = (onsets[notes] < AFTERMATH_ONSET_SHARE * strongest) & (
        heights < loudest + AFTERMATH_DB
    )
    is_late = times[notes] > (beats[-1] if len(beats) else np.inf) + LATE_SECONDS
    is_aftermath |= is_late & (heights < np.quantile(heights, 0.9) + LATE_CHORD_DB)
    if not (is_chord := is_loud & is_struck & ~is_aftermath).any():
        return None
    chord, height = _last_struck(notes[is_chord], heights[is_chord], level)
    ring = _ring_seconds(level[chord:] - height)
    is_broken_off = level[chord:].min() > height + BROKEN_OFF_DB
    is_broken_off |= times[-1] - times[chord] < BROKEN_OFF_SECONDS
    if is_broken_off or ring < MIN_RING_SECONDS or _fades(onsets, level, chord, height):
        return None
    return Ending(float(attack_time(samples, chord / CURVE_RATE)), ring)


def level_db(loudness: Floats) -> Floats:
    return np.asarray(20 / LOUDNESS_EXPONENT * np.log10(loudness + 1e-6))


def _last_struck(notes: Ints, heights: Floats, level: Floats) -> tuple[int, float]:
    """The last note and its level, unless it only flutters in the ring of a louder one."""
    is_near = notes >= notes[-1] - ROLL_SECONDS * CURVE_RATE
    loudest = int(np.where(is_near, heights, -np.inf).argmax())
    first, height = notes[loudest], heights[loudest]
    rung_out = first + _ring_seconds(level[first:] - height) * CURVE_RATE
    is_flutter = heights[-1] < height + ROLL_DB and rung_out > notes[-1] + NOTE_SECONDS * CURVE_RATE
    return (first, height) if is_flutter else (notes[-1], heights[-1])


def _recent_highest(curve: Floats) -> Floats:
    span = round(AFTERMATH_SECONDS * CURVE_RATE)
    row = np.asarray(curve, np.float32)[None]
    return np.ravel(cv2.dilate(row, np.ones((1, span), np.uint8), anchor=(span - 1, 0)))


def _ring_seconds(level: Floats) -> float:
    """`level` is against the chord's, from its start."""
    top = int(level[: round(NOTE_SECONDS * CURVE_RATE) + 1].argmax())
    falling = level[top:]
    is_over = (falling < RUNG_OUT_DB) | (falling > np.minimum.accumulate(falling) + NEW_SOUND_DB)
    return (top + int(np.r_[is_over, True].argmax())) / CURVE_RATE


def _fades(onsets: Floats, level: Floats, chord: int, height: float) -> bool:
    near, far = (round(seconds * CURVE_RATE) for seconds in FADE_SECONDS)
    earlier = level[max(chord - far, 0) : max(chord - near, 1)].max()
    before, after = (
        np.sort(onsets[max(first, 0) : last])[-STRONGEST_FRAMES:].sum()
        for first, last in ((chord - near, chord + 1), (chord + near // 4, chord + near))
    )
    return bool(height < earlier + FADE_DB and after > FADE_ONSET_SHARE * before)
