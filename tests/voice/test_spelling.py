import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promovid.errors import InputError
from promovid.voice.letters import check_script
from promovid.voice.spelling import spell_out

ENGLISH = {
    "$59.90": "59 dollars 90",
    "Was $60.00.": "Was 60 dollars.",
    "$0.99 or £0.50": "99 cents or 50 pence",
    "$5.05": "5 dollars and 5 cents",
    "$1 or $1,999": "1 dollar or one thousand nine hundred ninety-nine dollars",
    "£5 off": "5 pounds off",
    "39,99 €": "39 euros 99",
    "€1.200,00": "one thousand two hundred euros",
    "CHF 20.\u2013": "20 francs",
    "USD 20": "20 dollars",
    "¥3,000 ₹499": "three thousand yen four hundred ninety-nine rupees",
    "A$49": "49 Australian dollars",
    "$10\u2013$20": "10 to 20 dollars",
    "$5 - 10 left": "5 dollars , 10 left",
    "2 $5 deals": "2 5 dollars deals",
    "a $5 voucher": "a 5 dollar voucher",
    "$9/mo": "9 dollars per month",
    "$2/100g": "2 dollars per one hundred grams",
    "$1.5M": "1.5 million dollars",
    "10-20% off": "10 to 20 percent off",
    "2-for-1": "2 for 1",
    "500 ml, 1.5L, 16oz, 1 kg": "five hundred milliliters, 1.5 liters, 16 ounces, 1 kilogram",
    "a 16 oz. jar": "a 16 ounce jar",
    '13" laptop': "13 inch laptop",
    '"Top 10" list': '"Top 10" list',
    "40x60 cm": "40 by 60 centimeters",
    "2x500ml": "2 times five hundred milliliters",
    "5000mAh, 65W, 64GB": "five thousand milliamp hours, 65 watts, 64 gigabytes",
    "20°C for 12h": "20 degrees Celsius for 12 hours",
    "24/7, 2x, 4.8/5, #1, No. 5": "24 7, 2 times, 4.8 out of 5, number 1, number 5",
    "1/2 price, 1½ cups": "half price, 1 and a half cups",
    "XS\u2013XXL": "XS to XXL",
    "since 1987": "since nineteen eighty-seven",
    "BIG SALE, GET IT NEW": "big SALE, get it new",
    "US size, LED, USB": "US size, L-E-D, USB",
    "shop.example.com": "shop dot example dot com",
    "Acme™ 🔥 *𝐍𝐞𝐰*": "Acme New",  # noqa: RUF001
    "[[h]] \x01 a_b": "h a b",
}
ELSEWHERE = [
    ("de_de", "39,99 €", "39 Euro 99"),
    ("de_de", "1 € für 1 h", "ein Euro für eine Stunde"),
    ("de_de", "€1.299,00 oder $5", "1299 Euro oder 5 Dollar"),
    ("de_de", "9 €/Monat", "9 Euro pro Monat"),
    ("de_de", "4.8/5 NEU", "4,8 von 5 neu"),
    ("fr_fr", "1 299,00 € ou 39€99", "1299 euros ou 39 euros 99"),
    ("es_mx", "$20", "20 pesos"),
    ("pl_pl", "2 kg, 5 kg", "2 kilogramy, 5 kilogramów"),
]


def said(text, locale="en_us"):
    return " ".join(filter(None, spell_out(text.split(), locale)))


@pytest.mark.parametrize(("typed", "spoken"), ENGLISH.items())
def test_english(typed, spoken):
    assert said(typed) == spoken


@pytest.mark.parametrize(("locale", "typed", "spoken"), ELSEWHERE)
def test_other_languages(locale, typed, spoken):
    assert said(typed, locale) == spoken


def test_what_espeak_says_rightly_or_could_be_anything_is_left():
    text = "4K & 5G + SAVE20 2 in 1 555-1234 12/25/2026 v1.2.3 1080p"
    assert said(text) == text


def test_each_typed_word_keeps_its_share():
    assert spell_out(["🔥", "$59.90", "50", "ml"], "en_us") == [
        "", "59 dollars 90", "50", "milliliters",
    ]  # fmt: skip


PIECES = [*"$€0159.,-/x %\"'#:½٣²", "ml", "USD", "mo", " ", "000", "No.", "🔥", "9" * 30]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), min_size=1), st.sampled_from(["en_us", "fr_fr", "ja_jp"]))
def test_any_text_is_spelled_word_for_word(pieces, locale):
    words = "".join(pieces).split() or ["a"]
    assert len(spell_out(words, locale)) == len(words)


def test_a_voice_reads_its_own_script_and_latin():
    check_script("Café 5 µm Nº1 ™", "en", "voice")
    check_script("新しい iPhone ケース", "ja", "voice")
    with pytest.raises(InputError, match="Cyrillic"):
        check_script("Say привет", "en", "voice")
