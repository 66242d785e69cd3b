"""Options and the API's keywords come from the settings, and refuse those that do not apply."""

import subprocess
import sys

import pytest
import typer

import promovid as api
from promovid.cli.options import Command, with_settings
from promovid.formats.preset import parse_settings
from promovid.values import builtin_music
from scripts.write_settings import WRITERS
from tests.commands import promovid
from tests.conftest import ROOT

FILM, DRESS = ROOT / "sample_assets/film.mp4", ROOT / "sample_assets/dress"


@pytest.mark.parametrize("name", WRITERS)
def test_what_is_written_from_the_settings_is_current(name):
    written = (ROOT / name).read_text(encoding="utf-8")
    assert written == WRITERS[name](), "run scripts/write_settings.py"


def test_options_reach_their_settings(tmp_path):
    app, given = typer.Typer(), {}

    @app.command(cls=Command)
    @with_settings("promo")
    def command(*, settings):
        given.update(settings)

    typed = "--point a --points b --color red --poster --caption 1.jpg=a=b --focus 1.jpg=0.5,0.3"
    app([*typed.split(), "--title", "", "--shot-seconds", "2"], standalone_mode=False)
    assert parse_settings(given, "promo", folder=tmp_path, origin="").given == {
        **{"points": ("a", "b"), "colour": "#ff0000", "poster": True, "title": ""},
        **{"captions": {"1.jpg": "a=b"}, "focus": {"1.jpg": (0.5, 0.3)}, "shot_seconds": 2},
    }


@pytest.mark.parametrize("flags", [[], ["--burn-captions"], ["--no-burn-captions"]])
def test_captions_can_be_asked_for_refused_or_left_to_the_frame(flags):
    app, given = typer.Typer(), {}

    @app.command(cls=Command)
    @with_settings("trailer")
    def command(*, settings):
        given.update(settings)

    app(flags, standalone_mode=False)
    assert given == ({"burn_captions": flags == ["--burn-captions"]} if flags else {})


def test_help_shows_a_job_s_own_options_and_defaults():
    trailer, both = (" ".join(promovid(name, "-h").out.split()) for name in ("trailer", "plan"))
    assert "The film's sound: --film-audio off|dialogue|mix" in trailer
    assert "no duration. Default: 60." in trailer
    assert "--price" not in trailer
    assert "--price TEXT (promo) The price" in both
    assert "Default: 15, or for a trailer 60." in both


def test_the_list_of_commands_needs_no_heavy_library():
    code = "from promovid.cli import run; import sys; run(['--help']); print(*sys.modules)"
    shown = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert {"pydantic", "PIL", "numpy", "yaml", "typer"} & {*shown.stdout.split()} == {"typer"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("trailer", FILM, "--price", "5"), "price: is a setting for promos only"),
        (("plan", FILM, "--first", "a.jpg"), "first: is a setting for promos only"),
        (("render", DRESS, "--card", "Soon"), "cards: is a setting for trailers only"),
        (("score", DRESS, "--title-at", "1-2"), "title_at: is a setting for trailers only"),
        (("score", FILM, "--cta", "Go"), "cta: is not a setting of 'promovid score FILM'"),
        (("segment", FILM, "--bpm", "90"), "bpm: is not a setting of 'promovid segment VIDEO'"),
    ],
)
def test_an_option_that_does_not_apply_is_an_error(words, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = promovid(*words)
    assert (result.code, message in result.err) == (2, True), result.err


@pytest.mark.parametrize(
    ("function", "arguments", "keywords", "message"),
    [
        ("make_trailer", [FILM], {"price": "5"}, "price: is a setting for promos only"),
        ("make_plans", [DRESS], {"spoiler_guard": 0}, "spoiler_guard: is a setting for trailers"),
        ("segment", [builtin_music()["calm"]], {"bmp": 90}, "Did you mean 'bpm'"),
        ("fit_curve", [DRESS, DRESS], {"title": "a"}, "not a setting of 'promovid fit curve'"),
    ],
)
def test_a_keyword_that_does_not_apply_is_an_error(function, arguments, keywords, message):
    assert function in dir(api)
    with pytest.raises(api.InputError, match=message):
        getattr(api, function)(*arguments, **keywords)
