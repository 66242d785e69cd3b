"""The review page's charts, as inline SVG."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from promovid.analysis.music.features import CURVE_RATE, MusicFeatures
from promovid.arrays import Floats
from promovid.export.html import Markup, tag
from promovid.formats.plan import Music, Plan
from promovid.planning.wundt import PRIOR, WundtCurve, persuasiveness, run_intensity
from promovid.training import plot
from promovid.training.plot import BLUE, GREY, ORANGE, Chart, Series

# About one column a pixel. Each takes its highest value, so that no accent is averaged away.
COLUMNS, ROWS = 1200, 100


def saliency_strip(plan: Plan, music: Music, tracks: Mapping[Path, MusicFeatures]) -> Markup:
    """The saliency of the music as it is heard, with a line at each cut. It fits any width."""
    count = max(round(plan.duration * CURVE_RATE), 1)
    curve = np.zeros(count)
    for source, passage in music.sourced_passages():
        at, first = (round(seconds * CURVE_RATE) for seconds in (passage.at, passage.start))
        heard = tracks[source].saliency[first : first + count - at]
        curve[at:] = np.pad(heard, (0, count - at - len(heard)))
    starts = np.unique(np.arange(COLUMNS) * count // COLUMNS)
    heights = np.maximum.reduceat(curve, starts) / (curve.max() or 1)
    outline = " ".join(
        f"{x:.1f},{y:.0f}"
        for x, y in zip(starts * COLUMNS / count, ROWS * (1 - 0.95 * heights), strict=True)
    )
    cuts = "".join(f"M{cut * COLUMNS / plan.frames:.1f} 0V{ROWS}" for cut in plan.cuts[1:-1])
    return tag(
        "svg",
        tag("polygon", points=f"0,{ROWS} {outline} {COLUMNS},{ROWS}", fill=BLUE, opacity=0.55),
        tag("path", d=cuts, stroke=ORANGE, stroke_width=2, vector_effect="non-scaling-stroke"),
        id="saliency",
        viewBox=f"0 0 {COLUMNS} {ROWS}",
        preserveAspectRatio="none",
        role="img",
        aria_label="Cuts over the music's saliency",
    )


def wundt_charts(runs: Sequence[Floats], curve: WundtCurve) -> list[Markup]:
    stimuli = np.array([run_intensity(run, curve) for run in runs])
    reach = curve.reward.midpoint + curve.punishment.midpoint
    grid = np.linspace(0, max(reach, float(stimuli.max())), 80)
    name = "the curve (a prior)" if curve == PRIOR else "the fitted curve"
    bell = [
        Series(name, grid, persuasiveness(grid, curve), ORANGE),
        Series("runs of one topic", stimuli, persuasiveness(stimuli, curve), BLUE, joined=False),
    ]
    shots = np.vstack(runs)
    numbers = np.arange(1.0, len(shots) + 1)
    colours = {"novelty": GREY, "aesthetics": BLUE, "arousal": ORANGE}
    features = [
        Series(label, numbers, values, colour)
        for (label, colour), values in zip(colours.items(), shots.T, strict=True)
    ]
    return [
        _inline(Chart("Wundt curve", "stimulus intensity", "persuasiveness", bell)),
        _inline(Chart("What each picture adds", "picture", "score", features)),
    ]


def loss_charts(plan: Plan) -> list[Markup]:
    edges = np.array([plan.seconds(cut) for cut in plan.cuts])
    lost = np.array([clip.loss or 0 for clip in plan.clips])
    steps = Series(
        "each shot", np.repeat(edges, 2)[1:-1], np.repeat(lost / np.diff(edges), 2), BLUE
    )
    total = Series("so far", edges, np.cumsum([0, *lost]), ORANGE)
    return [
        _inline(Chart("Loss of attention", "seconds", "loss a second", [steps])),
        _inline(Chart("Total loss", "seconds", "loss", [total])),
    ]


def _inline(chart: Chart) -> Markup:
    box = f"0 0 {plot.WIDTH} {plot.HEIGHT}"
    return tag("svg", Markup(plot.svg([chart])), viewBox=box, role="img", aria_label=chart.title)
