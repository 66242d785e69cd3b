"""A trailer's storyboard: unedited, edited, at other lengths, and kept."""

import shutil
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from promovid import load_plan, make_plans, save_plan, save_storyboard
from promovid.errors import InputError
from promovid.formats.plan_file import plan_digest, revalidated
from promovid.media import fonts
from promovid.values import DATA
from tests import generated_film as made
from tests import generated_music
from tests.generated_film import SHOTS, shot_numbers, spans, texts
from tests.measure import cuts_in_track
from tests.tiny_product import SAMPLES

TRACKS = {
    "theme.wav": generated_music.band(50, bpm=100),
    "other.wav": generated_music.band(50, bpm=137),
}
SPOKEN = {"subtitles": SAMPLES / "film.srt", "duration": 30, "cards": ["ONE ROAD"]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trailers")
    made.write_film(folder / "the_long_walk.mkv")
    for name, track in TRACKS.items():
        track.write(folder / name)
    return folder


@pytest.fixture(autouse=True)
def work(monkeypatch, folder):
    monkeypatch.chdir(folder)
    return made.cheap_models(monkeypatch, folder / "cache")


def storyboard(film="the_long_walk.mkv", **options):
    save_storyboard(
        film, "story.yaml", force=True, **{"music": "theme.wav", "target_seconds": 20, **options}
    )
    return yaml.safe_load(Path("story.yaml").read_bytes())


def planned(story, **options):
    Path("edited.yaml").write_text(yaml.safe_dump(story))
    return make_plans("edited.yaml", **options)[0]


def frames_off_beat(plan, track):
    cuts = cuts_in_track(plan)
    beats, title = TRACKS[track].beats, [clip.scene for clip in plan.clips].index("title")
    off, off_half = (
        abs(cuts[:, None] - at).min(axis=1) for at in (beats, beats + np.diff(beats[:2]) / 2)
    )
    is_quick = np.array([plan.seconds(clip.frames) < 0.75 for clip in plan.clips[:-1]])
    return np.where(is_quick, np.minimum(off, off_half), off)[:title].max() * plan.fps


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"music": "none"},
        {"aspect": "9:16", "cards": ["SOON"], "cta": "Out now", "seed": 3},
        {"preset": "trailer-paper", "fps": "24000/1001"},
        {"title_at": "{}-{}".format(*SHOTS[8])},
    ],
)
def test_an_unedited_storyboard_gives_the_video_of_its_film(options):
    storyboard(**options)
    direct = made.plan_one("the_long_walk.mkv", **{"music": "theme.wav", **options})
    assert plan_digest(make_plans("story.yaml")[0]) == plan_digest(direct)


def test_an_unedited_storyboard_needs_no_shot_looked_at(work):
    storyboard()
    work.clear()
    make_plans("story.yaml")
    assert work["perceive"] == 0 and work["decoded"] < 20


@pytest.mark.parametrize("duration", [None, 8, 14, 26])
def test_other_music_and_lengths_keep_the_order_the_beat_and_the_films_cuts(duration):
    story = storyboard(fps=25)
    before = shot_numbers(planned(story))
    plan = planned(story, music="other.wav", duration=duration)
    after = shot_numbers(plan)
    assert after == [number for number in before if number in after]
    assert after == before or duration == 8
    assert frames_off_beat(plan, "other.wav") < 1
    assert duration in (None, plan.duration)


def test_a_length_beyond_the_shots_runs_on_but_not_into_what_is_excluded(caplog):
    story = storyboard(target_seconds=8, exclude=["20-30"])
    plan = planned(story, duration=20)
    assert plan.duration == 20 and "runs over the film's cut" in caplog.text
    assert all(a[1] <= b[0] + 0.01 for a, b in pairwise(sorted(spans(plan))))
    assert not any(start < 29.99 and end > 20.01 for start, end in spans(plan))


@settings(max_examples=6, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_cards_and_lines_stay_with_their_shots_in_any_order(data):
    story = storyboard(SAMPLES / "film.mp4", music="none", **SPOKEN)
    story["shots"] = shots = data.draw(st.permutations(story["shots"]))
    plan = planned(story)
    assert revalidated(plan) == plan and len(plan.clips) == len(shots)
    for clip, shot in zip(plan.clips, shots, strict=True):
        assert [text.text for text in clip.texts] == ([shot["card"]] if "card" in shot else [])
        assert [sound.text for sound in clip.sounds if sound.role == "speech"] == (
            [shot["line"]["text"]] if "line" in shot else []
        )
        assert clip.source_start == shot.get("start", 0)
    assert len(plan.speech()) >= 3


def test_a_line_runs_over_the_next_shots_and_is_not_cut_off():
    line = {"start": 6.7, "end": 10.7, "text": "We go at dawn."}
    shots = [{"start": 30, "seconds": 1, "line": line}, {"start": 40, "seconds": 1, "text": "Far"}]
    plan = planned({"source": str(SAMPLES / "film.mp4"), "music": "none", "shots": shots})
    ((sound, _, end),) = plan.timed_sounds()
    assert (sound.role, sound.source_start) == ("speech", pytest.approx(6.7))
    assert plan.clips[0].frames < end and plan.duration >= 4
    assert [text.text for text in plan.clips[1].texts] == ["Far"]


def spoken(plan):
    return plan.speech()


@pytest.mark.parametrize("duration", [6, 10, 15])
def test_a_much_shorter_length_has_whole_lines_or_none_and_cuts_on_beats(duration):
    plan = planned(storyboard(SAMPLES / "film.mp4", **SPOKEN), duration=duration)
    edges = [time for span in spoken(plan) for time in span]
    assert all(a - 0.3 <= b for a, b in pairwise([0, *edges, plan.duration]))
    assert edges or duration == 6
    assert frames_off_beat(plan, "theme.wav") < 1


def test_a_line_stays_in_step_when_its_shot_is_trimmed():
    shots = [
        {"start": 30, "seconds": 2},
        {"start": 7.5, "seconds": 2, "line": {"start": 6.75, "end": 8.75}},
    ]
    story = {"source": str(SAMPLES / "film.mp4"), "music": "none", "shots": shots}
    plan = planned(story)
    ((sound, first, _),) = plan.timed_sounds()
    assert sound.source_start - plan.seconds(first - plan.cuts[1]) == pytest.approx(7.5)
    assert not planned(story, exclude="6-7").timed_sounds()
    with pytest.raises(InputError, match="line: starts before the video does"):
        planned(story | {"shots": shots[::-1]})


def test_a_shot_without_a_wish_ends_with_the_films_own():
    shots = [{"start": SHOTS[number][0]} for number in (1, 3, 7)]
    plan = planned({"source": "the_long_walk.mkv", "music": "none", "shots": shots})
    assert shot_numbers(plan) == [1, 3, 7]


def test_an_included_shot_outlives_a_shorter_length():
    plan = planned(storyboard(), include="45", duration=5)
    assert any(SHOTS[n][0] <= 45 < SHOTS[n][1] for n in shot_numbers(plan))


def test_a_written_trailer_ends_on_its_title_and_may_show_a_logo_and_a_photo():
    shots = [
        {"logo": str(SAMPLES / "logo.png")},
        {"start": 4},
        {"source": str(SAMPLES / "dress/01_front.jpg")},
    ]
    plan = planned({"source": "the_long_walk.mkv", "title": "Walk", "shots": shots})
    assert [clip.scene for clip in plan.clips] == ["logo", "film", "film", "title"]
    assert [text.text for text in texts(plan)] == ["Walk"]
    assert plan.clips[0].layers[-1].logo and plan.clips[2].pictures[0].crop is None


@pytest.mark.parametrize("kept", ["story.yaml", "first.json"])
def test_keep_inherits_every_setting(kept):
    film, font = SAMPLES / "film.mp4", shutil.copy(fonts.BUNDLED["regular"], "brand.otf")
    attention = shutil.copy(DATA / "models" / "attention-nearest.json", "viewers.json")
    own = {"font": font, "attention": attention, "film_audio": "mix", "colour": "navy", **SPOKEN}
    storyboard(film, **own)
    first = made.plan_one(film, music="theme.wav", **own)
    save_plan(first, "first.json")
    struck = next(
        span
        for span, clip in zip(spans(first), (c for c in first.clips if c.source), strict=True)
        if clip.why[:4] != "says"
    )
    (second,) = make_plans(film, keep=kept, exclude=[struck])
    for name, value in first.notes.settings.given.items():
        assert second.notes.settings.given[name] == value or Path(value).samefile(
            second.notes.settings.given[name]
        )
    assert len(set(spans(first)) - set(spans(second))) == 1
    assert (second.cuts, second.music) == (first.cuts, first.music)
    assert texts(second) == texts(first)


def test_keep_holds_a_plans_own_edits_and_takes_new_words_and_frames():
    film = "the_long_walk.mkv"
    first = made.plan_one(film, music="theme.wav")
    picture = first.clips[1].pictures[0].model_copy(update={"crop": (0.1, 0.1, 0.6, 0.6)})
    clips = list(first.clips)
    clips[1] = clips[1].model_copy(update={"layers": (picture,)})
    save_plan(first.model_copy(update={"clips": clips}), "first.json")
    (retitled,) = make_plans(film, keep="first.json", title="Short Walk")
    assert retitled.clips[:-1] == load_plan("first.json").clips[:-1]
    assert [text.text for text in texts(retitled)] == ["Short Walk"]
    (tall,) = make_plans(film, keep="first.json", aspect="9:16")
    assert tall.width < tall.height and (tall.cuts, spans(tall)) == (first.cuts, spans(first))
