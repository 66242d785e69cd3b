"""The three fits, from a user's files to a model that a job loads."""

import json
import logging
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from promovid.analysis.picture.items import analyse_file
from promovid.cli import run
from promovid.formats.settings import PromoSettings
from promovid.jobs.models import load_curve, with_taste
from promovid.jobs.score import storyline_of
from promovid.planning.wundt import PRIOR, storyline_score
from promovid.training.held_out import spearman
from promovid.training.shipped import load_attention
from tests.generated_video import FPS, scene, write_video
from tests.planted_curves import planted_curve


@pytest.fixture
def fit(capsys, monkeypatch):
    log = logging.getLogger("promovid")
    for name in ("handlers", "propagate"):  # a command changes them
        monkeypatch.setattr(log, name, getattr(log, name))

    def fit(*arguments):
        return run(["fit", *map(str, arguments)]), *capsys.readouterr()

    return fit


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for seed in range(8):
        Image.fromarray(scene(seed, 1, size=(320, 240))[0]).save(folder / f"{seed}.png")
    return sorted(folder.iterdir())


@pytest.fixture(scope="module")
def plans(photos):
    rng, paths = np.random.default_rng(0), []
    for index in range(16):
        chosen = rng.permutation(photos)[: 1 + index % 7]
        clips = [
            {"source": p.name, "source_start": 0, "start_frame": 30 * n, "frames": 30, "topic": 0}
            for n, p in enumerate(chosen)
        ]
        plan = {"version": 1, "fps": "30/1", "width": 320, "height": 240, "clips": clips}
        paths.append(photos[0].with_name(f"plan{index}.json"))
        paths[-1].write_text(json.dumps(plan))
    return paths


def write_sheet(path, header, *columns):
    rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    path.write_text("\n".join([header, *rows]))
    return path


def test_a_curve_is_learnt_from_rated_plans(fit, plans, tmp_path):
    planted, storylines = planted_curve(np.random.default_rng(3)), [*map(storyline_of, plans)]
    truth = np.array([storyline_score(runs, planted) for runs in storylines])
    sheet = write_sheet(tmp_path / "r.csv", "source,rating,logic", plans, truth, truth)
    code, out, _ = fit("curve", sheet, "-o", tmp_path / "m.json", "--json", "--compare")
    report = json.loads(out)
    assert code == 0
    assert [result["method"] for result in report["held_out"]] == ["fitted", "prior", "constant"]
    features, aspects, *_ = report["comparisons"]
    assert len(features["held_out"]) == 7
    assert aspects["weights"]["logic"] == pytest.approx(1, abs=0.15)
    curves = load_curve(PromoSettings(curve=tmp_path / "m.json")), PRIOR
    ours, priors = (spearman([storyline_score(s, c) for s in storylines], truth) for c in curves)
    assert ours > max(priors, 0.9)
    assert len(ElementTree.parse(report["plot"]).findall(".//{*}circle")) == 2 * len(plans)


def test_random_ratings_show_no_gain_and_a_model_is_not_overwritten(fit, plans, tmp_path):
    ratings = np.random.default_rng(0).integers(1, 6, len(plans))
    arguments = write_sheet(tmp_path / "r.csv", "source,rating", plans, ratings), "-o"
    assert "No gain" in fit("curve", *arguments, tmp_path / "m.json")[1]
    code, _, error = fit("curve", *arguments, tmp_path / "m.json")
    assert (code, "--force" in error) == (2, True)


def test_an_unreadable_video_names_its_row(fit, plans, tmp_path):
    (broken := tmp_path / "broken.mp4").write_bytes(b"no video")
    sheet = write_sheet(tmp_path / "r.csv", "source,rating", [*plans, broken], range(17))
    code, _, error = fit("curve", sheet, "-o", tmp_path / "m.json")
    assert (code, "line 18" in error, (tmp_path / "m.json").exists()) == (2, True, False)


@pytest.mark.parametrize("scale", ["aesthetics", "arousal"])
def test_a_taste_head_can_reverse_the_built_in_score(fit, photos, tmp_path, scale):
    items = [analyse_file(photo)[0] for photo in photos]
    ratings = [-getattr(item.features, scale) for item in items]
    sheet = write_sheet(tmp_path / "p.csv", f"file,{scale},theme", photos, ratings, range(8))
    assert fit("taste", sheet, "--scale", scale, "-o", tmp_path / "m.json")[0] == 0
    rescored = with_taste(items, PromoSettings(taste=[tmp_path / "m.json"]))
    assert spearman([getattr(item.features, scale) for item in rescored], ratings) > 0.5


@pytest.fixture
def gaze(tmp_path):
    """Four videos, the first of two shots. Gaze spreads with the time since each cut."""
    (tmp_path / "videos").mkdir()
    rng, lines = np.random.default_rng(0), ["subject,video,start_ms,duration_ms,x,y"]
    for index in range(4):
        shots = [scene(seed, int(FPS)) for seed in ((0, 9) if index == 0 else (index,))]
        write_video(tmp_path / "videos" / f"v{index}.mp4", np.concatenate(shots))
        for start in range(0, 2000, 250):
            points = rng.normal(500, 20 + start % 1000 / 10, (12, 2)).round()
            lines += [f"{n},v{index},{start},250,{x},{y}" for n, (x, y) in enumerate(points)]
    (tmp_path / "fixations.csv").write_text("\n".join(lines))
    rows = "".join(f"v{index};1000;1000;f{index}\n" for index in range(4))
    (tmp_path / "videos.csv").write_text(f"Video;Width;Height;Family\n{rows}")
    return tmp_path


def test_attention_is_learnt_from_a_gaze_folder(fit, gaze):
    assert fit("attention", gaze, "-o", gaze / "m.json", "--credit", "Our lab")[0] == 0
    model = load_attention(gaze / "m.json")
    assert (model.card.rows, model.card.groups, model.card.credit) == (5, 4, "Our lab")
    assert model.regression.alpha > 0.3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("v3;", "v4;", "videos.csv does not list 'v3'"),
        ("v1;1000", "v1;100", "line 3: the fixations on 'v1' do not fit"),
        (";f3", ";f2", "3 families"),
    ],
)
def test_wrong_gaze_data_says_what_to_mend(fit, gaze, old, new, message):
    sheet = gaze / "videos.csv"
    sheet.write_text(sheet.read_text().replace(old, new))
    code, _, error = fit("attention", gaze, "-o", gaze / "m.json")
    assert code == 2
    assert message in error


def test_gaze_sheets_join_on_names_however_they_were_typed(fit, tmp_path):
    (tmp_path / "videos.csv").write_text("video,width,height\nle café,4,4", encoding="utf-8")
    fixations = "subject,video,start_ms,duration_ms,x,y\na,le\xa0cafe\u0301,0 ms,9 ms,2,2"
    (tmp_path / "fixations.csv").write_text(fixations, encoding="utf-8")
    assert "no files named 'le café'" in fit("attention", tmp_path, "-o", tmp_path / "m.json")[2]


@pytest.mark.parametrize("kind", ["curve", "taste", "attention"])
def test_the_encoding_reaches_each_fits_sheets(fit, tmp_path, kind):
    sheets = {
        "r.csv": "source,rating\ncafé,1",
        "videos.csv": "video,width,height\ncafé,4,4",
        "fixations.csv": "subject,video,start_ms,duration_ms,x,y\nZoé,café,0,9,2,2",
    }
    for name, text in sheets.items():
        (tmp_path / name).write_text(text, encoding="cp1252")
    command = (
        kind,
        tmp_path if kind == "attention" else tmp_path / "r.csv",
        "-o",
        tmp_path / "m.json",
    )
    assert "--encoding windows-1252" in fit(*command)[2]
    assert "café" in fit(*command, "--encoding", "latin-1")[2]  # read, and then not found


def test_a_fits_encoding_does_not_reach_its_preset(fit, tmp_path):
    (tmp_path / "a.yaml").write_text("title: Café", encoding="cp1252")
    error = fit("curve", "r.csv", "--preset", tmp_path / "a.yaml", "--encoding", "cp1252")[2]
    assert error.endswith("line 1 is not UTF-8 text. Save it as UTF-8.\n")
