import pytest

from promovid.cue import Cue
from promovid.planning.trailer.sentences import sentences_in, speech
from promovid.planning.trailer.titles import film_title


@pytest.mark.parametrize(
    ("tag", "stem", "title"),
    [
        (None, "tears_of_steel", "Tears of Steel"),
        (None, "the-long-walk", "The Long Walk"),
        (None, "The.Long.Walk.2019.1080p.BluRay.x264-GRP", "The Long Walk"),
        (None, "Long Walk (2019)", "Long Walk"),
        (None, "Night Runner 2049", "Night Runner 2049"),
        (None, "Mr. Half-Moon", "Mr. Half-Moon"),
        (None, "1917", "1917"),
        ("a quiet title", "other", "a quiet title"),
        ("R.E.D.", "other", "R.E.D."),
        ("Long.Walk.2019.720p", "other", "Long Walk"),
        (" ", "walk", "Walk"),
        *(
            (junk, "Long Walk", "Long Walk")
            for junk in (
                *("DVD_VIDEO", "LOGICAL_VOLUME_ID", "LNG_WLK_D1_WS", "BD-ROM", "Untitled"),
                *("Untitled Project", "Sequence 01", "Timeline 1", "My Movie 2", "VTS_01_1"),
                *("title_t00", "Title 1", "www.films.example", "https://example.com/a", "Video"),
                *("Encoded by Somebody", "IMG_2041.MOV", "This video is about My Movie"),
            )
        ),
        *(
            ("Long Walk", junk, "Long Walk")
            for junk in ("VTS_01_1", "title_t00", "00001", "Sequence 01", "other_name")
        ),
        *(
            (None, junk, "")
            for junk in ("VTS_01_1", "B1_t03", "GX010042", "A001C003_240101", "2024-05-01 10-22-33")
        ),
        *(
            (title, "other", title)
            for title in ("1917", "300", "M3GAN", "[REC] 2", "Video Nasty", "Project X", "THX 1138")
        ),
        ("LONGWALK", "The Long Walk", "The Long Walk"),
        ("WALK", "Long Walk (2019)", "Long Walk"),
        ("SONY DVD RECORDER VOLUME", "Long Walk", "Long Walk"),
        ("Group - Long.Walk.2019.EXTENDED.720p", "other", "Long Walk"),
        ("Unknown", "Unknown (2011)", "Unknown"),
        (None, "My Old Pal", "My Old Pal"),
        ("THE_LONG_WALK_II_DISC1", "title_t00", "The Long Walk II"),
        ("films.org - Long Walk", "other", "Long Walk"),
        ("Long Walk - Disc 1", "other", "Long Walk"),
        ("long_walk_v3.mov", "00001", "Long Walk"),
        (None, "Long Walk_t00", "Long Walk"),
        (None, "[Group] Long Walk [1080p][0A1B2C3D]", "Long Walk"),
        (None, "Long Walk (2019) {imdb-tt0000001}", "Long Walk"),
        (None, "Night Runner 2049 (2017)", "Night Runner 2049"),
        (None, "1917.2019.2160p", "1917"),
        (None, "2012 (2009)", "2012"),
        (None, "[REC] (2007)", "[REC]"),
        (None, "The.Net.1995.720p", "The Net"),
        (None, "The.Net", "The Net"),
        (None, "Long Walk (2024) - Bluray-1080p", "Long Walk"),
        *(
            (junk, "Long Walk", "Long Walk")
            for junk in ("CDROM", "SONY", "Clip - Made with Cutter")
        ),
        *((None, name, name) for name in ("Movie 43", "Chapter 27", "R2-D2", "Produced by Us")),
    ],
)
def test_a_title_loses_the_marks_of_a_file_name(tag, stem, title):
    assert film_title(tag, stem) == title


@pytest.mark.parametrize(
    ("text", "is_line"),
    [
        ("We go at dawn.", True),
        ("Where is\nthe key?", True),
        ("我们天亮出发。", True),
        ("If we go at dawn,", False),
        ("and then we rest.", False),
        ("I only thought...", False),
        ("[door slams]", False),
        ("- Ready?\n- Not yet.", False),
        ("♪ Sing it again! ♪", False),
        ("Subtitles made by a friend.", False),
    ],
)
def test_only_whole_sentences_are_lines(text, is_line):
    assert bool(sentences_in(speech([Cue(10, 12, text)]))) == is_line


@pytest.mark.parametrize(
    ("texts", "lines"),
    [
        (["我们天亮出发", "如果下雨的话\uff0c", "我们就留在家里"], [0, 1]),
        (["เราจะไปตอนเช้า", "กุญแจอยู่ที่ไหน"], [0, 1]),
        (["We go at dawn", "If it should rain", "we stay at home"], [0, 1]),
        (["we go at dawn", "bring the key"], [0, 1]),
        (["We go at dawn.", "Three years later", "It is all gone.", "Come inside."], [0, 1, 3]),
        (["THE HARBOUR"], []),
        (["[wind]", "ANN: We go at dawn.", "(softly) Bring the key."], [1, 2]),
        (["ANN: We go at dawn.\nBOB: Why?"], []),
        (["「鍵はどこですか。」", "ہم صبح جائیں گے\u06d4", "ჩვენ დილით მივდივართ."], [0, 1, 2]),
    ],
)
def test_a_sentence_is_whole_by_the_conventions_of_its_file(texts, lines):
    cues = [Cue(10 + 2.5 * n, 12 + 2.5 * n, text) for n, text in enumerate(texts)]
    found = sentences_in(speech(cues))
    assert sorted(cue.start for cue in found) == [cues[n].start for n in lines]


@pytest.mark.parametrize(
    ("texts", "whole"),
    [
        (["If it rains,", "we stay\nat home."], ["If it rains, we stay at home."]),
        (["I was young...", "...and a fool."], ["I was young and a fool."]),
        (["We have about...", "That is enough."], ["That is enough."]),
        (["如果下雨\uff0c", "就留下。"], ["如果下雨\uff0c就留下。"]),
    ],
)
def test_a_sentence_over_two_cues_is_joined(texts, whole):
    cues = [Cue(10, 12, texts[0]), Cue(12, 14, texts[1])]
    assert [cue.text for cue in sentences_in(cues)] == whole
