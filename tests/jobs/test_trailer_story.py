"""A trailer's structure, and its lines over its shots."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from promovid import save_plan
from promovid.analysis.film import refine
from promovid.analysis.picture.perception import examples
from promovid.jobs import trailer
from promovid.media.subtitles import read_subtitles
from promovid.planning.trailer import planner, rules
from promovid.planning.trailer.direction import Direction, Wish
from promovid.span import overlaps
from tests import generated_film as made
from tests import generated_music
from tests.generated_film import SHOTS, plan_one, shot_numbers, spans
from tests.measure import cuts_in_track
from tests.tiny_product import SAMPLES

TRACK = generated_music.band(45, bpm=100)
SPOKEN = {"subtitles": SAMPLES / "film.srt", "duration": 30, "effects": "off"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stories")
    TRACK.write(folder / "theme.wav")
    return folder


@pytest.fixture(scope="module")
def film(folder):
    return made.write_film(folder / "the_long_walk.mkv")


@pytest.fixture(autouse=True)
def work(monkeypatch, folder):
    return made.cheap_models(monkeypatch, folder / "cache")


def scenes(plan):
    return [clip.scene for clip in plan.clips]


def heard(plan):
    """Each line's text, its span in the film, and how much later the film is than the trailer."""
    for sound, start, end in plan.timed_sounds():
        if sound.role == "speech":
            span = sound.source_start, sound.source_start + plan.seconds(end - start)
            yield sound.text, span, sound.source_start - plan.seconds(start)


def test_a_trailer_goes_from_its_logo_through_a_flurry_to_its_slate(film, folder, monkeypatch):
    monkeypatch.setattr(rules, "look_alike", lambda *_: False)  # or too few shots are left
    brand = {"logo": SAMPLES / "logo.png", "cta": "Out now", "quotes": ["Grand -- The Post"]}
    plan = plan_one(film, music=folder / "theme.wav", duration=28, fps=25, **brand)
    assert scenes(plan)[0] == "logo" and scenes(plan)[-3:] == ["title", "button", "slate"]
    assert plan.clips[1].why.startswith("establishing")
    quote = plan.clips[scenes(plan).index("quote")]
    assert ["Grand" in quote.texts[0].text, "The Post" in quote.texts[-1].text] == [True, True]
    assert {text.text for text in plan.clips[-1].texts} == {"The Long Walk", "Out now"}
    lengths = np.diff(spans(plan)).ravel()
    assert 0.18 <= np.mean(lengths < 0.75) <= 0.56 and (lengths[:3] >= 0.75).all()
    off_beat = abs(cuts_in_track(plan)[:-2, None] - TRACK.beats).min(axis=1)
    is_half = abs(off_beat - 0.3) < 0.05
    assert is_half.any() and (off_beat[~is_half] < 0.04).all()


@pytest.mark.parametrize(
    ("options", "ending"),
    [
        ({"preset": "drama", "cta": "Out now"}, ["film", "title", "slate"]),
        ({"preset": "trailer-paper", "cta": "Out now"}, ["film", "film", "title"]),
        ({"duration": 12, "cta": "Out now"}, ["film", "film", "title"]),
        ({"preset": "action", "duration": 22}, ["title", "button", "slate"]),
    ],
)
def test_a_preset_and_a_length_shape_the_ending(film, options, ending):
    plan = plan_one(film, target_seconds=26, **options)
    assert scenes(plan)[-3:] == ending
    assert plan.clips[0].why.startswith("cold open") == (options.get("preset") == "action")


def test_cause_comes_before_effect(film):
    starts = [start for start, _ in spans(plan_one(film))]
    assert not any(0 < first - second < 4 for first, second in combinations(starts, 2))


def test_a_wide_shot_needs_no_character(film, monkeypatch, caplog):
    gather_footage = planner.gather_footage

    def with_a_landscape(*arguments, **options):
        found = gather_footage(*arguments, **options)
        first, *rest = (replace(t, meaning=made.meaning(is_wide=False)) for t in found.takes)
        first = replace(first, character=0, meaning=made.meaning(is_wide=True))
        return replace(found, takes=[first, *rest])

    monkeypatch.setattr(planner, "gather_footage", with_a_landscape)
    assert shot_numbers(plan_one(film))[0] == 0 and not caplog.text


def test_type_on_a_sign_is_no_caption(film, monkeypatch, tmp_path):
    def reasons():
        return [note.why for note in plan_one(film).notes.dropped]

    assert "text, a logo or credits" in reasons()
    perceive, sign = refine.perceive, examples("sign")["high"][0]
    monkeypatch.setattr(
        refine, "perceive", lambda p: [replace(s, meaning=sign) for s in perceive(p)]
    )
    monkeypatch.setattr(refine, "picture_meaning", lambda _: sign)
    monkeypatch.setenv("PROMOVID_CACHE", str(tmp_path))
    assert "text, a logo or credits" not in reasons()


@pytest.mark.parametrize("is_kept", [False, True])
def test_more_and_less_change_the_shots(film, monkeypatch, tmp_path, is_kept):
    first = plan_one(film, duration=8)
    used = shot_numbers(first)
    liked, disliked = next(n for n in (8, 16, 12, 4, 6) if n not in used), used[1]
    more, less = ((Wish("'it'", np.eye(len(SHOTS))[number]),) for number in (liked, disliked))
    direction = Direction(np.array(SHOTS), np.array(SHOTS), more, less)
    monkeypatch.setattr(trailer, "read_direction", lambda *_: direction)
    save_plan(first, tmp_path / "first.json")
    kept = {"keep": tmp_path / "first.json"} if is_kept else {"duration": 8}
    plan = plan_one(film, more="a dog", less="a cat", **kept)
    assert liked in shot_numbers(plan) and disliked not in shot_numbers(plan)
    assert "matches 'it'" in plan.clips[shot_numbers(plan).index(liked)].why


def test_lines_are_whole_and_no_talk_is_seen_unheard():
    plan = plan_one(SAMPLES / "film.mp4", music="builtin:drive", **SPOKEN)
    cues, lines = read_subtitles(SPOKEN["subtitles"]), list(heard(plan))
    assert len(lines) >= 3 and plan.music.duck_db <= -12
    for text, (start, end), _ in lines:
        (cue,) = (cue for cue in cues if cue.text == text)
        assert start <= cue.start + 0.2 and cue.end - 0.2 <= end
    in_step = 0
    for cut, clip in zip(plan.cuts, plan.clips, strict=False):
        start, end = clip.source_start, clip.source_start + plan.seconds(clip.frames)
        for cue in (c for c in cues if clip.source and min(c.end, end) - max(c.start, start) > 0.2):
            (lag,) = (lag for text, _, lag in lines if text == cue.text)
            assert lag == pytest.approx(start - plan.seconds(cut), abs=0.002)
            in_step += 1
    assert in_step


@pytest.mark.parametrize("is_kept", [False, True])
def test_an_included_line_is_heard_once(tmp_path, is_kept):
    film, options = SAMPLES / "film.mp4", {**SPOKEN, "dialogue_share": 0.1}
    first = plan_one(film, **options)
    said = [text for text, *_ in heard(first)]
    cue = next(cue for cue in read_subtitles(SPOKEN["subtitles"]) if cue.text not in said)
    save_plan(first, tmp_path / "first.json")
    options = {"keep": tmp_path / "first.json"} if is_kept else options
    plan = plan_one(film, include=[str(round(cue.start + 0.5, 2))], **options)
    assert [text for text, *_ in heard(plan)].count(cue.text) == 1


def test_a_speaker_goes_with_an_excluded_line(tmp_path):
    save_plan(first := plan_one(SAMPLES / "film.mp4", **SPOKEN), tmp_path / "first.json")
    start, end = next(s for _, s, _ in heard(first) if any(overlaps(s, c) for c in spans(first)))
    plan = plan_one(SAMPLES / "film.mp4", keep=tmp_path / "first.json", exclude=[(end - 0.2, end)])
    assert not any(overlaps((start + 0.2, end - 0.2), span) for span in spans(plan))


def test_a_narrow_frame_takes_few_shots_that_its_crop_would_lose(film, monkeypatch):
    def merit(subjects, ratio):
        return float(ratio > 1 or subjects not in slight)

    def gather(*arguments, gather=planner.gather_footage, **options):
        found = gather(*arguments, **options)
        slight.update({take.subjects: take.span for take in found.takes[::2]})
        return found

    slight = {}
    monkeypatch.setattr(planner, "gather_footage", gather)
    monkeypatch.setattr(rules, "crop_merit", merit)
    wide, tall = (spans(plan_one(film, size=size)) for size in ("192x108", "108x192"))
    counts = [sum(overlaps(a, b) for a in cut for b in {*slight.values()}) for cut in (wide, tall)]
    assert counts[1] / len(tall) <= 0.3 < counts[0] / len(wide)
