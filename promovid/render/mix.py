"""A plan's sound: music and the sources' own sound, mixed once and brought to loudness."""

import math

import cv2
import numpy as np

from promovid.arrays import Floats
from promovid.errors import InputError
from promovid.media import audio
from promovid.media.audio import RATE
from promovid.media.loudness import SILENT_LUFS, decibels, gain, loudness_lufs, true_peaks
from promovid.plan import Envelope, Plan, Sound

TARGET_LUFS = -14.0
LOUDNESS_TOLERANCE = 0.2
# AAC overshoots a little, and the file must stay under -1 dBTP.
CEILING_DB = -1.8
# More gain than this raises only noise, and more limiting is heard as distortion.
MAX_GAIN_DB, MAX_LIMITING_DB = 45.0, 12.0
LIMITER_BLOCK = 48  # a millisecond
LIMITER_REACH_BLOCKS = 12
DECLICK_SECONDS = 0.015


def mix(plan: Plan) -> Floats:
    """Stereo samples, shape (2, count), at -14 LUFS."""
    count = round(plan.duration * RATE)
    total = np.zeros((2, count), np.float32)
    reference_lufs = TARGET_LUFS
    if music := plan.music:
        with audio.Sound(music.source) as track:
            total = track.read(music.start, count)
            ends = (at + block.shape[1] for at, block in track.blocks(music.start, RATE))
            if not total.any() and all(end <= music.start * RATE for end in ends):
                raise InputError(
                    f"{music.source}: ends before {music.start:g} s. Start it earlier."
                )
        if plan.sounds and (measured := loudness_lufs(total)) > SILENT_LUFS:
            reference_lufs = measured
        _shape(total, music.gain_db, music.fade_out)
    for sound in plan.sounds:
        start = round(plan.seconds(sound.start_frame) * RATE)
        end = min(round(plan.seconds(sound.end_frame) * RATE), count)
        total[:, start:end] += _stretch(sound, end - start, reference_lufs)
    return _mastered(total)


def _stretch(sound: Sound, count: int, reference_lufs: float) -> Floats:
    with audio.Sound(sound.source, sound.track) as track:
        samples = track.read(sound.source_start, count)
    if sound.level_db is not None and (measured := loudness_lufs(samples)) > SILENT_LUFS:
        samples *= gain(min(reference_lufs + sound.level_db - measured, MAX_GAIN_DB))
    _shape(samples, sound.gain_db, 0)
    return samples


def _shape(samples: Floats, envelope: Envelope, fade_out: float) -> None:
    count = samples.shape[1]
    if envelope:
        times, levels_db = zip(*sorted(envelope, key=lambda point: point[0]), strict=True)
        samples *= 10 ** (np.interp(np.arange(count) / RATE, times, levels_db) / 20)
    for part, seconds in (
        (samples, DECLICK_SECONDS),
        (samples[:, ::-1], max(fade_out, DECLICK_SECONDS)),
    ):
        ramp = np.sin(np.linspace(0, math.pi / 2, min(round(seconds * RATE), count))) ** 2
        part[:, : len(ramp)] *= ramp


def _mastered(samples: Floats) -> Floats:
    measured = loudness_lufs(samples)
    peaks = true_peaks(samples)
    headroom_db = CEILING_DB - decibels(float(peaks.max()))
    most_db = min(MAX_GAIN_DB, headroom_db + MAX_LIMITING_DB)
    gain_db = min(TARGET_LUFS - measured if measured > SILENT_LUFS else 0, most_db)
    if gain_db <= headroom_db:
        return samples * gain(gain_db)
    for _ in range(4):  # limiting costs some loudness, which the next round makes up
        limited = samples * _limiter(peaks, gain(gain_db))
        shortfall = TARGET_LUFS - loudness_lufs(limited)
        if shortfall < LOUDNESS_TOLERANCE or gain_db >= most_db:
            break
        gain_db = min(gain_db + 1.2 * shortfall, most_db)
    return limited


def _limiter(peaks: Floats, wanted: float) -> Floats:
    """Each sample's gain: `wanted`, dipping smoothly round peaks that would pass the ceiling."""
    highest = np.maximum.reduceat(peaks, np.arange(0, len(peaks), LIMITER_BLOCK))
    allowed = np.minimum(gain(CEILING_DB) / np.maximum(highest, 1e-9), wanted)[None]
    width = 2 * LIMITER_REACH_BLOCKS + 1
    held = cv2.erode(allowed, np.ones((1, width + 2), np.uint8))
    smooth = cv2.blur(held, (width, 1))[0]
    blocks = np.arange(len(peaks), dtype=np.float64) / LIMITER_BLOCK - 0.5
    return np.asarray(np.interp(blocks, np.arange(len(smooth)), smooth), np.float32)
