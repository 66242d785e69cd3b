"""A trailer's dialogue and title, from films and subtitles as people have them."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from promovid import progress
from promovid.errors import InputError
from promovid.formats.settings import TrailerSettings
from promovid.jobs.trailer_sound import read_dialogue, read_soundtrack
from promovid.media.subtitles import embedded_subtitles
from promovid.planning.trailer.dialogue import Dialogue, line_at, spine
from promovid.planning.trailer.rules import Bounds
from tests import generated_film as made
from tests.generated_film import plan_one

SAMPLES = Path(__file__).parents[2] / "sample_assets"
FILM = SAMPLES / "film.mp4"
SRT = (SAMPLES / "film.srt").read_text(encoding="utf-8")
WHOLE_FILM = Bounds(98, 98)
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg to embed tracks")


@pytest.fixture(scope="module")
def cache_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("words-cache")


@pytest.fixture(autouse=True)
def _cheap_models(monkeypatch, cache_folder):
    made.cheap_models(monkeypatch, cache_folder)


@pytest.fixture
def notices(monkeypatch):
    monkeypatch.setattr(progress, "notice", (told := []).append)
    return told


@pytest.fixture
def lines(tmp_path):
    def lines(text, codec="utf-8", film=FILM, duration=30, **options):
        (tmp_path / "a.srt").write_text(text, encoding=codec)
        plan = plan_one(film, subtitles=tmp_path / "a.srt", duration=duration, **options)
        return [s.text for clip in plan.clips for s in clip.sounds if s.role == "speech"]

    return lines


def saying(words):
    return re.sub(r"(-->.*\n).*", rf"\g<1>{words}", SRT)


def ffmpeg(folder, *arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-i", FILM, *arguments], cwd=folder, check=True)
    return folder / arguments[-1]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("我们天亮出发", "我们天亮出发"),
        ("\u202bنمضي عند الفجر.\u202c", "نمضي عند الفجر."),
        (".נצא עם שחר", "נצא עם שחר."),
        ("[softly] We go at dawn.", "We go at dawn."),
    ],
)
def test_every_convention_gives_lines(lines, typed, said):
    assert lines(saying(typed)) == [said]


def test_the_encoding_reaches_the_subtitles(lines):
    assert lines(saying("Déjà l'aube."), "cp1252", encoding="cp1252") == ["Déjà l'aube."]


@pytest.mark.parametrize("hour", ["01", "10"])
def test_times_may_start_at_a_timelines_hour(lines, hour):
    assert lines(re.sub(r"00(:\d\d:\d\d,)", rf"{hour}\1", SRT)) == lines(SRT) != []


@needs_ffmpeg
def test_times_may_follow_the_films_timecode(lines, tmp_path):
    film = ffmpeg(tmp_path, "-t", "24", "-c", "copy", "-timecode", "00:59:55:00", "a.mov")
    late = "01:00:01,750 --> 01:00:03,750\nWe go at dawn.\n"
    assert lines(late, film=film, duration=10) == ["We go at dawn."]


def test_microdvd_counts_the_films_frames(lines):
    assert lines("{162}{210}We go at dawn.\n") == ["We go at dawn."]


def test_another_films_subtitles_are_refused(lines):
    longer = "".join(f"00:{n:02}:06,750 --> 00:{n:02}:08,750\nWe go on.\n\n" for n in range(9))
    with pytest.raises(InputError, match=r"to 0:08:08, but film\.mp4 ends at 0:01:38"):
        lines(longer)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (saying("[wind howls]"), "only songs and sounds"),
        (saying("and so on,"), "no subtitle is a whole sentence"),
        ("00:01:30,000 --> 00:01:32,000\nWe are home.\n", "the credits, the ending"),
    ],
    ids=["sounds", "fragments", "ending"],
)
def test_the_notice_names_why_there_is_no_dialogue(lines, notices, text, cause):
    assert lines(text) == []
    assert cause in "".join(notices)


@needs_ffmpeg
@pytest.mark.parametrize(
    ("name", "cues"),
    [("Forced", 11), ("Signs & Songs", 11), ("Commentary", 11), ("SDH", 11), ("", 1)],
)
def test_the_plain_full_track_is_taken(tmp_path, name, cues):
    (tmp_path / "other.srt").write_text("\n\n".join(saying("Other.").split("\n\n")[:cues]))
    inputs = ["-i", "other.srt", "-i", SAMPLES / "film.srt", "-map", "0", "-map", "1", "-map", "2"]
    film = ffmpeg(tmp_path, *inputs, "-c", "copy", "-metadata:s:s:0", f"title={name}", "a.mkv")
    assert embedded_subtitles(film)[0].text == "Did you see that? A star fell!"


@needs_ffmpeg
def test_a_disc_is_named_by_its_folder_and_its_forced_track_is_explained(tmp_path, notices):
    disc = tmp_path / "THE_LONG_WALK" / "VIDEO_TS"
    disc.mkdir(parents=True)
    tags = ["-metadata", "title=DVD_VIDEO", "-metadata:s:s:0", "title=Forced"]
    film = ffmpeg(
        disc, "-i", SAMPLES / "film.srt", "-t", "12", "-c", "copy", *tags, "title_t00.mkv"
    )
    assert [text.text for text in made.texts(plan_one(film, film_audio="mix"))] == ["The Long Walk"]
    assert "only forced subtitles" in "".join(notices)
    assert made.texts(plan_one(film.rename(tmp_path / film.name))) == []
    assert "Give --title" in "".join(notices)


def dialogue_in(film, seconds=12, **options):
    settings = TrailerSettings(**options)
    soundtrack = read_soundtrack(film, settings, has_sound=True)
    return read_dialogue(soundtrack, settings, WHOLE_FILM, seconds=seconds)


def spine_of(dialogue, seconds=12):
    return [
        line.cue.text for line in spine(dialogue, seconds=seconds, bounds=WHOLE_FILM, variant=0)
    ]


def test_meaning_chooses_the_lines_and_a_synopsis_steers_it(tmp_path):
    filler = ["Do you want some tea?", "Put it by the door.", "Oh, thanks a lot.", "It is six."]
    story = ["We have guarded this lighthouse for years.", "If the light fails, they all drown."]
    dog = "The dog has hurt his paw."
    texts = enumerate([*filler[:2], story[0], dog, story[1], *filler[2:], "Watch and learn."])
    srt, synopsis = tmp_path / "a.srt", tmp_path / "synopsis.txt"
    srt.write_text(
        "".join(f"00:00:{10 + 6 * n},000 --> 00:00:{12 + 6 * n},000\n{t}\n\n" for n, t in texts)
    )
    assert spine_of(dialogue_in(FILM, subtitles=srt), 6) == [*story, "Watch and learn."]
    synopsis.write_text("A vet heals an injured puppy.")
    assert dog in spine_of(dialogue_in(FILM, subtitles=srt, synopsis=synopsis), 6)


def test_a_film_without_speech_loads_no_model_of_words(monkeypatch):
    monkeypatch.setattr("promovid.analysis.speech.whisper.whisper", pytest.fail)
    monkeypatch.setattr("promovid.analysis.speech.meaning.prepare", pytest.fail)
    assert dialogue_in(FILM, subtitles="none") == Dialogue([], [], [])


def test_talk_is_known_where_the_film_is_not_heard():
    dialogue = dialogue_in(FILM, subtitles=SAMPLES / "film.srt", film_audio="off")
    assert (dialogue.talk[0], len(dialogue.talk), dialogue.candidates) == ((6.75, 8.75), 11, ())


@needs_ffmpeg
def test_an_included_line_is_heard_without_subtitles(tmp_path):
    if b" flite " not in subprocess.check_output(["ffmpeg", "-v", "error", "-filters"]):
        pytest.skip("needs ffmpeg with flite, to make synthetic speech")
    voice = "flite=text='We leave in the morning.':voice=rms,adelay=3000,apad=whole_dur=8"
    mapped = ["-map", "0:v", "-map", "1:a", "-c:v", "copy", "-t", "8"]
    film = ffmpeg(tmp_path, "-f", "lavfi", "-i", voice, *mapped, "a.mp4")
    dialogue = dialogue_in(film, seconds=0, include=["4"])
    start, end, text = line_at(dialogue, (4, 4))
    assert (text, spine_of(dialogue)) == ("We leave in the morning.", [text])
    assert 2.9 < start < 3.3 and 4.2 < end < 5
    assert dialogue.talk == [pytest.approx((start, end), abs=0.1)]
