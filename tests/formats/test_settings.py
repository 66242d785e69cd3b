from fractions import Fraction
from pathlib import Path

import pytest

from promovid.errors import InputError
from promovid.formats.preset import parse_settings
from promovid.formats.settings import Settings


def parse(**values):
    return parse_settings(values, folder=Path("shop"), origin="a.yaml")


@pytest.mark.parametrize(
    ("key", "typed", "meant"),
    [
        ("aspect", "9:16", ((9, 16),)),
        ("aspect", "09:16:00", ((9, 16),)),
        ("aspect", "9x16, 1:1", ((9, 16), (1, 1))),
        ("aspect", "1.91:1", ((1.91, 1),)),
        ("aspect", "1,91:1", ((1.91, 1),)),
        ("aspect", "1:1,16:9", ((1, 1), (16, 9))),
        ("size", "1080 X 1920", (1080, 1920)),
        ("duration", "12,5", 12.5),
        ("duration", "1:30", 90),
        ("duration", "15 s", 15),
        ("fps", "29,97", Fraction(30000, 1001)),
        ("fps", "23.976", Fraction(24000, 1001)),
        ("price", "19.90", "19.90"),
        ("title", "No", "No"),
        ("poster", "Yes", True),
        ("quality", " Draft", "draft"),
        ("colour", "FF0000", "#ff0000"),
        ("colour", "Navy", "#000080"),
        ("motion", "12,5 %", 0.125),
        ("music", "None", "none"),
        ("music", "a.mp3", Path("shop/a.mp3")),
        ("points", "Light, airy", ("Light, airy",)),
        ("title_at", "1:00 \u2013 1:05", (60, 65)),
        ("focus", {"a.jpg": "0.5, 0.3"}, {"a.jpg": (0.5, 0.3)}),
        ("focus", {"a.jpg": "0,5; 0,3"}, {"a.jpg": (0.5, 0.3)}),
    ],
)
def test_values_mean_what_people_mean(key, typed, meant):
    assert getattr(parse(**{key: typed}), key) == meant


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"duraton": "9"}, "a.yaml: unknown key 'duraton'. Did you mean 'duration'"),
        ({"duration": "1,200"}, "a decimal or a thousands comma"),
        ({"duration": "soon"}, "duration: 'soon' is not a time"),
        ({"bpm": "nan"}, "bpm: should be"),
        ({"size": "1081x1920"}, "an even number"),
        ({"aspect": "0:0"}, "from 1:4 to 4:1"),
        ({"colour": "reddish"}, "is not a colour"),
        ({"title_at": "30-25"}, "should end after it starts"),
        ({"music": "builtin:clam"}, "Did you mean 'calm'"),
    ],
)
def test_a_wrong_value_is_named_with_its_remedy(values, message):
    with pytest.raises(InputError, match=message):
        parse(**values)


def test_full_width_digits_are_a_number():
    assert Settings(duration="\uff17\uff0e\uff15").duration == 7.5
