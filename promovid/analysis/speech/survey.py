"""Where a whole film has a voice, and how clearly it is heard. No words are read."""

import math
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from promovid import cores, progress
from promovid.analysis.cache import cached
from promovid.analysis.speech.silero import STEP
from promovid.analysis.speech.voice import FRESH_STEPS, VOICE_RATE, fresh_chances, runs
from promovid.arrays import Floats
from promovid.files.digest import file_key
from promovid.media.audio import Audio
from promovid.span import Span

VERSION = 2
STEP_SECONDS = STEP / VOICE_RATE
SILENCE_POWER = 1e-10
PART_STEPS = 64 * FRESH_STEPS  # about four minutes
# A voice reaches the first chance somewhere, and lasts while it stays above the second.
SURE_CHANCE, LASTING_CHANCE = 0.6, 0.3
# The detector runs on through a short pause, but the level falls this far under that nearby.
PAUSE_DB, NEAR_STEPS = 28, 31
# Over a background it falls less, and then the detector must waver too.
DIP_DB, WAVERING_CHANCE = 14, 0.85
# A shorter silence may be the closure of a p, t or k, and a shorter voice is a click.
MIN_PAUSE_STEPS = MIN_VOICE_STEPS = 3
# An utterance holds its breaths. A long one is parted at its longest pause.
BREATH_SECONDS, MAX_UTTERANCE_SECONDS = 0.6, 9.0
# Laughs and growls seldom make the detector this sure for a third of a second, and never did so
# while they stood this far above the rest.
PLAIN_CHANCE, PLAIN_STEPS, PLAIN_DB = 0.95, 10, 8
# The background is the quiet end of the sound round a voice.
AROUND_SECONDS, BACKGROUND_QUANTILE, VOICE_QUANTILE = 1.5, 0.15, 0.75
CLEAR_DB = 24  # more makes a voice no clearer under a trailer's music


@dataclass(frozen=True)
class VoiceSurvey:
    chances: Floats
    """Of a voice, for each `STEP_SECONDS`."""
    levels_db: Floats

    @cached_property
    def voiced(self) -> list[Span]:
        """The stretches between pauses, in order."""
        if not len(self.chances):
            return []
        padded = np.pad(self.levels_db, NEAR_STEPS, mode="edge")
        loudest = sliding_window_view(padded, 2 * NEAR_STEPS + 1).max(axis=1)
        fall_db = np.where(self.chances < WAVERING_CHANCE, DIP_DB, PAUSE_DB)
        heard = (self.chances > LASTING_CHANCE) & (self.levels_db > loudest - fall_db)
        for first, stop in runs(~heard):
            heard[first:stop] = first > 0 and stop - first < MIN_PAUSE_STEPS
        return [
            (round(first * STEP_SECONDS, 3), round(stop * STEP_SECONDS, 3))
            for first, stop in runs(heard)
            if stop - first >= MIN_VOICE_STEPS and self.chances[first:stop].max() > SURE_CHANCE
        ]

    @cached_property
    def utterances(self) -> list[Span]:
        """What is said between longer pauses. None in a film where no voice is plainly speech."""
        found = list(utterances_of(self.voiced))
        return found if any(map(self.is_plain, found)) else []

    def is_plain(self, span: Span) -> bool:
        sure_steps = (self.chances[self.steps(span)] > PLAIN_CHANCE).sum()
        return bool(sure_steps >= PLAIN_STEPS and self.contrast_db(span) >= PLAIN_DB)

    def chance(self, span: Span) -> float:
        return _quantile(self.chances[self.steps(span)], VOICE_QUANTILE)

    def contrast_db(self, span: Span) -> float:
        around = self.steps((span[0] - AROUND_SECONDS, span[1] + AROUND_SECONDS))
        voice = _quantile(self.levels_db[self.steps(span)], VOICE_QUANTILE)
        return voice - _quantile(self.levels_db[around], BACKGROUND_QUANTILE)

    def clarity(self, span: Span) -> float:
        """From 0 to 1, by the detector's chance and the level over the background."""
        return self.chance(span) ** 2 * (1 + min(max(self.contrast_db(span) / CLEAR_DB, 0), 1)) / 2

    def steps(self, span: Span) -> slice:
        return slice(*(max(round(time / STEP_SECONDS), 0) for time in span))


def survey_voices(path: Path, track: str | None = None) -> VoiceSurvey:
    return cached(VoiceSurvey, (file_key(path), track, VERSION), lambda: _survey(path, track))


def _survey(path: Path, track: str | None) -> VoiceSurvey:
    """A long film is read in parts, on several cores."""
    with Audio(path, track) as sound:
        seconds = sound.claimed_seconds
    starts = range(0, max(int(seconds / STEP_SECONDS) - PART_STEPS // 2, 1), PART_STEPS)
    stopped = threading.Event()

    def read(first: int) -> tuple[Floats, Floats]:
        powers: list[Floats] = [np.zeros(0, np.float32)]

        def measured(blocks: Iterable[Floats]) -> Iterator[Floats]:
            for whole in takewhile(lambda _: not stopped.is_set(), blocks):
                powers.append(whole.reshape(-1, STEP).var(axis=1))
                yield whole
                advance(len(whole) / VOICE_RATE)

        steps = math.inf if first == starts[-1] else PART_STEPS
        with Audio(path, track, dialogue=True) as sound:
            chances = fresh_chances(measured(_whole_steps(sound, first, steps)))
        missing = (0, 0 if first == starts[-1] else PART_STEPS - len(chances))
        return np.pad(chances, missing), np.pad(np.concatenate(powers), missing)

    with (
        progress.task(f"Finding speech in {path.name}", seconds) as advance,
        ThreadPoolExecutor(cores.available()) as pool,
    ):
        try:
            chances, powers = map(np.concatenate, zip(*pool.map(read, starts), strict=True))
        finally:
            stopped.set()
    return VoiceSurvey(chances, 10 * np.log10(powers + SILENCE_POWER))


def _whole_steps(sound: Audio, first: int, steps: float) -> Iterator[Floats]:
    """Mono blocks of whole steps, `steps` in all."""
    held = np.zeros(0, np.float32)
    for left, right in sound.blocks(first * STEP_SECONDS, VOICE_RATE):
        held = np.concatenate([held, (left + right) / 2])
        count = int(min(len(held) // STEP, steps))
        whole, held = np.split(held, [count * STEP])
        yield whole
        if not (steps := steps - count):
            return


def utterances_of(voiced: list[Span]) -> Iterator[Span]:
    """In order: the voiced stretches, joined across their breaths."""
    left = [voiced] if voiced else []
    while left:
        group = left.pop()
        pauses = np.array([after[0] - before[1] for before, after in pairwise(group)])
        is_short = group[-1][1] - group[0][0] <= MAX_UTTERANCE_SECONDS
        if not len(pauses) or (is_short and pauses.max() < BREATH_SECONDS):
            yield group[0][0], group[-1][1]
        else:
            cuts = np.flatnonzero(pauses >= min(pauses.max(), BREATH_SECONDS)) + 1
            left += [group[a:b] for a, b in pairwise([0, *cuts, len(group)])][::-1]


def _quantile(values: Floats, share: float) -> float:
    return float(np.sort(values)[int(share * len(values))]) if len(values) else 0.0
