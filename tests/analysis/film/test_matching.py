import numpy as np
import pytest

from promovid.analysis.film.matching import MATCH, match_character, match_description
from promovid.analysis.film.search import PictureIndex
from promovid.analysis.picture.perception import picture_meaning, unit
from promovid.media.stills import read_still
from tests.conftest import ROOT
from tests.planted_meanings import plant_words, planted


def index_of(*pictures, motion=None, lettered=()):
    rows = np.arange(len(pictures))
    meanings = np.array([planted(words) for words in pictures])
    return PictureIndex(meanings, np.array(motion or rows * 0.0), np.isin(rows, lettered))


def rows(matches):
    return np.flatnonzero(matches >= MATCH).tolist()


@pytest.fixture
def planted_words(monkeypatch):
    plant_words(monkeypatch)


@pytest.mark.parametrize("count", [0, 1, 10, 19])
def test_a_subject_is_told_from_the_rest_however_often_it_is_seen(planted_words, count):
    index = index_of(*["rabbit meadow"] * count, *["bird meadow"] * (20 - count))
    assert rows(match_description(index, "a rabbit")) == list(range(count))


def test_a_card_matches_only_a_search_for_type(planted_words):
    index = index_of("rabbit", "rabbit meadow", "bird", "bird", lettered=[0])
    assert rows(match_description(index, "a rabbit")) == [1]
    assert match_description(index, "the title with a rabbit").argmax() == 0


def test_motion_counts_only_for_an_action(planted_words):
    index = index_of("chase rabbit", "chase rabbit", "bird", motion=[0.0, 0.5, 0.2])
    still, moving, _ = match_description(index, "a chase")
    assert moving > still
    assert np.ptp(match_description(index, "a rabbit")[:2]) == 0


def test_a_character_is_found_in_other_places_and_its_place_is_not():
    cast = [f"{who} {who} {where}" for who in ("rabbit", "bird") for where in ("meadow", "wood")]
    index = index_of(*cast * 2)
    assert rows(match_character(index, planted(cast[0]), np.arange(8) == 0)) == [0, 1, 4, 5]


def test_the_real_towers_find_a_photo_by_its_description():
    paths = sorted((ROOT / "sample_assets" / "dress").glob("0[157]_*.jpg"))
    photos = (read_still(path, longest_side=448).on((255,) * 3) for path in paths)
    meanings = unit(np.array([picture_meaning(photo) for photo in photos]))
    index = PictureIndex(meanings, np.zeros(3), np.zeros(3, bool))
    assert rows(match_description(index, "a belt")) == [1]
