"""A film with speech at known times: synthetic voices laid over a film's own sound.

python -m benchmarks.spoken_film FILM OUT.mkv --between 32 485

The pictures are copied, so no mouth moves with the words. The truth is written to OUT.truth.srt,
a name that no player takes for the film's subtitles. It needs ffmpeg and the `voice` extra.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pysubs2
from scipy.io import wavfile
from scipy.ndimage import uniform_filter1d

from promovid.cue import Cue
from promovid.media.audio import RATE, Audio
from promovid.media.video import Video
from promovid.voice.speaker import speak

VOICES = {"A": "en_US-john-medium", "B": "en_US-kristin-medium", "C": "en_US-ljspeech-medium"}
# Between the lines of a scene. The shortest is an answer that comes at once.
PAUSES = (0.12, 0.3, 0.5, 0.9, 1.6)
# Each scene's speech stands so far above the film's sound, which is turned down if it must be.
MARGINS_DB = (18, 12, 6)
SPEECH_LEVEL, DUCK_SECONDS = 0.06, 0.4
# A scene a paragraph. Each line has its speaker and its kind (model-labelled).
SCRIPT = """\
C premise For a hundred years, this valley has been the last safe place in the forest.
A filler Good morning.
B filler Oh, hello. Did you sleep well?
A filler Yes, not too bad, thanks.

B premise They say a giant lives under the old oak tree.
A premise All I ever wanted was a quiet life.
B filler Could you pass me that apple?
A filler Here you are.

A filler Let me see, where did I put it?
B joke You have the grace of a falling piano.
A filler Okay.
C premise Every spring, the butterflies return to the meadow.

B filler What time is it?
A filler About half past nine, I think.
B fragment Well, I was only going to, um...
C premise Three thieves have come to take our home.

B stakes They killed her, and they laughed about it.
A filler I see.
B stakes If nobody stops them, there will be nothing left.
A stakes I have never fought anyone in my life.

C filler Put it over there, next to the other one.
A filler This one?
C filler No, the other one.
A joke I knew I should have stayed in bed.

C stakes You have until sunset to leave this forest.
A stakes I am not running any more.
B stakes You cannot beat them alone.
A closing Watch me.

B filler We need some more string, and a couple of sticks.
A filler All right, I will have a look.
B joke Is that your whole plan?
A joke It sounded better in my head.

C stakes The river is rising, and the dam will not hold.
B stakes My brother is still down there!
A filler Hang on a second.
A stakes We only get one chance at this.

B filler Mind the step.
A filler Thank you very much.
C stakes Find him, and bring him to me.
B stakes They are coming!
A closing Let them come.

A fragment And then, if the rope is...
B filler Sorry, what did you say?
A filler Never mind.
B joke What could possibly go wrong?

C stakes This is war, and you are going to lose.
A closing Now it is my turn.
B joke Well, that went well.

B ending It is over, and the thieves are gone for good.
A ending I was the giant all along.
B filler See you tomorrow."""
SCENES = [[line.split(" ", 2) for line in scene.splitlines()] for scene in SCRIPT.split("\n\n")]
KINDS = {text: kind for scene in SCENES for _, kind, text in scene}


def recorded(scene, rng):
    """A scene's samples, and its lines with their times in them."""
    samples, cues = np.zeros(0, np.float32), []
    for speaker, _, text in scene:
        said, at = speak(text, VOICES[speaker]), len(samples) / RATE
        cues.append(Cue(at + said.words[0].start, at + said.words[-1].end, text))
        sound = said.samples[: round((said.words[-1].end + 0.05) * RATE)]
        pause = np.zeros(round(rng.choice(PAUSES) * RATE), np.float32)
        samples = np.concatenate([samples, sound * SPEECH_LEVEL / sound.std(), pause])
    return samples, cues


def lay_over(sound, first, last):
    """Adds the scenes to stereo `sound`, evenly between two times, and returns their lines."""
    rng, truth = np.random.default_rng(0), []
    for number, scene in enumerate(SCENES):
        samples, cues = recorded(scene, rng)
        start = first + (last - first) * number / len(SCENES)
        if len(samples) / RATE > (last - first) / len(SCENES):
            raise SystemExit("The script does not fit. Give a longer film, or a wider --between.")
        ramp = round(DUCK_SECONDS * RATE)
        under = sound[:, round(start * RATE) :][:, : len(samples) + 2 * ramp]
        allowed = SPEECH_LEVEL * 10 ** (-MARGINS_DB[number % len(MARGINS_DB)] / 20)
        ducked = uniform_filter1d(np.pad(np.ones(under.shape[1] - ramp), ramp // 2), ramp)
        under *= 1 - ducked * (1 - allowed / max(under.std(), allowed))
        under[:, ramp : ramp + len(samples)] += samples
        at = start + DUCK_SECONDS
        truth += [Cue(at + cue.start, at + cue.end, cue.text) for cue in cues]
    return truth


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("film", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--between", type=float, nargs=2, metavar=("START", "END"))
    given = parser.parse_args()
    with Video(given.film, threads=1) as video, Audio(given.film) as track:
        seconds = video.duration
        sound = np.hstack(list(track.stretch(0, round(seconds * RATE))))
    truth = lay_over(sound, *given.between or (0.05 * seconds, 0.85 * seconds))
    with tempfile.TemporaryDirectory() as folder:
        wavfile.write(mix := Path(folder, "mix.wav"), RATE, sound.T.clip(-1, 1))
        inputs = ["-i", given.film, "-i", mix, "-map", "0:v:0", "-map", "1:a"]
        codecs = ["-c:v", "copy", "-c:a", "aac", "-aac_coder", "fast", "-b:a", "160k"]
        command = ["ffmpeg", "-nostdin", "-v", "error", "-n", *inputs, *codecs]
        subprocess.run([*command, given.output.absolute()], check=True)
    subtitles = pysubs2.SSAFile()
    subtitles.extend(pysubs2.SSAEvent(round(1e3 * a), round(1e3 * b), text) for a, b, text in truth)
    subtitles.save(given.output.with_suffix(".truth.srt"))
    print(f"{given.output}: {len(truth)} lines")


if __name__ == "__main__":
    main()
