"""What users of promovid 0.1.0 have stored, and what its docs told them to run.

That release wrote everything in data/released. Its `settings.json` and `storylines.json` hold what
it made of the presets and the rated plans. The ratings and the gaze data were made up.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import promovid as api
from promovid.formats.preset import gather
from promovid.jobs.score import storyline_of
from tests.commands import promovid
from tests.tiny_catalogue import frames_in, statuses
from tests.tiny_product import SAMPLES, contents, words

RELEASED = Path(__file__).parent / "data" / "released"
SETTINGS = json.loads((RELEASED / "settings.json").read_text())
VIDEOS = Path("videos")
SMALL = ("--size", "64x80", "--fps", "10", "--music", "none", "--quality", "draft")

pytestmark = pytest.mark.usefixtures("batch_in_process")


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED / "shop", tmp_path / "shop"))


def rated_files():
    return {name: data for name, data in contents(VIDEOS).items() if name.startswith("meadow")}


@pytest.mark.parametrize("name", SETTINGS)
def test_presets_and_folders_settings_mean_what_they_meant(name):
    path, wanted = RELEASED / name, SETTINGS[name]
    options = {} if path.is_dir() else {"preset": path}
    settings = gather(path, wanted.get("kind", "promo"), options).settings
    written = settings.model_dump(mode="json", context=RELEASED)
    found = {key: written[key] if isinstance(value, Path) else value for key, value in settings}
    assert json.loads(json.dumps({key: found[key] for key in wanted}, default=float)) == wanted


def test_a_plan_is_kept_with_its_cuts_and_a_new_price():
    old = api.load_plan(path := RELEASED / "plans" / "promo.json")
    (new,) = api.make_plans(SAMPLES / "dress", keep=path, price="$15")
    assert words(new) == words(old) - {"$79.00"} | {"$15"}
    assert new.cuts == old.cuts
    assert [clip.source.name for clip in new.clips] == [clip.source.name for clip in old.clips]


def test_a_fitted_curve_and_taste_score_a_promo(shop):
    curve = json.loads(Path("models/curve.json").read_text())["curve"]
    (plan,) = api.make_plans("dress", curve="models/curve.json", size="64x80", music="none")
    assert plan.notes.model == curve

    # The head was taught that the room is the best photo, and the back the worst.
    scored = api.score("dress", taste="models/taste.json", exclude=[]).items
    assert max(scored, key=lambda item: item.aesthetics).source.name == "04_room.jpg"


@pytest.mark.parametrize("name", ["attention", "nearest"])
def test_a_fitted_attention_model_scores_a_film(shop, name):
    film = VIDEOS / "meadow-v1.mp4"
    own, shipped = (api.score(film, attention=a).items for a in (f"models/{name}.json", None))
    assert all(0 < ours.loss != theirs.loss for ours, theirs in zip(own, shipped, strict=True))


def test_a_filled_sheet_gives_the_same_storylines_and_a_fit(shop):
    for name, runs in json.loads((RELEASED / "storylines.json").read_text()).items():
        found = storyline_of(VIDEOS / name)
        assert [len(run) for run in found] == [len(run) for run in runs]
        np.testing.assert_allclose(np.vstack(found), np.vstack(runs), atol=0.03)
    card = api.fit_curve(VIDEOS / "meadow-ratings.csv", Path("again.json")).card
    assert (card.rows, card.groups) == (8, 8)


def test_a_rated_video_gives_way_only_to_its_own_plan(shop):
    before, video = rated_files(), VIDEOS / "meadow-v1.mp4"
    for source in ("videos/meadow-v2.json", "skirt"):
        refused = promovid("render", source, "-o", video, "--force")
        assert (refused.code, rated_files() == before) == (2, True)
        assert "has a result in meadow-ratings.csv" in refused.err
    for _ in range(2):  # over the old video, and over the new one, which names its plan
        assert promovid("render", "videos/meadow-v1.json", "-o", video, "--force").code == 0
    assert video.read_bytes() != before[video.name]
    assert frames_in(video) == 100


def test_a_batch_replaces_its_own_files_and_keeps_the_rated(shop):
    before, skirt = rated_files(), (VIDEOS / "skirt.mp4").read_bytes()
    result = promovid("batch", "catalog.csv", "-o", VIDEOS)
    assert (result.code, result.out.splitlines()[0]) == (0, "1 rendered, 1 unchanged")
    assert "meadow: kept as an earlier promovid made it" in result.err
    assert (VIDEOS / "skirt.mp4").read_bytes() != skirt
    assert frames_in(VIDEOS / "skirt.mp4") == 50
    again = api.run_batch("catalog.csv", VIDEOS)
    assert statuses(again) == {"meadow": "unchanged", "skirt": "unchanged"}
    assert rated_files() == before


def test_rated_files_outlast_the_next_upgrade_too(shop, monkeypatch):
    assert api.run_batch("catalog.csv", VIDEOS).ok
    for module in ("promovid", *(f"promovid.batch.{name}" for name in ("run", "job", "rated"))):
        monkeypatch.setattr(f"{module}.__version__", "9.0")
    batch = api.run_batch("catalog.csv", VIDEOS)
    assert statuses(batch) == {"meadow": "unchanged", "skirt": "rendered"}
    assert len(batch.results[0].notices) == 1


@pytest.mark.parametrize(
    ("path", "old", "new"), [("catalog.csv", "$59", "$49"), ("dress/promovid.yaml", "The", "A")]
)
def test_a_rated_job_that_has_changed_is_not_passed_off_as_done(shop, path, old, new):
    before = rated_files()
    Path(path).write_text(Path(path).read_text().replace(old, new))
    meadow = api.run_batch("catalog.csv", VIDEOS).results[0]
    assert (meadow.status, rated_files() == before) == ("failed", True)
    assert "has a result in meadow-ratings.csv" in meadow.cause


def test_a_program_after_the_released_api_page(shop):
    small = {"size": "64x80", "fps": 10, "quality": "draft"}
    (made,) = api.make_promo("skirt", "api.mp4", preset="clothing", title="A Skirt", **small)
    assert frames_in(made.files.video) == round(10 * made.plan.duration)
    assert {"A Skirt", "$79.00"} < words(made.plan)
    scored = {item.source.name: (item.aesthetics, item.why) for item in api.score("skirt").items}
    assert sorted(scored) == ["01_front.jpg", "04_room.jpg"]
    assert all(0 < aesthetics < 1 and why for aesthetics, why in scored.values())

    (plan,) = api.make_plans("dress", size="128x128", duration=6)
    api.save_plan(plan.model_copy(update={"music": None}), "silent.json")
    api.make_video(api.load_plan("silent.json"), "silent.mp4", quality="draft")
    assert (frames_in("silent.mp4"), api.check("silent.mp4").ok) == (180, True)


def test_command_lines_after_the_released_pages(shop):
    Path("mine.yaml").write_text(promovid("presets", "clothing").out)
    film = SAMPLES / "film.mp4"
    for command in (
        ("plan", "dress", "--preset", "mine.yaml", "--point", "Pockets", *SMALL, "-o", "d.json"),
        ("render", "d.json", "--quality", "draft", "-o", "preview.mp4"),
        ("export", "d.json", "-o", "d.html"),
        ("export", "d.json", "-o", "d.otio"),
        ("plan", film, "--preset", "teaser", "-o", "cut1.json"),
        ("plan", film, "--keep", "cut1.json", "--exclude", "0:20-0:30", "-o", "cut2.json"),
    ):
        result = promovid(*command)
        assert result.code == 0, result.err
    plan = api.load_plan("d.json")
    assert (frames_in("preview.mp4"), "Pockets" in words(plan)) == (plan.frames, True)
    first, second = (api.load_plan(f"cut{number}.json").clips for number in (1, 2))
    assert [any(20 <= c.source_start < 30 for c in cut) for cut in (first, second)] == [True, False]
