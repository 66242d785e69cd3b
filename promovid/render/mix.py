"""A plan's sound: music, speech and effects, mixed once and brought to loudness."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from promovid.arrays import Floats
from promovid.errors import InputError
from promovid.formats.plan import Envelope, MusicPassage, Plan, Sound
from promovid.media import audio
from promovid.media.audio import RATE
from promovid.media.loudness import SILENT_LUFS, decibels, gain, loudness_lufs, true_peaks
from promovid.media.spool import BLOCK_LENGTH, Spool
from promovid.render.stops import stop_music

TARGET_LUFS = -14.0
LOUDNESS_TOLERANCE = 0.2
# AAC overshoots a little, and the file must stay under -1 dBTP.
CEILING_DB = -1.8
# More gain than this raises only noise, and more limiting is heard as distortion.
MAX_GAIN_DB, MAX_LIMITING_DB = 45.0, 12.0
LIMITER_REACH_MILLISECONDS = 12
DECLICK_SECONDS = 0.015

PlacedBlocks = Iterator[tuple[int, Floats]]


@contextmanager
def mix(plan: Plan) -> Iterator[Spool]:
    """Stereo samples at -14 LUFS."""
    count, ducking = round(plan.duration * RATE), plan.ducking()
    with Spool(2) as total:
        sizes = (min(left, BLOCK_LENGTH) for left in range(count, 0, -BLOCK_LENGTH))
        total.extend(np.zeros((2, size), np.float32) for size in sizes)
        reference_lufs, sounds = TARGET_LUFS, plan.timed_sounds()
        if music := plan.music:
            passages = music.sourced_passages()
            for (source, passage), after in zip(passages, (*music.passages, None), strict=True):
                _add(total, _passage(source, passage, after, count))
            if sounds and (measured := loudness_lufs(total.blocks())) > SILENT_LUFS:
                reference_lufs = measured
            for stop in music.stops:
                stop_music(total, stop)
            for position, block in _shaped(
                total, [(music.gain_db, 0), (ducking, 0)], music.fade_out
            ):
                total.write(position, block)
        for sound, first, last in sounds:
            start, end = (round(plan.seconds(frame) * RATE) for frame in (first, last))
            duck = ducking if sound.role in ("music", "effect") else ()
            _add(
                total,
                _stretch(
                    sound, start, count if sound.voice else min(end, count), reference_lufs, duck
                ),
            )
        _master(total)
        yield total


def _add(total: Spool, blocks: PlacedBlocks) -> None:
    for position, block in blocks:
        total.write(position, total[position : position + block.shape[1]] + block)


def _passage(
    source: Path, passage: MusicPassage, after: MusicPassage | None, count: int
) -> PlacedBlocks:
    """Music that crosses with its neighbours at equal power, as unrelated sounds add up."""
    lead = min(passage.crossfade / 2, passage.start, passage.at)
    position = round((passage.at - lead) * RATE)
    end = min(round((after.at + after.crossfade / 2) * RATE), count) if after else count
    is_silent = True
    with audio.Audio(source) as track:
        for block in track.stretch(passage.start - lead, end - position):
            seconds = np.arange(position, position + block.shape[1]) / RATE
            for change, sign in ((passage, 1), (after, -1)):
                if change and change.crossfade:
                    progress = np.clip(0.5 + sign * (seconds - change.at) / change.crossfade, 0, 1)
                    block = block * np.sin(math.pi / 2 * progress).astype(np.float32)
            yield position, block
            position, is_silent = position + block.shape[1], is_silent and not block.any()
        if is_silent and next(track.blocks(passage.start, RATE), None) is None:
            raise InputError(f"{source}: ends before {passage.start:g} s. Start it earlier.")


def _stretch(
    sound: Sound, start: int, end: int, reference_lufs: float, ducking: Envelope
) -> PlacedBlocks:
    """`start` and `end` are samples of the video. What comes before its first is cut off."""
    missed, start = max(-start, 0) / RATE, max(start, 0)
    with Spool(2) as samples:
        samples.extend(_blocks(sound, sound.source_start + missed, end - start))
        gain_db = 0.0
        if sound.level_db is not None and (lufs := loudness_lufs(samples.blocks())) > SILENT_LUFS:
            gain_db = min(reference_lufs + sound.level_db - lufs, MAX_GAIN_DB)
        for position, block in _shaped(
            samples, [(sound.gain_db, missed), (ducking, start / RATE)], 0
        ):
            yield start + position, block * gain(gain_db)


def _blocks(sound: Sound, start: float, count: int) -> Iterator[Floats]:
    if sound.source:
        with audio.Audio(sound.source, sound.track) as track:
            yield from track.stretch(start, count)
    elif sound.voice and sound.text:
        from promovid.voice.speaker import speak

        said = speak(sound.text, sound.voice, pace=sound.pace).samples[round(start * RATE) :]
        yield np.tile(said[:count], (2, 1))


def _shaped(
    samples: Spool, envelopes: list[tuple[Envelope, float]], fade_out: float
) -> PlacedBlocks:
    """Faded at both ends, and under envelopes, each with its own time of the first sample."""
    count = len(samples)
    curves = [
        (np.array(sorted(envelope, key=lambda point: point[0])).T, offset)
        for envelope, offset in envelopes
        if envelope
    ]
    rise, fall = (
        min(round(seconds * RATE), count)
        for seconds in (DECLICK_SECONDS, max(fade_out, DECLICK_SECONDS))
    )
    for position, block in samples.placed_blocks():
        places = np.arange(position, position + block.shape[1])
        for (times, levels), offset in curves:
            block *= 10 ** (np.interp(offset + places / RATE, times, levels) / 20)
        for from_edge, length in ((places, rise), (count - 1 - places, fall)):
            near = from_edge < length
            block[:, near] *= np.sin(math.pi / 2 * from_edge[near] / max(length - 1, 1)) ** 2
        yield position, block


def _master(samples: Spool) -> None:
    measured = loudness_lufs(samples.blocks())
    peaks = true_peaks(samples.blocks())
    headroom_db = CEILING_DB - decibels(float(peaks.max()))
    most_db = min(MAX_GAIN_DB, headroom_db + MAX_LIMITING_DB)
    gain_db = min(TARGET_LUFS - measured if measured > SILENT_LUFS else 0, most_db)
    if gain_db <= headroom_db:
        for position, block in samples.placed_blocks():
            samples.write(position, block * gain(gain_db))
        return
    for _ in range(4):  # limiting costs some loudness, which the next round makes up
        gains = _limiter(peaks, gain(gain_db))
        shortfall = TARGET_LUFS - loudness_lufs(block for _, block in _limited(samples, gains))
        if shortfall < LOUDNESS_TOLERANCE or gain_db >= most_db:
            break
        gain_db = min(gain_db + 1.2 * shortfall, most_db)
    for position, block in _limited(samples, gains):
        samples.write(position, block)


def _limiter(peaks: Floats, wanted: float) -> Floats:
    """Each millisecond's gain: `wanted`, dipping smoothly round peaks above the ceiling."""
    allowed = np.minimum(gain(CEILING_DB) / np.maximum(peaks, 1e-9), wanted)[None]
    width = 2 * LIMITER_REACH_MILLISECONDS + 1
    held = cv2.erode(allowed, np.ones((1, width + 2), np.uint8))
    return np.asarray(cv2.blur(held, (width, 1))[0], np.float32)


def _limited(samples: Spool, gains: Floats) -> PlacedBlocks:
    for position, block in samples.placed_blocks():
        milliseconds = np.arange(position, position + block.shape[1]) / (RATE / 1000) - 0.5
        near = np.arange(int(milliseconds[0]), min(int(milliseconds[-1]) + 2, len(gains)))
        yield position, block * np.interp(milliseconds, near, gains[near]).astype(np.float32)
