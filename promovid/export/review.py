"""A plan as one page to review: its shots and why, what was left out, and its rhythm."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from promovid.analysis.music.features import MusicFeatures
from promovid.arrays import Floats, Pixels
from promovid.errors import InputError
from promovid.export.html import Markup, facts, jpeg_url, page, tag
from promovid.export.review_charts import loss_charts, saliency_strip, wundt_charts
from promovid.export.review_words import clock, words_heard, words_read
from promovid.files.names import folded
from promovid.formats.plan import EXCLUDED, SPOILERS, Clip, Dropped, Plan
from promovid.media.folder import ORIGINAL_OF, OWN_OUTPUT
from promovid.media.stills import is_still, read_still
from promovid.media.video import Video
from promovid.planning.wundt import WundtCurve
from promovid.render.compositor import pictures_at
from promovid.span import Span, overlaps

SHOT_SHORT_SIDE, DROPPED_LONG_SIDE = 300, 320
# A folder may hold thousands of photos. The rest are listed without pictures.
MAX_DROPPED_PICTURES = 60
RULER_MARKS = 8

STYLE = """
.strip { display: flex; height: 34px; }
.strip a { flex: none; display: grid; place-items: center; overflow: hidden; white-space: nowrap;
  background: #dbe8f6; box-shadow: inset 1px 0 white, inset -1px 0 white; border-radius: 5px;
  font-size: 12px; font-weight: 600; text-decoration: none; }
.strip a:hover { background: var(--accent); color: white; }
#saliency { display: block; width: 100%; height: 110px; margin-top: 6px; }
.ruler { position: relative; height: 20px; overflow: hidden; border-top: 1px solid var(--line); }
.ruler span { position: absolute; padding-left: 4px; border-left: 1px solid var(--line);
  white-space: nowrap; }
.shot:target { outline: 3px solid var(--accent); }
.shot header { display: flex; gap: 8px; width: 100%; justify-content: space-between; }
.line { display: grid; padding-left: 8px; border-left: 3px solid var(--accent); }
.strip .drawn { background: #cfd3da; }
.shot q { font-weight: 600; }
.dropped img { aspect-ratio: 4 / 3; object-fit: contain; background: #eceef2; }
.charts { display: flex; flex-wrap: wrap; justify-content: space-around; }
.charts > svg { width: min(100%, 500px); }
"""


def review_page(
    plan: Plan,
    name: str,
    *,
    tracks: Mapping[Path, MusicFeatures],
    storyline: tuple[Sequence[Floats], WundtCurve] | None,
) -> str:
    """`tracks` are the plan's music; `storyline` is a promo's topic runs and its curve."""
    return page(
        name,
        _facts(plan, tracks[plan.music.source] if plan.music else None),
        _rhythm(plan, tracks),
        _shots(plan),
        _score(plan, storyline),
        _dropped(_shareable(plan.notes.dropped)),
        style=STYLE,
    )


def _facts(plan: Plan, music: MusicFeatures | None) -> Markup:
    score = "persuasiveness" if plan.notes.kind == "promo" else "loss of attention"
    return facts(
        plan.notes.kind,
        f"{plan.duration:.1f} s",
        f"{len(plan.clips)} shot{'s' * (len(plan.clips) > 1)}",
        f"{plan.width} \u00d7 {plan.height}",
        f"{float(plan.fps):.5g} fps",
        plan.platform,
        f"\u266a {plan.music.source.stem}" if plan.music else "no music",
        music and music.tempo and f"{music.tempo:.0f} bpm",
        plan.notes.kind and plan.notes.score is not None and f"{score} {plan.notes.score:.2f}",
    )


def _rhythm(plan: Plan, tracks: Mapping[Path, MusicFeatures]) -> Iterator[Markup]:
    slots = (
        tag(
            "a",
            n,
            href=f"#shot-{n}",
            class_=None if clip.source else "drawn",
            title=clip.scene,
            style=f"width:{clip.frames / plan.frames:.3%}",
        )
        for n, clip in enumerate(plan.clips, 1)
    )
    step = next(s for s in (1, 2, 5, 10, 30, 60, 300) if s * RULER_MARKS >= plan.duration)
    marks = (
        tag("span", f"{second} s", style=f"left:{second / plan.duration:.3%}")
        for second in range(0, int(plan.duration - step / 2) + 1, step)
    )
    accents = None
    yield tag("h2", "Rhythm")
    if plan.music:
        accents = saliency_strip(plan, plan.music, tracks)
        yield _muted("Orange lines are cuts. Blue is the music's saliency: its peaks are accents.")
    ruler = tag("div", marks, class_="ruler muted small")
    yield tag("div", tag("nav", slots, class_="strip"), accents, ruler, class_="panel")


def _shots(plan: Plan) -> Iterator[Markup]:
    cuts = plan.cuts[:-1]
    frames = [cut + _telling_frame(plan, index) for index, cut in enumerate(cuts)]
    pictures = pictures_at(plan, frames, short_side=SHOT_SHORT_SIDE)
    cards = (_shot(plan, n, cuts[n], picture) for n, picture in enumerate(pictures))
    width = 260 if plan.width > plan.height else 170
    yield tag("h2", "Shots")
    yield tag("div", cards, class_="grid", style=f"--card:{width}px")


def _telling_frame(plan: Plan, index: int) -> int:
    """Late enough for the words to be in, and clear of transitions and fades."""
    clip, (before, after) = plan.clips[index], plan.handles(index)
    first, last = max(before, clip.fade_in), clip.frames - 1 - max(after, clip.fade_out)
    return min(max((first + 2 * last) // 3, 0), clip.frames - 1)


def _shot(plan: Plan, index: int, cut: int, picture: Pixels) -> Markup:
    clip, number = plan.clips[index], index + 1
    timing = f"{clock(plan.seconds(cut))} \u00b7 {plan.seconds(clip.frames):.1f} s"
    if clip.transition:
        timing += f" \u00b7 {clip.transition.kind} in"
    body = [
        tag("header", tag("h3", number), clip.scene and tag("span", clip.scene, class_="tag")),
        _muted(timing, small=True),
        clip.why and tag("p", clip.why),
        *words_read(clip),
        *words_heard(plan, index),
        _muted(_origin(clip), small=True),
    ]
    return tag(
        "article",
        tag("img", src=jpeg_url(picture), alt=f"Shot {number}"),
        tag("div", body, class_="body"),
        class_="card shot",
        id=f"shot-{number}",
    )


def _origin(clip: Clip) -> str:
    names = (
        layer.source.name + (f" at {clock(layer.source_start)}" if layer.source_start else "")
        for layer in clip.pictures
    )
    logos = (layer.source.name for layer in clip.layers if layer.kind == "picture")
    return ", ".join(dict.fromkeys(names)) or ", ".join(["drawn card", *dict.fromkeys(logos)])


def _score(plan: Plan, storyline: tuple[Sequence[Floats], WundtCurve] | None) -> Iterator[Markup]:
    if storyline:
        yield tag("h2", "Persuasiveness")
        yield _muted(
            "Too little stimulus bores, and too much tires. Each dot is a run of shots on one "
            "topic, best near the top of the curve. This is a model's estimate, not a measurement."
        )
        yield tag("div", wundt_charts(*storyline), class_="panel charts")
    elif any(clip.loss is not None for clip in plan.clips):
        yield tag("h2", "Attention")
        yield _muted(
            "How fast viewers' attention is expected to drift in each shot. Lower is better. "
            "This is a model's estimate, not a measurement."
        )
        yield tag("div", loss_charts(plan), class_="panel charts")


def _shareable(entries: Sequence[Dropped]) -> list[Dropped]:
    """Nothing that the user excluded, and nothing that may show it.

    That is also its Live Photo clip, its raw file, a range that meets it, and an earlier promo.
    """

    def shoot(entry: Dropped) -> tuple[Path, str]:
        return entry.source.parent, folded(entry.source.stem)

    excluded: dict[tuple[Path, str], list[Span]] = {}
    for entry in (entry for entry in entries if entry.why == EXCLUDED):
        excluded.setdefault(shoot(entry), []).append(_span(entry))
    return [
        entry
        for entry in entries
        if entry.why != OWN_OUTPUT
        and not any(overlaps(_span(entry), span) for span in excluded.get(shoot(entry), ()))
    ]


def _span(entry: Dropped) -> Span:
    return entry.start or 0, entry.end or math.inf


def _dropped(entries: Sequence[Dropped]) -> Iterator[Markup]:
    if not entries:
        return
    cards = []
    for index, entry in enumerate(entries):
        # An original shows whatever its edit has cropped or retouched away.
        is_private = entry.why.startswith((SPOILERS, ORIGINAL_OF))
        picture = _glimpse(entry) if index < MAX_DROPPED_PICTURES and not is_private else None
        times = "\u2013".join(clock(t) for t in (entry.start, entry.end) if t is not None)
        body = tag("p", entry.why), _muted(f"{entry.source.name} {times}".strip(), small=True)
        image = None if picture is None else tag("img", src=jpeg_url(picture), alt="")
        cards.append(tag("article", image, tag("div", body, class_="body"), class_="card dropped"))
    yield tag("h2", "Left out")
    yield tag("div", cards, class_="grid", style="--card:170px")


def _glimpse(entry: Dropped) -> Pixels | None:
    """None for a file that has gone, or that was left out because it cannot be read."""
    path: Path = entry.source
    try:
        if path.is_file() and is_still(path):
            return read_still(path, longest_side=DROPPED_LONG_SIDE).on((255, 255, 255))
        with Video(path) as video:
            start = entry.start or 0
            frame = next(video.frames(max((start + (entry.end or start)) / 2, 0)), None)
            size = video.size_within(DROPPED_LONG_SIDE)
            return video.convert.rgb(frame.image, size) if frame else None
    except InputError:
        return None


def _muted(words: str, *, small: bool = False) -> Markup:
    return tag("p", words, class_="muted small" if small else "muted")
