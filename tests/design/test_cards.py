"""A trailer's cards, quotes, title and slate, on a film that is one picture."""

from fractions import Fraction

import numpy as np
import pytest

from promovid.design.designer import Materials, design
from promovid.design.film import FilmFile, FilmStager
from promovid.design.palette import contrast, film_palette
from promovid.errors import InputError
from promovid.formats.look import builtin_looks, load_look
from promovid.formats.plan_file import revalidated
from promovid.formats.settings import TrailerSettings
from promovid.formats.storyboard import Shot
from promovid.geometry import WHOLE
from promovid.planning.target import Target
from promovid.render.compositor import pictures_at
from promovid.render.video import poster_frame
from promovid.values import to_hex
from tests.generated_plans import write_photo

LOOKS = ("cinema", "impact", "festival")
WIDE, SQUARE, TALL = (384, 160), (160, 160), (162, 288)
LONG = "How I Learned to Stop Worrying and Love the Bomb"
QUOTE = Shot(card="A tender triumph", by="The Herald", seconds=2)
TITLE = Shot(card=LONG, scene="title", seconds=2)
SLATE = Shot(card="Up", scene="slate", seconds=2)


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """White, which is the worst ground for white words, but for one dark corner."""
    pixels = np.full((90, 160), 255)
    pixels[:20, :30] = 30
    return Shot(source=write_photo(tmp_path_factory.mktemp("film") / "a.png", pixels), seconds=2)


def trailer(look, *shots, size=WIDE, **given):
    look, settings = load_look(look)[0], TrailerSettings(cta="In cinemas 12 May", **given)
    length = {"fps": Fraction(24), "seconds": sum(s.seconds for s in shots), "exact": True}
    target = Target(width=size[0], height=size[1], **length)
    files = {shot.source: FilmFile((160, 90), WHOLE, None) for shot in shots if shot.source}
    palette = film_palette(settings, target, look.colours, {})
    materials = Materials(FilmStager(files, {}, None, None), palette)
    return revalidated(design(shots, settings, look, target, materials).plan), target


def without_words(plan):
    clips = (c.changed(layers=[a for a in c.layers if a.kind != "text"]) for c in plan.clips)
    return plan.changed(clips=tuple(clips))


@pytest.mark.parametrize("look", builtin_looks())
def test_every_look_has_the_scenes_and_the_slate_takes_the_call_to_action(look, film):
    plan, _ = trailer(look, film, QUOTE, TITLE, film.changed(scene="button"), SLATE)
    assert [(clip.scene, clip.words) for clip in plan.clips[1:]] == [
        ("quote", ["A tender triumph", "The Herald"]),
        ("title", [LONG]),
        ("button", []),
        ("slate", ["Up", "In cinemas 12 May"]),
    ]
    assert [text.quoted for text in plan.clips[1].texts] == [True, False]
    assert [clip.source for clip in plan.clips] == [film.source, None, None, film.source, None]
    assert trailer(look, TITLE)[0].clips[0].words == [LONG, "In cinemas 12 May"]


def test_a_source_without_a_quote_is_an_error(film):
    with pytest.raises(InputError, match=r"by: .* needs the quote's words as 'card'"):
        trailer("plain", film.changed(by="The Herald"))


@pytest.mark.parametrize(
    ("look", "size", "given"),
    [
        *((look, size, {}) for look in LOOKS for size in (WIDE, TALL)),
        ("cinema", SQUARE, {"colour": "#e0457b"}),
        ("impact", SQUARE, {"colour": "#f4efe6"}),
        ("festival", SQUARE, {"text_colour": "#3f8fe0"}),
    ],
)
def test_words_can_be_read_and_keep_to_the_safe_area(look, size, given, film):
    shots = film.changed(text=("Amsterdam",)), QUOTE, TITLE, SLATE
    plan, target = trailer(look, *shots, size=size, **given)
    frames = [cut - 8 for cut in plan.cuts[1:]]
    for clip, ground in zip(plan.clips, pictures_at(without_words(plan), frames), strict=True):
        for text in clip.texts:
            assert target.safe_area.contains(text.box, slack=0.002)
            left, top, right, bottom = text.box.scaled(0.6).pixels(*size)
            under = np.unique(ground[top:bottom, left:right].reshape(-1, 3) // 4 * 4 + 2, axis=0)
            grounds = [text.plate] if text.plate else map(to_hex, under)
            assert min(contrast(text.colour, colour) for colour in grounds) >= 4.5


@pytest.mark.parametrize("look", [*LOOKS, "plain"])
def test_the_title_is_there_on_its_cut_and_never_stands_still(look):
    plan, _ = trailer(look, TITLE.changed(card="Up"), SLATE)
    bare = plan.changed(clips=(plan.clips[0].changed(layers=plan.clips[0].texts),))
    pictures = np.array(pictures_at(bare, list(range(0, 48, 4))), int)
    lit = (pictures.max(axis=3) > 160).sum(axis=(1, 2))
    assert lit[0] > 0.7 * lit[-1] > 0
    assert np.abs(np.diff(pictures, axis=0)).max(axis=(1, 2, 3)).min() > 4


def test_words_slam_in_on_beats_and_a_short_card_does_not_flash():
    plan, _ = trailer("impact", Shot(card="Run now", seconds=2), Shot(card="Go", seconds=0.25))
    assert plan.clips[0].texts[0].stagger.frames == 12  # without music, a beat is half a second
    flashes = [[a for a in c.layers if a.kind == "shape" and not a.wash] for c in plan.clips]
    assert list(map(len, flashes)) == [1, 0]


def test_the_poster_is_the_last_shot_that_names_the_film(film):
    button = film.changed(scene="button")
    for ending, index in (([button], 0), ([button, SLATE], 2), ([SLATE.changed(card="")], 0)):
        plan, _ = trailer("cinema", TITLE, *ending)
        assert plan.cuts[index] < poster_frame(plan) < plan.cuts[index + 1]


def test_a_dressing_leaves_no_room_for_a_box(tmp_path):
    rows = "{rows: [{shows: card, box: [0, 0, 1, 1]}]}"
    (tmp_path / "a.yaml").write_text(f"extends: cinema\nscenes: {{trailer: {{card: {rows}}}}}")
    with pytest.raises(InputError, match="give 'dressing: null'"):
        load_look(tmp_path / "a.yaml")
