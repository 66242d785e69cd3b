"""Prices as people say them: "$59.90" is "59 dollars 90"."""

import re
from decimal import Decimal

from promovid.voice import wording
from promovid.voice.wording import FIGURE

# These name their country, which is then said.
NATIONAL_SIGNS = {
    "US$": "USD", "A$": "AUD", "AU$": "AUD", "C$": "CAD", "CA$": "CAD", "NZ$": "NZD",
    "HK$": "HKD", "S$": "SGD", "MX$": "MXN", "NT$": "TWD",
}  # fmt: skip
SIGNS = NATIONAL_SIGNS | {
    "$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "Rs.": "INR", "Rs": "INR",
    "₩": "KRW", "₽": "RUB", "₺": "TRY", "₴": "UAH", "₪": "ILS", "₫": "VND", "฿": "THB",
    "₱": "PHP", "₦": "NGN", "R$": "BRL", "zł": "PLN", "Kč": "CZK", "kr": "SEK", "Fr.": "CHF",
}  # fmt: skip
LOCAL_SIGNS = {
    ("$", "mx"): "MXN", ("$", "ar"): "ARS", ("¥", "cn"): "CNY",
    ("kr", "dk"): "DKK", ("kr", "no"): "NOK", ("kr", "is"): "ISK",
}  # fmt: skip
# Not all of ISO 4217, in which ALL, TOP, TRY and CUP are money.
CODES = (
    "USD|EUR|GBP|CHF|JPY|CNY|INR|AUD|CAD|NZD|HKD|SGD|SEK|NOK|DKK|PLN|CZK|HUF|RON|BRL|MXN|ARS|KRW"
    "|ZAR|AED|SAR|ILS|THB|IDR|MYR|VND|UAH"
)
# ICU's names include the country. What two currencies' names share is the everyday word.
NAMESAKES = {"USD": "CAD", "GBP": "EGP", "INR": "PKR", "MXN": "ARS", "ARS": "MXN", "CHF": "CDF"}
EVERYDAY_NAMES = {("de", "CHF"): "Franken", ("de", "JPY"): "Yen", ("pt", "BRL"): "reais"}
SCALES = {"k": "thousand", "m": "million", "bn": "billion", "b": "billion"}

CURRENCY = "|".join([*map(re.escape, sorted(SIGNS, key=len, reverse=True)), CODES])
# A dash stands for no cents, as in 20.-
AMOUNT = rf"(?:{FIGURE}|\.\d\d)(?:[.,:][-\u2013\u2014]+(?!\d))?"


def read_amount(typed: str, locale: str) -> Decimal | None:
    bare = re.sub(r"^\.", "0.", typed.rstrip(".,:-\u2013\u2014"))
    # No price has three decimals, whichever mark the language has for them.
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", bare):
        bare = re.sub(r"\D", "", bare)
    return wording.read_figure(bare, locale)


def price(amount: Decimal, sign: str, locale: str, *, singular: bool = False) -> str:
    """`singular` is for English, as in "a 5 dollar voucher"."""
    whole, cents = divmod(amount * 100, 100)
    code, small = _code(sign, locale), _small_change(sign, cents, locale)
    if cents % 1 or (cents and not whole and not small):
        return _sum(amount, sign, locale)
    if cents and not whole:
        return small
    said = _sum(whole, sign, locale)
    if singular and not cents:
        return f"{whole} {_sum(Decimal(1), sign, locale).removeprefix('1 ')}"
    if 0 < cents < 10 and small and wording.language(locale) == "en" and code != "GBP":
        return f"{said} and {small}"
    return f"{said} {int(cents)}" if cents else said


def large_sum(amount: Decimal, scale: str, sign: str, locale: str) -> str:
    """In English, such as "1.5 million dollars"."""
    name = _sum(Decimal(2), sign, locale).removeprefix("2 ")
    return f"{wording.figure(amount, locale)} {SCALES.get(scale.lower(), scale)} {name}"


def _code(sign: str, locale: str) -> str:
    return LOCAL_SIGNS.get((sign, locale[-2:].lower())) or SIGNS.get(sign, sign)


def _small_change(sign: str, cents: Decimal, locale: str) -> str:
    code, language = _code(sign, locale), wording.language(locale)
    name = wording.words(locale).cents if code == "EUR" or "$" in sign or code == "USD" else ""
    if language == "en" and code == "GBP":
        name = "penny" if cents == 1 else "pence"
    return name and f"{int(cents)} {name.removesuffix('s') if cents == 1 else name}"


def _sum(amount: Decimal, sign: str, locale: str) -> str:
    code, language = _code(sign, locale), wording.language(locale)
    full = wording.counted(amount, f"currency/{code}", locale)
    if sign in NATIONAL_SIGNS or (sign == code != "USD" and "dollar" in full.lower()):
        return full
    parts = re.split(r"[ -]", full)
    if language == "en":
        return f"{parts[0]} {parts[-1]}"
    if amount != 1 and (name := EVERYDAY_NAMES.get((language, code))):
        return f"{parts[0]} {name}"
    other = wording.counted(amount, f"currency/{NAMESAKES.get(code, code)}", locale)
    shared = [part for part in parts if part in re.split(r"[ -]", other)]
    return " ".join(shared) if len(shared) == 2 else full
