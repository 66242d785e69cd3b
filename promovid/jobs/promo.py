"""A promo's files are read here, for its planner and for its design."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from promovid import progress
from promovid.analysis.picture.cutout import Cutout, find_cutout
from promovid.analysis.picture.items import Item, Subject, analyse_file, find_subjects, item_at
from promovid.design.ads.director import Director
from promovid.design.designer import Designed, Materials, design
from promovid.design.palette import product_palette
from promovid.design.product import ProductStager, picture_notices, topics_of
from promovid.errors import InputError
from promovid.files.drawn import BRAND_WORDS
from promovid.files.names import matches
from promovid.formats.plan import Notes, Plan
from promovid.formats.preset import Request
from promovid.formats.prices import allowed, check_prices, has_offer
from promovid.formats.settings import PromoSettings
from promovid.formats.storyboard import OFFER, Shot
from promovid.jobs.keep import Kept, blaming
from promovid.jobs.models import load_curve, with_taste
from promovid.jobs.product import list_product, place_claims, read_product, worker_pool
from promovid.jobs.production import Production, check_start
from promovid.media.fonts import check_glyphs, find_font
from promovid.planning.promo.planner import Product, PromoPlanner
from promovid.planning.promo.points import reworded
from promovid.planning.promo.recast import revise
from promovid.planning.proposal import Proposal
from promovid.planning.storyline import clip_sights, topic_runs
from promovid.planning.target import Target, targets
from promovid.planning.wundt import WundtCurve, storyline_score

DEFAULT_SIZE, DEFAULT_FPS = (1080, 1920), Fraction(30)


class PromoProduction(Production[PromoSettings]):
    def __init__(
        self,
        source: Path,
        request: Request[PromoSettings],
        kept: Kept | None = None,
        only: Sequence[Path] = (),
    ) -> None:
        super().__init__(
            source,
            request.readmitting(
                kept and kept.settings, lambda name: name in request.settings.include
            ),
            kept,
        )
        settings = self.settings
        self.targets = targets(request, size=DEFAULT_SIZE, fps=DEFAULT_FPS)
        # A folder's own excludes may name files that a pattern has not chosen.
        optional = (
            {*settings.exclude} - {*request.options.exclude} if only else request.inherited_excludes
        )
        self.listing = list_product(source, settings, only, optional=optional)
        words = [getattr(settings, name) for name in BRAND_WORDS]
        check_glyphs([*words, *settings.points, *settings.captions.values()], self.font)
        check_prices(settings)
        for name in ("captions", "focus", "first", "last") if kept else ():
            if request.options.given.get(name):
                raise InputError(f"--{name}: is said by the storyboard's shots. Edit those.")
        self.items: dict[Path, list[Item]] = {}

    @cached_property
    def product(self) -> Product:
        _ = self._curve, self.logo_inks((), self.settings), self.track  # their faults come first
        with worker_pool() as background:
            listening = background.submit(lambda: self.music)
            product = read_product(self.source, self.listing, self.settings)
            listening.result()
        for item in product.items:
            self.items.setdefault(item.source, []).append(item)
        return product

    def planner(self, settings: PromoSettings, target: Target) -> PromoPlanner:
        return PromoPlanner(
            self.product,
            self.music,
            allowed(settings, target.platform, self.request.options)[0],
            target,
            self._curve,
            find_subjects,
            place_claims,
            is_designed=self.look.restages,
            has_cutout=lambda item, subject: isinstance(find_cutout(item, subject), Cutout),
        )

    def served(self) -> list[list[Target]]:
        """A platform that bans offers does not share a storyboard that has a shot for one."""
        groups: dict[tuple[int, bool], list[Target]] = {}
        is_planned = has_offer(self.settings) and not self.kept
        for number, group in enumerate(super().served()):
            for target in group:
                is_banned = is_planned and target.platform and target.platform.offers_banned
                groups.setdefault((number, bool(is_banned)), []).append(target)
        return list(groups.values())

    def propose(self, target: Target) -> list[Proposal]:
        if not self.kept:
            return self.planner(self.settings, target).variants()
        proposal = self._revised(target)
        if points := self.request.options.points:
            items, files, _ = self._read(proposal.shots)
            subjects = find_subjects([*items.values(), *files.values()])
            shots = reworded(
                proposal.shots, points, items, subjects, place_claims, target.short_side
            )
            proposal = proposal._replace(shots=shots)
        return [proposal] * self.settings.variants

    def design(
        self, shots: Sequence[Shot], settings: PromoSettings, target: Target, timed_as: Plan | None
    ) -> Designed:
        settings, bans = allowed(settings, target.platform, self.request.options)
        shots = [s.changed(scene=None) if bans and s.scene == OFFER else s for s in shots]
        items, files, durations = self._read(shots)
        subjects = find_subjects([*items.values(), *files.values()])
        topics = topics_of(items, settings.topics)
        hero = next(reversed(items.values()), None)
        stager = ProductStager(items, subjects, topics, durations, settings, files)
        materials = Materials(
            Director(stager, self._cutouts(subjects)),
            product_palette(
                subjects, hero, settings, self.look.colours, self.logo_inks(shots, settings)
            ),
            find_font(settings.font),
            self.track,
            self.music,
            voice=self.voice_of(settings),
        )
        is_stated = "transition" in self.request.own.given
        look = self.look.model_copy(update={"transitions": ()}) if is_stated else self.look
        plan, notices = design(shots, settings, look, target, materials, timed_as=timed_as)
        return Designed(plan, [*bans, *notices, *picture_notices(plan, list(subjects), settings)])

    def scored(self, plan: Plan, shots: Sequence[Shot]) -> tuple[Notes, float]:
        sights = clip_sights(plan, self.items, self.settings.topics)
        score = round(storyline_score(topic_runs([sight for _, sight in sights]), self._curve), 4)
        return Notes(kind="promo", score=score, model=self._curve.model_dump(mode="json")), -score

    @cached_property
    def _curve(self) -> WundtCurve:
        return load_curve(self.settings)

    def _cutouts(self, subjects: Mapping[Item, Subject]) -> dict[Item, Cutout]:
        if not self.look.layouts:
            return {}
        with worker_pool() as pool:
            found = zip(subjects, pool.map(find_cutout, subjects, subjects.values()), strict=True)
            return {item: cutout for item, cutout in found if isinstance(cutout, Cutout)}

    def _read(
        self, shots: Sequence[Shot]
    ) -> tuple[dict[Shot, Item], dict[Path, Item], dict[Path, float]]:
        """Each shot's own item, an item of every file that is shown, and the clips' lengths."""

        def analyse(path: Path) -> list[Item]:
            with blaming(firsts[path]):
                return analyse_file(path)

        firsts = {path: shot for shot in reversed(shots) for path in shot.pictures}
        if unread := [path for path in reversed(firsts) if path not in self.items]:
            with worker_pool() as pool, progress.task("Analysing", len(unread)) as advance:
                listening = pool.submit(lambda: self.music)
                for path, own in zip(unread, pool.map(analyse, unread), strict=True):
                    self.items[path] = with_taste(own, self.settings)
                    advance(1)
                listening.result()
        durations = {
            path: self._duration_of(path) for path in firsts if self.items[path][0].features.window
        }
        items = {}
        for shot in shots:
            if shot.source:
                check_start(shot, durations.get(shot.source))
                items[shot] = item_at(self.items[shot.source], shot.start or 0)
        files = {path: self.items[path][0] for path in firsts}
        return items, files | {item.source: item for item in items.values()}, durations

    def _revised(self, target: Target) -> Proposal:
        """The folder is analysed only if one of its files must take a shot's place, or join."""
        settings, plan = self.settings, self.kept and self.kept.plan
        excluded = {path.absolute() for path in self.excluded}
        barred = {p for shot in self.shots for p in shot.pictures if p.absolute() in excluded}
        struck = {n for n, s in enumerate(self.shots) if s.source and barred >= {*s.pictures}}
        if not (barred or settings.include):
            return Proposal(self.shots, plan.notes.dropped if plan else ())
        bare = settings.without("points", "captions", "first", "last", "variants", "duration")
        (fresh,) = self.planner(bare, replace(target, exact=False)).variants()
        folder, files = self.product.folder, self.listing.pictures
        wanted = {
            file for file in files for name in settings.include if matches(name, file, folder)
        }
        return revise(self.shots, barred, fresh, wanted)._replace(notices=self.strikes(struck))
