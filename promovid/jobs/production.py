"""What promos and trailers do alike: a planner proposes shots, and design makes each a plan."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, cast

from promovid import progress
from promovid.analysis.music.features import MusicFeatures, analyse_music
from promovid.design import revision
from promovid.design.designer import Designed
from promovid.design.narration import Voice
from promovid.design.palette import LogoInks
from promovid.errors import InputError
from promovid.files.digest import file_digest
from promovid.formats.look import load_look
from promovid.formats.plan import EXCLUDED, Fingerprint, Notes, Plan
from promovid.formats.plan_file import plan_digest
from promovid.formats.preset import Request
from promovid.formats.settings import PLANNER_SETTINGS, SHOT_SETTINGS, Settings
from promovid.formats.storyboard import Shot, Storyboard
from promovid.jobs.keep import Kept, blaming, placing
from promovid.jobs.logo import logo_inks
from promovid.jobs.music import music_path
from promovid.jobs.voice import check_voice, is_said_in, read_voice, with_room_for
from promovid.media.folder import Listing
from promovid.media.fonts import check_glyphs, find_font
from promovid.media.video import Video
from promovid.planning.proposal import Proposal
from promovid.planning.target import Target
from promovid.values import builtin_name

SEEDS = 2**31


class Made(NamedTuple):
    storyboard: Storyboard
    plan: Plan
    rank: float
    """Lower for the better of two variants."""
    notices: list[str]


class Production[S: Settings](ABC):
    """Constructing one analyses nothing, and refuses at once what it can."""

    targets: list[Target]
    listing: Listing

    def __init__(self, source: Path, request: Request[S], kept: Kept | None) -> None:
        self.source, self.kept = source, kept
        self.request: Request[S] = request
        self.settings: S = request.settings
        self.look, self._look_files = load_look(self.settings.look)
        self.font = find_font(self.settings.font)
        self.shots = kept.storyboard.shots if kept else ()
        # Every variant and frame is designed from the same files.
        self._inks_of, self._duration_of = cache(logo_inks), cache(duration_of)
        self._voices: dict[object, Voice | None] = {}
        check_voice(self.settings)
        for font in {f for s in self.look.styles.values() for f in (s.font, s.emphasis_font)}:
            try:
                find_font(font)
            except InputError:
                raise InputError(
                    f"{self._look_files[-1]}: font: {font} is not a font file."
                ) from None
        for shot in self.shots:
            with blaming(shot):
                check_glyphs(shot.words, self.font)

    @abstractmethod
    def propose(self, target: Target) -> list[Proposal]:
        """One for each variant."""

    @abstractmethod
    def design(
        self, shots: Sequence[Shot], settings: S, target: Target, timed_as: Plan | None
    ) -> Designed: ...

    @abstractmethod
    def scored(self, plan: Plan, shots: Sequence[Shot]) -> tuple[Notes, float]:
        """The plan's notes, and its rank."""

    def own_settings(self) -> S:
        """What a storyboard states beside its shots."""
        return self.request.own.without(*SHOT_SETTINGS, "description", "kind")

    @cached_property
    def track(self) -> Path | None:
        return music_path(self.settings, self.listing.tracks)

    @cached_property
    def music(self) -> MusicFeatures | None:
        return analyse_music(self.track, bpm=self.settings.bpm) if self.track else None

    def voice_of(self, settings: Settings) -> Voice | None:
        if (key := (settings.voice, settings.script)) not in self._voices:
            self._voices[key] = read_voice(settings)
        return self._voices[key]

    @property
    def inputs(self) -> list[Path]:
        read = [
            *self.listing.pictures,
            *self.listing.tracks,
            *self.request.files,
            *self._look_files,
            *(e.source for e in self.look.sound.effects.values() if not builtin_name(e.source)),
        ]
        shown = (file for shot in self.shots for file in (*shot.pictures, shot.logo))
        return list(dict.fromkeys(filter(None, [*read, *self.settings.paths, self.font, *shown])))

    @property
    def excluded(self) -> set[Path]:
        return {path for path, why in self.listing.passed_over.items() if why == EXCLUDED}

    def served(self) -> list[list[Target]]:
        """The targets that one storyboard serves: all frames and platforms of one length."""
        groups: dict[object, list[Target]] = {}
        for target in self.targets:
            groups.setdefault(self.kept is None and (target.seconds, target.fps), []).append(target)
        return list(groups.values())

    def make(self) -> dict[Target, list[Made]]:
        """Each target's variants, the best first."""
        found: dict[Target, list[Made]] = {}
        with placing(self.request, self.kept):
            for targets in self.served():
                proposals = list(enumerate(self.propose(self._roomy(targets[0]))))
                made = {t: [self._made(*each, t, targets) for each in proposals] for t in targets}
                order = sorted((one.rank, n) for n, one in enumerate(made[targets[0]]))
                found |= {target: [made[target][n] for _, n in order] for target in targets}
        notices = (
            notice for variants in found.values() for one in variants for notice in one.notices
        )
        for notice in dict.fromkeys(notices):
            progress.notice(notice)
        return {target: found[target] for target in self.targets}

    def strikes(self, struck: Collection[int]) -> tuple[str, ...]:
        """Notices for shots that a storyboard's own `exclude` strikes."""
        places = (
            ()
            if self.request.options.given.get("exclude")
            else (self.shots[n].place for n in sorted(struck))
        )
        return tuple(
            f"{place}: is excluded, so another shot takes its place." for place in places if place
        )

    def logo_inks(self, shots: Sequence[Shot], settings: S) -> LogoInks:
        inks = {settings.logo: self._inks_of(settings.logo)} if settings.logo else {}
        for shot in shots:
            with blaming(shot):
                inks |= {shot.logo: self._inks_of(shot.logo)} if shot.logo else {}
        return inks

    def _roomy(self, target: Target) -> Target:
        return with_room_for(self.voice_of(self.settings), target)

    def _made(self, variant: int, proposal: Proposal, target: Target, served: list[Target]) -> Made:
        changes: dict[str, object] = {}
        if variant:
            changes["seed"] = (self.settings.seed + variant) % SEEDS
        if len(served) < len(self.targets):
            changes["platform"] = tuple({t.platform.name: t for t in served if t.platform})
        own, shots = self.own_settings().model_copy(update=changes), proposal.shots
        settings = self.settings.model_copy(update=changes)
        target = self._roomy(target)
        if self.kept:
            plan, notices = self._redesigned(self.kept, shots, settings, target)
        else:
            plan, notices = self.design(shots, settings, target, None)
        notes, rank = self.scored(plan, shots)
        noted = {"dropped": proposal.dropped, "settings": own.without("quality", "poster")}
        sealed = {"notes": notes.model_copy(update=noted), "fingerprints": self._fingerprints(plan)}
        storyboard = Storyboard(self.source, own, shots)
        return Made(storyboard, plan.model_copy(update=sealed), rank, [*proposal.notices, *notices])

    def _redesigned(
        self, kept: Kept, shots: Sequence[Shot], settings: S, target: Target
    ) -> Designed:
        """A kept plan holds its cuts if it can, and its own edits wherever nothing has changed."""
        changed = {
            n for n, v in self.request.options.given.items() if v != getattr(kept.settings, n)
        }
        if "target_seconds" in changed and all(shot.seconds for shot in shots):
            target = replace(target, exact=True)  # the shots' own lengths would overrule an aim
        old = kept.plan if kept.holds_cuts(shots, settings, target) else None
        old = old if old and is_said_in(old, self.voice_of(settings)) else None
        plan, notices = self.design(shots, settings, target, old)
        if shots == self.shots and (steering := sorted(changed & PLANNER_SETTINGS)):
            unsteered = settings.model_copy(update={n: getattr(kept.settings, n) for n in steering})
            if plan_digest(plan) == plan_digest(self.design(shots, unsteered, target, old).plan):
                notices += [
                    f"{name} has no effect, since the shots are chosen already."
                    for name in steering
                ]
        # `before` could not be designed as it was: the job has one look, with or without its joins.
        is_restyled = (
            settings.look != kept.settings.look or "transition" in self.request.options.given
        )
        frames = [(one.width, one.height, one.platform) for one in (plan, old) if one]
        if old and frames[0] == frames[1] and not is_restyled:
            earlier = cast(S, kept.settings).model_copy(update={"seed": settings.seed})
            before = self.design(self.shots, earlier, target, old).plan
            plan = revision.merged(old, before, plan, self.excluded)
        elif kept.plan:
            notices.append(
                "The plan is designed anew from its shots and words, without any other edits."
            )
        return Designed(plan, notices)

    def _fingerprints(self, plan: Plan) -> tuple[Fingerprint, ...]:
        """What the plan's files hold, so that a later change is noticed."""
        settings = self.settings
        brand = (settings.music, settings.default_music, settings.logo, self.font, settings.voice)
        places = {
            path: str(path) for path in brand if isinstance(path, Path) and path.is_absolute()
        }
        own = (path for path in plan.sources() if not builtin_name(path))
        return tuple(Fingerprint(source=p, digest=file_digest(p), place=places.get(p)) for p in own)


def duration_of(video: Path) -> float:
    with Video(video, threads=1) as opened:
        return opened.duration


def check_start(shot: Shot, duration: float | None) -> None:
    """`duration` is that of the shot's source, and None for a photo."""
    if duration is None and shot.start is not None:
        raise shot.error("start: is for a video, and this is a photo. Delete it.")
    if duration is not None and (shot.start or 0) >= duration:
        raise shot.error(f"start: is past the end of the video, which lasts {duration:.1f} s.")
