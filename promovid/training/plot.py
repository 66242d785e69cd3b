"""Small charts as SVG, side by side."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from promovid.arrays import Floats
from promovid.training.held_out import HeldOut

WIDTH, HEIGHT = 460, 380
LEFT, RIGHT, TOP, BOTTOM = 62, 440, 58, 330
BLUE, ORANGE, GREY = "#1764ab", "#d9730d", "#888888"
MAX_TICKS = 6


@dataclass(frozen=True)
class Series:
    label: str
    x: Floats
    y: Floats
    colour: str
    joined: bool = True


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]


def held_out_chart(held_out: HeldOut, *, rows: str, unit: str) -> Chart:
    predicted, observed = next(iter(held_out.predictions.values())), held_out.observed
    ends = np.array([observed.min(), observed.max()])
    series = [Series("exact", ends, ends, GREY), Series(rows, predicted, observed, BLUE, False)]
    return Chart("Held out", f"predicted {unit}", f"observed {unit}", series)


def svg(charts: Sequence[Chart]) -> str:
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH * len(charts)}" height="{HEIGHT}" '
        'font-family="sans-serif" font-size="12" text-anchor="middle" fill="#222">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for index, chart in enumerate(charts):
        lines += [f'<g transform="translate({index * WIDTH})">', *_chart(chart), "</g>"]
    return "\n".join([*lines, "</svg>\n"])


class _Axis:
    def __init__(self, values: Floats, first_pixel: int, last_pixel: int) -> None:
        margin = 0.04 * (np.ptp(values) or 1)
        self._ends = values.min() - margin, values.max() + margin
        self._pixels = first_pixel, last_pixel

    def pixels(self, values: Floats) -> Floats:
        return np.asarray(np.interp(values, self._ends, self._pixels).round(1))

    def ticks(self) -> Iterator[tuple[str, float]]:
        low, high = self._ends
        power = 10.0 ** math.floor(math.log10((high - low) / MAX_TICKS))
        step = next(n * power for n in (1, 2, 5, 10) if n * power * MAX_TICKS >= high - low)
        values = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
        return zip((f"{value:g}" for value in values), self.pixels(values), strict=True)


def _chart(chart: Chart) -> Iterator[str]:
    across = _Axis(np.concatenate([series.x for series in chart.series]), LEFT, RIGHT)
    up = _Axis(np.concatenate([series.y for series in chart.series]), BOTTOM, TOP)
    yield _text(chart.title, (LEFT + RIGHT) / 2, 22, 'font-size="15" font-weight="bold"')
    yield _text(chart.x_label, (LEFT + RIGHT) / 2, HEIGHT - 12)
    yield _text(chart.y_label, -(TOP + BOTTOM) / 2, 18, 'transform="rotate(-90)"')
    for label, x in across.ticks():
        yield f'<path d="M{x} {TOP}V{BOTTOM}" stroke="#e6e6e6"/>' + _text(label, x, BOTTOM + 17)
    for label, y in up.ticks():
        yield f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#e6e6e6"/>'
        yield _text(label, LEFT - 6, round(y + 4), 'text-anchor="end"')
    for index, series in enumerate(chart.series):
        points = zip(across.pixels(series.x), up.pixels(series.y), strict=True)
        colour = series.colour
        if series.joined:
            path = " ".join(f"{x},{y}" for x, y in points)
            yield f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>'
        else:
            for x, y in points:
                yield f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}" opacity="0.65"/>'
        middle = round(LEFT + (RIGHT - LEFT) * (index + 0.5) / len(chart.series))
        key = "\u2014" if series.joined else "\u25cf"
        yield _text(f"{key} {series.label}", middle, TOP - 12, f'fill="{colour}"')


def _text(words: str, x: float, y: float, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'
