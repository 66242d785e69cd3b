"""`promovid export`: what it prints, and what it refuses."""

import errno
import json
import logging
import sys
from pathlib import Path

import pytest

from promovid.cli import run
from promovid.media.folder import list_folder
from tests.export.test_timelines import write_counter


@pytest.fixture
def export(tmp_path, capsys, monkeypatch):
    log = logging.getLogger("promovid")
    for name in ("handlers", "propagate"):  # a command changes them
        monkeypatch.setattr(log, name, getattr(log, name))
    monkeypatch.chdir(tmp_path)
    clips = [{"frames": 10, "background": "navy", "layers": []}]
    clips += [{"frames": 10, "transition": {"kind": "iris", "frames": 4}}]
    plan = {"version": 2, "fps": 25, "width": 64, "height": 32, "clips": clips}
    Path("plan.json").write_text(json.dumps(plan))
    return lambda *arguments: (run(["export", "plan.json", *arguments]), *capsys.readouterr())


def tree():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def change_plan(old, new):
    Path("plan.json").write_text(Path("plan.json").read_text().replace(old, new))


def test_it_says_what_it_wrote_and_what_is_not_carried(export):
    card = str(Path("cut-edl-media/cut-01-card.mov"))
    notice = "note: cut.edl: does not carry irises (now dissolves).\n"
    assert export("-o", "cut.edl") == (0, f"cut.edl\n{card}\n", notice)
    code, out, err = export("-o", "cut.XML", "--json", "--quiet")
    media = [str(Path("cut-xml-media", f"cut-{name}.mov")) for name in ("01-card", "02-iris-in")]
    result = {"output": "cut.XML", "format": "xml", "not_carried": [], "media": media}
    assert (code, json.loads(out), err) == (0, result, "")


def test_force_removes_what_is_stale_and_spares_what_is_the_user_s(export):
    export("-o", "cut.otio")
    Path("cut-otio-media/notes.txt").write_text("mine")
    Path("cut-otio-media/cut-02-iris-in.mov").write_text("retouched")
    Path("cut.otio").unlink()
    before = tree()
    code, _, err = export("-o", "cut.otio")
    assert (code, "cut-otio-media: already exists" in err, tree()) == (2, True, before)
    change_plan("navy", "black")
    change_plan("iris", "wipe")
    assert export("-o", "cut.otio", "--force")[0] == 0
    left = {path.name for path in Path("cut-otio-media").glob("[!.]*")}
    assert left == {"notes.txt", "cut-02-iris-in.mov", "cut-02-wipe-in.mov"}


def test_an_export_in_a_product_s_folder_is_not_taken_for_its_media(export):
    export("-o", "cut.otio")
    assert (len(list(Path().rglob("*.mov"))), list_folder(Path()).media) == (2, [])


def test_an_earlier_export_that_the_plan_now_uses_is_kept(export):
    export("-o", "cut.otio")
    change_plan("[]", '[{"kind": "picture", "source": "cut-otio-media/cut-01-card.mov"}]')
    assert export("-o", "cut.otio", "--force")[0] == 0
    assert Path("cut-otio-media/cut-01-card.mov").exists()


@pytest.mark.parametrize("is_first", [True, False])
def test_a_failure_at_the_last_step_leaves_all_as_it_was(export, monkeypatch, is_first):
    def publish(draft, path, *, replace):
        if path.suffix == ".otio":
            raise OSError(errno.ENOSPC, "No space left on device")
        draft.rename(path)

    if not is_first:
        export("-o", "cut.otio")
    change_plan("navy", "teal")
    before, entries = tree(), set(Path().iterdir())
    monkeypatch.setattr("promovid.jobs.media_folder.publish", publish)
    code, _, err = export("-o", "cut.otio", "--force")
    assert (code, "Free some space" in err) == (1, True)
    assert (tree(), set(Path().iterdir())) == (before, entries)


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


def test_a_storyboard_is_designed_first(export, capsys):
    story = "version: 1\nsize: 256x128\nmusic: none\nsource: film.mp4\n"
    story += "shots: [{source: film.mp4, start: 0, seconds: 1}, {card: '1984', seconds: 1}]"
    write_counter(Path("film.mp4"), 25)
    Path("my story.yaml").write_text(story)
    assert run(["export", "my story.yaml", "-o", "cut.edl"]) == 0, capsys.readouterr().err
    assert {"* WORDS: 1984", "* FROM CLIP NAME: film.mp4"} < {
        *Path("cut.edl").read_text().split("\n")
    }
    Path("my story.yaml").write_text(story.replace("size: 256x128", "aspect: ['1:1', '9:16']"))
    assert run(["export", "my story.yaml", "-o", "two.edl"]) == 2
    assert "promovid plan 'my story.yaml' -o plans" in capsys.readouterr().err


def test_a_missing_source_writes_nothing(export):
    change_plan("[]", '[{"kind": "picture", "source": "gone.jpg"}]')
    code, _, err = export("-o", "cut.edl")
    assert (code, Path("cut.edl").exists()) == (2, False)
    assert "gone.jpg: no such file" in err


def test_only_timelines_need_the_extra(export, monkeypatch):
    monkeypatch.setitem(sys.modules, "opentimelineio", None)
    code, _, err = export("-o", "cut.otio")
    assert code == 2
    assert 'pip install ".[edit]"' in err
    assert export("-o", "page.html")[0] == 0
