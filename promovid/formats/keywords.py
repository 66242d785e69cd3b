"""The settings as the keyword arguments of the API. None leaves a setting unset.

Written by scripts/write_settings.py from promovid/formats/settings.py. Do not edit.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal, TypedDict


class Options(TypedDict, total=False):
    preset: Path | str | None
    description: str | None
    kind: Literal["promo", "trailer"] | None
    encoding: str | None
    duration: float | str | None
    target_seconds: float | str | None
    aspect: str | Sequence[str] | None
    size: tuple[int, int] | str | None
    fps: Fraction | float | str | None
    platform: str | Sequence[str] | None
    quality: Literal["draft", "standard", "high"] | None
    poster: bool | None
    music: Path | str | None
    default_music: Path | str | None
    music_start: float | str | None
    bpm: float | str | None
    montage: Literal["beats", "peaks", "even"] | None
    uncut_music: bool | None
    effects: Literal["on", "off"] | None
    voice: Path | str | None
    script: Path | str | None
    burn_captions: bool | None
    look: Path | str | None
    title: str | None
    cta: str | None
    logo: Path | str | None
    colour: str | None
    text_colour: str | None
    font: Path | str | None
    variants: int | None
    seed: int | None
    keep: Path | str | None


class PromoOptions(Options, total=False):
    points: str | Sequence[str] | None
    price: str | None
    hook: str | None
    old_price: str | None
    badge: str | None
    code: str | None
    small_print: str | None
    accent: str | None
    captions: Mapping[str, str] | None
    backdrop: str | None
    exclude: str | Sequence[str] | None
    include: str | Sequence[str] | None
    first: str | None
    last: str | None
    focus: Mapping[str, tuple[float, float] | str] | None
    skip_unreadable: bool | None
    topics: int | None
    storyline: Literal["edited", "paper"] | None
    shot_seconds: float | str | None
    max_shots: int | None
    motion: float | str | None
    moves: Sequence[Literal["push", "pull", "pan", "hold"]] | None
    transition: Literal["cut", "dissolve", "slide"] | None
    curve: Path | str | None
    taste: Path | str | Sequence[Path | str] | None


class _TrailerOnly(Options, total=False):
    cards: str | Sequence[str] | None
    quotes: str | Sequence[str] | None
    more: str | Sequence[str] | None
    less: str | Sequence[str] | None
    synopsis: Path | str | None
    title_at: tuple[float, float] | str | None
    spoiler_guard: float | str | None
    opening_shot_seconds: float | str | None
    climax_shot_seconds: float | str | None
    flurry: float | str | None
    opening: Literal["wide", "action", "any"] | None
    ending: Literal["button", "slate", "title"] | None
    film_audio: Literal["off", "dialogue", "mix"] | None
    dialogue_share: float | str | None
    audio_track: str | None
    subtitles: Path | str | None
    attention: Path | str | None


class TrailerOptions(_TrailerOnly, total=False):
    exclude: tuple[float, float] | str | Sequence[tuple[float, float] | str] | None
    include: tuple[float, float] | str | Sequence[tuple[float, float] | str] | None


class EitherOptions(PromoOptions, _TrailerOnly, total=False):
    pass


class SegmentOptions(TypedDict, total=False):
    preset: Path | str | None
    encoding: str | None
    bpm: float | str | None
    montage: Literal["beats", "peaks", "even"] | None
    shot_seconds: float | str | None


class CutoutOptions(TypedDict, total=False):
    preset: Path | str | None
    encoding: str | None
    include: str | Sequence[str] | None
    exclude: str | Sequence[str] | None
    skip_unreadable: bool | None


class CurveOptions(TypedDict, total=False):
    preset: Path | str | None
    encoding: str | None
    topics: int | None
    taste: Path | str | Sequence[Path | str] | None
