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
    "no hours or milliseconds": SRT.replace("00:00:03,000", "00:03").replace("02,000", "02"),
    "microseconds": SRT.replace(",500", ",500000"),
    "timed words": VTT.replace("we go", "<00:01.900>we <00:02.100><c>go</c>"),
    "a faulty style": "[V4+ Styles]\nStyle: A,Arial,big,white\n" + ASS.replace("Dia", " dia"),
    "a drawing": ASS + "Dialogue: 0,0:00:05.00,0:00:07.00,A,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}",
    "sbv": "0:00:01.500,0:00:03.000\nWell, we go\nat dawn.\n\n"
    "0:01:02.000,0:01:04.250\nCafé & cake?\n",
    "microdvd": "{1}{1}20\n{30}{60}{y:i}Well, we go|at dawn.\n{1240}{1285}Café & cake?\n",
    "sami": "<sami><body><sync start=1500><p>Well, we go<br>at dawn.<sync start=3000><p>&nbsp;"
    "<sync start=62000><p>Café &amp; cake?<sync start=64250><p>&nbsp;</body></sami>",
    "ttml": '<tt xmlns="http://www.w3.org/ns/ttml"><!-- a --><body><div>'
    '<p begin="1.5s" end="3s">Well, we go<br/>at dawn.</p>'
    '<p begin="00:01:02.000" end="00:01:04.250">Café &amp; cake?</p></div></body></tt>',
    "direction marks": SRT.replace("at dawn.", "\u202bat dawn.&lrm;\u202c"),
    "rolling": "WEBVTT\n\n00:01.500 --> 00:02.000\n \nWell,\n\n"
    "00:02.000 --> 00:03.000\nWell, we go\nat dawn.\n\n00:03.000 --> 00:03.010\nat dawn.\n \n\n"
    "01:02.000 --> 01:04.250\nat dawn.\nCafé &amp; cake?\n",
    "doubled line ends": SRT.replace("\n", "\r\r\n"),
}


@pytest.mark.parametrize("kind", SAVED)
def test_subtitles_as_people_save_them(kind, tmp_path):
    (tmp_path / "film.srt").write_bytes(SAVED[kind].encode())
    assert read_subtitles(tmp_path / "film.srt") == CUES


@pytest.mark.parametrize("line_end", ["\n", "\r\r\n"])
@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("number", ["", "{}\n"])
def test_a_number_that_is_said_is_kept(tmp_path, number, gap, line_end):
    said = ["3", "It was\n1984", "1"]
    text = "".join(
        f"{number.format(n)}00:00:0{n},000 --> 00:00:0{n},500\n{words}\n{gap}"
        for n, words in enumerate(said, 1)
    )
    (tmp_path / "film.srt").write_bytes(text.replace("\n", line_end).encode())
    assert [cue.text for cue in read_subtitles(tmp_path / "film.srt")] == said


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"Just some notes", "holds no subtitles"),
        (SRT.encode("cp1252"), "line 8 is not UTF-8.*--encoding"),
        (b"PG\0\0\0\1\0\0\0\0\x16\0\x13", "picture subtitles"),
        (b"# VobSub index file, v7\n", "picture subtitles"),
        (SAVED["ttml"].replace("1.5s", "soon").encode(), "cannot be read .*soon.*Save it as .srt"),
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
