"""Searches of a film whose shots are red, green or blue, by models that see only that."""

from pathlib import Path

import numpy as np
import pytest

from promovid.analysis.film import matching, search
from promovid.analysis.film.survey import survey_film
from promovid.errors import InputError
from promovid.formats.preset import gather
from promovid.jobs import query
from promovid.jobs.score import score
from promovid.jobs.trailer_direction import check_direction, read_direction
from tests.commands import promovid
from tests.generated_film import cheap_models
from tests.generated_video import blank, scene, write_video
from tests.planted_meanings import plant_words, planted

COLOURS = ("red", "green", "blue")
FPS, SIZE = 5, (96, 54)


def shot(seed, *colours):
    """Three seconds of each colour, with no cut between them."""
    tints = np.repeat(np.eye(3)[[COLOURS.index(colour) for colour in colours]], 3 * FPS, axis=0)
    frames = scene(seed, len(tints), size=SIZE)
    greys = (frame.mean(axis=2, keepdims=True) for frame in frames)
    return [(grey * (0.9 + 0.1 * t)).astype(np.uint8) for grey, t in zip(greys, tints, strict=True)]


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Red is at 3-6 s and, in a shot from 9 s, at 12-15 s. Blue is last, before black."""
    shots = [["green"], ["red"], ["green"], ["green", "red"], ["green"], ["blue"]]
    frames = [frame for seed, colours in enumerate(shots) for frame in shot(seed, *colours)]
    path = tmp_path_factory.mktemp("find") / "film.mp4"
    return write_video(path, frames + blank(FPS, size=SIZE), fps=FPS)


@pytest.fixture(autouse=True)
def looks(monkeypatch, film):
    """The pictures that the model has been given."""
    seen = []

    def picture_meaning(picture):
        seen.append(picture)
        return planted(COLOURS[picture.mean(axis=(0, 1)).argmax()])

    cheap_models(monkeypatch, film.parent / "cache")
    monkeypatch.setattr(search, "picture_meaning", picture_meaning)
    monkeypatch.setattr(search, "chance", lambda *_: 0)
    monkeypatch.setattr(query, "chance", lambda *_: 1)
    plant_words(monkeypatch)
    return seen


def settings_of(film, **options):
    return gather(film, "trailer", options).settings


def direction_of(film, **options):
    return read_direction(film, survey_film(film), settings_of(film, **options))


@pytest.mark.parametrize("wanted", ["something Red", "0:04", 4.5])
def test_whole_shots_are_listed_best_first(film, wanted):
    items = score(film, find=wanted).items
    matched = [(item.start, item.end) for item in items if item.match >= matching.MATCH]
    assert matched == [(3, 6), (9, 15)] and 12 < items[1].moment < 15
    assert [item.match for item in items] == sorted((item.match for item in items), reverse=True)


def test_the_command_prints_the_matches(film):
    best, *_ = promovid("score", film, "--find", "red", "--json").json["items"]
    assert (best["start"], best["end"]) == (3, 6) and best["match"] > matching.MATCH


def test_a_second_search_looks_at_no_picture(film, looks):
    score(film, find="red")
    looks.clear()
    best = score(film, find="blue").items[0]
    assert not looks and best.start == 18 and "--spoiler-guard" in best.why


def test_a_search_says_when_it_has_nothing(film, caplog):
    assert max(item.match for item in score(film, find="a rabbit").items) < matching.MATCH
    score(film, find="\u043f\u043e\u0433\u043e\u043d\u044f")
    assert "plainly matches 'a rabbit'" in caplog.text and "reads only English" in caplog.text


def test_what_cannot_be_searched_is_refused(film, tmp_path):
    (plan := tmp_path / "plan.json").write_text("{}")
    faults = [(film, "21.5", "is blank at"), (film, "1:00", "past its end")]
    for source, wanted, fault in [*faults, (plan, "red", "is a plan"), (tmp_path, "3", "no times")]:
        with pytest.raises(InputError, match=fault):
            score(source, find=wanted)


def test_a_direction_pulls_on_the_part_of_a_shot_that_matches(film):
    direction = direction_of(film, more=["0:04"], less=["green"])
    assert [direction.favour((t, t + 2)) for t in (3, 9, 12.5, 18.5)] == [1, -1, 1, 0]
    assert direction.wanted(5) == [(3, 6), (10.5, 15)] and not direction.notices
    assert direction.why((13, 14)) == "matches the character at 4 s"


def test_a_wish_that_cannot_be_met_is_told_and_has_no_pull(film):
    direction = direction_of(film, more=["a rabbit", "blue"])
    absent, barred = direction.notices
    assert "'a rabbit'" in absent and "'blue'" in barred and "--spoiler-guard" in barred
    assert not direction.wanted(5)


def test_without_a_wish_the_film_is_not_read(film):
    assert not read_direction(Path("missing.mp4"), None, settings_of(film)).wanted(5)


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"less": "2:00"}, "--less 120 is past its end"),
        ({"more": "01:07:00"}, "spreadsheet .* write 67"),
        ({"more": "A  Chase", "less": "a chase"}, "both name 'a chase'"),
        ({"more": "67", "less": "1:07"}, "both name the character at 67 s"),
        *[
            ({"more": text}, "neither a description nor one time")
            for text in (" ", "10-20", "-5", "1:07:00 AM", "00:01:07:12", "67 sec", "1,200")
        ],
    ],
)
def test_faults_are_named_before_any_search(film, options, fault):
    with pytest.raises(InputError, match=fault):
        check_direction(film, 100, settings_of(film, **options))


def test_words_with_figures_are_descriptions(film):
    settings = settings_of(film, more=["2 men", "the 1980s", "00:01:07.5"])
    parsed = [query.parse_query("--more", value).subject for value in settings.more]
    assert parsed == ["2 men", "the 1980s", 67.5]
