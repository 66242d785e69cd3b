"""Render voiced ads over several tracks, and measure the finished files.

python -m benchmarks.voice_over PRODUCT TRACK... [--voice NAME]...
"""

import argparse
import re
import tempfile
import wave
from difflib import SequenceMatcher
from itertools import cycle
from pathlib import Path
from unittest import mock

import numpy as np

import promovid
from promovid.analysis.speech.transcript import transcribe
from promovid.formats.plan import Plan
from promovid.media.audio import RATE, Audio
from promovid.media.loudness import loudness_lufs, measure_track
from promovid.render import mix
from promovid.voice.speaker import speak

SCRIPTS = (
    "Meet the bag that does it all. It fits a laptop, a lunch and a raincoat. Now only $59.90. "
    "Order yours today.",
    "Cold mornings, warm hands. Soft wool, made to last for years. Get 30% off this week. "
    "Just $24.50. Shop the sale now.",
    "Tired of flat batteries? This one charges your phone three times. It costs $19.99, and "
    "shipping is free.",
    "Slow down with a proper cup of tea. The pot keeps it hot for an hour. Yours for $45. "
    "Find it in our store.",
    "Built for the long way home. Light on your feet, and easy to clean. From $120. "
    "Pick your size.",
    "One drop, every night. Wake up with softer skin. Try it for $12.95, or get your money back.",
)
CAPTION_SECONDS = 0.15


def terms(text: str) -> list[str]:
    """A price counts only if it comes back with its sign and all its figures."""
    return re.findall(r"\$?\d[\d.]*\d%?|\$?\d%?|[a-z']+", text.lower())


def recovered(script: str, video: Path) -> tuple[list[bool], list[bool]]:
    """For each word, and for each price."""
    wanted, heard = terms(script), terms(" ".join(line.text for line in transcribe(video)))
    blocks = SequenceMatcher(None, wanted, heard, autojunk=False).get_matching_blocks()
    found = {block.a + step for block in blocks for step in range(block.size)}
    flags = [number in found for number in range(len(wanted))]
    return flags, [flag for flag, word in zip(flags, wanted, strict=True) if word[0] == "$"]


def margins(plan: Plan) -> list[float]:
    """For each speech, its loudness over that of the music and the effects under it."""

    def muted(sound):
        return sound.model_copy(update={"level_db": -200}) if sound.role == "speech" else sound

    clips = [c.model_copy(update={"sounds": [*map(muted, c.sounds)]}) for c in plan.clips]
    with mock.patch.object(mix, "master"):
        whole, bed = (samples_of(p) for p in (plan, plan.model_copy(update={"clips": clips})))
    spans = (slice(round(start * RATE), round(end * RATE)) for start, end in plan.speech())
    return [loudness_lufs([(whole - bed)[:, s]]) - loudness_lufs([bed[:, s]]) for s in spans]


def samples_of(plan: Plan) -> np.ndarray:
    with mix.mix(plan) as mixed:
        return mixed[0 : len(mixed)].copy()


def caption_errors(plan: Plan, truth: list[tuple[float, str]]) -> list[float]:
    """For each word that is captioned as it was typed, how far its marking is from its start."""
    marks: list[tuple[float, str]] = []
    for cut, clip in zip(plan.cuts, plan.clips, strict=False):
        for text in (text for text in clip.texts if text.role == "speech"):
            word = text.text[slice(*text.emphasis.letters)]
            if text.start_frame or not marks or marks[-1][1] != word:
                marks.append((plan.seconds(cut + text.start_frame), word))
    sides = ([" ".join(terms(word)) for _, word in side] for side in (truth, marks))
    blocks = SequenceMatcher(None, *sides, autojunk=False).get_matching_blocks()
    return [abs(truth[a + n][0] - marks[b + n][0]) for a, b, size in blocks for n in range(size)]


def record(script: str, voice: str, path: Path) -> list[tuple[float, str]]:
    said = speak(script, voice)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.clip(said.samples, -1, 1) * 32767).astype("<i2").tobytes())
    return [(word.start, word.text) for word in said.words]


def row(product: Path, tracks: list[Path], voice: str, *, is_recorded: bool) -> str:
    words, prices, over, late, levels = [], [], [], [], []
    for script, track in zip(cycle(SCRIPTS), tracks):
        with tempfile.TemporaryDirectory() as folder:
            video, wav = Path(folder, "ad.mp4"), Path(folder, "voice.wav")
            truth = record(script, voice, wav) if is_recorded else None
            said = {"voice": wav} if is_recorded else {"voice": voice, "script": script}
            (made,) = promovid.make_promo(
                product, video, music=track, size="180x320", burn_captions=True, **said
            )
            # Captions of a named voice have Piper's times, so Whisper's are the check.
            truth = truth or [(w.start, w.text) for line in transcribe(video) for w in line.words]
            own_words, own_prices = recovered(script, video)
            words, prices = words + own_words, prices + own_prices
            over, late = over + margins(made.plan), late + caption_errors(made.plan, truth)
            with Audio(video) as sound:
                levels.append(measure_track(sound))
    lufs, peaks = np.transpose(levels)
    return (
        f"| {voice}{', as a file' * is_recorded} | {np.mean(words):.0%} "
        f"| {sum(prices)} of {len(prices)} | {np.mean(np.less_equal(late, CAPTION_SECONDS)):.0%}, "
        f"{max(late):.2f} s | {min(over):.1f} | {lufs.min():.1f} to {lufs.max():.1f} "
        f"| {peaks.max():.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("product", type=Path)
    parser.add_argument("tracks", type=Path, nargs="+")
    parser.add_argument("--voice", action="append")
    options = parser.parse_args()
    print("| Voice | Words | Prices | Captions in time, worst | Least LU over | LUFS | dBTP |")
    print("|---" * 7 + "|")
    for voice in options.voice or ["en_US-kristin-medium"]:
        for is_recorded in (False, True):
            print(row(options.product, options.tracks, voice, is_recorded=is_recorded), flush=True)


if __name__ == "__main__":
    main()
