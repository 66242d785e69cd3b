"""A plan's sound: music, speech and effects, mixed once and brought to loudness."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from promovid.arrays import Floats
from promovid.errors import InputError
from promovid.formats.plan import Envelope, MusicPassage, Plan, Sound
from promovid.media import audio
from promovid.media.audio import RATE
from promovid.media.loudness import SILENT_LUFS, gain, loudness_lufs
from promovid.media.spool import BLOCK_LENGTH, Spool
from promovid.render.master import MAX_GAIN_DB, TARGET_LUFS, PlacedBlocks, master
from promovid.render.stops import stop_music

DECLICK_SECONDS = 0.015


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
        master(total)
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
        with audio.Audio(sound.source, sound.track, dialogue=sound.role == "speech") as track:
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
