"""What each fit draws beside its held-out predictions."""

from collections.abc import Sequence

import numpy as np

from promovid.analysis.film.stimuli import SAMPLE_FPS
from promovid.arrays import Floats
from promovid.planning.attention import AttentionModel, predicted_variance
from promovid.planning.curve_model import CurveModel
from promovid.planning.wundt import PRIOR, WundtCurve, persuasiveness, run_intensity
from promovid.training.attention import WatchedShot
from promovid.training.curve import Rated, intensities
from promovid.training.plot import BLUE, GREY, ORANGE, Chart, Series

SHOWN_SECONDS = 5


def curve_chart(model: CurveModel, rated: Rated, *, unit: str) -> Chart:
    """A dot is a topic run: its worth on the curve, plus its share of its video's miss."""

    def worth(stimulus: Floats, curve: WundtCurve = model.curve) -> Floats:
        return model.gain * persuasiveness(stimulus, curve)

    stimuli = run_intensity(rated.runs, model.curve)
    misses = (rated.values - rated.predicted(model)) / np.bincount(rated.owners)
    grid = np.linspace(0, max(intensities(model.curve)[-1], stimuli.max()), 80)
    series = [
        Series("topic runs", stimuli, worth(stimuli) + misses[rated.owners], BLUE, joined=False),
        Series("the prior's shape", grid, worth(grid, PRIOR), GREY),
        Series("fitted", grid, worth(grid), ORANGE),
    ]
    return Chart("Wundt curve", "stimulus intensity", f"what a run adds to the {unit}", series)


def attention_chart(model: AttentionModel, shots: Sequence[WatchedShot]) -> Chart:
    """The paper's figure 1(e): how the viewers' gaze spreads out during a shot."""
    times = np.concatenate([(s.stimuli.times - s.stimuli.times[0])[s.seen] for s in shots])
    samples = np.round(times * SAMPLE_FPS)
    shown = np.unique(samples[samples <= max(SHOWN_SECONDS * SAMPLE_FPS, samples.min())])

    def averaged(variances: list[Floats]) -> Floats:
        logs = np.log(np.concatenate([v[s.seen] for v, s in zip(variances, shots, strict=True)]))
        return np.array([logs[samples == sample].mean() for sample in shown])

    fitted = averaged([predicted_variance(model, shot.stimuli, shot.previous) for shot in shots])
    series = [
        Series("viewers", shown / SAMPLE_FPS, averaged([s.variance for s in shots]), BLUE, False),
        Series("fitted", shown / SAMPLE_FPS, fitted, ORANGE),
    ]
    return Chart("During a shot", "seconds since the cut", "mean log fixation variance", series)
