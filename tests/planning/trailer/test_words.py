import pytest

from promovid.cue import Cue
from promovid.planning.trailer.cards import film_title
from promovid.planning.trailer.dialogue import promising_lines
from promovid.planning.trailer.rules import Bounds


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
        ("No.", False),
    ],
)
def test_only_whole_sentences_are_lines(text, is_line):
    assert bool(promising_lines([Cue(10, 12, text)], Bounds(100, 85), 2)) == is_line


def test_lines_come_from_before_the_spoilers_and_stand_apart():
    cues = [Cue(start, start + 2, "We go at dawn.") for start in (10, 12.02, 40, 90)]
    assert promising_lines(cues, Bounds(100, 85), 2) == [cues[2]]
