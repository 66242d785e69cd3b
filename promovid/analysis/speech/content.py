"""Whether a sound file holds music, or speech, noise or next to nothing.

To publish a private note is far worse than to pass over a song, so doubt counts as speech.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from promovid.analysis.cache import cached
from promovid.analysis.music.features import audible_frames
from promovid.analysis.music.onsets import CURVE_RATE, SAMPLE_RATE, hear
from promovid.analysis.music.tempo import find_pulse
from promovid.analysis.speech.silero import STEP
from promovid.analysis.speech.voice import VOICE_RATE, voice_chances
from promovid.arrays import Flags, Floats
from promovid.files.digest import file_key
from promovid.media.audio import mono_excerpts
from promovid.media.container import unreadable

Content = Literal["music", "speech", "noise", "a brief sound", "silence"]

VERSION = 2
# Each excerpt is long enough to show a pulse.
EXCERPTS, EXCERPT_SECONDS = 5, 15
# Less sound than this is an effect or a few words.
BRIEF_SECONDS = 4.0
# The detector misses a faint voice, so all sound is brought to this RMS level.
LEVEL = 0.1

# The detector also hears some singing and rap. With less than the first share of the energy a
# voice is taken for that, and with more than the second for speech. In between, it is a song only
# over a steady beat, and if it stands less than 12 dB above the rest.
SUNG_SHARE, SPOKEN_SHARE = 0.25, 0.8
STEADY_CLARITY, SUNG_POWER_RATIO = 0.2, 16
# One stretch of talk makes a file speech, whatever else it holds. In talk the voice is heard for
# a share of the time, has nearly all the energy, and leaves pauses 10 dB down.
TALK_SECONDS, TALK_TIME_SHARE, TALK_ENERGY_SHARE = 8, 0.3, 0.9
PAUSE_QUANTILE, PAUSE_POWER_SHARE = 0.1, 0.1

# A note's partials are still there after 160 ms. Those of noise correlate near 0, and music
# that has no pulse above 0.4.
HELD_STEPS, HELD_CORRELATION = 5, 0.2
PARTIAL_BINS = slice(4, 256)  # 60 Hz to 4 kHz
ENVELOPE_BINS = 15


@dataclass(frozen=True)
class Verdict:
    content: Content


def content_of(path: Path) -> Content:
    """Judged from excerpts of a file that has sound, once for each content."""
    return cached(Verdict, (file_key(path), VERSION), lambda: Verdict(_judge(path))).content


def _judge(path: Path) -> Content:
    excerpts = mono_excerpts(path, rate=SAMPLE_RATE, count=EXCERPTS, seconds=EXCERPT_SECONDS)
    if not excerpts:
        raise unreadable(path, "no sound decodes")
    samples = np.concatenate(excerpts)
    heard = np.flatnonzero(audible_frames(samples)) / CURVE_RATE
    if not len(heard):
        return "silence"
    if heard[-1] - heard[0] < BRIEF_SECONDS:
        return "a brief sound"
    samples = (samples - samples.mean()) * (LEVEL / samples.std())
    pulse, narrow = find_pulse(hear(samples).onsets), _at_voice_rate(samples)
    if _is_speech(narrow, has_beat=bool(pulse and pulse.clarity.mean() >= STEADY_CLARITY)):
        return "speech"
    return "music" if pulse or _holds_notes(narrow) else "noise"


def _at_voice_rate(samples: Floats) -> Floats:
    seconds = np.pad(samples, (0, -len(samples) % SAMPLE_RATE))  # a length that transforms quickly
    count = len(seconds) // SAMPLE_RATE * VOICE_RATE
    return np.fft.irfft(np.fft.rfft(seconds, norm="forward"), count, norm="forward")


def _is_speech(samples: Floats, *, has_beat: bool) -> bool:
    voiced = voice_chances(samples) > 0.5
    power = samples[: len(voiced) * STEP].reshape(-1, STEP).var(axis=1)
    share = power[voiced].sum() / power.sum()
    if share >= SPOKEN_SHARE or _has_talk(voiced, power):
        return True
    if share < SUNG_SHARE:
        return False
    return not (has_beat and power[voiced].mean() < SUNG_POWER_RATIO * np.median(power[~voiced]))


def _has_talk(voiced: Flags, power: Floats) -> bool:
    span = min(TALK_SECONDS * VOICE_RATE // STEP, len(voiced))
    voices, powers = sliding_window_view(voiced, span), sliding_window_view(power, span)
    mean = powers.mean(axis=1)
    is_talk = (
        (voices.mean(axis=1) >= TALK_TIME_SHARE)
        & ((voices * powers).mean(axis=1) >= TALK_ENERGY_SHARE * mean)
        & (np.quantile(powers, PAUSE_QUANTILE, axis=1) <= PAUSE_POWER_SHARE * mean)
    )
    return bool(is_talk.any())


def _holds_notes(samples: Floats) -> bool:
    frames = sliding_window_view(samples, 2 * STEP)[::STEP] * np.hanning(2 * STEP)
    spectra = np.abs(np.fft.rfft(frames))[:, PARTIAL_BINS]
    levels = np.log(spectra + 0.01 * spectra.mean())
    partials = levels - cv2.blur(levels, (ENVELOPE_BINS, 1))
    partials /= np.linalg.norm(partials, axis=1, keepdims=True) + 1e-9
    alike = (partials[HELD_STEPS:] * partials[:-HELD_STEPS]).sum(axis=1)
    strength = np.linalg.norm(spectra, axis=1)
    weights = np.minimum(strength[HELD_STEPS:], strength[:-HELD_STEPS])
    return bool(alike @ weights > HELD_CORRELATION * weights.sum())
