from pathlib import Path

import numpy as np

from promovid.analysis.speech.silero import STEP, chances_of
from promovid.analysis.speech.voice import VOICE_RATE, levelled, voice_chances
from promovid.media.audio import mono_excerpts

FILM = Path(__file__).parents[3] / "sample_assets" / "film.mp4"


def test_the_batched_detector_agrees_with_the_published_graph():
    excerpts = mono_excerpts(FILM, rate=VOICE_RATE, count=4, seconds=8)
    stretches = np.stack([levelled(each[: 200 * STEP]) for each in excerpts])
    published = np.stack(list(map(voice_chances, stretches)))
    assert np.ptp(published) > 0.05
    np.testing.assert_allclose(chances_of(stretches), published, atol=1e-4)
