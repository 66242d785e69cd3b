"""The manual's examples run, on the samples standing in for the files that they name."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from PIL import Image

from promovid.cli import run
from promovid.formats.preset import gather
from promovid.render import video
from promovid.values import builtin_music
from tests.conftest import ROOT
from tests.generated_video import scene

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SAMPLES = ROOT / "sample_assets"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    """All but those for a Dask cluster, which the batch's own tests start."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    found = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("promovid ")]
    return [words for words in found if "--scheduler" not in words]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("products").mkdir()
    stand_ins = {
        "sample_assets": SAMPLES,
        "dress": SAMPLES / "dress",
        "skirt": SAMPLES / "dress",
        "logo.png": SAMPLES / "logo.png",
        "film.mkv": SAMPLES / "film.mp4",
        "theme.mp3": builtin_music()["drive"],
    }
    for name, real in stand_ins.items():
        Path(name).symlink_to(real)
    Path("products/hat").mkdir()
    shutil.copy(SAMPLES / "dress" / "01_front.jpg", "products/hat")
    Path("products/hat/promovid.yaml").write_text("quality: draft\ntarget_seconds: 2\n")
    Path("catalog.csv").write_text("source,name\nproducts/hat,cap\n")
    # Tiny frames keep this quick; a video that will be checked against a platform keeps its size.
    full = video.frame_size
    monkeypatch.setattr(
        video, "frame_size", lambda plan, side: full(plan, side if plan.platform else 32)
    )


def rate(sheet):
    """What a reader does between two commands: fill in a sheet."""
    if sheet == Path("photos.csv"):
        for number in range(12):
            Image.fromarray(scene(number, 1)[0]).save(f"{number}.png")
        sources = [f"{number}.png" for number in range(12)]
    else:
        assert (
            run(
                [
                    "plan",
                    "dress",
                    "--variants",
                    "6",
                    "--seed",
                    "1",
                    "-o",
                    str(sheet.parent / "more"),
                ]
            )
            == 0
        )
        sources = [path.relative_to(sheet.parent) for path in sheet.parent.rglob("*.json")]
    rows = [f"{source},{n % 5},{n % 6}\n" for n, source in enumerate(sources)]
    sheet.write_text("source,rating,theme\n" + "".join(rows))


@pytest.mark.parametrize("page", [p for p in PAGES if commands(p)], ids=lambda page: page.name)
def test_commands_run(page, desk):
    for words in commands(page):
        if words[0] == "fit":
            rate(Path(words[2]))
        assert run(words) == 0, words


def test_the_python_example_runs(desk):
    (code,) = blocks(ROOT / "docs" / "python-api.md", "python")
    exec(code, {})
    assert Path("api.mp4").exists()


@pytest.mark.parametrize("name", ["promos.md", "presets.md", "files.md"])
def test_settings_files_work(name, desk):
    (text,) = blocks(ROOT / "docs" / name, "yaml")
    shutil.copytree(SAMPLES / "dress", "mine")
    shutil.copy(SAMPLES / "logo.png", "mine")
    Path("mine/promovid.yaml").write_text(text, encoding="utf-8")
    assert gather(Path("mine"), "promo", {}).settings.colour in text
    assert run(["plan", "mine"]) == 0


def test_the_storyboards_and_the_look_work(desk):
    (look,) = blocks(ROOT / "docs" / "looks.md", "yaml")
    Path("mine.yaml").write_text(look)
    for text in blocks(ROOT / "docs" / "storyboards.md", "yaml"):
        Path("story.yaml").write_text(text)
        assert run(["render", "story.yaml", "--look", "mine.yaml", "--force"]) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
