"""The review page, as headless Chromium shows it."""

import json
import os
import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

from promovid import PromovidError, export_plan, load_plan, save_plan
from promovid.formats.plan import Music
from tests.generated_plans import write_track

NAMES = ("<script>alert(1)", "=1+1", '"><img src=x>')
COLOURS = {"red.png": (220, 30, 30), "green.png": (30, 200, 30), "spare.png": (200, 30, 200)}
CHROMIUM_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1200,2000"
)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)

    def all(self, name):
        return [attributes for tag, attributes in self.elements if tag == name]


def browse(path):
    """The document that Chromium builds, and its picture."""
    chromium = shutil.which("chromium") or pytest.skip("needs chromium")
    picture = path.with_name("screenshot.png")
    command = [chromium, *CHROMIUM_FLAGS.split(), f"--user-data-dir={path.with_name('profile')}"]
    command += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command += ["--dump-dom", f"--screenshot={picture}", path.as_uri()]
    done = subprocess.run(command, capture_output=True, check=True, encoding="utf-8", timeout=120)
    return Page(done.stdout), np.asarray(Image.open(picture).convert("RGB"))


def write_plan(folder, kind):
    for name, colour in COLOURS.items():
        Image.new("RGB", (320, 180), colour).save(folder / name)
    (folder / "broken.jpg").write_text("not a photo")
    write_track(folder / "noise.wav", 4)
    clips = [
        {"source": "red.png", "start_frame": 0, "frames": 10, "why": NAMES[1], "loss": 0.4},
        {"source": "green.png", "start_frame": 10, "frames": 30, "why": NAMES[2], "loss": 0.2},
    ]
    reasons = {"spare.png": "a near copy", "broken.jpg": "unreadable", "gone.png": "blurred"}
    notes = {"kind": kind, "dropped": [{"source": s, "why": why} for s, why in reasons.items()]}
    plan = {"version": 1, "fps": 20, "width": 320, "height": 180, "clips": clips, "notes": notes}
    path = folder / f"{NAMES[0]}.json"
    path.write_text(json.dumps(plan | {"music": {"source": "noise.wav", "start": 0.25}}))
    return path


def test_the_page_stands_alone_and_names_stay_text(tmp_path):
    output = tmp_path / "elsewhere" / "page.html"
    export_plan(write_plan(tmp_path, "trailer"), output)
    for name in COLOURS:
        (tmp_path / name).unlink()
    page, picture = browse(output)

    assert {*NAMES, "a near copy", "unreadable", "blurred", "Loss of attention"} < set(page.texts)
    assert not page.all("script")
    links = [a[key] for _, a in page.elements for key in ("src", "href") if key in a]
    assert [link[:5] for link in links] == ["#shot"] * 2 + ["data:"] * 3
    for colour in COLOURS.values():
        assert (np.abs(picture - np.array(colour)).max(axis=2) < 12).sum() > 10_000


def test_quotes_and_lines_are_shown_at_their_shots(tmp_path):
    line = {"role": "speech", "source": write_track(tmp_path / "film.wav", 4), "text": "<Run!>"}
    quote = [{"kind": "text", "text": "Superb"}, {"kind": "text", "text": "Herald", "role": "by"}]
    clips = [
        {"frames": 20},
        {"frames": 20, "sounds": [line | {"start_frame": -2, "frames": 32}]},
        {"frames": 20, "layers": quote},
    ]
    plan = {"version": 2, "fps": 20, "width": 160, "height": 90, "clips": clips}
    (tmp_path / "p.json").write_text(json.dumps(plan, default=str))
    html = export_plan(tmp_path / "p.json", tmp_path / "p.html").output.read_text(encoding="utf-8")
    first, second, third = (set(Page(part).texts) for part in html.split("<article")[1:])
    assert not any("line" in text.lower() for text in first)
    assert {"Line, 0:00.9\u20130:02.5", "<Run!>"} < second
    assert {"Superb", "\u2014 Herald", "The line runs on."} < third


def accent_seconds(page):
    points = [point.split(",") for point in page.all("polygon")[0]["points"].split()]
    x, y = np.array(points, float)[1:-1].T
    return x[y.argmin()] / 600


def test_cuts_and_accents_are_drawn_at_their_times(tmp_path):
    output = export_plan(write_plan(tmp_path, None), tmp_path / "page.html").output
    page = Page(output.read_text(encoding="utf-8"))
    assert page.all("path")[0]["d"] == "M300.0 0V100"  # frame 10 of 40, on 1200 columns
    # The video starts a quarter of a second into the track.
    assert accent_seconds(page) == pytest.approx(0.75, abs=0.04)


def test_accents_follow_the_music_s_passages(tmp_path):
    plan = load_plan(write_plan(tmp_path, None))
    passages = [{"at": 1, "start": 0.5}]  # the track's accent is 1 s in
    music = Music(source=plan.music.source, start=2, passages=passages)
    save_plan(plan.model_copy(update={"music": music}), tmp_path / "p.json")
    output = export_plan(tmp_path / "p.json", tmp_path / "page.html").output
    assert accent_seconds(Page(output.read_text(encoding="utf-8"))) == pytest.approx(1.5, abs=0.04)


def test_a_promo_has_its_wundt_curve(tmp_path):
    output = export_plan(write_plan(tmp_path, "promo"), tmp_path / "page.html").output
    page = Page(output.read_text(encoding="utf-8"))
    assert {"Wundt curve", "\u2014 the curve (a prior)"} < set(page.texts)
    assert page.all("circle")


def test_without_the_image_models_only_the_curve_is_missing(tmp_path, monkeypatch):
    def fail(path):
        raise PromovidError("no models")

    notices = []
    monkeypatch.setattr("promovid.jobs.score.storyline_of", fail)
    monkeypatch.setattr("promovid.progress.notice", notices.append)
    output = export_plan(write_plan(tmp_path, "promo"), tmp_path / "page.html").output
    page = Page(output.read_text(encoding="utf-8"))
    assert "Wundt curve" not in page.texts
    assert len(page.all("img")) == 3
    assert notices == ["the review page has no Wundt curve: no models"]
