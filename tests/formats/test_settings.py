from fractions import Fraction
from pathlib import Path

import pytest

from promovid.errors import InputError
from promovid.formats.preset import parse_settings
from promovid.formats.settings import SETTINGS, SHOT_SETTINGS, Settings, kinds_with
from promovid.values import BUILTIN_MUSIC


def parse(**values):
    return parse_settings(
        values, (kinds_with(*values) or ["promo"])[0], folder=Path("shop"), origin="a.yaml"
    )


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


SHARED = {
    **{"preset": "default", "description": "No", "encoding": "windows-1252", "duration": 12.25},
    **{"target_seconds": 9, "aspect": ["9:16", "1.7777777:1"], "size": "1080x1920"},
    **{"fps": "30000/1001", "platform": "tiktok", "quality": "high", "poster": True},
    **{"music": "./none", "default_music": "builtin:calm", "music_start": 0.00001, "bpm": 99.5},
    **{"uncut_music": True, "effects": "off", "burn_captions": True},
    **{"voice": "en_US-john-medium", "script": "No. 5 costs $1,200."},
    **{"montage": "even", "look": "./mine", "title": "", "cta": "19.90", "logo": "../logo.png"},
    **{"colour": "#ff0000", "text_colour": "#000080", "font": "Noto Sans", "variants": 2},
    **{"seed": 7, "keep": "cuts/a.yaml"},
}
EVERY_SETTING = {
    "promo": {
        **{"hook": "Yes", "old_price": "19.90", "badge": "30%", "code": "007"},
        **{"small_print": "Until 1.5.", "accent": "#ffe14d"},
        **{"kind": "promo", "points": ["a, b"], "price": "5", "captions": {"a.jpg": "No"}},
        **{"backdrop": "#ffffff", "exclude": ["1-2"], "include": ["3"], "first": "1", "last": "2"},
        **{"focus": {"a.jpg": "0.00001, 1"}, "skip_unreadable": False, "topics": 2, "motion": 0.1},
        **{"storyline": "paper", "shot_seconds": 2, "max_shots": 4, "moves": ["pan", "hold"]},
        **{"transition": "cut", "curve": "c.json", "taste": ["t.json"]},
    },
    "trailer": {
        **{"kind": "trailer", "cards": ["a"], "exclude": ["12.5-20"], "include": ["0", "60-100"]},
        **{"quotes": ["Fine -- A paper"], "more": ["a chase"], "less": ["1:07"], "synopsis": "Up"},
        **{"flurry": 0.2, "opening": "action", "ending": "slate", "dialogue_share": 0.5},
        **{"title_at": "1-2", "spoiler_guard": 0.2, "opening_shot_seconds": 2, "audio_track": "1"},
        **{"climax_shot_seconds": 1, "film_audio": "off", "subtitles": "none"},
        **{"attention": "a.json"},
    },
}


def as_text(value):
    if isinstance(value, dict):
        return {key: as_text(item) for key, item in value.items()}
    return [*map(as_text, value)] if isinstance(value, list) else str(value)


@pytest.mark.parametrize("kind", SETTINGS)
def test_every_setting_is_written_as_it_was_typed_and_read_back(tmp_path, kind):
    typed = SHARED | EVERY_SETTING[kind]
    assert typed.keys() == SETTINGS[kind].model_fields.keys()
    settings = parse_settings(typed, kind, folder=tmp_path, origin="")
    assert (settings.look, settings.default_music) == (
        tmp_path / "mine",
        BUILTIN_MUSIC / "calm.opus",
    )
    written = settings.model_dump(mode="json", exclude_unset=True, context=tmp_path)
    assert written == typed
    for values in (as_text(written), settings.given):
        assert parse_settings(values, kind, folder=tmp_path, origin="") == settings


def test_a_trailer_s_moments_and_ranges_are_seconds():
    typed = {"include": ["1:05", 7, "10-12,5"], "exclude": "0:30 - 1:00"}
    settings = parse_settings(typed, "trailer", folder=Path(), origin="")
    assert (settings.include, settings.exclude) == (((65, 65), (7, 7), (10, 12.5)), ((30, 60),))
    with pytest.raises(InputError, match=r"exclude.*'30' is not a time range"):
        parse_settings({"exclude": "30"}, "trailer", folder=Path(), origin="")


@pytest.mark.parametrize(("music", "kept"), [("a.mp3", True), ("b.mp3", False), ("none", False)])
def test_a_start_and_a_tempo_go_with_their_track(music, kept):
    both = Settings(music="b/../a.mp3", music_start=0, bpm=90).overlaid(Settings(music=music))
    assert (both.music_start, both.bpm) == ((0, 90) if kept else (None, None))
    assert ("bpm" in both.model_fields_set) == kept


def test_the_settings_that_a_storyboard_states_through_its_shots():
    named = "points captions focus first last include cards quotes title_at variants keep"
    assert set(named.split()) == SHOT_SETTINGS
