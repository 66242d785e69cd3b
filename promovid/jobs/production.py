"""What promos and trailers do alike: a planner proposes shots, and design makes each a plan."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from promovid import progress
from promovid.design import revision
from promovid.design.designer import Designed
from promovid.design.palette import LogoInks
from promovid.errors import InputError
from promovid.files.digest import file_digest
from promovid.formats.look import load_look
from promovid.formats.plan import EXCLUDED, Fingerprint, Notes, Plan
from promovid.formats.preset import Request
from promovid.formats.settings import SHOT_SETTINGS, Settings
from promovid.formats.storyboard import Shot, Storyboard
from promovid.jobs.logo import logo_inks
from promovid.media.folder import Listing
from promovid.media.fonts import check_glyphs, find_font
from promovid.media.video import Video
from promovid.planning.proposal import Proposal
from promovid.planning.target import Target
from promovid.values import BUILTIN_MUSIC

S = TypeVar("S", bound=Settings)

SEEDS = 2**31


class Kept(NamedTuple):
    """A storyboard that stands in for the planner's, and the plan that it was read from, if one."""

    storyboard: Storyboard
    settings: Settings
    """Those that would be in force for it, had nothing been changed."""
    plan: Plan | None


class Made(NamedTuple):
    storyboard: Storyboard
    plan: Plan


class Production(ABC, Generic[S]):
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
        for shot in self.shots:
            with blaming(shot):
                check_glyphs([shot.card, shot.caption, *shot.text], self.font)

    @abstractmethod
    def propose(self, target: Target) -> list[Proposal]:
        """One for each variant."""

    @abstractmethod
    def design(
        self, shots: Sequence[Shot], settings: S, target: Target, timed_as: Plan | None
    ) -> Designed: ...

    @abstractmethod
    def scored(self, plan: Plan, shots: Sequence[Shot]) -> tuple[Notes, float]:
        """The plan's notes, and a rank among its variants that is lower for the better."""

    def own_settings(self) -> S:
        """What a storyboard states beside its shots."""
        return self.request.own.without(*SHOT_SETTINGS, "description", "kind")

    @property
    def inputs(self) -> list[Path]:
        shown = (file for shot in self.shots for file in (shot.source, shot.logo))
        read = (*self.request.files, *self._look_files, *self.settings.paths, self.font, *shown)
        return list(
            dict.fromkeys(filter(None, [*self.listing.pictures, *self.listing.tracks, *read]))
        )

    def served(self) -> list[list[Target]]:
        """The targets that one storyboard serves: all frames and platforms of one length."""
        groups: dict[tuple[float, Fraction], list[Target]] = {}
        for target in self.targets:
            groups.setdefault(
                (0, Fraction(0)) if self.kept else (target.seconds, target.fps), []
            ).append(target)
        return list(groups.values())

    def make(self) -> dict[Target, list[Made]]:
        """Each target's variants, the best first."""
        found, notices = {}, list[str]()
        for targets in self.served():
            proposals, order = self.propose(targets[0]), None
            for target in targets:
                ranked = [
                    self._made(proposal, variant, target, targets, notices)
                    for variant, proposal in enumerate(proposals)
                ]
                order = order or sorted(range(len(ranked)), key=lambda variant: ranked[variant][1])
                found[target] = [ranked[variant][0] for variant in order]
        for notice in dict.fromkeys(notices):
            progress.notice(notice)
        return {target: found[target] for target in self.targets}

    def logo_inks(self, shots: Sequence[Shot], settings: S) -> LogoInks:
        inks = {settings.logo: logo_inks(settings.logo)} if settings.logo else {}
        for shot in shots:
            with blaming(shot):
                inks |= {shot.logo: logo_inks(shot.logo)} if shot.logo else {}
        return inks

    def _made(
        self,
        proposal: Proposal,
        variant: int,
        target: Target,
        served: list[Target],
        notices: list[str],
    ) -> tuple[Made, float]:
        changes: dict[str, object] = (
            {"seed": (self.settings.seed + variant) % SEEDS} if variant else {}
        )
        if len(served) < len(self.targets):
            changes["platform"] = tuple(
                dict.fromkeys(t.platform.name for t in served if t.platform)
            )
        own, shots = self.own_settings().model_copy(update=changes), proposal.shots
        plan, said = self._designed(shots, self.settings.model_copy(update=changes), target)
        notices += [*proposal.notices, *said]
        notes, rank = self.scored(plan, shots)
        noted = {"dropped": proposal.dropped, "settings": own.without("quality", "poster")}
        plan = plan.model_copy(
            update={
                "notes": notes.model_copy(update=noted),
                "fingerprints": self._fingerprints(plan),
            }
        )
        return Made(Storyboard(self.source, own, shots), plan), rank

    def _designed(self, shots: Sequence[Shot], settings: S, target: Target) -> Designed:
        """A kept plan holds its cuts if it can, and its own edits wherever nothing has changed."""
        kept = self.kept
        if not (kept and kept.plan and _holds_cuts(kept, kept.plan, shots, settings, target)):
            return self.design(shots, settings, target, None)
        old, after = kept.plan, self.design(shots, settings, target, kept.plan)
        if (old.width, old.height, old.platform) != (
            after.plan.width,
            after.plan.height,
            after.plan.platform,
        ):
            return after
        assert isinstance(kept.settings, type(settings))
        earlier = kept.settings.model_copy(update={"seed": settings.seed})
        before = self.design(self.shots, earlier, target, old)
        barred = {
            path.resolve() for path, why in self.listing.passed_over.items() if why == EXCLUDED
        }
        return Designed(revision.merged(old, before.plan, after.plan, barred), after.notices)

    def _fingerprints(self, plan: Plan) -> tuple[Fingerprint, ...]:
        """What the plan's files hold, so that a later change is noticed."""
        settings = self.settings
        brand = (settings.music, settings.default_music, settings.logo, self.font)
        places = {
            path: str(path) for path in brand if isinstance(path, Path) and path.is_absolute()
        }
        own = (path for path in plan.sources() if path.parent != BUILTIN_MUSIC)
        return tuple(Fingerprint(source=p, digest=file_digest(p), place=places.get(p)) for p in own)


@contextmanager
def blaming(shot: Shot) -> Iterator[None]:
    """An error in reading a shot's file gets the shot's line."""
    try:
        yield
    except InputError as error:
        raise (shot.error(str(error)) if shot.place else error) from None


def duration_of(video: Path) -> float:
    with Video(video, threads=1) as opened:
        return opened.duration


def check_start(shot: Shot, duration: float | None) -> None:
    """`duration` is that of the shot's source, and None for a photo."""
    if duration is None and shot.start is not None:
        raise shot.error("start: is for a video, and this is a photo. Delete it.")
    if duration is not None and (shot.start or 0) >= duration:
        raise shot.error(f"start: is past the end of the video, which lasts {duration:.1f} s.")


def _holds_cuts(
    kept: Kept, plan: Plan, shots: Sequence[Shot], settings: Settings, target: Target
) -> bool:
    length = target.length if target.exact else replace(target.length, seconds=plan.duration)
    return (
        (plan.fps, plan.frames) == (target.fps, length.frames(length.wanted))
        and [shot.seconds for shot in shots] == [shot.seconds for shot in kept.storyboard.shots]
        and _same_music(settings, kept.settings)
    )


def _same_music(one: Settings, other: Settings) -> bool:
    tracks = [file_digest(s.music) if isinstance(s.music, Path) else s.music for s in (one, other)]
    return tracks[0] == tracks[1] and all(
        getattr(one, name) == getattr(other, name) for name in ("music_start", "bpm", "montage")
    )
