import shutil
import subprocess
from pathlib import Path

import pytest

from promovid.cue import Cue
from promovid.errors import InputError
from promovid.media.subtitles import embedded_subtitles, read_subtitles

FILM = Path(__file__).parents[2] / "sample_assets" / "film.mp4"
CUES = [Cue(1.5, 3.0, "Well, we go\nat dawn."), Cue(62.0, 64.25, "Café & cake?")]
SRT = """1
00:00:01,500 --> 00:00:03,000
<i>Well, we go</i>
at dawn.

2
00:01:02,000 --> 00:01:04,250
{\\an8}Café & cake?
"""
VTT = """WEBVTT

NOTE a remark

first
00:01.500 --> 00:03.000 line:90%
<v Ann>Well, we go
at dawn.

01:02.000 --> 01:04.250
Café &amp; cake?
"""
ASS = """[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:01:02.00,0:01:04.25,Default,,0,0,0,,Café & cake?
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,Not said.
Dialogue: 0,0:00:01.50,0:00:03.00,Default,,0,0,0,,{\\i1}Well, we go\\Nat dawn.
"""
SAVED = {
    "srt": SRT,
    "vtt": VTT,
    "ass": ASS,
    "windows": "\ufeff" + SRT.replace("\n", "\r\n"),
    "no blank lines": SRT.replace("\n\n", "\n"),
    "spaces": SRT.replace("\n", "  \n"),
    "points": SRT.replace(",500", ".5").replace(" --> ", "-->"),
    "doubled line ends": SRT.replace("\n", "\r\r\n"),
}


@pytest.mark.parametrize("kind", SAVED)
def test_subtitles_as_people_save_them(kind, tmp_path):
    (tmp_path / "film.srt").write_bytes(SAVED[kind].encode())
    assert read_subtitles(tmp_path / "film.srt") == CUES


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"Just some notes", "holds no subtitles"),
        (SRT.encode("cp1252"), "line 8 is not UTF-8"),
        (SRT.replace("00:01:02,000", "1m02").encode(), "line 7 has a time"),
    ],
)
def test_a_wrong_file_is_named(data, message, tmp_path):
    (tmp_path / "film.srt").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_subtitles(tmp_path / "film.srt")


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg to embed subtitles")
@pytest.mark.parametrize(
    ("name", "codec"), [("a.mkv", "srt"), ("b.mkv", "ass"), ("c.mp4", "mov_text")]
)
def test_the_track_in_the_language_of_the_sound_is_read(name, codec, tmp_path):
    (tmp_path / "fr.srt").write_text(SRT.replace("dawn", "aube"), encoding="utf-8")
    (tmp_path / "en.srt").write_text(SRT, encoding="utf-8")
    mapping = f"-i fr.srt -i en.srt -map 0 -map 1 -map 2 -c copy -c:s {codec}"
    tags = "-metadata:s:a:0 language=eng -metadata:s:s:0 language=fra -metadata:s:s:1 language=eng"
    command = ["ffmpeg", "-v", "error", "-i", FILM, *mapping.split(), *tags.split(), name]
    subprocess.run(command, cwd=tmp_path, check=True)
    found = embedded_subtitles(tmp_path / name)
    assert [cue.text for cue in found] == [cue.text for cue in CUES]
    assert found[1][:2] == pytest.approx(CUES[1][:2], abs=0.03)
    assert embedded_subtitles(FILM) == []
