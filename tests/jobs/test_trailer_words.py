"""A trailer's dialogue and title, from films and subtitles as people have them."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from promovid import progress
from promovid.errors import InputError
from promovid.media.subtitles import embedded_subtitles
from tests import generated_film as made
from tests.generated_film import plan_one

SAMPLES = Path(__file__).parents[2] / "sample_assets"
FILM = SAMPLES / "film.mp4"
SRT = (SAMPLES / "film.srt").read_text(encoding="utf-8")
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
        return [clip.why for clip in plan.clips if clip.sounds]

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
    assert lines(saying(typed)) == [f"says: {said}"] * 2


def test_the_encoding_reaches_the_subtitles(lines):
    assert lines(saying("Déjà l'aube."), "cp1252", encoding="cp1252") == ["says: Déjà l'aube."] * 2


@pytest.mark.parametrize("hour", ["01", "10"])
def test_times_may_start_at_a_timelines_hour(lines, hour):
    assert lines(re.sub(r"00(:\d\d:\d\d,)", rf"{hour}\1", SRT)) == lines(SRT) != []


@needs_ffmpeg
def test_times_may_follow_the_films_timecode(lines, tmp_path):
    film = ffmpeg(tmp_path, "-t", "24", "-c", "copy", "-timecode", "00:59:55:00", "a.mov")
    late = "01:00:01,750 --> 01:00:03,750\nWe go at dawn.\n"
    assert lines(late, film=film, duration=10) == ["says: We go at dawn."]


def test_microdvd_counts_the_films_frames(lines):
    assert lines("{162}{210}We go at dawn.\n") == ["says: We go at dawn."]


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
