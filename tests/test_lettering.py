import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from promovid.formats.layers import Text
from promovid.lettering import count_lines, letter, measure
from promovid.lettering.words import capitalised
from promovid.values import BUILTIN_FONTS
from tests.generated_fonts import needs_chinese

BOX, SIDE = (600, 300), 1080
POSTER = {"font": "builtin:anton", "capitals": True, "leading": 0.1, "stacked": True, "size": 0.5}
CAPTION = {"plate": "black", "plate_hugs": True, "leading": 0.3, "size": 0.05}
THAI = "รองเท้าผ้าใบสีขาวน้ำหนักเบาใส่สบายสำหรับผู้หญิงและผู้ชาย"


def drawn(words, box=BOX, **keys):
    return np.asarray(letter(Text(text=words, **keys), box, SIDE)[0])


def ink(words, box=BOX, **keys):
    return drawn(words, box, **keys)[..., 3]


def measured(words, box=BOX, **keys):
    return measure(Text(text=words, **keys), box, SIDE)


def extent(mask):
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return left, top, left + width, top + height


def bands(mask):
    """The left, top, right and bottom of each run of rows that has ink."""
    edges = np.flatnonzero(np.diff(mask.any(axis=1), prepend=False, append=False))
    return [np.add(extent(mask[a:b]), (0, a, 0, a)) for a, b in edges.reshape(-1, 2)]


def cropped(alpha):
    left, top, right, bottom = extent(alpha > 64)
    return alpha[top:bottom, left:right]


def place_of(piece, alpha):
    """Where the piece matches best, as (x, y), if it matches well."""
    fits = cv2.matchTemplate(np.pad(alpha, 4), cropped(piece), cv2.TM_CCOEFF_NORMED)
    _, best, _, place = cv2.minMaxLoc(fits)
    return place if best > 0.9 else None


@pytest.mark.parametrize(
    "words",
    [
        "50% off {x} <b> it's",
        "Åjg " * 50,
        "W" * 200,
        "two\nlines",
        "ปู่น้ำ क्ष्मी ٱلْحَمْدُ",
        pytest.param("夏季连衣裙限时特惠" * 4, marks=needs_chinese),
    ],
)
def test_text_fits_without_being_clipped(words):
    alpha = ink(words)
    assert alpha.shape[0] <= BOX[1] and alpha.shape[1] <= BOX[0]
    assert alpha.max() == 255
    assert not (alpha[[0, -1]] > 128).any() and not (alpha[:, [0, -1]] > 128).any()


@pytest.mark.parametrize("words", ["", " \n ", "\u200d", "a\n\nb", "\u0301", "levels: 7 אב\nab"])
@pytest.mark.parametrize("keys", [{}, POSTER, CAPTION, {"tiled": True, "struck": True}])
@pytest.mark.parametrize("box", [BOX, (2, 2)])
def test_odd_texts_give_an_image_of_the_measured_size(words, keys, box):
    height, width = ink(words, box, **keys).shape
    assert (width, height) == measured(words, box, **keys).size
    assert width <= box[0] and height <= box[1]


def test_markup_is_drawn_as_typed():
    typed = "50% off {x} <b> it's"
    pieces = sum(int(ink(character, size=0.04).sum()) for character in typed.replace(" ", ""))
    assert int(ink(typed, size=0.04).sum()) == pytest.approx(pieces, rel=0.03)


def test_a_letter_is_as_freetype_draws_it():
    theirs = Image.new("L", (4000, 4000))
    font = ImageFont.truetype(BUILTIN_FONTS["dm-serif"], 3200)
    ImageDraw.Draw(theirs).text((0, 0), "S", 255, font)
    left, top, _, _ = theirs.getbbox()
    ours = ink("S", font="builtin:dm-serif", size=100 / SIDE, leading=0).astype(int)
    height, width = ours.shape
    exact = theirs.crop((left, top, left + 32 * width, top + 32 * height)).reduce(32)
    assert np.abs(ours - exact).mean() < 2 and len(np.unique(ours)) > 100


def test_pairs_are_kerned_and_tracking_parts_them():
    a, v, both = (measured(words, size=0.1).size[0] for words in ("AA", "VV", "AV"))
    assert both < (a + v) / 2 - 5
    tight, loose = (ink("HHH", leading=0, size=0.1, tracking=t).shape[1] for t in (0, 0.25))
    assert loose - tight == pytest.approx(2 * 0.25 * 108, abs=1)


def test_lines_are_counted_as_they_are_drawn():
    words, pixels = "The everyday classic, in three colours", round(0.07 * SIDE)
    lines = count_lines(words, "bold", BOX[0] / pixels, font=None)
    assert lines == round(len(ink(words)) / pixels / 1.2) == 3


def test_a_long_word_shrinks_before_it_breaks():
    assert measured("Die Weihnachtsgeschichte", size=0.2).lines == ("Die", "Weihnachtsgeschichte")
    assert len(measured("Donaudampfschifffahrt" * 4, **POSTER).lines) == 1


@pytest.mark.parametrize(
    ("words", "lines"),
    [
        ("Thrown by hand", ("Thrown", "by hand")),
        ("Meet the new Ridge", ("Meet", "the new", "Ridge")),
        ("Jacke für den Winter", ("Jacke für", "den Winter")),
        ("One\ntwo", ("One", "two")),
        ("Funktions-Regenjacke", ("Funktions-", "Regenjacke")),
        ("Weihnachts\u00adgeschichte", ("Weihnachts-", "geschichte")),
        ("T-shirt", ("T-shirt",)),
    ],
)
def test_lines_break_at_sense(words, lines):
    assert measured(words, (400, 1000), leading=0.3, size=0.095).lines == lines


@pytest.mark.parametrize("name", ["Vitamin E", "Ridge 22"])
def test_the_letter_or_number_that_ends_a_name_is_never_alone(name):
    assert measured(f"Solimo {name}", (250, 1500), size=0.2).lines[-1] == name


@pytest.mark.parametrize("keys", [{"size": 0.2}, POSTER | {"capitals": False}])
@pytest.mark.parametrize(
    "amount", ["39,99 €", "R$ 59", "CHF 1'200.-", "1 499 kr", "500 ml", "20 %", "30 x 40 cm"]
)
def test_an_amount_stays_on_one_line(amount, keys):
    assert amount in measured(f"Now {amount}", (250, 1500), **keys).lines[-1]


@pytest.mark.parametrize(
    ("typed", "capitals"),
    [
        ("5000 mAh, 500 mg and 10 µg", "5000 mAh, 500 mg AND 10 µg"),
        ("iPhone case, 59 zł with Save20", "iPhone CASE, 59 zł WITH Save20"),
        ("see shop.com/Spring", "SEE shop.com/Spring"),
        ("3-in-1 für die Straße", "3-IN-1 FÜR DIE STRASSE"),
        ("καφές ή τσάι", "ΚΑΦΕΣ Ή ΤΣΑΪ"),
        ("hafif ayakkabı", "HAFİF AYAKKABI"),  # noqa: RUF001
    ],
)
def test_capitals_keep_the_meaning(typed, capitals):
    assert capitalised(typed) == capitals


def test_a_code_is_never_put_in_capitals():
    assert measured("spring", capitals=True).lines == ("SPRING",)
    assert measured("spring", capitals=True, role="code").lines == ("spring",)


def test_most_lines_holds_until_the_least_size():
    words, keys = "Keeps drinks cold all day", {"size": 0.1, "most_lines": 1}
    assert len(measured(words, size=0.1, leading=0.3).lines) == 2
    assert len(measured(words, **keys).lines) == 1
    wrapped = measured(words, **keys, least_size=0.07)
    assert len(wrapped.lines) == 2 and wrapped.em >= 0.07 * SIDE


def test_each_line_of_a_stack_spans_the_box():
    court, classic = bands(ink("Court Classic", (600, 600), **POSTER) > 64)
    assert np.allclose([court[::2], classic[::2]], (0, 600), atol=1)
    assert court[1] == 0 and court[3] - court[1] > 1.15 * (classic[3] - classic[1])


def test_a_stack_blows_up_neither_a_short_line_nor_an_article():
    article, short, long = np.diff(
        [band[1::2] for band in bands(ink("The\nTen\nMillenniumhill", (600, 900), **POSTER) > 64)]
    ).ravel()
    assert article == pytest.approx(long, abs=2) and short == pytest.approx(2.2 * long, abs=4)


def test_a_low_stack_evens_out_to_stay_legible():
    free, held = (measured("Ten\nMillennium", (900, 230), **POSTER, least_size=s) for s in (0, 0.1))
    assert free.em < 90 and held.em == pytest.approx(108)


@pytest.mark.parametrize("font", BUILTIN_FONTS)
def test_capitals_are_centred_on_a_plate_in_every_font(font):
    image = drawn("HIDE", font=f"builtin:{font}", leading=0.2, plate="black", size=0.1)
    left, top, right, bottom = extent(image[..., 0] > 128)
    assert (left, top) == pytest.approx((image.shape[1] - right, image.shape[0] - bottom), abs=2)


def test_leading_is_the_gap_unless_marks_would_touch():
    first, second = bands(ink("HE\nHE", leading=0.25, size=100 / SIDE) > 128)
    assert second[1] - first[3] == pytest.approx(25, abs=1)
    assert len(bands(ink("ÇÇ\nÅÅ", leading=0, size=0.1) > 128)) >= 2


@pytest.mark.parametrize("keys", [POSTER, CAPTION, {"leading": 0.3, "size": 0.12, "stroke": {}}])
@pytest.mark.parametrize("words", ["Hand-thrown from purple clay", "Größte Jacke für 39 €", THAI])
def test_a_text_is_set_alike_in_its_own_size_and_in_a_draft(words, keys):
    text = Text(text=words, least_size=0.045, **keys)
    for box in ((900, 700), (450, 900), (1500, 260)):
        roomy = measure(text, box, SIDE)
        for scale, slack in ((1, 0), (1, -2), (1, 2), (4, 0)):
            tight = tuple(round(side / scale) + slack for side in roomy.size)
            again = measure(text, tight, SIDE // scale)
            assert again.lines == roomy.lines
            assert again.em * scale == pytest.approx(roomy.em, rel=0.04)


@pytest.mark.parametrize(
    ("keys", "by", "count"),
    [
        (CAPTION, "line", 2),
        (CAPTION, "word", 4),
        ({"stroke": {}, "leading": 0}, "word", 4),
        ({"struck": True}, "word", 4),
        ({"plate": "red"}, "line", 2),
    ],
)
def test_the_parts_lie_in_their_boxes_and_add_up_to_the_whole(keys, by, count):
    text = Text(text="Only 39 €\nevery day", stagger={"by": by, "frames": 2}, **keys)
    parts, whole = measure(text, BOX, SIDE).parts, letter(text, BOX, SIDE)[0]
    assert len(parts) == count
    total = Image.new("RGBA", whole.size)
    for number, box in enumerate(parts):
        image = letter(text, BOX, SIDE, part=number)[0]
        assert np.allclose(image.getchannel("A").getbbox(), box, atol=2)
        assert image.crop(box).getchannel("A").histogram()[1:] == image.histogram()[769:]
        total.alpha_composite(image)
    difference = np.asarray(total.convert("RGBa"), int) - whole.convert("RGBa")
    assert np.abs(difference).max() <= 2


def test_letters_are_the_boxes_of_the_ink():
    _, _, found, _ = cv2.connectedComponentsWithStats((ink("HOT", **POSTER) > 64).astype(np.uint8))
    boxes = sorted((x, y, x + width, y + height) for x, y, width, height, _ in found[1:])
    assert np.allclose(measured("HOT", **POSTER).letters, boxes, atol=1)


def test_a_plate_hugs_each_line_without_a_seam():
    text = Text(text="A much longer line\nshort", **CAPTION)
    alpha = np.asarray(letter(text, BOX, SIDE, zoom=1.37)[0])[..., 3]
    widths = (alpha > 128).sum(axis=1)
    assert widths[len(alpha) // 4] > 2 * widths[3 * len(alpha) // 4]
    assert alpha[1:-2, alpha.shape[1] // 2].min() >= 254


def test_a_large_radius_makes_a_pill():
    square, pill = (ink("Go", plate="red", leading=0, plate_radius=r) / 255 for r in (0, 10))
    corners = (1 - np.pi / 4) * len(pill) ** 2
    assert square.sum() - pill.sum() == pytest.approx(corners, rel=0.04)


def test_a_stroke_lies_outside_the_letter():
    image = drawn("I", leading=0, size=200 / SIDE, stroke={"colour": "red", "width": 0.1})
    letters, stroke = extent(image[..., 1] > 128), extent(image[..., 3] > 128)
    assert np.allclose(np.subtract(letters, stroke), (20, 20, -20, -20), atol=1)
    assert tuple(image[len(image) // 2, 10]) == (255, 0, 0, 255)


def test_a_strike_joins_the_digits():
    plain, struck = (ink("1 1 1", leading=0, struck=s) > 128 for s in (False, True))
    assert struck.any(axis=0)[1:-1].all() and not plain.any(axis=0)[1:-1].all()


@pytest.mark.parametrize(("words", "axis"), [("HIGH TIME", 0), ("HIGH\nTIME", 1)])
def test_emphasis_is_on_the_last_line_or_word(words, axis):
    keys = {"font": "builtin:dm-serif", "leading": 0.3}
    image = drawn(words, **keys, emphasis={"colour": "red", "font": "builtin:dm-serif-italic"})
    red = np.where(image[..., 1] < 128, image[..., 3], 0)
    white = image[..., 3] - red
    assert extent(white > 0)[2 + axis] <= extent(red > 0)[axis]
    assert place_of(ink("HIGH", **keys), white)
    assert place_of(ink("TIME", font="builtin:dm-serif-italic", leading=0), red)


def test_tiles_fill_the_box_in_staggered_rows():
    alpha = ink("HILT", (600, 400), tiled=True, leading=0.3, size=0.06)
    rows = [alpha[top:bottom].mean(axis=0) for _, top, _, bottom in bands(alpha > 64)[1:4]]
    assert alpha.shape == (400, 600) and all(r[:40].any() and r[-40:].any() for r in rows)
    assert np.corrcoef(rows)[0, 2] > 0.98 and np.corrcoef(rows)[0, 1] < 0.6


def test_a_wrapped_line_keeps_the_direction_of_its_paragraph():
    words = "נעלי ריצה מקצועיות Max מקורית!"
    assert measured(words, (720, 300)).lines[-1] == "Max מקורית!"
    alpha = ink(words, (720, 300))
    last = alpha[len(alpha) // 2 :]
    places = [place_of(ink(f"{piece}\nא")[:90], last) for piece in ("מקורית", "Max")]
    mark = cropped(last)[:, :12] > 128
    assert places[0] < places[1] and len(bands(mark)) == 2  # the stem and the dot of "!"


def test_brackets_mirror():
    alpha = cropped(ink("(אב)", size=0.2))
    opening = cropped(ink("(\nא", size=0.2, box=(600, 900))[:270])
    assert place_of(opening, alpha)[0] < 10


def test_words_arrive_from_the_right_in_arabic_and_its_letters_join():
    first, second = measured("سلم علم", stagger={"by": "word", "frames": 1}).parts
    assert second.right <= first.left
    shapes = cv2.connectedComponents((ink("سلم", tracking=0.2) > 128).astype(np.uint8))[0] - 1
    assert shapes == 1


def test_hindi_forms_conjuncts_and_puts_a_short_i_first():
    assert len(measured("A क्ष").letters) == 2
    assert place_of(ink("क", size=0.2), cropped(ink("कि", size=0.2)))[0] > 40


def test_thai_wraps_between_words():
    found = measured(THAI, (800, 400))
    words = "รองเท้า ผ้าใบ สี ขาว น้ำหนัก เบา ใส่ สบาย สำหรับ ผู้หญิง และ ผู้ชาย".split()  # noqa: SIM905
    assert found.em > 0.06 * SIDE and len(found.lines) == 3
    assert all(
        line.startswith(tuple(words)) and line.endswith(tuple(words)) for line in found.lines
    )


@needs_chinese
@pytest.mark.parametrize("keys", [{}, {"leading": 0.3}])
def test_japanese_wraps_between_phrases(keys):
    found = measured("軽量スニーカーが今だけ3,980円です", (650, 400), **keys)
    assert found.lines[0] == "軽量スニーカーが" and "3,980円です" in found.lines[-1]


@pytest.mark.parametrize("emoji", ["✅", "👩🏽‍💻", "🇩🇪", "1️⃣", "❤️", "👍🏿"])
def test_an_emoji_is_one_picture_in_colour(emoji):
    image = drawn(emoji, font="builtin:anton", leading=0)
    solid = image[image[..., 3] == 255].astype(int)
    assert len(measured(emoji).letters) == 1
    assert np.ptp(solid[:, :3], axis=1).max() > 40


def test_emoji_are_upright_and_their_colours_true():
    flag = drawn("🇩🇪", size=0.2, leading=0)
    black, red, gold = (flag[len(flag) * sixths // 6, flag.shape[1] // 2] for sixths in (1, 3, 5))
    assert black[:3].max() < 60 and red[0] > 180 > 60 > red[1] and gold[1] > 160 > gold[2]
