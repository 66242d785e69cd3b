"""Options that commands share. Settings stay text here: their model types and checks them."""

import functools
import inspect
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

if TYPE_CHECKING:
    from promovid.formats.offers import Offer
    from promovid.formats.settings import Kind

Json = Annotated[bool, typer.Option("--json", description="Print one JSON document.")]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", description="No progress and no notices.")]
Force = Annotated[bool, typer.Option("--force", "-f", description="Replace existing output.")]

# Switches that can be on without being asked for, and so have a `--no-` too.
TWO_WAY = ("burn_captions",)

_Function = Callable[..., None]


def with_settings(*kinds: Kind, use: str | None = None) -> Callable[[_Function], _Function]:
    """Give a command these jobs' settings as options, or the few that one of `USES` takes.

    It takes those that were given as a dict, `settings`.
    """

    def decorate(command: _Function) -> _Function:
        own = dict(inspect.signature(command).parameters)
        del own["settings"]

        @functools.wraps(command)
        def wrapped(**values: Any) -> None:
            given = {k: v for k, v in values.items() if k not in own and v not in (None, [])}
            command(**{name: values[name] for name in own}, settings=given)

        vars(wrapped).update(
            __signature__=inspect.Signature(list(own.values())),
            settings=functools.partial(_parameters, kinds, use),
        )
        return wrapped

    return decorate


class Command(TyperCommand):
    """Gets its settings' options when it is called, so that `promovid --help` needs no pydantic."""

    def get_params(self, ctx: Any) -> list[Any]:
        return [*super().get_params(ctx), *self._settings]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for param in self.get_params(ctx):
            if record := param.get_help_record(ctx):
                heading = param.rich_help_panel or f"{param.param_type_name.title()}s"
                sections.setdefault(heading, []).append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)

    @functools.cached_property
    def _settings(self) -> list[Any]:
        def holder() -> None: ...

        parameters = list(getattr(self.callback, "settings", list)())
        vars(holder)["__signature__"] = inspect.Signature(parameters)
        holder.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        app = typer.Typer(add_completion=False)
        app.command()(holder)
        return typer.main.get_command(app).params


def _parameters(kinds: tuple[Kind, ...], use: str | None) -> Iterator[inspect.Parameter]:
    from promovid.formats.offers import offers
    from promovid.formats.settings import USES

    for name, offer in (offers("promo") | offers("trailer")).items():
        if not offer.flags or (use and name not in USES[use]):
            continue
        mine = {kind: offers(kind)[name] for kind in kinds if name in offers(kind)}
        option = typer.Option(
            *(f"{f}/--no-{f[2:]}" if name in TWO_WAY else f for f in offer.flags),
            metavar="|".join(dict.fromkeys(each.metavar for each in mine.values())) or None,
            description=_help(mine, kinds) + " Repeat for several." * offer.repeats,
            hidden=not mine,  # still taken, so that the job can say whose setting it is
            show_default=False,
            rich_help_panel=offer.heading,
        )
        typed: Any = list[str] if offer.repeats else str if offer.metavar else bool
        yield inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[typed | None, option],
        )


def _help(offered: dict[Kind, Offer], kinds: tuple[Kind, ...]) -> str:
    meaning = " ".join(dict.fromkeys(offer.meaning for offer in offered.values()))
    job = f"({next(iter(offered))}) " if len(offered) == 1 < len(kinds) else ""
    defaults = dict.fromkeys(offer.default for offer in offered.values() if offer.default)
    return (
        job + meaning + (f" Default: {', or for a trailer '.join(defaults)}." if defaults else "")
    )
