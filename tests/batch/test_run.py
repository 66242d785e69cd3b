"""What is rendered again and what is replaced. Jobs run in this process, to save start-up."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest
from PIL import Image

import promovid
from promovid import InputError, load_plan, run_batch
from promovid.batch import stamps
from promovid.cli import run
from promovid.files import digest
from tests.export.test_review import browse
from tests.tiny_catalogue import FRAMES, frames_in, statuses, write_catalogue

SAMPLES = Path(__file__).parents[2] / "sample_assets"

pytestmark = pytest.mark.usefixtures("batch_in_process")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def catalogue(tmp_path, out):
    path = write_catalogue(tmp_path / "shop", 2)
    assert statuses(run_batch(path, out)) == {"p0": "rendered", "p1": "rendered"}
    return path


def due(catalogue, out, **options):
    results = run_batch(catalogue, out, dry_run=True, **options).results
    return [result.name for result in results if result.status != "unchanged"]


def test_only_what_changed_is_rendered_again(catalogue, out, monkeypatch):
    Image.new("RGB", (32, 32), "red").save(catalogue.with_name("p1.png"))
    first, second = run_batch(catalogue, out).results
    assert (first.status, second.status, second.cause) == (
        "unchanged",
        "rendered",
        "p1.png changed",
    )
    assert due(catalogue, out) == []
    assert due(catalogue, out, quality="high") == due(catalogue, out, force=True) == ["p0", "p1"]
    monkeypatch.setattr(promovid, "__version__", "99")
    assert due(catalogue, out) == ["p0", "p1"]


def test_a_fresh_copy_elsewhere_is_unchanged_and_is_hashed_once(catalogue, out, monkeypatch):
    copy = shutil.copytree(catalogue.parent, out.with_name("copy")) / catalogue.name
    out = shutil.copytree(out, out.with_name("restored"))
    shutil.rmtree(catalogue.parent)
    assert set(statuses(run_batch(copy, out)).values()) == {"unchanged"}
    monkeypatch.setattr(stamps, "_digest", lambda *_: pytest.fail("read a file again"))
    assert due(copy, out) == []


def test_an_edit_that_sampling_misses_is_noticed(tmp_path):
    film = tmp_path / "film.mov"
    with film.open("wb") as file:
        file.truncate(digest.WHOLE_FILE_BYTES + 1)
    before, sampled = stamps.stamp(film), digest.file_digest(film)
    with film.open("rb+") as file:
        file.seek(digest.BLOCK_BYTES + 1)
        file.write(b"x")
    os.utime(film, ns=(0, before.modified_ns))
    assert digest.file_digest(film) == sampled
    assert stamps.stamp(film, before).digest != before.digest


@pytest.mark.parametrize("size", [None, 0, 100, 1500])
def test_a_lost_or_cut_output_is_made_again(catalogue, out, size):
    video = out / "p0.mp4"
    video.unlink() if size is None else os.truncate(video, size)
    assert statuses(run_batch(catalogue, out)) == {"p0": "rendered", "p1": "unchanged"}
    assert frames_in(video) == FRAMES


def test_a_file_that_the_batch_did_not_write_is_replaced_only_by_force(catalogue, out):
    (out / "p0.mp4").write_text("mine")
    assert statuses(run_batch(catalogue, out)) == {"p0": "failed", "p1": "unchanged"}
    assert (out / "p0.mp4").read_text() == "mine"
    assert run_batch(catalogue, out, force=True).ok
    assert frames_in(out / "p0.mp4") == FRAMES
    (out / "gallery.html").write_text("mine")
    with pytest.raises(InputError, match=r"gallery\.html: already exists"):
        run_batch(catalogue, out)


def test_not_even_force_replaces_the_source_of_another_row(catalogue):
    film = catalogue.with_name("film.mp4")
    film.write_text("a film")
    catalogue.write_text("source,name\np0.json,film\nfilm.mp4,\n")
    assert "also an input" in run_batch(catalogue, catalogue.parent, force=True).results[0].cause
    assert film.read_text() == "a film"


@pytest.mark.parametrize("renames", range(1, 5))
def test_outputs_stay_ours_wherever_publishing_stops(catalogue, out, monkeypatch, renames):
    """The four renames are the thumbnail, the record, the video, and the record again."""
    catalogue.write_text("source\np0.json\n")
    rename, done = Path.replace, []

    def dying(path, target):
        rename(path, target)
        done.extend([target] if "work" not in Path(target).parts else [])
        if len(done) == renames:
            raise KeyboardInterrupt

    Image.new("RGB", (32, 32), "red").save(catalogue.with_name("p0.png"))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", dying)
        run_batch(catalogue, out)
    assert due(catalogue, out) == (["p0"] if renames < 3 else [])
    Image.new("RGB", (32, 32), "blue").save(catalogue.with_name("p0.png"))
    assert statuses(run_batch(catalogue, out)) == {"p0": "rendered"}


def test_the_exit_code_and_the_report_tell_what_failed(catalogue, out, capsys):
    catalogue.with_name("p0.png").write_text("not a photo")
    assert run(["batch", str(catalogue), "-o", str(out), "--json"]) == 1
    printed = json.loads(capsys.readouterr().out)
    assert (printed["ok"], printed["failed"], printed["unchanged"]) == (False, 1, 1)
    bad, good = map(json.loads, (out / "report.jsonl").read_text().splitlines())
    assert (bad["status"], bad["line"], good["outputs"]) == ("failed", 2, ["p1.mp4"])
    assert "p0.png" in bad["cause"]
    assert frames_in(out / "p0.mp4") == FRAMES


def test_names_stay_text_in_the_gallery(catalogue, out):
    names = ["<script>", "=1+1", 'a" onload="x #?%', "javascript:x"]
    rows = "".join('p0.json,"{}"\n'.format(name.replace('"', '""')) for name in names)
    catalogue.write_text(f"source,name\n{rows}<script>,bad\n")
    page, picture = browse(run_batch(catalogue, out).gallery)
    assert set(names) <= set(page.texts)
    assert not any(name == "script" or "onload" in found for name, found in page.elements)
    assert (abs(picture - (0, 128, 128)).max(axis=2) < 12).sum() > 10_000  # the teal thumbnails
    urls = [video[key] for video in page.all("video") for key in ("src", "poster")]
    assert len(urls) == 2 * len(names)
    assert all(":" not in url and (out / unquote(url)).is_file() for url in urls)


def test_an_unchanged_catalogue_loads_no_renderer_and_no_model(catalogue, out):
    code = (
        "import sys, promovid; assert promovid.run_batch(*sys.argv[1:]).ok; "
        "heavy = {'promovid.jobs.videos', 'cv2', 'onnxruntime', 'scipy', 'distributed'}; "
        "assert not heavy & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code, catalogue, out], check=True)


def test_a_pattern_of_photos_is_a_promo_that_follows_its_files(tmp_path):
    for number, photo in enumerate(sorted(SAMPLES.glob("dress/*.jpg"))[:4]):
        shutil.copy(photo, tmp_path / f"{'sku1' if number else 'other'}_{number}.jpg")
    catalogue = tmp_path / "c.csv"
    catalogue.write_text("source,variants,size,music,poster\nsku1*,2,90x160,none,true\n")
    (result,) = run_batch(catalogue, tmp_path).results
    assert (result.status, len(result.outputs)) == ("rendered", 6)
    sources = load_plan(tmp_path / "sku1-v1.json").sources()
    assert all(path.is_file() and path.name.startswith("sku1_") for path in sources)
    assert (tmp_path / "sku1-ratings.csv").is_file()
    assert due(catalogue, tmp_path) == []
    for name in ("sku1_9.jpg", "promovid.yaml"):
        (tmp_path / name).touch()
        assert due(catalogue, tmp_path) == ["sku1"]
        (tmp_path / name).unlink()


def test_a_folder_can_ask_for_a_trailer(tmp_path, out):
    (tmp_path / "film").mkdir()
    (tmp_path / "film/promovid.yaml").write_text("preset: teaser\n")
    assert "For a trailer, keep one film" in run_batch(tmp_path, out).results[0].cause


def test_a_rated_variant_is_never_replaced_by_another_video(tmp_path, out):
    photos = sorted(SAMPLES.glob("dress/*.jpg"))
    (tmp_path / "p").mkdir()
    for photo in photos[:3]:
        shutil.copy(photo, tmp_path / "p")
    options = {"variants": 2, "size": "90x160", "music": "none", "force": True}
    assert run_batch(tmp_path, out, **options).ok
    (out / "p-ratings.csv").write_text("source,rating,clicks,impressions\np-v1.json,5,,\n")
    rated = (out / "p-v1.json").read_bytes()
    assert run_batch(tmp_path, out, **options).ok
    (result,) = run_batch(tmp_path, out, title="New", **options).results
    assert "has a result in p-ratings.csv" in result.cause
    assert (out / "p-v1.json").read_bytes() == rated


def test_a_dry_run_finds_settings_that_conflict(tmp_path, out):
    catalogue = tmp_path / "c.csv"
    catalogue.write_text(f"source,aspect\n{SAMPLES / 'dress'},1:1\n")
    (result,) = run_batch(catalogue, out, platform="reels", dry_run=True).results
    assert (result.status, "to be 9:16" in result.cause) == ("failed", True)


def test_one_product_is_not_a_catalogue(out):
    with pytest.raises(InputError, match="looks like one product"):
        run_batch(SAMPLES / "dress", out)
