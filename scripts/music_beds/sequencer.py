"""Patterns, chords and tunes on a grid of sixteenth notes.

A pattern is one bar of 16 steps: `x` accent, `o` softer, `-` held, `.` rest.
A tune is a list of `note:steps`, with `r` for a rest.
"""

from dataclasses import dataclass, field

import numpy as np

from . import mixing
from .instruments import RATE, filtered

STEPS_PER_BAR = 16
WHOLE_BAR = "x---------------"
DOWNBEAT = "x..............."
FULL_CHORD = ["1234"]
SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}


def pitch_of(note):
    """The MIDI pitch of a name such as `F#4` or `Bb2`."""
    return SEMITONES[note[0]] + note.count("#") - note.count("b") + 12 * (int(note[-1]) + 1)


def chords(*voicings):
    """One chord a bar, each with its bass note first."""
    return [[pitch_of(note) for note in voicing.split()] for voicing in voicings]


def hits(pattern):
    """Yield (step, steps held, velocity)."""
    for step, mark in enumerate(pattern):
        if mark in "xo":
            rest = pattern[step + 1 :]
            yield step, 1 + len(rest) - len(rest.lstrip("-")), 1 if mark == "x" else 0.55


@dataclass
class Channel:
    """A mixer strip. `level` is its loudness in LU against the other strips.

    `fader` maps bars to gains in dB, and moves evenly between them.
    """

    level: float
    pan: float = 0
    reverb: float = 0
    echo: float = 0
    duck: float = 0
    low_cut_hz: float = 140
    fader: dict = field(default_factory=lambda: {0: 0})
    notes: list = field(default_factory=list)


class Song:
    """`bars` bars of a repeating progression, then a last chord that rings for `ring_seconds`."""

    def __init__(self, *, bpm, bars, progression, reverb_seconds, ring_seconds=2.2, swing=0.0):
        self.step_seconds = 15 / bpm
        self.bars, self.progression = bars, progression
        self.reverb_seconds, self.swing = reverb_seconds, swing
        self.ring_seconds = ring_seconds
        self.last_chord_sample = round(bars * STEPS_PER_BAR * self.step_seconds * RATE)
        self.length = self.last_chord_sample + round(ring_seconds * RATE)
        self.channels = []
        self.rng = np.random.default_rng(bpm)

    def channel(self, level, **strip):
        self.channels.append(Channel(level, **strip))
        return self.channels[-1]

    def chord_at(self, bar):
        return self.progression[bar % len(self.progression)]

    def place(self, channel, sound, step, velocity=1.0):
        swung = step + self.swing * (step % 2 == 1)
        touch = self.rng.uniform(0.9, 1)
        channel.notes.append((round(swung * self.step_seconds * RATE), sound, velocity * touch))

    def drum(self, channel, sound, bars, pattern):
        for bar in bars:
            for step, _, velocity in hits(pattern):
                self.place(channel, sound, bar * STEPS_PER_BAR + step, velocity)

    def play(self, channel, instrument, bars, pattern, voices, *, transpose=0):
        """On each hit, sound the chord tones named by the next entry of `voices` (0 = bass)."""
        for bar in bars:
            for index, (step, held, velocity) in enumerate(hits(pattern)):
                for voice in voices[index % len(voices)]:
                    pitch = self.chord_at(bar)[int(voice)] + transpose
                    sound = instrument(pitch, held * self.step_seconds)
                    self.place(channel, sound, bar * STEPS_PER_BAR + step, velocity)

    def tune(self, channel, instrument, first_bars, notes, *, transpose=0):
        for bar in first_bars:
            step = bar * STEPS_PER_BAR
            for note, held in (token.split(":") for token in notes.split()):
                if note != "r":
                    sound = instrument(pitch_of(note) + transpose, int(held) * self.step_seconds)
                    self.place(channel, sound, step, 1 if step % 4 == 0 else 0.85)
                step += int(held)

    def land(self, channel, instrument, notes, velocity=1.0):
        """Sound `notes` in the last chord."""
        for note in notes.split():
            self.strike(channel, instrument(pitch_of(note), self.ring_seconds), velocity)

    def strike(self, channel, sound, velocity=1.0):
        """Sound a drum in the last chord."""
        channel.notes.append((self.last_chord_sample, sound, velocity))

    def mix(self, *, kick, room=mixing.reverb, fader=None):
        """Other parts give way to `kick`, except in the last chord, which would swell after it."""
        kicks = [start for start, _, _ in kick.notes if start < self.last_chord_sample]
        dips = mixing.sidechain(self.length, kicks)
        dry, send = np.zeros((2, 2, self.length))
        for channel in self.channels:
            stem = self.stem(channel) * (1 - channel.duck * dips)
            stem = mixing.at_loudness(stem, channel.level - 20) * self.gains(channel.fader)
            dry += stem
            send += channel.reverb * stem
        audio = dry + room(send, self.reverb_seconds) * (1 - 0.3 * dips)
        audio *= self.gains(fader or {0: 0}) * mixing.ring_out(self.length, self.last_chord_sample)
        return mixing.master(audio)

    def gains(self, fader):
        bars = np.arange(self.length) / (STEPS_PER_BAR * self.step_seconds * RATE)
        return 10 ** (np.interp(bars, list(fader), list(fader.values())) / 20)

    def stem(self, channel):
        audio = np.zeros((2, self.length))
        for start, sound, velocity in channel.notes:
            span = audio[:, start : start + sound.shape[-1]]
            span += velocity * sound[..., : span.shape[1]]
        audio = filtered(audio, "highpass", channel.low_cut_hz)
        audio *= np.sqrt([[1 - channel.pan], [1 + channel.pan]])
        if channel.echo:
            # Repeats stop at the last chord: nothing may seem to start after it.
            until_end = self.gains({self.bars - 0.05: 0, self.bars: -120})
            audio += channel.echo * mixing.echo(audio, 3 * self.step_seconds) * until_end
        return audio
