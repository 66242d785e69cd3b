"""A promo's offer: what its two prices save, and what a platform lets it say."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from promovid.errors import InputError
from promovid.formats.platforms import Platform
from promovid.formats.settings import PromoSettings

# Any of these makes an offer worth a shot of its own.
OFFER_WORDS = ("old_price", "badge", "code")
# A smaller saving would only weaken an ad.
MIN_SAVING_PERCENT = 5
# Prices this far apart have been misread, as when a dinar's three decimals pass for thousands.
MAX_PRICE_RATIO = 100

_MARKS = str.maketrans({"\u066b": ".", "\u066c": ",", "\u2019": "'"})  # Arabic and Swiss
_PRICE = re.compile(r"(\D*)(\d(?:[\d.,' ]*\d)?)(?:[.,:][-\u2013\u2014]+)?(\D*)")
# Groups are of three digits, but in India all before the last are of two.
_FIGURE = re.compile(
    r"(?P<whole>(?!0)\d{1,3}(?P<mark>[.,' ])(?:\d{2,3}(?P=mark))*\d{3}|\d+)"
    r"(?:(?!(?P=mark))[.,](?P<decimals>\d{1,3}))?"
)
# A percentage, a negative sum, an open range, or decimals without their zero.
_NO_PRICE = re.compile(r"[%+~\u301c]|[-\u2013\u2212]\W*\d|\d\W*[-\u2013]\s*$|(?<!\w)[.,]\d")


class _Price(NamedTuple):
    amount: Fraction
    unit: str
    """All that is written round the figure."""


def saving(price: str | None, old_price: str | None) -> str | None:
    """Such as "-29%", rounded down. None if it is small, or the prices cannot be compared."""
    share = _share(price, old_price)
    percent = int(100 * (1 - share)) if share else 0
    return f"-{percent}%" if percent >= MIN_SAVING_PERCENT else None


def states_saving(words: str) -> bool:
    """Whether they hold a percentage or a sum of money."""
    has_sign = any(sign in "%\uff05\u066a" or unicodedata.category(sign) == "Sc" for sign in words)
    return has_sign and any(map(str.isdigit, words))


def check_prices(settings: PromoSettings) -> None:
    price, old_price = settings.price, settings.old_price
    if _stated(settings, "old_price") and not _stated(settings, "price"):
        raise InputError("old_price: needs the new price beside it. Give a price, or leave it out.")
    if (_share(price, old_price) or 0) >= 1:
        raise InputError(
            f"old_price: should be above the price, and {old_price} is not above {price}. "
            "Swap them, or leave it out."
        )


def has_offer(settings: PromoSettings) -> bool:
    return bool(_stated(settings, *OFFER_WORDS))


def allowed(
    settings: PromoSettings, platform: Platform | None, options: PromoSettings
) -> tuple[PromoSettings, list[str]]:
    """The settings without what the platform bans, and notices. An option is refused instead."""
    banned = _stated(settings, "price", *OFFER_WORDS)
    if not (platform and platform.offers_banned and banned):
        return settings, []
    ban = f"{platform.name} allows no prices or offers"
    if typed := _stated(options, *banned):
        flags = " and ".join(f"--{name.replace('_', '-')}" for name in typed)
        raise InputError(f"{ban}. Leave {flags} out.")
    banned += _stated(settings, "small_print")
    notices = [f"{ban}, so the {name.replace('_', ' ')} is left out." for name in banned]
    return settings.without(*banned), notices


def _stated(settings: PromoSettings, *names: str) -> list[str]:
    return [name for name in names if (getattr(settings, name) or "").strip()]


def _share(price: str | None, old_price: str | None) -> Fraction | None:
    """The new price as a share of the old."""
    new, old = _read(price or ""), _read(old_price or "")
    if not (new and old and old.amount):
        return None
    signs = new.unit + old.unit
    has_one_sign = len(signs) == 1 and unicodedata.category(signs) == "Sc"  # as in $59 and 84
    share = new.amount / old.amount
    is_likely = 1 / MAX_PRICE_RATIO < share < MAX_PRICE_RATIO
    return share if is_likely and (new.unit == old.unit or has_one_sign) else None


def _read(text: str) -> _Price | None:
    parts = _PRICE.fullmatch(unicodedata.normalize("NFKC", text).translate(_MARKS))
    figure = parts and _FIGURE.fullmatch(parts[2])
    if not (parts and figure) or _NO_PRICE.search("".join(parts.groups())):
        return None
    amount = Fraction(int(re.sub(r"\D", "", figure[0])), 10 ** len(figure["decimals"] or ""))
    return _Price(amount, re.sub(r"[\s.]", "", parts[1] + parts[3]).casefold())
