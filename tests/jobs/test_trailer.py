from contextlib import nullcontext
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from threading import Event

import cv2
import numpy as np
import pytest

from promovid import save_plan
from promovid.errors import InputError
from promovid.formats.preset import gather
from promovid.jobs.trailer_score import score_film
from promovid.media.subtitles import read_subtitles
from promovid.media.video import Video
from promovid.planning.trailer import footage, planner, shortlist
from promovid.render.compositor import pictures_at
from tests import generated_film as made
from tests import generated_music
from tests.generated_film import SHOTS, STORY_END, plan_all, plan_one, shot_numbers, spans, texts
from tests.measure import cuts_in_track

SAMPLES = Path(__file__).parents[2] / "sample_assets"
X264 = "x264-params"
ENCODINGS = {
    "fixed.mp4": {"options": {X264: "keyint=20:scenecut=0"}},
    "one-key.mkv": {"options": {X264: "keyint=infinite:scenecut=0"}},
    "intra.mov": {"options": {X264: "keyint=1"}},
    "open-gop.ts": {"options": {X264: "keyint=25:scenecut=0:open-gop=1"}},
    "hevc.mp4": {"codec": "libx265"},
    "vp9.webm": {"codec": "libvpx-vp9", "options": {"g": "60", "b": "400k"}},
}
# How often a film's frames may be decoded, if more than once. Where key frames are rarer than
# the windows, the bars, the probes and the windows each take up to one pass.
PASSES = {"one-key.mkv": 3, "hevc.mp4": 3, "vp9.webm": 2.5, "open-gop.ts": 1.1}


@pytest.fixture(scope="module")
def cache_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("trailer-cache")


@pytest.fixture(autouse=True)
def work(monkeypatch, cache_folder):
    return made.cheap_models(monkeypatch, cache_folder)


@pytest.fixture
def as_a_feature(monkeypatch):
    monkeypatch.setattr(footage, "SHORT_FILM_SECONDS", 0)


@pytest.fixture(params=["as it is", "with a pass over the whole film"])
def budget(request, monkeypatch, tmp_path, work):
    """Goes round an assertion on the frames decoded, which one needless pass must break."""
    monkeypatch.setenv("PROMOVID_CACHE", str(tmp_path / "cache"))
    if request.param == "as it is":
        return nullcontext()
    has_wasted = Event()

    def open_wastefully(video, *arguments, open_video=Video.__init__, **options):
        open_video(video, *arguments, **options)
        if not has_wasted.is_set():
            has_wasted.set()
            list(video.frames())

    monkeypatch.setattr(Video, "__init__", open_wastefully)
    return pytest.raises(AssertionError)


@pytest.fixture(scope="module")
def pictures():
    return made.film_pictures()


@pytest.fixture(scope="module")
def film(tmp_path_factory, pictures):
    return made.write_film(tmp_path_factory.mktemp("film") / "the_long_walk.mkv", pictures)


def assert_rules_kept(plan):
    numbers = shot_numbers(plan)
    assert len(numbers) == len(set(numbers)) >= 6
    assert not {made.BLACK, made.CAPTIONED} & set(numbers)
    assert not set(made.TWINS) <= set(numbers)
    assert max(end for _, end in spans(plan)) <= 0.85 * STORY_END + 0.1
    assert "title" in [clip.scene for clip in plan.clips[-3:]]


def test_a_trailer_keeps_the_rules_and_ends_on_the_title(film):
    plan = plan_one(film)
    assert_rules_kept(plan)
    assert (plan.width, plan.height, plan.fps, plan.music) == (*made.SIZE, made.FPS, None)
    assert [text.text for text in texts(plan)] == ["The Long Walk"]
    assert plan.notes.score == pytest.approx(sum(clip.loss for clip in plan.clips[:-1]), abs=1e-3)
    (credits,) = (note for note in plan.notes.dropped if note.why == "credits")
    assert STORY_END - 3 < credits.start <= STORY_END + 1.5


@pytest.mark.parametrize("name", ENCODINGS)
def test_windows_need_no_key_frames_at_cuts(name, pictures, tmp_path, work, as_a_feature, budget):
    plan = plan_one(made.write_film(tmp_path / name, pictures, **ENCODINGS[name]), duration=15)
    assert_rules_kept(plan)
    with budget:
        assert work["decoded"] < PASSES.get(name, 1) * len(pictures)


def test_the_work_does_not_grow_with_the_film(tmp_path, work, monkeypatch, as_a_feature, budget):
    monkeypatch.setattr("promovid.analysis.film.survey.MAX_PROBES", 40)
    monkeypatch.setattr(footage, "LONG_FILM_SECONDS", 0)
    monkeypatch.setattr(shortlist, "MIN_WINDOWS", 12)
    pictures = [p for n in range(200) for p in made.made.scene(n, 1, size=(64, 36)) * 40]
    plan_one(made.write_film(tmp_path / "long.mp4", pictures, options={"g": "20"}), duration=10)
    with budget:
        assert work["decoded"] < len(pictures) / 5
    assert work["perceive"] < 40


def test_a_second_trailer_reuses_the_analysis(film, work, monkeypatch, tmp_path, as_a_feature):
    monkeypatch.setenv("PROMOVID_CACHE", str(tmp_path))
    first = plan_one(film)
    assert work["perceive"] > 10
    work.clear()
    assert plan_one(film) == first
    assert plan_one(film, seed=3, exclude=["10-20"]) != first
    assert work["perceive"] == 0


def test_cuts_fall_on_beats_and_cards_too(film, tmp_path):
    track = generated_music.band(40, bpm=100)
    track.write(tmp_path / "theme.wav")
    cards = ["ONE ROAD", "No way back"]
    plan = plan_one(film, music=tmp_path / "theme.wav", duration=18, fps=25, cards=cards, flurry=0)
    cuts = cuts_in_track(plan)
    assert plan.frames == 450
    assert abs(cuts[:, None] - track.beats).min(axis=1).max() < 1 / 25
    assert [clip.texts[0].text for clip in plan.clips if clip.scene == "card"] == cards
    assert_rules_kept(plan)


def test_variants_open_differently_and_come_best_first(film):
    plans = plan_all(film, variants=3, duration=14)
    assert len({shot_numbers(plan)[0] for plan in plans}) == 3
    assert [plan.notes.score for plan in plans] == sorted(plan.notes.score for plan in plans)
    for plan in plans:
        assert_rules_kept(plan)


def test_exclude_bars_a_range_and_include_overrides_the_rules(film):
    last, captioned = SHOTS[-2], SHOTS[made.CAPTIONED]
    plan = plan_one(film, exclude=["0-0:12"], include=[f"{last[0]}-{last[1]}"])
    assert min(start for start, _ in spans(plan)) >= 12
    assert len(SHOTS) - 2 in shot_numbers(plan)
    moment = captioned[0] + 1
    assert any(a <= moment < b for a, b in spans(plan_one(film, include=[str(moment)])))


def test_a_revision_changes_only_what_it_must(film, tmp_path):
    first = plan_one(film, duration=14)
    save_plan(first, tmp_path / "first.json")
    struck = "{:.2f}-{:.2f}".format(*SHOTS[shot_numbers(first)[3]])
    second = plan_one(film, keep=tmp_path / "first.json", exclude=[struck])
    assert [n for n, clip in enumerate(second.clips) if clip != first.clips[n]] == [3]
    assert [clip.frames for clip in second.clips] == [clip.frames for clip in first.clips]
    assert_rules_kept(second)

    save_plan(second, tmp_path / "second.json")
    moment = SHOTS[-2][0] + 1
    third = plan_one(film, keep=tmp_path / "second.json", include=[str(moment)])
    assert sum(a != b for a, b in zip(second.clips, third.clips, strict=True)) == 1
    assert any(start <= moment < end for start, end in spans(third))
    assert [note.why for note in third.notes.dropped].count("excluded") == 1


def test_the_films_own_title_closes_the_trailer(film):
    start, end = SHOTS[8]
    plan = plan_one(film, title_at=f"{start}-{end}", cta="Out now", duration=16)
    *_, last, slate = plan.clips
    assert start <= last.source_start <= end - plan.seconds(last.frames) + 1e-6
    assert 8 not in shot_numbers(plan)
    assert not last.texts and "Out now" in [text.text for text in slate.texts]
    assert plan_one(film, title_at=f"{start}-{end}").clips[-1].scene == "own title"


def test_the_title_card_takes_the_brand(film):
    plan = plan_one(film, title="Walk", colour="#ffee00", logo=SAMPLES / "logo.png")
    (picture,) = pictures_at(plan, [plan.frames - 1])
    assert abs(picture[2, 2].astype(int) - (255, 238, 0)).max() <= 4
    assert picture[40:68].min() < 60  # dark type on a light card
    assert [layer.kind for layer in plan.clips[-1].layers][-2:] == ["text", "picture"]


def test_bars_leave_the_frame(pictures, tmp_path):
    boxed = [np.pad(picture, ((18, 18), (0, 0), (0, 0))) for picture in pictures[:300]]
    plan = plan_one(made.write_film(tmp_path / "boxed.mp4", boxed))
    assert plan.width == 192 and 100 <= plan.height <= 108
    (picture,) = pictures_at(plan, [0])
    assert picture[[0, -1]].mean(axis=(1, 2)).min() > 40


def test_a_vertical_trailer_follows_the_subject(pictures, tmp_path):
    def centre(time):
        start = max(start for start, _ in SHOTS if start <= time + 1e-6)
        return 0.15 + 0.06 * (time - start) + 0.5 * (round(start * 10) % 2)

    marked = [
        cv2.circle(picture.copy(), (round(192 * centre(n / 10)), 54), 13, (255, 0, 0), -1)
        for n, picture in enumerate(pictures[:400])
    ]
    plan = plan_one(made.write_film(tmp_path / "dot.mp4", marked), aspect="9:16")
    assert any(clip.pictures[0].crop_end for clip in plan.clips[:-1])
    for clip, (start, end) in zip(plan.clips[:-1], spans(plan), strict=True):
        (picture,) = clip.pictures
        for crop, time in ((picture.crop, start), (picture.crop_end or picture.crop, end - 0.1)):
            assert abs(crop.centre[0] - centre(time)) < 0.35 * crop.width


def test_a_film_too_short_for_a_set_length_is_refused_at_once(film, work, budget):
    with pytest.raises(InputError, match="too short for a trailer of 90 s"):
        plan_one(film, duration=90)
    assert work["perceive"] == 0
    with budget:
        assert work["decoded"] < 20


def test_a_short_film_gets_a_shorter_trailer(film, caplog):
    assert 15 < plan_one(film, target_seconds=90).duration < 55
    assert "trailer of only" in caplog.text


def test_faults_of_the_music_name_the_track(film, tmp_path, caplog):
    track = generated_music.clicks(12)
    for name in ("theme.wav", "copy.wav"):  # the second is analysed from the cache
        track.write(tmp_path / name)
        with pytest.raises(InputError, match=f"{name}: lasts 12.0 s, so it cannot start at 20 s"):
            plan_one(film, music=tmp_path / name, music_start=20)
    plan_one(film, music=tmp_path / "copy.wav", uncut_music=True)
    assert "copy.wav: is too short for" in caplog.text


@pytest.mark.parametrize("is_silent", [False, True])
def test_short_music_gets_one_notice_and_the_film_no_blame(film, tmp_path, caplog, is_silent):
    track = generated_music.silence(9) if is_silent else generated_music.clicks(9)
    track.write(tmp_path / "short.wav")
    plan = plan_one(
        film, music=tmp_path / "short.wav", target_seconds=90, uncut_music=not is_silent
    )
    (notice,) = caplog.messages
    assert f"too short for 90 s, so the video ends with it after {plan.duration:.1f} s" in notice
    assert ("is silent" in notice) == is_silent


def test_music_that_outlasts_the_shots_gets_no_blame(film, tmp_path, caplog):
    generated_music.clicks(70).write(tmp_path / "theme.wav")
    plan = plan_one(film, music=tmp_path / "theme.wav", target_seconds=90)
    (notice,) = caplog.messages
    assert f"trailer of only {plan.duration:.0f} s" in notice


def empty_shots(monkeypatch, every):
    """Of each `every` shots, one has no character."""
    gather_footage = planner.gather_footage
    empty = {"character": 0, "meaning": made.meaning(is_wide=False)}

    def emptied(*arguments, **options):
        found = gather_footage(*arguments, **options)
        takes = [t if n % every else replace(t, **empty) for n, t in enumerate(found.takes)]
        return replace(found, takes=takes)

    monkeypatch.setattr(planner, "gather_footage", emptied)


@pytest.mark.parametrize("bpm", [None, 90, 128])
@pytest.mark.parametrize(
    ("every", "seconds", "yields"), [(3, 60, True), (99, 60, False), (3, 14, False)]
)
def test_the_subject_rule_yields_whatever_the_music(
    film, tmp_path, monkeypatch, caplog, bpm, every, seconds, yields
):
    empty_shots(monkeypatch, every)
    music = {"music": tmp_path / "theme.wav"} if bpm else {}
    if bpm:
        generated_music.clicks(65, bpm=bpm).write(music["music"])
    plan_one(film, target_seconds=seconds, flurry=0, **music)
    assert ("Few shots show a character" in caplog.text) == yields


def test_a_set_length_loses_rules_before_its_pace(film, monkeypatch, caplog):
    empty_shots(monkeypatch, 3)
    frames = [clip.frames for clip in plan_one(film, duration=20, flurry=0).clips[:-1]]
    assert frames[0] > 2 * frames[-1]
    (notice,) = caplog.messages
    assert "Few shots show a character" in notice


def test_a_lost_pace_gets_a_notice(film, monkeypatch, caplog):
    empty_shots(monkeypatch, 3)
    assert plan_one(film, duration=22, ending="title").duration == 22
    assert "holds each for longer" in caplog.text


@pytest.mark.parametrize(
    ("ink", "options", "plate"),
    [
        (0, {}, "#ffffff"),
        (255, {}, None),
        (255, {"colour": "#ffffff"}, "#16171a"),
        (255, {"title_at": "{}-{}".format(*SHOTS[8]), "ending": "title"}, "#16171a"),
    ],
)
def test_a_logo_that_would_be_lost_gets_a_plate(film, tmp_path, ink, options, plate):
    logo = np.full((40, 40, 4), ink, np.uint8)
    logo[..., 3] = np.pad(np.full((20, 20), 255), 10)
    cv2.imwrite(str(tmp_path / "logo.png"), logo)
    assert plan_one(film, logo=tmp_path / "logo.png", **options).clips[-1].layers[-1].plate == plate


@pytest.mark.parametrize(("given", "drawn"), [("#101010", "#ffffff"), ("#ff0000", "#ff0000")])
def test_a_text_colour_is_kept_unless_it_would_be_lost(film, caplog, given, drawn):
    plan = plan_one(film, text_colour=given, cards=["SOON"], cta="Out now")
    assert {text.colour for text in texts(plan)} == {drawn}
    assert ("--text-colour" in caplog.text) == (given != drawn)


def test_one_single_shot_still_makes_a_trailer(tmp_path, caplog):
    plan = plan_one(made.write_film(tmp_path / "one.mp4", made.shot(1, 1) * 400), duration=12)
    shown = sorted(spans(plan))
    assert len(shown) > 3 and "look alike" in caplog.text
    assert all(a[1] <= b[0] + 0.002 for a, b in pairwise(shown))


@pytest.mark.parametrize("is_feature", [False, True])
@pytest.mark.parametrize("harm", ["truncated", "holed"])
def test_a_damaged_film_gives_a_trailer_of_the_rest(film, tmp_path, harm, is_feature, request):
    if is_feature:
        request.getfixturevalue("as_a_feature")
    data = film.read_bytes()
    middle = len(data) // 2
    rest = b"" if harm == "truncated" else bytes(middle // 4) + data[middle + middle // 4 :]
    (tmp_path / "harmed.mkv").write_bytes(data[:middle] + rest)
    plan = plan_one(tmp_path / "harmed.mkv", film_audio="mix")
    assert len(set(shot_numbers(plan))) >= 4  # half the film has no more that differ
    assert not plan.timed_sounds()


def test_a_black_film_is_refused(tmp_path):
    with pytest.raises(InputError, match="too few usable shots"):
        plan_one(made.write_film(tmp_path / "black.mp4", made.made.blank(200)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exclude": ["soon"]}, "exclude.*'soon' is not a time range"),
        ({"include": ["10:00"]}, "past its end"),
        ({"include": ["5"], "exclude": ["4-6"]}, "overlaps"),
        ({"include": [str(SHOTS[made.BLACK][0] + 2)]}, "no shot to include"),
        ({"title_at": "100-105"}, "past its end"),
        ({"cards": ["A card"] * 12, "duration": 8}, "--card"),
        ({"audio_track": "1"}, "no sound"),
    ],
)
def test_wrong_requests_are_named(film, options, message):
    with pytest.raises(InputError, match=message):
        plan_one(film, **options)


def test_the_films_sound_is_mixed_in_but_for_its_talk_or_left_out():
    film, options = SAMPLES / "film.mp4", {"subtitles": SAMPLES / "film.srt", "duration": 30}
    cues = read_subtitles(options["subtitles"])
    mixed = plan_one(film, film_audio="mix", **options)
    under = [sound for sound, *_ in mixed.timed_sounds() if sound.level_db < 0]
    heard = [span for span in spans(mixed) if any(s.source_start == span[0] for s in under)]
    assert heard and not any(
        a < c.end - 0.01 and c.start + 0.01 < b for a, b in heard for c in cues
    )
    assert not plan_one(film, film_audio="off", **options).timed_sounds()


@pytest.mark.parametrize("preset", ["action", "drama", "teaser", "trailer-paper"])
def test_each_preset_plans(film, preset):
    assert len(set(shot_numbers(plan_one(film, preset=preset, music=None)))) >= 4


def test_the_score_says_why_each_shot_is_barred(film):
    scores = score_film(film, gather(film, "trailer", {}).settings)
    barred = {round(score.start, 1): score.why for score in scores}
    assert barred[SHOTS[1][0]] is None and scores[1].loss > 0
    assert "text" in barred[SHOTS[made.CAPTIONED][0]]
    assert "spoiler" in barred[SHOTS[-2][0]]
    assert scores[-1].why == "credits"


def test_a_revision_keeps_the_spoiler_guard_and_obeys_a_stricter_one(film, tmp_path):
    first = plan_one(film, duration=8, spoiler_guard=0.3)
    save_plan(first, tmp_path / "first.json")
    struck = "{:.2f}-{:.2f}".format(*SHOTS[shot_numbers(first)[1]])
    second = plan_one(film, keep=tmp_path / "first.json", exclude=[struck])
    assert second.notes.settings.spoiler_guard == 0.3
    last = max(end for _, end in spans(second))
    assert last <= 0.7 * STORY_END + 1.1

    save_plan(second, tmp_path / "second.json")
    third = plan_one(film, keep=tmp_path / "second.json", spoiler_guard=1 - (last - 2) / STORY_END)
    assert max(end for _, end in spans(third)) < last
