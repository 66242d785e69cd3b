"""Listings of every shape, as analysis would describe them, planned and designed with no files."""

from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np

from promovid.analysis.film.shots import SourceShot
from promovid.analysis.music.features import describe_music
from promovid.analysis.picture.backdrop import Backdrop
from promovid.analysis.picture.items import Item, ItemFeatures, Subject
from promovid.design.designer import Materials, design
from promovid.design.palette import product_palette
from promovid.design.product import ProductStager, topics_of
from promovid.formats.look import load_look
from promovid.formats.preset import gather
from promovid.geometry import WHOLE, Box
from promovid.planning.promo import casting
from promovid.planning.promo.claims import Placement
from promovid.planning.promo.planner import Product, PromoPlanner
from promovid.planning.target import targets
from promovid.planning.wundt import PRIOR
from tests.generated_music import band
from tests.measure import cuts_in_track

FOLDER = Path("listing")
SIZES = [(800, 800), (3000, 2000), (1200, 1600), (400, 300), (1920, 1080), (700, 2400)]
WORDS = {"title": "Meadow dress", "points": ["Soft", "Two pockets"], "price": "49", "cta": "Buy"}


@cache
def music():
    return describe_music(band(40, bpm=112).samples)


def unit(vector):
    return (vector / np.linalg.norm(vector)).astype(np.float32)


def simulated(rng, name, *, seconds=None):
    width, height = SIZES[rng.integers(len(SIZES))]
    box = Box(*rng.uniform(0.02, 0.4, 2), *rng.uniform(0.6, 0.98, 2))
    is_studio = rng.random() < 0.5
    features = ItemFeatures(
        width=width,
        height=height,
        content=WHOLE,
        window=SourceShot(1.0, 1.0 + seconds) if seconds else None,
        best_time=1 + rng.random() * (seconds or 0),
        aesthetics=rng.random(),
        arousal=rng.random(),
        condition=1.0,
        motion=0.0,
        text=0.0,
        detail=0.0,
        person=rng.random(),
        embedding=unit(rng.normal(size=384)),
        meaning=unit(rng.normal(size=768)),
        thumbnail=rng.integers(0, 255, (64, 64, 3), np.uint8),
        backdrop=Backdrop((250, 250, 250), (False,) * 4) if is_studio else None,
        is_cutout=False,
    )
    count = 0 if seconds else rng.integers(4)
    points = tuple(Box.around(*rng.uniform(0.2, 0.8, 2), 0, 0).within(box) for _ in range(count))
    textures = tuple(unit(rng.normal(size=384)) for _ in points)
    return Item(FOLDER / name, features), subject_in(box, points, textures)


def subject_in(box, details=(), textures=(), doubt="it is simulated"):
    """A product that fills its box."""
    matte = np.zeros((96, 96), np.uint8)
    left, top, right, bottom = box.pixels(96, 96)
    matte[top:bottom, left:right] = 255
    return Subject(box, details, textures, matte, doubt, (False,) * 4)


def listing(seed, photos, clips=()):
    rng = np.random.default_rng(seed)
    stills = [simulated(rng, f"{n}.jpg") for n in range(photos)]
    return dict(stills + [simulated(rng, f"{n}.mp4", seconds=s) for n, s in enumerate(clips)])


def in_colours(subjects, count, monkeypatch):
    """The first so many photos become the same one in other colours."""
    (leader, subject), *rest = subjects.items()
    colours = [leader, *(Item(item.source, leader.features) for item, _ in rest[: count - 1])]

    def cast(items, *_):
        return casting.Cast([item for item in items if item not in colours[1:]], {leader: colours})

    monkeypatch.setattr(casting, "cast_items", cast)
    return dict.fromkeys(colours, subject) | dict(rest[count - 1 :])


def asked(**options):
    request = gather(FOLDER, "promo", {"look": "plain"} | options)
    (target,) = targets(request, size=(1080, 1920), fps=Fraction(30))
    return request.settings, target


def proposals(subjects, *, placements=(), is_designed=False, **options):
    def place_claims(points, items, subjects):
        known = {placement.text: placement for placement in placements}
        return [known.get(text, Placement(text)) for text in points]

    def find_subjects(items):
        return {item: subjects[item] for item in items}

    product = Product(FOLDER, list(subjects), {})
    parts = product, music(), *asked(**options), PRIOR, find_subjects, place_claims
    return PromoPlanner(*parts, is_designed=is_designed).variants()


def designed(subjects, shots, **options):
    settings, target = asked(**options)
    look, _ = load_look(settings.look)
    by_path = {item.source: item for item in subjects}
    items = {shot: by_path[shot.source] for shot in shots if shot.source}
    durations = {i.source: i.features.window.end for i in subjects if i.features.window}
    stager = ProductStager(items, subjects, topics_of(items, 3), durations, settings, by_path)
    palette = product_palette(subjects, items[next(reversed(items))], settings, look.colours, {})
    materials = Materials(stager, palette, track=Path("music.wav"), music=music())
    return design(shots, settings, look, target, materials)


def promo(subjects, **options):
    (proposal,) = proposals(subjects, **options)
    return designed(subjects, proposal.shots, **options).plan


def frames_off_beat(plan):
    cuts = cuts_in_track(plan)
    return np.abs(cuts[:, None] - music().beats).min(axis=1, initial=9).max(initial=0) * plan.fps
