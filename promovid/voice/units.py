"""The units that sellers abbreviate, by ICU's names for them."""

import re
from decimal import Decimal

from promovid.voice import wording

# Letter case counts: 5G is no weight. Bare "in" and "s" are left out, for "2 in 1" and "the 90s".
_TYPED = {
    "milliliter": "ml|mL|ML", "centiliter": "cl", "liter": "l|L|ltr", "gallon": "gal",
    "fluid-ounce": r"(?i:fl\.?\s?oz)", "ounce": "oz|Oz|OZ", "quart": "qt", "pound": "lbs?|LBS?",
    "milligram": "mg", "gram": "g", "kilogram": "kg|Kg|KG",
    "square-meter": "m²|m2|sqm|qm", "square-centimeter": "cm²", "cubic-meter": "m³",
    "square-foot": r"ft²|sq\.?\s?ft", "kilometer-per-hour": "km/h|kph", "mile-per-hour": "mph",
    "millimeter": "mm|MM", "centimeter": "cm|CM", "meter": "m", "kilometer": "km",
    "inch": r"""["\u201d\u2033]|''|(?<=\d)in(?![-\d])|in(?=\.\s[a-z])""", "foot": "ft",
    "watt": "W|w(?!/)", "kilowatt": "kW", "kilowatt-hour": "kWh", "volt": "V", "mah": "mAh|mah|MAH",
    "hertz": "Hz", "kilohertz": "kHz", "megahertz": "MHz", "gigahertz": "GHz",
    "megabyte": "MB", "gigabyte": "GB|gb", "terabyte": "TB", "megapixel": "MP",
    "megabit-per-second": "Mbps", "gigabit-per-second": "Gbps", "kilocalorie": "kcal",
    "celsius": r"[°º]\s?C", "fahrenheit": r"[°º]\s?F", "percent": "%",
    "millisecond": "ms", "second": "secs?", "minute": "mins?", "hour": "h|H|hrs?|Std",
    "week": "wks?", "month": "mos?", "year": "yrs?",
}  # fmt: skip
UNIT = "|".join(_TYPED.values())
# What a price is for, after a slash.
RATES = {
    "mo": "month", "mth": "month", "month": "month", "monat": "month", "mois": "month",
    "mes": "month", "yr": "year", "year": "year", "jahr": "year", "an": "year", "wk": "week",
    "week": "week", "day": "day", "h": "hour", "hr": "hour", "hour": "hour", "kg": "kilogram",
    "lb": "pound", "oz": "ounce", "l": "liter", "m": "meter", "m²": "square-meter",
}  # fmt: skip


def unit_at(text: str, start: int, stop: int) -> str:
    """The name of the unit that `UNIT` matched there."""
    found = {name: re.compile(typed).match(text, start) for name, typed in _TYPED.items()}
    return next(name for name, match in found.items() if match and match.end() == stop)


def measure(amount: Decimal, unit: str, locale: str, *, singular: bool = False) -> str:
    """`singular` is for English, as in "a 65 watt charger"."""
    number = wording.figure(amount, locale)
    if unit == "mah":  # ICU would say "hour-milliamperes"
        name = wording.words(locale).mah or "mAh"
        return f"{number} {name.removesuffix('s') if singular else name}"
    if singular and unit not in ("celsius", "fahrenheit"):
        return number + wording.counted(Decimal(1), f"unit/{unit}", locale).removeprefix("1")
    return wording.counted(amount, f"unit/{unit}", locale)
