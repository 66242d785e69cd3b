"""A plan's sound: music, speech and effects, mixed once and brought to loudness."""

import math
from collections.abc import Callable, Iterator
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
DUCKED_ROLES = ("music", "effect")


@contextmanager
def mix(plan: Plan) -> Iterator[Spool]:
    """Stereo samples at -14 LUFS."""
    with silence(plan) as total:
        lay_sounds(plan, lambda role: total)
        master(total)
        yield total


@contextmanager
def silence(plan: Plan) -> Iterator[Spool]:
    """Stereo, and as long as the video."""
    with Spool(2) as samples:
        lefts = range(round(plan.duration * RATE), 0, -BLOCK_LENGTH)
        samples.extend(np.zeros((2, min(left, BLOCK_LENGTH)), np.float32) for left in lefts)
        yield samples


def lay_sounds(plan: Plan, bus_for: Callable[[str], Spool]) -> list[float]:
    """Add each sound to its role's silent bus. Gives the decibels that each one's level took."""
    reference_lufs, gains_db = _lay_music(plan, bus_for("music")), []
    ducking = plan.ducking()
    for sound, first, last in plan.timed_sounds():
        bus = bus_for(sound.role)
        start, end = (round(plan.seconds(frame) * RATE) for frame in (first, last))
        end = len(bus) if sound.voice else min(end, len(bus))
        duck = ducking if sound.role in DUCKED_ROLES else ()
        gains_db.append(_lay_stretch(bus, sound, start, end, reference_lufs, duck))
    return gains_db


def _lay_music(plan: Plan, bus: Spool) -> float:
    """Gives the loudness from which the other sounds' levels count."""
    if not (music := plan.music):
        return TARGET_LUFS
    for (source, passage), after in zip(
        music.sourced_passages(), (*music.passages, None), strict=True
    ):
        _add(bus, _passage(source, passage, after, len(bus)))
    measured = loudness_lufs(bus.blocks()) if plan.timed_sounds() else TARGET_LUFS
    for stop in music.stops:
        stop_music(bus, stop)
    for position, block in _shaped(bus, [(music.gain_db, 0), (plan.ducking(), 0)], music.fade_out):
        bus.write(position, block)
    return measured if measured > SILENT_LUFS else TARGET_LUFS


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


def _lay_stretch(
    bus: Spool, sound: Sound, start: int, end: int, reference_lufs: float, ducking: Envelope
) -> float:
    """`start` and `end` are samples of the video. What comes before its first is cut off."""
    missed, start = max(-start, 0) / RATE, max(start, 0)
    with Spool(2) as samples:
        samples.extend(_blocks(sound, sound.source_start + missed, end - start))
        gain_db = 0.0
        if sound.level_db is not None and (lufs := loudness_lufs(samples.blocks())) > SILENT_LUFS:
            gain_db = min(reference_lufs + sound.level_db - lufs, MAX_GAIN_DB)
        shaped = _shaped(samples, [(sound.gain_db, missed), (ducking, start / RATE)], 0)
        _add(bus, ((start + position, block * gain(gain_db)) for position, block in shaped))
    return gain_db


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
