"""Whose each name in a batch's folder is, and what becomes of files that are out of date."""

import json
import shutil
from pathlib import Path

import pytest

from promovid import load_plan
from tests.commands import promovid
from tests.tiny_catalogue import write_catalogue, write_plan
from tests.tiny_product import PHOTOS, SAMPLES, TINY, contents, words, write_product

pytestmark = pytest.mark.usefixtures("batch_in_process")
VIDEOS = Path("videos")


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def batch(catalogue, *options):
    return promovid("batch", catalogue, "-o", VIDEOS, *TINY, *options)


def sheet(text, name="c.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def videos():
    return {name: data for name, data in contents(VIDEOS).items() if name.endswith(".mp4")}


def as_released(source):
    """Version 0.1 recorded no origin, and reported absolute paths."""
    (path,) = VIDEOS.glob(".promovid/jobs/*.state")
    record = json.loads(path.read_text())
    record.pop("origin", None)
    path.write_text(json.dumps(record | {"key": "of another version"}))
    line = json.loads((VIDEOS / "report.jsonl").read_text()) | {"source": str(source.absolute())}
    (VIDEOS / "report.jsonl").write_text(json.dumps(line) + "\n")


@pytest.mark.parametrize("is_released", [False, True])
@pytest.mark.parametrize(("men", "women"), [([0], [3]), ([0, 1], [3, 1])])
def test_another_source_never_takes_a_name_unasked(men, women, is_released):
    source = write_product(Path("men/classic"), *men)
    write_product(Path("women/classic"), *women)
    assert batch("men").code == 0
    if is_released:
        as_released(source)
    before = videos()
    assert "another source" in batch("women", "--dry-run").out
    result = batch("women")
    assert (result.code, videos() == before) == (1, True)
    assert "classic.mp4: was made from another source" in result.err
    assert batch("women", "--force").code == 0
    assert videos() != before
    assert batch("men").code == 1


def test_the_same_photos_with_other_words_are_another_source():
    for name in ("men", "women"):
        write_product(Path(name, "classic"), 0, settings=f"title: For {name}")
    assert [batch(name).code for name in ("men", "women")] == [0, 1]


@pytest.mark.parametrize("is_released", [False, True])
def test_a_product_keeps_its_name_through_new_photos_and_new_checkouts(is_released):
    source = write_product(Path("1/shop/classic"), 0)
    assert batch("1/shop").code == 0
    if is_released:
        as_released(source)
    write_product(source, 1, 2, 3)
    assert batch("1/shop").out.startswith("1 rendered")
    shutil.copytree("1", "2")
    write_product(Path("2/shop/classic"), 0)
    assert batch("2/shop").out.startswith("1 rendered")


def test_a_size_chart_does_not_make_a_product_the_heir_of_one_that_has_gone():
    write_product(Path("men/classic"), 0, 1)
    write_product(Path("women/classic"), 3, 1)
    assert batch("men").code == 0
    Path("men").rename("done")
    assert [batch(name).code for name in ("women", "done")] == [1, 0]


def test_another_catalogue_s_video_of_the_same_product_is_kept():
    write_product(Path("a"), 0)
    assert batch(sheet("source,price\na,$20\n", "us.csv")).code == 0
    before = videos()["a.mp4"]
    assert "us.csv made" in batch(sheet("source,price\na,£15\n", "uk.csv")).err
    assert (VIDEOS / ".promovid/outdated/a.mp4").read_bytes() == before != videos()["a.mp4"]


def test_work_is_kept_while_a_player_holds_a_video_and_tidied_afterwards(monkeypatch):
    def held(path, target, replace=Path.replace):
        if (VIDEOS / "a.mp4").absolute() in (path, target):
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    write_product(Path("a"), 0, 3)
    assert batch(sheet("source,price\na,$10\n")).code == 0
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", held)
        assert "kept as a-new.mp4" in batch(sheet("source,price,poster\na,$9,yes\n")).err
        assert (VIDEOS / "a.jpg").exists()
        assert "a.mp4 is out of date, and cannot" in batch(sheet("source,variants\na,2\n")).err
    assert sorted(videos()) == ["a-v1.mp4", "a-v2.mp4", "a.mp4"]


def test_only_a_row_that_gives_the_name_may_point_it_at_another_source():
    write_product(Path("men/classic"), 0)
    write_product(Path("women/classic"), 3)
    assert batch(sheet("source\nmen/classic\n")).code == 0
    assert batch(sheet("source\nwomen/classic\n")).code == 1
    assert batch(sheet("source,name\nwomen/classic,classic\n", "other.csv")).code == 1
    assert batch(sheet("source,name\nwomen/classic,classic\n")).code == 0


def test_a_whole_video_that_starts_like_ours_is_not_a_damaged_one():
    catalogue = write_catalogue(Path("shop"), 1, frames=300)
    assert promovid("batch", catalogue, "-o", VIDEOS).code == 0
    theirs = (VIDEOS / "p0.mp4").read_bytes() + b"\0\0\0\x10mdat" + bytes(8)
    (VIDEOS / "p0.mp4").write_bytes(theirs)
    assert promovid("batch", catalogue, "-o", VIDEOS).code == 1
    assert videos() == {"p0.mp4": theirs}


@pytest.mark.parametrize("options", [("--dry-run",), ("--force",), ("--shard", "1/2")])
@pytest.mark.parametrize(
    ("settings", "other"), [("variants: 2", "mug-v2"), ("aspect: [1:1, 4:5]", "Mug-1x1")]
)
def test_rows_that_would_write_one_file_stop_all_before_any_work(settings, other, options):
    write_product(Path("mug"), 0, 3, settings=settings)
    write_product(Path(other), 1)
    result = promovid("batch", sheet(f"source\nmug\n{other}\n"), "-o", VIDEOS, *options)
    assert (result.code, VIDEOS.exists()) == (2, False)
    assert f"lines 2 and 3 would both write {other}.mp4" in result.err


def test_names_that_only_start_alike_are_no_clash():
    write_product(Path("shop/mug"), 0, 3, settings="variants: 2")
    write_product(Path("shop/mug-v3"), 1)
    assert batch("shop", "--dry-run").code == 0


def test_not_even_force_replaces_what_another_row_s_plan_reads():
    VIDEOS.mkdir()
    Path("plans").mkdir()
    write_plan(Path("plans/a.json"))
    shutil.copy(PHOTOS[0], VIDEOS / "a.jpg")
    plan = Path("plans/a.json").read_text().replace("a.png", "../videos/a.jpg")
    Path("plans/b.json").write_text(plan)
    result = promovid("batch", "plans", "-o", VIDEOS, "--poster", "--force")
    assert "a.jpg: is also an input" in result.err
    assert (VIDEOS / "a.jpg").read_bytes() == PHOTOS[0].read_bytes()


def test_a_job_s_outdated_files_leave_their_live_names():
    write_product(Path("a"), 0, 3)
    assert batch(sheet("source,price,poster\na,$10,yes\n")).code == 0
    old = videos()["a.mp4"]
    result = batch(sheet("source,price,variants\na,$8,2\n"))
    assert sorted(videos()) == ["a-v1.mp4", "a-v2.mp4"] and not (VIDEOS / "a.jpg").exists()
    assert (VIDEOS / ".promovid/outdated/a.mp4").read_bytes() == old
    assert "a.mp4 is out of date" in result.err
    assert "$8" in words(load_plan(VIDEOS / "a-v1.json"))


def test_an_outdated_file_stays_if_it_is_rated_or_edited():
    write_product(Path("a"), 0, 1, 3)
    assert batch(sheet("source,variants\na,3\n")).code == 0
    sheet("source,rating\na-v1.json,5\n", "videos/a-ratings.csv")
    (VIDEOS / "a-v2.json").write_text("my edit")
    result = batch(sheet("source\na\n"))
    assert "a-v1.mp4 is out of date" in result.err
    assert sorted(path.name for path in VIDEOS.glob("a-v*")) == [
        *("a-v1.json", "a-v1.mp4", "a-v2.json")
    ]


def test_a_sheet_that_cannot_be_read_keeps_its_videos():
    write_product(Path("shop/a"), 0, 3)
    assert batch("shop", "--variants", "2").code == 0
    filled = "source,rating,remark\na-v1.json,5,très bien\n"
    (VIDEOS / "a-ratings.csv").write_text(filled, encoding="cp1252")
    before = videos()
    result = batch("shop", "--variants", "2", "--title", "New")
    assert (result.code, videos() == before) == (1, True)
    assert "a-ratings.csv" in result.err


def test_a_plan_names_no_folder_above_the_catalogue(tmp_path):
    shop = tmp_path / "alice" / "shop"
    write_product(shop / "a", 0, 3, settings="preset: ../brand.yaml")
    shutil.copy(SAMPLES / "logo.png", shop)
    (shop / "brand.yaml").write_text("logo: logo.png")
    assert promovid("batch", shop, "-o", shop / "out", "--variants", "2", *TINY).code == 0
    assert "alice" not in (shop / "out/a-v1.json").read_text()
    assert load_plan(shop / "out/a-v1.json").notes.settings.logo.samefile(shop / "logo.png")


def test_the_report_and_the_gallery_name_no_user_or_client(tmp_path):
    home = tmp_path / "alice" / "Acme Ltd"
    write_product(home / "shop/bad", 0).joinpath("2.jpg").write_text("not a photo")
    write_product(home / "shop/good", 0).joinpath("2.jpg").write_text("not a photo")
    rows = ["bad,,", "good,,yes", "gone,,", f"{tmp_path}/bob: new/Rival Inc/x,,", "../near,,"]
    text = "\n".join(
        ["source,name,skip_unreadable", *rows, "C:\\Users\\bob\\y,,", "file:///home/bob/z,,", ".,,"]
    )
    result = promovid(
        "batch", sheet(text, home / "shop/c.csv"), "-o", home / "out", *TINY, "--json"
    )
    pages = [(home / "out" / name).read_text() for name in ("report.jsonl", "gallery.html")]
    for secret in ("alice", "Acme", "bob", "Rival", tmp_path.name):
        assert secret not in "".join(pages)
    records = [json.loads(line) for line in pages[0].splitlines()]
    assert records == json.loads(result.out)["jobs"]
    assert [r["source"] for r in records[:5]] == ["bad", "good", "gone", ".../x", "../near"]
    assert records[0]["cause"].startswith("bad/2.jpg: ")
    assert records[1]["notices"][0].startswith("skipped good/2.jpg: ")
