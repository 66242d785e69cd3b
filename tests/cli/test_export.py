"""`promovid export`: what it prints, and what it refuses."""

import json
import logging
import sys
from pathlib import Path

import pytest

from promovid.cli import run


@pytest.fixture
def export(tmp_path, capsys, monkeypatch):
    log = logging.getLogger("promovid")
    for name in ("handlers", "propagate"):  # a command changes them
        monkeypatch.setattr(log, name, getattr(log, name))
    monkeypatch.chdir(tmp_path)
    clips = [{"source": None, "start_frame": 0, "frames": 10, "fade_in": 4}]
    plan = {"version": 1, "fps": 25, "width": 64, "height": 32, "clips": clips}
    Path("plan.json").write_text(json.dumps(plan))
    return lambda *arguments: (run(["export", "plan.json", *arguments]), *capsys.readouterr())


def test_it_says_what_is_not_carried(export):
    notice = "note: cut.edl: does not carry fades from and to black.\n"
    assert export("-o", "cut.edl") == (0, "cut.edl\n", notice)
    code, out, err = export("-o", "cut.XML", "--json", "--quiet")
    result = {"output": "cut.XML", "format": "xml", "not_carried": ["fades from and to black"]}
    assert (code, json.loads(out), err) == (0, result, "")


def test_a_file_is_replaced_only_with_force(export):
    Path("cut.otio").write_text("mine")
    code, _, err = export("-o", "cut.otio")
    assert (code, Path("cut.otio").read_text()) == (2, "mine")
    assert "--force" in err
    assert export("-o", "cut.otio", "--force")[0] == 0
    assert "Timeline" in Path("cut.otio").read_text()


def test_an_unknown_format_lists_the_known(export):
    code, _, err = export("-o", "cut.aaf")
    assert code == 2
    assert ".otio, .edl, .xml or .html" in err


def test_a_storyboard_is_to_be_planned_first(export, capsys):
    Path("my story.yaml").write_text("version: 1\nshots: [{card: Soon}]")
    assert run(["export", "my story.yaml", "-o", "cut.edl"]) == 2
    assert "promovid plan 'my story.yaml' -o 'my story.json'" in capsys.readouterr().err


def test_a_missing_source_writes_nothing(export):
    Path("plan.json").write_text(Path("plan.json").read_text().replace("null", '"gone.jpg"'))
    code, _, err = export("-o", "cut.edl")
    assert (code, Path("cut.edl").exists()) == (2, False)
    assert "gone.jpg: no such file" in err


def test_only_timelines_need_the_extra(export, monkeypatch):
    monkeypatch.setitem(sys.modules, "opentimelineio", None)
    code, _, err = export("-o", "cut.otio")
    assert code == 2
    assert 'pip install ".[edit]"' in err
    assert export("-o", "page.html")[0] == 0
