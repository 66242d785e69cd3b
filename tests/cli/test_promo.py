"""The promo commands on the sample listing, with the real models."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest

import promovid
from promovid.cli import run
from promovid.formats.platforms import platforms
from promovid.formats.preset import gather
from promovid.media.audio import RATE
from promovid.values import builtin_presets
from tests.conftest import ROOT
from tests.generated_music import clicks
from tests.measure import cuts_in_track, decoded, onsets

DRESS = ROOT / "sample_assets" / "dress"
SMALL = ("--size", "180x320")


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, code=0):
        assert run([str(argument) for argument in arguments]) == code, capsys.readouterr().err
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in arguments else printed.out + printed.err

    return call


def test_every_cut_in_the_file_is_within_a_frame_of_a_beat_in_the_file(command, tmp_path):
    track = clicks(30, bpm=107).write(tmp_path / "clicks.wav")
    command(
        "render",
        DRESS,
        "--preset",
        "electronics",
        *("--look", "plain", "--transition", "cut", "--music", track),
        *SMALL,
        "--save-plan",
        "p.json",
    )
    frames = np.array(decoded(tmp_path / "dress.mp4"), np.int16)
    change = np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3))
    cuts = np.flatnonzero(change[1:-1] > 2 + 3 * np.maximum(change[:-2], change[2:])) + 2
    plan = promovid.load_plan("p.json")
    changes = {  # a colour that takes another's place is a cut too
        cut + max(picture.start_frame, 0)
        for cut, clip in zip(plan.cuts, plan.clips, strict=False)
        for picture in clip.pictures
    }
    assert cuts.tolist() == sorted(changes)[1:]
    with av.open("dress.mp4") as mp4:
        beats = onsets(np.hstack([frame.to_ndarray()[0] for frame in mp4.decode(audio=0)]), RATE)
    assert len(cuts) >= 6 and all(np.abs(beats - cut / 30).min() <= 1 / 30 for cut in cuts)
    (ad,) = promovid.make_plans(DRESS, preset="electronics", music=track)
    lags = cuts_in_track(ad)[:, None] - clicks(30, bpm=107).beats
    assert len(lags) >= 5 and np.abs(lags).min(axis=1).max() <= 1 / 30


def test_a_plan_does_not_depend_on_the_cache_or_the_quality(command, tmp_path, monkeypatch):
    warm = command("plan", DRESS, "--json"), command("plan", DRESS, "--json", "--quality", "draft")
    monkeypatch.setenv("PROMOVID_CACHE", str(tmp_path / "empty"))
    assert warm[0] == warm[1] == command("plan", DRESS, "--json")


def test_a_plan_moves_with_its_folder_and_scores_as_planned(command, tmp_path):
    shutil.copytree(DRESS, "job/dress")
    command(
        "plan", "job/dress", "-o", "job/plan.json", "--duration", "0:05", *SMALL, "--title", "No"
    )
    Path("job").rename("moved")
    planned = promovid.load_plan("moved/plan.json").notes.score
    assert command("score", "moved/plan.json", "--json")["score"] == pytest.approx(
        planned, abs=1e-3
    )
    command("render", "moved/plan.json", "--poster")
    assert len(decoded(tmp_path / "plan.mp4")) == 150 and Path("plan.jpg").exists()
    assert "--duration changes planning" in command(
        "render", "moved/plan.json", "--duration", 3, code=2
    )


def test_score_lists_every_item_and_why(command):
    items = command("score", DRESS, "--duration", 5, "--json")["items"]
    assert {Path(item["source"]) for item in items} == {*DRESS.glob("*.jpg"), *DRESS.glob("*.mp4")}
    assert all(
        0 < item["aesthetics"] < 1 and 0 < item["arousal"] < 1 and item["why"] for item in items
    )
    assert {item["chosen"] for item in items} == {True, False}


def test_several_aspects_and_variants_are_named_for_what_varies(command, tmp_path):
    command(
        "render",
        DRESS,
        "--aspect",
        "1:1,16:9",
        "--variants",
        2,
        "--duration",
        2,
        "--quality",
        "draft",
        "-o",
        "out",
    )
    stems = [f"dress-{aspect}-v{n}" for aspect in ("1x1", "16x9") for n in (1, 2)]
    wanted = {f"{stem}.{suffix}" for stem in stems for suffix in ("mp4", "json")}
    assert {path.name for path in Path("out").iterdir()} == wanted | {"dress-ratings.csv"}


@pytest.mark.parametrize("platform", platforms())
def test_output_for_a_platform_passes_its_check(command, platform):
    seconds = platforms()[platform].min_seconds or 3
    command(
        "render",
        DRESS,
        "--platform",
        platform,
        "--duration",
        seconds,
        "--fps",
        24,
        "--title",
        "Dress",
    )
    assert command("check", "dress.mp4", "--platform", platform, "--json")["ok"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--preset", "clothng"), "Did you mean 'clothing'?"),
        (("--duration", "300", "--uncut-music"), "music"),
        (("--duration", "0"), "duration"),
        (("--platform", "tiktok", "--aspect", "4:5"), "tiktok wants"),
        (("--platform", "etsy", "--duration", "20"), "at most 15 s"),
        (("--platform", "amazon-listing", "--price", "9"), "no prices"),
        (("--size", "100x100", "--aspect", "9:16"), "is not 9:16"),
        (("--variants", "40"), "different opening shots"),
        (("--include", "nothing.jpg"), "nothing.jpg"),
        (("-o", "video.avi"), ".mp4"),
    ],
)
def test_a_wrong_request_gets_its_cause_and_leaves_nothing(command, tmp_path, options, message):
    assert message in command("render", DRESS, *options, code=2)
    assert not list(tmp_path.iterdir())


def test_the_api_renders_an_edited_plan(tmp_path):
    (plan,) = promovid.make_plans(DRESS, size=(90, 160), duration=3, music="none")
    output = promovid.make_video(
        plan.model_copy(update={"clips": plan.clips[:1]}), tmp_path / "a.mp4"
    )
    assert len(decoded(output.files.video)) == plan.clips[0].frames
    with pytest.raises(promovid.InputError, match="already exists"):
        promovid.make_promo(DRESS, tmp_path / "a.mp4")


def test_the_promo_presets_differ_and_name_a_bundled_track():
    names = [n for n, path in builtin_presets().items() if "kind: promo" in path.read_text()]
    found = [gather(DRESS, "promo", {"preset": name}).settings for name in names]
    assert len({(s.topics, s.shot_seconds, s.motion) for s in found}) == len(names) >= 9
    assert len({s.default_music for s in found if s.default_music.is_file()}) >= 3


def test_help_imports_nothing_heavy():
    code = "import sys, promovid.cli; promovid.cli.run(['--help']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True
    ).stdout.split()
    assert "typer" in loaded and not {"numpy", "pydantic", "av"} & set(loaded)
