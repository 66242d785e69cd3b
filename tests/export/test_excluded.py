"""The review page gets mailed, so it holds nothing that the user excluded."""

import shutil

from tests.commands import promovid, write_plan
from tests.export.test_review import Page
from tests.generated_video import scene, write_video
from tests.tiny_product import PHOTOS, TINY, write_product


def exported(plan):
    assert promovid("export", plan, "-o", plan.with_suffix(".html")).code == 0
    text = plan.with_suffix(".html").read_text()
    return text, [image for image in Page(text).all("img") if not image["alt"]]


def test_excluded_files_and_their_twins_are_neither_shown_nor_named(tmp_path):
    folder = write_product(tmp_path / "lamp", 0)
    write_product(folder / "internal", 1).joinpath("1.CR2").write_text("raw")
    shutil.copy(PHOTOS[2], folder / "prototype.jpg")
    write_video(folder / "prototype.mov", scene(0, 5))
    shutil.copy(PHOTOS[0], folder / "spare copy.jpg")
    assert promovid("render", folder, "-o", folder / "earlier.mp4", *TINY).code == 0
    excluding = ("--exclude", "internal", "--exclude", "prototype.jpg")
    assert promovid("plan", folder, "-o", tmp_path / "a.json", *excluding, *TINY).code == 0
    text, pictures = exported(tmp_path / "a.json")
    assert (len(pictures), "spare copy.jpg" in text) == (1, True)
    assert not any(name in text for name in ("prototype", "CR2", "earlier"))


def test_a_film_s_excluded_ranges_and_its_ending_are_not_pictured(tmp_path):
    film = write_video(tmp_path / "film.mp4", scene(0, 100))
    ranges = [
        (0.5, 1, "blurred"),
        (1, 2, "excluded"),
        (2.5, 3, "the end of the story (--spoiler-guard)"),
        (3, 4, "credits"),
        (3.2, 3.8, "excluded"),
    ]
    dropped = [{"source": film, "start": a, "end": b, "why": why} for a, b, why in ranges]
    clips = [{"source": film, "frames": 5}]
    _, pictures = exported(write_plan(tmp_path / "a.json", clips, notes={"dropped": dropped}))
    assert len(pictures) == 1
