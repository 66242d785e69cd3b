import shutil
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from promovid.errors import InputError
from promovid.formats.preset import parse_settings
from promovid.formats.storyboard import Shot, Storyboard
from promovid.formats.storyboard_file import load_storyboard, storyboard_text
from tests.commands import promovid
from tests.tiny_product import SAMPLES, write_product

TRICKY = [
    "No",
    "9:16",
    "19.90",
    "null",
    "~",
    "Save $1,200",
    "Model # 5",
    "&Co",
    "- a",
    "C:\\new.jpg",
]
WORDS = st.text(min_size=1, max_size=20) | st.sampled_from(TRICKY)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("storyboards")
    write_product(folder / "lamp", 0, 3)
    shutil.copy(SAMPLES / "dress" / "08_turn.mp4", folder / "turn.mp4")
    (folder / "notes.jpg").write_text("not a photo")
    return folder


@settings(max_examples=300, deadline=None, derandomize=True)
@given(title=WORDS, texts=st.lists(WORDS, max_size=2), card=WORDS)
def test_words_come_back_as_they_were_written(desk, title, texts, card):
    own = parse_settings({"title": title, "aspect": "9:16"}, "promo", folder=desk, origin="")
    shot = Shot(source=desk / "lamp/1.jpg", text=texts, focus=(0.5, 0.25), seconds=10, topic=0)
    written, path = Storyboard(desk / "lamp", own, (shot, Shot(card=card))), desk / "a.yaml"
    path.write_text(storyboard_text(written, path), encoding="utf-8")
    read = load_storyboard(path)
    assert (read.source, read.settings) == (written.source, own)
    assert tuple(shot.changed(place=None) for shot in read.shots) == written.shots
    other = yaml.safe_load(path.read_bytes())
    assert (other["title"], other["aspect"], other["shots"][1]["card"]) == (title, "9:16", card)


def test_a_shot_may_be_a_block_or_only_its_file(desk):
    path = desk / "b.yaml"
    path.write_text(
        "Shots:\n- lamp/1.jpg\n- Source: lamp\\2.JPG\n  text: Soft, warm\n  scene: End_Card\n"
    )
    first, second = load_storyboard(path).shots
    assert (first.source, second.source) == (desk / "lamp/1.jpg", desk / "lamp/2.jpg")
    assert (second.text, second.scene) == (("Soft, warm",), "end card")


def test_a_question_needs_no_quotes(desk):
    (desk / "e.yaml").write_text("shots:\n- {source: lamp/1.jpg, text: Cold? Not now?}")
    assert load_storyboard(desk / "e.yaml").shots[0].text == ("Cold? Not now?",)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("  - {source: lamp/3.jpg}", "no such file. Did you mean"),
        ("  - {source: lamp}", "is a folder"),
        ("  - {source: notes.jpg}", "notes.jpg"),
        ("  - {source: lamp/1.jpg, txet: Soft}", "Did you mean 'text'?"),
        ("  - {source: lamp/1.jpg, duration: 3}", "Did you mean 'seconds'?"),
        ("  - {source: lamp/1.jpg, text: Save $1,200 a year}", "in quotes"),
        ("  - {source: lamp/1.jpg, text: Our new, logo}", "in quotes"),
        ("  - {source: lamp/1.jpg, seconds: soon}", "'soon' is not a time"),
        ("  - {source: lamp/1.jpg, seconds: 0}", "seconds: should be"),
        ("  - {source: lamp/1.jpg, focus: [2, 0.5]}", "from 0 to 1"),
        ("  - {source: lamp/1.jpg, scene: hok}", "Did you mean 'hook'?"),
        ("  - {source: lamp/1.jpg, start: 2}", "this is a photo"),
        ("  - {source: turn.mp4, start: 200}", "past the end"),
        ("  - {source: lamp/1.jpg, card: Hello}", "just one of"),
        ("  - {text: Hello}", "just one of"),
        ("  - {source: lamp/1.jpg, line: {start: 1, end: 2}}", "a trailer's speech"),
        ('  - {source: lamp/1.jpg, text: "\\U0010FFFD"}', "no font here can draw"),
        ("  - {source: lamp/1.jpg, beside: [lamp/2.jpg, lamp/3.jpg]}", "no such file"),
        ("  - {source: lamp/1.jpg, beside: turn.mp4}", "turn.mp4 is not a photo"),
        ("  - {source: lamp/1.jpg, beside: lamp/2.jpg, scene: hook}", "grid or colourways"),
        ("  - {card: Hello, beside: lamp/2.jpg}", "with a 'source'"),
        ("  - {source: lamp/1.jpg, beside: [" + "lamp/2.jpg, " * 4 + "]}", "room for 3 more"),
        ("old_price: $9", "needs the new price"),
        ("  - [lamp/1.jpg]", "should be a shot"),
        ("  - {source: lamp/1.jpg", "not valid YAML"),
        ("titel: Lamp", "Did you mean 'title'?"),
        ("duration: long", "not a time"),
        ("look: plian", "Did you mean 'plain'?"),
        ("platform: tictoc", "no platform"),
        ("preset: action", "not a preset for a promo"),
        ("music: gone.mp3", "no such file"),
        ("font: No Such Type", "is installed"),
        ("logo: notes.jpg", "cannot be read"),
        ("music_start: 9999", "cannot start at"),
        ("points: [Soft]", "whose shots say it"),
        ("spoiler_guard: 0.2", "trailers only"),
        ("version: 2", "upgrade promovid"),
    ],
)
def test_a_mistake_gets_its_line(desk, mistake, message):
    path = desk / "c.yaml"
    path.write_text(f"source: lamp\nshots:\n  - {{source: lamp/2.jpg}}\n{mistake}\n")
    result = promovid("plan", path, "--json", "--size", "90x160")
    assert result.code == 2
    assert "c.yaml: line 4" in result.err and message in result.err


def test_a_mistake_in_a_block_gets_the_line_of_its_key(desk):
    (desk / "d.yaml").write_text("shots:\n  - source: lamp/1.jpg\n\n    seconds: soon\n")
    with pytest.raises(InputError, match="line 4: seconds"):
        load_storyboard(desk / "d.yaml")


def test_a_preset_is_not_taken_for_a_storyboard():
    with pytest.raises(InputError, match="--preset"):
        load_storyboard(Path(SAMPLES / "brand.yaml"))
